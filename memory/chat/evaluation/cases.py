import re
from pathlib import Path

import yaml
from pydantic import BaseModel

Said = tuple[str, str]


class Case(BaseModel, extra="forbid"):
    name: str
    group: str
    known: dict[str, list[str]] = {}
    notes: list[str] = []
    earlier: list[Said] = []
    says: Said
    memories: dict[str, list[str]] = {}
    answer: str = ""
    not_answer: str = ""

    def fault_in(self, answer: str, memories: dict[str, list[str]], notes: list[str]) -> str:
        """Empty if the model did what was asked, and nothing else."""
        for person, kept in memories.items():
            wanted = self.memories.get(person, [re.escape(each) for each in self.known.get(person, [])])
            if len(kept) != len(wanted) or not all(any(_holds(each, text) for text in kept) for each in wanted):
                return f"{person} has the memories {kept}"
        if sorted(notes) != sorted(self.notes):
            return f"the server has the notes {notes}"
        if not _holds(self.answer, answer) or (self.not_answer and _holds(self.not_answer, answer)):
            return f"it answered {answer[:200]!r}"
        return ""


def _holds(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))


def all_cases() -> list[Case]:
    groups = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    return [Case(group=group, **each) for group, cases in groups.items() for each in cases]
