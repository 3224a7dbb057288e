"""A verdict on each result that the paper reports."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import isclose

from mobius_lib.artifacts.model import Model
from mobius_lib.artifacts.paper import Paper
from mobius_lib.artifacts.physics import InterpretationLog
from mobius_lib.artifacts.verdicts import ClaimVerdict, Reproduction

from ..run import CheckedRun, Variant
from . import tables
from .arrivals import arrivals
from .formulae import ARITHMETIC, Formulary
from .judging import EXACT, Link, agrees, in_its_unit, judge
from .linking import Linker, Question
from .reported import Report, Reported
from .solutions import solution_verdicts

_TELLING_DIGITS = 4
"""With this many, or one fewer and a unit, a number that equals an observable is that observable."""


def reproduce(
    paper: Paper,
    report: Report,
    model: Model | None,
    log: InterpretationLog,
    run: CheckedRun | None,
    also: Iterable[Variant],
) -> Reproduction:
    """`also` are runs that others need, so that all share one subprocess."""
    formulary = Formulary(paper, report, model)
    linker = Linker(run, report, log) if run else None
    questions: dict[Reported, Question] = {}
    proven: dict[Reported, Link] = {}
    if run and linker:
        questions = {number: asked for number in report.numbers if (asked := linker.question(number))}
        columns = list(tables.columns(linker))
        run.vary([*also, *_affordable(linker, questions, columns)])
        proven = dict(pair for rows in columns for pair in tables.column_links(linker, rows))

    verdicts = []
    for number in (number for number in report.numbers if number.claim.value):
        links, thresholds = [proven[number]] if number in proven else [], []
        if not links:
            links = linker.links(number, questions[number]) if linker and number in questions else []
            links = _together(report, number, links, formulary.links(number))
            if linker and not any(agrees(report, number, link) for link in links):
                thresholds = linker.bifurcations(number)
                links = thresholds or links
        is_input = linker.is_input(number) if linker else number.claim.id in report.inputs
        if not is_input and not any(agrees(report, number, link) for link in links):
            links = list(_by_digits(number, report, linker, formulary))[:1] * all(link.doubt for link in links) or links
        if linker and not is_input and not any(agrees(report, number, link) for link in links):
            links = [link for link in arrivals(linker, number) if agrees(report, number, link)] or links
        if not any(agrees(report, number, link) for link in links):
            thresholds = _agreeing(report, number, linker.equilibria(number)) if linker else []
            implied = formulary.implied(number) if number.digits > 1 and not is_input else []
            implied += formulary.roots(number) if number.digits > 2 and number.claim.symbol and not is_input else []
            links = thresholds or _agreeing(report, number, implied) or links
        if any(_is_trivial(number, link) for link in links):
            continue
        if links:
            verdict = judge(report, number, links)
            if verdict.verdict == "not-checked":
                is_near = number in questions and isclose(verdict.simulated or 0, verdict.value, rel_tol=0.5)
                is_result = not is_input and (is_near or number in proven or _reads_as_a_result(report, number))
            else:  # A threshold or a state of rest is a result, even where the paper also runs from it.
                is_result = number.claim.id not in report.inputs or bool(thresholds)
            verdicts += [verdict] if is_result or verdict.verdict == "contradicted" else []
        elif not is_input and _reads_as_a_result(report, number):
            verdicts.append(_unlinked(number, number in questions, run is not None))
    verdicts += _unclaimed(report, linker) if linker else []
    solutions = list(solution_verdicts(model, report)) if model else []
    return Reproduction(claims=[*verdicts, *formulary.simplifications()], solutions=solutions)


def reproduce_own(
    report: Report, log: InterpretationLog, run: CheckedRun, also: Iterable[Variant]
) -> list[ClaimVerdict]:
    """For an experiment other than the primary one: the numbers that are observations of it, as it stands."""
    linker = Linker(run, report, log)
    # An experiment that has the values of a table's first row answers for all its rows.
    columns = [rows for rows in tables.columns(linker) if rows[0][1] == Variant()]
    run.vary([*also, *_affordable(linker, {}, columns)])
    proven = dict(pair for rows in columns for pair in tables.column_links(linker, rows))
    is_own = {number: case == Variant() for rows in columns for number, case in rows}
    verdicts = [judge(report, number, [replace(link, of_the_run=is_own[number])]) for number, link in proven.items()]
    for number in (n for n in report.numbers if n.claim.value and n not in proven and not linker.is_input(n)):
        asked, links = linker.question(number), []
        if asked and (case := linker.own_case(asked)) is not None:
            run.vary([case])
            links = linker.links(number, replace(asked, cases=(case,)))
            # Among many experiments, one is bound to come near a round number.
            if not linker.is_about_this_run(number):
                links = [
                    link for link in links if isclose(in_its_unit(number, link)[0], number.claim.value, rel_tol=EXACT)
                ]
        if not any(agrees(report, number, link) for link in links):
            links = list(_by_digits(number, report, linker, None))[:1]
        if not links and linker.is_about_this_run(number):
            links = list(arrivals(linker, number))
        if not links and (number.digits > 3 or linker.is_about_this_run(number)):
            links = _agreeing(report, number, linker.equilibria(number))
        if links and (verdict := judge(report, number, links)).verdict == "reproduced":
            verdicts.append(verdict)
    return verdicts + _unclaimed(report, linker)


def recompute_own(paper: Paper, report: Report, model: Model) -> list[ClaimVerdict]:
    """For an experiment other than the primary one, run or not: the numbers that a formula gives from its values."""
    formulary = Formulary(paper, report, model, keeps_to_model=True)
    verdicts = []
    for number in report.numbers:
        claim = number.claim
        is_ours = number.digits > 2 or (number.digits == 2 and number.speaks_of(model))
        if is_ours and claim.symbol and claim.symbol not in formulary.parameters and claim.claim_type != "cited":
            links = _agreeing(report, number, formulary.links(number))
            verdicts += [judge(report, number, links)] if links else []
    return [verdict for verdict in verdicts if verdict.verdict == "reproduced"]


def _agreeing(report: Report, number: Reported, links: Iterable[Link]) -> list[Link]:
    """All of them if one agrees, as the others measure its luck."""
    found = list(links)
    return found if any(agrees(report, number, link) for link in found) else []


def _unclaimed(report: Report, linker: Linker) -> list[ClaimVerdict]:
    """Little is known of these, so they are listed only where they are met."""
    verdicts = []
    for number in report.unclaimed:
        links = [] if number.block.kind == "listing" else _agreeing(report, number, linker.equilibria(number))
        if not links and number.digits > _TELLING_DIGITS:
            found = _by_digits(number, report, linker, None)
            links = [link for link in found if isclose(link.value, number.claim.value, rel_tol=1e-4)][:1]
        verdicts += [judge(report, number, links)] if links else []
    return [verdict for verdict in verdicts if verdict.verdict == "reproduced"]


def _is_trivial(number: Reported, link: Link) -> bool:
    """Sums such as 1/0.1 = 10 are no result of the paper's, unless they are wrong."""
    if not (link.is_printed and isclose(in_its_unit(number, link)[0], number.claim.value)):
        return False
    is_short = number.digits < _TELLING_DIGITS or number.digits > 12  # A fraction has endless digits.
    if link.what.startswith(ARITHMETIC):
        return number.digits < 2 or (is_short and number.dimension is None)
    return number.digits < 2 and link.what.startswith("1/")


