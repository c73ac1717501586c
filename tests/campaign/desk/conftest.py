from tests.campaign.theatre.conftest import clock, make_attack, make_war, registries, war

__all__ = ["clock", "make_attack", "make_war", "registries", "war"]
