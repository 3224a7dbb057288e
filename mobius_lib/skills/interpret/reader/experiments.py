"""Every run of a system that the paper specifies: its figures, panels, legend entries, table rows and listed cases."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from mobius_lib.artifacts.recipe import Doubt, Experiment, Line
from mobius_lib.artifacts.statements import Assignment, Observation, distance

from ..statements.plots import READ_OFF
from ..statements.quantities import typed
from ..statements.references import whole_figure
from .found import Found
from .reading import Reading
from .settings.cases import Case, Keyed, cases_of
from .settings.draft import Draft, derived, free_names, line_of, number_of
from .settings.figures import figures_of
from .settings.guesses import respelt_values
from .settings.implied import groups_of
from .settings.motion import starts_as_values
from .settings.shows import observations, plots_of
from .settings.starts import start_values
from .settings.subject import Subject
from .settings.vantage import Tier, Vantage
from .values import settle, subject_for

MAX_EXPERIMENTS = 60
MAX_UNPLOTTED = 8
MAX_IDLE = 24
"""Cases that prove to be no new run. Each costs a pass over the paper, and a long one has hundreds."""
SETTLING_STEPS = 1000


@dataclass
class _Plan:
    experiment: Experiment
    label: str
    gaps: tuple[int, int]
    """How many of its constants the paper leaves out, and how many of its values are guessed."""
    turn: int = 0
    """Its place among the runs of its figure."""
    is_specified: bool = False
    """The paper gives values for it in particular."""
    is_of_the_method: bool = False
    """Its figure shows a solver's error or cost."""

    @property
    def values(self) -> dict[str, str]:
        return {key: line.text for key, line in self.experiment.set.items() if not key.endswith(("_start", "_end"))}


def find_experiments(found: Found, name: str, reading: Reading) -> dict[str, Experiment]:
    """The primary one first, and then those that the paper specifies most fully."""
    base = settle(Vantage(subject_for(found, reading)))
    values = _keyed_values(base)
    plans = list(islice(_plotted(base, values), MAX_EXPERIMENTS))
    if not found.problems:
        plans += islice(_unplotted(base, values, [{}, *(plan.values for plan in plans)]), MAX_UNPLOTTED)
    posed = list(_posed(base, values, plans))
    plans += [plan for plan in posed if not any(plan is other for other in plans)]
    if not plans:
        return {}
    plans.sort(key=lambda plan: (plan.gaps, plan.is_of_the_method, not plan.label.startswith("fig"), plan.turn))
    plans.sort(key=lambda plan: bool(plan.experiment.vary))
    plans = _repeats_last(plans)
    primary = posed[0] if posed else _primary(plans, _Plan(Experiment(), name, _gaps(base)), base)
    counts = Counter(plan.label for plan in plans)
    return {
        f"{plan.label}-{plan.turn + 1}" if counts[plan.label] > 1 else plan.label: _of(name, plan.experiment)
        for plan in (primary, *(plan for plan in plans if plan is not primary))
    }


def _repeats_last(plans: list[_Plan]) -> list[_Plan]:
    """A run that another figure has already is worth less of the budget, and is kept only if the paper tells of it."""
    keys = [(sorted(plan.values.items()), list(plan.experiment.vary)) for plan in plans]
    repeats = [plan for at, plan in enumerate(plans) if keys[at] in keys[:at]]
    telling = [plan for plan in repeats if plan.experiment.show or plan.experiment.set or plan.is_specified]
    return [*(plan for plan in plans if not any(plan is repeat for repeat in repeats)), *telling]


def _of(system: str, experiment: Experiment) -> Experiment:
    return experiment.model_copy(update={"system": system})


def _primary(plans: list[_Plan], plain: _Plan, base: Draft) -> _Plan:
    """The values that the text adopts, under their figure's name if they have one, or else the fullest figure."""
    best = plans[0]
    is_adopted = any(isinstance(value, Assignment) and value.is_adopted for value in base.taken.values())
    is_tied = best.gaps == plain.gaps and best.experiment.figure and not is_adopted
    if not best.experiment.vary and (best.gaps < plain.gaps or is_tied):
        return best
    return next((plan for plan in plans if not plan.experiment.vary and not plan.values), plain)


