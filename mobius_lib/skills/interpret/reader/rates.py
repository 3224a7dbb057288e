"""The statements that give a rate of change along one axis."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import sympy

from mobius_lib.artifacts.statements import distance
from mobius_lib.maths import forms
from mobius_lib.maths.shapes import bare, body_of, free_names, has_head, is_linear, nodes, rename
from mobius_lib.text.maths import masked

from ..compiler.lumped.noise import without_differentials
from ..compiler.lumped.starts import is_a_condition
from ..compiler.rates import MARKS, axis_of
from ..compiler.relations import Relation
from ..compiler.scalars.shorthands import with_named_means
from .links import printed_links, worded_links
from .names import given_keys, is_started, needed_names, plainly, stated_values
from .offers import OUTRIGHT, are_pieces, offers_of
from .reading import Reading

_FIELD_HEADS = (forms.laplacian, forms.div, forms.curl, forms.mean, forms.bra, forms.ket, forms.braket)
_NEXT_VALUE = re.compile(
    r"\b(?:the|a|this|following)(?: [\w-]+){0,2} (?:map|mapping|recursions?)\b|next generation", re.I
)
_COLUMNS = (forms.group, forms.matrix)


@dataclass(frozen=True, eq=False)
class Rate:
    relation: Relation
    """With r for a bold r, and of a chain only the link that is the law."""
    axis: str
    orders: tuple[tuple[str, int], ...]
    """What it differentiates, and how often. The likeliest to be what it is solved for comes first."""
    links: tuple[Relation, ...] = ()
    """Equations such as v = dx/dt, where it has a derivative only through them."""
    state: Relation | None = None
    """y = (x, v), where it is a row of an equation for y."""
    pieces: tuple[Relation, ...] = ()
    """The same rate under other conditions."""

    @property
    def subject(self) -> str:
        return self.orders[0][0]

    @cached_property
    def names(self) -> frozenset[str]:
        return needed_names(sympy.Tuple(self.relation.sides, *(piece.sides for piece in self.pieces)))

    @property
    def is_link(self) -> bool:
        """Whether it only names a derivative."""
        sides = [bare(side) if len(side.args) == 2 else side for side in self.relation.sides]
        return any(side.func == forms.diff for side in sides) and any(side.is_Symbol for side in sides)


def find_rates(reading: Reading) -> list[Rate]:
    """In reading order. A column gives one for each row."""
    chains: dict[str, list[Relation]] = defaultdict(list)
    for relation in reading.relations:
        is_a_law = relation.is_equality and not is_a_condition(relation) and not is_a_primed_step(relation, reading)
        if is_a_law and reading.is_asserted(relation):
            named = with_named_means([relation]) if has_head(relation.lhs, forms.diff) else [relation]
            chains[relation.citation] += map(without_differentials, named)
    laws = [_law_of(links).mapped(plainly) for links in chains.values()]
    varying = {str(bare(node.args[0])) for law in laws for node in nodes(law.sides, forms.diff)}
    rates: list[Rate] = []
    for law, links in zip(laws, chains.values(), strict=True):
        if rates and are_pieces((rates[-1].relation, *rates[-1].pieces)[-1], law, reading):
            rates[-1] = replace(rates[-1], pieces=(*rates[-1].pieces, law))
        elif _is_a_differentiated_sum(law):
            continue
        elif has_head(law.sides, forms.diff):
            rows, state = _rows(law, reading)
            found = filter(None, (_rate_of(row, reading, varying) for row in rows))
            rates += (replace(rate, state=state) for rate in found)
        elif law.equation.display or reading.is_chosen(law):
            rates += _through_links(links[-1], reading, varying, may_guess=not rates or reading.is_chosen(law))
    return rates


def is_a_primed_step(relation: Relation, reading: Reading) -> bool:
    """Whether its x' is the next x, because the words before it call it a map."""
    lhs = relation.lhs
    if lhs.func != forms.diff or lhs.args[1:] != (forms.PRIME,) or not lhs.args[0].is_Symbol:
        return False
    said = masked(reading.lead_in(relation.equation.id))[-150:]
    return _NEXT_VALUE.search(said) is not None and not re.search("differential|derivative|ODE|flow", said)


