"""Telling the unit printed after a value from the symbols of a product."""

from . import vocabulary as words
from .tokens import Token, walk

_MARKS = frozenset(["\\%", "\\degree", "\\AA", "\\mathring", "^", "(", "\\frac"])
_SIGNS = frozenset(["/", "\\cdot", "\\mu", "\\Omega"])


def _is_unit_like(token: Token) -> bool:
    if token.text in ("(", "\\frac"):
        inner = token.args[0] if token.args else []
        return any(part.font == "upright" and part.is_letter for part in inner) and all(map(_is_unit_like, inner))
    return token.text in _MARKS or token.text in _SIGNS or (token.font == "upright" and not token.is_number)


def _is_numeric(tokens: list[Token]) -> bool:
    letters = {token.text for level in walk(tokens) for token in level if token.is_letter}
    return bool(tokens) and letters <= {"\\pi"} and tokens[-1].text not in words.OPERATORS


def _italic_unit_start(tokens: list[Token]) -> int:
    """Only what could hardly be a product: the cm of 25cm, or m/s after a space."""
    start = next((k for k, token in enumerate(tokens) if token.is_letter and token.text != "\\pi"), len(tokens))
    parts = "".join(token.text for token in tokens[start:] if token.text != "^").split("/")
    is_ratio = len(parts) > 1 and (parts == ["m", "s"] or tokens[start].spaced)
    is_unit = set(parts) <= words.UNITS and (parts[0] in words.UNMISTAKABLE_UNITS or is_ratio)
    return start if is_unit and _is_numeric(tokens[:start]) else len(tokens)


def unit_start(tokens: list[Token]) -> int:
    """Where a side's trailing unit begins; its length, if there is none."""
    start = len(tokens)
    if start > 2 and tokens[-1].text in ("C", "F"):
        degree = tokens[-2]
        if degree.text == "\\degree" or (degree.text == "^" and [part.text for part in degree.args[0]] == ["\\circ"]):
            return start - 2
    while start > 1 and _is_unit_like(tokens[start - 1]):
        start -= 1
    while start < len(tokens) and tokens[start].text in ("^", "/", "\\cdot"):
        if tokens[start].args and [token.text for token in tokens[start].args[0]] == ["\\circ"]:
            break
        start += 1
    if start == len(tokens):
        return _italic_unit_start(tokens)
    first = tokens[start]
    is_marked = any(token.font == "upright" or token.text in _MARKS - {"^"} for token in tokens[start:])
    is_marked |= first.text == "^" or (first.spaced and first.text == "\\Omega")
    if not is_marked or first.text in ("e", "i", "j", "const"):
        return len(tokens)
    is_set_off = first.spaced and first.text in words.UNITS and tokens[start - 1].text not in words.OPERATORS
    return start if is_set_off or _is_numeric(tokens[:start]) else len(tokens)
