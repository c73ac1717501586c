"""A player who uses only the aide's tools and offers, and scribbles at random."""

from msgspec import structs

from rules.engine.aide import ON, Gesture, Sketch
from rules.engine.decisions import OfferKind


def scribble(chance, aide, view, due, tool, field):
    """A few edits with one tool, as a person would make them. Returns the last plan."""
    sketch = Sketch(tool.key)
    plan = aide.plan(view, due, sketch)
    if tool.gesture in (Gesture.POINT, Gesture.PATH):
        anywhere = (chance.uniform(-2, field.width + 2), chance.uniform(-2, field.depth + 2))
        places = [place.at for place in plan.places] * 3 + [anywhere]
        sketch = structs.replace(
            sketch, points=tuple(chance.choices(places, k=chance.choice((1, 1, 2))))
        )
    if tool.facing and chance.random() < 0.3:
        sketch = structs.replace(sketch, facing=chance.uniform(0, 360))
    if plan.targets:
        likely = [target for target in plan.targets if target.chances] or plan.targets
        sketch = structs.replace(sketch, target=chance.choice(likely).piece)
    plan = aide.plan(view, due, sketch)
    if plan.settings and chance.random() < 0.5:
        setting = chance.choice(plan.settings)
        value = chance.choice(setting.options).value if setting.options else ON
        sketch = structs.replace(sketch, settings={setting.name: value})
    if plan.handles and plan.ghosts and chance.random() < 0.3:
        ghost = chance.choice(plan.ghosts)
        nudged = ((ghost.at[0] + chance.uniform(-1, 1), ghost.at[1]),)
        sketch = structs.replace(sketch, paths={ghost.piece: nudged}, piece=ghost.piece)
    return aide.plan(view, due, sketch)


def filled(chance, offer):
    order = dict(offer.order)
    for field in offer.fields:
        value = chance.choice(field.options).value
        order[field.name] = [value] if field.many else value
    return order


def any_order(chance, game, due):
    aide, view = game.ruleset.aide, game.view(frozenset({due.side}))
    kit = aide.kit(view, due)
    for _ in range(20 if not kit.offers else 3 * bool(kit.tools)):
        tool = chance.choice(kit.tools)
        plan = scribble(chance, aide, view, due, tool, game.setup.scenario.battlefield)
        if plan.alternatives and chance.random() < 0.1:
            return chance.choice(plan.alternatives).order
        if plan.order and chance.random() < 0.8:
            return plan.order
    ends = [offer for offer in kit.offers if offer.kind is OfferKind.END]
    return filled(chance, chance.choice(ends if ends and chance.random() < 0.7 else kit.offers))
