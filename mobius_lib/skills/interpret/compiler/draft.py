"""A model in the making. Every family's builder takes its values and conditions through this."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, cast

import sympy

from mobius_lib import units
from mobius_lib.artifacts.base import Source
from mobius_lib.artifacts.model import Axis, Draw, Law, Model, Origin, Variable
from mobius_lib.artifacts.physics import Choice, Doubt
from mobius_lib.artifacts.recipe import Line
from mobius_lib.maths import forms, plain
from mobius_lib.maths.names import latex_name
from mobius_lib.maths.shapes import free_names, has_head, start_key

from .errors import Unsupported
from .problem import CONDITIONS, Problem
from .relations import Relation
from .resolve import Resolver
from .scalars.indices import indices_in
from .values import parts_of

_IN_WORDS = {
    forms.vec: "a vector whose components aren't known", forms.unit_vec: "a unit vector", forms.dot: "a scalar product",
    forms.cross: "a vector product", forms.grad: "a gradient", forms.div: "a divergence", forms.curl: "a curl",
    forms.laplacian: "a Laplacian", forms.mean: "an average", forms.interval: "a commutator or an interval",
    forms.bra: "a bra", forms.ket: "a ket", forms.braket: "a matrix element",
}  # fmt: skip
_CONFIDENCE = {"user": 1.0, "paper": 0.95, "standard": 0.9, "derived": 0.9, "default": 0.4}


@dataclass(frozen=True)
class Stated:
    """A number or a formula as the model stores it, and who gave it."""

    text: str
    origin: Origin
    source: Source | None = None
    unit: str | None = None


def number_text(value: float) -> str:
    return str(int(value)) if value == int(value) and abs(value) < 1e15 else repr(value)


def start_name(model: Model, variable: str, order: int) -> str:
    """As `--set` takes it. A map that looks further back starts from x(0) and x(1)."""
    return f"{variable}({order})" if model.axis("index") else start_key(variable, order)


class Draft:
    def __init__(
        self, problem: Problem, depends: Mapping[str, list[str]], axis: str | None, kept: Collection[str] = ()
    ) -> None:
        """As for `Resolver`. `kept` is for an eigenvalue, a noise or the like, which needs no value."""
        self.problem, self.values = problem, problem.values
        self.resolve = Resolver(problem, depends, axis, kept)
        self.model = Model(axes=[], variables=[], laws=[])
        self.relations: list[Relation] = list(problem.shaping)
        """Those in use, apart from definitions. Add any that give a condition."""
        self.solved: dict[str, list[Relation]] = {}
        """What each name was solved from, where no rule gives it."""
        self.roots: list[tuple[list[str], list[tuple[sympy.Expr, sympy.Expr]]]] = []
        """Unknowns that no formula gives, with their equations. Those that turn out to be needed join the model."""
        self.choices: list[Choice] = list(problem.choices)
        self.doubts: list[Doubt] = list(problem.doubts)
        self.missing: list[str] = []
        self.open_ends: list[str] = []
        """Axes whose end is to come from the model's own scales, once its values are known."""
        self.captions: dict[str, str] = {}
        """The formula behind each name that was made up to plot it."""
        self.expressions: list[sympy.Expr] = []
        """All that the model holds, so that `binding` finds the names that they need."""

    def log(
        self, phase: str, subject: str, choice: str, reason: str, confidence: float,
        origin: Origin | None = None, source: Source | None = None,
    ) -> None:  # fmt: skip
        entry = Choice(
            phase=phase, subject=subject, choice=choice, reason=reason, confidence=confidence, origin=origin,
            source=source,
        )  # fmt: skip
        if entry not in self.choices:
            self.choices.append(entry)

    def log_line(self, phase: str, subject: str, choice: str, line: Line) -> None:
        where = f"stated on page {line.source.page}" if line.source else "stated in the paper"
        reasons = {"user": "given by the user", "standard": "the standard value", "default": "a guess"}
        reason = line.reason or reasons.get(line.origin, where)
        self.log(phase, subject, choice, reason, _CONFIDENCE[line.origin], line.origin, line.source)

    def need(self, key: str) -> None:
        """Stop at `needs-input`, asking for this `--set` name."""
        if key not in self.missing:
            self.missing.append(key)

    def text(self, expression: sympy.Expr, resolved: bool = False) -> str:
        """An expression as the model stores it. Its parameters and definitions join the model."""
        expression = expression if resolved else self.resolve(expression)
        self.expressions.append(checked(expression))
        return plain.to_text(expression)

    def number(self, expression: sympy.Expr) -> float | None:
        """Its value, or None where it varies or something in it is missing."""
        in_full = self.resolve.in_full(self.resolve(expression))
        known = {name: self.values.number(name) for name in free_names(in_full) if name in self.resolve.valued}
        return plain.evaluate(in_full, {name: value for name, value in known.items() if value is not None})

    def stated(self, *keys: str) -> Stated | None:
        """What `set` gives under one of these keys, the user's before any other, logged under the first key."""
        present = [key for key in keys if key in self.values.lines]
        if not present:
            return None
        key = min(present, key=lambda key: self.values.lines[key].origin != "user")
        line = self.values.lines[key]
        self.values.used.add(key)
        if self.values.distribution(key):
            text, unit = self.add_draw(f"{parts_of(key)[0]}_{'rate_' * parts_of(key)[1]}drawn", key).name, None
        else:
            given = self.values.given(key)
            text = self.text(given.value) if given.number is None else number_text(given.number)
            unit = given.unit_si
        self.log_line(CONDITIONS, keys[0], f"{keys[0]} = {line.text}", line)
        return Stated(text, "standard" if line.text.startswith("standard") else line.origin, line.source, unit)

    def from_relation(self, key: str, expression: sympy.Expr, relation: Relation, phase: str = CONDITIONS) -> Stated:
        """A cited equation's formula for `key`, logged."""
        stated = Stated(self.text(expression), "paper", relation.source, relation.unit)
        self.relations.append(relation)
        self.log(
            phase,
            key,
            f"{key} = {stated.text}",
            f"stated on page {relation.equation.page}",
            0.9,
            "paper",
            stated.source,
        )
        return stated

    def by_default(self, key: str, text: str, reason: str, confidence: float = 0.4) -> Stated:
        self.log(CONDITIONS, key, f"{key} = {text}", reason, confidence, "default")
        return Stated(text, "default")

    def describe(self, name: str) -> dict[str, Any]:
        meaning = self.problem.system.meanings.get(name)
        latex = next((r.statement.printed[name] for r in self.problem.cited if name in r.statement.printed), None)
        return {
            "name": name,
            "latex": latex or latex_name(name),
            "description": meaning.text if meaning else self.captions.get(name, ""),
        }

    def unit_of(self, key: str) -> str | None:
        """The SI unit of what the paper measures in `units`, where a bare number is in that too."""
        unit = self.values.units.get(key)
        return unit if unit and units.to_si(1.0, unit)[0] == 1 else None

    def add_variable(self, name: str, order: int = 0, is_complex: bool = False) -> Variable:
        self.model.variables.append(Variable(**self.describe(name), order=order, is_complex=is_complex))
        return self.model.variables[-1]

    def add_axis(
        self, name: str, role: Literal["time", "space", "index", "sweep", "unit"],
        start: Stated | None = None, end: Stated | None = None,
    ) -> Axis:  # fmt: skip
        """`set` wins over the limits passed in. `t_end` also names the end of whatever the model advances along."""
        names = [name, "t"] if role in ("time", "index") else [name]
        start = self.stated(*(f"{axis}_start" for axis in names)) or start or Stated("0", "default")
        end = self.stated(*(f"{axis}_end" for axis in names)) or end
        if end is None:
            self.open_ends.append(name)
            end = Stated(f"{start.text} + 1", "default")
        axis = Axis(
            **self.describe(name), role=role, start=start.text, end=end.text, start_origin=start.origin,
            end_origin=end.origin, source=end.source or start.source, unit=end.unit or start.unit,
        )  # fmt: skip
        self.model.axes.append(axis)
        return axis

    def swept_limits(self, axis: str) -> tuple[Stated | None, Stated | None]:
        """What is varied needs no sweep where it is an axis already."""
        if axis not in self.problem.sweeps:
            return None, None
        points, line = self.problem.sweeps.pop(axis)
        self.values.implied.add(axis)
        unit = self.values.given(axis).unit_si
        return Stated(repr(min(points)), line.origin, line.source, unit), Stated(
            repr(max(points)), line.origin, line.source, unit
        )

    def law(self, lhs: sympy.Expr, rhs: sympy.Expr, relations: Iterable[Relation] = ()) -> Law:
        """Both sides are already resolved."""
        relations = list(relations)
        self.relations += relations
        ids = list(dict.fromkeys(relation.equation.id for relation in relations))
        return Law(lhs=self.text(lhs, True), rhs=self.text(rhs, True), equation_ids=ids)

    def add_law(self, lhs: sympy.Expr, rhs: sympy.Expr, relations: Iterable[Relation]) -> None:
        self.model.laws.append(self.law(lhs, rhs, relations))

    def add_draw(self, name: str, key: str) -> Draw:
        distribution, arguments = self.values.distribution(key) or ("", [])
        self.values.used.add(key)
        draw = Draw(
            **self.describe(name), distribution=cast(Any, distribution), arguments=list(map(self.text, arguments)),
            source=self.values.lines[key].source,
        )  # fmt: skip
        if (members := self.problem.members) and (
            members.holds(stem := parts_of(key)[0]) or members.index in indices_in(stem)
        ):
            draw.indices = 1 if members.holds(stem) else 2
        self.model.draws.append(draw)
        return draw


def checked(expression: sympy.Expr) -> sympy.Expr:
    if expression.has(sympy.nan, sympy.zoo):
        raise Unsupported("part of it divides by zero")
    for head, words in _IN_WORDS.items():
        if has_head(expression, head):
            raise Unsupported(f"it holds {words} that can't be worked out here. Retype it by components")
    if "_operand" in free_names(expression):
        raise Unsupported(
            "it holds an operator that acts on nothing. Name its `eigenvalue`, or add the law that it is in"
        )
    if "_dots" in free_names(expression):
        raise Unsupported("it leaves terms out with dots. Retype it with the terms, or with a sum")
    return expression
