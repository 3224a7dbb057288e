"""The numbers that `claims` found, each placed in its sentence, with its stance and the run that it belongs to."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import Any

from mobius_lib.artifacts.base import Source
from mobius_lib.artifacts.claims import Claim
from mobius_lib.artifacts.statements import Assignment, distance, section_of

from .indirect import read_sides
from .naming import name_by_position
from .outline import Passage
from .references import figures_at, whole_figure
from .wording import LONGEST_ITEM, Number, Wording

_OF_A_TEST = ("r", "R", "rho", "p", "P", "n", "N", "t", "F", "U", "z", "d")
_NEXT_IN_LIST = re.compile(r",? (?:and |or )?\([a-l]\) | ?[(\[][^()=]{1,30}[)\]](?:, |,? and |,? or )")
_FIRST_PANEL = re.compile(r" ?(?:=|:|equal to|of|is|set to) ?\(a\) $")
_VARIED_FROM = re.compile(r" (?:(?:is |was )?(?:go|vari|vary|rang|increas|decreas|rais|swept|run)\w* |\w+ly )from $")
_POINT = re.compile(r"= ?\((?:[-−\d.]+, ?)+[-−\d.]+\)")
_CHOOSES_A_PIECE = re.compile(r"\\begin\{cases\}(?:(?!\\end\{cases\}).)*&(?:(?!\\end\{cases\}|\\\\).)*$")
_AFTER_THE_PANELS = re.compile(r"[,;] (?:all |both |each )?(?:for|with|at|using|when|where)\b")


def place_claims(claims: list[Claim], passages: list[Passage], wordings: list[Wording]) -> None:
    """Gives each wording its numbers."""
    by_block: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        by_block[claim.block_id].append(claim)
    for passage, wording in zip(passages, wordings, strict=True):
        for claim, start in _claims_in(passage, by_block):
            wording.add(_assignment(claim, start, wording))
        starts = [number.assignment.start for number in wording.numbers]
        for number in wording.numbers:
            number.assignment.figures = figures_at(wording.sentence, number.assignment.start, starts)
            if wording.sentence.kind not in ("table", "listing"):
                _read_in_context(number, wording)
        for further in list(read_sides(wording)) if wording.sentence.kind != "listing" else ():
            wording.add(further)
        name_by_position(wording)
        _share_among_panels(wording)
        _mark_former_values(wording)
    _mark_replaced(wordings)
    _mark_items(wordings)


def _claims_in(passage: Passage, by_block: dict[str, list[Claim]]) -> list[tuple[Claim, int]]:
    """Each with where it stands in the sentence."""
    text = passage.sentence.text
    if passage.row is not None:
        cells, claims = text.split("\t"), by_block[passage.blocks[0][1].id]
        columns = ((claim, claim.cell[1]) for claim in claims if claim.cell and claim.cell[0] == passage.row)
        return [(claim, sum(len(cell) + 1 for cell in cells[:column])) for claim, column in columns]
    placed = ((claim, at + claim.start) for at, block in passage.blocks for claim in by_block[block.id])
    return [(claim, start) for claim, start in placed if 0 <= start < len(text)]


def _assignment(claim: Claim, start: int, wording: Wording) -> Assignment:
    sentence = wording.sentence
    # A caption that names another work, as a replication's do, still gives its own figure's values.
    is_adopted = sentence.kind == "caption" or wording.cues.has("adopts_too", sentence.text)
    is_borrowed = claim.claim_type == "cited" and not is_adopted
    is_difference = claim.unit_ucum == "Cel" and claim.value_si == claim.value
    role: Any = "parameter" if claim.claim_type == "cited" else claim.claim_type
    return Assignment(
        order=sentence.order,
        start=start,
        end=min(start + claim.end - claim.start, len(sentence.text)),
        scope=sentence.scope,
        stance="cited" if is_borrowed else sentence.stance_at(start),
        source=Source(page=claim.page, bbox=claim.bbox, quote=claim.source_quote, claim_id=claim.id),
        name=claim.symbol,
        called=" of ".join(filter(None, [claim.name, claim.owner])),
        value=claim.value,
        unit="K" if is_difference else claim.unit_ucum,
        upper=claim.value_upper,
        relation=claim.relation,
        role=role,
        is_initial=sentence.kind == "listing" and (claim.symbol or "").endswith("(0)"),
    )


def _read_in_context(number: Number, wording: Wording) -> None:
    assignment, cues = number.assignment, wording.cues
    lead, after = wording.text[: number.lead], wording.after(number)
    if assignment.name is None:
        _name_by_context(number, wording)
    elif assignment.name in _OF_A_TEST and wording.find("tests"):
        assignment.name, assignment.role = None, "result"
    if assignment.unit == "Cel" and cues.opens("relative_to", after):
        assignment.unit = "K"
    is_listed = re.fullmatch(r",? ?(?:and |or )?", wording.before(number)) and number.lead == number.start
    is_listed = is_listed and not any(
        point.start() < number.start < point.end() for point in _POINT.finditer(wording.text)
    )
    assignment.is_case = bool(is_listed or cues.has("case", re.split(cues.pattern("turn"), lead)[-1]))
    assignment.is_adopted = cues.has("adopted", lead) or cues.has("adopted_after", after)
    if cues.has("replaces_after", after):
        assignment.is_adopted, assignment.role = True, "parameter"
    is_led = wording.is_of_the_start(number.lead)
    ends = (point.end() for point in _POINT.finditer(wording.text) if point.start() < number.start < point.end())
    rest = re.split(r"[;)]", wording.text[next(ends, number.end) :])[0]
    is_followed = (cue := cues.pattern("start_after").search(rest)) and not cues.has("turn", rest[: cue.start()])
    is_limit = cues.ends("limit_case", lead) or cues.has("reduction", wording.text[number.end :])
    if assignment.value == 0 and is_limit and assignment.stance == "asserted" and not assignment.figures:
        assignment.stance = "asserted" if is_led else "hypothetical"
    assignment.is_initial = bool(is_led or is_followed)
    if assignment.stance == "asserted" and _CHOOSES_A_PIECE.search(wording.sentence.text, 0, assignment.start):
        assignment.stance = "hypothetical"


def _name_by_context(number: Number, wording: Wording) -> None:
    """Names the second number in "k = 2 should read 3" and "k = (a) 2, (b) 3", and the first in "k is not 2"."""
    assignment, before = number.assignment, wording.before(number)
    earlier = [other.assignment for other in wording.numbers if other.end <= number.lead]
    if re.search(r" (?:is|was) (?:not|no longer) $", before):
        named = [name for name, _, end in wording.symbols if 0 <= number.lead - end < 16]
        assignment.name = named[-1] if named else None
    elif earlier and number.lead == number.start and wording.cues.ends("corrected_to", before):
        last = earlier[-1]
        assignment.name, assignment.called = last.name, last.called
        assignment.unit = last.unit if assignment.unit == "1" else assignment.unit
        assignment.stance, assignment.role = "asserted", "parameter"
        last.stance = "superseded" if last.stance == "asserted" else last.stance
    elif (
        earlier and earlier[-1].name and _NEXT_IN_LIST.fullmatch(before) and assignment.unit in ("1", earlier[-1].unit)
    ):
        assignment.name, assignment.unit = earlier[-1].name, earlier[-1].unit
    elif opening := _FIRST_PANEL.search(before) or _VARIED_FROM.search(before):
        at = number.lead - len(opening[0])
        assignment.name = next((name for name, _, end in wording.symbols if abs(at - end) <= 1), None)


def _share_among_panels(wording: Wording) -> None:
    """Three values for "(a)-(c)" are one for each, and in "(a) x and (b) y, for k = 2" the value is for both."""
    lists: dict[tuple[str, ...], list[Assignment]] = defaultdict(list)
    for value in (number.assignment for number in wording.numbers):
        is_in_turn = len(set(map(whole_figure, value.figures))) == 1 or "respectively" in wording.text
        if value.name and value.relation == "=" and is_in_turn:
            lists[value.name, *value.figures].append(value)
    for (_, *labels), values in lists.items():
        for value, label in zip(values, labels, strict=True) if len(values) == len(labels) else ():
            value.figures = [label]
    marks = [mark for mark in wording.sentence.references if mark.end and not mark.is_loan]
    if wording.sentence.kind != "caption" or len({mark.start for mark in marks}) < 2:
        return
    last = wording.position(marks[-1].start)
    aside = _AFTER_THE_PANELS.search(wording.text, last)
    own = {number.assignment.name for number in wording.numbers if number.start < last}
    for number in wording.numbers if aside and ";" not in wording.text[:last] else ():
        if aside and number.start > aside.start() and number.assignment.name not in own:
            number.assignment.figures = [whole_figure(marks[-1].label)]


def _mark_former_values(wording: Wording) -> None:
    """A figure for which k was "raised from k = 2 to k = 3" is run on 3, and 2 is what the others have."""
    for first, second in pairwise(wording.numbers):
        old, new = first.assignment, second.assignment
        is_changed = wording.cues.ends("changed_from", wording.before(first)) and wording.after(first) == " to "
        if is_changed and old.figures and old.name and old.name == new.name and old.relation == new.relation == "=":
            old.figures, new.role = [], "parameter"


def _mark_items(wordings: list[Wording]) -> None:
    """The items of a list are what its lead-in says: "Initial conditions:", or "We use these parameters:"."""
    lead = ""
    for wording in (wording for wording in wordings if wording.sentence.kind == "paragraph" and len(wording.text) > 1):
        cues, lead = wording.cues, lead if wording.numbers and len(wording.text) < LONGEST_ITEM else ""
        is_of_starts = cues.has("start_table", lead) or bool(cues.ends("start_table", wording.sentence.section))
        for number in wording.numbers:
            value = number.assignment
            value.is_initial |= is_of_starts and not cues.has("later", wording.text[: number.start])
            value.is_adopted |= not value.is_case and value.role != "result" and cues.has("adopted", lead)
        lead = wording.text if wording.text.endswith(":") else lead


def _mark_replaced(wordings: list[Wording]) -> None:
    """A value taken "instead" ends the earlier ones of its section, and one after "but" those of its paragraph."""
    current: dict[tuple[str, str], list[Assignment]] = defaultdict(list)
    for wording in wordings:
        for number in wording.numbers:
            value, cues = number.assignment, wording.cues
            if value.figures or value.stance != "asserted" or not (value.name or value.called):
                continue
            earlier, lead = current[section_of(value.scope), value.name or value.called], wording.text[: number.lead]
            replaces = cues.has("replaces", lead) or cues.has("replaces_after", wording.after(number))
            corrects = cues.has("corrects", lead) and not value.is_case
            for other in (other for other in earlier if other.value != value.value):
                if replaces or (corrects and distance(other.scope, value.scope) <= (not other.is_case)):
                    other.stance, value.role, value.is_adopted = "superseded", "parameter", True
            earlier.append(value)
