from django.urls import path
from django.views.generic import TemplateView

_page = TemplateView.as_view(template_name="leagues/base.html")

urlpatterns = [
    path("leagues/", TemplateView.as_view(template_name="base.html"), name="list"),
    path("leagues/<slug:slug>/", _page, name="league"),
    path("seasons/<uuid:uuid>/", _page, name="season"),
    path("divisions/<uuid:uuid>/", _page, name="division"),
    path("rounds/<uuid:uuid>/", _page, name="round"),
    path("fixtures/<uuid:uuid>/", _page, name="fixture"),
]
