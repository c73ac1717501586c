"""A second ruleset, tiny but honest, to prove that nothing above the engine needs Dirtside.

Nobody moves. Each turn every unit fires, shells or holds. A firing element rolls its quality die
against a D6, and a hit draws a chit: red knocks out, yellow damages, green does nothing. Shelling
spends a marker and draws counter-battery fire. From turn 2 a reserve arrives on a 4 or more.
"""

from msgspec import structs

from rules.engine.aide import Kit, Plan
from rules.engine.decisions import (
    Control,
    Decision,
    Field,
    Offer,
    Option,
    Question,
    Refusal,
    Refused,
    Unanswered,
)
from rules.engine.dice import Die
from rules.engine.picture import (
    Picture,
    Piece,
    Symbol,
    UnitStatus,
)
from rules.engine.referee import Answer, Interrupt, Ruling
from rules.engine.report import ElementReport, Fate, Report, SideReport, UnitReport
from rules.engine.setup import Posting, TableKind
from rules.engine.troops import Confidence
from rules.engine.workshop import Appraisal, Kind, Profile, SpecError
from rules.sheets.table import Column
from tests.support.toy_clerk import ToyClerk
from tests.support.toy_gunnery import POT, ToyGunnery
from tests.support.toy_state import (
    ARRIVES_ON,
    Answered,
    CounterBattery,
    Due,
    Held,
    ReserveCalled,
    Ruled,
    Shelled,
    Shot,
    State,
    Stopped,
    Toy,
    Troop,
    TurnBegan,
    land,
    order_of_play,
)

REACH = 30
PROFILES = {
    "tank": Profile(Kind.VEHICLE, Symbol.ARMOUR, 100, "A toy tank", burns_fuel=True),
    "rifles": Profile(Kind.TEAM, Symbol.INFANTRY, 20, "Toy soldiers"),
    "gun": Profile(Kind.VEHICLE, Symbol.ARTILLERY, 150, "A toy gun", False, "light", ("shell",), 3),
}


class ToyWorkshop:
    def damages(self, spec):
        return ("damaged",)

    def tallies(self, spec, damage=()):
        return ()

    def quality_effect(self, quality):
        return quality.die.name

    requisition_a_point = 1

    def profile(self, spec):
        if spec.get("toy") not in PROFILES:
            raise SpecError("That is not a toy.")
        return PROFILES[spec["toy"]]

    def columns(self):
        return [Column("toy", required=True)]

    def library(self):
        return {f"Toy {name}": {"toy": name} for name in PROFILES}

    def design_options(self):
        return ()

    def technologies(self):
        return ()

    def marker_points(self, munition, gun_class, guns):
        return 10 * guns

    def tidy(self, spec):
        return spec

    def appraise(self, spec, limits=None):
        return Appraisal((), 0, ())

    def unit_problems(self, specs, riders=()):
        return []

    def can_carry(self, carrier, passengers):
        return carrier["toy"] == "tank" and len(passengers) == 1


class ToyCommander:
    """Attacks the first target on offer."""

    def choose(self, view, decision):
        offer = TOY.offers(view, decision)[0]
        return offer.order | {field.name: field.options[0].value for field in offer.fields}


class ToyReferee:
    """A whole unit's orders can be left standing, and the umpire sets confidence."""

    def interrupts(self, view, side):
        units = tuple(Option(t.key, t.name) for t in view.troops.values() if t.side == side)
        return [Interrupt("orders", "A unit has its go", (Option("hold", "Hold"),), units)]

    def answer(self, view, decision, orders):
        holds = orders.for_unit(view.queue[0].unit) == "hold"
        return Answer({"action": "hold"}, "hold") if holds else None

    def concede(self, state, side):
        winner = next(troop.side for troop in state.troops.values() if troop.side != side)
        return [Stopped(winner)]

    def draw(self, state):
        return [Stopped(None)]

    def is_harmless(self, events, throws):
        return not throws

    def rulings(self, view):
        levels = tuple(Option(level.value, level.capitalize()) for level in Confidence)
        return [
            Ruling(
                troop.key,
                "Toys",
                troop.name,
                (Field(Control.CHOICE, "nerve", "Nerve", levels, default=troop.confidence.value),),
            )
            for troop in view.troops.values()
        ]

    def rule(self, state, ruling, values, dice):
        troop = state.troops[ruling.subject]
        seen = troop.posting is Posting.TABLE
        return [Ruled(troop.side, troop.key, Confidence(values["nerve"]), seen)]


