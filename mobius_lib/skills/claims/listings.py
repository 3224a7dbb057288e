"""Constants that a code listing assigns: `k = 2.5`, `a, b = 1, 2`, `gamma <- 0.1  # 1/s`."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from mobius_lib.maths.names import plain_name
from mobius_lib.text.values.stated import Quantity, StatedValue
from mobius_lib.text.values.symbols import subscripted
from mobius_lib.units import read_unit

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eEdD][-+−]?[0-9]{1,3})?[fL]?"
_FACTOR = rf"(?:(?:\w+\.)?(?:pi|PI|M_PI)\b|{_NUMBER}(?: *(?:\*\*|\^) *-?[0-9]{{1,2}})?)"
_IN_DEGREES = rf"(?:\w+\.)?(?:radians|deg2rad) *\( *[-+−]? ?{_NUMBER} *\)"
_VALUE = rf"(?:{_IN_DEGREES}|[-+−]? ?{_FACTOR}(?: *[*/∗] *{_FACTOR})*)"
_NAME = r"""(?:\w+\[['"‘’]\w+['"‘’]\]|[^\W\d]\w*(?:\[0\]|\(1\))?)"""
_ASSIGNMENT = re.compile(
    rf"(?<![\w\]%])(?P<names>{_NAME}(?: *, *{_NAME})*)(?:: *\w+)? *(?:=|<[-−]|:=) *"
    rf"(?P<values>{_VALUE}(?: *, *{_VALUE})*)"
    r"(?= *(?:[;,)}\]#%!\"”]|//|/\*|$))"
)
_COMMENT = re.compile(r"""(?:#|//|%|!|/\*| ["”]) *(.*?)(?:\*/|["”];?)? *$""")
_CONTROL = re.compile(r"\s*(?:[0-9]+\s+)?(?:for|if|elif|while|do|assert|print\w*)\b", re.IGNORECASE)
_DRAWING = re.compile(
    r"plt\.|\bax\w*\.|\bfig\w*\.|plot|geom_|theme|legend|label|linewidth|scatter|contour|imshow|figsize|fontsize"
)
# A name after an open bracket is an argument; those of these calls are a model's values.
_VALUE_CALL = re.compile(r"(?:\b(?:c|list|dict|def \w+|parameter)|param\w*) *\($", re.IGNORECASE)
_BOUNDS_CALL = re.compile(r"(?i)\b(?:lower|upper|[lu]b|min|max|scale|sd|priors?|\w*bounds?) *(?:=|<[-−])[ 1/]*\w+ *\($")
_STATE_CALL = re.compile(
    r"(?:(?:\w?> )?\s*(?:[a-zA-Z]_?0|\w?ini|state|start\w*)|.*\b\w?init[\w.]*|.*\b(?:ode|lsoda) *\(y)"
    r" *(?:=|<[-−]) *(?:c|list|dict) *\($"
)
"""Its arguments are the starts, as in `y0 <- c(S = 99, I = 1)`."""


_OTHER_FORMS = re.compile(r"""['"‘’“”]([^\W\d]\w*)['"‘’“”] *:|([^\W\d]\w*) *=>|#define +(\w+) """)
"""Of giving a name its value: in a dictionary, as a pair, or as a macro."""


def read_listing(text: str) -> Iterator[StatedValue]:
    text = _OTHER_FORMS.sub(lambda form: f"{form[form.lastindex or 0]}=".rjust(len(form[0])), text)
    for line in re.finditer(r"[^\n]{1,400}", text):
        if _CONTROL.match(line[0]) or _DRAWING.search(line[0]):
            continue
        comment = _COMMENT.search(line[0])
        for assignment in _ASSIGNMENT.finditer(text, line.start(), line.end()):
            before = text[line.start() : assignment.start()]
            if comment and len(before) > comment.start():
                break
            call = _open_call(text, assignment.start())
            if _DRAWING.search(call) or _BOUNDS_CALL.search(call):
                continue
            is_argument = bool(call) and not _VALUE_CALL.search(call)
            for value in _assigned(text, assignment, comment[1] if comment else "", is_argument):
                yield replace(value, symbol=f"{value.symbol}(0)") if _STATE_CALL.match(call) else value


def _open_call(text: str, at: int) -> str:
    """The start of the call whose arguments `at` stands in, up to its bracket, which may be some lines back."""
    depth = 0
    for bracket in reversed(list(re.compile(r"[()]").finditer(text, max(0, at - 500), at))):
        depth += 1 if bracket[0] == ")" else -1
        if depth < 0:
            return text[text.rfind("\n", 0, bracket.start()) + 1 : bracket.end()]
    return ""


def _assigned(text: str, assignment: re.Match[str], comment: str, is_argument: bool) -> Iterator[StatedValue]:
    values = list(re.compile(_VALUE).finditer(text, *assignment.span("values")))
    targets = assignment["names"].split(",")[-len(values) :]
    names = [re.findall(r"[^\W\d]\w*|(?<=['\"‘’])\w+", target)[-1] for target in targets]
    if len(names) != len(values):
        return
    if names == ["default"]:
        line = text[text.rfind("\n", 0, assignment.start()) + 1 : assignment.start()]
        names = re.findall(r"--(\w+)", line)[:1]
        if not names:
            return
    code, printed = _unit_in(comment) if len(values) == 1 else ("1", "")
    described = " ".join(re.findall(r"[A-Za-z][\w-]+", re.split(r"[(\[,]", comment)[0])[:4]).lower()
    # Where `u(2)` is set too, `u(1)` is a place in a vector, and not the first of a series.
    firsts = {name for name, target in zip(names, targets, strict=False) if target.endswith(("[0]", "(1)"))}
    if any(re.search(rf"\b{name}(?:\[1\]|\(2\)) *=", text) for name in firsts):
        return
    for name, found in zip(names, values, strict=True):
        value, digits = _worked_out(found[0]), found[0].strip()
        if value is None or (is_argument and value in (0, 1, -1)) or (name in "ijk" and digits in ("0", "1")):
            continue
        quantity = Quantity(found.end() - len(digits), found.end(), value, code, printed, digits)
        symbol = plain_name(name) if len(name) == 1 else subscripted(name)
        symbol = f"{symbol}(0)" if symbol and name in firsts else symbol
        label = described if described and described != printed.lower() else None
        yield StatedValue(quantity, assignment.start(), "=", symbol, label, confidence=0.5 if is_argument else 0.7)


def _unit_in(comment: str) -> tuple[str, str]:
    """ "# m/s", "# length (m)", "# mass in kg" """
    tail = re.search(r"(?:[(\[]([^()\[\]]+)[)\]]|(?:\bin|,) (\S+))\.? *$", comment)
    printed = (tail[1] or tail[2]) if tail else comment
    code = read_unit(printed) if (printed and " " not in printed.strip()) or tail else None
    return (code, printed) if code and code != "1" else ("1", "")


def _worked_out(printed: str) -> float | None:
    printed = printed.replace("−", "-").replace("∗", "*").replace(" ", "").replace("**", "^")
    if printed.endswith(")"):
        return _worked_out(printed[printed.index("(") + 1 : -1] + "*pi/180")
    value = -1.0 if printed.startswith("-") else 1.0
    try:
        for operator, factor in re.findall(r"([*/]?)([^*/]+)", printed.lstrip("+-")):
            base, _, power = factor.partition("^")
            number = math.pi if base.lower().endswith("pi") else float(re.sub("[dD]", "e", base.rstrip("fL")))
            number **= int(power or 1)
            value = value / number if operator == "/" else value * number
    except ArithmeticError:
        return None
    return value or 0.0 if math.isfinite(value) else None
