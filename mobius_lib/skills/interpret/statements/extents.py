"""How far a run goes: "until t = 10", "for 3 s", "4000 steps of 0.01", "five periods"."""

import re
from collections.abc import Iterator

from mobius_lib.artifacts.statements import Extent
from mobius_lib.text.maths import find_maths
from mobius_lib.text.values.spelt import spelt_numbers

from .quantities import has_unit, in_si, is_time, typed, written
from .wording import Number, Wording

SNAPSHOT = "snapshot"
"""What the last time at which a field is shown is an extent of."""
STEP_NAMES = ("Delta_t", "dt", "delta_t")
UNNAMED = ""
"""The axis of a figure's range that only its unit can place."""


def read_extents(wording: Wording) -> Iterator[Extent]:
    """The interval in which a pulse is on, or in which one piece of a law holds, is no extent.

    Nor is the time that a computer took.
    """
    if wording.numbers and wording.find("machine_time"):
        return
    pieces = [maths for maths in find_maths(wording.sentence.text) if "cases" in maths.latex]
    for number, following in zip(wording.numbers, [*wording.numbers[1:], None], strict=False):
        extent = _limits(number, following, wording) or _length(number, wording) or _moment(number, wording)
        is_a_piece = any(maths.start < number.assignment.start < maths.end for maths in pieces)
        if (
            extent
            and not is_a_piece
            and (extent.is_run or not wording.find("change"))
            and not (extent.kind == "duration" and wording.find("afterwards"))
        ):
            yield extent
    yield from _snapshots(wording)
    for count, start, end in spelt_numbers(wording.text) if wording.find("running") else ():
        if extent := _count(written(count), start, end, wording):
            yield extent


def _snapshots(wording: Wording) -> Iterator[Extent]:
    """A figure of profiles "at t = 1, 5 and 20" is run to the last."""
    times: list[Number] = []
    for number in wording.numbers if wording.sentence.kind == "caption" else ():
        value, before = number.assignment, wording.before(number)
        is_listed = (
            bool(times) and re.fullmatch(r"(?: ?\([^()]*\))?,? ?(?:and )?", before) and value.name in ("t", None)
        )
        is_first = value.name == "t" or (not value.name and wording.cues.ends("at_times", before))
        times += [number] if value.relation == "=" and (is_listed or is_first) else []
    last = max(times, key=lambda number: in_si(number.assignment), default=None)
    if last and in_si(last.assignment) > 0 and not wording.find("change"):
        yield Extent(**wording.place(last.start, last.end), kind="limits", of=SNAPSHOT, last=typed(last.assignment))


def _moment(number: Number, wording: Wording) -> Extent | None:
    value = number.assignment
    is_placed = re.search(r"(?i)\b(?:at|from)(?: time)? $", wording.before(number))
    if value.name not in ("t", "tau") or value.relation != "=" or not value.value or not is_placed:
        return None
    is_start = value.is_initial and not wording.find("change")
    place, time = wording.place(number.start, number.end), typed(value)
    return Extent(**place, kind="moment", axis=value.name, first=time, last=time, is_run=is_start)


def _limits(number: Number, following: Number | None, wording: Wording) -> Extent | None:
    near, cues, before = number.assignment, wording.cues, wording.before(number)
    is_run_for = is_time(near.unit) and not near.called and cues.has("running", wording.text[: number.lead])
    is_bracketed = bool(following and cues.ends("solved_on", before) and wording.after(number).strip() == ",")
    is_timed = is_run_for or is_bracketed or cues.ends("time_word", before)
    if not near.name and not is_timed and not (near.figures and has_unit(near.unit)):
        return None
    if near.relation == "range" and near.upper is not None:
        last = written(near.upper, near.unit)
    elif following and (is_bracketed or _runs_to(number, following, wording)):
        last = typed(following.assignment)
    else:
        return None
    is_run = cues.has("running", wording.text) or wording.sentence.kind == "caption"
    place = wording.place(number.start, number.end)
    if not near.name and not is_timed:
        return Extent(**place, kind="limits", axis=UNNAMED, first=typed(near), last=last)
    is_solved = cues.has("solving", wording.text) and not cues.has("viewing", before[-30:]) and not place["figures"]
    return Extent(
        **place, kind="limits", axis=near.name, first=typed(near), last=last, is_run=is_run, is_window=not is_solved
    )


