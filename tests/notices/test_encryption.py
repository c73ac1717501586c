"""Mail and webhooks over TLS, to stand-ins on the loopback address with their own certificate."""

import ssl
import subprocess
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from ipaddress import ip_address, ip_network
from threading import Thread

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.core.mail import EmailMessage

from core.errors import RefusedError
from jobs.lease import LaterError
from notices import outbound, smtp
from tests.support.outside import LOOPBACK, MailServer, mail_on
from tests.support.servers import free_port

pytestmark = [pytest.mark.full, pytest.mark.filterwarnings("ignore")]  # aiosmtpd's own


@pytest.fixture
def certificate(tmp_path):
    """For `localhost`. Nothing trusts it until SSL_CERT_FILE names it."""
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem"
        " -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    return str(tmp_path / "cert.pem"), context


@contextmanager
def encrypted_mail(settings, context, *, starttls):
    server, port = MailServer(), free_port()
    how = {"tls_context": context} if starttls else {"ssl_context": context}
    controller = Controller(
        server,
        LOOPBACK,
        port,
        server_hostname="localhost",
        ready_timeout=30,
        require_starttls=starttls,
        auth_require_tls=starttls,
        authenticator=lambda *given: AuthResult(success=given[-1].password == b"secret"),
        **how,
    )
    controller.start()
    mail_on(settings)
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "localhost", port
    settings.EMAIL_USE_TLS, settings.EMAIL_USE_SSL = starttls, not starttls
    settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "club", "secret"
    try:
        yield server
    finally:
        controller.stop()


def send_one():
    with smtp.mail_server() as send:
        send(EmailMessage("Turn 1", "News", to=["ann@example.org"]))


@pytest.mark.parametrize("starttls", [True, False])
def test_mail_goes_only_to_a_trusted_server(settings, monkeypatch, certificate, starttls):
    path, context = certificate
    with encrypted_mail(settings, context, starttls=starttls) as server:
        with pytest.raises(LaterError, match="SSLCertVerificationError"):
            send_one()
        monkeypatch.setenv("SSL_CERT_FILE", path)
        send_one()
        settings.EMAIL_HOST_PASSWORD = "sécret"
        with pytest.raises(RefusedError, match="WARROOM_SMTP_URL"):
            send_one()
    assert [letter["Subject"] for letter in server.letters] == ["Turn 1"]


class Channel(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(204)
        self.end_headers()


def test_a_webhook_needs_a_trusted_certificate_in_its_name(settings, monkeypatch, certificate):
    path, context = certificate
    settings.WEBHOOK_NETWORKS = [ip_network(LOOPBACK)]
    monkeypatch.setattr(outbound, "resolve", lambda host, port: [ip_address(LOOPBACK)])
    with HTTPServer((LOOPBACK, 0), Channel) as server:
        server.socket, server.bodies = context.wrap_socket(server.socket, server_side=True), []
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

        def post(host):
            return outbound.post(f"https://{host}:{server.server_port}/hook", b"{}", {})

        try:
            with pytest.raises(LaterError, match="SSLError"):
                post("localhost")
            monkeypatch.setenv("SSL_CERT_FILE", path)
            with pytest.raises(LaterError, match="SSLError"):
                post("hooks.example")
            assert post("localhost").status == 204
        finally:
            server.shutdown()
    assert server.bodies == [b"{}"]
