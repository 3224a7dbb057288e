"""From the ranked systems to the reader's recipe: the best one that compiles, and the others that figures run."""

import copy
import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from mobius_lib.artifacts.labels import cited
from mobius_lib.artifacts.paper import Equation
from mobius_lib.artifacts.physics import CandidateModel
from mobius_lib.artifacts.recipe import Doubt, Line, Recipe, Settings
from mobius_lib.artifacts.statements import distance
from mobius_lib.errors import UsageError
from mobius_lib.maths import forms
from mobius_lib.maths.shapes import has_head

from .account.evidence import scheme_lines
from .account.logs import LEAST_LISTED, labels_of, rival_of
from .allotting import allot
from .compiler.errors import RecipeError, Unsupported
from .compiler.experiment import Compiled, NoModel, compile_experiment
from .compiler.restating import have_the_same_laws
from .reader.closing import SECTION
from .reader.composing import compose, name_of
from .reader.features import is_appended
from .reader.found import Found
from .reader.gathering import as_cited, as_cited_alone, find_systems
from .reader.ranking import Ranked, rank
from .reader.reading import Reading
from .recipe.curves import with_curves_apart
from .recipe.merging import is_complete, merged
from .recipe.shedding import sheds_events

MAX_TRIED = 8
FEW_VALUES = 3
SURE = 0.85
OFTEN = 3
"""Sentences that speak of a thing."""
CLEARLY_BETTER = 2.0
"""A difference of scores."""
_A_RATE = re.compile(r"[^=]{0,40}(?:\\d?dot\{|\\partial_\{?[tz]|(?:d|d\}|\\partial) ?[tz](?:\^\{2\})?\}).*=")


@dataclass
class Chosen:
    ranked: list[Ranked]
    recipe: Recipe = field(default_factory=Recipe)
    best: Ranked | None = None
    confidence: float = 0
    refused: dict[Ranked, Unsupported] = field(default_factory=dict)
    recalled: list[CandidateModel] = field(default_factory=list)
    """The rivals that an earlier run ranked, where this one made no search."""

    def rivals(self, reading: Reading) -> list[CandidateModel]:
        return self.recalled or [rival_of(entry.found, reading) for entry in self.others if entry.score >= LEAST_LISTED]

    @property
    def blocking(self) -> Ranked | None:
        """The best system that is a model, though no solver takes it."""
        return next((ranked for ranked, why in self.refused.items() if not isinstance(why, NoModel)), None)

    @property
    def others(self) -> list[Ranked]:
        """Those that might be taken instead, each only where it is best printed."""
        prints = {entry.found.form: entry for entry in self.ranked[::-1] if entry not in self.refused}
        taken = self.best.found.form if self.best else None
        return [entry for entry in self.ranked if prints.get(entry.found.form) is entry and entry.found.form != taken]


def choose(reading: Reading) -> Chosen:
    """A few values, or any for a named figure, adjust the paper's own run if it takes them. More may choose another."""
    if not reading.given or is_complete(reading.user) or (len(reading.given) > FEW_VALUES and not reading.user.figure):
        return _choose(reading)
    unaided = copy.copy(reading)
    unaided.given, unaided.warnings = {}, []
    kept = _choose(unaided)
    adjusted = _adjusted(kept, reading)
    if adjusted and not adjusted.doubts:
        reading.warnings += unaided.warnings
        return kept
    aided = _choose(reading)
    is_alike = adjusted and (own := _adjusted(aided, reading)) and own.equations == adjusted.equations
    return kept if adjusted and not is_alike else aided


def _adjusted(chosen: Chosen, reading: Reading) -> Compiled | None:
    """The user's experiment, if it lacks nothing and has a use for all that they gave."""
    with suppress(UsageError, Unsupported):
        whole = with_curves_apart(merged(reading.user, chosen.recipe))
        for name in list(whole.experiments)[:1]:
            compiled = compile_experiment(whole, name, reading.catalogue)
            return None if compiled.missing or compiled.unused else compiled
    return None


