"""Which texts Discord takes as one emoji."""

import re

from tomori.sandbox.world import Json

_PICTURE = "[©®‼⁉™ℹ↔-↪⌚-⏺Ⓜ▪-◾☀-➿⤴⤵⬅-⭕〰〽㊗㊙\U0001f000-\U0001f1e5\U0001f200-\U0001faff]"
_WITH_VARIANT = f"{_PICTURE}[\ufe0f\U0001f3fb-\U0001f3ff]?"
_FLAG = "[\U0001f1e6-\U0001f1ff]{2}|🏴[\U000e0020-\U000e007f]+"
_STANDARD = re.compile(f"[0-9#*]\ufe0f?\u20e3|{_FLAG}|{_WITH_VARIANT}(?:\u200d{_WITH_VARIANT})*")
_CUSTOM = re.compile(r"(\w{2,32}):([0-9]{15,20})")


def parse(text: str) -> Json | None:
    """A server's own emoji is written `name:id`."""
    if custom := _CUSTOM.fullmatch(text):
        return {"id": custom[2], "name": custom[1]}
    return {"id": None, "name": text} if _STANDARD.fullmatch(text) else None
