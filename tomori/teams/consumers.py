from typing import Any

from channels.generic.websocket import AsyncJsonWebsocketConsumer

from tomori.live import team_group
from tomori.teams.models import Membership

REMOVED_CLOSE_CODE = 4403


class TeamConsumer(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    """Passes a team's announcements to one open page. The page sends nothing back."""

    async def connect(self) -> None:
        self.membership = await Membership.objects.filter(
            team__slug=self.scope["url_route"]["kwargs"]["slug"], user_id=self.scope["user"].pk or 0
        ).afirst()
        if self.membership is None:
            await self.close()
            return
        self.groups = [team_group(self.membership.team_id)]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        pass

    async def forward(self, message: dict[str, Any]) -> None:
        event = message["event"]
        if self.membership is None:
            return
        if event["topic"] == "teammate_removed" and event["user"] == self.membership.user_id:
            self.membership = None
            await self.close(REMOVED_CLOSE_CODE)
        else:
            await self.send_json(event)
