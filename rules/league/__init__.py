"""The rules of a league: who plays whom, and who stands where. Players are named by keys."""
