from django.urls import path

from campaign.strategy import views

urlpatterns = [path("campaigns/<slug:slug>/play-out/", views.play_out, name="play_out")]
