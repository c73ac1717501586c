from battles.account import account_after, cursor_of, last_lines, lines_after
from battles.log import steps_of
from battles.models import Mode
from rules.engine.battle import account
from tests.battles.playing import FIRE, HOLD, play, reloaded
from tests.support.toy import toy_setup, toy_unit


def test_every_stretch_of_the_account_is_read_in_one_query(fought, django_assert_num_queries):
    for viewer in fought.viewers:
        whole = account(fought.setup, steps_of(fought), viewer)
        for start in range(len(whole)):
            with django_assert_num_queries(1):
                assert account_after(fought, viewer, start).lines == whole[start:]
        for count in (1, 4, 1000):
            assert last_lines(fought, viewer, count) == whole[-count:]


def test_a_cursor_gives_the_lines_since_and_takes_no_query(online, django_assert_num_queries):
    red = frozenset({"red"})
    play(online, FIRE)
    battle = reloaded(online)
    with django_assert_num_queries(0):
        cursor = cursor_of(battle, red)

    play(online, HOLD)

    assert [line.text for line in lines_after(reloaded(online), red, cursor)] == ["Hussars holds."]
    for nonsense in ("", "-1", "²", "9" * 5000):
        assert lines_after(reloaded(online), red, nonsense) == []


def test_a_hidden_step_moves_only_the_cursors_of_those_who_see_it(make_battle):
    blue = [toy_unit(key, key.title()) for key in ("lancers", "guards", "scouts")]
    battle = make_battle(toy_setup(blue=blue), mode=Mode.ONLINE)
    play(battle, HOLD)
    play(battle, HOLD)
    before = {viewer: cursor_of(reloaded(battle), viewer) for viewer in battle.viewers}

    play(battle, HOLD)

    for viewer, cursor in before.items():
        assert (cursor_of(reloaded(battle), viewer) != cursor) == ("blue" in viewer)
