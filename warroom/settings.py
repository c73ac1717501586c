"""Settings. Everything that an operator may change comes from the environment."""

import os
from pathlib import Path
from typing import Any

import dj_database_url
import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

from warroom import outgoing
from warroom.datafolder import data_folder, secret_key

django_stubs_ext.monkeypatch()


def _flag(name: str) -> bool:
    return os.environ.get(name, "").lower() in {"1", "on", "true", "yes"}


def _number(name: str, default: float) -> float:
    try:
        if 0 <= (number := float(os.environ.get(name) or default)) < 10**6:
            return number
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} should be a number, such as {default}")


BASE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = data_folder()
REDIS_URL = os.environ.get("REDIS_URL", "")
if REDIS_URL and not REDIS_URL.startswith(("redis://", "rediss://", "redis+socket://")):
    raise ImproperlyConfigured("REDIS_URL should look like redis://host:6379/0")

DEBUG = _flag("WARROOM_DEBUG")
# Lazy, so that a command that signs nothing creates no data folder.
SECRET_KEY = os.environ.get("WARROOM_SECRET_KEY") or lazy(secret_key, str)(DATA_DIR)
HOSTS = os.environ.get("WARROOM_HOSTS", "").replace(",", " ").split()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *HOSTS]
LAN_URL = ""  # `serve --lan` sets it to the address by which phones reach this machine

HTTPS = _flag("WARROOM_HTTPS")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if HTTPS else None
SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_REDIRECT_EXEMPT = ["^healthz$"]  # A container's own check does not pass the proxy.
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
PROXIES = int(_number("WARROOM_PROXIES", int(HTTPS)))

JOB_LEASE_SECONDS = _number("WARROOM_LEASE_SECONDS", 30) or 30

INSTALLED_APPS = [
    "warroom",
    "warroom.gateway",
    "warroom.operations",
    "archives",
    "leagues",
    "leagues.games",
    "leagues.standings",
    "leagues.past_seasons",
    "campaign.history",
    "campaign.war",
    "campaign.logistics",
    "campaign.forces",
    "campaign.scenarios",
    "campaign.designs",
    "campaign.one_offs",
    "campaign.forecasts",
    "campaign.atlas",
    "campaign.theatre",
    "campaign.offtable",
    "campaign.setup",
    "campaign.desk",
    "campaign.story",
    "campaign.strategy",
    "campaign.bulletins",
    "battles",
    "battles.play",
    "battles.online",
    "battles.tableside",
    "battles.paper",
    "battles.referee",
    "battles.replay",
    "battles.club_night",
    "battles.doctrine",
    "notices",
    "accounts",
    "jobs",
    "core",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_filters",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "warroom.security.headers_middleware",
    "warroom.security.proxy_middleware",
    "django.middleware.security.SecurityMiddleware",
    "warroom.gateway.plain_text.PlainAddressMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "warroom.logs.request_middleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "accounts.middleware.SignInRequiredMiddleware",
    "accounts.middleware.TimeZoneMiddleware",
    "accounts.middleware.KnownBrowserMiddleware",
    "core.pages.RefusalMiddleware",
    "warroom.gateway.idempotency.IdempotencyMiddleware",
    "warroom.gateway.secret_links.no_store_middleware",
]

ROOT_URLCONF = "warroom.urls"
WSGI_APPLICATION = "warroom.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]
FORM_RENDERER = "core.forms.Renderer"

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "warroom.sqlite3",
        # Writers queue for the lock as they begin, so none fails half-way through.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL;PRAGMA synchronous=FULL",
        },
        "CONN_MAX_AGE": 600,
    }
}
if database_url := os.environ.get("DATABASE_URL"):
    try:
        DATABASES["default"] = dj_database_url.parse(
            database_url, conn_max_age=60, conn_health_checks=True
        )
    except ValueError:
        message = "DATABASE_URL should look like postgres://user:password@host:5432/name"
        raise ImproperlyConfigured(message) from None
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}"}
    for name in ("MinimumLengthValidator", "CommonPasswordValidator")
]
LOGIN_URL = "accounts:sign_in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "accounts:sign_in"
INVITATION_ONLY = _flag("WARROOM_INVITATION_ONLY")
SESSION_ENGINE = "accounts.sessions"
AUTHENTICATION_BACKENDS = ["notices.backend.InboxBackend"]
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60

