"""Takes the derivatives that a paper prints, through its definitions, and notes what that leaves in doubt."""

import re
from functools import reduce
from typing import TYPE_CHECKING

import sympy

from mobius_lib.maths import calculus, forms, plain
from mobius_lib.maths.shapes import bare, free_names, has_head, is_linear, nodes

from .errors import Unsupported
from .problem import Members
from .relations import Relation
from .respelling import plain_name
from .rules import Rule, reached, rule_of
from .scalars.algebra import conjugate
from .usage import rated_in

if TYPE_CHECKING:
    from .resolve import Resolver

_OF_A_GAS = frozenset("PpVST")
_BY_TIME = r"(?=(?:(?!\\partial)[^=])*(?:\}\{|/)\\partial ?t\b)"
_CURLY_RATE = re.compile(rf"\\partial(?:_\{{?t\}}?|{_BY_TIME}) ?(\\[a-zA-Z]+|[a-zA-Z])(?:_(\{{[^{{}}]*\}}|\w))?")


class Derivatives:
    def __init__(self, resolve: "Resolver") -> None:
        self.resolve, self.problem = resolve, resolve.problem
        self.partial_rates: dict[str, str] = {}
        """By name, the unknowns that are held still in its rate, where the total rate may be meant."""
        self.jumps: dict[str, str] = {}
        """What is differentiated though it jumps, and when it does."""
        self.held_still: set[str] = set()
        """Names with no value that a derivative has treated as constants."""
        self.moving_roots: set[str] = set()
        """Names that are found numerically at each point."""
        self.curved: dict[sympy.Symbol, sympy.Expr] | None = None
        """Under Itô's calculus, each formula whose rate is taken, by the stand-in for its second-order term."""

    def of(self, node: sympy.Expr, fixed: frozenset[str]) -> sympy.Expr:
        marks = [self._mark(mark, node.args[0]) for mark in node.args[1:]]
        kept = self._held_fixed(node)
        along = [mark for mark in marks if str(mark) in self.resolve.axes and not kept]
        by = [mark for mark in marks if mark not in along]
        is_of_a_state = not self.resolve.depends.keys().isdisjoint(free_names(node.args[0]))
        stated = self._stated_derivative(node) if by and not is_of_a_state else None
        if stated and (self.resolve.is_open(str(node.args[0])) or (stated.line and stated.line.origin == "user")):
            self.resolve.used[str(node)] = Rule(str(node), (), stated.rhs, stated)
            return self.resolve(stated.rhs, fixed)
        if by and node.args[0].is_Symbol and self.resolve.is_open(node.args[0].name):
            raise Unsupported(f"it differentiates {node.args[0]}, which no cited equation defines")
        held = frozenset(mark.name for mark in by if mark.is_Symbol) - self.resolve.bound | kept
        body = self.resolve.expand(self.resolve(node.args[0], fixed | held), self.resolve.bound | held, but=held)
        if functions := sorted(set(free_names(body)) & set(self.resolve.functions)):
            key = self.resolve.functions[functions[0]]
            raise Unsupported(f'it differentiates {functions[0]}, which isn\'t defined. Give it as --set "{key}=..."')
        unknown = sorted(filter(self.resolve.is_open, self.resolve.rests_on(body)))
        if unknown and len(self.resolve.axes) > 1 and not by and not self.resolve.varies(body):
            raise Unsupported(f"it differentiates {unknown[0]}, which no cited equation gives")
        if any(relation.sides.has(sympy.I) for relation in self.problem.relations) and len(self.resolve.axes) == 1:
            body = self._without_moduli(body)
        self._refuse_hidden_slopes(node.args[0], unknown, marks)
        self.refuse_moving_roots(self.resolve.rests_on(body) - self.resolve.depends.keys() if along else set())
        for mark in by:
            body = self._by(body, self.resolve(mark, fixed | held), fixed)
        if held - fixed:
            body = self.resolve.expand(self.resolve(body, fixed))
        self.held_still |= {name for name in self.resolve.rests_on(body) if along and self.resolve.is_open(name)}
        if along and self._is_partial_in_time(str(bare(node.args[0])), body):
            return reduce(calculus.partial, along, body)
        if along == [sympy.Symbol("t")] and len(self.resolve.axes) == 1 and self.resolve.depends:
            self._note_jumps(node.args[0], body, along[0])
        for mark in along:
            jumps = any(jump.has(mark) for jump in body.atoms(sympy.Piecewise, sympy.Heaviside, sympy.sign))
            # The product rule would lose the continuity of a flux across an interface.
            is_flux = jumps and str(mark) != "t" and any(mark in inner.args[1:] for inner in nodes(body, forms.diff))
            rate = forms.diff(body, mark) if is_flux else calculus.differentiate(body, mark, self.resolve.depends)
            body = rate + self._itos_term(body)
        return body

    def _itos_term(self, body: sympy.Expr) -> sympy.Expr:
        """Its size is known only once the laws are solved."""
        if self.curved is None or is_linear(body, set(map(sympy.Symbol, self.resolve.depends))):
            return sympy.S.Zero
        stand_in = sympy.Symbol(f"_ito_{len(self.curved)}")
        self.curved[stand_in] = body
        return stand_in

    def _held_fixed(self, node: sympy.Expr) -> set[str]:
        """The V of (dP/dT)_V, where a definition would let it vary."""
        statements = (relation.statement for relation in self.problem.relations)
        said = {
            frozenset(names) for own in statements for text, names in own.held.items() if plain.from_text(text) == node
        }
        if len(said) > 1:
            raise Unsupported(f"it takes {plain.to_text(node)} with different things held fixed. Give each a formula")
        held, rules = set().union(*said), self.resolve.rules
        inside = reached(free_names(node.args[0]), rules) - set(free_names(node)) if held else set()
        if not held <= inside and inside & _OF_A_GAS - held:
            raise Unsupported(f"it holds {min(held - inside)} fixed, and has no formula for {node.args[0]} in that")
        return held & inside & rules.keys()

    def refuse_moving_roots(self, differentiated: set[str]) -> None:
        if roots := differentiated & self.moving_roots:
            raise Unsupported(f"{min(roots)} varies inside a derivative, and has no formula to differentiate")

    def _refuse_hidden_slopes(self, printed: sympy.Expr, unknown: list[str], marks: list[sympy.Expr]) -> None:
        """A straight d by x follows a name that another equation ties to x, but we have no formula to follow."""
        relations, mark = self.problem.relations, str(marks[0])
        if mark == "t" or any("\\partial" in relation.statement.latex for relation in relations):
            return
        ties = (r for r in relations if r.sign == "=" and not rule_of(r) and not has_head(r.sides, forms.diff))
        for tie in (tie for tie in ties if mark in tie.names):
            if len(lacking := list(filter(self.resolve.is_open, tie.names))) == 1 and lacking[0] in unknown:
                raise Unsupported(f"it differentiates {printed} by {mark}, and {lacking[0]} has no formula in {mark}")

    def _note_jumps(self, printed: sympy.Expr, body: sympy.Expr, time: sympy.Symbol) -> None:
        """Cases are differentiated one by one, which loses the impulse where they don't meet."""
        for cases in body.atoms(sympy.Piecewise):
            whole = self.resolve.in_full(cases)
            known = {
                name: value for name in free_names(whole) if (value := self.problem.values.number(name)) is not None
            }
            for test in whole.atoms(sympy.Lt, sympy.Le, sympy.Gt, sympy.Ge):
                moment = plain.evaluate(test.rhs, known) if test.lhs == time else None
                if moment and moment > 0:
                    early, late = (plain.evaluate(whole, known | {"t": moment * (1 + way)}) for way in (-1e-9, 1e-9))
                    sizes = (plain.evaluate(whole, known | {"t": moment * share}) or 0 for share in (0.4, 0.7, 1.3))
                    if early is not None and late is not None and abs(late - early) > 1e-3 * max(map(abs, sizes)):
                        self.jumps[plain.to_text(bare(printed))] = plain.to_text(test.rhs)

    def _is_partial_in_time(self, name: str, body: sympy.Expr) -> bool:
        """A curly d of A(x, t) holds x still, unless the paper prints its unknowns' rates that way too."""
        moving = self.resolve.depends.keys() & set(free_names(body))
        if (
            self.resolve.axes != {"t"}
            or name not in self.resolve.rules
            or not moving
            or not body.has(sympy.Symbol("t"))
        ):
            return False
        latex = " = ".join(relation.statement.latex for relation in self.problem.relations)
        curly = {plain_name(*found) for found in _CURLY_RATE.findall(latex)}
        if name not in curly or curly & self.resolve.depends.keys():
            return False
        if name in rated_in(latex.replace("\\partial", "")) or not moving <= set(
            map(str, self.resolve.rules[name].formals)
        ):
            self.partial_rates[name] = ", ".join(sorted(moving))
        return True

    def _without_moduli(self, body: sympy.Expr) -> sympy.Expr:
        """In a complex system, a and its conjugate vary apart."""
        rates = (node for relation in self.problem.relations for node in nodes(relation.sides, forms.diff))
        waves = {name for rate in rates if rate.args[-1].func == sympy.conjugate for name in free_names(rate.args[-1])}

        def opened(inside: sympy.Expr) -> sympy.Expr:
            if str(inside) not in self.resolve.depends and waves.isdisjoint(free_names(inside)):
                return sympy.Abs(inside)
            return sympy.sqrt(inside * conjugate(inside, {*waves, str(inside), *self.resolve.definitions}))

        return body.replace(sympy.Abs, opened)

    def _by(self, body: sympy.Expr, target: sympy.Expr, fixed: frozenset[str]) -> sympy.Expr:
        """A formula's partial derivative; else, as for dv/dx or d/d ln a, the ratio of two rates along the axis."""
        is_a_state = target.func in (forms.diff, sympy.conjugate) or str(target) in self.resolve.depends
        is_a_formula = not (str(body) in self.resolve.depends or body.func == forms.diff) or body == target
        if (is_a_state and is_a_formula) or (target.is_Symbol and not is_a_state and body.has(target)):
            if any(call.args[0] == target for call in nodes(body, forms.call)):
                raise Unsupported(
                    f"it differentiates by {target} what holds its past. Retype it with the slope worked out"
                )
            members = self.problem.members
            if members and has_head(body, forms.index) and any(map(members.holds, free_names(target))):
                return self._by_unit(body, target, members)
            return calculus.partial(body, target)
        measure = self.resolve.expand(self.resolve(target, fixed))
        if self.resolve.axis is None or not self.resolve.varies(measure) or len(self.resolve.axes) > 1:
            raise Unsupported(f"it differentiates by {plain.to_text(target)}, which isn't one of its variables")
        above, below = (
            calculus.differentiate(part, sympy.Symbol(self.resolve.axis), self.resolve.depends)
            for part in (body, measure)
        )
        return above / below

    def _by_unit(self, body: sympy.Expr, target: sympy.Expr, members: Members) -> sympy.Expr:
        """The force on one unit, from an energy that sums over them all."""
        look_ups = [node for node in nodes(body, forms.index) if node.args[0].has(*target.free_symbols)]
        running = [node.args[1] for node in nodes(body, forms.total)]
        shifts = [node.args[-1] - index for node in look_ups for index in running if node.has(index)]
        is_plain = all(node.args[0].is_Symbol or node.args[0].func == forms.diff for node in look_ups)
        is_plain &= all(shift.is_Integer and not (shift and members.ends == "free") for shift in shifts)
        if not is_plain or has_head(body, forms.product, forms.integral) or (body + target).has(sympy.conjugate):
            raise Unsupported("it differentiates a sum over many units by one of them. Give each unit's law instead")
        ring = (members.first, members.last) if members.ends == "periodic" else ()
        return calculus.partial_by_unit(body, target, sympy.Symbol(members.index), ring)

    def _mark(self, mark: sympy.Expr, body: sympy.Expr) -> sympy.Expr:
        """A prime on a function of one variable differentiates by that; else it and a dot go by the axis."""
        if mark == forms.PRIME and (rule := self.resolve.rules.get(str(body))):
            variables = list(rule.formals) or sorted(reached(rule.names, self.resolve.rules) & self.resolve.bound)
            has_dots = any(forms.DOT in relation.sides.free_symbols for relation in self.problem.relations)
            if len(variables) == 1 and (rule.formals or has_dots):
                return sympy.Symbol(str(variables[0]))
        if mark not in (forms.DOT, forms.PRIME):
            return mark
        if self.resolve.axis is None:
            raise Unsupported("it has a dot or a prime, and no axis to differentiate along. Name one under `over`")
        return sympy.Symbol(self.resolve.axis)

    def _stated_derivative(self, node: sympy.Expr) -> Relation | None:
        """The equation, if any, that gives a derivative outright: dP/drho = ..."""
        return next((r for r in self.problem.relations if r.lhs == node and not r.rhs.has(forms.diff)), None)
