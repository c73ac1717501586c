import json
import os

from tests.support.stalling import DATABASE
from warroom.settings import *  # noqa: F403
from warroom.settings import INSTALLED_APPS

INSTALLED_APPS += ["tests.support.stalling"]
DATABASES = {"default": json.loads(os.environ[DATABASE])}
