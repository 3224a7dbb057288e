"""What a code listing says of a run besides its constants: its starts as an array, and its span."""

import re
from collections.abc import Iterator
from typing import Any

from mobius_lib.artifacts.statements import Condition, Extent, Sentence

from .quantities import written

DIGITS = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?"
_LINE = r"(?m)^[^#%\n]{0,70}?\b"
_ARRAY = rf"(?:c|(?:\w+\.)?array)?[(\[]{{1,2}} *({DIGITS}(?:[,; ] *{DIGITS})+) *[)\]]"
_SOLVER = r"(?:solve_ivp|ode\d+\w?) *\([@\w.]+, *"
_STATE_ARRAY = re.compile(
    rf"{_LINE}(?:(?i:[a-z]_?0|state_?0|\w?ini|\w*init\w*|ics?|start\w*) *(?:=|<-) *"
    rf"|odeint *\([\w.]+, *|(?:ode|lsoda) *\((?:y *= *)?|{_SOLVER}(?:\w+|[(\[][^()\[\]]+[)\]]), *){_ARRAY}"
)
_TIMES = r"(?i:t|ts|times?|t_?(?:span|eval|range|vec|list|points|grid)) *(?:=|<-) *"
_SPAN = re.compile(
    rf"{_LINE}(?:{_TIMES}(?:\w+\.)?(?:linspace|arange|seq|range|LinRange)"
    rf" *\( *(?:from *= *)?0\.?0?, *(?:to *= *)?({DIGITS}) *[,)]"
    rf"|(?:{_TIMES}|{_SOLVER})[(\[] *0\.?0?[, ] *({DIGITS}) *[)\]]|{_TIMES}[(\[]?0\.?0?:[\w.]+:({DIGITS})[;)\]\s])"
)


def read_state_arrays(listing: Sentence) -> Iterator[Condition]:
    """From `y0 = [1, 0]`, or the same in a solver's call, which doesn't say what each place holds."""
    for array in _STATE_ARRAY.finditer(listing.text.replace("−", "-")):
        values = [written(float(digits)) for digits in re.findall(DIGITS, array[1])]
        yield Condition(**_place(listing, array), kind="point", values=values, is_cued=False)


def read_listed_spans(listing: Sentence) -> Iterator[Extent]:
    """From `t = linspace(0, 50, 500)`, `tspan = [0 50]` and `t = 0:0.1:50`."""
    for span in _SPAN.finditer(f"{listing.text}\n".replace("−", "-")):
        last = written(float(span[span.lastindex or 0]))
        yield Extent(**_place(listing, span), kind="limits", first="0", last=last, is_run=False)


def _place(listing: Sentence, found: re.Match[str]) -> dict[str, Any]:
    place = {"order": listing.order, "scope": listing.scope, "source": listing.source}
    return place | {"start": found.start(), "end": min(found.end(), len(listing.text))}
