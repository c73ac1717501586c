import re
from datetime import timedelta

import pytest
from django.core import mail
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.utils import timezone

from jobs.lease import Run
from jobs.models import Job
from notices.models import Kind, Notice
from notices.services import notices_lapse, notify
from tests.conftest import PASSWORD
from tests.support.jobs import run_jobs
from tests.support.outside import SITE, mail_on, mail_server
from warroom import outgoing

NEW = {"new_password1": "walker-99x", "new_password2": "walker-99x"}


@pytest.fixture
def ann(make_user, settings):
    mail_on(settings)
    return make_user("ann", email="ann@club.example")


@pytest.fixture
def smtp(settings):
    with mail_server(settings) as server:
        yield server


def tell(users, key="k", **more):
    notify(users, **{"kind": Kind.TURN, "key": key, "title": "Turn 2 is open"} | more)


def last_link():
    run_jobs()
    return re.findall(rf"{SITE}(\S+)", mail.outbox[-1].body)[-1]


def retry():
    Job.objects.update(due_at=timezone.now())
    return run_jobs()


def test_a_letter_arrives_once_and_no_title_can_add_a_header(smtp, ann):
    about = "Épée\r\nBcc: x@club.example =?utf-8?q?=0ACc:_y@club.example?="
    tell([ann], about=about, body=".\nGo", url="/campaigns/war/")
    run_jobs(twice=True)
    (letter,) = smtp.letters
    assert (smtp.tried, letter["Bcc"], letter["Cc"]) == (["ann@club.example"], None, None)
    assert letter["Subject"].strip().startswith("Épée Bcc: x@club.example")
    assert f"{SITE}/campaigns/war/" in letter.get_content()
    assert re.fullmatch(
        rf"<{SITE}/email/stop/[^\s/]+/>", dict(letter.raw_items())["List-Unsubscribe"].strip()
    )


def test_a_passing_refusal_is_retried_and_a_permanent_one_is_not(smtp, ann, make_user, client_for):
    bea, cai = (make_user(name, email=f"{name}@club.example") for name in ("bea", "cai"))
    smtp.answers = {ann.email: "550 No such user", bea.email: "451 Try later"}
    tell([ann, bea, cai])
    (job,) = run_jobs()
    assert (job.state, job.due_at > job.created_at + timedelta(seconds=1)) == ("waiting", True)
    smtp.answers = {}
    assert retry()[0].state == "done"
    assert [address[:3] for address in smtp.tried] == ["ann", "bea", "cai", "bea"]
    assert "with code 550" in client_for(ann).get("/profile/email/").text


def test_a_crash_between_sending_and_recording_repeats_the_same_message(ann, monkeypatch):
    tell([ann])
    with monkeypatch.context() as patch:
        patch.setattr(Run, "saving", lambda run: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            run_jobs()
    Job.objects.update(leased_until=timezone.now())
    run_jobs()
    first, second = (letter.message()["Message-ID"] for letter in mail.outbox)
    assert first == second


def test_nothing_overtaken_overdue_or_unwanted_is_mailed(ann, client_for):
    client_for(ann).post("/profile/email/kinds/", {"kinds": ["turn"]})
    tell([ann], "old")
    tell([ann], "due", due_at=timezone.now())
    tell([ann], "muted", kind=Kind.BATTLE)
    tell([ann], "wanted")
    notices_lapse("old")
    run_jobs()
    assert (len(mail.outbox), Notice.objects.get(mail="sent").key) == (1, "wanted")


def test_unsubscribing_needs_no_sign_in_but_does_need_a_post(ann, api_for):
    tell([ann])
    link, reader = last_link(), Client(enforce_csrf_checks=True)
    assert "Stop this kind" in reader.get(link).text
    assert reader.post(link.replace("/stop/", "/stop/x")).status_code == 404
    reader.post(link, {"List-Unsubscribe": "One-Click"})
    tell([ann], "next")
    tell([ann], "other", kind=Kind.BATTLE)
    run_jobs()
    assert len(mail.outbox) == 2
    assert "No news is sent" in reader.post(link, {"everything": "1"}).text
    assert api_for(ann).get("/api/v1/me/email/").json()["kinds"] == []


def test_a_new_address_needs_the_password_and_its_owners_word(ann, client_for, client):
    own, asked = client_for(ann), {"address": "new@club.example", "password": PASSWORD}
    assert "not your password" in own.post("/profile/email/", asked | {"password": "x"}).text
    own.post("/profile/email/", asked | {"address": "typo@club.example"})
    outdated = last_link()
    own.post("/profile/email/", asked)
    link = last_link()
    assert client.get(outdated).status_code == 410
    client.get(link)
    own.post("/profile/email/test/")
    run_jobs()
    client.post(link)
    own.post("/profile/email/test/")
    run_jobs()
    assert [letter.to[0][:3] for letter in mail.outbox] == ["typ", "new", "ann", "new"]


def test_a_reset_says_the_same_of_any_name_and_its_link_works_once(ann, client, client_for):
    elsewhere = client_for(ann)
    for name in ("nobody", "ANN@club.example"):
        assert "is on its way" in client.post("/password/", {"name": name}, follow=True).text
    assert (mail.outbox, Job.objects.count()) == ([], 2)
    link = last_link()
    assert client.post(client.get(link).url, NEW).url == "/"
    assert client.get("/profile/").status_code == 200
    assert elsewhere.get("/profile/").status_code == 302
    assert "no longer works" in Client().get(link).text
    assert len(mail.outbox) == 1


@pytest.mark.parametrize("name", ["ann", "nobody"])
def test_resets_are_throttled_for_any_name(ann, client, name):
    answers = [client.post("/api/v1/password-links/", {"name": name}) for _ in range(6)]
    assert [answer.status_code for answer in answers] == [202] * 5 + [429]


def test_a_site_without_mail_says_so_and_queues_nothing(make_user, client):
    tell([make_user("bea", email="bea@club.example")])
    assert "sends no e-mail" in client.get("/password/").text
    assert not Job.objects.exists()


def test_the_mail_settings_are_read_and_never_echoed():
    read = outgoing.smtp("smtp+tls://war%40club:p%2Fw@mail.example", site=SITE)
    assert read == ("smtp+tls", "mail.example", 587, "war@club", "p/w")
    for url, site in (
        ("imap://a:hunter2@h", SITE),
        ("smtp://a:hunter2@h:x", SITE),
        ("smtp://h", ""),
    ):
        with pytest.raises(ImproperlyConfigured) as refusal:
            outgoing.smtp(url, site=site)
        assert "hunter2" not in str(refusal.value)
