"""Units as papers print them: `J/kg K`, `m s⁻¹`, `kgm²`, `metres per second`."""

import re
from functools import lru_cache
from typing import NamedTuple

from .flat import LETTERS, flatten_maths
from .spellings import COUNTED, PHRASES, symbols, words
from .ucum import is_valid, terms

PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺−–", "0123456789-+--")
MAX_FACTORS = 8

_LETTER = f"[{LETTERS}]"
_PHRASE = re.compile(f"(?i:{'|'.join(map(re.escape, sorted(PHRASES, key=len, reverse=True)))})(?!{_LETTER})")
_ATOM = re.compile(
    r"μ_\{B\}|[MRL](?:_\{(?:[⊙⊕]|sun|Jup)\}|[⊙☉⊕])|(?:wt|at|vol|mol|mass)\.?%|a\.u\.|A\.U\.|r\.p\.m\.|light-years?"
    rf"|(?:U|tr)/min|[°º˚][CFK](?!{_LETTER})|′′|[%％‰°º˚℃℉′″€£]|(?:[µμ] ?|[kMm] (?=Ω))?{_LETTER}+"
)
_POWER = re.compile(
    r" ?([⁻⁺]?[¹²³⁴⁵⁶])(?![⁰¹²³⁴-⁹])|\^[({]?([-−+]?\d)[)}]?|\*\*(-?\d)"
    r"|( ?[-−–][1-4]|[23])(?![\w%]|[.,]\d)| (squared|cubed)"
)
_INVERSE = re.compile(r"⁻¹|\^[({]?[-−]1|[-−]1(?![\d.]| ?°)")
_DEGREE = re.compile("[°º˚][CF]|℃")
_ROOT = re.compile(r"\^\{[-−]?\d/\d\}")
_JOINT = re.compile(r" ?(/|∕|per\b) ?|( ?[·⋅∙•*×] ?|[.-])|( ?)")
_SHAPE = re.compile(r"(square|sq\.?|cubic) ")
# After a space and with no negative power, any other is more often a word or a symbol than a further factor.
_FOLLOWERS = re.compile(r"[mcknμ]?m|[mμn]?s|K|kg|mol|N|V|Pa|rad|sr|Ω|[kMG]?eV|J|W|Hz|Mpc|yr|°C")
# UCUM lets no scale with an offset into a compound, where a degree is only a step.
_STEPS = {"Cel": "K", "[degF]": "[degR]"}
_GLUED = ("kg", "km", "cm", "mm", "mol", "rad", "Pa", "eV", "Hz", "W", "J", "N", "K", "V", "A", "C", "g", "m", "s")
# Below a stroke after these, the m is a metre: kg/ms is a viscosity, and W/mK a conductivity.
_GLUED_BELOW = {"kg": "ms", "g": "ms", "W": "mK", "mW": "mK", "kW": "mK"}


class _Factor(NamedTuple):
    code: str
    power: int
    end: int
    printed: str
    raised: bool


def _code(printed: str) -> str | None:
    spelt = printed.replace("\u2126", "Ω").replace("µ", "μ")
    if len(spelt) > 1 and spelt[0] == "μ":
        spelt = "u" + spelt[1:]
    return symbols().get(spelt.replace(" ", "")) or words().get(printed.lower()) or COUNTED.get(printed)


def _unglued(printed: str) -> list[str] | None:
    """`Wm` as W and m."""
    if not printed:
        return []
    for head in _GLUED:
        if printed.startswith(head) and (rest := _unglued(printed[len(head) :])) is not None and head not in rest:
            return [head, *rest]
    return None


def _factors(text: str, at: int, in_compound: bool = False, glued: str | None = None) -> list[_Factor]:
    shape = _SHAPE.match(text, at)
    at = shape.end() if shape else at
    phrase = _PHRASE.match(text, at)
    atom = phrase or _ATOM.match(text, at)
    if atom is None:
        return []
    printed, end = atom[0], atom.end()
    code = PHRASES[printed.lower()] if phrase else _code(printed)
    if printed == "c" and text[:at].endswith("eV/"):
        code = "[c]"
    power, raised = (3 if shape[1] == "cubic" else 2) if shape else 1, None
    if (code not in ("%", "Cel", "'", "''") and printed not in ("°", "º")) or (
        code == "Cel" and _INVERSE.match(text, end)
    ):
        raised = _POWER.match(text, end)
    if raised and raised[4] and _is_range(text, raised, printed):
        raised = None
    if raised:
        digits = {"squared": "2", "cubed": "3"}.get(raised[5]) or raised[raised.lastindex or 0]
        power, end = int(digits.translate(PLAIN_DIGITS)), raised.end()
    elif text[end : end + 1] == "_" or (text[end : end + 1].isdigit() and code not in ("deg", "'", "h", "%")):
        return []
    parts = None
    in_formula = raised or in_compound or glued or text.startswith("/", end)
    if (code is None or "." in code) and len(printed) <= 5 and in_formula:
        parts = _unglued(printed)
    elif (printed == "ms" and power in (-1, -2)) or printed == glued:
        parts = list(printed)
    if parts:
        return [_Factor(part, power if part == parts[-1] else 1, end, part, bool(raised)) for part in parts]
    return [_Factor(code, power, end, printed, bool(raised))] if code else []


