"""Symbols in flat text, under the names that `--set` takes."""

import re
from typing import NamedTuple

from mobius_lib.maths.names import plain_name
from mobius_lib.units.flat import ITALIC, LETTERS, PROSE, Flat, flatten

_MARKS = "\u0300-\u036f\u20d0-\u20ef"
_LETTER = f"[{LETTERS}]"
_SCRIPT = r"(?:[_^]\{(?:[^{}]|\{[^{}]*\})*\}|[₀-₉]+|_\w+|[′*]|⁰(?![⁰¹²³⁴-⁹]))"
SYMBOL = re.compile(
    rf"(?P<name>(?:[Δδ∆] ?)?(?:\[\w{{1,6}}\]|{_LETTER}[{_MARKS}]*(?:{_LETTER}|[0-9]){{0,15}}?[{_MARKS}]*){_SCRIPT}*)"
    rf"(?: ?\((?P<at>[^()]{{1,16}})\))?(?![{LETTERS}0-9_⁰¹²³⁴-⁹{_MARKS}′])"
)
_RATE = re.compile(r"\(?d(?P<of>[^/()]{1,12})\)?/\(?d\w\)?(?:\((?:\w=)?0\)|\|_\{(?:\w=)?0\})")
_RATE_OF_A_START = re.compile(r"\(?d(?P<of>[^/()]{1,12})\((?:\w=)?0\)\)?/\(?d\w\)?")
_AT_ZERO = re.compile(r"\|?([^|]{1,12})\|_\{[tτ]=0\}")
_DOTS = {"\u0307": "'", "\u0308": "''", "\u20db": "'''", "′": "'"}
_DIFFERENTIATES = re.compile(r"\\d{1,3}ot|\\partial|'|\\prime|(?:\\frac\{|/)(?:\\mathrm\{)?d")
_GIVEN_A_NUMBER = re.compile(r"(?<=\})=-?[0-9.]+(?:$|[ ,;])")
_RAISED_LABEL = re.compile(r"(.+)\^\{([A-Za-z]{1,6}\d?|0)\}")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_OPENING, _CLOSING = "([{⟨", ")]}⟩"
_OPERATORS = "+-−–*/×·^√∂∇∑∫"
RELATIONS = {
    "=": "=", "≡": "=", "≈": "~", "≃": "~", "≅": "~", "∼": "~", "~": "~", "<": "<", "≪": "<", "≤": "<=", "≲": "<=",
    "⩽": "<=", ">": ">", "≫": ">", "≥": ">=", "≳": ">=", "⩾": ">=", "∈": "=",
}  # fmt: skip


class Mention(NamedTuple):
    name: str
    start: int
    end: int


