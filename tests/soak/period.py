"""The same random battles, with one side or both from WWII."""

from random import Random

from msgspec.structs import replace

from rules.engine.setup import DesignSetup, ElementSetup, Posting
from rules.registry import ruleset_named

WORKSHOP = ruleset_named("ww2").workshop
LIBRARY = WORKSHOP.library()
FIRST, EVERY = 42, 7
LINE = (
    ("M-4 Sherman", "M-3 Grant", "M-5 Stuart"),
    ("T-34/76", "SU-152", "SMG Squad"),
    ("PzKw IV", "Hetzer", "Wirbelwind"),
    ("M-3 Half-Track", "US Rifle Squad", "Bazooka Team", "US Platoon HQ"),
    ("Panzerfaust Squad", "Panzerfaust Squad", "LMG Team", "Half Squad"),
    ("Anti-Tank Rifle Team", "HMG Team", "MMG Team", "Engineer Squad"),
    ("Company HQ", "Forward Observer", "Jeep"),
    ("Forward Observer", "Forward Observer", "Engineer Squad"),
    ("US Paratroop Squad",) * 3,
    ("Truck", "Towed MVC/3", "M-3 MCMG"),
    ("Wirbelwind", "M-3 MCMG"),
    ("PzKw III (LVC)", "PzKw IV (LVC)"),
)
FLIGHTS = (
    ("P-40", "Spitfire"),
    ("P-38",),
    ("Stuka", "Stuka"),
    ("IL-2",),
    ("B-25", "A-26"),
    ("Birddog",),
    ("C-47", "Rifle Squad", "Bazooka Team"),
)
GUNS = (("Towed LVC/1",) * 2, ("Truck", "Towed UR/3"), ("Towed LVC/4",) * 3, ("Towed LVC/5",))


def is_period(seed):
    """The first seeds are left to Dirtside II, which needs them to meet each of its arms."""
    return seed >= FIRST and seed % EVERY == 0


def backdated(setup, seed):
    """With an odd seed, Red keeps its future force."""
    chance, designs = Random(f"period {seed}"), dict(setup.designs)
    sides = tuple(
        side
        if place and seed % 2
        else replace(
            side, units=tuple(_unit(chance, u, designs, n) for n, u in enumerate(side.units))
        )
        for place, side in enumerate(setup.sides)
    )
    return replace(setup, ruleset="ww2", sides=sides, designs=designs)


def _unit(chance, unit, designs, place):
    guns, flies = place == 2, place == 1 and chance.random() < 0.7
    pattern, elements = chance.choice(GUNS if guns else FLIGHTS if flies else LINE), []
    for number, name in enumerate(pattern, start=1):
        key, spec = f"{unit.key}-{number}", LIBRARY[name]
        points = WORKSHOP.profile(spec).points
        designs[key] = DesignSetup(name=f"{unit.name} type", points=points, spec=spec)
        elements.append(ElementSetup(key=key, name=f"{unit.name} {number}", design=key))
    far = guns and "LVC/4" in pattern[0] and chance.random() < 0.7
    return replace(
        unit,
        elements=tuple(elements),
        posting=Posting.OFF_TABLE if far else Posting.TABLE,
        munitions={"HEF": 3, "smoke": 1} if guns else {"HEF": 2} if flies else {},
    )
