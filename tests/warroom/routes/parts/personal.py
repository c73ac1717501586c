"""What the owner keeps outside any war, and what people are sent."""

import io
import re
from pathlib import Path

from django.contrib.auth.tokens import default_token_generator
from django.core import signing

from accounts.services import token_create
from campaign.bulletins.models import Webhook
from campaign.designs import spreadsheets as design_sheets
from campaign.designs.selectors import design_shipped
from campaign.designs.services import design_create
from campaign.forces import spreadsheets as force_sheets
from campaign.forces.building import unit_create
from campaign.forces.services import force_create, group_create
from campaign.one_offs.services import Player, SidePlan, one_off_create
from campaign.scenarios.battlefields.services import battlefield_create
from campaign.scenarios.selectors import entry_seen
from campaign.scenarios.services import scenario_create
from notices.letters import ADDRESS_SALT, UNSUBSCRIBE_SALT
from notices.models import Kind, Postbox
from notices.services import notify
from rules import scenarios
from tests.warroom.routes.parts.props import TANK


def own_things(world):
    owner, mine, tank = world.owner, {"owner"}, design_shipped("dirtside", TANK)
    token, secret = token_create(owner, name=world.plant("Skeleton", mine), read_only=False)
    world.plant(secret, ())
    name = world.plant("Behemoth", mine)
    design = design_create(owner=owner, ruleset="dirtside", name=name, spec=tank.spec)
    force = force_create(owner=owner, name=world.plant("Myrmidons", mine))
    group = group_create(force)
    unit_create(group, design=design)
    sheet = io.BytesIO(design_sheets.import_template("dirtside", design_sheets.Format.CSV))
    designs = design_sheets.import_start(owner, "dirtside", sheet, "designs.csv")
    sheet = io.BytesIO(f"unit,design,count\nFirst,{TANK},2\n".encode())
    roster = force_sheets.import_start(sheet, "roster.csv", owner=owner)
    text = (Path(scenarios.__file__).parent / "built_in" / "border-raid.toml").read_text()
    title = f'title = "{world.plant("Armageddon", mine)}"'
    written = scenario_create(owner=owner, text=re.sub(r"title = .*", title, text, count=1))
    drawn = battlefield_create(owner=owner, name=world.plant("Elysium", mine), drawing={})
    entry = entry_seen(owner, "border-raid")
    first, second = (side.key for side in entry.setup.sides)
    sides = {first: SidePlan(Player.ME), second: SidePlan(Player.INVITED)}
    one_off = one_off_create(entry, umpire=owner, sides=sides)
    for n in range(world.size):
        token_create(owner, name=f"Script {n}")
        mark = design_create(owner=owner, ruleset="dirtside", name=f"Mark {n}", spec=tank.spec)
        unit_create(group, design=mark)
        unit_create(group_create(force_create(owner=owner, name=f"Force {n}")), design=mark)
        one_off_create(entry, umpire=owner, sides=sides)
    world.names |= {
        "tokens/{uuid}": token.uuid,
        "designs/{uuid}": design.uuid,
        "designs/import/{uuid}": designs.uuid,
        "designs/imports/{uuid}": designs.uuid,
        "forces/{uuid}": force.uuid,
        "forces/import/{uuid}": roster.uuid,
        "forces/imports/{uuid}": roster.uuid,
        "groups/{uuid}": group.uuid,
        "scenarios/{key}": written.uuid,
        "scenarios/{uuid}": written.uuid,
        "new/{key}": written.uuid,
        "choices/{key}": written.uuid,
        "battlefields/{uuid}": drawn.uuid,
        "muster/{uuid}": one_off.uuid,
        "one-offs/{uuid}": one_off.uuid,
    }


def post(world):
    owner, stranger = world.owner, world.users["stranger"]
    notify([owner], kind=Kind.FORCE, key="word", title=world.plant("Pigeonhole", {"owner"}))
    for n in range(world.size):
        notify(world.users.values(), kind=Kind.TURN, key=f"news-{n}", title="News")
    hook = f"https://hooks.example/{world.plant('Semaphore', ())}"
    Webhook.objects.create(campaign=world.war.campaign, url=hook, is_stopped=True)
    postbox = Postbox.objects.create(user=stranger, new_address="new@example.org")
    whose = str(stranger.uuid)
    world.names |= {
        "inbox/{uuid}": owner.notices.first().uuid,
        "notices/{uuid}": owner.notices.first().uuid,
        "people/{uuid}": whose,
        "password/{uidb64}": whose,
        "{uidb64}/{token}": default_token_generator.make_token(stranger),
        "confirm/{token}": signing.dumps([whose, postbox.new_address], salt=ADDRESS_SALT),
        "stop/{token}": signing.dumps([whose, Kind.TURN], salt=UNSUBSCRIBE_SALT),
    }
