"""From a recipe's system to a `Problem`: a flat list of passes that leave every relation scalar and plain."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import sympy

from mobius_lib.artifacts.physics import Choice, Doubt
from mobius_lib.artifacts.recipe import Experiment, Line, System, texts
from mobius_lib.maths import forms
from mobius_lib.maths.latex import tree
from mobius_lib.maths.shapes import free_names, nodes, rename
from mobius_lib.text.typed import plain_key

from .arrays import with_arrays
from .catalogue import Catalogue
from .customs import (
    with_densities,
    with_implied_motion,
    with_the_imaginary_unit,
    with_usual_laws,
    with_usual_rates,
    with_usual_resets,
    with_usual_times,
    with_usual_wholes,
    without_asides,
)
from .fields import with_isolated_points
from .lumped.events import with_timetables
from .lumped.jumps import with_printed_jumps
from .lumped.noise import with_plain_draws, without_differentials
from .patterns import with_patterns
from .periods import with_periods
from .problem import SYMBOLS, Problem
from .rules import rule_of
from .scalars.components import with_components
from .scalars.indices import subject_of, with_each_label, with_instances, with_sums_of_parts
from .scalars.mechanics import with_motion, with_poisson_brackets
from .scalars.members import with_members
from .scalars.notation import (
    refuse_fractional_derivatives,
    with_calls,
    with_equations_of_state,
    with_histories,
    with_named_operators,
    with_namesakes_apart,
    with_pieces,
    with_roots,
    with_running_integrals,
    with_signs,
    with_steps,
    with_superoperators,
)
from .scalars.shorthands import with_complex_parts, with_eccentricity, with_means, with_subscript_derivatives
from .showing import with_sweeps
from .spellings import coordinates, near_spellings
from .values import Values, respelt_key

R = TypeVar("R", System, Experiment)
_VARIANT = re.compile("var(?=phi|epsilon|theta|rho|sigma|kappa)")
_NAMING = (
    "unknowns",
    "over",
    "lagrangian",
    "hamiltonian",
    "eigenvalue",
    "noise",
    "components",
    "units",
    "meanings",
    "vary",
)


def _differentials(problem: Problem) -> None:
    axis = next(iter(problem.over or problem.limited), "t")
    moving = {*problem.started, *(rule.name for rule in map(rule_of, problem.relations) if rule)}
    before, problem.relations = problem.relations, [without_differentials(r, axis, moving) for r in problem.relations]
    if before != problem.relations:  # One law may hold the v_t of another.
        states = {f"{name}_t": sympy.Symbol(name) for name in problem.rated if f"{name}_t" not in problem.values.valued}
        problem.relations = [relation.mapped(lambda side: rename(side, states)) for relation in problem.relations]


def _aliases(system: System) -> dict[str, str]:
    return {plain_key(name): plain_key(line.text) for name, line in system.same.items()}


def _spellings(problem: Problem) -> None:
    """Again, for the names that earlier passes made, such as a vector's components."""
    aliases = {name: sympy.Symbol(other) for name, other in _aliases(problem.system).items()}
    problem.relations = [relation.mapped(lambda side: rename(side, aliases)) for relation in problem.relations]
    values = problem.values
    defined = {rule.name for rule in map(rule_of, problem.relations) if rule}
    keys = [key for key in _users_keys(problem.system) if key in values.lines and key not in values.implied]
    _rename(problem, coordinates(problem.names - values.valued - defined, problem.rated, problem.started))
    names = problem.names | (values.valued - set(keys))
    _rename(problem, near_spellings(keys, names, names))


def _variants(problem: Problem) -> None:
    """Authors drift between the two shapes of phi or epsilon. Where nothing gives one, it is the other."""
    sourced = {*problem.values.valued, *problem.rated, *problem.unknowns, *(str(r.lhs) for r in problem.relations)}
    for variant in sorted(name for name in problem.names if _VARIANT.match(name) and name[3:] in problem.names):
        lacking, known = sorted((variant, variant[3:]), key=sourced.__contains__)
        if lacking not in sourced and known in sourced:
            _rename(problem, {lacking: known})
            question = f"Nothing gives {lacking}. Is it another spelling of {known}?"
            problem.doubts.append(Doubt(question=question, remedy=f"same: {{{lacking}: {known}}}", subject=lacking))


