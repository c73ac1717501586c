"""What the umpire's tasks share."""

from playwright.sync_api import expect

from tests.season.club import (
    tanks,
)

AT_THE_FORD = {
    "Spearhead": ("blue", "mill", [tanks("Lancers")]),
    "Garrison": ("red", "ford", [tanks("Hussars")]),
}


def says(page, *sentences):
    for words in sentences:
        expect(page.get_by_role("main")).to_contain_text(words)


def go_to_turn(war, number):
    while war.turn.number < number:
        war.publish()