def _keyed_values(base: Draft) -> list[Keyed]:
    """Every value that the paper gives to anything that a run sets."""
    subject = base.subject
    multiplied = sorted({value.times for name in base.wanted for value in base.values(name) if value.times})
    names = dict.fromkeys([*base.wanted, *multiplied, *subject.fixed, *(name for name, _ in groups_of(base))])
    starts = [slot.key for slot in subject.slots]
    values = [(name, value) for name in names for value in subject.values(name)]
    values += [(key, value) for key in (*base.wanted, *starts) for value in respelt_values(base, key)]
    values += [(slot.key, value) for slot in subject.slots for value in start_values(subject, slot)]
    values += starts_as_values(base) if subject.slots else ()
    return [(key, value) for key, value in values if value.role != "result" or value.figures or value.is_adopted]


def _plotted(base: Draft, values: list[Keyed]) -> Iterator[_Plan]:
    for vantage, own in figures_of(base.subject, values):
        plots, sweep = plots_of(vantage)
        cases = cases_of([(key, value) for key, value in own if key not in sweep], base.subject)
        families = [seen for seen in observations(vantage) if seen.is_family and len(cases) == 1 and not sweep]
        caption = [s for s in base.subject.about(whole_figure(vantage.figure or "")) if s.kind == "caption"]
        for turn, case in enumerate(cases):
            plan = _plan(base, vantage.figure, case, cases, families[:1])
            plan.experiment.show, plan.turn, plan.is_specified = plots, turn, bool(case)
            plan.is_of_the_method = any(base.subject.phrases.has("numerics", sentence.text) for sentence in caption[:1])
            if sweep:
                _make_a_sweep(plan.experiment, sweep, base)
            yield plan


def _make_a_sweep(experiment: Experiment, sweep: dict[str, Line], base: Draft) -> None:
    """What is swept is no guess, and a map needs steps enough to settle."""
    experiment.vary, end = sweep, f"{base.subject.axis}_end"
    experiment.set |= {name: line.model_copy(update={"text": line.text.split(":")[0]}) for name, line in sweep.items()}
    if base.subject.is_stepped and (end not in experiment.set or experiment.set[end].origin == "default"):
        steps = max(SETTLING_STEPS, number_of(base.set[end]) or 0) if end in base.set else SETTLING_STEPS
        experiment.set[end] = derived(f"{steps:g}", None, "enough steps for each orbit to settle")


def _unplotted(base: Draft, values: list[Keyed], known: list[dict[str, str]]) -> Iterator[_Plan]:
    """Sets of values that the text gives with no figure: "a second run has a = 3 and b = 4"."""
    subject, first = base.subject, len(known)
    sentences: dict[int, list[Keyed]] = defaultdict(list)
    for key, value in values:
        is_prose = subject.statements.sentence(value).kind == "paragraph"
        if is_prose and not value.figures and key not in subject.fixed and not subject.standing.is_displaced(value):
            sentences[value.order].append((key, value))
    idle = 0
    for _, entries in sorted(sentences.items()):
        if idle > MAX_IDLE:
            return
        is_a_run = len(entries) > 1 or entries[0][1].is_adopted or base.is_beside(entries[0][1])
        is_in_passing = all(base.vantage.tier(value) == Tier.PASSING for _, value in entries)
        cases = cases_of(entries, subject) if is_a_run else []
        for plan in (_plan(base, None, case, cases) for case in cases):
            idle += plan.values in known
            if plan.values not in known:
                plan.turn = len(known) - first
                plan.gaps = _gaps(base) if is_in_passing else plan.gaps  # A remark settles nothing for the main run.
                known.append(plan.values)
                yield plan


def _posed(base: Draft, values: list[Keyed], plans: list[_Plan]) -> Iterator[_Plan]:
    """Each problem that the paper poses for a field, with the values beside it. Its figures' plans take its lines."""
    subject, sentences = base.subject, base.subject.statements.sentences
    openings = [opening for opening, _ in subject.found.problems]
    for turn, (opening, settings) in enumerate(subject.found.problems):
        until = min((other.order for other in openings if other.order > opening.order), default=len(sentences))
        after = [s for s in sentences[opening.order : until] if distance(s.scope, opening.scope) <= 2]
        cited = [entry.label for sentence in after for entry in sentence.references if not entry.is_loan]
        figures = {whole_figure(label) for label in opening.figures or cited}
        names = sorted({name for line in settings.set.values() for name in free_names(line)} - set(settings.set))
        keyed = [*values, *((name, value) for name in names for value in subject.symbols.values(name, opening.scope))]
        beside = [pair for pair in keyed if pair[1].order < until and distance(pair[1].scope, opening.scope) <= 2]
        # Those that follow it win, since the ones before it may be an earlier problem's.
        beside.sort(key=lambda pair: (pair[1].order >= opening.order, -abs(pair[1].order - opening.order)))
        own = _plan(base, None, dict(beside), [])
        nearest = dict([pair for pair in keyed[::-1] if pair[0] in names] + beside)
        lines = {key: line_of(value) for key, value in nearest.items() if key in names} | own.experiment.set
        shown = [plan for plan in plans if whole_figure(getattr(plan.experiment.figure, "text", "-")) in figures]
        own.experiment.figure, own.turn = _figure_line(min(figures, default=None), subject), turn
        own.label = f"fig-{min(figures)}".lower().replace(" ", "-") if own.experiment.figure else "problem"
        for plan in shown or [own]:
            plan.experiment.set = lines | plan.experiment.set | (settings.set if turn else {})
            plan.experiment.doubts += settings.doubts if turn else []
            yield plan