def _runs_to(number: Number, following: Number, wording: Wording) -> bool:
    """As in "from t = 2 to t = 6"."""
    opening = re.search(r"(?i)\b(from|between) $", wording.before(number))
    joints = ("and",) if opening and opening[1] == "between" else ("to", "until", "up to", "till", "through")
    is_same = following.assignment.name in (None, number.assignment.name)
    return bool(opening) and is_same and wording.after(number).strip() in joints


def _length(number: Number, wording: Wording) -> Extent | None:
    value, cues = number.assignment, wording.cues
    before, lead = wording.before(number), wording.text[: number.lead]
    if value.value <= 0 or value.relation not in ("=", "~", "<=", "<"):
        return None
    is_next_item = value.name and wording.text.startswith(",", number.end)
    if not is_next_item and (counted := _count(typed(value), number.lead, number.end, wording)):
        return counted
    place = wording.place(number.start, number.end)
    if value.name and cues.ends("until", before):
        is_run = not cues.has("change", wording.text) or cues.has("running", re.split("[;,]", lead)[-1])
        is_run = is_run and not cues.has("change", before[-20:])
        return Extent(**place, kind="limits", axis=value.name, last=typed(value), is_run=is_run)
    is_timed = is_time(value.unit) or cues.opens("time_units", wording.after(number))
    is_stepped = any(other.assignment.name in STEP_NAMES for other in wording.numbers)
    if value.name == "T" and (is_stepped or cues.ends("run_length", lead[-120:])) and (is_timed or value.unit == "1"):
        return Extent(**place, kind="limits", axis="T", last=typed(value))
    if cues.has("total_time", value.called) or (is_timed and _is_run_length(lead, wording.after(number), wording)):
        is_end = cues.ends("until", before) or cues.has("final", value.called)
        return Extent(**place, kind="limits" if is_end else "duration", last=typed(value))
    return None


def _is_run_length(lead: str, after: str, wording: Wording) -> bool:
    if wording.sentence.kind == "caption" and wording.cues.ends("shown_over", lead):
        return True
    return bool(wording.cues.ends("run_length", lead[-120:]) or wording.cues.opens("run_after", after))


def _count(count: str, start: int, end: int, wording: Wording) -> Extent | None:
    cues, after, lead = wording.cues, wording.text[end:], wording.text[:start]
    is_run = (
        cues.has("running", wording.text)
        or wording.sentence.kind == "caption"
        or re.match(r" (?:time )?steps of", after)
    )
    if not is_run or cues.ends("not_a_span", lead):
        return None
    is_repeated = re.search(r"(?:iterat|appl)\w+ (?:\w+ ){0,2}$", lead) and re.match(" times", after)
    if steps := cues.opens("iterations", after) or is_repeated:
        sizes = [n for n in wording.numbers if n.start != start and cues.ends("step_size", wording.text[: n.lead])]
        size = typed(sizes[0].assignment) if sizes else ""
        if not size and not is_repeated and re.fullmatch(r"\d", count) and wording.sentence.kind == "caption":
            return None  # So few are the steps of a staircase, or of a method.
        return Extent(**wording.place(start, end + steps.end()), kind="steps", last=count, of=size)
    if (cycles := cues.opens("cycles", after)) and _is_run_length(lead, after[cycles.end() + 1 :], wording):
        return Extent(**wording.place(start, end + cycles.end()), kind="periods", last=count, of=after[:50].strip())
    return None
