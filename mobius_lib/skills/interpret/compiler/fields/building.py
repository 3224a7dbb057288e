"""Builds a model of fields: its laws, then its domain, boundaries and starts."""

from dataclasses import replace

import sympy

from mobius_lib.maths import forms
from mobius_lib.maths.shapes import bare, free_names, has_head, rename

from ..draft import Draft, Stated
from ..errors import Unsupported
from ..problem import Problem
from ..relations import Relation
from ..values import choice_of, parts_of
from .actions import build_action, find_actions
from .boundaries import Walls
from .carriers import hand_over
from .fermions import build_fermions, is_second_quantised
from .laws import SURE_EIGENVALUES, FieldLaw, FieldSystem, eigenvalue_rank, field_laws, fields_in, system_of
from .notation import SPACES, TIMES, Frame, differentiated, with_plain_weights
from .operators import NABLAS, OPERAND, Meaning, Operators, is_column, meaning_of
from .placing import Posed, posed_conditions
from .solving import add_evolving_laws, add_steady_laws
from .starting import add_starts, chosen_starts, note_units, shape_of

GEOMETRIES = ("", "line", "plane", "cylinder", "sphere")


def with_isolated_points(problem: Problem) -> None:
    """A pass, for the builders of lumped models."""
    numbers = problem.values.lines
    problem.relations = [r.mapped(lambda side: with_plain_weights(side, numbers)) for r in problem.relations]
    if {"t", "x"} <= set(problem.over):  # A ket that is spread over space has no components.
        problem.relations = [r for r in problem.relations if not r.sides.has(forms.ket)]


def level_equation(relation: Relation, energy: str, name: str = "psi") -> Relation:
    """H psi = E psi, for a relation that defines H."""
    state = sympy.Symbol(name)
    return replace(relation, lhs=relation.lhs * state, rhs=sympy.Symbol(energy) * state, trees=None)


def _system(problem: Problem) -> FieldSystem | None:
    recipe, over = problem.system, problem.over
    numbers = problem.values.lines
    relations = [r.mapped(lambda side: with_plain_weights(side, numbers)) for r in problem.cited if r.is_equality]
    fields = {*problem.unknowns, *(name for relation in relations for name in fields_in(relation.sides))} - {
        *problem.values.lines
    }
    if any(relation.sides.has(sympy.I) for relation in relations):
        taken = {*fields, *numbers, *(str(bare(relation.lhs)) for relation in relations)}
        marked = {f"{name}_{mark}": sympy.Symbol(name) for name in fields for mark in ("bar", "star")}
        conjugates = {name: sympy.conjugate(field) for name, field in marked.items() if name not in taken}
        relations = [relation.mapped(lambda side: rename(side, conjugates)) for relation in relations]
    meanings: dict[str, Meaning] = dict(filter(None, map(meaning_of, reversed(relations))))
    fields -= {name for name, meaning in meanings.items() if is_column(meaning)}
    meanings = {name: meaning for name, meaning in meanings.items() if name not in fields | problem.values.valued}
    fields |= {name for r in relations for node in r.sides.atoms(*NABLAS) for name in differentiated(node)} - {
        *meanings
    }
    operators = Operators(meanings.get, "hbar" in {*problem.names, *problem.values.lines})
    geometry = choice_of(recipe.geometry, "geometry", *GEOMETRIES)

    def space(sides: sympy.Tuple, _: set[str]) -> tuple[str, ...]:
        named = [axis for axis in over if len(over) == 1 or axis not in TIMES] or problem.limited
        named = [axis for axis in named if over or axis in SPACES]
        by_geometry = {"plane": ("x", "y"), "cylinder": ("r",), "sphere": ("r",)}.get(geometry)
        placed = {part for _, _, place in map(parts_of, problem.values.lines) for part in place.split(",")}
        printed = [axis for axis in "xyr" if axis in problem.names | placed and axis not in fields]
        return tuple(named) or by_geometry or tuple(printed) or ("x",)

    def laws_of(relations: list[Relation]) -> list[FieldLaw]:
        found = [law for relation in relations for law in field_laws(relation, operators, space, geometry, fields)]
        inside = {relation for law in found for relation in law.operators if relation is not law.relation}
        return [law for law in found if law.relation not in inside]

    laws = laws_of(relations)
    if not laws and (recipe.eigenvalue or recipe.hamiltonian or any(r.rhs.has(OPERAND) for r in relations)):
        energy = recipe.eigenvalue.text if recipe.eigenvalue else "E"
        defining = [meaning.relation for name, meaning in meanings.items() if name[0] == "H"]
        state = next((name for name in problem.unknowns if name != energy), "psi")
        is_quantum = recipe.eigenvalue or any(relation.rhs.has(OPERAND) for relation in defining)
        laws = [
            replace(law, relation=law.operators[-1])
            for law in laws_of([level_equation(r, energy, state) for r in defining[:1] if is_quantum])
        ]
    laws = [law.along(over) if set(over) & set(law.space) else law for law in laws]
    if wanted := set(problem.unknowns):
        laws = [law for law in laws if set(law.orders) & wanted]
        # Of two laws for one field, the one that brings in no other field is meant.
        closed = {law.subject for law in laws if set(law.orders) <= wanted}
        laws = [law for law in laws if law.subject not in closed or set(law.orders) <= wanted]
    if _is_set_at_two_times(problem) and not any(law.space for law in laws):
        laws = [replace(law, time=None, space=(law.time,)) for law in laws if law.time]
    if level := recipe.eigenvalue:  # Of a chain of equalities, the link that holds it is meant.
        laws.sort(key=lambda law: level.text not in free_names(law.sides))
    system = system_of(laws, geometry)
    return system and system.with_formulae(meanings.get)


