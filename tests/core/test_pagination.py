from accounts.models import User
from core.pagination import KeysFirst


def test_a_page_picked_by_its_keys_has_its_rows_in_order(make_user, django_assert_num_queries):
    for name in "caebd":
        make_user(name)
    pages = KeysFirst(User.objects.order_by("-username"), 2)
    with django_assert_num_queries(2):
        assert [user.username for user in pages.page(2)] == ["c", "b"]
    assert [user.username for user in pages.page(3)] == ["a"]