def _is_range(text: str, raised: re.Match[str], printed: str) -> bool:
    """In `1 mm-3 mm`, the 3 is no power."""
    return text[raised.end() :].lstrip().startswith(printed) or (len(printed) > 3 and raised[4].strip()[1:] != "1")


def scan_unit(text: str, start: int = 0) -> tuple[str, int] | None:
    """The longest unit that begins at `start` in flat text: its code, and where it ends.

    All that follows a stroke is below it, as in `J/kg K`.
    """
    above: list[_Factor] = []
    below: list[_Factor] = []
    best, at, depth = None, start, 0
    lead = re.compile(r"(?:1 ?)?/ ?|per (?!cent\b)").match(text, at)
    side, at, spaced = (below, lead.end(), False) if lead else (above, at, False)
    for count in range(MAX_FACTORS):
        if text.startswith("(", at) and side is below:
            depth, at = depth + 1, at + 1
        factors = _factors(text, at, glued=_GLUED_BELOW.get(above[-1].code) if above and side is below else None)
        factors = factors or (_factors(text, at, in_compound=True) if side is below else [])
        if not factors or (spaced and not depth and not _carries_on(text, factors[0], (above + below)[-1])):
            break
        side.extend(factors)
        at = factors[-1].end
        if depth and text.startswith(")", at):
            depth, at = depth - 1, at + 1
        if root := _ROOT.match(text, at):
            return annotation(text[start : root.end()]), root.end()
        if not depth and (count or factors[0].printed not in COUNTED):
            best = _written(above, below), at
        joint = _JOINT.match(text, at)
        assert joint is not None
        is_joined = joint[0] or factors[-1].raised or (side is below and _DEGREE.match(text, at))
        if not joint[1] and (factors[-1].code == "%" or not is_joined):
            break
        side, at, spaced = (below if joint[1] else side), joint.end(), joint[0] in (" ", "-", ".")
    return best


def _carries_on(text: str, factor: _Factor, previous: _Factor) -> bool:
    is_next_symbol = len(factor.printed) == 1 and not factor.raised and re.compile(" ?[=≈]").match(text, factor.end)
    if is_next_symbol or re.compile(r"-[a-z]{3}|['’]\w").match(text, factor.end) or factor.code == previous.code:
        return False
    if previous.printed in ("in", "as", "us"):
        return False
    if factor.power < 0:
        return True
    is_follower = _FOLLOWERS.fullmatch(factor.printed) or (factor.raised and factor.printed in symbols())
    return bool(is_follower) and previous.printed in symbols() and previous.code != "deg"


def _written(above: list[_Factor], below: list[_Factor]) -> str:
    if not below and len(above) == 1 and above[0].power == 1:
        return above[0].code
    above, below = ([f._replace(code=_STEPS.get(f.code, f.code)) for f in side] for side in (above, below))
    top = ".".join(_raised(factor.code, factor.power) for factor in above).replace("./", "/")
    # A negative power below a stroke is a slip of the pen: km/s Mpc⁻¹.
    bottom = ".".join(_raised(factor.code, abs(factor.power)) for factor in below).replace("./", "/")
    if not bottom:
        return top
    return f"{top}/({bottom.replace('/', '1/', bottom[0] == '/')})" if re.search("[./]", bottom) else f"{top}/{bottom}"


def _raised(code: str, power: int) -> str:
    if power == 1:
        return code
    written = []
    for term in terms(code):
        total = term.power * power
        if term.atom and not term.atom.isdigit():
            written.append(f".{term.prefix}{term.atom}{total if total != 1 else ''}")
        else:  # numbers and annotations take no exponent
            written += [("." if total > 0 else "/") + (term.atom or f"{{{term.annotation}}}")] * abs(total)
    return "".join(written).removeprefix(".") or "1"


def annotation(printed: str) -> str:
    """A valid code for a unit that we don't know."""
    plain = re.sub("[⁻⁺]?[⁰¹²³⁴-⁹]+", lambda power: "^" + power[0].translate(PLAIN_DIGITS), printed.strip())
    plain = re.sub("[{}]", "", plain.replace(" ", "_").replace("μ", "u").replace("µ", "u").replace("−", "-"))
    return "{" + re.sub(r"[^!-~]", lambda sign: f"U+{ord(sign[0]):04X}", plain) + "}"


@lru_cache(maxsize=4096)
def read_unit(printed: str) -> str | None:
    """The UCUM code of a unit in plain text, Unicode or LaTeX; `1` for none, and None if it isn't wholly a unit."""
    latex = re.sub(r"(\\[a-z]+)\$", r"\1 ", printed).replace("$", "")
    text = flatten_maths(latex).text if re.search(r"[\\${]", printed) else printed
    text = " ".join(text.split())
    if text in ("", "1", "-", "–", "—", "−") or text.lower() in ("dimensionless", "unitless", "none"):
        return "1"
    if text == "a":
        return "a"
    for candidate in (text, text.rstrip("."), re.sub(r"^[(\[](.*)[)\]]$", r"\1", text).strip()):
        # Nothing but a unit is here, so a space can only be a product.
        for spelt in (candidate, re.sub(r"(?<=[\w)]) (?=\w)", "·", candidate)):
            if (found := scan_unit(spelt)) and found[1] == len(spelt):
                return found[0]
    is_code = re.search(r"[.\[{]|^(?:Cel|Ao)$|\d$", printed) and not printed[0].isdigit() and is_valid(printed)
    return printed if is_code else None