def _is_a_differentiated_sum(law: Relation) -> bool:
    """Whether it is N' = S' + I' or r'' = (x'', y''), which says only what N or r is."""
    rates = nodes(law.sides, forms.diff)
    if len(rates) < 2 or len({rate.args[1:] for rate in rates}) > 1 or bare(law.lhs).func != forms.diff:
        return False
    terms = (term for entry in _entries(law.rhs) or [law.rhs] for term in sympy.Add.make_args(entry))
    return all(bare(term.xreplace({sympy.Symbol("i"): 1, sympy.I: 1})).func == forms.diff for term in terms)


def _law_of(links: list[Relation]) -> Relation:
    """Of a = dv/dt = F/m = -g, dv/dt = -g. Of x' = (x_1', x_2') = (x_2, -x_1) = f(x), the two columns."""
    sides = [links[0].lhs, *(link.rhs for link in links)]
    rated = [side for side in sides if has_head(side, forms.diff)]
    if len(links) == 1 or not rated:
        return links[-1]
    others = [side for side in sides if side not in rated] or rated[1:]
    spelt = [side for side in others if not bare(plainly(side)).is_Symbol] or others
    subject = next((side for side in rated if side.func in _COLUMNS and side is not spelt[-1]), rated[0])
    return links[-1].with_sides(subject, spelt[-1])


def _rows(law: Relation, reading: Reading) -> tuple[list[Relation], Relation | None]:
    """A rate of a column, or of a name for one, stands for a rate of each entry. Also gives what names the column."""
    for node in nodes(law.lhs, forms.diff) if law.lhs.func not in _COLUMNS else ():
        body = bare(node.args[0])
        offers = offers_of(reading).printed.get(str(body), [])
        # Inline maths in another section may list the parts of a namesake.
        offers = [
            offer
            for offer in offers
            if offer.relation.equation.display
            or distance(reading.scope(offer.relation.equation.id), reading.scope(law.equation.id)) <= 3
        ]
        for column, state in [(body, None), *((offer.expression, offer.relation) for offer in offers)]:
            if (entries := _entries(column)) and all(bare(entry).is_Symbol for entry in entries):
                rhs = _held(law.rhs).xreplace({body: sympy.Add(*map(bare, entries))})
                rates = [forms.derivative(bare(entry), *node.args[1:]) for entry in entries]
                return [law.with_sides(law.lhs.xreplace({node: rate}), rhs) for rate in rates], state
    return [law.with_sides(entry, _held(law.rhs)) for entry in _entries(law.lhs)] or [law], None


def _held(side: sympy.Expr) -> sympy.Expr:
    """Only the names in a column matter here, so its entries are added up."""
    return side.replace(lambda node: node.func in _COLUMNS, lambda node: sympy.Add(*(part**2 for part in node.args)))


def _entries(side: sympy.Expr) -> list[sympy.Expr]:
    if side.func == forms.call and str(side.args[0]) == "transpose":
        return _entries(side.args[1])
    if side.func == forms.matrix:
        return [row.args[0] for row in side.args] if all(len(row.args) == 1 for row in side.args) else []
    return list(side.args) if side.func == forms.group else []


