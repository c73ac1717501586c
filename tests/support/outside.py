"""Stand-ins for a mail server and for Discord. Both listen on this machine's loopback address."""

import json
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_address, ip_network
from threading import Thread
from types import SimpleNamespace

from aiosmtpd.controller import Controller

from notices import outbound
from tests.support.servers import free_port

SITE = "https://war.example"
LOOPBACK = "127.0.0.1"


def mail_on(settings):
    settings.SENDS_MAIL, settings.SITE_URL = True, SITE


class MailServer:
    """`answers` gives the reply to each address that is not simply accepted."""

    def __init__(self):
        self.letters, self.tried, self.answers = [], [], {}

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        self.tried.append(address)
        if address not in self.answers:
            envelope.rcpt_tos.append(address)
        return self.answers.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.letters.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@contextmanager
def mail_server(settings):
    server, port = MailServer(), free_port()
    controller = Controller(server, LOOPBACK, port, server_hostname="localhost", ready_timeout=30)
    controller.start()
    mail_on(settings)
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = LOOPBACK, port
    try:
        yield server
    finally:
        controller.stop()


def _units(text):
    return len(text.encode("utf-16-le")) // 2


def _is_acceptable(request):
    """Discord's documented limits on a webhook's message."""
    embeds = request.json["embeds"]
    sizes = [
        [_units(t) for t in (e["title"], e["description"], e["footer"]["text"])] for e in embeds
    ]
    return (
        request.headers["User-Agent"].startswith("DiscordBot (")
        and request.headers["Content-Type"] == "application/json"
        and 1 <= len(embeds) <= 10
        and all(title <= 256 and text <= 4096 and foot <= 2048 for title, text, foot in sizes)
        and sum(map(sum, sizes)) <= 6000
    )


class _Channel(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = SimpleNamespace(path=self.path, headers=self.headers, json=sent)
        self.server.requests.append(request)
        usual = (200 if _is_acceptable(request) else 400, {}, "{}")
        status, headers, body = self.server.answers.pop(0) if self.server.answers else usual
        if status == 200:
            self.server.shown.append(sent["embeds"][0]["description"])
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *args):
        pass


@contextmanager
def discord_channel(settings, monkeypatch):
    """Every name resolves to the stand-in. Queue `(status, headers, body)` in its `answers`."""
    server = HTTPServer((LOOPBACK, 0), _Channel)
    server.requests, server.shown, server.answers, server.lookups = [], [], [], []
    server.url = f"http://hooks.example:{server.server_port}/api/webhooks/7/hook-secret"

    def resolve(host, port):
        server.lookups.append(host)
        return [ip_address(LOOPBACK)]

    monkeypatch.setattr(outbound, "resolve", resolve)
    settings.WEBHOOK_NETWORKS = [ip_network(LOOPBACK)]
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
