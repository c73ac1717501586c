"""Names for generated sectors."""

from random import Random

from rules.scenarios.landscapes import Landscape

_STEMS = """
Alder Amber Ansel Arden Ash Basalt Beacon Birch Bracken Brandt Calder Carrow Cedar Chalk Copper
Corvin Dace Dorran Drake Eider Elm Ember Falk Fallow Flint Garnet Gorse Halden Harrow Hazel Heron
Idris Iron Jarl Juniper Kell Korda Lark Lorne Marl Merrow Moss Nadir Norn Ochre Orlan Pell Quarry
Raven Rook Rowan Sable Salt Sedge Slate Sorrel Tamar Teal Thorn Umber Vale Varga Wren Yarrow Zeller
Aster Bolt Crane Dunn Esker Frost Gale Holt Ivo Jasper Kite Linden Mica Nettle Osier
""".split()  # noqa: SIM905

_ENDINGS = {
    Landscape.PLAINS: ("Plain", "Heath", "Flats", "Steppe", "Common"),
    Landscape.FARMLAND: ("Fields", "Farms", "Grange", "Acres", "Mill"),
    Landscape.FOREST: ("Wood", "Forest", "Pines", "Chase", "Weald"),
    Landscape.HILLS: ("Hills", "Ridge", "Downs", "Heights", "Rise"),
    Landscape.MOUNTAINS: ("Pass", "Peaks", "Gap", "Crags", "Col"),
    Landscape.TOWN: ("Cross", "Town", "Market", "Junction", "Gate"),
    Landscape.MARSH: ("Fen", "Marsh", "Mire", "Levels", "Carr"),
    Landscape.DESERT: ("Sands", "Waste", "Dunes", "Pan", "Wells"),
    Landscape.RIVER_VALLEY: ("Ford", "Bridge", "Reach", "Ferry", "Weir"),
    Landscape.LAKELAND: ("Lakes", "Mere", "Water", "Tarn", "Shore"),
}


def place_names(landscapes: list[Landscape], chance: Random) -> list[str]:
    """All different, for as many as five times the stems."""
    stems, first = chance.sample(_STEMS, len(_STEMS)), [chance.randrange(5) for _ in _STEMS]
    names = []
    for number, landscape in enumerate(landscapes):
        lap, place = divmod(number, len(stems))
        names.append(f"{stems[place]} {_ENDINGS[landscape][(first[place] + lap) % 5]}")
    return names
