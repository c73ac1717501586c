"""The guard on webhooks. Only the stand-in on the loopback address is ever connected to."""

from datetime import timedelta
from ipaddress import ip_address, ip_network

import pytest

from core.errors import RefusedError
from jobs.lease import LaterError
from notices import discord, outbound
from tests.support.outside import LOOPBACK, discord_channel

MESSAGE = {"title": "Turn 1", "page": "News", "footer": "War", "path": "/"}


@pytest.fixture
def channel(settings, monkeypatch):
    with discord_channel(settings, monkeypatch) as server:
        yield server


def post(url):
    return discord.execute(url, discord.message(**MESSAGE))


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "0.0.0.0",
        "10.0.0.1",
        "172.16.0.1",
        "192.168.0.1",
        "169.254.7.7",
        "100.64.0.1",
        "224.0.0.1",
        "::1",
        "::",
        "fe80::1",
        "fd00::1",
        "fec0::1",
        "ff0e::1",
        "::ffff:127.0.0.1",
        "64:ff9b::7f00:1",
        "2002:7f00:1::",
    ],
)
def test_an_address_that_is_not_public_is_judged_private(address):
    with pytest.raises(RefusedError, match="private network"):
        outbound.address_check(ip_address(address))


@pytest.mark.parametrize("address", ["93.0.0.1", "2a00::1"])
def test_a_public_address_passes_but_only_with_encryption(address):
    outbound.address_check(ip_address(address), "https")
    with pytest.raises(RefusedError, match="https"):
        outbound.address_check(ip_address(address), "http")


@pytest.mark.parametrize(
    "url", ["", "hooks.example/x", "ftp://h.example/", "https://a:b@h.example/", "https://[::1]/"]
)
def test_a_bad_address_is_refused_without_a_look_up(url):
    with pytest.raises(RefusedError):
        outbound.url_check(url)


def test_a_name_that_leads_to_this_machine_is_not_reached_unless_allowed(channel, settings):
    settings.WEBHOOK_NETWORKS = []
    with pytest.raises(RefusedError, match="private network"):
        post(channel.url.replace("http:", "https:"))
    assert channel.requests == []


def test_every_address_of_a_name_is_checked(channel, monkeypatch):
    both = [ip_address(LOOPBACK), ip_address("127.0.0.2")]
    monkeypatch.setattr(outbound, "resolve", lambda host, port: both)
    with pytest.raises(RefusedError, match="private network"):
        post(channel.url)
    assert channel.requests == []


def test_the_name_is_looked_up_once_and_no_redirect_is_followed(channel, settings):
    assert [ip_network(LOOPBACK)] == settings.WEBHOOK_NETWORKS
    channel.answers = [(307, {"Location": f"http://{LOOPBACK}:{channel.server_port}/on"}, "")]
    with pytest.raises(RefusedError, match="307"):
        post(channel.url)
    (request,) = channel.requests
    assert (channel.lookups, request.path) == (
        ["hooks.example"],
        "/api/webhooks/7/hook-secret?wait=true",
    )
    assert request.headers["Host"] == f"hooks.example:{channel.server_port}"


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({}, '{"retry_after": 64.5}', 64.5),
        ({"Retry-After": "9"}, "<html>", 9),
        ({}, '{"retry_after": NaN}', 0),
    ],
)
def test_a_rate_limit_names_its_pause(channel, headers, body, seconds):
    channel.answers = [(429, headers, body)]
    with pytest.raises(LaterError) as later:
        post(channel.url)
    assert later.value.pause == timedelta(seconds=seconds)


def test_users_words_can_neither_ping_nor_link():
    said = discord.inert("@everyone <@&12> [win](https://x.example) \\[a\\](b)\n# Big")
    assert said.replace(discord.INVISIBLE, "^") == (
        r"@^everyone \<@^&12\> \[win\]\(https:/^/^x.example\) \\\[a\\\]\(b\) \# Big"
    )
    assert discord.message(**MESSAGE)["allowed_mentions"] == {"parse": []}


def test_long_news_is_cut_into_messages_that_discord_takes(channel):
    for page in discord.pages(["*" * 5000, "🛡" * 5000, *(f"Line {n}" for n in range(900))]):
        discord.execute(
            channel.url, discord.message(**MESSAGE | {"page": page, "footer": "🛡" * 999})
        )
    assert "\n".join(channel.shown).splitlines()[2:] == [f"Line {n}" for n in range(900)]
