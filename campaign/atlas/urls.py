from django.urls import path

from campaign.atlas import views

urlpatterns = [path("campaigns/<slug:slug>/map/picture/", views.backdrop, name="backdrop")]