def _choose(reading: Reading) -> Chosen:
    chosen = Chosen(rank(find_systems(reading), reading))
    if reading.is_led:
        _follow_the_user(chosen, reading)
        return chosen
    for entry in chosen.ranked[:MAX_TRIED]:
        # A side formula must not pass for the model where the real one has no solver.
        is_outshone = chosen.blocking is not None and chosen.blocking.score > entry.score + CLEARLY_BETTER
        if is_outshone or (entry.is_aside and not any(entry.asked)):
            break
        try:
            chosen.recipe, compiled = _tried(entry.found, reading)
        except Unsupported as why:
            chosen.refused[entry] = why
            continue
        if fitting := _fitting_rival(entry, compiled, chosen, reading):
            entry, chosen.recipe, compiled = fitting
        chosen.best = entry = _with_its_rearrangements(entry, compiled, chosen, reading)
        is_weak = _is_undrawn(entry, reading) or _is_upstaged(entry, reading) or _is_a_bare_scheme(entry, reading)
        is_shaky = chosen.blocking or _overlooked(chosen, reading) or is_weak or _is_an_annex(entry, chosen, reading)
        chosen.confidence = min(entry.confidence, 0.6 if is_shaky else 1)
        _add_doubt(chosen, entry, reading)
        _add_other_systems(chosen, entry, not compiled.missing, reading)
        break
    return chosen


