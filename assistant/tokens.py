"""Estimates tokens with no tokenizer. `benchmarks/prompt_size.py` compares it with a real one."""

import re

# Up to seven letters of a word, a digit, up to three marks, a line break, or any other character.
TOKEN = re.compile(r"[A-Za-z]{1,7}|[0-9\n]|[!-/:-@\[-`{-~]{1,3}|[^ ]")


def estimated_tokens(text: str) -> int:
    return len(TOKEN.findall(text))
