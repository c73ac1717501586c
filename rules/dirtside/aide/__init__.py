"""What a player is shown before giving an order."""


class DirtsideAide:
    pass
