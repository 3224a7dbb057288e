"""Rewrites a paper's expression in the model's terms: calls written out, derivatives taken, definitions named."""

from collections.abc import Collection, Mapping
from functools import reduce

import sympy

from mobius_lib.maths import calculus, forms, plain
from mobius_lib.maths.shapes import BINDERS, OPERATIONS, free_names, has_head, nodes, rename, size, start_key

from .brackets import Bracket
from .derivatives import Derivatives
from .errors import RecipeError, Unsupported
from .problem import Problem
from .relations import Relation
from .rules import Rule, chosen_rules, rule_of
from .standard import of_order, usual_function

MAX_SIZE = 40_000
MAX_STEPS = 100_000
TOO_LARGE = "its equations grow too large when their definitions are written out"
Fixed = frozenset[str]


def _distances(relations: list[Relation], unknowns: Collection[str]) -> list[Rule]:
    """r^2 = x^2 + y^2 must give r before a potential is differentiated by x. Elsewhere the matching finds it."""
    marks = {str(mark) for r in relations for node in nodes(r.sides, forms.diff) for mark in node.args[1:]}
    squares = [r for r in relations if r.sign == "=" and r.lhs.is_Pow and r.lhs.base.is_Symbol and r.lhs.exp == 2]
    return [
        Rule(square.lhs.base.name, (), sympy.sqrt(square.rhs), square)
        for square in squares
        if marks & set(unknowns) & set(square.names) and not has_head(square.rhs, forms.diff)
    ]


def _gated(term: sympy.Expr) -> sympy.Expr:
    """x^(3/2) Theta(x) is 0 where x is negative, though the power has no value there."""
    steps = [factor for factor in term.args if isinstance(factor, sympy.Heaviside)] if term.is_Mul else []
    for step in steps:
        powers = (power for power in term.atoms(sympy.Pow) if not power.exp.is_Integer)
        if any(power.base.free_symbols & step.free_symbols for power in powers):
            return sympy.Piecewise((term / step, step.args[0] > 0), (0, True))
    return term


def _with_dummies_apart(node: sympy.Basic, taken: Collection[str]) -> sympy.Basic:
    """So that what is put into a sum or an integral isn't captured by its running variable."""
    if not has_head(node, *BINDERS):
        return node
    parts = [_with_dummies_apart(part, taken) for part in node.args]
    if node.func in BINDERS and len(parts) == 4 and str(parts[1]) in taken:
        parts[:2] = (part.xreplace({parts[1]: _fresh(str(parts[1]), node, taken)}) for part in parts[:2])
    return node.func(*parts)


def _fresh(name: str, node: sympy.Basic, taken: Collection[str] = ()) -> sympy.Symbol:
    while name in taken or node.has(sympy.Symbol(name)):
        name += "_prime"
    return sympy.Symbol(name)