def _is_set_at_two_times(problem: Problem) -> bool:
    keys = map(parts_of, problem.values.lines)
    return len({place for name, _, place in keys if place and name in (problem.unknowns or problem.rated)}) > 1


def _along_one_axis(system: FieldSystem) -> FieldSystem:
    """A two-point problem may run along t."""
    frame = system.frame
    return replace(system, frame=replace(frame, time=None, space=frame.axes)) if len(frame.axes) == 1 else system


def _eigenvalue(problem: Problem, system: FieldSystem) -> str | None:
    if line := problem.system.eigenvalue:
        return line.text
    if system.frame.time or not all(law.is_homogeneous for law in system.laws):
        return None
    given = {*problem.values.valued, *(found[0] for r in problem.cited if (found := meaning_of(r)))}
    names = {name for law in system.laws for name in free_names(law.sides)} - given - {*system.frame.unknowns}
    ranked = sorted((rank, name) for name in names if (rank := eigenvalue_rank(name)) is not None)
    return ranked[0][1] if ranked and ranked[0][0] < SURE_EIGENVALUES else None


def _is_two_point(system: FieldSystem, posed: list[Posed]) -> bool:
    """Whether no one point has conditions enough to start from."""
    frame = system.frame
    needed = sum(system.order(name, frame.space[0]) for name in frame.unknowns)
    theirs = [each for each in posed if each.origin == "user"]
    posed = theirs if len(theirs) >= needed else posed
    by_point: dict[object, set[tuple[str, int]]] = {}
    for each in posed:
        by_point.setdefault(each.condition.point, set()).add((each.condition.unknown, each.condition.order))
    is_spread = len(by_point) > 1 or any(each.word or each.condition.on_walls for each in posed)
    return is_spread and all(len(there) < needed for there in by_point.values())


