"""What the paper says. This is the only layer of `interpret` that reads its sentences."""

import re
from collections import defaultdict
from typing import Any

from mobius_lib.artifacts.claims import Claims
from mobius_lib.artifacts.paper import Paper, TextBody
from mobius_lib.artifacts.plots import Plots
from mobius_lib.artifacts.statements import Gloss, Sentence, Statements
from mobius_lib.text.glosses import noun_phrase, read_glosses, subject_of

from .assignments import place_claims
from .conditions import read_conditions
from .cues import Cues
from .draws import read_draws
from .events import read_events, read_rules
from .extents import read_extents
from .fields import read_field_statements
from .formulae import read_formulae
from .indirect import read_arithmetic, read_ladders, read_matrices, read_multiples, read_unities, turn_rates
from .labels import link_named_cases, mark_curves
from .listings import read_listed_spans, read_state_arrays
from .naming import call_by_glosses, name_by_definitions, name_by_vectors, name_run_on_rows, read_starts_at_symbols
from .observations import read_observations
from .outline import read_passages
from .plots import add_plot
from .stance import mark_stances
from .tables import read_cell_multiples, read_tables
from .variations import read_variations
from .wording import Wording


def read_statements(
    paper: Paper, text: TextBody, claims: Claims, rules: dict[str, Any], plots: Plots | None = None
) -> Statements:
    cues = Cues(rules, "phrases")
    passages = read_passages(paper, text, cues)
    sentences = [passage.sentence for passage in passages]
    mark_stances(sentences, cues)
    wordings = [Wording(sentence, cues) for sentence in sentences]
    place_claims(claims.numerical_claims, passages, wordings)
    glosses = [gloss for sentence in sentences for gloss in _glosses(sentence)]
    glosses += [gloss for wording in wordings if wording.sentence.kind == "table" for gloss in _headings(wording)]
    name_by_vectors(wordings)
    name_run_on_rows(wordings)
    name_by_definitions(wordings, glosses)
    call_by_glosses(wordings, glosses)
    called: dict[str, str] = defaultdict(str)
    for gloss in glosses:
        called[gloss.name] += f"{gloss.phrase}; "
    read_tables(wordings, cues, called.__getitem__)
    turn_rates(wordings, called.__getitem__)
    link_named_cases(wordings, cues)
    mark_curves(wordings)
    prose = [wording for wording in wordings if wording.sentence.kind in ("paragraph", "caption")]
    rows = [wording for wording in wordings if wording.sentence.kind == "table"]
    starts = [row for row in rows if len(row.numbers) == 1 and row.numbers[0].assignment.is_initial]
    statements = Statements(
        sentences=sentences,
        formulae=list(read_formulae(paper, passages, wordings)),
        assignments=[number.assignment for wording in wordings for number in wording.numbers],
        glosses=glosses,
        conditions=[condition for wording in (*prose, *starts) for condition in read_conditions(wording)],
        draws=[draw for wording in prose for draw in read_draws(wording)],
        extents=[extent for wording in prose for extent in read_extents(wording)],
        events=[event for wording in prose for event in read_events(wording)],
        variations=[variation for wording in prose for variation in read_variations(wording)],
        observations=[observation for wording in prose for observation in read_observations(wording)],
        **read_field_statements(wordings),
    )
    for read in (read_multiples, read_arithmetic, read_ladders, read_matrices, read_starts_at_symbols, read_unities):
        statements.assignments += [value for wording in prose for value in read(wording)]
    statements.assignments += [value for row in rows for value in read_cell_multiples(row)]
    for listing in (sentence for sentence in sentences if sentence.kind == "listing"):
        statements.conditions += read_state_arrays(listing)
        statements.extents += read_listed_spans(listing)
    statements.events += read_rules(wordings)
    labels = {figure.id: figure.label or figure.id for figure in paper.figures}
    for plot in plots.plots if plots else ():
        add_plot(plot, labels.get(plot.figure_id, plot.figure_id), statements)
    return statements


def _headings(row: Wording) -> list[Gloss]:
    """What a table calls the symbol of a row that has one value, or none."""
    cells = [cell.strip() for cell in row.sentence.text.split("\t")]
    lone = [name for cell in cells if cell.count("$") == 2 and cell[0] == cell[-1] and (name := subject_of(cell[1:-1]))]
    is_entry = any(cell.startswith("$") for cell in cells[:2]) and not row.cues.opens("column_names", row.text)
    words = [cell for cell in cells[:3] if re.match(r"[^\W\d]{3,}", cell)]
    if (
        not row.numbers
        and len(lone) == 1
        and is_entry
        and words
        and (phrase := noun_phrase(words[0].partition(" (")[0].lower()))
    ):
        return [Gloss(**row.place(0, len(row.text), figures=[]), name=lone[0], phrase=phrase, is_definition=True)]
    values = [number.assignment for number in row.numbers if number.assignment.name and number.assignment.called]
    return [
        Gloss(**row.place(0, len(row.text), figures=[]), name=value.name or "", phrase=phrase, is_definition=True)
        for value in values[: len(row.numbers) == 1]
        if value.called in row.text.lower() and row.symbols and (phrase := noun_phrase(value.called))
    ]


def _glosses(sentence: Sentence) -> list[Gloss]:
    place = {"order": sentence.order, "scope": sentence.scope, "source": sentence.source}
    found = read_glosses(sentence.text) if sentence.kind != "listing" else []
    # In "m the mass, C the drag coefficient", the words before C are m's.
    defined = {gloss.phrase for gloss in found if gloss.is_definition}
    own = (gloss for gloss in found if gloss.is_definition or gloss.phrase not in defined)
    return [Gloss.model_validate(place | vars(gloss)) for gloss in own]
