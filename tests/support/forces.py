"""Dirtside II forces, and a campaign that is waiting for them."""

from io import BytesIO

from campaign.forces.spreadsheets import import_apply, import_start
from campaign.war.founding import Command, FactionPlan, campaign_create
from campaign.war.members import campaign_join
from rules.campaign.ladder import RungPlan

ROSTER = """\
unit,design,count,command,quality,leadership,posting,markers
Keep Troop,Command Vehicle,1,yes,veteran,1,,
Sabre Troop,Medium Battle Tank,3,,green,2,,
Thunder Battery,Medium Artillery Vehicle,2,,,,off table,2 HEF + 1 smoke
"""


def imported(owner, text=ROSTER, faction=None, name="Iron Guard"):
    data = text if isinstance(text, bytes) else text.encode()
    return import_apply(import_start(BytesIO(data), f"{name}.csv", owner=owner, faction=faction))


def mustering(umpire, blue, red=None, spectator=None):
    """The campaign and its two factions. With no player for Red, the umpire plays it."""
    campaign = campaign_create(
        umpire=umpire,
        name="Ostrava",
        factions=[
            FactionPlan("Blue"),
            FactionPlan("Red", Command.PLAYER if red else Command.UMPIRE),
        ],
        ladder=[RungPlan("The Ford", "meeting-engagement", 1, 2, 1, 1, 1)],
        seed="test",
    )
    factions = list(campaign.factions.all())
    for user, faction in zip((blue, red, spectator), (*factions, None), strict=True):
        if user:
            campaign_join(campaign, user, faction)
    return campaign, *factions
