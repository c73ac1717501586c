"""Posting to an address that a user chose, without letting them reach the site's own network."""

import socket
from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import urllib3
from django.conf import settings
from urllib3.util import Url, parse_url

from core.errors import RefusedError
from jobs.lease import LaterError

Address = IPv4Address | IPv6Address

PORTS = {"https": 443, "http": 80}
TIMEOUT = urllib3.Timeout(connect=5, read=10)
LONGEST_ANSWER = 16_384
MOST_ADDRESSES = 4
# The rest of IPv6 is local, reserved, or a wrapper round an IPv4 address.
GLOBAL_UNICAST = ip_network("2000::/3")


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Mapping[str, str]
    body: bytes


def url_check(text: str) -> Url:
    """What can be said without a look-up. No message repeats the address, which is a secret."""
    try:
        url = parse_url(text)
    except ValueError:
        url = Url()
    if url.scheme not in PORTS or not url.host or url.auth or not text.isprintable():
        raise RefusedError("bad_url", "Paste the whole address, beginning with https://", "url")
    if url.scheme == "http" and not settings.WEBHOOK_NETWORKS:
        raise _unencrypted()
    try:
        literal = ip_address(url.host.strip("[]"))
    except ValueError:
        return url
    address_check(literal, url.scheme)
    return url


def address_check(address: Address, scheme: str | None = "https") -> None:
    if any(address in network for network in settings.WEBHOOK_NETWORKS):
        return
    is_wrapped = isinstance(address, IPv6Address) and bool(
        address not in GLOBAL_UNICAST or address.sixtofour or address.teredo
    )
    if is_wrapped or address.is_multicast or not address.is_global:
        message = "That address is on a private network, which this site is not allowed to reach."
        raise RefusedError("private_address", message, "url")
    if scheme != "https":
        raise _unencrypted()


def resolve(host: str, port: int) -> list[Address]:
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(ip_address(each[4][0]) for each in found))


def post(text: str, body: bytes, headers: Mapping[str, str]) -> Answer:
    """Look the name up once, check every address, connect to a checked one, follow no redirect."""
    url = url_check(text)
    host, port = str(url.host).strip("[]"), url.port or PORTS[str(url.scheme)]
    try:
        addresses = resolve(host, port)
    except (OSError, UnicodeError):
        raise LaterError("The webhook's host name could not be found.") from None
    for address in addresses:
        address_check(address, url.scheme)
    for address in addresses[:MOST_ADDRESSES]:
        try:
            with _pool(url, host, address, port) as pool:
                return _exchange(pool, url, body, headers)
        except urllib3.exceptions.ConnectTimeoutError:
            continue  # No connection was made, so the next address cannot post it twice.
        except (urllib3.exceptions.HTTPError, OSError) as error:
            raise LaterError(f"The webhook gave no answer ({type(error).__name__}).") from None
    raise LaterError("The webhook's host cannot be reached.")


def _pool(url: Url, host: str, address: Address, port: int) -> urllib3.HTTPConnectionPool:
    if url.scheme == "http":
        return urllib3.HTTPConnectionPool(str(address), port)
    return urllib3.HTTPSConnectionPool(str(address), port, server_hostname=host)


def _exchange(
    pool: urllib3.HTTPConnectionPool, url: Url, body: bytes, headers: Mapping[str, str]
) -> Answer:
    response = pool.urlopen(
        "POST",
        url.request_uri,
        body,
        {**headers, "Host": str(url.netloc)},
        retries=False,
        redirect=False,
        timeout=TIMEOUT,
        preload_content=False,
    )
    with response:
        return Answer(response.status, response.headers, response.read(LONGEST_ANSWER, False))


def _unencrypted() -> RefusedError:
    return RefusedError("bad_url", "The address must begin with https://", "url")
