"""Finds a trigger word as a whole word, also in scripts that put no space around one."""

import re
import unicodedata
from collections.abc import Iterable

# Links, custom emoji, mentions, timestamps, command links, and emoji names that Discord left as typed.
_NOT_WORDS = re.compile(r"https?://\S+|<(?:a?:\w+:|@[!&]?|#|/[\w -]+:)\d+>|<t:-?\d+(?::\w)?>|(?<!\w):[\w+-]+:")
_SCRIPTS = ("HANGUL SYLLABLE", "HANGUL", "KATAKANA", "HIRAGANA", "CJK", "THAI", "LAO", "KHMER", "MYANMAR")
_SPACED = "SPACED"

_KOREAN_PARTICLES = re.compile(
    "(?:님|씨|짱|쨩|아|야|여|요|이|가|은|는|을|를|의|도|만|와|과|랑|나|에|게|께|서|한테|으?로|하고|라고|보다|처럼|부터|까지"
    "|예요|입니다){1,4}(?![가-힣])"
)
_JAPANESE_PARTICLES = ("ちゃん", "くん", "さん", "さま", "たん", "って", "から", *"はがをにへとのもやよね")
_JAPANESE_CALLS = ("ねえ", "ねぇ", "おい", "おはよう", "ありがとう", "こんにちは", "こんばんは", "おやすみ")
_NEVER_START_A_JAPANESE_WORD = tuple("んっゃゅょ")
_THAI_VOWELS_BEFORE, _THAI_VOWELS_AFTER = tuple("เแโใไ"), tuple("ะาๅ")
# Two kana, or one Chinese character, are part of too many other words to count wherever they stand.
_SHORT_HIRAGANA, _SHORT_CJK = 2, 1

# "d'Alice" and "Alice's" name Alice. "j'ai" and "don't" are one word each.
_ELISION = re.compile(r"(?<!\w)(?:d|l|qu)'\Z")
_JOINED_BEFORE = re.compile(r"[^\W_]['_]\Z")
_JOINED_AFTER = re.compile(r"_+[^\W_]|'(?!(?:s|d|ll)\b)[a-z]")
_SHORT_AFTER_ELISION = 2
# No rule looks further than this from the trigger word.
_CONTEXT = 16


def has_trigger_word(text: str, trigger_words: Iterable[str]) -> bool:
    text = _comparable(_NOT_WORDS.sub("\n", text))
    for word in map(_comparable, trigger_words):
        pattern = r"(?:[^\S\n]+|-)".join(map(re.escape, word.split()))
        for found in re.finditer(pattern, text) if pattern else ():
            before, after = text[max(0, found.start() - _CONTEXT) : found.start()], text[found.end() :][:_CONTEXT]
            if _starts_a_word(found[0], before) and _ends_a_word(found[0], after):
                return True
    return False


def _comparable(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("\ufe0f", "")


def _script(character: str) -> str | None:
    """`None` for anything that is not part of a word."""
    if not character or unicodedata.category(character)[0] not in "LMN":
        return None
    name = unicodedata.name(character, "")
    return next((script for script in _SCRIPTS if name.startswith(script)), _SPACED)


def _starts_a_word(word: str, before: str) -> bool:
    script = _script(word[0]) or _SPACED
    if script == _SPACED and _JOINED_BEFORE.search(before) and _script(before[-2]) == _SPACED:
        return bool(_ELISION.search(before)) and len(word) > _SHORT_AFTER_ELISION
    if _script(before[-1:]) != script:
        return True
    match script:
        case "HIRAGANA":
            return len(word) > _SHORT_HIRAGANA or before.endswith(_JAPANESE_CALLS)
        case "CJK":
            return len(word) > _SHORT_CJK
        case "THAI" | "LAO" | "KHMER" | "MYANMAR":
            return not before.endswith(_THAI_VOWELS_BEFORE)
    return False


def _ends_a_word(word: str, after: str) -> bool:
    script = _script(word[-1]) or _SPACED
    if after and unicodedata.category(after[0]).startswith("M"):
        return False
    if _script(after[:1]) != script:
        return not (script == _SPACED and _JOINED_AFTER.match(after))
    match script:
        case "HANGUL SYLLABLE":
            return bool(_KOREAN_PARTICLES.match(after))
        case "HIRAGANA":
            is_long = len(word) > _SHORT_HIRAGANA and not after.startswith(_NEVER_START_A_JAPANESE_WORD)
            return is_long or after.startswith(_JAPANESE_PARTICLES + _JAPANESE_CALLS)
        case "CJK":
            return len(word) > _SHORT_CJK
        case "THAI" | "LAO" | "KHMER" | "MYANMAR":
            return not after.startswith(_THAI_VOWELS_AFTER)
    return False
