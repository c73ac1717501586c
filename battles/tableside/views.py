"""The page for a phone beside the table."""

from battles.play.page import PlayPage


class TablePage(PlayPage):
    template = "tableside/play.html"
    live_template = "tableside/live.html"
