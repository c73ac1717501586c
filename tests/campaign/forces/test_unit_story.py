from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from PIL import ExifTags, Image

from campaign.forces import photos
from campaign.war.verify import campaign_faults
from core.errors import RefusedError
from rules.engine.report import Fate


def sideways_photo():
    """Red on its left, which its camera says is the top."""
    image, exif, file = Image.new("RGB", (2400, 1200), "blue"), Image.Exif(), BytesIO()
    image.paste("red", (0, 0, 1200, 1200))
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (51.0, 30.0, 0.0)
    image.save(file, "JPEG", exif=exif, comment="My house")
    return file.getvalue()


@pytest.mark.rule("CA-32")
def test_the_page_tells_kills_losses_names_notes_and_honours(war, owner, umpire, client_for):
    dead = {"fate": Fate.KNOCKED_OUT}
    war.by_hand().play(
        elements={"Lancers 1": {"kills": ["Hussars 1", "Hussars 2"]}, "Lancers 4": dead}
        | {"Hussars 1": dead, "Hussars 2": dead}
    )
    player, url = client_for(owner), war.unit("Lancers").get_absolute_url()
    honour = {"action": "honour", "honour-text": "Order of the Ford"}
    assert player.post(url, honour).status_code == 403
    for _ in range(2):
        client_for(umpire).post(url, honour)
    for change in (
        {
            "action": "describe",
            "describe-name": "<b>",
            "describe-leader": "Lt Ito",
            "describe-notes": "Ours",
        },
        {"action": "note", "note-text": "Repainted."},
    ):
        assert [player.post(url, change).status_code for _ in range(2)] == [302, 302]

    page = player.get(url)
    story = page.context["story"]
    assert (story.victims, story.aces) == ({"Toy tank": 2}, {"Lancers 1": 2})
    assert "Lancers 4" in story.losses[0].text
    assert [each.strength for each in story.snapshots[:2]] == [4, 3]
    told = [line.text for line in story.lines]
    for once in ("Order of the Ford", "Renamed from Lancers to <b>.", "Repainted."):
        assert told.count(once) == 1
    assert "<b>" not in page.text
    assert "<polyline" in page.text
    assert campaign_faults(war.campaign) == []


def test_an_old_units_page_takes_no_more_queries(war, owner, client_for):
    player, url, counts = client_for(owner), war.unit("Lancers").get_absolute_url(), set()
    for _ in range(3):
        war.play()
        with CaptureQueriesContext(connection) as queries:
            player.get(url)
        counts.add(len(queries))
    (count,) = counts
    assert count <= 20


def test_a_photo_is_upright_small_and_says_nothing_of_where(war, owner, opponent, client_for):
    unit, player = war.unit("Lancers"), client_for(owner)
    upload = SimpleUploadedFile("models.jpg", sideways_photo())
    player.post(unit.get_absolute_url(), {"action": "photo", "photo-photo": upload})
    url = reverse("forces:photo", args=[unit.uuid])
    kept = player.get(url).content
    image = Image.open(BytesIO(kept))
    assert image.size == (800, 1600)
    assert image.getpixel((400, 100))[0] > 200
    assert b"Exif" not in kept
    assert b"My house" not in kept
    assert client_for(opponent).get(url).status_code == 404
    player.post(unit.get_absolute_url(), {"action": "remove_photo"})
    assert player.get(url).status_code == 404


def test_what_is_not_a_usable_photo_is_refused(war):
    vast = BytesIO()
    Image.new("1", (9000, 9000)).save(vast, "PNG")
    for data, words in (
        (b"<svg/>", "not a photo"),
        (sideways_photo()[:2000], "not a photo"),
        (bytes(15 * 2**20 + 1), "over 15 MB"),
        (vast.getvalue(), "megapixels"),
    ):
        with pytest.raises(RefusedError, match=words):
            photos.photo_set(war.unit("Lancers"), BytesIO(data))
