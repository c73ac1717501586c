"""What happens to a battle outside its rules of play."""


class DirtsideReferee:
    pass
