"""Tokens in the assistant's first request: a 20-card graph, 30 roles, 30 channels, and the tools on offer.

It needs `pip install "tokenizers>=1"`. The argument is a tokenizer's name on Hugging Face. The default one has a small
vocabulary, so most models count fewer. A JSON schema constrains the answer and is not part of the prompt.
"""

import json
import sys
from typing import Any

from tokenizers import Tokenizer

from assistant.tokens import estimated_tokens
from benchmarks.assistant_scene import ABOUT_EVERYTHING, scene
from tests.support.endpoint import calls, proposes, refuses

QUESTION = "Give the Veteran role at level 25, but only to boosters"
# A chat template's marks around each message, and before the answer.
TEMPLATE_TOKENS = 5


def main(name: str = "HuggingFaceTB/SmolLM2-135M-Instruct") -> None:
    tokenizer = Tokenizer.from_pretrained(name).compile()

    def report(case: str, request: dict[str, Any]) -> None:
        texts = [message["content"] for message in request["messages"]]
        texts += [json.dumps(request["tools"])] if "tools" in request else []
        tokens = sum(len(tokenizer.encode(text).ids) + TEMPLATE_TOKENS for text in texts) + TEMPLATE_TOKENS
        print(f"{case}: {tokens:,} tokens (estimated: {sum(map(estimated_tokens, texts)):,})")

    def report_each_request(where: str) -> None:
        for about, text in (("a plain request", QUESTION), ("one that calls for every topic", ABOUT_EVERYTHING)):
            report(f"{where}, {about}", tomori.ask(text))

    print(f"Counted with the tokenizer of {name}")
    with scene() as tomori:
        tomori.endpoint.otherwise = proposes()
        report("an empty graph, a plain request", tomori.ask(QUESTION, is_empty=True))
        report_each_request("no other servers")
        tomori.endpoint.will(calls("describe_cards"))
        report("the next step, if the model then looks up every topic in full", tomori.ask(QUESTION))
        for others in (range(1, 6), range(6, 51)):
            tomori.prepare(f"add_servers({others})")
            report(f"{others[-1]} other servers", tomori.ask(QUESTION))
        tomori.api("PATCH", "me/assistant/", {"other_servers": False})
        tomori.endpoint.will(refuses("response_format json_schema is not supported"))
        report_each_request("no other servers, on an endpoint that takes no schema")


if __name__ == "__main__":
    main(*sys.argv[1:])
