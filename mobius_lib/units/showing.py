"""UCUM codes as a physicist would print them."""

import re

from .ucum import Term, is_valid, terms

SUPERSCRIPTS = str.maketrans("0123456789-+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺")

_ATOMS = {
    "Cel": "°C", "[degF]": "°F", "deg": "°", "'": "′", "''": "″", "Ohm": "Ω", "Ao": "Å", "a": "yr", "By": "B",
    "10*": "10", "10^": "10", "[pi]": "π", "m[Hg]": "mHg", "[ppth]": "‰", "[HP]": "hp", "[Btu]": "Btu",
}  # fmt: skip
_ANNOTATIONS = {"M_sun": "M☉", "R_sun": "R☉", "L_sun": "L☉", "M_earth": "M⊕", "R_earth": "R⊕", "uJy": "µJy"}


def display(code: str) -> str:
    """`kg.m-3` is `kg/m³`, and `1` is empty. Text that isn't UCUM comes back as it is."""
    if not is_valid(code):
        return code
    if code == "{rev}/min":
        return "rpm"
    parts = [term for term in terms(code) if term.atom != "1" and term.power]
    above, below = [term for term in parts if term.power > 0], [term for term in parts if term.power < 0]
    if not above or not below:
        return " ".join(_shown(term, term.power) for term in parts)
    top, bottom = (" ".join(_shown(term, abs(term.power)) for term in side) for side in (above, below))
    return f"{top}/{bottom}" if len(below) == 1 else f"{top}/({bottom})"


def _shown(term: Term, power: int) -> str:
    atom = _ATOMS.get(term.atom) or re.sub(r"^\[(.*?)(?:_i|_av|_us)?\]$", r"\1", term.atom)
    name = term.prefix.replace("u", "µ") + atom or _ANNOTATIONS.get(term.annotation, term.annotation)
    return name if power == 1 else name + str(power).translate(SUPERSCRIPTS)
