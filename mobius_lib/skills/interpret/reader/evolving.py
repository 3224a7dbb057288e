"""Finds systems of rates: the equations that stand together, and those that they need."""

import math
from collections.abc import Collection, Iterable, Iterator
from itertools import permutations

import sympy

from mobius_lib.artifacts.recipe import Line
from mobius_lib.artifacts.statements import distance
from mobius_lib.maths import forms, plain
from mobius_lib.maths.shapes import bare, nodes

from ..compiler.relations import Relation
from .closing import SECTION, Closure, Meaning
from .found import Found
from .links import position_links, speed_link
from .names import given_keys, is_started, needed_names, plainly, stated_values, vectors_of
from .offers import Offer, is_a_total, offers_of
from .rates import Rate, find_rates
from .reading import Reading

Matching = dict[str, Rate]
"""Each unknown, and the equation that is solved for it."""

TIGHT_WORDS = 3
LOOSE_WORDS = 45


def find(reading: Reading) -> Iterator[Found]:
    rates = find_rates(reading)
    leading = [rate for rate in rates if reading.may_lead(rate.relation.equation.id)]
    if reading.is_led:
        leading = _without_definitions(leading, reading)
    runs = list(_runs(leading, reading))
    for run in runs:
        if not reading.is_led and all(_is_a_consequence(name, rates, reading) for name in run):
            continue
        if reading.is_led or not all(rate.is_link and not rate.relation.equation.display for rate in run.values()):
            system = _grown(run, runs, rates, reading)
            if reading.is_led or not _are_primed_names(system, reading):
                found = found_of(system, reading)
                found.marks |= {"tangled"} if _is_tangled(system) else set()
                yield found


def _is_tangled(system: Matching) -> bool:
    """Whether a law holds the highest rates of several unknowns, as the steps of a derivation do."""
    own = set(system.values())
    orders = {name: max(dict(rate.orders).get(name, 0) for rate in own) for name in system}
    shared = [rate for rate in own if sum(orders.get(name) == order for name, order in rate.orders) > 1]
    # Coupled masses, as in a double pendulum, have several accelerations in each law.
    has_masses = len(shared) > 1 and all(rate.orders[0][1] == 2 for rate in shared)
    return bool(shared) and not has_masses


def _is_a_consequence(name: str, rates: list[Rate], reading: Reading) -> bool:
    """Whether it is a total or a Lyapunov function: a formula in several unknowns, whose rate is worked out."""
    others = {rate.subject for rate in rates} - {name}
    formulae = (offer for offer in offers_of(reading).printed.get(name, []) if not offer.expression.has(forms.diff))
    return any(offer.cost <= 0 and len(offer.needs & others) > (1 if is_a_total(offer) else 2) for offer in formulae)


def _without_definitions(rates: list[Rate], reading: Reading) -> list[Rate]:
    """Among the chosen, a friction F = b x' holds a rate and is no law: another equation uses its F."""
    offered = {offer.relation.citation: name for name, own in offers_of(reading).printed.items() for offer in own}
    chosen = [relation for relation in reading.relations if reading.is_chosen(relation)]
    subjects = {rate.subject for rate in rates}

    def defines(rate: Rate) -> bool:
        name = str(bare(rate.relation.lhs))
        is_used = any(name in other.names and other.citation != rate.relation.citation for other in chosen)
        return offered.get(rate.relation.citation) == name and is_used and name not in subjects

    return [rate for rate in rates if not defines(rate)] or rates


def _runs(rates: list[Rate], reading: Reading) -> Iterator[Matching]:
    """Equations that stand together, each for an unknown of its own."""
    run: Matching = {}
    for rate in rates:
        if restated := next((name for name, other in run.items() if _says_the_same(rate, other)), None):
            run[restated] = rate
            continue
        name = next((name for name, order in rate.orders if name not in run and order == rate.orders[0][1]), None)
        if run and (name is None or not _belongs(rate, run, reading)):
            yield run
            run, name = {}, None
        run[name or rate.subject] = rate
    if run:
        yield run


