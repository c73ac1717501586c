"""What the soak's players do: pick from the offers, answer questions, and send bad orders."""

import copy
import math

from rules.commander.random import filled_in

# Orders that are nearly always on offer weigh less, so that the rarer ones get their turn.
# A key is an action, or the label of one offer.
USUAL_WEIGHT = 10
WEIGHTS = {
    "declare_end": 0.05,
    "stop_for_turn": 0.2,
    "hold_back": 0.2,
    "pass": 1,
    "ready": 1,
    "cancel_fire": 2,
    "rally": 2,
    "end": 2,
    "make_smoke": 0.4,
    "take_posture": 1,
    "fire_at_terrain": 1.5,
    "regroup": 1,
    "split": 3,
    "load": 2,
    "dig_in": 2,
    "relocate": 2,
    "change_mode": 0.4,
    "Fly low": 6,
    "pop_up": 1,
    "move": 14,
    "fall_back": 3,
    "keep_aloft": 60,
    "call_fire": 30,
    "counter_battery": 60,
    "switch_sensors": 40,
    "Switch sensors off": 0.5,
    "Fly high": 2,
    "Engage": 30,
    "fire": 20,
    "Move in travel mode": 1,
    "fight_fire": 60,
    "clear_mines": 40,
    "repair": 40,
    "reload": 20,
}
JUNK = [None, True, -1, 0, 7, 10**30, 1e308, math.nan, math.inf, "", "nobody", [], {}, [[]], [1, 2]]
MALFORMED = [
    {},
    {"action": None},
    {"action": "dance"},
    {"action": ["end"]},
    {"action": "end", "x": 1},
]


def random_order(chance, offers, previous):
    """First a kind of order, by its weight, and then any offer of that kind.

    A unit seldom moves twice running. Most moves are its own errand, which the offers list last.
    """
    weights = WEIGHTS | ({"move": 0.3} if previous.get("action") == "move" else {})
    kinds = {}
    for offer in offers:
        kind = offer.label if offer.label in weights else offer.order["action"]
        kinds.setdefault(kind, []).append(offer)
    (kind,) = chance.choices(list(kinds), [weights.get(each, USUAL_WEIGHT) for each in kinds])
    offer = chance.choice(kinds[kind])
    order = filled_in(offer, chance)
    if offer.label == "Move" and chance.random() < 0.75:
        errands = [each for each in offer.fields[0].options if each.label.startswith("To")]
        order |= {"routes": errands[-1].value} if errands else {}
    return order


def usual_answer(_chance, question, _pot):
    return question.field.default


def random_answer(chance, question, pot):
    """Facts lean to the usual answer, or few orders would get through all their questions."""
    field = question.field
    if field.name == "score":
        return chance.randint(field.low, field.high)
    if field.name == "chits":
        chits = [option.value for option in field.options]
        return chance.sample(pot if set(chits) == set(pot) else chits, field.count)
    if field.many:
        return [option.value for option in field.options if chance.random() < 0.4]
    return field.default if chance.random() < 0.7 else chance.choice(field.options).value


def mutated(chance, order, words):
    """The order with one part changed. `words` are things that an order might name."""
    order = copy.deepcopy(order)
    holder, place = chance.choice(list(_places(order)))
    old, roll = holder[place], chance.random()
    if roll < 0.1:
        del holder[place]
    elif roll < 0.3:
        holder[place] = chance.choice(JUNK)
    elif isinstance(old, str):
        holder[place] = chance.choice(words)
    elif isinstance(old, list):
        holder[place] = chance.choice((old * 2, old[:1], old[::-1]))
    elif isinstance(old, dict):
        old[chance.choice(("facing", "module", "leaves"))] = chance.choice((0, 1, True))
    elif isinstance(old, bool) or old is None:
        holder[place] = not old
    else:
        holder[place] = old + chance.choice((-40, -3, -1, 1, 3, 40))
    return order


def _places(value):
    if isinstance(value, dict | list):
        for place in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, place
            yield from _places(value[place])
