"""Every system that a paper holds, each closed under its definitions."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator

import sympy

from mobius_lib.artifacts.recipe import Doubt, Line
from mobius_lib.maths import forms
from mobius_lib.maths.numeric import ANALYSIS_ERRORS
from mobius_lib.maths.plain import ExpressionError
from mobius_lib.maths.shapes import bare, has_head

from ..compiler.errors import Unsupported
from ..compiler.relations import Relation
from ..compiler.solving import sample
from ..compiler.values import parts_of
from . import evolving, fields, flow, formulae, lattice, mechanics, optics, stepping
from .algebraic import algebraic_part
from .closing import Closure, Meaning, names_in
from .found import Found, index_of
from .functions import repetition_of, sinc_line
from .names import is_part_of, needed_names, stated_values
from .namesakes import join_namesakes
from .offers import offers_of
from .reading import Reading

FINDERS: list[Callable[[Reading], Iterable[Found]]] = [
    fields.find,
    evolving.find,
    mechanics.find,
    stepping.find,
    formulae.find,
    flow.find,
    lattice.find,
    optics.find,
]
_WORDS = {"periodic", "open", "absorbing", "no_flux", "held", "normalised", "regular", "standard", "uniform"}
MAX_FOUND = 150
MAX_SETTLED = 20_000
"""Systems found, and names settled for them, by any one finder."""


def find_systems(reading: Reading) -> list[Found]:
    found = list(_found(reading))
    # A two-point problem or an eigenproblem has the same law as an initial-value problem, and says more.
    posed = {law.citation for system in found if system.written and not system.orders for law in system.relations}
    found = [
        system for system in found if system.written or not system.orders or system.relations[0].citation not in posed
    ]
    # So does a flow, against the same equations as fields at large.
    staged = {law.equation.id for s in found if s.complete and not s.written for law in s.relations}
    found = [system for system in found if not system.written or system.relations[0].equation.id not in staged]
    starts = {key for key in reading.given if key.endswith("(0)")}
    if reading.is_led and starts and not any(system.keys & starts for system in found):
        # The user has named only definitions, and means the system that rests on them.
        reading.is_led = False
        found += [system for system in _found(reading) if reading.chosen <= system.equation_ids]
        reading.is_led = True
    return found


def _found(reading: Reading) -> Iterator[Found]:
    seen = set()
    for find in FINDERS:
        try:
            spent = 0
            for count, found in enumerate(find(reading)):
                if count >= MAX_FOUND or spent > MAX_SETTLED:
                    reading.warnings.append("The paper has too many equations to try all. Name yours with --equations.")
                    break
                identity = (find, frozenset(found.laws), frozenset(found.unknowns), tuple(found.axes))
                if identity not in seen:
                    seen.add(identity)
                    before = reading.names_settled
                    close(found, reading)
                    found.form = _form(found, reading)
                    spent += reading.names_settled - before
                    yield found
        except (*ANALYSIS_ERRORS, ExpressionError, Unsupported):
            # One strange equation must not cost the paper the systems of the other finders.
            reading.warnings.append(
                "Some equations have a form that Mobius can't search for a model. Name yours with --equations."
            )


def _form(found: Found, reading: Reading) -> Hashable:
    """Its names, and the size of each law and definition at one point."""
    relations = [*found.relations, *(relation for cited in found.definitions for relation in reading.cited(cited))]
    values = [sample((r.lhs - r.rhs).replace(lambda node: node.func == forms.call, bare)) for r in relations]
    sizes = frozenset(r.sides if v is None else f"{abs(v):.9g}" for r, v in zip(relations, values, strict=True))
    return found.family, frozenset(found.unknowns), tuple(found.axes), frozenset(found.constants), sizes


def as_cited(reading: Reading) -> Found | None:
    """The user's equations as they stand, for the compiler to make what it can of."""
    relations = [relation for relation in reading.relations if reading.is_chosen(relation)]
    if not relations:
        return None
    found = Found(list(dict.fromkeys(map(reading.cite, relations))), [], [], relations=relations)
    found.aside = {*reading.limited, "t", *(name for name, _, place in map(parts_of, reading.given) if "0" in place)}
    found.aside |= {name for relation in relations for name in needed_names(relation.lhs) if relation.lhs.is_Symbol}
    close(found, reading)
    return found


