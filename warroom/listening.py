"""The socket that the site listens on, and the names that it answers to."""

import errno
import ipaddress
import os
import socket

from core.errors import RefusedError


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


def _is_every_address(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return False


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
