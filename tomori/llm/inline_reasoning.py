"""Separates the reasoning that a model writes into its answer's text, when the endpoint has not done so."""

import re

from tomori.llm.markdown import CODE

CLOSING_TAGS = {
    **{f"<{name}>": f"</{name}>" for name in ("think", "thinking", "thought", "reasoning", "seed:think")},
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis<|message|>": "<|end|>",
    "<|START_THINKING|>": "<|END_THINKING|>",
}
# An opening tag starts a line. Followed by a space and a small letter, it is the subject of a sentence.
OPENING = rf"^[ \t]*(?P<opening>{'|'.join(map(re.escape, CLOSING_TAGS))})(?! [a-z])"
# Some chat templates write the opening tag themselves. After a space or a quote, a closing tag is only mentioned.
LONE_CLOSING = r"""(?<![ "'(“‘«*_])(?P<closing></think>)|(?<= )(?P<closing_line></think>)(?=\n)"""
TAG_OR_CODE = re.compile(f"{CODE.pattern}|{OPENING}|{LONE_CLOSING}", re.DOTALL | re.MULTILINE)
# What gpt-oss and Cohere's models write around the answer itself.
ANSWER_MARKERS = re.compile(
    r"\A\s*(?:(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>|<\|START_RESPONSE\|>)"
    r"|(?:<\|return\|>|<\|end\|>|<\|END_RESPONSE\|>)\s*\Z"
)


def split_reasoning(content: str) -> tuple[str, str]:
    """The answer and the reasoning. Reasoning that is never closed runs to the end."""
    answer: list[str] = []
    reasoning: list[str] = []
    taken_to = position = 0
    # An answer that is itself JSON may have any tag in one of its strings.
    is_json = content.lstrip().startswith("{")
    while not is_json and (found := TAG_OR_CODE.search(content, position)):
        position = found.end()
        if found["opening"]:
            closing = CLOSING_TAGS[found["opening"]]
            end = at if (at := content.find(closing, position)) >= 0 else len(content)
            answer.append(content[taken_to : found.start()])
            reasoning.append(content[position:end].strip())
            taken_to = position = end + len(closing)
        elif (found["closing"] or found["closing_line"]) and not reasoning:
            if content.rfind("<think>", 0, found.start()) >= 0:
                break
            reasoning.append(content[: found.start()].strip())
            taken_to = position
    return ANSWER_MARKERS.sub("", "".join(answer) + content[taken_to:]), "\n\n".join(reasoning)
