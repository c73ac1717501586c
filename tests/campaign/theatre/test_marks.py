import pytest

from campaign.theatre.marks import shortened


@pytest.mark.parametrize(
    ("name", "label"),
    [("Lancers", "Lancers"), ("Combat Group Crown", "Crown"), ("Lantern Group", "Lantern")],
)
def test_a_crowded_group_keeps_the_telling_part_of_its_name(name, label):
    assert shortened(name, 10) == label
