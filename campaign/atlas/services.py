"""Giving a war its map, and changing the map before the war starts."""

import hashlib
import secrets
from collections.abc import Callable
from itertools import count

import msgspec
from django.db import transaction
from django.utils.text import slugify
from msgspec.structs import replace

from campaign.atlas.models import Backdrop, WarMap
from campaign.atlas.selectors import map_faults
from campaign.war.models import Campaign
from campaign.war.turns import campaign_lock, require_mustering
from core.errors import RefusedError
from core.names import require_visible
from core.pictures import Upload, picture_from
from rules.campaign.atlas import WIDTH, Atlas, Route, Sector
from rules.campaign.maps.checks import HEIGHTS, flaws
from rules.campaign.maps.generator import generate_atlas, sectors_for
from rules.campaign.maps.ready_made import ready_made_maps

LONGEST_SIDE = 2400


def map_save(campaign: Campaign, atlas: Atlas) -> WarMap:
    return _change(campaign, lambda _: atlas)


def map_generate(campaign: Campaign, size: str = "medium", seed: str = "") -> WarMap:
    factions = campaign.factions.count()
    atlas = generate_atlas(seed or secrets.token_hex(4), factions, sectors_for(factions, size))
    return _replace(campaign, atlas)


def map_take_ready_made(campaign: Campaign, key: str) -> WarMap:
    made, factions = ready_made_maps()[key], campaign.factions.count()
    if factions > made.seats:
        message = f"{made.title} has room for {made.seats} factions, and this war has {factions}."
        raise RefusedError("map_too_small", message, "ready_made")
    atlas = made.for_factions(factions)
    return _replace(campaign, atlas)


def map_clear(campaign: Campaign) -> WarMap:
    return _change(campaign, lambda old: Atlas(height=old.height))


def sector_add(campaign: Campaign, at: tuple[int, int], name: str = "") -> Sector:
    def added(atlas: Atlas) -> Atlas:
        names = {sector.name.casefold() for sector in atlas.sectors}
        called = name or next(f"Sector {n}" for n in count(1) if f"sector {n}" not in names)
        stem = slugify(called.replace("_", " "))[:32] or "sector"
        keys = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
        sector = Sector(key=next(k for k in keys if k not in atlas.by_key), name=called, at=at)
        return replace(atlas, sectors=(*atlas.sectors, sector))

    return _change(campaign, added).atlas.sectors[-1]


def sector_change(campaign: Campaign, key: str, **changes: object) -> None:
    def changed(atlas: Atlas) -> Atlas:
        if key not in atlas.by_key:
            raise RefusedError("no_such_sector", "That sector is no longer on the map.", status=409)
        sectors = tuple(replace(s, **changes) if s.key == key else s for s in atlas.sectors)
        return replace(atlas, sectors=sectors)

    _change(campaign, changed)


def sector_remove(campaign: Campaign, key: str) -> None:
    _change(
        campaign,
        lambda atlas: replace(
            atlas,
            sectors=tuple(sector for sector in atlas.sectors if sector.key != key),
            routes=tuple(route for route in atlas.routes if key not in route.ends),
        ),
    )


def route_lay(campaign: Campaign, route: Route) -> None:
    """It takes the place of any route between the same two sectors."""
    _change(campaign, lambda atlas: replace(atlas, routes=(*_others(atlas, route.ends), route)))


def route_remove(campaign: Campaign, ends: tuple[str, str]) -> None:
    _change(campaign, lambda atlas: replace(atlas, routes=_others(atlas, ends)))


def backdrop_set(campaign: Campaign, file: Upload) -> None:
    """The map takes the picture's proportions."""
    picture = picture_from(file, LONGEST_SIDE, "picture")
    height = round(WIDTH * picture.height / picture.width)
    if not HEIGHTS[0] <= height <= HEIGHTS[1]:
        message = "That picture is too long and thin. Crop it nearer to a square."
        raise RefusedError("bad_picture", message, "picture")
    with transaction.atomic():
        war_map = _change(campaign, lambda atlas: _fitted(atlas, height))
        Backdrop.objects.update_or_create(war_map=war_map, defaults={"jpeg": picture.jpeg})
        war_map.backdrop_tag = hashlib.sha256(picture.jpeg).hexdigest()[:16]
        war_map.save(update_fields=["backdrop_tag"])


@transaction.atomic
def backdrop_remove(campaign: Campaign) -> None:
    war_map = _change(campaign, lambda atlas: atlas)
    Backdrop.objects.filter(war_map=war_map).delete()
    war_map.backdrop_tag = ""
    war_map.save(update_fields=["backdrop_tag"])


def require_playable_map(campaign: Campaign) -> None:
    if faults := map_faults(campaign, campaign.factions.all()):
        raise RefusedError("unplayable_map", " ".join(faults), status=409)


@transaction.atomic
def _change(campaign: Campaign, change: Callable[[Atlas], Atlas]) -> WarMap:
    """Each change starts from the stored map, so that two at once both hold."""
    campaign_lock(campaign)
    require_mustering(campaign)
    if not campaign.has_map:
        raise RefusedError("no_map", f"{campaign} is a linked campaign, with no map.", status=409)
    stored = WarMap.objects.filter(campaign=campaign).first()
    atlas = change(stored.atlas if stored else Atlas())
    for sector in atlas.sectors:
        require_visible(sector.name, what="A sector's name")
        require_visible(sector.region, "region", "A region's name")
    if flaw := next(flaws(atlas), None):
        raise RefusedError("bad_map", flaw)
    campaign.war_map, _ = WarMap.objects.update_or_create(
        campaign=campaign, defaults={"atlas_json": msgspec.to_builtins(atlas)}
    )
    return campaign.war_map


def _replace(campaign: Campaign, atlas: Atlas) -> WarMap:
    """Over a picture, the new map keeps the picture's proportions."""
    pictures = Backdrop.objects.filter(war_map__campaign=campaign)
    return _change(campaign, lambda old: _fitted(atlas, old.height) if pictures.exists() else atlas)


def _fitted(atlas: Atlas, height: int) -> Atlas:
    sectors = tuple(
        replace(sector, at=(sector.at[0], sector.at[1] * height // atlas.height))
        for sector in atlas.sectors
    )
    return replace(atlas, height=height, sectors=sectors)


def _others(atlas: Atlas, ends: tuple[str, str]) -> tuple[Route, ...]:
    return tuple(route for route in atlas.routes if set(route.ends) != set(ends))