def _rate_of(law: Relation, reading: Reading, varying: set[str]) -> Rate | None:
    scope = reading.scope(law.equation.id)
    if has_head(law.sides, *_FIELD_HEADS) or {"_operand", "_dots"} & set(law.names) or _only_relates_rates(law):
        return None
    valued = [name for name in law.names if given_keys(name, reading) or stated_values(name, scope, reading)]
    axis = axis_of([law], reading.limited, valued)
    if axis is None:
        return None
    orders, across = _orders(law, axis, reading, varying)
    across |= {str(bare(node.args[0])) for node in nodes(law.sides, forms.grad)}
    remembered = {call for node in nodes(law.sides, forms.integral) for call in nodes(node, forms.call)}
    for call in (call for call in nodes(law.sides, forms.call) if call not in remembered or call.args[2:]):
        head = str(bare(call.args[0].args[0]) if call.args[0].func == forms.diff else call.args[0])
        if head in orders and (len(call.args) > 2 or axis not in free_names(call.args[1])):
            if len(orders) == 1 or not any(offer.formals for offer in offers_of(reading).of(head)):
                return None
            del orders[head]
    if prescribed := {name for name in orders if _is_prescribed(name, law, axis, reading)}:
        is_set_out = law.equation.display or reading.is_chosen(law)
        is_all = prescribed == set(orders) and not law.lhs.is_Symbol and is_set_out
        orders = {name: order for name, order in orders.items() if is_all or name not in prescribed}
    if not orders or across & set(orders) or axis in orders or _is_kinematic(law, set(orders), reading):
        return None
    if _is_a_difference(law, axis) and not reading.is_chosen(law):
        return None
    on_the_left = {name for node in nodes(law.lhs, forms.diff) for name in free_names(node.args[0])}
    ranked = sorted(orders.items(), key=lambda item: (-item[1], item[0] not in on_the_left, item[0]))
    return Rate(law, axis, tuple(ranked))


def _orders(law: Relation, axis: str, reading: Reading, varying: set[str]) -> tuple[dict[str, int], set[str]]:
    """How often each name is differentiated along the axis, and which are differentiated by something else."""
    along = {*MARKS, sympy.Symbol(axis)}
    orders: dict[str, int] = {}
    across: set[str] = set()
    for node in nodes(law.sides, forms.diff):
        body, marks = bare(node.args[0]), node.args[1:]
        if by_rates := [mark for mark in marks if mark.func == forms.diff]:
            # Lagrange's equation is of the second order in each coordinate whose rate it differentiates by.
            orders |= {str(bare(mark.args[0])): 2 for mark in by_rates if len(marks) > 1}
            across.add(str(body))
        elif not set(marks) <= along:
            across.add(str(body))
        elif not has_head(body, forms.diff) or not any(
            m.func == forms.diff for n in nodes(body, forms.diff) for m in n.args[1:]
        ):
            inner = {str(bare(other.args[0])) for other in nodes(body, forms.diff)}
            for name in [body.name] if body.is_Symbol else _varying_in(body, law, axis, reading, varying):
                orders[name] = max(orders.get(name, 0), len(marks) + (name in inner))
    return orders, across


def _varying_in(body: sympy.Expr, law: Relation, axis: str, reading: Reading, varying: set[str]) -> list[str]:
    """Which names vary, in d/dt(m v)."""
    scope, names = reading.scope(law.equation.id), sorted(needed_names(body) - {axis})
    known = [name for name in names if name in varying or is_started(name, scope, reading)]
    return known or [
        name for name in names if not stated_values(name, scope, reading) and not given_keys(name, reading)
    ]


def _is_prescribed(name: str, law: Relation, axis: str, reading: Reading) -> bool:
    """Whether it is a motion that the paper has already imposed, as that of a shaken pivot, with no law of its own."""
    if given_keys(name, reading) and not is_started(name, "", reading) and len(nodes(law.sides, forms.diff)) > 1:
        return True
    offers = offers_of(reading).printed.get(name, [])
    earlier = [offer for offer in offers if reading.place(offer.relation.equation.id) < reading.place(law.equation.id)]
    formulae = [offer.expression for offer in earlier if offer.cost < 0.3]
    if not any(axis in free_names(formula) and not has_head(formula, forms.diff) for formula in formulae):
        return False
    # Its formula's own derivative is no law.
    known = {axis}.union(*map(needed_names, formulae))
    laws = (r for r in reading.relations if not r.lhs.is_Symbol and not _is_worked_out(r, known))
    return {name} not in ({str(bare(node.args[0])) for node in nodes(r.sides, forms.diff)} for r in laws)