def _rename(problem: Problem, aliases: dict[str, str]) -> None:
    if aliases:
        symbols = {name: sympy.Symbol(other) for name, other in aliases.items()}
        problem.relations = [relation.mapped(lambda side: rename(side, symbols)) for relation in problem.relations]
        problem.unknowns = list(dict.fromkeys(aliases.get(name, name) for name in problem.unknowns))
        problem.system = _in_those_spellings(problem.system, aliases)
        problem.experiment = _in_those_spellings(problem.experiment, aliases)
        problem.values.respell(aliases)
        problem.choices += _logged(aliases)


def _logged(aliases: dict[str, str]) -> list[Choice]:
    reason = "they are two spellings of one name"
    return [
        Choice(phase=SYMBOLS, subject=name, choice=f"{name} is {other}", reason=reason, confidence=0.85)
        for name, other in aliases.items()
    ]


def _users_keys(system: System) -> list[str]:
    return [plain_key(key) for key, line in system.set.items() if line.origin == "user"]


# Those down to `with_components` work on trees, where factors keep their order.
PASSES: list[Callable[[Problem], None]] = [
    refuse_fractional_derivatives,
    with_sweeps,
    without_asides,
    with_isolated_points,
    with_namesakes_apart,
    with_calls,
    with_steps,
    with_superoperators,
    with_named_operators,
    with_sums_of_parts,
    with_implied_motion,
    with_poisson_brackets,
    with_means,
    with_eccentricity,
    with_the_imaginary_unit,
    with_each_label,
    with_members,
    with_arrays,
    with_instances,
    with_components,
    _spellings,
    _variants,
    _differentials,
    with_complex_parts,
    with_subscript_derivatives,
    with_patterns,
    with_equations_of_state,
    with_histories,
    with_pieces,
    with_periods,
    with_signs,
    with_motion,
    with_printed_jumps,
    with_usual_laws,
    with_usual_rates,
    with_usual_wholes,
    with_usual_times,
    with_usual_resets,
    with_densities,
    with_roots,
    with_running_integrals,
    with_plain_draws,
    with_timetables,
]


def _without_ornaments(names: set[str]) -> dict[str, str]:
    """A script A is A_cal only where the same system has a plain A too, and likewise t' beside t."""
    plain = {name: re.sub(rf"_cal(?=_|$)|^{_VARIANT.pattern}", "", name) for name in sorted(names)}
    plain |= {"t_prime": "t"} if "t_prime" in names else {}
    return {name: simple for name, simple in plain.items() if simple not in names}


def _in_those_spellings(record: R, aliases: dict[str, str]) -> R:
    """The keys and the lines that hold nothing but names."""

    def spelt(typed: str) -> str:
        return respelt_key(plain_key(typed), aliases)

    def respelt(value: Any) -> Any:
        if isinstance(value, Line):
            return value.model_copy(update={"text": spelt(value.text)})
        if isinstance(value, dict):
            return {spelt(key): line for key, line in value.items()}
        return value and list(map(respelt, value))

    return record.model_copy(update={key: respelt(value) for key, value in record if key in _NAMING})


def prepared(system: System, experiment: Experiment, catalogue: Catalogue) -> Problem:
    keys = list(map(plain_key, [*system.set, *system.same, *texts(system.unknowns), *texts(system.over)]))
    printed, aliases = catalogue.cited(system.equations, keys), _aliases(system)
    names = {aliases.get(name, name) for relation in printed for name in relation.names}
    aliases = _without_ornaments(names) | aliases
    given = {*map(plain_key, system.set), *(str(subject_of(relation)) for relation in printed)}
    rates = nodes(sympy.Tuple(*(relation.lhs for relation in printed)), forms.diff)
    given |= {name for rate in rates for name in free_names(rate.args[0]) if not name.endswith(("_hat", "_t"))}
    theirs = [key for key in _users_keys(system) if respelt_key(key, aliases) == key]
    near = near_spellings(theirs, {aliases.get(name, name) for name in names}, given)
    aliases = {name: near.get(other, other) for name, other in aliases.items()} | near
    cited = [relation.respelt(lambda side: tree.renamed(side, aliases)) for relation in printed]
    system, experiment = _in_those_spellings(system, aliases), _in_those_spellings(experiment, aliases)
    values = Values(system, {name for relation in cited for name in relation.names}, aliases)
    unknowns = list(dict.fromkeys(texts(system.unknowns)))
    problem = Problem(system, experiment, catalogue, cited, list(cited), values, unknowns, _logged(near))
    for step in () if system.lattice or system.flow else PASSES:
        step(problem)
    return problem