class SymbolReader:
    def __init__(self, flat: Flat, source: str) -> None:
        self.flat, self.text, self.source = flat, flat.text, source

    def name(self, start: int, end: int) -> str | None:
        """None unless `text[start:end]` is one symbol, perhaps at a point, as `x(0)` is."""
        if rate := _RATE.fullmatch(self.text, start, end) or _RATE_OF_A_START.fullmatch(self.text, start, end):
            base = self._plain(*rate.span("of"))
            return base and f"{base}'(0)"
        if evaluated := _AT_ZERO.fullmatch(self.text, start, end):
            base = self.name(*evaluated.span(1))
            return base and at_start(base)
        found = SYMBOL.fullmatch(self.text, start, end)
        name = found and self._plain(*found.span("name"))
        if not found or not name or not found["at"]:
            return name or None
        point = self._point(found["at"])
        marks = "".join(_DOTS.get(char, "") for char in found["name"])
        return point and f"{re.sub('_(?:d{1,3}ot|prime)(?![a-z])', '', name) if marks else name}{marks}({point})"

    def _plain(self, start: int, end: int) -> str | None:
        text, styles = self.text[start:end], self.flat.styles[start:end]
        first, last = self.flat.source_span(start, end)
        latex = self.source[first:last].replace("$", "").replace("∆", "Δ")
        latex += "}" * (latex.count("{") - latex.count("}"))
        latex = "{" * (latex.count("}") - latex.count("{")) + latex
        if PROSE in styles:
            latex = re.sub("[₀-₉]+", lambda digits: f"_{{{digits[0].translate(_SUBSCRIPTS)}}}", latex)
            latex = re.sub(r"_(\w{2,})", r"_{\1}", latex).replace("′", "'")
        if name := plain_name(latex) or labelled_name(latex):
            return name
        # A name of several letters, such as IFR, dt or x0.
        word = re.fullmatch(r"([A-Za-z][A-Za-z0-9]+)(?:_\{?(\w+)\}?)?", text)
        if word and ITALIC in styles and (run_on := re.fullmatch("(?:for|and|with|where|when)([a-zA-Z])", text)):
            return run_on[1]  # words typed inside a formula lose their spaces
        if word is None or (ITALIC in styles and len(word[1]) == 2 and word[1][0] != "d" and word[1].isalpha()):
            return None
        return "_".join(filter(None, [subscripted(word[1]), word[2]]))

    def _point(self, printed: str) -> str | None:
        parts = []
        for part in printed.replace(" ", "").replace("−", "-").split(","):
            part = re.sub(r"^\w=", "", part)
            name = part if re.fullmatch(r"-?[0-9.]+", part) else plain_name(part)
            if name is None:
                return None
            parts.append(name)
        return ",".join(parts)

    def side_before(self, end: int) -> int:
        """Where the side of a relation that ends at `end` begins."""
        text, styles, depth, at = self.text, self.flat.styles, 0, end
        while at > max(0, end - 200):
            char = text[at - 1]
            if char in _CLOSING:
                depth += 1
            elif char in _OPENING:
                if not depth:
                    break
                depth -= 1
            elif not depth and char == " ":
                previous, following = text[at - 2 : at - 1], text[at : at + 1]
                is_operation = previous in _OPERATORS or (following in _OPERATORS and at < end)
                in_maths = styles[at - 1] != PROSE and styles[at - 2] == ITALIC
                is_factor = styles[at - 1] != PROSE and re.search(r"(?:^|[^=0-9.,\-−])[0-9.]+ $", text[:at][-12:])
                if at < 2 or not (is_operation or in_maths or is_factor or previous in "Δ∆"):
                    break
            elif (
                not depth and (char in ",;:⇒→•、，。：（\u200b" or char in RELATIONS or "\u2e80" <= char <= "\ud7ff")
            ) or (not depth and at < end and self._opens_formula(at)):
                break
            at -= 1
        return at

    def _opens_formula(self, at: int) -> bool:
        """Not so where the maths is only a script, as in a word processor's b$_{x}$."""
        text, styles = self.text, self.flat.styles
        return (
            styles[at - 1] == PROSE != styles[at] and text[at] not in "_^(′" and text[at - 1] not in "Δ∆" + _OPERATORS
        )

    def listed(self, start: int, end: int) -> list[str] | None:
        """The names in `(a, b, c)`, or in `(x, y)(0)`."""
        found = re.compile(r"[(\[{](.+[,;].+?)[)\]}](?:\^\{T\})?(\(0\)|\|?_\{(?:t=)?0\})?").fullmatch(
            self.text, start, end
        )
        if found is None:
            return None
        parts = re.compile(r"[^ ,;](?:[^,;({]|\{[^}]*\}|\([^)]*\))*(?<! )").finditer(self.text, *found.span(1))
        names = [self.name(*part.span()) for part in parts]
        return [at_start(name) if found[2] else name for name in names if name] if all(names) else None

    def mention_before(self, end: int) -> Mention | None:
        """A symbol standing alone in a sentence. In prose, that is a Greek letter or a letter that is no word."""
        start = self.side_before(end)
        if start == end or self.text[start - 1 : start] in RELATIONS or not self.looks_like_symbol(start, end):
            return None
        if self.flat.styles[start] != ITALIC and re.search(r"[0-9] $", self.text[max(0, start - 2) : start]):
            return None  # a unit
        name = self.name(start, end)
        return Mention(name, start, end) if name else None

    def looks_like_symbol(self, start: int, end: int) -> bool:
        is_maths = self.flat.styles[start:end].strip(PROSE) != ""
        return (
            is_maths
            or re.fullmatch(r"[Δ∆]?(?:[b-df-hj-np-tv-xzB-HJ-Zα-ωΑ-Ω][0-9₀-₉]?|\w_\w+)(?:\(0\))?", self.text[start:end])
            is not None
        )

    @staticmethod
    def is_spelt_letter(word: str) -> bool:
        """As in `sigma = 0.04`."""
        return word.isalpha() and plain_name(f"\\{word}") == word

    def is_vector(self, start: int, end: int) -> bool:
        first, last = self.flat.source_span(start, end)
        return re.search(r"\\(?:vec|mathbf|boldsymbol|bm)\b", self.source[first:last]) is not None


def labelled_name(latex: str) -> str | None:
    """`k_on_A` for a k_{on}^{A} that is given a value, and `x_0` for x^{0}. A bare x^{n} is a power."""
    parts = _RAISED_LABEL.fullmatch(latex.strip())
    base = parts and plain_name(parts[1])
    is_a_power = parts and "_" not in parts[1] and (re.fullmatch("[a-z]", parts[2]) or parts[1] == "e")
    return f"{base}_{parts[2]}" if parts and base and not is_a_power else None


def subscripted(word: str) -> str:
    """Typed without maths, x₀ is `x0`."""
    parts = re.fullmatch(r"([a-z]+|[A-Z][a-z]+)([0-9])", word)
    return (
        f"{parts[1]}_{parts[2]}" if parts and (len(parts[1]) == 1 or SymbolReader.is_spelt_letter(parts[1])) else word
    )


def at_start(name: str) -> str:
    """`theta` is `theta(0)`, and `theta_dot` is `theta'(0)`."""
    marks = "".join("'" * max(1, len(mark) - 2) if mark != "prime" else "'" for mark in _marks(name))
    return f"{undotted(name)}{marks}(0)"


def _marks(name: str) -> list[str]:
    return re.findall(r"_(d{1,3}ot|prime)(?![a-z])", name)


def undotted(name: str) -> str:
    return re.sub(r"_(?:d{1,3}ot|prime)(?![a-z])", "", name)


def states_of(displays: list[str]) -> frozenset[str]:
    """The symbols that these equations differentiate."""
    names = set()
    for display in filter(_DIFFERENTIATES.search, displays):
        flat = flatten(display)
        reader = SymbolReader(flat, display)
        dotted = re.finditer(rf"{_LETTER}(?:_\{{\w+\}})?[\u0307\u0308′]+(?:_\{{\w+\}})?", flat.text)
        over = re.finditer(r"[d∂][²³]?([^/()d∂ =+-]{1,12})\)?/\(?[d∂]", flat.text)
        for span in [*(found.span() for found in dotted), *(found.span(1) for found in over)]:
            if not _GIVEN_A_NUMBER.match(flat.text, span[1]) and (name := reader.name(*span)):
                names.add(undotted(name))
    return frozenset(names)
