from django.urls import path

from campaign.story import api

urlpatterns = [
    path("campaigns/<slug:slug>/news/", api.NewsView.as_view(), name="news"),
    path("campaigns/<slug:slug>/figures/", api.FiguresView.as_view(), name="figures"),
    path("campaigns/<slug:slug>/dispatches/", api.DispatchesView.as_view(), name="dispatches"),
    path("campaigns/<slug:slug>/dispatches/read/", api.DispatchesReadView.as_view(), name="read"),
]
