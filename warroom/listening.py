"""The socket that the site listens on, and the names that it answers to."""

import errno
import ipaddress
import os
import socket

import psutil

from core.errors import RefusedError

EVERY_ADDRESS = "0.0.0.0"  # noqa: S104 (only when asked for, with --lan)
# How the names of containers', virtual machines' and VPNs' interfaces start.
VIRTUAL = (
    *("docker", "podman", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox"),
    *("virtualbox", "tun", "tap", "utun", "wg", "tailscale", "zt"),
)
WIRELESS = ("wl", "wi-fi", "wifi", "en0")


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
    except (OSError, UnicodeError):
        message = f"Cannot listen on {host!r}: it is not a known name or address."
        raise RefusedError("cannot_listen", message) from None
    try:
        return socket.create_server(address, family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = f"Port {port} is already in use. Choose another with --port."
        else:
            message = f"Cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}."
        raise RefusedError("cannot_listen", message) from None


def host_names(host: str) -> list[str]:
    """The Host headers to accept. On every address at once, any name may be the right one."""
    return ["*"] if _is_every_address(host) else [_bracketed(host.lower())]


def site_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{'localhost' if _is_every_address(host) else _bracketed(host)}:{port}/"


def lan_addresses(host: str) -> list[str]:
    """Where phones may find a server that listens on `host`, the likeliest first.

    It reads the machine's own list of interfaces, and sends nothing.
    """
    if not _is_every_address(host):
        return [_bracketed(host.lower())]
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower(), ipaddress.IPv4Address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in running and each.family == socket.AF_INET
    ]
    ranked = sorted(found, key=lambda pair: _unlikelihood(*pair))
    if usable := [str(address) for _, address in ranked if not address.is_loopback]:
        return usable
    message = "This machine is on no network. Join the club's wifi, then start again with --lan."
    raise RefusedError("no_network", message)


def _unlikelihood(name: str, address: ipaddress.IPv4Address) -> tuple[bool, ...]:
    virtual, wired = name.startswith(VIRTUAL), not name.startswith(WIRELESS)
    return virtual, address.is_link_local, not address.is_private, wired


def _is_every_address(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return False


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