def _fitting_rival(
    best: Ranked, own: Compiled, chosen: Chosen, reading: Reading
) -> tuple[Ranked, Recipe, Compiled] | None:
    """A user who sets an axis's limits has described a run. If it doesn't fit the best, it may fit the next."""
    if not reading.limited or not _misfit(own):
        return None
    least = -math.inf if own.unused else best.score - 2 * CLEARLY_BETTER
    others = chosen.ranked[chosen.ranked.index(best) + 1 :]
    rivals = [e for e in others if e.score > least and not e.is_aside and len(e.found.keys) >= len(best.found.keys)]
    for entry in [entry for entry in rivals if not entry.found.missing][: MAX_TRIED // 2]:
        with suppress(Unsupported, RecipeError):
            recipe, compiled = _tried(entry.found, reading)
            if not _misfit(compiled) and not _is_guessed(compiled):
                return entry, recipe, compiled
    return None


def _with_its_rearrangements(best: Ranked, own: Compiled, chosen: Chosen, reading: Reading) -> Ranked:
    """The steps of a derivation are no rivals of its result, where they compile to the same rates."""
    found = best.found
    rivals = [e.found for e in chosen.ranked if e.found.form != found.form and e.found.orders == found.orders != {}]
    alike = []
    for rival in rivals[: MAX_TRIED // 2] if best.confidence < SURE else ():
        with suppress(Unsupported, RecipeError):
            if set(rival.constants) == set(found.constants) and have_the_same_laws(
                own.draft, _tried(rival.copy(), reading)[1].draft
            ):
                alike.append(rival)
    if not alike:
        return best
    for rival in alike:
        rival.form = found.form
    pooled = next(entry for entry in rank([e.found for e in chosen.ranked], reading) if entry.found is found)
    chosen.ranked = [pooled if entry is best else entry for entry in chosen.ranked]
    return pooled


def _misfit(compiled: Compiled) -> float:
    """Lines of the user's that it has no use for count most, then values that it lacks, then starts that it adds."""
    adds_a_start = _is_guessed(compiled) and bool(compiled.draft.problem.started)
    return len(compiled.unused) + bool(compiled.missing) / 2 + adds_a_start / 4


def _is_guessed(compiled: Compiled) -> bool:
    return any(start.origin == "default" for start in compiled.model.starts)


def _follow_the_user(chosen: Chosen, reading: Reading) -> None:
    """Of the readings of their equations, the first that leaves fewest of their lines unused."""
    ranked = [entry for entry in chosen.ranked if entry.asked[0] == chosen.ranked[0].asked[0]][: MAX_TRIED - 1]
    for last in filter(None, (as_cited(reading), as_cited_alone(reading) if reading.given else None)):
        ranked.append(Ranked(last, {}, 0, (len(last.equation_ids & {r.equation.id for r in last.relations}), 0), 1))
    chosen.ranked, chosen.confidence = ranked, 1
    least, mistakes = math.inf, []
    for entry in ranked:
        try:
            recipe, compiled = _compiled(entry.found, reading)
        except Unsupported as why:
            chosen.refused |= {} if chosen.best else {entry: why}
            continue
        except RecipeError as mistake:
            mistakes.append(mistake)
            continue
        if (idle := _misfit(compiled)) < least and (chosen.best is None or not compiled.missing):
            chosen.best, chosen.recipe, least = entry, recipe, idle
        if not least:
            break
    if mistakes and (chosen.best is None or least >= 1):
        raise mistakes[0]


def _tried(found: Found, reading: Reading, is_primary: bool = True) -> tuple[Recipe, Compiled]:
    """Its recipe, once the compiler has shown that it can be run."""
    recipe, compiled = _compiled(found, reading, is_primary)
    _refuse_mere_forms(compiled)
    return recipe, compiled


def _compiled(found: Found, reading: Reading, is_primary: bool = True) -> tuple[Recipe, Compiled]:
    name = name_of(found, reading)
    experiments = compose(found, name, reading, is_primary)
    if found.orders or len(found.axes) > 1:
        lines = scheme_lines(found.system, found.axes, reading.scope(found.laws[0]), reading)
        is_solved = any(has_head(law.sides, forms.diff) for law in found.relations) or "derived" in found.marks
        found.system.scheme = (lines if is_solved else {}) | found.system.scheme
    recipe = Recipe(systems={name: found.system}, experiments=experiments)
    user = reading.user if is_primary and not is_complete(reading.user) else Recipe()
    trial = user.model_copy(update={"figure": None, "primary": None, "systems": {}, "experiments": {}})
    while True:
        whole = with_curves_apart(merged(trial, recipe))
        try:
            compiled = compile_experiment(whole, next(iter(whole.experiments)), reading.catalogue)
            is_described = (
                reading.is_led and reading.limited and compiled.draft.problem.names.isdisjoint(compiled.missing)
            )
            parts = (found.system, *experiments.values()) if is_described else ()
            if not [part for part in parts if sheds_events(part, compiled.missing)]:
                return recipe, compiled
        except RecipeError as error:
            if error.line.origin == "user" if error.line else reading.is_led:
                raise
            parts = (found.system, *experiments.values())
            if error.line is None or not [part for part in parts if _gives_up(error.line, part)]:
                raise Unsupported(str(error).rstrip(".")) from error


def _gives_up(line: Line, settings: Settings) -> bool:
    """A value that we misread must not cost the paper its model. Without it, it is asked for or guessed."""
    keys = [key for key, own in settings.set.items() if own == line]
    settings.set = {key: own for key, own in settings.set.items() if key not in keys}
    return bool(keys)


def _refuse_mere_forms(compiled: Compiled) -> None:
    """dx/dt = f(x, t) is a form, and dx/dt = 0 a condition."""
    model, resolve = compiled.model, compiled.draft.resolve
    if model.laws and all(law.rhs == "0" for law in model.laws) and model.starts:
        raise NoModel("nothing changes in it")
    states = {variable.name for variable in model.variables}
    for key in (key for key in compiled.missing if key in resolve.functions.values()):
        arguments = set(key.partition("(")[2].rstrip(")").split(","))
        if not model.values() and (arguments & states or not model.starts):
            raise NoModel(f"it is a general form: the paper doesn't say what {key.partition('(')[0]} is")


def _is_undrawn(entry: Ranked, reading: Reading) -> bool:
    """Whether it is a formula that nothing ties to any of the paper's figures, which must then show something else."""
    is_tied = entry.features.keys() & {"shown", "plotted", "taken"} or {"cited", "solved"} <= entry.features.keys()
    return "formula" in entry.features and len(reading.paper.figures) > 1 and not is_tied


def _is_upstaged(entry: Ranked, reading: Reading) -> bool:
    """Whether it is a formula, in a paper whose results come from a simulation that it doesn't print."""
    if "formula" not in entry.features:
        return False
    return sum(reading.cues.has("simulation", sentence.text) for sentence in reading.statements.sentences) >= OFTEN


def _is_a_bare_scheme(entry: Ranked, reading: Reading) -> bool:
    """Whether it is a method's general step, whose force we took from a formula that stands elsewhere."""
    found = entry.found
    displays = (name for name in found.equation_ids if name in reading.equations and reading.equations[name].display)
    is_apart = any(distance(reading.scope(name), reading.scope(found.laws[0])) > SECTION for name in displays)
    return "scheme" in found.marks and is_apart


def _is_an_annex(entry: Ranked, chosen: Chosen, reading: Reading) -> bool:
    """Whether it stands in an appendix, though the paper's body has a system of rates."""
    others = (other.found for other in chosen.ranked if other.found.orders and other.score > 0)
    return is_appended(entry.found, reading) and not all(is_appended(other, reading) for other in others)


def _overlooked(chosen: Chosen, reading: Reading) -> Equation | None:
    """A displayed rate in t or z that is part of no system. The ranking never weighed it, so it may be the model.

    Against a system of rates it counts only if it can't be read, and comes first or stands beside that system.
    """
    assert chosen.best is not None
    found = chosen.best.found
    claimed = {name for entry in chosen.ranked for name in entry.found.equation_ids}
    for equation in reading.equations.values():
        if equation.display and equation.id not in claimed and _A_RATE.match(equation.latex):
            is_beside = any(reading.words_between(law.equation.id, equation.id) <= 3 for law in found.relations)
            is_first = reading.place(equation.id) < reading.place(found.laws[0])
            is_introduced = reading.cues.has("governing", reading.lead_in(equation.id)[-300:])
            if "formula" in found.marks and is_introduced:
                return equation
            if reading.catalogue.unread(equation) and (is_beside or (is_first and is_introduced)):
                return equation
    return None


def _add_doubt(chosen: Chosen, best: Ranked, reading: Reading) -> None:
    labels = labels_of(best.found, reading)
    if chosen.confidence >= SURE or best.asked[1] or not labels:
        return
    others = (labels_of(entry.found, reading) for entry in chosen.others if entry.score >= 0)
    rival = next((other for other in others if other and not set(other) <= set(labels)), None)
    rival = rival or ([skipped.label or skipped.id] if (skipped := _overlooked(chosen, reading)) else None)
    hint = f"It might be {cited(rival)}." if rival else "Little in the text says so."
    question = Line(
        text=f"Is the paper's model {cited(labels)}? {hint}", origin="derived", source=best.found.relations[0].source
    )
    best.found.system.doubts.insert(0, Doubt(question=question, remedy=f"--equations {','.join(labels)}"))


def _add_other_systems(chosen: Chosen, best: Ranked, is_ready: bool, reading: Reading) -> None:
    entries = (e for e in chosen.ranked if e is not best and e not in chosen.refused and not e.is_aside)
    # A term of another system is run by itself only where a figure shows it.
    others = [e.found for e in entries if "shown" in e.features or not {"formula", "contained"} <= e.features.keys()]
    chosen.recipe = allot(
        best.found, chosen.recipe, is_ready, others, partial(_tried, reading=reading, is_primary=False)
    )
