import logging
import threading

from django.db import connection as database

from tomori.core.database import reconnecting
from tomori.discord.connections import discord_connection
from tomori.discord.worker import BotWorker

logger = logging.getLogger(__name__)

LOOK_SECONDS = 1


class BotSupervisor(threading.Thread):
    """Keeps a bot worker running with the token in use, and none while there is no token."""

    def __init__(self, worker_name: str = "") -> None:
        super().__init__(name="bot-supervisor", daemon=True)
        self.worker_name = worker_name
        self.worker: BotWorker | None = None
        self.stopping = threading.Event()

    def start(self) -> None:
        self.follow_token()
        super().start()

    def run(self) -> None:
        while not self.stopping.wait(LOOK_SECONDS):
            self.follow_token()
        database.close()

    def stop(self) -> None:
        self.stopping.set()
        self.join()
        if self.worker:
            self.worker.stop()

    def follow_token(self) -> None:
        try:
            with reconnecting():
                wanted = discord_connection()
        except Exception as error:
            logger.warning("Could not read the bot token: %s", error)
            return
        if self.worker and self.worker.connection != wanted:
            logger.info("The bot token was replaced or removed, so the bot disconnects")
            self.worker.stop()
            self.worker = None
        if wanted and not self.worker:
            self.worker = BotWorker(wanted, self.worker_name)
            self.worker.start()
