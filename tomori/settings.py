"""Django's settings, derived from those in environment.py."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from tomori import environment
from tomori.core.keyfiles import keep_private, key_from_file
from tomori.core.static_version import files_version

PACKAGE_DIR = Path(__file__).resolve().parent

environment.read_env_file()
env = environment.SETTINGS

# Tomori's own settings

DATA_DIR = Path(env["TOMORI_DATA_DIR"].text()).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
PUBLIC_URL = env["TOMORI_PUBLIC_URL"].url()
ENCRYPTION_KEY = env["TOMORI_ENCRYPTION_KEY"].text() or key_from_file(DATA_DIR / "encryption.key")
ANYONE_CREATES_TEAMS = env["TOMORI_ANYONE_CREATES_TEAMS"].is_on()
SUPPORT_URL = env["TOMORI_SUPPORT_URL"].text()
RUN_SECONDS = env["TOMORI_RUN_SECONDS"].number()
RUN_STEPS = env["TOMORI_RUN_STEPS"].number()
REDIS_URL = env["REDIS_URL"].text()

DISCORD_TOKEN = env["DISCORD_TOKEN"].text()
DISCORD_API_URL = env["DISCORD_API_URL"].url()
DISCORD_CLIENT_ID = env["DISCORD_CLIENT_ID"].text()
DISCORD_CLIENT_SECRET = env["DISCORD_CLIENT_SECRET"].text()

PLURALKIT_API_URL = env["PLURALKIT_API_URL"].url()
MESSAGE_PROXY_WAIT_MS = env["MESSAGE_PROXY_WAIT_MS"].number(least=0)

LLM_BASE_URL = env["LLM_BASE_URL"].text()
LLM_API_KEY = env["LLM_API_KEY"].text()
LLM_MODEL = env["LLM_MODEL"].text()

# Django

DEBUG = env["TOMORI_DEBUG"].is_on()
SECRET_KEY = env["TOMORI_SECRET_KEY"].text() or key_from_file(DATA_DIR / "secret.key")
ROOT_URLCONF = "tomori.urls"
ASGI_APPLICATION = "tomori.asgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "tomori",
    "tomori.installation",
    "tomori.teams",
    "tomori.saving",
    "tomori.servers",
    "tomori.accounts",
    "tomori.llm",
    "tomori.discord",
    "tomori.sandbox",
    "graphs",
    "graphs.levels",
    "graphs.custom_commands",
    "proxy",
    "memory",
    "memory.documents",
    "memory.chat",
    "commands",
    "assistant",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.discord",
    "tomori.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "rest_framework",
    "drf_spectacular",
]

MIDDLEWARE = [
    "tomori.ops.health.health_middleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "tomori.saving.middleware.SubmissionMiddleware",
    "tomori.web.pages.RefusalMiddleware",
]

FORM_RENDERER = "tomori.web.forms.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package; a checkout has them beside it.
        "DIRS": [
            PACKAGE_DIR / "templates" if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent / "templates"
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "tomori.templatetags.dashboard"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

# The version is part of each address, so browsers keep our files until an upgrade changes them.
STATIC_VERSION = files_version([*PACKAGE_DIR.glob("static/*/*"), *PACKAGE_DIR.glob("locale/*/*/djangojs.mo")])
STATIC_URL = f"/static/{STATIC_VERSION}/"
WHITENOISE_IMMUTABLE_FILE_TEST = None if DEBUG else rf"^{STATIC_URL}(bundle|tomori)/"
# For the admin's files, which change with Django.
WHITENOISE_MAX_AGE = 0
# Files are served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True

USE_TZ = True
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("pt-br", "Português (Brasil)"), ("fr", "Français")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [PACKAGE_DIR / "locale"]

# Database, queue and push

_database_url = env["DATABASE_URL"].text()
if _database_url and urlsplit(_database_url).scheme not in environ.Env.DB_SCHEMES:
    raise ImproperlyConfigured("DATABASE_URL must look like postgres://user:password@host/name.")
DATABASES: dict[str, dict[str, Any]] = {
    "default": environ.Env.db_url_config(_database_url)
    if _database_url
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "tomori.sqlite3")}
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    keep_private(Path(DATABASES["default"]["NAME"]), DATA_DIR)
    DATABASES["default"]["ENGINE"] = "tomori.core.sqlite3"
    # Without IMMEDIATE, a transaction that reads and then writes fails at once when another is writing.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
    }
elif _connections := env["TOMORI_DATABASE_CONNECTIONS"].number(least=0):
    # Each request has a thread of its own, so without a pool a burst would use up PostgreSQL's connections.
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {
        "min_size": 1,
        "max_size": _connections,
        "timeout": 10,
        # The pool's pauses between tries double, and would outlast an outage by minutes.
        "reconnect_timeout": 5,
    }

CELERY_TASK_IGNORE_RESULT = True
# Slow model calls have a queue of their own, so that they never hold up quick tasks.
CELERY_TASK_DEFAULT_QUEUE = "models"
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {"models": {}, "waits": {"exchange": "waits", "routing_key": "waits"}}
CELERY_TASK_ROUTES = {"proxy.tasks.*": {"queue": "waits"}, "graphs.tasks.*": {"queue": "waits"}}
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = env["TOMORI_WORKER_THREADS"].number()
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = bool(REDIS_URL)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None

CHANNEL_LAYERS: dict[str, dict[str, Any]]
if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.core.RedisChannelLayer",
            # redis-py's default timeout of 5 s would cut the layer's blocking read and close idle websockets.
            "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_timeout": 15}]},
        }
    }
else:
    CELERY_BROKER_URL = "memory://localhost/"
    CELERY_BROKER_TRANSPORT = "tomori.core.memory_broker:Transport"
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0
    CHANNEL_LAYERS = {"default": {"BACKEND": "tomori.core.push.EmbeddedChannelLayer"}}

# Signing in

AUTH_USER_MODEL = "teams.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "account_login"

# allauth only runs the OAuth exchange; tomori.accounts decides who is signed in.
SOCIALACCOUNT_ONLY = True
ACCOUNT_EMAIL_VERIFICATION = "none"
SOCIALACCOUNT_ADAPTER = "tomori.accounts.oauth.Adapter"
SOCIALACCOUNT_PROVIDERS = {
    "discord": {
        "SCOPE": ["identify"],
        "APPS": [{"client_id": DISCORD_CLIENT_ID, "secret": DISCORD_CLIENT_SECRET}] if DISCORD_CLIENT_SECRET else [],
    }
}

# Security

_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (_public.scheme not in ("http", "https") or not _public.hostname or _public.path):
    raise ImproperlyConfigured("TOMORI_PUBLIC_URL must look like https://tomori.example.org, with no path.")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *([_public.hostname] if _public.hostname else [])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
if _public.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains and preloading are promises about the operator's whole domain, which are not ours to make.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:", "https://cdn.discordapp.com"],
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
        "frame-ancestors": ["'none'"],
    }
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 5 * 1024 * 1024

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "tomori.teams.tokens.ApiTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["tomori.core.parsers.StorableJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "tomori.web.api.handle_exception",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tomori",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "ENUM_NAME_OVERRIDES": {
        "CommandMode": "graphs.custom_commands.models.Mode",
        "FieldKind": "graphs.editor.shapes.FIELD_KINDS",
        "ImportMode": "graphs.levels.models.XpImport.Mode",
        "ImportState": "graphs.levels.models.XpImport.State",
        "ProposalState": "assistant.models.Proposal.State",
        "StepState": "assistant.models.Step.State",
        "ValueType": "graphs.editor.shapes.VALUE_TYPES",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "()": "tomori.core.masking.MaskingFormatter",
            "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "tomori": {"level": env["TOMORI_LOG_LEVEL"].text().upper()},
        "django": {"handlers": [], "level": "WARNING"},
        # A refused request is the visitor's to deal with.
        "django.request": {"level": "ERROR"},
        "nextcord.client": {"level": "ERROR"},
    },
}
