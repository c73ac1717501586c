from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from accounts.models import User
from archives.rows import snapshot


@pytest.mark.full
@pytest.mark.django_db(transaction=True)
def test_a_snapshot_neither_holds_up_a_writer_nor_sees_what_it_writes():
    def sign_up():
        User.objects.create_user("latecomer")
        connection.close()

    with snapshot(), ThreadPoolExecutor() as pool:
        assert User.objects.count() == 0
        pool.submit(sign_up).result()
        assert User.objects.count() == 0
    assert User.objects.count() == 1
