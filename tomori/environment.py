"""Every setting that an operator can make, in the environment or in a `.env` file in the working directory."""

import os
from dataclasses import dataclass
from pathlib import Path

import environ
from django.core.exceptions import ImproperlyConfigured
from dotenv import load_dotenv


@dataclass(frozen=True)
class Setting:
    name: str
    default: str
    meaning: str

    def text(self) -> str:
        """An empty value counts as not set, as in a `.env` file with a line left blank."""
        return os.environ.get(self.name, "").strip() or self.default

    def url(self) -> str:
        return self.text().rstrip("/")

    def number(self, least: int = 1) -> int:
        if not self.text().isdecimal() or int(self.text()) < least:
            raise ImproperlyConfigured(f"{self.name} must be a whole number from {least}, not “{self.text()}”.")
        return int(self.text())

    def is_on(self) -> bool:
        return self.text().lower() in environ.Env.BOOLEAN_TRUE_STRINGS


SETTINGS = {
    name: Setting(name, default, meaning)
    for name, default, meaning in [
        ("TOMORI_DATA_DIR", "data", "The folder for the keys, the sandbox and the SQLite database."),
        ("TOMORI_PUBLIC_URL", "", "Where people open Tomori. It sets every link, the allowed host and the origin."),
        ("TOMORI_ANYONE_CREATES_TEAMS", "false", "Let every user create teams, and not only staff."),
        ("TOMORI_SUPPORT_URL", "", "The link that `/support discord` gives."),
        ("DISCORD_TOKEN", "", "The bot's token. It wins over one that was pasted in the dashboard."),
        ("DISCORD_API_URL", "https://discord.com/api/v10", "Discord's API."),
        ("DISCORD_CLIENT_ID", "", "The application's id, for signing in with Discord."),
        ("DISCORD_CLIENT_SECRET", "", "Turns that on. The redirect to register ends in `/discord/login/callback/`."),
        ("PLURALKIT_API_URL", "https://api.pluralkit.me/v2", "PluralKit's API."),
        ("MESSAGE_PROXY_WAIT_MS", "2000", "How long an opted-in account's message waits for its repost."),
        ("LLM_BASE_URL", "", "The platform's OpenAI-compatible endpoint. Staff can set it in the dashboard instead."),
        ("LLM_API_KEY", "", "Its key, if it needs one."),
        ("LLM_MODEL", "", "Its model."),
        ("TOMORI_RUN_SECONDS", "300", "The longest that a run of the assistant may take."),
        ("TOMORI_RUN_STEPS", "12", "The most steps that it may take."),
        ("DATABASE_URL", "", "PostgreSQL, as `postgres://user:password@host/name`. With none, SQLite is used."),
        ("TOMORI_DATABASE_CONNECTIONS", "50", "The most connections to PostgreSQL from one process; 0 for no pool."),
        ("REDIS_URL", "", "Redis, as `redis://host/0`. Separate processes need it."),
        ("TOMORI_WORKER_THREADS", "32", "How many tasks a worker runs at once, for each queue."),
        ("TOMORI_SECRET_KEY", "", "Signs sessions. With none, `secret.key` is made in the data folder."),
        ("TOMORI_ENCRYPTION_KEY", "", "Encrypts API keys and memories. With none, `encryption.key` is made."),
        ("TOMORI_LOG_LEVEL", "INFO", "`DEBUG`, `INFO`, `WARNING` or `ERROR`."),
        ("TOMORI_DEBUG", "false", "Django's debug pages. Never where others can reach them."),
        ("TOMORI_ENV_FILE", ".env", "The file that these are also read from. The environment wins."),
    ]
}


def read_env_file() -> None:
    path = Path(SETTINGS["TOMORI_ENV_FILE"].text())
    try:
        # django-environ's reader skips `NAME = value`, and keeps a trailing comment as part of the value.
        load_dotenv(path, encoding="utf-8-sig", interpolate=False)
    except UnicodeDecodeError as error:
        raise ImproperlyConfigured(f"{path} is not UTF-8. Save it again with that encoding.") from error


def settings_reference() -> str:
    rows = [
        f"| `{each.name}` | {each.default and f'`{each.default}`'} | {each.meaning} |" for each in SETTINGS.values()
    ]
    intro = "Set these in the environment, or as `NAME=value` lines in `.env` in the folder where you start Tomori."
    made_by = "<!-- Made by `make references`. Edit tomori/environment.py instead. -->"
    return "\n".join(["# Settings", "", made_by, "", intro, "", "| Name | Default | Meaning |", "|---|---|---|", *rows])
