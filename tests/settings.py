"""The product's settings, cut off from whatever the developer's environment points at."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if (
        name.startswith(("TOMORI_", "LLM_", "DISCORD_", "PLURALKIT_", "MESSAGE_PROXY_"))
        and name != "DISCORD_OPENAPI_SPEC"
    ):
        del os.environ[name]
data_dir = tempfile.mkdtemp(prefix="tomori-tests-")
atexit.register(shutil.rmtree, data_dir, ignore_errors=True)
os.environ |= {
    "TOMORI_ENV_FILE": os.devnull,
    "TOMORI_DATA_DIR": data_dir,
    "DATABASE_URL": os.environ.get("TEST_DATABASE_URL", ""),
    "REDIS_URL": "",
    # Threads that tests start never give their connection back. The tests of separate processes use the pool.
    "TOMORI_DATABASE_CONNECTIONS": "0",
}

from tomori.settings import *  # noqa: E402, F403
from tomori.settings import DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # The bot, the workers and Daphne each have a connection of their own, which a database in memory cannot serve.
    DATABASES["default"]["TEST"] = {"NAME": f"{data_dir}/test.sqlite3"}
# Never the real PluralKit: the `sandbox` fixture puts its own address here.
PLURALKIT_API_URL = ""
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise each test client would read every static file before its first request.
WHITENOISE_AUTOREFRESH = True
