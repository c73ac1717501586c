"""A campaign's battle that is played with the book."""

import msgspec
import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from accounts.errands import errands_of
from battles.models import Battle, Mode
from battles.paper.preview import Chance, preview_of
from battles.services import battle_choose_way, battle_fight
from campaign.forces.ready_made import ReadyMade
from campaign.history.models import Effect, HistoryEntry, Roll
from campaign.scenarios.terms import Terms
from campaign.war.founding import Command, FactionPlan, campaign_create
from campaign.war.members import campaign_join
from campaign.war.muster import force_muster
from campaign.war.services import campaign_start
from rules.campaign.settings import Settings
from rules.engine.report import Fate
from tests.support.jobs import run_jobs
from tests.support.paper import answer, paper_setup, send, url
from tests.support.war import ENDLESS, War, report_of

OWN_PART = ("leadership", "leader_lost", "used_ammunition", "munitions_spent")


class PaperWar(War):
    def __init__(self, umpire, owner, opponent, seed="sealing-wax"):
        setup = paper_setup()
        self.campaign = campaign_create(
            umpire=umpire,
            name="Paper War",
            ruleset="dirtside",
            factions=[FactionPlan("Blue", Command.COMPUTER), FactionPlan("Red", Command.COMPUTER)],
            ladder=ENDLESS,
            settings=Settings(),
            points_limit=100_000,
            seed=seed,
            find_terms=lambda *_: Terms("dirtside", setup.scenario),
        )
        factions = self.campaign.factions.all()
        for user, faction, side in zip((owner, opponent), factions, setup.sides, strict=True):
            campaign_join(self.campaign, user, faction)
            force_muster(faction, ReadyMade(setup, side))
        campaign_start(self.campaign)
        self._battle = self.engage().battle.pk

    @property
    def battle(self):
        return Battle.objects.get(pk=self._battle)

    def on_paper(self):
        battle_choose_way(self.battle, Mode.REPORT_ONLY)
        return self.battle

    def outcome_of(self, way):
        """All that the campaign then holds. It is put back as it was afterwards."""
        with transaction.atomic():
            way()
            run_jobs()
            records = (
                list(HistoryEntry.objects.order_by("pk").values_list("text")),
                list(Effect.objects.order_by("pk").values_list("data")),
                Roll.objects.count(),
            )
            outcome = self.battle.report, self.state(), records
            transaction.set_rollback(True)
        return outcome


def ending_of(report, names):
    for key in ("blue", "red"):
        for kind, words in (
            ("conceded", "conceded"),
            ("declared", "declared"),
            ("spent", "had no"),
        ):
            if report.reason.startswith(f"{names[key]} {words}"):
                return f"{kind}:{key}"
    return "time"


def own_fields(side):
    fields = {}
    for unit in side.units:
        fields[f"{unit.key}:successor"] = unit.leadership if unit.leader_lost else ""
        fields[f"{unit.key}:used_ammunition"] = int(unit.used_ammunition)
        fields |= {f"{unit.key}:fired:{name}": n for name, n in unit.munitions_spent.items()}
    return fields


def public_fields(report):
    fields = {"turns": report.turns}
    for each in report.objectives:
        fields |= {f"holder:{each.name}": each.holder or "-", f"value:{each.name}": each.value}
    for unit in report.units:
        fields[f"{unit.key}:confidence"] = unit.confidence.value
        fields[f"{unit.key}:routed"] = int(unit.routed)
        fields[f"{unit.key}:fought"] = int(unit.fought)
        fields[f"{unit.key}:objectives"] = unit.objectives_taken
    for element in report.elements:
        fields[f"{element.key}:fate"] = element.fate.value
        fields[f"{element.key}:damage"] = element.damage
        fields |= {f"{victim}:killer": element.key for victim in element.kills}
    return fields