def _plan(
    base: Draft, figure: str | None, case: Case, cases: list[Case], families: Sequence[Observation] = ()
) -> _Plan:
    """An experiment holds only what differs from its system. `families` promise several values, which weren't found."""
    subject = base.subject
    draft = settle(Vantage(subject, figure, list(case.values())))
    _doubt_split_constant(draft, case)
    for key, line in draft.set.items():
        if line.reason == READ_OFF and _differs(line, base.set.get(key)):
            question = derived(f"Is {key} = {line.text}? It was read off the figure's picture.", line.source, READ_OFF)
            draft.settings.doubts.append(Doubt(question=question, remedy=f'--set "{key}={line.text}"'))
    for family in families:
        draft.doubt(family, "Which values are they?", "List them under `vary`, and delete this doubt.")
    finders = set(subject.found.system.set) - subject.own_keys
    own = {key: line for key, line in draft.set.items() if key not in finders and _differs(line, base.set.get(key))}
    varying = [key for key in case if any(typed(other.get(key, case[key])) != typed(case[key]) for other in cases)]
    shown = varying or ([] if figure else list(own)[:3])
    heading = next((value.case for value in case.values() if not re.match(r"row \d|column \d|$", value.case)), "")
    experiment = Experiment(
        figure=_figure_line(figure, subject),
        about=heading or ", ".join(f"{key} = {draft.set[key].text}" for key in shown if key in draft.set),
        set=own,
        events=[change for change in draft.settings.events if change not in base.settings.events],
        stop=[line for line in draft.settings.stop if line not in base.settings.stop],
        doubts=[doubt for doubt in draft.settings.doubts if doubt not in base.settings.doubts],
    )
    label = re.sub(r"[^a-z0-9.]+", "-", (figure or "case").lower())
    return _Plan(experiment, label if label.startswith(("case", "table", "fig")) else f"fig-{label}", _gaps(draft))


def _figure_line(figure: str | None, subject: Subject) -> Line | None:
    if figure is None or figure.startswith(("fig", "Table on")):
        return None  # It has no printed number.
    sources = (s.source for s in subject.statements.sentences if s.figure == whole_figure(figure))
    return Line(text=figure, origin="paper", source=next(sources, None))


def _doubt_split_constant(draft: Draft, case: Case) -> None:
    """A row that gives beta_1 and beta_2, but no beta, isn't run on the text's beta. Nor is one with several."""
    rows = {value.order for value in case.values() if value.case}
    cells = [value for row in sorted(rows) for value in draft.subject.statements.values_in(row) if value.name]
    for value in cells:
        whole = re.sub(r"_\d$", "", value.name or "")
        is_split = value.name not in draft.wanted and whole in draft.wanted and whole not in case
        is_repeated = any((o.name, o.start) == (value.name, value.start) and o.value != value.value for o in cells)
        if is_split or (is_repeated and value.name in case):
            remedy = "Give it under `set`, with any change in it under `events`, and delete this doubt."
            draft.doubt(value, f"Which of these values is meant for {whole if is_split else value.name}?", remedy)


def _differs(line: Line, other: Line | None) -> bool:
    return other is None or line.text != other.text or (other.origin == "default" and line.origin != "default")


def _gaps(draft: Draft) -> tuple[int, int]:
    keys = [*draft.wanted, *(slot.key for slot in draft.subject.slots)]
    guesses = sum(key not in draft.set or draft.set[key].origin == "default" for key in keys)
    return sum(name not in draft.set for name in draft.wanted), guesses + len(draft.settings.doubts)
