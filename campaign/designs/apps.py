from typing import Any

from django.apps import AppConfig
from django.db import connection
from django.db.models.signals import post_migrate


class DesignsConfig(AppConfig):
    name = "campaign.designs"

    def ready(self) -> None:
        from accounts import access
        from campaign.designs.models import Design
        from campaign.designs.selectors import design_standing

        access.register(Design, design_standing)
        post_migrate.connect(_stock_the_library, sender=self)


def _stock_the_library(**signal: Any) -> None:
    from campaign.designs.models import Design
    from campaign.designs.shipped import library_sync
    from rules.registry import rulesets

    if Design._meta.db_table in connection.introspection.table_names():
        for ruleset in rulesets():
            library_sync(ruleset)
