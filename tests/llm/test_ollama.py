"""Ollama cuts a prompt that is longer than the model's context, and answers as if it were whole."""

import pytest

from tests.llm.scripts import sends
from tests.support.endpoint import says
from tomori.llm.calls import ModelError, PromptMessage
from tomori.llm.models import Usage

CONTEXT = 4096


def tokens_in(messages):
    return sum(len(message["content"]) // 4 + 5 for message in messages)


def ollama(endpoint, *, answer_tokens=20, own_api=True):
    def step(exchange):
        messages = exchange.body["messages"]
        if exchange.path == "/api/chat":
            if not own_api:
                return exchange.send("Not found", 404, content_type="text/plain")
            if exchange.body.get("truncate") is False and tokens_in(messages) > CONTEXT:
                return exchange.send({"error": "the input length exceeds the context length"}, 400)
            return exchange.send({"message": {"content": "A"}, "done": True})
        # The system message and the last one stay. If those are too long, tokens go.
        while tokens_in(messages) > CONTEXT and len(messages) > 2:
            messages = [messages[0], *messages[2:]]
        usage = {"prompt_tokens": min(tokens_in(messages), CONTEXT), "completion_tokens": answer_tokens}
        choice = {"message": {"content": "An answer."}, "finish_reason": "stop"}
        return exchange.send({"system_fingerprint": "fp_ollama", "choices": [choice], "usage": usage})

    endpoint.otherwise = step
    running = {"models": [{"name": "scripted:latest", "context_length": CONTEXT}]}
    endpoint.models = sends(running) if own_api else sends("Not found", 404, content_type="text/plain")


def conversation(*tokens):
    roles = ["system", *(["user", "assistant"] * len(tokens))]
    return [PromptMessage(role, "abc " * count) for role, count in zip(roles, tokens, strict=False)]


@pytest.mark.parametrize("sizes", [(10, 10), (2000, 1000, 500, 500)])
def test_a_prompt_that_fits_is_answered(endpoint, ask, sizes):
    ollama(endpoint)
    assert ask(*conversation(*sizes)).text == "An answer."


@pytest.mark.parametrize(
    ("sizes", "answer_tokens"),
    [((2000, 3000), 20), ((2000, 300, 900, 900), 20), ((2000, 1000), 1500)],
    ids=["tokens dropped", "one short message dropped", "the answer pushed it out"],
)
def test_an_answer_to_part_of_a_prompt_is_never_used(endpoint, ask, sizes, answer_tokens):
    ollama(endpoint, answer_tokens=answer_tokens)
    with pytest.raises(ModelError, match=r"context of 4,096 tokens.*OLLAMA_CONTEXT_LENGTH"):
        ask(*conversation(*sizes))
    assert Usage.objects.get().failed


def test_behind_a_proxy_the_token_count_gives_it_away(endpoint, ask):
    ollama(endpoint, own_api=False)
    assert ask(*conversation(2000, 1000)).text == "An answer."
    endpoint.will(says("An answer.", usage=(CONTEXT, 20)))
    for _with_and_without_its_fingerprint in range(2):
        with pytest.raises(ModelError, match="dropped part of it"):
            ask(*conversation(2000, 3000))