def _says_the_same(one: Rate, other: Rate) -> bool:
    """Whether one equation is the other divided through or rearranged."""
    if set(one.orders) != set(other.orders) or one.names != other.names or len(one.orders) < 2:
        return False
    first, second = (rate.relation.lhs - rate.relation.rhs for rate in (one, other))
    ratio = (first / second).replace(lambda node: node.func == forms.call, bare)
    rates = {rate: sympy.Symbol(f"_rate_{number}") for number, rate in enumerate(nodes(ratio, forms.diff))}
    ratio = ratio.xreplace(rates)
    point = {name: 0.3 + 0.17 * number for number, name in enumerate(sorted(map(str, ratio.free_symbols)))}
    moved = point | {symbol.name: point.get(symbol.name, 0) ** 2 + 1 for symbol in rates.values()}
    here, there = plain.evaluate(ratio, point), plain.evaluate(ratio, moved)
    return bool(here and there and math.isclose(here, there))


def _belongs(rate: Rate, run: Matching, reading: Reading) -> bool:
    last = list(run.values())[-1]
    equation, before = rate.relation.equation, last.relation.equation
    if reading.is_led or equation.id == before.id:
        return rate.axis == last.axis or not any(map(_names_its_axis, (rate, last)))
    # Of y' = z and z' = x - y, only the second shows what a prime differentiates by.
    if (rate.axis != last.axis and not _has_only_prime_marks((rate, last))) or bool(rate.links) != bool(last.links):
        return False
    is_needed = any(name in other.names for name, _ in rate.orders if name not in run for other in run.values())
    is_coupled = is_needed or bool(rate.names & set(run))
    # "where v = dx/dt" explains a symbol; it is taken up later if the system needs x.
    explains = (rate.is_link or not is_coupled) and equation.display != before.display
    explains |= last.is_link and len(run) == 1 and equation.display and not before.display
    formulae = [offer for offer in offers_of(reading).of(rate.subject) if not offer.expression.has(forms.diff)]
    is_a_combination = any(offer.needs & set(run) for offer in formulae)
    restates = (rate.orders[0][1] != last.orders[0][1] or is_a_combination) and not is_coupled
    # The rate of N = S + I is worked out from the others, unless it is printed as one of them.
    is_made_up = any(len(offer.needs & set(run)) > 1 and offer.needs <= {*run, rate.axis} for offer in formulae)
    gap = reading.words_between(before.id, equation.id)
    return not explains and not restates and gap <= (LOOSE_WORDS if is_needed and not is_made_up else TIGHT_WORDS)


def _has_only_prime_marks(rates: Iterable[Rate]) -> bool:
    derivatives = (node for rate in rates for node in nodes(rate.relation.sides, forms.diff))
    return {mark for node in derivatives for mark in node.args[1:]} == {forms.PRIME}


def _names_its_axis(rate: Rate) -> bool:
    """As dx/dt does, and x'(t)."""
    marked = (node for head in (forms.diff, forms.call) for node in nodes(rate.relation.sides, head))
    return any(sympy.Symbol(rate.axis) in node.args[1:] and node.has(forms.diff) for node in marked)


def _grown(run: Matching, runs: list[Matching], rates: list[Rate], reading: Reading) -> Matching:
    """Add the equation of each name that the system uses and that has a rate of its own in scope."""
    system, axis = dict(run), next(iter(run.values())).axis
    while True:
        laws = [rate.relation for rate in system.values()]
        closure = Closure(reading, laws, {*system, axis})
        own = {name for rate in system.values() for name in rate.names} - {*system, axis}
        needs = closure.survey(own)
        others = [rate for rate in rates if rate.axis == axis and not rate.links and rate not in system.values()]
        options = [
            (closure.remoteness(rate.relation) + 2 * (rate.subject != name), name, rate)
            for rate in others
            for name, order in rate.orders
            if name in own | needs.constants and order == rate.orders[0][1] and not given_keys(name, reading)
            if _varies(name, rate, system, needs, closure)
            and not _is_of_another_model(rate, system, runs, rates, reading)
        ]
        options = options or [(0, rate.subject, rate) for rate in others if _follows(rate, system, closure)]
        if not options and axis == "t":
            started = {name for name in own if is_started(name, closure.scope, reading)}
            links = position_links(list(system), needs.missing | started, laws[0], reading)
            options = [(0, name, Rate(link, axis, ((name, 1),))) for name, link in links]
        if not options:
            return system
        _, name, rate = min(options, key=lambda option: option[:2])
        system[name] = rate


