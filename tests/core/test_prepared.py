from django.db.models import Exists, OuterRef

from accounts.models import ApiToken, User
from accounts.services import token_create
from core.prepared import Prepared


def test_a_query_is_built_once_and_answers_afresh_each_time(owner, opponent):
    built = []

    @Prepared
    def tokens(user, name):
        built.append(user)
        namesake = User.objects.filter(pk=OuterRef("user"), username=name)
        rows = ApiToken.objects.filter(user=user).annotate(is_named=Exists(namesake))
        return rows.select_related("user").order_by("name")

    assert tokens.first(user=owner.pk, name="owner") is None
    for user, name in ((owner, "b"), (owner, "a"), (opponent, "c")):
        token_create(user, name=name)

    def found(user, name):
        return [(t.name, t.user.uuid, t.is_named) for t in tokens.all(user=user.pk, name=name)]

    assert found(owner, "owner") == [("a", owner.uuid, True), ("b", owner.uuid, True)]
    assert found(opponent, "%s' OR '1") == [("c", opponent.uuid, False)]
    assert len(built) == 1


def test_a_list_is_built_once_for_each_length(owner, opponent):
    built = []

    @Prepared
    def names(users, but):
        built.append(users)
        rows = User.objects.filter(pk__in=users).exclude(username=but)
        return rows.order_by("username").values_list("username", flat=True)

    both = [owner.pk, opponent.pk]
    assert names.all(users=[owner.pk], but="") == ["owner"]
    assert names.all(users=[opponent.pk], but="") == ["opponent"]
    assert names.all(users=both, but="") == ["opponent", "owner"]
    assert names.all(but="opponent", users=both) == ["owner"]
    assert names.all(users=[], but="") == []
    assert [len(each) for each in built] == [1, 2]
