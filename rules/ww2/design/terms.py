"""What the words on a period record card mean."""

from rules.dirtside.design import terms

MEANINGS = terms.MEANINGS | {
    "Move": "The inches that it covers in a turn, over normal ground or in the air.",
    "Front armour": "A chit total equal to this damages it, and a higher one knocks it out.",
    "Spaced": "Armour with a gap in it, which blunts infantry rockets.",
    "Sights": "Its guns’ aiming gear. The poorer it is, the less it may move and still fire.",
    "Radio": "It makes contact if it rolls this number or less on a D6.",
    "Room taken": "How much of a transport it fills, in points of troops.",
    "Marker": "One round for each gun of a battery, or an aircraft’s load of bombs.",
    "LVC": "A low-velocity cannon, which can also fire high explosive.",
    "MVC": "A medium-velocity cannon.",
    "UR": "Unguided rockets.",
    "HE": "High explosive.",
    "SMG": "A sub-machine gun.",
    "LMG": "A light machine gun.",
    "MMG": "A medium machine gun.",
    "HMG": "A heavy machine gun.",
    "Casemate": "A gun mounted in the hull, with no turret.",
}
