import re

from django.db.models import Q, QuerySet

from tomori.servers.models import Server, ServerMember


def find_members(server: Server, text: str) -> QuerySet[ServerMember]:
    text = text.strip().removeprefix("@")
    matches = Q(name__icontains=text) | Q(username__icontains=text)
    if re.fullmatch("[0-9]{1,19}", text):
        matches |= Q(account_id=int(text))
    return server.members.filter(matches, is_bot=False).order_by("name")
