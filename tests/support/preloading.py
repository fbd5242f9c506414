"""What the fork server imports. None of these reads Django's settings, or opens anything, when it is imported."""

import gc
from importlib import import_module

LIBRARIES = """
aiohttp.web autobahn.twisted.websocket celery.app.base celery.app.trace celery.apps.worker celery.bin.celery
celery.worker.consumer cryptography.fernet django.contrib.admin django.core.handlers.asgi django.db.migrations.executor
django_stubs_ext filelock kombu.transport.redis limits nextcord openai.resources.chat psycopg psycopg_pool pytest
redis.asyncio requests twisted.internet.asyncioreactor twisted.internet.endpoints twisted.web.http yaml
"""

gc.disable()
for name in LIBRARIES.split():
    import_module(name)
gc.freeze()
gc.enable()
