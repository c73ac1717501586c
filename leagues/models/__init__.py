from leagues.models.changes import Change
from leagues.models.divisions import Division, Entry, ForceList, Format, Round, Terms
from leagues.models.fixtures import LIVE, Fixture, Line, Result, ResultPhoto, Seat, Source, State
from leagues.models.leagues import League, Player, Season, Secretary

__all__ = [
    "LIVE",
    "Change",
    "Division",
    "Entry",
    "Fixture",
    "ForceList",
    "Format",
    "League",
    "Line",
    "Player",
    "Result",
    "ResultPhoto",
    "Round",
    "Season",
    "Seat",
    "Secretary",
    "Source",
    "State",
    "Terms",
]
