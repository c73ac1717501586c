from django.urls import include, path

from campaign.forces.views import builder, muster, paper, units, veterans

one_force = [
    path("", builder.force, name="force"),
    path("rename/", builder.rename, name="rename"),
    path("delete/", builder.delete, name="delete"),
    path("copy/", builder.copy, name="copy"),
    path("method/", builder.method, name="method"),
    path("refit/", builder.refit, name="refit"),
    path("groups/", builder.add_group, name="add_group"),
    path("submit/", muster.submit, name="submit"),
    path("withdraw/", muster.withdraw, name="withdraw"),
    path("print/", paper.print_force, name="print"),
    path("export.<slug:extension>", paper.export, name="export"),
]

one_unit = [
    path("", units.unit, name="unit"),
    path("photo.jpg", units.photo, name="photo"),
    path("edit/", builder.edit_unit, name="edit_unit"),
    path("duplicate/", builder.duplicate_unit, name="duplicate_unit"),
    path("delete/", builder.delete_unit, name="delete_unit"),
]

one_campaign = [
    path("forces/", muster.muster, name="muster"),
    path("forces/<uuid:uuid>/ruling/", muster.rule, name="rule"),
    path("factions/<slug:key>/", units.roster, name="roster"),
    path("factions/<slug:key>/forces/", muster.enlist, name="enlist"),
    path("factions/<slug:key>/forces/veterans/", veterans.veterans, name="veterans"),
    path("factions/<slug:key>/forces/import/", paper.import_file, name="import"),
]

urlpatterns = [
    path("forces/", builder.force_list, name="list"),
    path("forces/template.<slug:extension>", paper.template, name="template"),
    path("forces/import/", paper.import_file, name="import"),
    path("forces/import/<uuid:uuid>/", paper.import_preview, name="import_preview"),
    path("forces/<uuid:uuid>/", include(one_force)),
    path("groups/<uuid:uuid>/", builder.group, name="group"),
    path("groups/<uuid:uuid>/units/", builder.add_unit, name="add_unit"),
    path("units/<uuid:uuid>/", include(one_unit)),
    path("campaigns/<slug:slug>/", include(one_campaign)),
]