def _is_of_another_model(
    rate: Rate, system: Matching, runs: list[Matching], rates: list[Rate], reading: Reading
) -> bool:
    """Whether it is a row of a whole system that stands apart and has no use for this one. They only share a letter."""
    equation, own = rate.relation.equation, {other.relation.equation.id for other in system.values()}
    rows = {other for other in rates if other.relation.equation.id == equation.id}
    rows |= {other for run in runs if rate in run.values() and not reading.is_led for other in run.values()}
    if len(rows) < 2 or len(system) < 2 or equation.id in own or any(row.names & set(system) for row in rows):
        return False
    gaps = (reading.words_between(*pair) for name in own for pair in permutations((name, equation.id)))
    return min(gaps) > LOOSE_WORDS


def _varies(name: str, rate: Rate, system: Matching, needs: Meaning, closure: Closure) -> bool:
    reading, steps = closure.reading, int(closure.remoteness(rate.relation))
    started = is_started(name, closure.scope, reading)
    if rate.is_link and rate.names & set(system):
        return True
    if name not in needs.constants:
        offers = (offer for offer in closure.offers.of(name) if offer.cost < 0.3)
        is_tied = any(offer.needs & set(system) and not offer.expression.has(forms.diff) for offer in offers)
        return started and steps <= SECTION and not is_tied
    is_differentiated = any(name == other for own in system.values() for other, _ in own.orders)
    values = stated_values(name, closure.scope, reading)
    is_held = any(distance(value.scope, closure.scope) <= SECTION and not value.is_initial for value in values)
    if is_held and steps > SECTION and not is_differentiated and rate.names.isdisjoint(system):
        return False  # A drive's omega has its number here, and another section's omega is another model's.
    if started or is_differentiated or not values:
        return steps <= 3 or bool(rate.names & set(system))
    return steps <= 1 and not reading.is_led


def _follows(rate: Rate, system: Matching, closure: Closure) -> bool:
    """Whether it comes along: the position in v = dx/dt, or what the system drives and the user gives a start."""
    name, order = rate.orders[0]
    if name not in system and f"{name}(0)" in closure.reading.given and rate.relation.equation.display:
        is_defined = any(offer.cost < 0.3 and offer.needs & set(system) for offer in closure.offers.of(name))
        if rate.names & set(system) and not is_defined and not closure.reading.is_led and not rate.is_link:
            return closure.remoteness(rate.relation) < 3
    if name in system or given_keys(name, closure.reading) or not rate.is_link or order != 1 or rate.axis != "t":
        return False
    is_an_alias = any(offer.expression == sympy.Symbol(name) for own in system for offer in closure.offers.of(own))
    is_near = closure.remoteness(rate.relation) < 2 or f"{name}(0)" in closure.reading.given
    return len(rate.names & set(system)) == 1 and is_near and not is_an_alias


