from functools import partial

import pytest

from accounts.invitations import invitation_accept
from accounts.models import User
from accounts.services import user_create
from tests.support.races import race

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_double_click_joins_once(invite, joined, owner):
    assert race(*[partial(invitation_accept, invite(), owner)] * 4) == ["/profile/"] * 4
    assert joined == ["owner"]


def test_a_single_use_link_admits_one_of_several_people(invite, joined, make_user):
    invitation = invite()
    race(*[partial(invitation_accept, invitation, make_user(f"p{n}")) for n in range(4)])
    assert len(joined) == 1


def test_a_username_goes_to_one_person_whatever_its_case():
    race(*[partial(user_create, username=name, password="x") for name in ("ann", "Ann", "ANN")])
    assert User.objects.count() == 1