def _may_be_fields(problem: Problem) -> bool:
    """Most recipes are for something else, and this tells so quickly."""
    recipe, sides = problem.system, sympy.Tuple(*(relation.sides for relation in problem.cited))
    marks = {mark for node in sides.atoms(forms.diff) for mark in node.args[1:]}
    places = {parts_of(key)[2] for key in problem.values.lines} - {""}
    places |= {str(r.lhs.args[1:]) for r in problem.cited if r.lhs.func == forms.call and r.lhs.args[1].is_number}
    is_spread = len(problem.over) > 1 or len(marks) > 1 or len(places) > 1 or has_head(sides, forms.integral, *NABLAS)
    has_levels = any(eigenvalue_rank(name) is not None for name in problem.names) and bool(marks - {forms.DOT})
    return bool(is_spread or has_levels or recipe.eigenvalue or recipe.conditions or sides.has(OPERAND))


def build(problem: Problem) -> Draft | None:
    if hamiltonian := next(filter(is_second_quantised, problem.cited), None):
        return build_fermions(problem, hamiltonian)
    if not _may_be_fields(problem):
        return None
    if actions := find_actions(problem.cited):
        return build_action(problem, actions[0])
    if (system := _system(problem)) is None:
        return None
    system = _along_one_axis(system)
    is_steady = choice_of(problem.system.steady, "steady", "false", "true") == "true"
    spare = [
        relation
        for relation in problem.cited
        if all(law.relation.statement is not relation.statement for law in system.laws)
    ]
    posed = posed_conditions(problem, system.frame, spare, is_steady)
    eigenvalue = _eigenvalue(problem, system)
    if len(system.frame.axes) == 1 and not eigenvalue and not _is_two_point(system, posed):
        return None
    if len(system.frame.space) > 2:
        raise Unsupported("it has three dimensions of space, and the solvers take one or two")
    if problem.system.noise or problem.system.events:
        raise Unsupported("it is a field with noise or with events, which the solvers don't take")
    frame = replace(system.frame, time=None) if is_steady else system.frame
    draft = _drafted(problem, system, frame, posed, eigenvalue)
    # The range of an axis, or a condition that words place, is cited for what `set` says.
    ranges = [relation for relation in spare if set(relation.names) & {*frame.axes, *frame.unknowns, "Omega"}]
    draft.relations += [r for r in ranges if not (found := meaning_of(r)) or found[0] in (*frame.unknowns, "Omega")]
    return draft


def _drafted(problem: Problem, system: FieldSystem, frame: Frame, posed: list[Posed], eigenvalue: str | None) -> Draft:
    depends = {name: list(frame.axes) for name in frame.unknowns}
    draft = Draft(problem, depends, frame.axes[0], [eigenvalue] if eigenvalue else [])
    draft.model.eigenvalue = eigenvalue
    starts = chosen_starts(posed, system.frame, draft)
    edges = [each for each in posed if not system.frame.time or each.condition.axis != system.frame.time]
    shapes = {
        name: shape
        for (name, order), each in starts.items()
        if not order and (shape := shape_of(each, draft)) is not None
    }
    carriers = []
    if frame.time:
        carriers = add_evolving_laws(draft, system)
        _add_time(draft, frame, list(starts.values()))
    else:
        add_steady_laws(draft, system, frame)
    walls = Walls(draft, system, frame, edges, shapes)
    for axis in frame.space:
        walls.add_axis(axis)
    for axis in frame.space:
        walls.add_boundaries(axis)
    if frame.time:
        add_starts(draft, frame, starts, {name: system.order(name, frame.time) for name in frame.unknowns})
    for carrier in carriers:
        hand_over(draft, carrier)
    note_units(draft, posed)
    return draft


def _add_time(draft: Draft, frame: Frame, starts: list[Posed]) -> None:
    assert frame.time
    late = [each for each in starts if each.condition.point is not None and draft.number(each.condition.point)]
    opening = Stated(draft.text(late[0].condition.point), late[0].origin) if late else None
    # Where t is the axis across a pulse, t_end is no name for the end of the fibre.
    draft.add_axis(frame.time, "space" if "t" in frame.space else "time", opening).role = "time"
