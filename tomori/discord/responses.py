"""The requests that answer one interaction. Discord takes one first response, which limits what can follow."""

from typing import Any

from tomori.discord.events import Payload
from tomori.discord.http import Http
from tomori.discord.slash import Reply

RESPOND, DEFER, ACKNOWLEDGE, UPDATE, SUGGEST, OPEN_FORM = 4, 5, 6, 7, 8, 9
EPHEMERAL = 64
ORIGINAL = "/messages/@original"


class Response:
    def __init__(self, http: Http, interaction: Payload) -> None:
        self.http, self.interaction = http, interaction
        self.has_begun = False
        # While Discord shows "thinking…": whether only the member sees that.
        self.thinking_privately: bool | None = None

    async def defer(self, *, private: bool) -> None:
        """A press needs no "thinking…", and so leaves open who sees the answer."""
        if "message" in self.interaction:
            await self.begin(ACKNOWLEDGE)
        else:
            await self.begin(DEFER, _flags(private))
            self.thinking_privately = private

    async def send(self, reply: Reply, body: Payload, *, private: bool) -> int | None:
        """Returns the id of the message that it posted, where `reply` has a provisional one."""
        if reply.form:
            await self.begin(OPEN_FORM, reply.form)
        elif reply.edits and not self.has_begun:
            await self.begin(UPDATE, body)
        elif reply.edits:
            await self.webhook("PATCH", ORIGINAL, json=body)
        elif reply.deletes or reply.is_empty:
            if not self.has_begun:
                await self.defer(private=True)
            if reply.deletes:
                await self.webhook("DELETE", ORIGINAL)
        else:
            posted = await self.post(reply, body, private=private)
            return int(posted["id"]) if reply.provisional_id else None
        return None

    async def post(self, reply: Reply, body: Payload, *, private: bool) -> Any:
        if not self.has_begun and not reply.file:
            query = {"with_response": "true"} if reply.provisional_id else None
            answer = await self.begin(RESPOND, body | _flags(private), query)
            return query and answer["resource"]["message"]
        if not self.has_begun:
            await self.defer(private=private)
        if self.thinking_privately == private:
            posted = await self.webhook("PATCH", ORIGINAL, json=body, file=reply.file)
            self.thinking_privately = None
            return posted
        if self.thinking_privately is not None:
            self.thinking_privately = None
            # Deferring fixed who sees that message, so a refusal of a public command needs a new one.
            await self.webhook("DELETE", ORIGINAL)
        return await self.webhook("POST", json=body | _flags(private), file=reply.file)

    async def begin(self, kind: int, data: Payload | None = None, query: Payload | None = None) -> Any:
        self.has_begun = True
        return await self.http.request(
            "POST",
            "/interactions/{interaction_id}/{token}/callback",
            json={"type": kind} | ({} if data is None else {"data": data}),
            query=query,
            interaction_id=self.interaction["id"],
            token=self.interaction["token"],
        )

    async def webhook(self, method: str, path: str = "", **content: Any) -> Any:
        return await self.http.request(
            method,
            "/webhooks/{application_id}/{token}" + path,
            application_id=self.interaction["application_id"],
            token=self.interaction["token"],
            **content,
        )


def _flags(private: bool) -> Payload:
    return {"flags": EPHEMERAL} if private else {}
