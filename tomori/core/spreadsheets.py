FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def inert(text: str) -> str:
    """No cell may start a formula, nor may the part after a semicolon, where some spreadsheets cut the row."""
    parts = " ".join(text.split()).split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(FORMULA_STARTS) else part for part in parts)
