"""What the words on a record card mean."""

MEANINGS = {
    "Move": "The inches that it covers in a turn over normal ground.",
    "CFE": "A chemical-fuelled engine, the cheapest power plant.",
    "HMT": "A hydromagnetic turbine, the middling power plant.",
    "FGP": "A fusion generation plant, which can drive any vehicle and power any gun.",
    "GEV": "A ground-effect vehicle, or hovercraft.",
    "VTOL": "An aircraft that takes off and lands vertically, and can hover.",
    "Front armour": (
        "A chit total equal to this damages it, and a higher one knocks it out. "
        "R after it is reactive armour, and A is ablative."
    ),
    "Signature": "How easy it is to hit: its size, less any stealth. It sets the target die.",
    "Target die": "It rolls this when a gun fires at it. The firer must roll higher to hit.",
    "Fire control": "Its guns’ aiming system. The better it is, the larger the die that they roll.",
    "ECM": "Electronic countermeasures. It rolls this die against a guided missile.",
    "PDS": "A point-defence system. It rolls this die too against a missile that is aimed at it.",
    "ADS": "An area-defence system. It shoots at aircraft, and at missiles aimed at friends.",
    "CBR": "Counter-battery radar. It rolls this die to locate enemy artillery that has fired.",
    "LAD": "Local air defence. It shoots at aircraft that attack its own unit.",
    "APFC": "Anti-personnel fragmentation charges. They strike infantry who come within an inch.",
    "Killed by": "The total of chits, in one draw, that removes the team.",
    "Chit": (
        "Damage is drawn from a pot of numbered red, yellow and green chits. "
        "Add up only the colours shown: R, Y or G."
    ),
    "Weapon": (
        "The number after a gun’s stroke is its class, and the degrees are its arc of fire. "
        "Each column gives a longest range, and any die that it rolls to hit."
    ),
    "RFAC": "A rapid-fire autocannon.",
    "HVC": "A high-velocity cannon.",
    "HKP": "A hyper-kinetic penetrator. It cannot fire at infantry.",
    "MDC": "A mass-driver cannon.",
    "HEL": "A high-energy laser.",
    "DFFG": "A direct-fire fusion gun.",
    "SLAM": "Salvo-launched missiles. At longer ranges a hit can catch those near the target.",
    "GMS": "A guided missile system, light (L) or heavy (H). Its die must beat ECM and any PDS.",
    "IAVR": "An infantry anti-vehicle rocket.",
    "APSW": "An anti-personnel support weapon, such as a machine gun.",
    "Close assault": "Fighting at arm’s length for a position.",
    "Reactive": "Armour that blunts missiles and rockets.",
    "Ablative": "Armour that blunts lasers.",
    "HEF": "High-explosive fragmentation rounds, best against infantry.",
    "MAK": "Multiple armour killer rounds, best against vehicles.",
    "DFO": "Dead-fall ordnance, or bombs.",
    "Marker": "One round for each gun of the battery.",
}
