from django.urls import path

from campaign.strategy import api

urlpatterns = [path("campaigns/<slug:slug>/play-out/", api.PlayOutView.as_view(), name="play_out")]