class ToyAide:
    """Nobody moves, so there are no tools for the map."""

    def kit(self, view, decision):
        return Kit(offers=tuple(ToyRuleset().offers(view, decision)))

    def plan(self, view, decision, sketch):
        return Plan(refusal=Refusal("no_such_tool", "", "Choose from what is offered."))


class ToyRuleset:
    key = "toy"
    title = "Toy soldiers"
    usual_turns = 12
    state_type = State
    event_types = (
        *(TurnBegan, Answered, Held, Shot, Shelled, CounterBattery, ReserveCalled),
        *(Stopped, Ruled),
    )
    workshop = ToyWorkshop()
    aide = ToyAide()
    referee = ToyReferee()
    clerk = ToyClerk()
    gunnery = ToyGunnery()
    house_rules = ()

    def begin(self, setup):
        troops = {
            unit.key: Troop(
                *(unit.key, side.key, unit.name, unit.quality, unit.leadership, unit.confidence),
                *(unit.posting, dict(unit.munitions), list(self._line_up(setup, side, unit))),
            )
            for side in setup.sides
            for unit in side.units
        }
        scenario, declared = setup.scenario, setup.table is TableKind.DECLARED
        state = State(scenario.battlefield, declared, scenario.turn_limit, troops, [])
        self.apply(state, TurnBegan(1))
        return state

    def _line_up(self, setup, side, unit):
        edge = setup.scenario.role(side.role).baseline
        along = (side.units.index(unit) + 1) / (len(side.units) + 1)
        for place, element in enumerate(unit.elements):
            symbol = self.workshop.profile(setup.designs[element.design].spec).symbol
            at = setup.scenario.battlefield.point_from(edge, 6.0 + 3 * place, along)
            yield Toy(element.key, element.name, symbol, at, edge.inward, element.damage)

    def turn(self, state):
        return state.turn

    def pending(self, state):
        return [
            Decision(due.side, due.kind, f"Decide: {due.kind}.", staff=due.kind != "orders")
            for due in state.queue[:1]
        ]

    def decide(self, state, command, dice):
        due = state.queue[0]
        if due.kind == "reinforcement":
            events = [ReserveCalled(due.side, due.unit, dice.roll(Die.D6, due.unit, "arrival"))]
        elif due.kind == "counter-battery":
            events = [CounterBattery(due.side, dice.roll(Die.D8, due.side, "radar"))]
        else:
            events = self._obey(state, state.troops[due.unit], command, dice)
        turn_ends = len(state.queue) == 1 and not any(isinstance(e, Shelled) for e in events)
        if turn_ends and state.turn < state.last_turn:
            events.append(TurnBegan(state.turn + 1))
        return [Answered(), *events]

    def _obey(self, state, troop, command, dice):
        order = command.order
        if order.get("action") == "hold":
            return [Held(troop.side, troop.key, str(order.get("password", "")))]
        if order.get("action") != "fire" or not troop.standing:
            raise Refused("no_such_action", "TOY-0", "Fire with a unit that can, or hold.")
        target = next((t for t in _targets(state, troop) if t.key == order.get("target")), None)
        if target is None:
            raise Refused("no_target", "TOY-1", "Fire at an enemy unit that is on the table.")
        if state.declared:
            _declare_range(command.answers)
        events, firers = [], [toy.key for toy in troop.standing]
        if troop.posting is Posting.OFF_TABLE:
            if not _munition(troop):
                raise Refused("no_shells", "TOY-2", "The battery has nothing left to fire.")
            events, firers = [Shelled(troop.side, troop.key, _munition(troop), target.side)], [None]
        for firer, victim in zip(firers, target.standing, strict=False):
            actor = firer or troop.key
            attack = dice.roll(troop.quality.die, actor, "to hit")
            defence = dice.roll(Die.D6, victim.key, "to dodge")
            chit = dice.draw(POT, 1, actor, "damage")[0] if attack.score > defence.score else ""
            events.append(Shot(troop.side, firer, victim.key, (attack, defence), chit))
        return events

    def apply(self, state, event):
        match event:
            case Answered():
                state.queue.pop(0)
            case TurnBegan():
                state.turn, state.queue = event.turn, order_of_play(state, event.turn)
            case Shelled():
                state.troops[event.unit].munitions[event.munition] -= 1
                state.queue.insert(0, Due(event.enemy, "counter-battery", ""))
            case ReserveCalled() if event.roll.score >= ARRIVES_ON:
                state.troops[event.unit].posting = Posting.TABLE
            case Shot():
                land(state, event)
            case Stopped():
                state.queue, state.agreed = [], [event.winner]
            case Ruled():
                state.troops[event.unit].confidence = event.confidence

    def view(self, state, viewer):
        troops = {
            key: troop if troop.side in viewer else structs.replace(troop, munitions={})
            for key, troop in state.troops.items()
            if troop.side in viewer or troop.posting is Posting.TABLE
        }
        queue = [due for due in state.queue if due.side in viewer]
        return structs.replace(state, troops=troops, queue=queue)

    def offers(self, view, decision):
        hold = Offer("Hold", {"action": "hold"})
        if decision.staff:
            return [Offer("Resolve", {"action": "resolve"})]
        troop = view.troops[view.queue[0].unit]
        targets = tuple(Option(target.key, target.name) for target in _targets(view, troop))
        armed = troop.posting is Posting.TABLE or _munition(troop)
        if not (targets and armed and troop.standing):
            return [hold]
        aim = Field(Control.UNIT, "target", "Target", targets)
        return [Offer("Fire", {"action": "fire"}, (aim,)), hold]

    def picture(self, view):
        troops = view.troops.values()
        units = [
            UnitStatus(t.key, t.side, t.name, t.quality, t.leadership, t.confidence) for t in troops
        ]
        pieces = [
            Piece(
                *(toy.key, troop.key, troop.side, toy.name, toy.symbol),
                toy.at if troop.posting is Posting.TABLE and not view.declared else None,
                *(toy.facing, (_fate(toy).value,) if toy.fallen else toy.damage, toy.fallen),
            )
            for troop in troops
            for toy in troop.toys
        ]
        return Picture(view.turn, view.battlefield, tuple(units), tuple(pieces), ())

    def report(self, setup, state):
        sides = tuple(
            SideReport(key=side.key, units=tuple(_fared(state, unit) for unit in side.units))
            for side in setup.sides
        )
        lost = {
            side.key: sum(e.fate is not Fate.SURVIVED for u in side.units for e in u.elements)
            for side in sides
        }
        best = [key for key, count in lost.items() if count == min(lost.values())]
        best = state.agreed or best
        winner = best[0] if len(best) == 1 else None
        reason = f"{setup.names()[winner]} lost fewest." if winner else "The losses were even."
        return Report(
            sides=sides, winner=winner, holds_field=winner, turns=state.turn, reason=reason
        )

    def commander(self, seed, doctrine=None):
        return ToyCommander()


