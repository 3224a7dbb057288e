"""Settles a system: matches its equations to what it must give, and solves them block by block."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

import sympy

from mobius_lib.artifacts.model import Named, Root
from mobius_lib.artifacts.physics import Doubt
from mobius_lib.maths import forms
from mobius_lib.maths.shapes import free_names, has_head, nodes, start_key
from mobius_lib.text.typed import plain_key

from .draft import Draft
from .errors import Unsupported
from .matching import Block, blocks, match
from .problem import EQUATIONS
from .relations import Relation
from .solving import Pair, Redundant, solve
from .values import choice_of

_WITHOUT_A_GOAL, _WITHOUT_AN_UNKNOWN, _WITHOUT_A_NAME = 1e7, 1e5, 1e3


@dataclass(frozen=True, eq=False)
class Equality:
    """A relation in the model's terms. A goal, such as a highest derivative, stands in it as one symbol."""

    lhs: sympy.Expr
    rhs: sympy.Expr
    relation: Relation

    @property
    def sides(self) -> sympy.Tuple:
        return sympy.Tuple(self.lhs, self.rhs)

    def mapped(self, change: Callable[[sympy.Expr], sympy.Expr]) -> "Equality":
        return Equality(change(self.lhs), change(self.rhs), self.relation)


@dataclass
class Settled:
    formulae: dict[str, sympy.Expr] = field(default_factory=dict)
    """For the goals, and for the other names that the equations give."""
    roots: list[tuple[list[str], list[Pair]]] = field(default_factory=list)
    sources: dict[str, list[Relation]] = field(default_factory=dict)
    spare: list[Equality] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


def equalities(draft: Draft, relations: Iterable[Relation]) -> tuple[list[Equality], dict[Relation, Unsupported]]:
    """Those that aren't definitions, resolved; and why the others can't be, which matters only if they are needed."""
    defining = {rule.relation for rule in draft.resolve.rules.values()}
    found, refused = [], {}
    for relation in relations:
        if relation.is_equality and relation not in defining and "_operand" not in relation.names:
            try:
                lhs, rhs = draft.resolve(relation.lhs), draft.resolve(relation.rhs)
            except Unsupported as why:
                refused[relation] = why
                continue
            if lhs != rhs and not has_head(lhs - rhs, forms.mean, forms.group, forms.interval):
                found.append(Equality(lhs, rhs, relation))
    return found, refused


def settle(draft: Draft, equations: list[Equality], goals: list[str], unknowns: Iterable[str] = ()) -> Settled:
    """Nothing joins the draft until `adopt`. A goal that no equation gives has no entry in `sources`."""
    penalties = dict.fromkeys(unknowns, _WITHOUT_AN_UNKNOWN) | dict.fromkeys(goals, _WITHOUT_A_GOAL)
    equations = list(equations)
    spare: list[Equality] = []
    while True:
        held = [_open_names(draft, equation, penalties) for equation in equations]
        costs = [_costs(draft, k, equations, held, penalties) for k in range(len(equations))]
        others = dict.fromkeys(sorted(set().union(*held)), _WITHOUT_A_NAME)
        matched = match(costs, others | penalties)
        settled = Settled(spare=spare + [equation for k, equation in enumerate(equations) if k not in matched.values()])
        try:
            for block in blocks(matched, held):
                _solve_block(draft, block, equations, settled, goals, penalties)
            return settled
        except Redundant:
            spare.append(equations.pop(max(block.equations)))


def _open_names(draft: Draft, equation: Equality, wanted: dict[str, float]) -> set[str]:
    names = draft.resolve.rests_on(equation.sides)
    sums = (node for relation in draft.problem.relations for node in nodes(relation.sides, forms.total))
    counting = {str(node.args[1]) for node in sums if len(node.args) == 4}
    return {
        name
        for name in names
        if name in wanted or (draft.resolve.is_open(name) and name[0] != "_" and name not in counting)
    }


def _costs(
    draft: Draft, number: int, equations: list[Equality], held: list[set[str]], wanted: dict[str, float]
) -> dict[str, float]:
    """An equation most readily gives what stands alone on its left."""
    equation, resolve = equations[number], draft.resolve
    relation = equation.relation
    # Another link of its chain restates it, and x = f(t) is a solution. Neither is a way to find a constant.
    links = [k for k, other in enumerate(equations) if other.relation.statement is relation.statement and k != number]
    restated = {name for k in links if equations[k].lhs == equation.lhs for name in held[k]}
    if str(equation.lhs) in resolve.depends and len(held[number]) == 1 and not resolve.varies(equation.rhs):
        restated = set()  # Its one open name must vary, since the left side does.
    is_a_solution = str(equation.lhs) in resolve.depends and resolve.axis in resolve.rests_on(equation.rhs)
    is_a_solution &= not any(name.endswith("'") for name in held[number])
    inside_sums = {name for node in nodes(equation.sides, forms.index) for name in free_names(node)}
    costs = {}
    for name in held[number]:
        alone = [str(side) == name for side in equation.sides]
        if name in wanted or any(alone) or not (name in restated | inside_sums or is_a_solution):
            place = 1 if alone[0] else 2 if alone[1] else 3 if name in free_names(equation.lhs) else 4
            costs[name] = place + 0.1 * len(held[number]) - 0.01 * relation.link + 1e-4 * number
    return costs


