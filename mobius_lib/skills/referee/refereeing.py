"""All the checks on one paper, and what each owes to the others."""

from collections.abc import Sequence

import numpy as np

from mobius_lib.artifacts.claims import Claims
from mobius_lib.artifacts.findings import Finding, Findings
from mobius_lib.artifacts.options import Options
from mobius_lib.artifacts.paper import Paper, TextBody
from mobius_lib.prompts import Skill

from .derivatives import Derivatives
from .differences import wrong_differences
from .dimensions.checking import DimensionChecker
from .notation.misprints import misprints
from .notation.patterns import broken_patterns
from .notation.references import missing_equations
from .notation.strays import stray_symbols
from .numbers.arithmetic import miscalculations
from .numbers.repeated import two_values
from .numbers.stated import stated_values
from .numbers.worked import WorkedNumbers
from .reading import Formula, Reading
from .runge_kutta import check_runge_kutta
from .schemes import Schemes
from .stencils import check_stencils
from .steps.checking import Proposal, StepChecker
from .steps.jacobians import Jacobians
from .textbook import Textbook
from .transfers import unbalanced_transfers


@np.errstate(all="ignore")
def referee(
    paper: Paper, text: TextBody, claims: Claims, options: Options, skill: Skill, proposals: Sequence[Proposal] = ()
) -> Findings:
    """A proposal names a display's parents, or its corrected form. It counts only if the algebra bears it out."""
    reading = Reading(paper, text, skill.rules, options.replace)
    stated = stated_values(claims, reading)
    dimensions = DimensionChecker(reading, stated, skill.rules)
    dimensions.check()
    steps = StepChecker(reading, dimensions.findings)
    steps.check()
    for proposal in proposals:
        steps.consider(proposal)

    series, wrong_series = check_stencils(reading)
    schemes, wrong_schemes = check_runge_kutta(reading)
    known = {*steps.findings, *dimensions.findings}
    jacobians, differences = Jacobians(reading, known), Schemes(reading, known)
    jacobians.check()
    differences.check()
    derivatives = Derivatives(reading, known | {key for key, s in steps.steps.items() if s.verdict == "follows"}, known)
    derivatives.check()
    textbook = Textbook(reading, skill.rules)
    textbook.check()
    by_series: dict[Formula, tuple[str, list[Formula]]] = {f: ("Taylor's theorem", []) for f in (*series, *schemes)}
    for formula, (how, parents) in (by_series | differences.follows | jacobians.follows | derivatives.follows).items():
        step = steps.steps[formula.equation.id]
        step.verdict, step.how, step.parents = "follows", how, list(dict.fromkeys(p.equation.id for p in parents))
    for formula, law in textbook.sound.items():
        if (step := steps.steps[formula.equation.id]).verdict != "follows":
            step.verdict, step.how = "starting point", f"it is the usual form of {law}"
    miscalculated = list(miscalculations(reading))
    plain = [*textbook.findings, *wrong_differences(reading)]
    plain += [*miscalculated, *wrong_series, *wrong_schemes, *jacobians.findings, *unbalanced_transfers(reading)]
    plain += differences.findings
    plain += [*derivatives.findings, *stray_symbols(reading), *broken_patterns(reading), *misprints(reading)]
    faulty = {finding.equation_id or "": finding for finding in plain}
    # What follows from other equations has their fault or none. Either way, it isn't the place to report.
    faulty |= {key: finding for key, finding in dimensions.findings.items() if steps.steps[key].verdict != "follows"}
    spoilt = {finding.equation_id for finding in plain if finding.corrected}
    faulty |= {key: finding for key, finding in steps.findings.items() if spoilt.isdisjoint(finding.parents)}
    for equation_id in faulty.keys() & steps.steps.keys():
        step = steps.steps[equation_id]
        step.verdict, step.parents, step.how = "finding", faulty[equation_id].parents, ""
    numbers = WorkedNumbers(reading, stated, steps.premises, faulty)
    numbers.check()
    places = {(finding.page, f"{finding.value:g}") for finding in miscalculated}
    wrong_numbers = [finding for finding in numbers.findings if (finding.page, f"{finding.value:g}") not in places]
    missing, citations = missing_equations(reading)
    return Findings(
        findings=_in_order([*faulty.values(), *wrong_numbers, *two_values(stated, reading), *missing], paper),
        steps=list(steps.steps.values()),
        dimensions_checked=dimensions.checked,
        numbers_checked=numbers.checked,
        references_checked=citations,
    )


def _in_order(findings: list[Finding], paper: Paper) -> list[Finding]:
    places = {equation.id: at for at, equation in enumerate(paper.equations)}
    ordered = sorted(findings, key=lambda f: (f.page, f.line or 0, places.get(f.equation_id or "", len(places))))
    return [finding.model_copy(update={"id": f"finding-{number}"}) for number, finding in enumerate(ordered, 1)]