TOY = ToyRuleset()


def _munition(troop):
    return next((munition for munition, left in troop.munitions.items() if left), None)


def _targets(state, troop):
    return [
        other
        for other in state.troops.values()
        if other.side != troop.side and other.posting is Posting.TABLE and other.standing
    ]


def _declare_range(answers):
    if not isinstance(answers.get("range"), int | float):
        raise Unanswered(Question("range", Field(Control.NUMBER, "range", "How far is it?", low=0)))
    if answers["range"] > REACH:
        raise Refused("out_of_range", "TOY-1", f"A toy reaches {REACH} inches.")


def _fared(state, unit):
    troop = state.troops[unit.key]
    spent = {name: had - troop.munitions[name] for name, had in unit.munitions.items()}
    elements = tuple(
        ElementReport(key=toy.key, fate=_fate(toy), damage=toy.damage, kills=toy.kills)
        for toy in troop.toys
    )
    return UnitReport(
        key=unit.key,
        elements=elements,
        confidence=troop.confidence,
        leadership=troop.leadership,
        fought=troop.posting is not Posting.RESERVE,
        routed=troop.confidence is Confidence.ROUTED,
        used_ammunition=troop.fired,
        munitions_spent={name: count for name, count in spent.items() if count},
    )


def _fate(toy):
    if not toy.fallen:
        return Fate.SURVIVED
    return Fate.LOST if toy.symbol is Symbol.INFANTRY else Fate.KNOCKED_OUT
