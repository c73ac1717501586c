"""Reading the settings for mail and webhooks. No message repeats a value: it may be a secret."""

from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}


class Smtp(NamedTuple):
    scheme: str = ""
    host: str = ""
    port: int = 0
    user: str = ""
    password: str = ""


def site_url(text: str) -> str:
    scheme, _, host = (url := text.strip().rstrip("/")).partition("://")
    if url and (scheme not in ("http", "https") or not host or set(host) & set("/?#@ \n")):
        raise ImproperlyConfigured("WARROOM_SITE_URL should look like https://war.example.org")
    return url


def smtp(text: str, *, site: str) -> Smtp:
    if not text:
        return Smtp()
    wrong = ImproperlyConfigured(
        "WARROOM_SMTP_URL should look like smtp+tls://user:password@host:587, "
        "or begin with smtps:// or smtp://"
    )
    try:
        url = urlsplit(text.strip())
        default_port = SMTP_PORTS[url.scheme]
        port = url.port or default_port
    except (KeyError, ValueError):
        raise wrong from None
    if not url.hostname:
        raise wrong
    if not site:
        raise ImproperlyConfigured("E-mail needs WARROOM_SITE_URL, for the links in it")
    user, password = unquote(url.username or ""), unquote(url.password or "")
    return Smtp(url.scheme, url.hostname, port, user, password)


def sender(text: str, *, site: str) -> str:
    if text and ("@" not in parseaddr(text)[1] or not text.isprintable()):
        raise ImproperlyConfigured("WARROOM_MAIL_FROM should look like Club <war@example.org>")
    return text or f"Warroom <warroom@{urlsplit(site).hostname or 'localhost'}>"


def networks(text: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(each, strict=False) for each in text.replace(",", " ").split()]
    except ValueError:
        message = "WARROOM_WEBHOOK_NETWORKS should look like 192.168.1.20, 10.1.0.0/16"
        raise ImproperlyConfigured(message) from None
