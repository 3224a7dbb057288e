"""Vector, matrix and operator equations, split into one equation for each component."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import sympy

from mobius_lib.artifacts.physics import Doubt
from mobius_lib.artifacts.recipe import Line
from mobius_lib.maths import forms
from mobius_lib.maths.latex import tree
from mobius_lib.maths.latex.tree import Node
from mobius_lib.maths.shapes import bare, has_head
from mobius_lib.text.typed import plain_key

from ..errors import RecipeError
from ..problem import Problem
from ..relations import Relation
from ..values import listed, parts_of
from .algebra import add, is_array, length
from .indices import subject_of
from .inventory import Inventory, applications, core
from .vectors import Vectors


def _split(relation: Relation, vectors: Vectors) -> list[Relation]:
    """Nothing, for the definition of what is written out in its place."""
    if not relation.trees or not relation.is_equality or not any(map(vectors.holds_arrays, relation.trees)):
        return [relation]
    left, right = map(vectors.value, relation.trees)
    if is_array(left) and not is_array(right) and right.func == forms.call and len(right.args) == len(left) + 1:
        right = right.args[0] * sympy.Matrix(right.args[1:])  # The v_0 (cos a, sin a) that looked like a call.
    if not is_array(left) and not is_array(right):
        return [replace(relation, lhs=left, rhs=right, trees=None)]
    zero = 0 * add(left, right)
    left, right = add(zero, left), add(zero, right)
    pairs = [(a, b) for a, b in zip(left, right, strict=True) if bare(a) != bare(b)]
    if vectors.space and left.is_square:
        pairs = [(a, b) for a, b in pairs if not a.has(sympy.conjugate)]  # The lower half mirrors the upper.
    return [replace(relation, lhs=a, rhs=b, trees=None) for a, b in pairs]


def _lengths(relation: Relation, vectors: Vectors, taken: Collection[str]) -> list[Relation]:
    names = [name for name in relation.names if name in vectors.found.bold and name not in taken]
    columns = {name: vectors.value(tree.apply("vec", Node(name))) for name in names}
    return [
        relation.with_sides(sympy.Symbol(name), length(column, vectors.algebra.complex_names))
        for name, column in columns.items()
        if column.cols == 1 and not column.has(sympy.Symbol(name))
    ]


def _is_sized(definition: Relation) -> bool:
    """Whether a bold g is given by an italic one, which then can't be worked out from it."""
    return definition.rhs.has(definition.lhs.args[0]) and not definition.rhs.has(definition.lhs)


def _is_a_field(relations: Sequence[Relation], given: Collection[str]) -> bool:
    """A gradient is ours only where it is that of a given potential."""
    potentials = [core(node.args[0]) for node in applications(relations, "grad")]
    return bool(applications(relations, "div", "curl", "laplacian")) or any(
        p.is_name and p.head not in given for p in potentials
    )


def with_components(problem: Problem) -> None:
    system, values = problem.system, problem.values
    given = {*values.valued, *filter(None, map(subject_of, problem.relations))}
    if _is_a_field(problem.relations, given) or system.optics:
        return
    declared = {plain_key(name): listed(line.text) for name, line in system.components.items()}
    set_names = {parts_of(key)[0] for key in values.lines} | set(problem.unknowns)
    complex_names = {str(subject_of(relation)) for relation in problem.relations if relation.rhs.has(sympy.I)}
    complex_names |= {parts_of(key)[0] for key, line in values.lines.items() if re.search(r"\bi\b|\dj", line.text)}
    complex_names |= {
        core(node.args[0]).head for r in problem.relations if r.sides.has(sympy.I) for node in applications([r], "diff")
    }
    formulae = [(name, set(r.names)) for r in problem.relations if (name := subject_of(r))]
    formulae += [(parts_of(key)[0], set(re.findall(r"\w+", line.text))) for key, line in values.lines.items()]
    while more := {name for name, held in formulae if held & complex_names} - complex_names:
        complex_names |= more
    vectors = Vectors(Inventory(problem.relations, declared, set_names), complex_names)
    relations: list[Relation] = []
    for relation in problem.relations:
        parts = _split(relation, vectors)
        problem.shaping += [] if parts else [relation]
        relations += parts
    sizes = {str(r.lhs.args[0]) for r in problem.relations if r.lhs.func == forms.vec and _is_sized(r)}
    for relation in list(relations):
        relations += _lengths(relation, vectors, {*values.valued, *sizes, *(str(other.lhs) for other in relations)})
    if vectors.space:
        _doubt_what_drops_out(problem, relations, vectors.algebra.added_to_matrices - given)
    problem.relations = relations
    whole = {name: value for name in sorted(vectors.found.known) if (value := vectors.named(name)) is not None}
    problem.matrices = {
        name: value for name, value in whole.items() if value.is_square and name in vectors.found.defined
    }
    entries = {name: [str(part) for part in value if part.is_Symbol] for name, value in whole.items()}
    problem.unknowns = [part for name in problem.unknowns for part in entries.get(name, [name])]
    noise = {part: line for name, line in system.noise.items() for part in entries.get(plain_key(name), [name])}
    problem.system = problem.system.model_copy(update={"noise": noise})
    _split_values(problem, entries)
    if vectors.space:
        _fill_the_state(problem, vectors)


def _doubt_what_drops_out(problem: Problem, relations: list[Relation], ungiven: set[str]) -> None:
    """An undefined H_0 beside a matrix is taken for a number, and a commutator then loses it unasked."""
    kept = {name for relation in relations for name in relation.names}
    for name in sorted(ungiven - kept):
        question = f"Is {name} a number? Mobius took it for one, so its term drops out. If not, add its formula."
        problem.doubts.append(Doubt(question=question, remedy=f"--set {name}=0", subject=name))


def _split_values(problem: Problem, entries: dict[str, list[str]]) -> None:
    """`r(0): 1, 0` gives r_x(0) and r_y(0)."""
    values = problem.values
    for key, line in list(values.lines.items()):
        name, items = parts_of(key)[0], listed(re.sub(r"^\((.*,.*)\)$", r"\1", line.text))
        if name in entries and (len(items) > 1 or (items == ["0"] and name not in entries[name])):
            if len(items) not in (1, len(entries[name])):
                raise RecipeError(f"{name} has {len(entries[name])} components. Give a value for each.", line)
            for number, entry in enumerate(entries[name]):
                values.offer(entry + key[len(name) :], line.model_copy(update={"text": items[number % len(items)]}))
            del values.lines[key]


def _fill_the_state(problem: Problem, vectors: Vectors) -> None:
    """Once one level holds everything, the other entries start at 0."""
    values = problem.values
    cited = {
        str(r.lhs.args[0]) for r in problem.relations if r.lhs.func == forms.call and not has_head(r.lhs, forms.diff)
    }
    for state in vectors.states.values():
        keys = [f"{part}(0)" for part in state if part.is_Symbol and part.name not in cited]
        if keys and not cited & set(map(str, state)) and not any(key in values.lines for key in keys):
            values.lines[keys[0]] = Line(
                text="1", origin="default", reason="no start is given; this is the first level"
            )
        is_pure = any(values.number(key) == 1 for key in keys)
        for key in keys:
            values.lines.setdefault(
                key, Line(text="0", origin="derived" if is_pure else "default", reason="the other levels start empty")
            )
