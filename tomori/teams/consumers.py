import time
from typing import Any

from channels.generic.websocket import AsyncJsonWebsocketConsumer

from tomori.core.push import team_group
from tomori.teams.models import Membership
from tomori.teams.open_pages import RECONNECT, REMOVED, OpenPages, SignIn

open_pages = OpenPages()


class TeamConsumer(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    """Passes a team's announcements to one open page. The page sends nothing back."""

    membership: Membership | None = None

    async def __call__(self, *args: Any) -> None:
        try:
            await super().__call__(*args)
        finally:
            open_pages.remove(self)

    async def connect(self) -> None:
        self.membership = await Membership.objects.filter(
            team__slug=self.scope["url_route"]["kwargs"]["slug"], user_id=self.scope["user"].pk or 0
        ).afirst()
        if self.membership is None:
            await self.close()
            return
        self.opened_at = time.monotonic()
        self.sign_in = SignIn(self.scope["session"].session_key, self.scope["user"].password)
        await open_pages.start_watching()
        self.groups = [team_group(self.membership.team_id)]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()
        open_pages.add(self, self.membership.pk)

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        pass

    async def forward(self, message: dict[str, Any]) -> None:
        event = message["event"]
        if self.membership is None:
            return
        if event["topic"] == "teammate_removed" and event["user"] == self.membership.user_id:
            await self.end(REMOVED)
        elif event["topic"] == "signed_out":
            # Their pages in another browser, which is still signed in, can connect again.
            if event["user"] == self.membership.user_id:
                await self.end(RECONNECT)
        else:
            await self.send_json(event)

    async def end(self, code: int) -> None:
        self.membership = None
        open_pages.remove(self)
        await self.close(code)
