import asyncio
import threading
from collections.abc import Iterable
from typing import Any, Self

from aiohttp import web

from tomori.sandbox import pluralkit
from tomori.sandbox.faults import Faults
from tomori.sandbox.gateway import Gateway
from tomori.sandbox.interactions import Interactions
from tomori.sandbox.limits import RateLimits
from tomori.sandbox.rest import PREFIX, Rest
from tomori.sandbox.world import World


class Sandbox:
    """Serves a world on a free loopback port, from a thread of its own."""

    def __init__(self, world: World, *, middlewares: Iterable[Any] = (), time_scale: float = 1) -> None:
        self.world = world
        self.limits, self.faults = RateLimits(time_scale), Faults()
        self.gateway = Gateway(world, self.limits, self.faults)
        self.interactions = Interactions(world)
        self.loop = asyncio.new_event_loop()
        self.pluralkit = pluralkit.PluralKit(world, self.loop)
        self.app = web.Application(middlewares=middlewares, client_max_size=25 * 2**20)
        self.app.add_routes(Rest(world, self.interactions, self.gateway).routes())
        self.app.add_routes([web.get(pluralkit.PREFIX + "/{kind:messages|systems}/{id}", self.pluralkit.serve)])
        self.app.add_routes(self.gateway.routes())
        self.runner = web.AppRunner(self.app, access_log=None, shutdown_timeout=0.2)
        self.thread = threading.Thread(target=self.loop.run_forever, name="sandbox", daemon=True)

    def __enter__(self) -> Self:
        self.thread.start()
        asyncio.run_coroutine_threadsafe(self._listen(), self.loop).result()
        return self

    def __exit__(self, *_: object) -> None:
        self.pluralkit.automatic = False
        self.gateway.drop()
        asyncio.run_coroutine_threadsafe(self.runner.cleanup(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()

    async def _listen(self) -> None:
        await self.runner.setup()
        await web.TCPSite(self.runner, "127.0.0.1", 0).start()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.runner.addresses[0][1]}"

    @property
    def api_url(self) -> str:
        return self.url + PREFIX

    @property
    def pluralkit_url(self) -> str:
        return self.url + pluralkit.PREFIX
