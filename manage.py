#!/usr/bin/env python
"""Django's own commands, and Warroom's."""

import os
import sys

from django.core.management import execute_from_command_line

from warroom import cli
from warroom.datafolder import data_folder, data_folder_prepare

if __name__ == "__main__":
    if len(sys.argv) > 1 and sys.argv[1].lower() in cli.command_names():
        cli.main()
    else:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "warroom.settings")
        data_folder_prepare(data_folder())
        execute_from_command_line(sys.argv)
