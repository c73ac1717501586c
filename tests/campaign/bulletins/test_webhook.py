from datetime import timedelta

import pytest

from campaign.bulletins.models import Post, Webhook
from campaign.bulletins.webhook import MOST_ATTEMPTS, news_post, webhook_set, webhook_try
from campaign.war.rollback import campaign_roll_back
from jobs.models import Job
from tests.support.jobs import run_jobs


@pytest.fixture
def war(clock, make_war, channel):
    war = make_war()
    webhook_set(war.campaign, channel.url)
    run_jobs()
    channel.shown.clear()
    return war


def say(war, *lines):
    for line in lines:
        news_post(war.turn, "Turn 1", [line])
    run_jobs(twice=True)


def test_the_umpire_alone_keeps_the_webhook_and_never_sees_it_again(
    make_war, channel, client_for, api_for, umpire, owner, caplog
):
    caplog.set_level("DEBUG")
    page, desk = f"/campaigns/{make_war().slug}/webhook/", client_for(umpire)
    assert client_for(owner).post(page, {"url": channel.url}).status_code == 403
    assert api_for(owner).get(f"/api/v1{page}").status_code == 403
    assert "beginning with https://" in desk.post(page, {"url": "my channel"}).text
    for _ in range(2):
        desk.post(page, {"url": channel.url})
    run_jobs()
    assert channel.shown == ["This war's public news will be posted here."]
    shown = desk.get(page).text + api_for(umpire).get(f"/api/v1{page}").text
    assert shown.count("hooks.example") == 2
    assert "hook-secret" not in shown + caplog.text + str(list(Job.objects.values()))
    api_for(umpire).delete(f"/api/v1{page}")
    assert not Webhook.objects.exists()


def test_rate_limits_are_waited_out_and_the_news_stays_in_order(war, channel, clock):
    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "5"}
    channel.answers = [(429, {}, '{"retry_after": 60}'), (200, spent, "{}")]
    say(war, "One", "Two")
    for seconds, shown in ((59, []), (1, ["One"]), (4, ["One"]), (1, ["One", "Two"])):
        clock.run_to(clock.now, seconds=seconds)
        assert channel.shown == shown


def test_a_double_click_posts_one_test_message(war):
    run_jobs()
    for _ in range(2):
        webhook_try(war.campaign)
    assert Post.objects.count() == 1


def test_a_deleted_webhook_is_never_called_again(war, channel, client_for, umpire):
    channel.answers = [(404, {}, '{"code": 10015}')]
    say(war, "One", "Two")
    say(war, "Three")
    assert (len(channel.requests), Post.objects.count()) == (2, 0)  # the greeting, and "One"
    assert "has been deleted" in client_for(umpire).get(f"/campaigns/{war.slug}/webhook/").text


@pytest.mark.full
def test_a_message_that_keeps_failing_backs_off_and_gives_way(war, channel, clock):
    channel.answers = [(503, {}, "")] * MOST_ATTEMPTS
    say(war, "One", "Two")
    pauses = []
    while job := Job.objects.filter(kind="bulletins.post", state="waiting").first():
        pauses.append(job.due_at - clock.now)
        clock.run_to(job.due_at)
    assert pauses[:4] == [timedelta(seconds=seconds) for seconds in (1, 2, 4, 8)]
    assert channel.shown == ["Two"]


@pytest.mark.full
def test_news_of_a_turn_that_was_rolled_back_is_not_posted(war, channel, umpire):
    news_post(war.turn, "Turn 1", ["Undone"])
    campaign_roll_back(war.turn, reason="Ask @everyone", by=umpire)
    run_jobs()
    posted = "".join(channel.shown)
    assert ("Undone" in posted, "@everyone" in posted, "everyone" in posted) == (False, False, True)