def _reads_as_a_result(report: Report, number: Reported) -> bool:
    """A bare whole number may as well be a page or a count, and a table that no run explains is most often data."""
    claim = number.claim
    is_whole = claim.value == round(claim.value)
    has_substance = not is_whole or bool(number.dimension) or bool(claim.symbol and abs(claim.value) > 2)
    # A name that a caption gives a value, or that takes one value after another, is being set.
    values = {other.si for other in report.by_symbol.get(claim.symbol or "", [])}
    is_set = bool(claim.symbol) and (number.block.kind == "caption" or len(values) > 3)
    is_stated = claim.claim_type in ("result", "measurement") and claim.relation in ("=", "~")
    return is_stated and has_substance and not (is_set or claim.cell)


def _affordable(
    linker: Linker, questions: dict[Reported, Question], columns: list[list[tuple[Reported, Variant]]]
) -> list[Variant]:
    """A number's own values first, then a table's rows, then guesses for numbers that the first run doesn't explain."""
    own = [asked.cases[0] for number, asked in questions.items() if not number.claim.cell]
    guesses = [
        case
        for number, asked in questions.items()
        if not any(agrees(linker.report, number, link) for link in linker.links(number, asked))
        and (linker.links(number, replace(asked, cases=(Variant(),))) or asked.at)
        for case in asked.cases
    ]
    wanted = dict.fromkeys([*own, *(case for rows in columns for _, case in rows), *guesses])
    return [case for case in wanted if case != Variant()][: linker.run.spare_runs]


def _together(report: Report, number: Reported, from_run: list[Link], from_formulae: list[Link]) -> list[Link]:
    """Where either source is sure what the number is, the other's doubtful links count only if they agree."""
    both = [*from_run, *from_formulae]
    if not any(links and not any(link.doubt for link in links) for links in (from_run, from_formulae)):
        return both
    return [replace(link, doubt="") for link in both if not link.doubt or agrees(report, number, link)]


def _by_digits(number: Reported, report: Report, linker: Linker | None, formulary: Formulary | None) -> Iterator[Link]:
    claim, has_unit = number.claim, bool(number.dimension and any(number.dimension))
    is_unnamed = claim.cell or (
        number.digits >= _TELLING_DIGITS and not claim.symbol and not report.says("setting", number.before)
    )
    is_result = claim.claim_type in ("result", "measurement") or (is_unnamed and claim.claim_type != "cited")
    if not is_result or number.digits + has_unit < _TELLING_DIGITS or claim.relation not in ("=", "~"):
        return
    if claim.value_uncertainty or (number.digits < _TELLING_DIGITS and report.is_rough(number)):
        return
    links = formulary.lookalikes(number) if formulary else []
    if linker and not any(abs(value) == abs(number.si) for value in linker.run.values.values()):
        # With two more digits, it can be known among all the cases that were run.
        others = linker.run.cases if number.digits > _TELLING_DIGITS + 1 else []
        links += [
            replace(link, what=f"{link.what}, which has the same digits,")
            for case in dict.fromkeys([linker.cases(number)[0][0], *others])
            for seen in linker.seen(case)
            if seen.error < 1e-3 * abs(seen.value)
            and (number.digits >= _TELLING_DIGITS or linker.observer.dimension(seen))
            for link in linker.link(number, seen, case)
        ]
    yield from (link for link in links if agrees(report, number, link))


def _unlinked(number: Reported, is_named: bool, has_run: bool) -> ClaimVerdict:
    if is_named:
        reason = "The run shows nothing of the kind, and the unit, that its words name."
    elif has_run:
        reason = "Nothing that we compute could be linked to it."
    else:
        reason = "There is no run, and no formula of the paper's gives it from the paper's values."
    claim = number.claim
    return ClaimVerdict(claim_id=claim.id, page=claim.page, value=claim.value, verdict="not-checked", reason=reason)