def _is_worked_out(relation: Relation, known: set[str]) -> bool:
    subject = relation.lhs.args[0] if relation.lhs.func == forms.call else relation.lhs
    return subject.func == forms.diff and needed_names(relation.rhs) <= known


def _only_relates_rates(law: Relation) -> bool:
    """Whether it is x'' = v', which follows from a link; an energy or a speed; a momentum; or f(x, x')."""
    if law.lhs.func == forms.diff and law.lhs.args[-1].func == forms.diff and len(law.lhs.args) == 2:
        return True
    if law.lhs.func == law.rhs.func == forms.diff:
        return all(bare(side.args[0]).is_Symbol for side in law.sides)
    if law.lhs.func == forms.call and law.lhs.args[0].is_Symbol and has_head(law.lhs, forms.diff):
        return law.rhs != 0
    rates = {rate: sympy.Dummy() for rate in nodes(law.sides, forms.diff)}
    is_first_order = all(len(rate.args) == 2 and bare(rate.args[0]).is_Symbol for rate in rates)
    first = law.statement.sides[0]
    if first.func == forms.vec and is_first_order and len(rates) > 1 and any("_hat" in name for name in law.names):
        return True  # A velocity, by its components.
    is_named = body_of(plainly(first.args[0]) if isinstance(first, sympy.Abs) else first).is_Symbol
    return is_named and is_first_order and not is_linear((law.lhs - law.rhs).xreplace(rates), set(rates.values()))


def _is_a_difference(law: Relation, axis: str) -> bool:
    """Whether it looks a step ahead, as u(x + h) does, or one dt back: it is then a scheme's formula, and no delay."""
    along = sympy.Symbol(axis)
    differentiated = {bare(node.args[0]) for node in nodes(law.sides, forms.diff)}
    differentiated |= {node.args[0] for node in differentiated if node.func == forms.call}
    places = (call.args[1] for call in nodes(law.sides, forms.call) if call.args[0] in differentiated)
    shifts = [place - along for place in places if place.is_Add and along in place.args]
    return any(shift.is_Symbol or str(-shift) in (f"d_{axis}", f"d{axis}") for shift in shifts)


def _is_kinematic(law: Relation, names: set[str], reading: Reading) -> bool:
    """Whether the paper has x = L sin(theta), so that a formula for x' in theta' adds nothing."""
    offers = (offer for name in names for offer in offers_of(reading).of(name) if offer.cost < OUTRIGHT)
    placed = (
        offer for offer in offers if offer.expression.has(sympy.sin, sympy.cos) and not offer.expression.has(forms.diff)
    )
    return len(needed_names(law.lhs)) == 1 and any(offer.needs & names for offer in placed)


def _through_links(law: Relation, reading: Reading, varying: set[str], may_guess: bool) -> Iterator[Rate]:
    """`m a = -k x`, where a is the second derivative of x."""
    links = {name: link for name, link in printed_links(reading).items() if name not in varying and name in law.names}
    if not links.keys() & set(free_names(law.lhs)) and may_guess:
        links = worded_links(law, reading) | links
    if not links or any(law.citation == relation.citation for _, relation in links.values()):
        return
    direct = {
        name: rate for name, (rate, _) in links.items() if not any(o.has(sympy.Symbol(name)) for o, _ in links.values())
    }
    linked = law.mapped(lambda side: rename(plainly(side), direct))
    if has_head(linked.lhs, forms.diff) and (rate := _rate_of(linked, reading, varying)):
        yield replace(rate, links=tuple(relation for _, relation in links.values()))
