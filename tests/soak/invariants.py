"""What must hold of every step, every state and every finished battle."""

import msgspec

from rules.dirtside.events import air, artillery, assault, casevac, fire, flight, movement, terrain
from rules.engine.battle import Battle, account
from rules.engine.events import SPECTATOR
from rules.engine.log import BattleLog, check_log, log_bytes, read_log
from rules.engine.report import Fate, report_faults
from rules.registry import ruleset_named
from tests.soak.secrecy import twin_of, unseen

MISSILE_RULE = "DS-7.8"

# The elements that do the deed, in each event that is a deed.
DOERS = {
    air.FlewIn: lambda event: event.elements,
    flight.Flew: lambda event: event.elements,
    flight.BombsReleased: lambda event: [event.element],
    air.TouchedDown: lambda event: event.elements,
    air.OrdnanceDropped: lambda event: [event.element],
    air.AirDefenceRolled: lambda event: [event.firer],
    artillery.CargoPassed: lambda event: [event.element],
    casevac.WoundedCollected: lambda event: [event.casevac],
    casevac.WoundedDelivered: lambda event: [event.casevac],
    # A salvo's missiles leave together, so they fly on if the first one's mishap ends the firer.
    fire.ShotRolled: lambda event: [] if event.rule == MISSILE_RULE else [event.firer],
    fire.InterceptionRolled: lambda event: [event.ads],
    fire.SystemsRepairRolled: lambda event: [event.element],
    fire.SensorsSwitched: lambda event: [event.element],
    fire.Killed: lambda event: [event.element],
    movement.Moved: lambda event: [leg.element for leg in event.legs],
    movement.Departed: lambda event: event.elements,
    movement.Surrendered: lambda event: event.elements,
    movement.ModeChanged: lambda event: event.elements,
    movement.PostureTaken: lambda event: event.elements,
    movement.PoppedUp: lambda event: event.elements,
    movement.WorksOccupied: lambda event: event.elements,
    movement.Loaded: lambda event: [event.carrier, *event.elements],
    movement.Unloaded: lambda event: [stand.element for stand in event.stands],
    terrain.DischargersFired: lambda event: event.elements,
    terrain.BridgeMoved: lambda event: [event.bridge.layer],
    terrain.BuildingFiredOn: lambda event: [event.firer],
}
UNIT_DEEDS = (artillery.FireCalled, artillery.MissionFired, assault.AssaultDeclared)


class BrokenInvariantError(AssertionError):
    pass


def require(holds, fault, *evidence):
    if not holds:
        raise BrokenInvariantError(f"{fault}: {' | '.join(map(str, evidence))}")


def viewers(state):
    return [*(frozenset({side}) for side in state.sides), SPECTATOR]


def check_step(battle, step):
    """Of a step that has not been applied."""
    before, after = battle.state, battle.state.fork()
    for event in step.events:
        _check_doers_live(after, event)
        if isinstance(event, fire.ShotRolled):
            require(before.elements[event.firer].present, "The dead fired", event)
        event.apply(after)
    for key, was in before.elements.items():
        if was.fate is not Fate.SURVIVED:
            now = after.elements[key]
            require((was.fate, was.at) == (now.fate, now.at), "The dead stirred", was, now)
            kills = [e.key for e in after.elements.values() if e.killed_by == key]
            require(all(before.elements[k].killed_by for k in kills), "The dead killed", key)
    _check_state(after)
    for viewer in viewers(after):
        shown = [each for event in step.events if (each := event.shown_to(viewer))]
        check_keeps_secrets(after, viewer, [shown, [each.tell(battle.names) for each in shown]])


def _check_doers_live(state, event):
    for key in DOERS.get(type(event), lambda _: ())(event):
        require(state.elements[key].fate is Fate.SURVIVED, "The dead acted", event)
    if isinstance(event, UNIT_DEEDS):
        require(state.members(event.unit), "A dead unit acted", event)


def _check_state(state):
    field = state.scenario.battlefield
    for element in state.elements.values():
        require(element.key in state.units[element.unit].elements, "Not in its unit", element)
        if element.present and element.carrier:
            require(state.elements[element.carrier].present, "Rides in nothing", element)
        if element.exposed and element.at:
            require(field.holds(element.at), "Stands off the table", element)
    for secrets in state.secrets.values():
        for kind, ready in secrets.ready.items():
            require(0 <= ready <= secrets.munitions[kind], "Markers from nowhere", secrets)


def check_keeps_secrets(state, viewer, shown):
    if secrets := unseen(state, viewer):
        text = msgspec.json.encode(shown).decode()
        for secret in secrets:
            require(secret not in text, "A secret unit was named", secret, set(viewer), text)


def check_views(battle):
    for side in battle.state.sides:
        viewer, twin = frozenset({side}), twin_of(battle, side)
        view, other = battle.view(viewer), twin.view(viewer)
        leaks = [f for f in view.__struct_fields__ if getattr(view, f) != getattr(other, f)]
        require(not leaks, "The enemy's secrets changed a view", side, leaks)


def check_pictures(battle):
    for viewer in viewers(battle.state):
        check_keeps_secrets(battle.state, viewer, battle.picture(viewer))


def check_offers(battle, decision, offers):
    twin = twin_of(battle, decision.side)
    require(twin.offers(decision) == offers, "The enemy's secrets changed the offers", decision)
    check_keeps_secrets(battle.state, {decision.side}, offers)


def restored(battle):
    again = Battle(battle.ruleset, battle.setup)
    again.restore(battle.snapshot())
    require(again.digest() == battle.digest(), "A snapshot changed the state", battle.turn)
    return again


def check_finished(battle, seed, steps):
    faults = report_faults(battle.setup, battle.report())
    require(not faults, "The report is at fault", *faults)
    log = read_log(log_bytes(BattleLog(battle.setup, seed, steps, battle.digest())), ruleset_named)
    replayed = check_log(log, battle.ruleset)
    require(replayed.report() == battle.report(), "Replay changed the report")
    for viewer in (*viewers(battle.state), battle.all_seeing):
        lines = account(log.setup, log.steps, viewer)
        require(all(line.text for line in lines), "A line of the account is blank")
        check_keeps_secrets(battle.state, viewer, lines)
