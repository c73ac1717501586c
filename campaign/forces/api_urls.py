from django.urls import include, path

from campaign.forces.api import approval, forces, units

one_force = [
    path("", forces.ForceView.as_view(), name="force"),
    path("copy/", forces.CopyView.as_view(), name="copy"),
    path("method/", forces.MethodView.as_view(), name="method"),
    path("refit/", forces.RefitView.as_view(), name="refit"),
    path("groups/", forces.GroupsView.as_view(), name="groups"),
    path("submit/", approval.SubmitView.as_view(), name="submit"),
    path("withdraw/", approval.WithdrawView.as_view(), name="withdraw"),
    path("export.<slug:extension>", forces.ExportView.as_view(), name="export"),
]

one_unit = [
    path("", units.UnitView.as_view(), name="unit"),
    path("duplicate/", units.DuplicateView.as_view(), name="duplicate"),
    path("elements/", units.ElementsView.as_view(), name="elements"),
    path("story/", units.StoryView.as_view(), name="story"),
    path("notes/", units.NotesView.as_view(), name="notes"),
    path("honours/", units.HonoursView.as_view(), name="honours"),
    path("photo/", units.PhotoView.as_view(), name="photo"),
]

one_campaign = [
    path("limits/", approval.LimitsView.as_view(), name="limits"),
    path("submissions/", approval.SubmissionsView.as_view(), name="submissions"),
    path("submissions/<uuid:uuid>/approve/", approval.ApproveView.as_view(), name="approve"),
    path("submissions/<uuid:uuid>/return/", approval.ReturnView.as_view(), name="return"),
    path("factions/<slug:key>/units/", units.RosterView.as_view(), name="roster"),
]

urlpatterns = [
    path("forces/", forces.ForcesView.as_view(), name="list"),
    path("forces/template.<slug:extension>", forces.TemplateView.as_view(), name="template"),
    path("forces/imports/", forces.ImportsView.as_view(), name="imports"),
    path(
        "forces/imports/<uuid:uuid>/apply/", forces.ApplyImportView.as_view(), name="apply_import"
    ),
    path("forces/<uuid:uuid>/", include(one_force)),
    path("groups/<uuid:uuid>/", forces.GroupView.as_view(), name="group"),
    path("groups/<uuid:uuid>/units/", units.UnitsView.as_view(), name="units"),
    path("units/<uuid:uuid>/", include(one_unit)),
    path("elements/<uuid:uuid>/", units.ElementView.as_view(), name="element"),
    path("campaigns/<slug:slug>/", include(one_campaign)),
]
