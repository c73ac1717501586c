"""A battle fought with the book."""


class DirtsideClerk:
    pass
