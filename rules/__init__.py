"""The rules of every game that Warroom plays. Pure Python: no Django, clock or network."""
