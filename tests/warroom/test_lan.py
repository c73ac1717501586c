"""`serve --lan`. The machine's interfaces are made up, and the server stays on loopback."""

import re
import socket
import subprocess
import sys
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlencode, urlsplit

import psutil
import pytest

from core.errors import RefusedError
from tests.support.site import environment, warroom
from warroom.listening import EVERY_ADDRESS, lan_addresses

ON_THE_WIFI = """
import sys
from warroom import cli, listening
listen = listening.listen
listening.listen = lambda host, port: listen({"0.0.0.0": "127.0.0.1"}[host], port)
listening.lan_addresses = lambda host: ["192.168.7.20"]
sys.exit(cli.main())
"""


@pytest.fixture
def interfaces(monkeypatch):
    def have(down=(), **addresses):
        listed = {
            name: [SimpleNamespace(family=socket.AF_INET, address=address)]
            for name, address in addresses.items()
        }
        stats = {name: SimpleNamespace(isup=name not in down) for name in addresses}
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: listed)
        monkeypatch.setattr(psutil, "net_if_stats", lambda: stats)

    monkeypatch.setattr(socket, "socket", None)  # finding an address must send nothing
    monkeypatch.setattr(socket, "getaddrinfo", None)
    return have


def test_the_wifi_comes_before_a_cable_and_a_container_last(interfaces):
    addresses = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.5"}
    interfaces(**addresses, eth1="10.9.9.9", wlan0="192.168.7.20", down=["eth1"])
    assert lan_addresses(EVERY_ADDRESS) == ["192.168.7.20", "10.0.0.5", "172.17.0.1"]
    assert lan_addresses("10.0.0.5") == ["10.0.0.5"]


def test_with_no_network_it_says_what_to_do(interfaces):
    interfaces(lo="127.0.0.1")
    with pytest.raises(RefusedError, match="Join the club's wifi"):
        lan_addresses(EVERY_ADDRESS)


@pytest.mark.full
def test_secure_cookies_are_refused_since_nobody_could_sign_in(tmp_path):
    arguments = ("--lan", "--host", "127.0.0.1", "--port", "0", "--data", tmp_path)
    result = warroom("serve", *arguments, cwd=tmp_path, WARROOM_HTTPS="1")
    assert (result.returncode, "WARROOM_HTTPS" in result.stderr) == (2, True)


class Visitor:
    """Reaches the server over loopback, under the name that it would use on the wifi."""

    def __init__(self, site, name):
        self.port, self.cookies = urlsplit(site.url).port, {}
        self.host = f"{name}:{self.port}"

    def open(self, path, **form):
        headers = {"Host": self.host, "Cookie": "; ".join(map("=".join, self.cookies.items()))}
        body = None
        if form:
            token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.page)[1]
            body = urlencode({**form, "csrfmiddlewaretoken": token})
            headers["Origin"] = f"http://{self.host}"
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request("POST" if form else "GET", path, body, headers)
        response = connection.getresponse()
        self.path, self.page = path, response.read().decode()
        connection.close()
        for cookie in response.headers.get_all("Set-Cookie", []):
            assert "Secure" not in cookie
            self.cookies.update([cookie.partition(";")[0].split("=", 1)])
        return (
            self.open(response.headers["Location"]) if response.status == 302 else response.status
        )


MAKE_A_BATTLE = """
import django; django.setup()
from accounts.models import User
from battles.models import Mode
from battles.services import battle_create
from tests.battles.tableside.tabletop import TANK, tabletop, unit
ann, bob = (User.objects.create_user(name, password="grav-tank-7") for name in ("ann", "bob"))
setup = tabletop([unit("Anvil", TANK)], [unit("Lancer", TANK)])
battle = battle_create(setup, mode=Mode.TABLE_SIDE, umpire=ann, seats={"blue": [bob]})
print(battle.get_absolute_url())
"""


@pytest.mark.full
def test_a_phone_follows_the_umpires_code_signs_in_and_finds_the_battle(serve):
    site = serve("--lan", command=[sys.executable, "-c", ON_THE_WIFI])
    env = environment(WARROOM_DATA=str(site.data), DJANGO_SETTINGS_MODULE="warroom.settings")
    battle = subprocess.check_output([sys.executable, "-c", MAKE_A_BATTLE], env=env, text=True)

    laptop, phone = Visitor(site, "localhost"), Visitor(site, "192.168.7.20")
    laptop.open(battle.strip())
    laptop.open(laptop.path, username="ann", password="grav-tank-7")
    table = f"{battle.strip()}table/"
    assert f'href="http://{phone.host}{table}"' in laptop.page

    phone.open(table)
    assert phone.open(phone.path, username="bob", password="grav-tank-7") == 200
    assert phone.path == table
    assert phone.open(f"{table}dice/", dice="ours") == 200
    assert "Let Warroom roll" in phone.page
    assert Visitor(site, "elsewhere.example").open("/sign-in/") == 400
