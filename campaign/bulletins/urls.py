from django.urls import path

from campaign.bulletins import views

urlpatterns = [
    path("campaigns/<slug:slug>/webhook/", views.page, name="webhook"),
    path("campaigns/<slug:slug>/webhook/test/", views.trial, name="trial"),
    path("campaigns/<slug:slug>/webhook/remove/", views.remove, name="remove"),
]
