from warroom.settings import *  # noqa: F403
from warroom.settings import INSTALLED_APPS

INSTALLED_APPS += ["tests.support.probe"]
ROOT_URLCONF = "tests.support.probe.urls"
