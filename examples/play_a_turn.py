"""Plays a war's first turns and its first battle, through the API alone.

    WARROOM_TOKEN=... python examples/play_a_turn.py http://127.0.0.1:8000

Make the token on your profile page. The script founds a small war against the computer, marches
until it meets the enemy, fights that battle, and prints what the campaign made of it. It is a poor
general: it fires when it can, and otherwise stands still. It needs only the standard library.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen
from uuid import uuid4

PREFERRED = ("place", "activate", "fire", "end")


class Api:
    def __init__(self, site: str, token: str) -> None:
        self.root, self.token = f"{site.rstrip('/')}/api/v1/", token

    def __call__(self, method: str, path: str, /, **body: Any) -> Any:
        """With an idempotency key, a write whose answer was lost is safe to send again."""
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/json",
            "Idempotency-Key": str(uuid4()),
        }
        data = json.dumps(body).encode() if body else None
        request = Request(self.root + path, data, headers, method=method)  # noqa: S310
        for attempt in range(5):
            try:
                with urlopen(request, timeout=60) as answer:  # noqa: S310
                    return json.loads(answer.read() or "null")
            except HTTPError as error:
                if error.code != 429 and error.code < 500:
                    sys.exit(f"{method} {path}: {json.load(error)['message']}")
                time.sleep(int(error.headers.get("Retry-After", 2**attempt)))
            except OSError:
                time.sleep(2**attempt)
        sys.exit(f"{self.root} does not answer.")


def wait_for(condition: Callable[[], Any]) -> Any:
    while not (result := condition()):
        time.sleep(0.25)
    return result


def found_a_war(api: Api) -> str:
    factions = [{"name": "Blue", "command": "umpire"}, {"name": "Red", "command": "computer"}]
    made = api("POST", "map-wars/", name="A scripted war", factions=factions)
    war = f"campaigns/{made['campaign']['slug']}/"
    api("POST", war + "atlas/", size="small", seed="example")
    api("PUT", war + "schedule/", has_deadlines=False, waits_for_umpire=False)
    smallest = min(api("GET", war + "ready-made-forces/"), key=lambda force: force["points"])
    for faction in ("blue", "red"):
        api("POST", f"{war}factions/{faction}/muster/", force=smallest["key"])
    api("POST", war + "start/")
    return war


def distances_to_the_enemy(known: dict[str, Any]) -> dict[str, int]:
    """In routes: to the nearest enemy in sight or, with none, to the enemy's home."""
    homes = [s["key"] for s in known["atlas"]["sectors"] if s.get("home") and s["held_by"] == 2]
    reached = [seen["sector"] for seen in known["sightings"] if not seen.get("gone")] or homes
    distances = dict.fromkeys(reached, 0)
    for sector in reached:
        for route in known["atlas"]["routes"]:
            if sector in route["ends"] and route.get("kind") != "air corridor":
                for end in set(route["ends"]) - set(distances):
                    distances[end] = distances[sector] + 1
                    reached.append(end)
    return distances


def play_a_turn(api: Api, war: str) -> str | None:
    """Returns the battle that the turn led to, if it led to one."""
    known = api("GET", war + "war-map/")
    turn, distance = known["turn"], distances_to_the_enemy(known)
    print(f"Turn {turn['number']}")
    for group in known["groups"]:
        path = f"{war}groups/{group['key']}/"
        kinds = api("GET", path)["kinds"]
        if moves := next(kind["orders"] for kind in kinds if kind["kind"] == "move"):
            best = min(moves, key=lambda move: distance[move["order"]["path"][-1]])
            api("PUT", path + "order/", turn=turn["uuid"], **best["order"])
            print(f"  {group['name']}: {best['words']}")
    api("PUT", war + "ready/", turn=turn["uuid"])

    def battles() -> Any:
        return api("GET", f"{war}battles/?turn={turn['number']}")["results"]

    wait_for(lambda: battles() or api("GET", war)["turn"]["number"] > turn["number"])
    return next((engagement["battle"] for engagement in battles()), None)


def order_from(offers: list[dict[str, Any]]) -> dict[str, Any]:
    ranked = [offer for kind in PREFERRED for offer in offers if offer.get("kind") == kind]
    offer = (ranked or offers)[0]
    order = dict(offer["order"])
    for field in offer.get("fields", []):
        if "default" in field or "options" not in field:
            order[field["name"]] = field.get("default", field.get("low"))
        else:
            first = field["options"][0]["value"]
            order[field["name"]] = [first] if field.get("many") else first
    return order


def fight(api: Api, battle: str) -> None:
    api("POST", battle + "way/", way="online")
    while True:
        if decisions := api("GET", battle + "decisions/")["decisions"]:
            decision, order = decisions[0]["decision"], order_from(decisions[0]["offers"])
            command = {"decision": decision["key"], "side": decision["side"], "order": order}
            for line in api("POST", battle + "commands/", key=str(uuid4()), **command)["lines"]:
                print(f"    {line['text']}")
        elif api("GET", battle)["battle"]["status"] == "finished":
            return
        else:
            time.sleep(0.1)


def main() -> None:
    if len(sys.argv) != 2 or "WARROOM_TOKEN" not in os.environ:
        sys.exit(__doc__)
    api = Api(sys.argv[1], os.environ["WARROOM_TOKEN"])
    war = found_a_war(api)
    battle = wait_for(lambda: play_a_turn(api, war))
    fight(api, f"battles/{battle}/")
    print("What the campaign made of it:")
    for effect in wait_for(lambda: api("GET", f"{war}battles/{battle}/effects/")["results"]):
        after = effect["aftermath"]["after"]
        print(f"  {effect['name']}: {after['quality']}, {after['experience']} experience")


if __name__ == "__main__":
    main()
