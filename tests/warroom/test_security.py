import logging
import re
import secrets
import subprocess
import sys
from uuid import uuid4

import pytest

from tests.support.site import ROOT, environment
from warroom.logs import without_secrets

PRODUCTION = {
    "DATABASE_URL": "postgres://warroom:secret@127.0.0.1:1/warroom",
    "REDIS_URL": "redis://127.0.0.1:1/0",
    "WARROOM_HOSTS": "war.example.org",
    "WARROOM_HTTPS": "1",
}
INLINE = re.compile(r"<style|<script(?![^>]*(\bsrc=|application/json))|\s(style|on[a-z]+)=[\"']")


@pytest.mark.parametrize(
    "path", ["/", "/api/v1/docs/", "/api/v1/battles/", "/static/favicon.svg", "/nowhere/"]
)
def test_every_kind_of_response_has_the_strict_policy(client_for, owner, path):
    headers = client_for(owner).get(path).headers
    policy = headers["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self'; style-src 'self';" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Referrer-Policy"] == "same-origin"


def test_no_template_has_what_the_policy_would_block():
    templates = [path for path in (ROOT / "templates").rglob("*") if path.is_file()]
    assert len(templates) > 100
    assert [path for path in templates if INLINE.search(path.read_text(encoding="utf-8"))] == []


@pytest.mark.full
@pytest.mark.browser
def test_the_api_reference_works_under_the_policy(serve, open_page):
    page = open_page(serve().url)
    page.goto("/api/v1/docs/")
    page.locator(".opblock-summary").first.click(timeout=120_000)
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").wait_for()


def test_the_deployment_check_is_clean_in_the_documented_environment(tmp_path):
    check = ["check", "--deploy", "--fail-level=WARNING", "--settings=warroom.settings"]
    result = subprocess.run(
        [sys.executable, "-m", "django", *check],
        env=environment(**PRODUCTION, WARROOM_DATA=str(tmp_path)),
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert result.stdout == "System check identified no issues (0 silenced).\n", result.stderr


@pytest.mark.parametrize(
    ("proxies", "header", "address"),
    [
        (0, "203.0.113.9", "127.0.0.1"),
        (1, "203.0.113.9", "203.0.113.9"),
        (1, "198.51.100.1, 2001:DB8::1", "2001:db8::1"),
        (2, "198.51.100.1, 203.0.113.9, 192.0.2.4", "203.0.113.9"),
        (2, "203.0.113.9", "127.0.0.1"),
        (1, "unknown", "127.0.0.1"),
    ],
)
def test_only_the_proxies_word_is_taken_for_an_address(client, settings, proxies, header, address):
    settings.PROXIES = proxies
    response = client.get("/api/nowhere/", headers={"X-Forwarded-For": header})
    assert response.wsgi_request.META["REMOTE_ADDR"] == address


def test_a_request_is_logged_without_its_token_or_its_query(client, db, caplog):
    token = "Vq3xT8mZk1LbN7cRw2YhJd"
    with caplog.at_level(logging.INFO, "warroom.request"):
        client.get(f"/invitations/{token}/?plan=flank")
    formatter = next(h.formatter for h in logging.getLogger().handlers if h.name == "stderr")
    line = formatter.format(caplog.records[-1])
    assert re.search(r"request: 127.0.0.1 GET /invitations/\[hidden\]/ \d{3} \d+ ms$", line)


def test_the_log_hides_secrets_and_keeps_names():
    for secret in (secrets.token_urlsafe(32), secrets.token_hex(16), f"cx1y2z-{uuid4().hex}"):
        assert without_secrets(f"POST https://x/9/{secret}: 404") == "POST https://x/9/[hidden] 404"
    assert without_secrets("redis://:p@ss@cache:6379/0") == "redis://:[hidden]@cache:6379/0"
    kept = f"/campaigns/the-long-war-of-2183/battles/{uuid4()}/ in /lib/test_large_site_again.py"
    assert without_secrets(kept) == kept
