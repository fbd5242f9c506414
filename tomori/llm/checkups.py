from collections.abc import Iterator

from tomori.llm import model_client
from tomori.llm.calls import Caller, ModelError, Prompt, PromptMessage
from tomori.llm.caps import missing_price
from tomori.llm.endpoints import endpoint_for
from tomori.ops.doctor import Finding

ANSWER_SECONDS = 60


def check_model() -> Iterator[Finding]:
    try:
        endpoint = endpoint_for(None)
    except ModelError as error:
        yield Finding("Model", "off", str(error))
        return
    prompt = Prompt([PromptMessage("user", "Answer with the one word: ready")])
    try:
        model_client.ask(endpoint, prompt, Caller("doctor"), seconds=ANSWER_SECONDS)
    except ModelError as error:
        yield Finding("Model", "failed", f"{error} Check LLM_BASE_URL, LLM_MODEL and LLM_API_KEY.")
    else:
        yield Finding("Model", "ok", f"{endpoint.model} answers.")


def check_prices() -> Iterator[Finding]:
    if problem := missing_price():
        yield Finding("Credit caps", "failed", problem)


checkups = [check_model, check_prices]