def _solve_block(
    draft: Draft, block: Block, equations: list[Equality], settled: Settled, goals: list[str], wanted: dict[str, float]
) -> None:
    own = [equations[number] for number in block.equations]
    known = {sympy.Symbol(goal): settled.formulae[goal] for goal in goals if "'" in goal and goal in settled.formulae}
    pairs = [
        (lhs.xreplace(known), rhs.xreplace(known))
        for lhs, rhs in ([draft.resolve.expand(side, block.unknowns) for side in equation.sides] for equation in own)
    ]
    relations = list(dict.fromkeys(equation.relation for equation in own))
    formulae, left = solve(list(map(sympy.Symbol, block.unknowns)), pairs, partial(_sign, draft, settled, own[0]))
    if circular := [name for name, value in formulae.items() if name.name in free_names(value)]:
        raise Unsupported(f"it links {circular[0]} at different points, and gives no rate or step for it")
    # A law and its approximation agree only where a constant is zero.
    if len(own) > 1 and any(value == 0 and name.name not in wanted for name, value in formulae.items()):
        raise Redundant
    if left:
        numeric = [name for name in block.unknowns if sympy.Symbol(name) not in formulae]
        renamed = {sympy.Symbol(name): sympy.Symbol(_root_name(name)) for name in numeric}
        formulae = {name: value.xreplace(renamed) for name, value in formulae.items()}
        formulae |= {name: root for name, root in renamed.items() if name != root}
        settled.roots.append(
            (list(map(_root_name, numeric)), [(a.xreplace(renamed), b.xreplace(renamed)) for a, b in left])
        )
        settled.sources |= dict.fromkeys(map(_root_name, numeric), relations)
    settled.formulae |= {name.name: value for name, value in formulae.items()}
    settled.sources |= dict.fromkeys(block.unknowns, relations)


def _root_name(name: str) -> str:
    primes = name.count("'")
    return name.rstrip("'") + (f"_{'d' * primes}ot" if primes else "")


def _sign(draft: Draft, settled: Settled, equation: Equality, unknown: sympy.Expr) -> int:
    """A size is the positive root. A rate's sign is a guess, unless the recipe gives it."""
    name, relation = unknown.name.rstrip("'"), equation.relation
    keys = (unknown.name, name, relation.citation, relation.label)
    lines = {plain_key(key): line for key, line in draft.problem.system.branch.items()}
    line = next((lines[key] for key in keys if key in lines), None)
    is_guessed = line is None or line.origin == "default"
    doubt = Doubt(
        question=f"Equation {relation.label} gives only the square of {unknown.name}. Does {name} rise or fall?",
        remedy=f"branch: {{{name}: +}}", subject=f"branch of {name}", source=relation.source,
    )  # fmt: skip
    expands = name == "a" and bool({"H", "H_0", "G"} & draft.problem.names)  # The scale factor.
    if is_guessed and name != unknown.name and not expands:
        settled.doubts.append(doubt)
    return 1 if choice_of(line, "branch", "+", "-") == "+" else -1


def adopt(draft: Draft, settled: Settled, goals: list[str], back: dict[sympy.Expr, sympy.Expr]) -> None:
    """Make the solved names definitions and roots. `back` turns the symbols for derivatives into derivatives."""
    resolve = draft.resolve
    others = {name: value.xreplace(back) for name, value in settled.formulae.items() if name not in goals}
    resolve.definitions |= others
    draft.doubts += settled.doubts
    draft.solved |= {name: relations for name, relations in settled.sources.items() if name not in goals}
    for name in sorted(resolve.derivatives.held_still & set(others)):
        if resolve.varies(others[name]):
            raise Unsupported(f"{name} varies inside a derivative, and only indirectly. List it under `unknowns`")
    for unknowns, pairs in settled.roots:
        resolve.derivatives.moving_roots |= set(unknowns) if resolve.varies(sympy.Tuple(*pairs)) else set()
        resolve.derivatives.refuse_moving_roots(resolve.derivatives.held_still)
        resolve.bound |= set(unknowns)
        draft.roots.append((unknowns, [(lhs.xreplace(back), rhs.xreplace(back)) for lhs, rhs in pairs]))


def add_root(draft: Draft, unknowns: list[str], pairs: list[Pair]) -> None:
    """`y(0)` is the first guess for y, and `y_start` and `y_end` bracket it."""
    relations = draft.solved.get(unknowns[0], [])
    guesses = [draft.stated(start_key(name), name, start_key(name.removesuffix("_dot"), 1)) for name in unknowns]
    limits = [draft.stated(f"{unknowns[0]}_{side}") for side in ("start", "end")] if len(unknowns) == 1 else []
    if not any(guesses + limits) and all(
        (lhs - rhs).xreplace(dict.fromkeys(map(sympy.Symbol, unknowns), 0)) == 0 for lhs, rhs in pairs
    ):
        guesses = [
            draft.by_default(start_key(name), "1", "0 is a root too; this is a first guess at another")
            for name in unknowns
        ]
    draft.model.roots.append(
        Root(
            unknowns=[Named(**draft.describe(name)) for name in unknowns],
            laws=[draft.law(lhs, rhs, relations) for lhs, rhs in pairs],
            guesses=[guess.text if guess else "1" for guess in guesses] if any(guesses) else [],
            between=(limits[0].text, limits[1].text) if limits and limits[0] and limits[1] else None,
        )
    )
    draft.log(EQUATIONS, unknowns[0], f"{', '.join(unknowns)} is found numerically", "no formula gives it", 0.85)
