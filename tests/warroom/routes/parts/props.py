"""What the parts of the world have in common."""

import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

TANK = "Medium Battle Tank"
ROLES = ("owner", "opponent", "umpire", "spectator", "leaver", "stranger", "operator")
MEMBERS = {"owner", "opponent", "umpire", "spectator"}
BLUE = {"owner", "umpire"}


def picture():
    drawn = io.BytesIO()
    Image.new("RGB", (40, 30), "olive").save(drawn, "PNG")
    return SimpleUploadedFile("picture.png", drawn.getvalue())