def as_cited_alone(reading: Reading) -> Found | None:
    """The same with no definition from elsewhere, since those equations and the user's values may be a whole model."""
    relations = [relation for relation in reading.relations if reading.is_chosen(relation)]
    found = Found(list(dict.fromkeys(map(reading.cite, relations))), [], [], relations=relations)
    found.equation_ids = {relation.equation.id for relation in relations}
    return found if relations else None


def close(found: Found, reading: Reading) -> None:
    """Sets its definitions, its constants and what it lacks. It may be called again once more of it is known."""
    laws = found.relations = found.relations or [r for citation in found.laws for r in reading.cited(citation)]
    has_rates = "derived" in found.marks or any(has_head(law.sides, forms.diff) for law in laws)
    names, bound = _names_of(found, reading)
    inverted = _inverted(found, reading)
    found.constants, bound = [*found.constants, *inverted], bound | inverted
    closure = Closure(reading, laws, bound, has_rates)
    needs = closure.close(names)
    solved, constraints = algebraic_part(found, needs, closure) if found.complete is None else ([], [])
    if constraints:
        names |= {name for relation in constraints for name in needed_names(relation.sides)}
        needs = Closure(reading, laws, bound | set(solved), has_rates).close(names)
    _write_definitions(found, needs, constraints, reading)
    found.defined = {
        *solved,
        *(offer.name for offer in needs.offers),
        *filter(None, [index_of(found)]),
    } - needs.constants
    found.constants = sorted({*found.constants, *needs.constants} - found.defined - set(found.system.same))
    found.missing = sorted(needs.missing - _common_factors(laws, needs))
    _name_pi(found, reading)
    found.keys = {key for key in reading.given if key in needs.given or _takes(found, key)}
    is_a_fall = found.axes == ["t"] and 2 in found.orders.values() and not found.missing and not _is_driven(laws)
    if found.orders and "derived" not in found.marks and not is_a_fall and not _depends_on_itself(found, closure):
        found.marks.add("inert")
    if found.complete is None and join_namesakes(found, reading):
        found.constants = []
        close(found, reading)


def _is_driven(laws: list[Relation]) -> bool:
    return any(wave.has(sympy.Symbol("t")) for law in laws for wave in law.sides.atoms(sympy.sin, sympy.cos, sympy.exp))


def _name_pi(found: Found, reading: Reading) -> None:
    """Where it is a rate of recruitment, say, with a value of its own."""
    sides = sympy.Tuple(*(law.sides for law in found.relations))
    if not sides.has(sympy.pi) or any(wave.has(sympy.pi) for wave in sides.atoms(sympy.sin, sympy.cos)):
        return
    scope = reading.scope(found.laws[0])
    is_valued = any(
        abs(value.value - 3.14) > 0.15 and value.unit != "deg" for value in stated_values("pi", scope, reading)
    )
    if is_valued or {"pi", "varpi"} & set(reading.given) or reading.symbols.is_called("pi", "not_the_number", scope):
        found.system.same["pi"] = Line(text="varpi", origin="derived", reason="here it is not the circle's number")
        found.constants += ["pi"]
        found.settable |= {"pi", "varpi"}


def _inverted(found: Found, reading: Reading) -> set[str]:
    """The Re of a line ν = U D/Re. It has the paper's value, as its own formula in ν would close a circle."""
    scope, offers = reading.scope(found.laws[0]), offers_of(reading)
    return {
        name
        for key, line in found.system.set.items()
        for name in (names_in(key, line.text) if line.origin == "derived" else ())
        if name not in reading.given and stated_values(name, scope, reading)
        if any(key in offer.needs for offer in offers.of(name))
    }


