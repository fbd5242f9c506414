from dataclasses import dataclass
from typing import Literal


@dataclass
class Faults:
    """Ways in which Discord fails. `Gateway.drop` and `Gateway.lose_sessions` end the bot's connections."""

    # The resume address answers 503, accepts the connection and says nothing, or closes it at once.
    dead_resume_address: Literal["", "refuses", "silent", "closes"] = ""
    # REST and the gateway answer 503.
    outage: bool = False