def found_of(system: Matching, reading: Reading) -> Found:
    def order(item: tuple[str, Rate]) -> tuple[bool, tuple[int, int]]:
        equation = item[1].relation.equation
        return not equation.display or equation.id not in reading.equations, reading.place(equation.id)

    matched = sorted(system.items(), key=order)
    first = matched[0][1]
    if _has_only_prime_marks(system.values()) and not any(map(_names_its_axis, system.values())):
        possible = (rate for _, rate in matched if rate.axis not in system)
        first = max(possible, key=lambda rate: rate.axis in rate.names, default=first)
    links = [link for _, rate in matched for link in rate.links]
    orders = {name: max(dict(rate.orders).get(name, 0) for rate in system.values()) for name, _ in matched}
    laws: list[Relation] = [*(law for _, rate in matched for law in (rate.relation, *rate.pieces)), *links]
    printed = reading.cited(reading.cite(first.relation))[0]
    is_undefined = not any(offer.needs <= set(orders) for offer in offers_of(reading).of("v"))
    if is_undefined and "v" not in orders and (speed := speed_link(list(orders), printed, reading)):
        laws.append(speed)
        links.append(speed)
    for node in (node for link in links for node in nodes(plainly(link.sides), forms.diff)):
        orders.setdefault(str(bare(node.args[0])), len(node.args) - 1)
    placed = [offer for name in orders if (offer := _in_coordinates(name, reading))]
    for offer in placed:
        orders |= dict.fromkeys(sorted(offer.needs), orders.pop(offer.name))
    found = Found(list(dict.fromkeys(map(reading.cite, laws))), list(orders), [first.axis], orders, family="ode")
    found.relations = laws
    found.definitions = [reading.cite(rate.state) for _, rate in matched if rate.state]
    named = (side for link in links for side in (link.lhs, link.rhs) if side is link.lhs or side.is_Symbol)
    found.aside = {name for side in named for name in needed_names(side)} - {*orders, first.axis}
    found.aside |= {str(bare(plainly(rate.state.lhs))) for _, rate in matched if rate.state}
    found.definitions += [reading.cite(offer.relation) for offer in placed]
    found.aside |= {offer.name for offer in placed}
    if all(_only_defines(rate, orders) for rate in system.values()) or (
        _has_only_primes(system, reading) and any(bare(rate.relation.lhs).func != forms.diff for _, rate in matched)
    ):
        found.marks.add("defining")
    found.settable = {"t_start", "t_end", *(f"{name}_0" for name in orders)}
    if first.axis == "t_prime" and not any("t" in rate.names for rate in system.values()):
        found.axes, found.aside = ["t"], found.aside | {"t_prime"}
        found.system.same["t_prime"] = Line(text="t", origin="derived", reason="the scaled time is the axis")
    return found


def _in_coordinates(name: str, reading: Reading) -> Offer | None:
    """r = x x_hat + y y_hat, for a vector that moves."""
    offers = offers_of(reading).printed.get(name, []) if name in vectors_of(reading) else []
    offers = [offer for offer in offers if not offer.expression.has(forms.diff)]
    return next((offer for offer in offers if offer.needs and offer.needs <= {"x", "y", "z"}), None)


def _only_defines(rate: Rate, unknowns: Collection[str]) -> bool:
    """Whether it names an expression in rates, as M = dF/dB does."""
    first, *others = rate.relation.statement.sides
    is_named = bare(first).is_Symbol and str(bare(first)) not in unknowns
    return is_named and (rate.is_link or all(side.has(forms.diff) for side in others))


def _has_only_primes(system: Matching, reading: Reading) -> bool:
    """Whether it has only primes, as a scaled x' or a second b' has, and nothing shows that they are derivatives."""
    rates = [node for rate in system.values() for node in nodes(rate.relation.sides, forms.diff)]
    if not _has_only_prime_marks(system.values()) or any(node.args[2:] for node in rates):
        return False
    scope = reading.scope(next(iter(system.values())).relation.equation.id)
    return not any(is_started(name, scope, reading) for name in system)


def _are_primed_names(system: Matching, reading: Reading) -> bool:
    """Whether its primes mark other quantities: they are only inline, or only rescale what no word calls a rate."""
    rates = list(system.values())
    if not _has_only_primes(system, reading):
        return False
    leads = (reading.lead_in(rate.relation.equation.id) for rate in rates)
    is_said = any(map(_names_its_axis, rates)) or any(reading.cues.has("governing", lead) for lead in leads)
    is_rescaled = all(rate.relation.rhs.is_Mul and "-" not in rate.relation.statement.latex for rate in rates)
    return not any(rate.relation.equation.display for rate in rates) or (is_rescaled and not is_said)