def _names_of(found: Found, reading: Reading) -> tuple[set[str], set[str]]:
    """Those that its laws and its lines need, and those that are settled already."""
    system, laws = found.system, found.relations
    names = {name for sides in found.written or [law.sides for law in laws] for name in needed_names(sides)}
    if index := index_of(found):
        names -= {index, *(name.removesuffix(f"_{index}") for name in found.unknowns)}
        names -= {f"{name[:-1]}{other}" for name in found.unknowns for other in "ijk"}
    lines = {key: line for key, line in system.set.items() if key not in reading.given}
    formulae = (names_in(key, line.text) for key, line in lines.items() if not line.text.startswith("f("))
    names |= set().union(*formulae) - _WORDS
    bound = {*found.unknowns, *found.axes, *found.aside, *(parts_of(key)[0] for key in lines)}
    for spelling, line in system.same.items():
        is_defined = line.text not in bound and any(
            reading.is_chosen(o.relation) for o in offers_of(reading).of(spelling)
        )
        names |= {spelling} if is_defined else set()
        bound.add(line.text if is_defined else spelling)
    return names, bound


def _write_definitions(found: Found, needs: Meaning, constraints: list[Relation], reading: Reading) -> None:
    system = found.system
    offers = sorted(needs.offers, key=lambda o: (reading.place(o.relation.equation.id), o.relation.citation, o.name))
    relations = [*constraints, *(relation for offer in offers for relation in (offer.relation, *offer.companions))]
    relations += filter(None, (repetition_of(offer, reading) for offer in offers))
    citations = dict.fromkeys([*found.definitions, *map(reading.cite, relations)])
    found.definitions = [cited for cited in citations if cited not in found.laws]
    relations = [*found.relations, *(relation for cited in found.definitions for relation in reading.cited(cited))]
    found.equation_ids = {relation.equation.id for relation in relations}
    for offer in offers:
        if offer.spelling:
            system.same[offer.spelling] = Line(
                text=offer.name, origin="derived", reason="the paper spells it both ways"
            )
    for offer, rival in sorted(needs.rivals, key=lambda pair: pair[0].name):
        ours, other = offer.relation, rival.relation
        text = f"Is {offer.name} given by ${ours.statement.latex}$? The paper also has ${other.statement.latex}$."
        labels = dict.fromkeys(relation.label for relation in (*found.relations, ours) if relation.line is None)
        question = Line(text=text, origin="derived", source=other.source)
        if (doubt := Doubt(question=question, remedy=f"--equations {','.join(labels)}")) not in system.doubts:
            system.doubts.append(doubt)
    for name, formula in sorted(needs.functions):
        system.set[f"{name}(x)"] = Line(text=formula, origin="derived", reason="the paper names this function")
    if line := sinc_line(relations, reading):
        system.set["sinc(x)"] = line


def _takes(found: Found, key: str) -> bool:
    name, _, place = parts_of(key)
    limits = {f"{axis}_{side}" for axis in found.axes for side in ("start", "end")}
    is_a_condition = bool(place) and any(is_part_of(name, unknown) for unknown in found.unknowns)
    return key in found.settable or key in limits or is_a_condition


def _common_factors(laws: list[Relation], needs: Meaning) -> set[str]:
    """The m of m x'' = -m g needs no value."""
    rows = [[term for side in law.sides for term in sympy.Add.make_args(side) if term != 0] for law in laws]

    def divides(symbol: sympy.Symbol) -> bool:
        parts = [{term.as_independent(symbol, as_Add=False)[1] for term in row} for row in rows]
        return all(len(own) == 1 and own.pop().free_symbols <= {symbol} for own in parts)

    printed = {name for law in laws for name in law.names}
    return {name for name in needs.missing & printed if divides(sympy.Symbol(name))}


def _depends_on_itself(found: Found, closure: Closure) -> bool:
    """Whether any highest derivative depends on an unknown."""
    if len(found.axes) > 1 or not any(has_head(law.sides, forms.diff) for law in found.relations):
        return True
    for law in found.relations:
        rates = [
            node
            for node in law.sides.atoms(forms.diff)
            if len(node.args) > max(found.orders.values()) or node in law.sides
            if {*map(str, node.args[1:])}.isdisjoint(found.unknowns)  # A force -dU/dx is no rate.
        ]
        rest = law.sides.xreplace(dict.fromkeys(rates, sympy.Symbol(found.axes[0])))
        # rho_21 is the conjugate of rho_12.
        names = {re.sub(r"_(\d)(\d)$", r"_\2\1", name) for name in needed_names(rest)} & {*found.unknowns}
        if names or closure.survey(needed_names(rest)).bound - {*found.axes}:
            return True
    return False
