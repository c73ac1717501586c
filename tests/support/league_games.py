"""League games fought in Warroom, by the toy ruleset."""

from battles.referee.ways import WAYS
from battles.services import battle_finish
from campaign.forces.ready_made import ReadyMade
from campaign.forces.services import force_create
from leagues.draws import draw_preview, draw_publish
from leagues.games.bouts import bout_open
from leagues.lists import list_submit
from leagues.selectors import Sheet
from tests.support.jobs import run_jobs
from tests.support.league import entry_of, league_of
from tests.support.toy import toy_setup, toy_unit
from tests.support.war import report_of

LANCERS = toy_unit("lancers", "Lancers", size=4, command=True)
HUSSARS = toy_unit("hussars", "Hussars", size=4, command=True)
NIGHTJARS = toy_unit("nightjars", "Nightjars", size=1)


def force_of_toys(user, name, *units):
    setup = toy_setup(blue=units)
    roster = ReadyMade(setup, setup.sides[0]).roster
    return force_create(owner=user, name=name, ruleset="toy", roster=roster)


class Duel:
    """Owner's Lancers (400 points) and Opponent's Hussars and Nightjars (500), in two rounds."""

    def __init__(self, secretary, owner, opponent, **fields):
        self.secretary, self.owner = secretary, owner
        fields = {"format": "double round robin", "points_limit": 500, **fields}
        self.division = league_of(secretary, [owner, opponent], ruleset="toy", **fields)
        self.ours, self.theirs = (entry_of(self.division, each) for each in (owner, opponent))
        first = draw_preview(self.division, by=secretary)
        for entry, units in ((self.ours, [LANCERS]), (self.theirs, [HUSSARS, NIGHTJARS])):
            user = entry.player.user or secretary
            list_submit(entry, first, by=user, force=force_of_toys(user, f"{entry}'s", *units))
        draw_publish(first, by=secretary, days_apart=7)

    def fixture(self, number=1):
        return Sheet(self.division).fixtures[number - 1]

    def open(self, way="report-only", number=1, by=None):
        """A later round starts when its battle is opened."""
        self.division.rounds.filter(number=number).update(starts_at=None)
        return bout_open(self.fixture(number), by=by or self.owner, way=WAYS[way]).battle

    def fight(self, winner, number=1, **changes):
        battle = self.open(number=number)
        finish(battle, winner, **changes)
        run_jobs(twice=True)
        return battle


def finish(battle, winner, **changes):
    """`winner` is a player, or None."""
    sides = {name: key for key, name in battle.side_names.items()}
    battle_finish(battle, report_of(battle.setup, winner and sides[str(winner)], **changes))
