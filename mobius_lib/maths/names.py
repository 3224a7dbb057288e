"""A symbol's LaTeX to its plain name, and back: `\\omega_{0}` and `omega_0`."""

import re
from functools import lru_cache

from .latex import vocabulary as words
from .latex.naming import join_name, letter_name, script_name, species_name
from .latex.tokens import LatexError, Token, tokenize

_SIGN_OF = {name: sign for sign, name in words.MARKS.items()}
_GREEK_FIRST = re.compile(f"({'|'.join(sorted(words.GREEK, key=lambda name: (-len(name), name)))})([0-9]*|[a-zA-Z])")


def _name(tokens: list[Token]) -> str | None:
    accents: list[str] = []
    while tokens and tokens[0].text in words.ACCENTS:
        accents = [tokens[0].text[1:], *accents] if tokens[0].text != "\\vec" else accents
        tokens = tokens[0].args[0] + tokens[1:]
    texts = [token.text for token in tokens]
    if texts[:1] == ["["] and "]" in texts:
        base, rest = species_name(tokens[1 : texts.index("]")]), tokens[texts.index("]") + 1 :]
    elif texts[:1] in (["\\Delta"], ["\\delta"]) and (changed := _name(tokens[1:])):
        base, rest = f"{texts[0][1:]}_{changed}", []
    elif "".join(texts[:2]) in words.DIMENSIONLESS_NUMBERS:
        base, rest = "".join(texts[:2]), tokens[2:]
    elif tokens and tokens[0].is_letter and tokens[0].font != "operator":
        base, rest = letter_name(tokens[0]), tokens[1:]
    else:
        return None
    below: list[str] = []
    above: list[str] = []
    primes = 0
    for token in rest:
        script = token.args[0] if token.text in ("_", "^") else [token]
        if all(part.text == "'" for part in script):
            primes += len(script)
        elif token.text in ("_", "^") and (name := script_name(script)):
            if token.text == "^" and not (script[0].is_word or script[0].text == "(" or name in _SIGN_OF):
                return None
            (below if token.text == "_" else above).append(name)
        else:
            return None
    return join_name(base, accents, below + above, primes) if base and base.isidentifier() else None


@lru_cache(maxsize=4096)
def plain_name(latex: str) -> str | None:
    """None where the LaTeX is not one symbol. A vector has its letter's name, and `\\dot m` is `m_dot`."""
    try:
        return _name(tokenize(latex))
    except LatexError:
        return None


def _piece(name: str) -> str:
    if "\\" + name in words.LETTERS:
        return "\\" + name
    if match := _GREEK_FIRST.fullmatch(name):
        return f"\\{match[1]} {match[2]}"
    return name if len(name) == 1 or name.isdigit() else f"\\mathrm{{{name}}}"


def latex_name(name: str) -> str:
    """LaTeX for a plain name, for where the paper's own spelling isn't at hand."""
    base, *parts = re.findall(r"[^\W_]+", name) or ["?"]
    if base == "Delta" and parts and (parts[0] in words.GREEK or re.fullmatch("[a-zA-Z]", parts[0])):
        return "\\Delta " + latex_name("_".join(parts))
    latex = _piece(base)
    while parts and "\\" + parts[0] in words.ACCENTS:
        latex = f"\\{parts.pop(0)}{{{latex}}}"
    above = ""
    while parts and parts[-1] in ("prime", "star", "dagger"):
        above = {"prime": "\\prime", "star": "*", "dagger": "\\dagger"}[parts.pop()] + above
    below = ",".join(_SIGN_OF.get(part) or _piece(part) for part in parts)
    return latex + (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")