SITE_URL = outgoing.site_url(os.environ.get("WARROOM_SITE_URL", ""))
IS_PUBLIC = HTTPS or any(
    os.environ.get(f"WARROOM_{name}") for name in ("SITE_URL", "HOSTS", "PROXIES")
)
WEBHOOK_NETWORKS = outgoing.networks(os.environ.get("WARROOM_WEBHOOK_NETWORKS", ""))
_smtp = outgoing.smtp(os.environ.get("WARROOM_SMTP_URL", ""), site=SITE_URL)
SENDS_MAIL = bool(_smtp.host)
EMAIL_HOST, EMAIL_PORT = _smtp.host, _smtp.port
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _smtp.user, _smtp.password
EMAIL_USE_TLS, EMAIL_USE_SSL = _smtp.scheme == "smtp+tls", _smtp.scheme == "smtps"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = outgoing.sender(os.environ.get("WARROOM_MAIL_FROM", ""), site=SITE_URL)

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"
USE_TZ = True

STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
WHITENOISE_USE_FINDERS = True
# Uploads have no URL of their own: a view decides who may see each one.
MEDIA_ROOT = DATA_DIR / "uploads"

try:
    API_RATE = int(os.environ.get("WARROOM_API_RATE") or 1200)
except ValueError:
    raise ImproperlyConfigured("WARROOM_API_RATE should be a number of calls a minute") from None
_IN_MEMORY = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
_IN_REDIS = {
    "BACKEND": "django.core.cache.backends.redis.RedisCache",
    "LOCATION": REDIS_URL.replace("redis+socket://", "unix://"),
    "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 1},
}
CACHES = {
    "default": _IN_MEMORY,
    "rates": {**(_IN_REDIS if REDIS_URL else _IN_MEMORY), "KEY_PREFIX": "warroom-rates"},
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": [
        "warroom.gateway.plain_text.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_THROTTLE_CLASSES": [
        "warroom.gateway.rates.RateLimit",
        "warroom.gateway.idempotency.OncePerKey",
    ],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "core.pagination.Pagination",
    "DEFAULT_SCHEMA_CLASS": "core.schema.Schema",
    "EXCEPTION_HANDLER": "warroom.gateway.rates.exception_handler",
    "NUM_PROXIES": 0,  # REMOTE_ADDR is already the visitor's.
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Warroom API",
    "DESCRIPTION": "Make a personal token on your profile page, and send it as a bearer token.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    # Enumerations stay inline, so two apps may each have a "state" without a clash of names.
    "POSTPROCESSING_HOOKS": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": f"{STATIC_URL}favicon.svg",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

LOG_LEVEL = (os.environ.get("WARROOM_LOG") or "warning").upper()
if LOG_LEVEL not in {"DEBUG", "INFO", "WARNING", "ERROR"}:
    raise ImproperlyConfigured("WARROOM_LOG should be debug, info, warning or error")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": "warroom.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": LOG_LEVEL},
    "loggers": {
        "django": {"handlers": [], "level": "NOTSET"},
        "django.request": {"level": "ERROR"},
        # They would report every sweep. The jobs write their own lines.
        "celery.app.trace": {"level": "WARNING"},
        "celery.beat": {"level": "WARNING"},
        "celery.worker.strategy": {"level": "WARNING"},
        "urllib3": {"level": "ERROR"},  # It would log each webhook's secret address.
        "waitress.queue": {"level": "ERROR"},
    },
}
