from django.urls import include, path

from battles.referee import views

_pages = [
    path("way/", views.way, name="way"),
    path("requests/<uuid:proposal>/", views.answer, name="answer"),
    path("undo/", views.take_back, name="take_back"),
    path("undo/ask/", views.ask_undo, name="ask_undo"),
    path("undo/umpire/", views.overrule, name="overrule"),
    path("standing-orders/<path:side>/", views.standing_orders, name="orders"),
    path("hands/", views.change_hands, name="hands"),
    path("rulings/", views.rulings, name="rulings"),
]

urlpatterns = [path("battles/<uuid:uuid>/", include(_pages))]