@pytest.mark.rule("CA-24")
@pytest.mark.parametrize(
    "seed", ["sealing-wax", *(pytest.param(f"wax-{n}", marks=pytest.mark.full) for n in range(8))]
)
@pytest.mark.fault("Two ways in disagree")
def test_the_engine_the_form_and_the_api_leave_the_same_campaign(
    umpire, owner, opponent, client_for, api_for, seed
):
    war = PaperWar(umpire, owner, opponent, seed)
    report, *by_engine = war.outcome_of(lambda: battle_fight(war.battle))
    assert by_engine[0]["turn"] == 2
    assert any(unit.used_ammunition or unit.objectives_taken for unit in report.units)
    (ours, theirs), ending = report.sides, ending_of(report, war.battle.side_names)
    seen = {"seen": [unit.key for unit in theirs.units if unit.fought]}

    def by_form():
        battle = war.on_paper()
        client_for(opponent).post(url("paper:seen", battle), seen)
        send(
            client_for(owner), battle, public_fields(report) | own_fields(ours) | {"ending": ending}
        )
        answer(client_for(opponent), battle, "confirm", own_fields(theirs))

    def by_api():
        battle, blue, red = war.on_paper(), api_for(owner), api_for(opponent)
        red.put(url("api:paper:seen", battle), seen, format="json")
        claim = blue.post(url("api:paper:start", battle)).json()["form"]["blank"]["start"]
        told = {unit["key"]: unit for unit in msgspec.to_builtins(report.units)}
        for unit in claim["units"]:
            withheld = () if unit["key"].startswith("blue") else OWN_PART
            unit |= {
                name: value for name, value in told[unit["key"]].items() if name not in withheld
            }
        objectives = msgspec.to_builtins(report.objectives)
        claim |= {"ending": ending, "turns": report.turns, "objectives": objectives}
        blue.post(url("api:paper:report", battle), {"claim": claim}, format="json")
        parts = {u.key: {name: told[u.key][name] for name in OWN_PART} for u in theirs.units}
        red.post(
            url("api:paper:confirm", battle), {"version": 1, "own_parts": parts}, format="json"
        )

    for way in (by_form, by_api):
        typed, *by_paper = war.outcome_of(way)
        assert by_paper == by_engine
        assert (typed.winner, typed.reason) == (report.winner, report.reason)


def test_the_preview_gives_odds_and_no_dice(umpire, owner, opponent):
    war = PaperWar(umpire, owner, opponent)
    war.units.filter(name="Lancers").update(experience=2)
    battle, wreck = war.on_paper(), {"fate": Fate.KNOCKED_OUT}
    report = report_of(
        battle.setup,
        "blue",
        units={"Lancers": {"used_ammunition": True}},
        elements={"Lancers 1": wreck, "Hussars 1": wreck},
    )

    lancers, hussars = (preview_of(battle, report, frozenset({s}))[0] for s in ("blue", "red"))

    # The holder salvages on 4+. With 4 experience, a green unit rises on 4+, with 1 added.
    assert [(c.text, c.percent) for c in lancers.chances] == [
        ("Lancers 1 is salvaged", 50),
        ("Promoted to regular", 67),
    ]
    assert "Experience: +1 fought, +1 won." in lancers.certain
    assert any("1 ammunition load" in line for line in lancers.certain)
    # The loser gets a wreck back on a 6. Failing that, the enemy takes it on a 6.
    assert [c.percent for c in hussars.chances] == [17, 14]
    assert not Roll.objects.exists()

    early = msgspec.structs.replace(report, conceded="red", turns=2)
    lancers, hussars = (preview_of(battle, early, frozenset({s}))[0] for s in ("blue", "red"))
    assert not any("Experience" in line for line in lancers.certain)
    assert hussars.chances[-1] == Chance("Each survivor is lost in the forfeit", 17)


def test_a_campaigns_players_and_umpire_are_told(umpire, owner, opponent, client_for):
    battle = PaperWar(umpire, owner, opponent).on_paper()

    def told(user):
        return [errand.text for errand in errands_of(user) if errand.about == battle]

    send(client_for(owner), battle, {"ending": "draw", "turns": "3"})
    assert (told(opponent), told(umpire)) == (["Owner (Blue) has reported the result."], [])
    red = client_for(opponent)
    with CaptureQueriesContext(connection) as queries:
        assert "What it will do to your units" in red.get(url("paper:report", battle)).text
    assert len(queries) <= 20
    answer(red, battle, "dispute", {"note": "We won."})
    assert told(umpire) == ["Opponent (Red) disputes the report by Owner: “We won.”"]
