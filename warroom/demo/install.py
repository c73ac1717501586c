"""What `serve --demo` adds to a site. It is really played, by a worker that must be running.

Each part finds what is already in the database, so an installation that is interrupted carries on
from where it stopped.
"""

from dataclasses import dataclass

from warroom.demo.league import league_install
from warroom.demo.people import Cast, demo_password, demo_user
from warroom.demo.valley import valley_war_install

# By username: each one's role, and the name that the site shows.
PEOPLE = {
    "umpire": ("umpire", "Demo Umpire"),
    "player": ("player", "Demo Player"),
    "rival": ("second player", "Demo Rival"),
    "spectator": ("spectator", "Demo Spectator"),
    "secretary": ("league secretary", "Demo Secretary"),
}
PARTS = (valley_war_install, league_install)  # each takes the cast, and is harmless to repeat


@dataclass(frozen=True)
class DemoAccount:
    role: str
    username: str
    password: str


def demo_install() -> list[DemoAccount]:
    users = {key: demo_user(key, name, demo_password(key)) for key, (_, name) in PEOPLE.items()}
    for part in PARTS:
        part(Cast(**users))
    return [DemoAccount(PEOPLE[k][0], user.username, demo_password(k)) for k, user in users.items()]