class Resolver:
    def __init__(
        self, problem: Problem, depends: Mapping[str, list[str]], axis: str | None, kept: Collection[str] = ()
    ) -> None:
        """`depends` gives each unknown's axes; dots and primes differentiate by `axis`; `kept` names stay put."""
        self.problem, self.depends, self.axis = problem, dict(depends), axis
        self.axes = {name for axes in depends.values() for name in axes} | ({axis} if axis else set())
        self.bound = {*depends, *self.axes, *kept} | ({problem.members.index} if problem.members else set())
        self.valued = problem.values.valued - self.bound
        printed = [rule for rule in map(rule_of, problem.relations) if rule and not rule.is_the_rate_of(depends)]
        printed += _distances(problem.relations, depends)
        self.rules = chosen_rules([*problem.values.rules(self.bound), *printed], self.bound, self.valued)
        self.definitions: dict[str, sympy.Expr] = {}
        """Those met so far."""
        self.used: dict[str, Rule] = {}
        self.functions: dict[str, str] = {}
        """Functions that nothing defines, and how `--set` would give each."""
        self.usual: dict[str, str] = {}
        """Functions that are taken in their usual sense, and an instance of each."""
        self.flattened: dict[str, str] = {}
        """Functions of the unknowns that are given a constant value, and a call of each."""
        self.doubtful: dict[str, Bracket] = {}
        """By function, a bracket after it that may be its argument or a factor."""
        self.derivatives = Derivatives(self)
        self._places: dict[str, list[list[sympy.Expr]]] = {}
        self._starts: list[str] = []
        self._steps = 0

    def __call__(self, expression: sympy.Expr, fixed: Fixed = frozenset()) -> sympy.Expr:
        """Names in `fixed` are left as they are."""
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise Unsupported(TOO_LARGE)
        if isinstance(expression, sympy.Symbol):
            return expression if expression.name in fixed else self._symbol(expression)
        if not expression.args:
            return expression
        if expression.func == forms.call:
            return self._call(expression, fixed)
        if expression.func == forms.diff:
            return self.derivatives.of(expression, fixed)
        if expression.func in BINDERS:
            return self._binder(expression, fixed)
        if expression.func in (sympy.re, sympy.im):
            # Left to itself, sympy takes every name for complex, and writes out its parts.
            return expression.func(self(expression.args[0], fixed), evaluate=False)
        return _gated(expression.func(*(self(argument, fixed) for argument in expression.args)))

    def rests_on(self, expression: sympy.Basic) -> set[str]:
        """Its names, and those of its definitions."""
        found, waiting = set(), list(free_names(expression))
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += free_names(self.definitions[name]) if name in self.definitions else ()
        return found

    def varies(self, expression: sympy.Basic) -> bool:
        return bool(self.rests_on(expression) & self.bound)

    def is_open(self, name: str) -> bool:
        """Whether nothing gives it."""
        name = name.rstrip("'")
        return not (name in self.bound or name in self.valued or name in self.rules or name in self.definitions)

    def expand(
        self, expression: sympy.Expr, holding: Collection[str] | None = None, but: Collection[str] = ()
    ) -> sympy.Expr:
        """Write out the definitions that rest on the names in `holding`: by default, on anything that varies."""
        holding = self.bound if holding is None else set(holding)
        for _ in range(len(self.definitions) + 1):
            names = [name for name in free_names(expression) if name in self.definitions and name not in but]
            inner = {name: self.definitions[name] for name in names if self.rests_on(sympy.Symbol(name)) & holding}
            if not inner:
                return expression
            if size(expression := rename(expression, inner)) > MAX_SIZE:
                raise Unsupported(TOO_LARGE)
        raise Unsupported("its definitions refer to each other in a circle")

    def in_full(self, expression: sympy.Expr) -> sympy.Expr:
        return self.expand(expression, self.definitions)

    def _rule(self, name: str) -> Rule | None:
        if rule := self.rules.get(name):
            self.used[name] = rule
        return rule

    def _symbol(self, symbol: sympy.Symbol) -> sympy.Expr:
        if symbol.name in self.definitions or not (rule := self._rule(symbol.name)):
            return symbol
        expression = self(rule.expression)
        # A derivative must stay in view to be solved for, and a mere second name would only add clutter.
        if has_head(expression, forms.diff) or (expression.is_Symbol and expression.name in self.bound):
            return expression
        self.definitions[symbol.name] = expression
        return symbol

    def _apply(self, rule: Rule, arguments: list[sympy.Expr]) -> sympy.Expr:
        formals = frozenset(formal.name for formal in rule.formals)
        body = self.expand(self(rule.expression, formals), formals - set(self.definitions) - self.valued)
        self._steps += size(body)
        if size(body) * max(map(size, arguments)) > 25 * MAX_SIZE:
            raise Unsupported(TOO_LARGE)
        return self.substituted(body, dict(zip(rule.formals, arguments, strict=True)))

    def substituted(self, body: sympy.Expr, changes: dict[sympy.Expr, sympy.Expr]) -> sympy.Expr:
        """Where the axis is shifted, so is each unknown that varies along it."""
        changes = {name: value for name, value in changes.items() if value != name}
        body = _with_dummies_apart(body, free_names(sympy.Tuple(*changes, *changes.values())))
        moved = [
            value
            for name, value in changes.items()
            if str(name) == self.axis or (str(name) in self.axes and self.depends.keys().isdisjoint(free_names(value)))
        ]
        if not moved:
            return body.xreplace(changes)
        body = self.expand(body)
        states = [*nodes(body, forms.diff), *(sympy.Symbol(name) for name in self.depends)]
        later = {state: forms.call(state, *moved) for state in states if state not in changes}
        delayed = [call for call in nodes(body, forms.call) if call.args[0] in later and len(call.args) == 2]
        further = {call: forms.call(call.args[0], call.args[1].xreplace(later | changes)) for call in delayed}
        return body.xreplace(later | further | changes)

    def _call(self, node: sympy.Expr, fixed: Fixed) -> sympy.Expr:
        head, arguments = node.args[0], [self(argument, fixed) for argument in node.args[1:]]
        if str(head) in OPERATIONS:
            return forms.call(head, *arguments)
        at_large = all(self._is_at_large(argument, fixed) for argument in arguments)
        letter = str(head.args[0]) if head.func == forms.index and len(head.args) == 2 else None
        if letter and self.is_open(letter) and (usual := of_order(letter, self(head.args[1], fixed), arguments)):
            self.usual[letter] = plain.to_text(usual)
            return usual
        if not isinstance(head, sympy.Symbol):
            return self._call_compound(head, arguments, at_large, fixed)
        if head.name in self.bound or head.name in fixed:
            return self._at(head, arguments, fixed)
        if rule := self._rule(head.name):
            return self._call_defined(rule, node, arguments, at_large, fixed)
        if arguments == [0] and start_key(head.name) in self.problem.values.lines:
            return self._start(start_key(head.name))
        if head.name in self.valued:
            if at_large and set(map(str, arguments)) & self.depends.keys():
                self.flattened[head.name] = plain.to_text(forms.call(head, *arguments))
            is_a_product = len(arguments) == 1 and not at_large and arguments[0] != 0
            if is_a_product and node.args[1].is_Symbol and str(node.args[1]) in self.rules:
                self.flattened[head.name] = plain.to_text(node)  # A lone factor needs no bracket.
            return head * arguments[0] if is_a_product and not self._is_a_delay(head, node.args[1]) else head
        if (usual := usual_function(head.name, arguments, at_large and str(arguments[0]) == "t")) is not None:
            self.usual[head.name] = plain.to_text(usual)
            return usual
        if len(arguments) == 1 and arguments[0].is_Add and head.name in self.problem.catalogue.context.symbols:
            return head * arguments[0]
        return self._call_undefined(head.name, arguments)

    def _call_undefined(self, name: str, arguments: list[sympy.Expr]) -> sympy.Expr:
        """Its value at another place has another name, lest u(t) - u(t - 1) cancel, or an equation for u give both."""
        formals = [
            str(part) if part.is_Symbol else str(self.axis) if self._is_a_time(part) else "xyzuvw"[k % 6]
            for k, part in enumerate(arguments)
        ]
        key = self.functions.setdefault(name, f"{name}({','.join(formals)})")
        places = self._places.setdefault(name, [])
        places += [arguments] * (arguments not in places)
        unknowns = [place for place in places if len(place) == 1 and str(place[0]) in self.depends]
        is_shifted = any(not part.is_Atom and part.func != forms.diff and self.varies(part) for part in arguments)
        if is_shifted or arguments in unknowns[1:]:
            name = f"{name}_at_{places.index(arguments) + 1}"
            self.functions[name] = key
        return sympy.Symbol(name)

    def _call_defined(
        self, rule: Rule, node: sympy.Expr, arguments: list[sympy.Expr], at_large: bool, fixed: Fixed
    ) -> sympy.Expr:
        """The grammar can't always tell an argument from a factor. The definition shows which it is."""
        head, first = node.args[0], arguments[0]
        is_uneven = bool(rule.formals) and len(rule.formals) != len(arguments)
        if is_uneven and (filled := self._with_constants(rule.formals, arguments)):
            return self._apply(rule, filled) if tuple(filled) != rule.formals or fixed else self._symbol(head)
        if is_uneven and not all(argument.is_Atom or argument.func == forms.diff for argument in arguments):
            raise Unsupported(
                f"it gives {head} {len(arguments)} of its {len(rule.formals)} arguments. Retype it with each"
            )
        if is_uneven and (changes := self._other_arguments(node, arguments)):
            return self.substituted(self.in_full(self._symbol(head)), changes)
        is_a_factor = len(rule.formals) == len(arguments) == 1 and self._is_a_factor(rule, first)
        if len(rule.formals) == len(arguments) and (rule.formals != node.args[1:] or fixed) and not is_a_factor:
            return self._apply(rule, arguments)
        value = self._symbol(head)
        if not rule.formals and len(arguments) == 1 and str(first) in self.depends.keys() - self.rests_on(value):
            is_a_factor = bool(self.rests_on(value) & self.depends.keys())  # It is a function of the others.
        elsewhere = (
            self.varies(part) and part.func != forms.diff if part.args else part == 0 or str(part) in fixed - self.bound
            for part in arguments
            if str(part) not in self.rests_on(value)
        )
        is_unplaced = arguments[1:] and not rule.formals and self.varies(value)
        if is_unplaced and (any(elsewhere) or self._is_permuted(node)):
            place = ", ".join(map(plain.to_text, arguments))
            raise Unsupported(f"it takes {head} at ({place}). Define it with its arguments")
        if (
            arguments[1:]
            or (rule.formals and not is_a_factor)
            or (at_large and not is_a_factor and str(first) not in fixed - self.bound)
        ):
            return value
        is_a_point = first == 0 or str(first) in fixed or self._is_a_time(first)
        if is_a_point and self.varies(value) and not is_a_factor:
            if len(self.axes) != 1 or (first == 0 and self.rests_on(value) & self.depends.keys()):
                raise Unsupported(f"it takes {head} at {plain.to_text(first)}. Define it with its arguments")
            return self.substituted(self.expand(value), {sympy.Symbol(str(self.axis)): first})
        return value if not is_a_factor and (first == 0 or node.args[1].is_Symbol) else value * first

    def _other_arguments(self, call: sympy.Expr, arguments: list[sympy.Expr]) -> dict[sympy.Expr, sympy.Expr]:
        """f(b, V), where f(V) is defined through a and is called as f(a, V) too: b stands for a."""
        inside = self.rests_on(self._symbol(call.args[0]))
        calls = (other for relation in self.problem.relations for other in nodes(relation.sides, forms.call))
        alike = {
            other.args[1:] for other in calls if other.args[0] == call.args[0] and len(other.args) == len(call.args)
        }
        own = [listed for listed in alike if inside.issuperset(map(str, listed))]
        if len(alike) < 2 or call.args[1:] in own:
            return {}
        if len(own) != 1:
            raise Unsupported(f"it gives {call.args[0]} arguments that its definition lacks. Retype it with each")
        return dict(zip(own[0], arguments, strict=True))

    def _is_permuted(self, call: sympy.Expr) -> bool:
        """Whether the same arguments stand in another order elsewhere, as in F(x, y) and F(y, x)."""
        others = (other for relation in self.problem.relations for other in nodes(relation.sides, forms.call))
        return any(other != call and set(other.args) == set(call.args) for other in others)

    def _is_a_factor(self, rule: Rule, inside: sympy.Expr) -> bool:
        formal = rule.formals[0].name
        kinds = {"constant": self.valued, "axis": self.axes, "unknown": {*self.depends, *self.rules}}
        kind = next((kind for kind, names in kinds.items() if formal in names), "dummy")
        bracket = Bracket(rule.name, formal, kind, inside, frozenset(self.rests_on(inside)), frozenset(self.depends))
        if bracket.is_doubtful:
            self.doubtful[rule.name] = bracket
        return bracket.is_a_factor

    def _with_constants(self, formals: tuple[sympy.Symbol, ...], arguments: list[sympy.Expr]) -> list[sympy.Expr]:
        """F(x; a, b) and F(x) are one function, whose constants need not be listed. Empty if that doesn't fit."""
        if len(arguments) > len(formals):
            return arguments[: len(formals)] * all(str(extra) in self.valued for extra in arguments[len(formals) :])
        left_out = [formal for formal in formals if formal.name in self.valued][::-1][: len(formals) - len(arguments)]
        if len(left_out) + len(arguments) < len(formals):
            return []
        given = iter(arguments)
        return [formal if formal in left_out else next(given) for formal in formals]

    def _is_at_large(self, argument: sympy.Expr, fixed: Fixed) -> bool:
        body = argument.args[0] if argument.func == forms.diff else argument
        return bool(body.is_Symbol) and (body.name in self.bound or body.name in fixed or body.name == "t")

    def _is_a_delay(self, head: sympy.Expr, argument: sympy.Expr) -> bool:
        """Whether some unknown is taken at that earlier time too, or this name at the present."""
        calls = [call for relation in self.problem.relations for call in nodes(relation.sides, forms.call)]
        if self._is_a_time(argument) and forms.call(head, sympy.Symbol(str(self.axis))) in calls:
            return True
        return any(str(call.args[0]) in self.depends and call.args[1:] == (argument,) for call in calls)

    def _is_a_time(self, argument: sympy.Expr) -> bool:
        return self.axis in self.rests_on(argument)

    def _at(self, state: sympy.Expr, arguments: list[sympy.Expr], fixed: Fixed) -> sympy.Expr:
        """An unknown or its derivative, with a bracket after it."""
        name = str(state.args[0] if state.func == forms.diff else state)
        is_running = [self._is_at_large(argument, fixed) and str(argument) not in fixed for argument in arguments]
        if all(is_running) or all(str(argument) in self.axes for argument in arguments):
            return state
        if name not in {*self.depends, *self.axes, *fixed} and any(map(self._is_a_time, arguments)):
            raise Unsupported(
                f"it needs {name} at another time, {plain.to_text(arguments[-1])}, and keeps no past of it"
            )
        if name not in self.depends:
            return state * arguments[0] if len(arguments) == 1 and name in self.axes | fixed else state
        if arguments == [0]:
            return self._start(start_key(name, len(state.args) - 1 if state.args else 0))
        if len(arguments) == 1 and not self._is_a_time(arguments[0]) and not set(free_names(arguments[0])) & fixed:
            if arguments[0].is_Add:
                return state * arguments[0]
            raise Unsupported(f"it needs {name} at one point, {plain.to_text(arguments[0])}, in the middle of the run")
        return forms.call(state, *arguments)

    def _start(self, key: str) -> sympy.Expr:
        values = self.problem.values
        cited = next((r for r in self.problem.relations if r.lhs == plain.from_text(key) and r.rhs.is_number), None)
        if key not in values.lines and cited:
            return cited.rhs
        if key not in values.lines:
            stand_in = key.replace("'", "_prime").replace("(0)", "_at_0")
            self.functions[stand_in] = key
            return sympy.Symbol(stand_in)
        if key in self._starts:
            raise RecipeError(f"{key} is defined in terms of itself. Give a number.", values.lines[key])
        self._starts.append(key)
        value = self(values.use(key).value)
        self._starts.pop()
        return value

    def _call_compound(self, head: sympy.Expr, arguments: list[sympy.Expr], at_large: bool, fixed: Fixed) -> sympy.Expr:
        """f'(u), for a function that the paper defines; x'(t); or an expression taken at a place."""
        if all(isinstance(argument, sympy.Eq) for argument in arguments):
            places = {argument.lhs: argument.rhs for argument in arguments}
            return self.substituted(self.expand(self(head, fixed), list(map(str, places))), places)
        name = str(head.args[0]) if head.func == forms.diff else ""
        if name and head.args[1:] == (forms.PRIME,) and len(arguments) == 1 and f"{name}_prime" in self.rules:
            return self._call(forms.call(sympy.Symbol(f"{name}_prime"), *arguments), fixed)
        if (rule := self.rules.get(name)) and len(rule.formals) == len(arguments):
            points = [sympy.Symbol(f"_point_{k}") for k in range(len(arguments))]
            slots = dict(zip(rule.formals, points, strict=True)) if tuple(arguments) != rule.formals else {}
            slots |= {} if points[1:] else {forms.PRIME: points[0]}
            if set(head.args[1:]) <= slots.keys():
                self.used[name] = rule
                slope = reduce(calculus.partial, [slots[mark] for mark in head.args[1:]], self._apply(rule, points))
                return slope.xreplace(dict(zip(points, arguments, strict=True)))
        if at_large:
            return self(head, fixed)
        if name in self.depends:
            return self._at(self(head, fixed), arguments, fixed)
        if len(arguments) == 1 and head.func != forms.diff:
            return self(head, fixed) * arguments[0]
        raise Unsupported(f"it takes the derivative of {name or 'a formula'} at one point")

    def _binder(self, node: sympy.Expr, fixed: Fixed) -> sympy.Expr:
        if len(node.args) != 4 or not isinstance(node.args[1], sympy.Symbol):
            raise Unsupported("it has a sum or an integral whose limits aren't given. Retype it with them")
        body, variable, *limits = node.args
        # A definition inside may use the running variable, so there it is written out.
        body = self.expand(self(body, fixed | {variable.name}), {variable.name} - set(self.definitions))
        limits = [self(limit, fixed) for limit in limits]
        if node.func == forms.integral and self.varies(body):
            body, variable = self._along_the_way(body, variable, limits, fixed)
        return node.func(body, variable, *limits)

    def _along_the_way(
        self, body: sympy.Expr, variable: sympy.Symbol, limits: list[sympy.Expr], fixed: Fixed
    ) -> tuple[sympy.Expr, sympy.Symbol]:
        """Under an integral along an axis, what varies is taken at the running point, though no argument says so."""
        axes, name = self.axes - fixed, variable.name
        ends = sorted(axes & self.rests_on(sympy.Tuple(*limits)))
        if variable == forms.ELSEWHERE and len(space := axes - {"t", "tau"}) == 1:
            far = {sympy.Symbol(*space): variable}
            defined = (own for own in free_names(body) if own in self.definitions)
            return rename(body, {own: self.substituted(sympy.Symbol(own), far) for own in defined}), variable
        is_past = name in ("t", "t_prime") or sympy.Symbol("t") in limits
        if is_past and axes > {"t"} and self.rests_on(body) & self.depends.keys():
            raise Unsupported("it integrates a field over its past. Give that integral a name, and a law for its rate")
        if name in axes and (name == "t" or (ends and len(self.axes) == 1)):
            variable = _fresh(name, sympy.Tuple(body, variable, *limits))
            return self.substituted(body, {sympy.Symbol(name): variable}), variable
        along = [axis for axis in sorted(axes) if name == f"{axis}_prime"] or ends
        if len(along) == 1 and name not in self.axes and name not in free_names(body):
            return self.substituted(body, {sympy.Symbol(*along): variable}), variable
        return body, variable
