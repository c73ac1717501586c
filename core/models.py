from uuid import uuid4

from django.db import models


class UUIDModel(models.Model):
    """A row with a public name. URLs, the API and archives use `uuid`, never the primary key."""

    uuid = models.UUIDField(default=uuid4, unique=True, editable=False)

    class Meta:
        abstract = True
