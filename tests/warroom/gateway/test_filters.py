from tests.support.theatre import MapWar


def test_lists_are_narrowed_by_their_filters(api_for, umpire, owner):
    groups = {"Lancers": ("blue", "mill", 4), "Dragoons": ("blue", "west", 2)}
    war = MapWar(umpire, groups | {"Hussars": ("red", "ford", 3)}, players={"blue": owner})
    war.publish()
    war.order("Lancers", "move", "ford")
    war.publish()

    def found(path, field):
        answer = api_for(owner).get(f"/api/v1/{path}".replace("WAR", f"campaigns/{war.slug}"))
        return [row[field] for row in answer.json()["results"]]

    assert found("WAR/factions/blue/units/?q=DRAG", "name") == ["Dragoons"]
    assert found("WAR/turns/?number=1", "number") == [1]
    assert found("WAR/battles/?turn=2", "turn") == [2]
    assert found("WAR/battles/?turn=1", "turn") == []
    assert found("campaigns/?q=map&ruleset=toy", "name") == ["Map War"]
    assert found("campaigns/?q=other", "name") == []
    assert found("battles/?status=finished", "uuid") == []
    assert len(found("battles/", "uuid")) == 1


def test_a_bad_filter_is_named(api_for, owner):
    answer = api_for(owner).get("/api/v1/battles/?status=lost")
    assert (answer.status_code, answer.json()["field"]) == (400, "status")
