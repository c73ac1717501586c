import pytest

from rules.engine.workshop import SpecError
from tests.rules.dirtside.design.building import LIBRARY, WORKSHOP


def fields_of(spec):
    return {
        field.name: field for part in WORKSHOP.designer(spec) for row in part.rows for field in row
    }


def changed(spec, **changes):
    """What the designer's form sends back, after these changes."""
    values = {name: field.default for name, field in fields_of(spec).items()} | changes
    entries = {
        name: each if isinstance(each, list) else [str(each)] for name, each in values.items()
    }
    return WORKSHOP.read_designer(entries)


def test_every_shipped_design_passes_through_the_form_unchanged():
    assert {name: changed(spec) for name, spec in LIBRARY.items()} == LIBRARY


def test_each_type_starts_as_a_legal_design():
    start = WORKSHOP.read_designer({})
    for option in fields_of(start)["kind"].options:
        spec = changed(start, kind=option.value)
        assert fields_of(spec)["kind"].default == option.value
        assert WORKSHOP.appraise(spec).legal


def test_every_option_on_offer_takes_effect():
    for name in ("Heavy Hover Tank", "Line GMS Team", "River Gunboat"):
        for field in fields_of(LIBRARY[name]).values():
            for option in field.options:
                spec = changed(LIBRARY[name], **{field.name: option.value})
                assert (spec == LIBRARY[name]) == (field.default in (option.value, [option.value]))


def test_only_the_fields_that_apply_are_offered():
    optional = {"amphibious", "duty", "dfo_loads", "artillery", "fire_controls", "gun1_mount"}

    def offered(name):
        return optional & fields_of(LIBRARY[name]).keys()

    assert offered("Medium Battle Tank") == {"amphibious", "artillery", "gun1_mount"}
    assert offered("Ground-Attack Fighter") == {"dfo_loads"}
    assert offered("VTOL Gunship") == {"duty", "gun1_mount"}
    assert offered("Combat Walker") == {"artillery"}
    assert "fire_controls" in offered("Land Dreadnought")
    assert offered("Line Rifle Team") == set()


def test_removing_a_gun_moves_the_next_up():
    fields = fields_of(changed(LIBRARY["Medium Battle Tank"], gun1=""))
    assert (fields["gun1"].default, fields["gun2"].default) == ("RFAC/1", "")


def test_a_new_gun_on_an_aircraft_starts_fixed_and_with_fire_control():
    assert WORKSHOP.appraise(changed(LIBRARY["Ground-Attack Fighter"], gun1="RFAC/1")).legal


@pytest.mark.parametrize(("field", "text"), [("cargo", "lots"), ("gun1", "BFG/9"), ("ecm", "best")])
def test_an_entry_that_cannot_be_read_names_its_field(field, text):
    with pytest.raises(SpecError) as raised:
        changed(LIBRARY["Scout Car"], **{field: text})
    assert raised.value.field == field
