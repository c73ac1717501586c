from django.urls import path

from campaign.bulletins import api

urlpatterns = [
    path("campaigns/<slug:slug>/webhook/", api.WebhookView.as_view(), name="webhook"),
    path("campaigns/<slug:slug>/webhook/test/", api.WebhookTrial.as_view(), name="trial"),
]
