"""Where an initial-value problem begins: the start of its axis, each state there, and its history."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import sympy

from mobius_lib.artifacts.model import Start
from mobius_lib.artifacts.physics import Doubt
from mobius_lib.artifacts.recipe import Line
from mobius_lib.maths import forms, plain
from mobius_lib.maths.shapes import bare, free_names, has_head, is_linear, nodes, start_key

from ..draft import Draft, Stated, start_name
from ..errors import RecipeError, Unsupported
from ..problem import CONDITIONS
from ..relations import Relation
from ..settling import Equality
from ..solving import Redundant, solve
from ..spellings import usual_rates
from ..values import parts_of
from .guessing import guessed_start

State = tuple[str, int]


@dataclass(frozen=True, eq=False)
class Condition:
    """A name, or a derivative of it, at a point. It comes from a line of `set` or from a cited relation."""

    state: State
    point: sympy.Expr
    key: str = ""
    relation: Relation | None = None
    line: Line | None = None


def is_a_condition(relation: Relation) -> bool:
    return _cited_condition(relation) is not None


def _cited_condition(relation: Relation) -> Condition | None:
    side = relation.lhs
    if side.func != forms.call or len(side.args) != 2 or not relation.is_equality:
        return None
    head, point = bare(side.args[0]), side.args[1]
    point = point.rhs if isinstance(point, sympy.Eq) else point
    body, order = (bare(head.args[0]), len(head.args) - 1) if head.func == forms.diff else (head, 0)
    is_a_point = point.is_number or (str(point).endswith(("_0", "_i", "_start")) and not relation.rhs.has(point))
    return Condition((body.name, order), point, relation=relation) if body.is_Symbol and is_a_point else None


class Starts:
    def __init__(self, draft: Draft, axis: str, role: Literal["time", "index"]) -> None:
        """Call this once the variables and laws are in the model."""
        self.draft, self.axis, self.role = draft, axis, role
        self.wanted = [(v.name, order) for v in draft.model.variables for order in range(max(v.order, 1))]
        self.found: dict[State, Stated] = {}

    def add(self, constraints: Sequence[Equality] = (), integrals: Sequence[Equality] = ()) -> None:
        """`integrals` are constraints that the laws keep by themselves, as they do Friedmann's."""
        draft, conditions = self.draft, self._conditions()
        conditions = self._in_steps(conditions) if self.role == "index" else conditions
        self._add_axis([condition for condition in conditions if condition.state in self.wanted])
        self._add_histories()
        for state in self.wanted:
            own = [condition for condition in conditions if condition.state == state]
            marked = f"{state[0]}_{state[1]}"
            is_spare = (self.role == "index" or not state[1]) and marked not in draft.problem.names
            keys = [*(condition.key for condition in own if condition.key), *[marked] * is_spare]
            if not any(condition.point != 0 for condition in own) or self.role == "time":
                keys.insert(0, start_name(draft.model, *state))
            keys += self._other_spellings(*state)
            if stated := draft.stated(*keys) or next((self._cited(c) for c in own if c.relation), None):
                self.found[state] = stated
                # The user's own citation of a start isn't idle where a line of `set` repeats or overrides it.
                cited = (c.relation for c in own if c.relation)
                draft.relations += [r for r in cited if r.line and r.line.origin == "user" and r not in draft.relations]
        for condition in conditions:
            if condition.state not in self.wanted:
                self._through_a_definition(condition)
        self._from_parts()
        self._from_histories()
        for constraint in constraints:
            self._meet(constraint)
        for integral in integrals:
            self._complete(integral)
        for state in self.wanted:
            stated = self.found[state] = self.found.get(state) or guessed_start(draft, state, self.found)
            start = Start(variable=state[0], order=state[1], value=stated.text, origin=stated.origin)
            draft.model.starts.append(start.model_copy(update={"source": stated.source, "follows": self._led(state)}))
        for variable in draft.model.variables:
            variable.unit = self.found[variable.name, 0].unit
        self._doubt_steady_pasts()

    def _led(self, state: State) -> str | None:
        """A start that is given in terms of others, written in those that aren't."""
        values, axis = self.draft.values, sympy.Symbol(self.axis)
        keys = {each: start_key(*each) for each in self.wanted if self.role == "time"}
        given = {each: key for each, key in keys.items() if key in values.lines and not values.distribution(key)}
        typed = {each: values.given(key).value for each, key in given.items() if values.given(key).number is None}
        if state not in typed:
            return None
        marks = {each: values.read(key, values.lines[key]).value for each, key in given.items()}
        led = {marks[each]: value for each, value in typed.items() if value.has(*marks.values())}
        if (formula := led.get(marks.get(state))) is None:
            return None
        for _ in led:
            formula = formula.xreplace(led)
        states = {marks[name, order]: forms.derivative(sympy.Symbol(name), *[axis] * order) for name, order in given}
        return self.draft.text(formula.xreplace(states))

    def _conditions(self) -> list[Condition]:
        values, resolve = self.draft.values, self.draft.resolve
        found = []
        for key, line in sorted(values.lines.items(), key=lambda item: item[1].origin != "user"):
            name, order, place = parts_of(key)
            if place and name not in resolve.valued and place != self.axis and not set(place) & set("<>,"):
                point = values.read(place.rpartition("=")[2], line).value
                found.append(Condition((name, order), point, key, line=line))
        cited = filter(None, map(_cited_condition, self.draft.problem.relations))
        return found + [c for c in cited if c.state[0] not in resolve.valued]

    def _in_steps(self, conditions: list[Condition]) -> list[Condition]:
        """A map that looks further back needs several values. The earliest starts the axis, and each is a state."""
        points = [int(c.point) for c in conditions if c.point.is_Integer and c.state in self.wanted]
        first = sympy.Integer(min(points, default=0))
        later = {c: (c.state[0], int(c.point - first)) for c in conditions if c.point.is_Integer}
        return [replace(c, state=later[c], point=first) if later.get(c) in self.wanted else c for c in conditions]

    def _add_axis(self, conditions: list[Condition]) -> None:
        """x(0) is at the start wherever that is. x(2) starts the axis at 2, unless its start is set."""
        draft = self.draft
        placed = [c for c in conditions if c.point != 0]
        opening = None
        if placed:
            first = placed[0]
            is_named = first.point.is_Symbol and draft.number(first.point) is None
            origin = first.line.origin if first.line else "paper"
            opening = None if is_named else Stated(draft.text(first.point), origin)
        axis = draft.add_axis(self.axis, self.role, opening)
        points = {draft.number(condition.point) for condition in placed} - {None}
        start, at_zero = draft.number(plain.from_text(axis.start)), {c.state for c in conditions if c.point == 0}
        is_overridden = {condition.state for condition in placed} <= at_zero
        is_elsewhere = start is not None and any(not math.isclose(point or 0, start) for point in points)
        has_moved = opening and axis.start == opening.text and f"{self.axis}_start" not in draft.values.lines
        if is_overridden or not (is_elsewhere or (has_moved and at_zero)):
            return
        if len(points) > 1 or at_zero or self.role == "index" or not opening:
            raise Unsupported(f"its conditions hold at different points of {self.axis}. Give them all at one")
        draft.model.starts_at = opening.text

    def _cited(self, condition: Condition) -> Stated:
        assert condition.relation
        return self.draft.from_relation(start_key(*condition.state), condition.relation.rhs, condition.relation)

    def _node(self, state: State) -> sympy.Expr:
        return forms.derivative(sympy.Symbol(state[0]), *[sympy.Symbol(self.axis)] * state[1])

    def _other_spellings(self, name: str, order: int) -> list[str]:
        """x_dot(0) for x'(0); and v_x(0) or omega(0), where it can be no other's and the equations lack that name."""
        others = {rate for v in self.draft.model.variables if v.name != name for rate in usual_rates(v.name)}
        usual = [*usual_rates(name), *["v"] * (len(self.draft.model.variables) == 1)] if self.role == "time" else []
        names = [f"{name}_dot", f"{name}dot", *(rate for rate in usual if rate not in others)] if order == 1 else []
        keys = [f"{other}(0)" for other in names if other not in self.draft.problem.names]
        speed = self.draft.values.lines.get("v_0") if len(self.draft.model.variables) == 1 and "v(0)" in keys else None
        return keys + ["v_0"] * bool(speed and speed.origin == "user" and "v_0" not in self.draft.problem.names)

    def _through_a_definition(self, condition: Condition) -> None:
        """v(0), where v = dx/dt, or the speed at the start, where the state is a momentum."""
        draft = self.draft
        name = condition.state[0]
        if name not in draft.resolve.rules and name not in draft.resolve.definitions:
            return
        quantity = draft.resolve.expand(draft.resolve(self._node(condition.state)))
        held = [state for state in self.wanted if self._symbol(state) in self._flat(quantity).free_symbols]
        is_users = condition.line is not None and condition.line.origin == "user"
        unset = [state for state in held if state not in self.found]
        unset = unset or [state for state in held if is_users and len(held) == 1 and self.found[state].origin != "user"]
        if not unset and is_users:
            self._confirm(condition.key, quantity)
        if len(unset) != 1 or quantity.func in (sympy.re, sympy.im):
            return
        stated = draft.stated(condition.key) if condition.key else self._cited(condition)
        if stated and (value := self._solved(unset[0], quantity, plain.from_text(stated.text))) is not None:
            unit = stated.unit if quantity == self._node(unset[0]) else None
            self.found[unset[0]] = Stated(draft.text(value, True), stated.origin, stated.source, unit)
        else:
            draft.values.used.discard(condition.key)

    def _from_parts(self) -> None:
        """z(0), from the x(0) and y(0) of z = x + i y."""
        rules = self.draft.resolve.rules
        for name, _ in (state for state in self.wanted if state not in self.found and not state[1]):
            parts = [part(sympy.Symbol(name), evaluate=False) for part in (sympy.re, sympy.im)]
            keys = [start_key(own) for part in parts for own, rule in rules.items() if rule.expression == part]
            if len(keys) == 2 and (real := self.draft.stated(keys[0])) and (imaginary := self.draft.stated(keys[1])):
                whole = plain.from_text(real.text) + sympy.I * plain.from_text(imaginary.text)
                self.found[name, 0] = replace(real, text=self.draft.text(whole, True))

    def _confirm(self, key: str, quantity: sympy.Expr) -> None:
        """A start that the others imply is no mistake, if it agrees with them."""
        implied, given = self.draft.number(self._at_the_start(quantity)), self.draft.values.number(key)
        if implied is not None and given is not None and math.isclose(implied, given, rel_tol=1e-4, abs_tol=1e-12):
            self.draft.values.implied.add(key)

    def _symbol(self, state: State) -> sympy.Symbol:
        return sympy.Symbol(state[0] + "'" * state[1])

    def _flat(self, expression: sympy.Expr) -> sympy.Expr:
        return expression.xreplace({self._node(state): self._symbol(state) for state in self.wanted})

    def _at_the_start(self, expression: sympy.Expr, but: State | None = None) -> sympy.Expr:
        known = {self._symbol(state): plain.from_text(s.text) for state, s in self.found.items() if state != but}
        known[sympy.Symbol(self.axis)] = plain.from_text(self.draft.model.starts_at or self.draft.model.axes[0].start)
        return self._flat(self.draft.resolve.expand(expression)).xreplace(known)

    def _solved(self, state: State, lhs: sympy.Expr, rhs: sympy.Expr) -> sympy.Expr | None:
        symbol = self._symbol(state)
        try:
            formulae, _ = solve(
                [symbol], [(self._at_the_start(lhs, state), self._at_the_start(rhs, state))], lambda _: 1
            )
        except Redundant:
            return None
        return formulae.get(symbol)

    def _meet(self, constraint: Equality) -> None:
        """A constraint gives the one start that it leaves open. It is differentiated, so nothing else enforces it."""
        draft, label = self.draft, constraint.relation.label
        lhs, rhs = (self._at_the_start(side) for side in constraint.sides)
        draft.values.implied |= draft.resolve.rests_on(constraint.sides)
        unset = [state for state in self.wanted if self._symbol(state) in (lhs - rhs).free_symbols]
        if all(order for _, order in unset) and len(unset) > 1:
            self.found |= {state: guessed_start(draft, state, self.found) for state in unset[:-1]}
            unset = unset[-1:]
        if len(unset) == 1 and (value := self._solved(unset[0], *constraint.sides)) is not None:
            key, text = start_key(*unset[0]), draft.text(value, True)
            if not is_linear(lhs - rhs, {self._symbol(unset[0])}):
                self.found[unset[0]] = draft.by_default(key, text, f"equation {label} allows this or its opposite")
            else:
                self.found[unset[0]] = Stated(text, "derived", constraint.relation.source)
                draft.log(CONDITIONS, key, f"{key} = {text}", f"equation {label} requires it", 0.9, "derived")
            return
        for state in unset:
            draft.need(start_key(*state))
        terms = [draft.number(term) for term in (*sympy.Add.make_args(lhs), *sympy.Add.make_args(-rhs))]
        numbers = [term for term in terms if term is not None]
        if not unset and len(numbers) == len(terms) and abs(sum(numbers)) > 1e-3 * sum(map(abs, numbers)):
            raise RecipeError(f"the starts don't meet the constraint of equation {label}. Mend one, or leave one out.")

    def _complete(self, integral: Equality) -> None:
        """It gives the one start that is left open, where it stands alone on the left, or squared."""
        subject, right = self._flat(integral.lhs).as_base_exp()[0], self._at_the_start(integral.rhs)
        state = next((state for state in self.wanted if self._symbol(state) == subject), None)
        is_open = any(right.has(self._symbol(other)) for other in self.wanted) or state in self.found
        if state and not is_open and (value := self._solved(state, *integral.sides)) is not None:
            key, text, label = start_key(*state), self.draft.text(value, True), integral.relation.label
            self.found[state] = Stated(text, "derived", integral.relation.source)
            self.draft.relations.append(integral.relation)
            self.draft.log(CONDITIONS, key, f"{key} = {text}", f"equation {label} requires it", 0.8, "derived")

    def _add_histories(self) -> None:
        draft = self.draft
        delayed = {
            name
            for e in draft.expressions
            for node in nodes(draft.resolve.expand(e), forms.call)
            for name in free_names(node.args[0])
        }
        for key in list(draft.values.lines):
            name, order, place = parts_of(key)
            is_before = place == self.axis or place.startswith(f"{self.axis}<")
            if name in delayed and (name, order) in self.wanted and is_before and (stated := draft.stated(key)):
                history = Start(
                    variable=name, order=order, value=stated.text, origin=stated.origin, source=stated.source
                )
                draft.model.histories.append(history)
        for name in sorted(
            delayed & set(draft.resolve.depends) - {history.variable for history in draft.model.histories}
        ):
            reason = "no history is given, so it is held at its start"
            draft.log(CONDITIONS, f"{name}({self.axis}<0)", f"{name}({self.axis}<0) = {name}(0)", reason, 0.6)

    def _doubt_steady_pasts(self) -> None:
        """What had always been there would have filled what it feeds. If that starts empty, it may be new itself."""
        draft, model = self.draft, self.draft.model
        empty = {name for (name, order), stated in self.found.items() if not order and stated.text in ("0", "0.0")}
        unstated = draft.resolve.depends.keys() - empty - {history.variable for history in model.histories}
        for variable, law in zip(model.variables, model.laws, strict=True):
            rate = draft.resolve.expand(plain.from_text(law.rhs))
            feeding = {name for node in nodes(rate, forms.call) for name in free_names(node.args[0])} & unstated
            for name in sorted(feeding) if variable.name in empty and variable.order == 1 else ():
                key, unstated = f"{name}({self.axis}<0)", unstated - {name}
                question = (
                    f"What was {name} before the start? It is held at {name}(0), though {variable.name} is still 0."
                )
                draft.doubts.append(Doubt(question=question, remedy=f'--set "{key}=0"', subject=key))

    def _from_histories(self) -> None:
        for history in self.draft.model.histories:
            value = plain.from_text(history.value)
            for name, order in self.wanted:
                if name == history.variable and order >= history.order and not has_head(value, forms.call):
                    rate = value.diff(sympy.Symbol(self.axis), order - history.order)
                    text = plain.to_text(self._at_the_start(rate))
                    self.found.setdefault((name, order), Stated(text, history.origin, history.source))
