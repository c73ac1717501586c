from django.urls import path

from notices import views

urlpatterns = [
    path("inbox/", views.inbox, name="inbox"),
    path("inbox/<uuid:uuid>/open/", views.open_notice, name="open"),
    path("inbox/<uuid:uuid>/read/", views.read_up_to, name="read"),
    path("profile/email/", views.email, name="email"),
    path("profile/email/kinds/", views.kinds, name="kinds"),
    path("profile/email/test/", views.trial, name="trial"),
    path("email/confirm/<str:token>/", views.confirm, name="confirm"),
    path("email/stop/<str:token>/", views.unsubscribe, name="unsubscribe"),
    path("password/", views.forgotten, name="forgotten"),
]
