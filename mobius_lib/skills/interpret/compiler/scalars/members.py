"""Equations for the i-th of N coupled units. A few units are written out, and many become an array."""

import re
from dataclasses import dataclass, field
from functools import partial

import sympy

from mobius_lib.artifacts.physics import Doubt
from mobius_lib.artifacts.recipe import Change, Line
from mobius_lib.maths import forms, plain
from mobius_lib.maths.latex import tree
from mobius_lib.maths.latex.tree import Node
from mobius_lib.maths.shapes import free_names, has_head, nodes, rename

from ..errors import RecipeError
from ..problem import Members, Problem
from ..relations import Relation
from ..values import listed, parts_of
from .indices import indices_in, instance, labelled, subject_of, writer_for

MAX_BODIES = 12
MAX_LINKS = 40
"""A chain's work grows only with its length."""
_RANGE = re.compile(r"(.+?) ?\.\.\.? ?(.+?)(?:,? (periodic|fixed|free))?")


def with_members(problem: Problem) -> None:
    members = _declared(problem) or _implied(problem)
    if members is None:
        return
    first, last = (_whole(limit, problem) for limit in (members.first, members.last))
    _doubt_links_beyond(problem, members)
    is_all_to_all = any(has_head(relation.sides, forms.total, forms.vec) for relation in problem.relations)
    if first is not None and last is not None and last < first:
        raise RecipeError(f"{members.index} runs from {first} to {last}, so there are no units.", members.line)
    if first is not None and last is not None and last - first < (MAX_BODIES if is_all_to_all else MAX_LINKS):
        _write_out(problem, members, first, last)
    else:
        problem.members = members


def _doubt_links_beyond(problem: Problem, members: Members) -> None:
    """Beyond an end, a flux J_i between two units is treated as a unit is. Its own formula may be meant."""
    shifted = {str(node.args[0]) for relation in problem.relations for node in nodes(relation.sides, forms.index)}
    for relation in problem.relations if members.line and members.ends in ("fixed", "free") else ():
        name = str(subject_of(relation)).removesuffix(f"_{members.index}")
        if name in shifted and any(str(node.args[0]) != name for node in nodes(relation.rhs, forms.index)):
            value = "0" if members.ends == "fixed" else "its value at that end"
            question = f"Beyond the ends of {members.index}, {name} is taken as {value}. Is that right?"
            remedy = f"Retype the law under `replace`, with {name} written out."
            problem.doubts.append(Doubt(question=question, remedy=remedy, subject=name, source=relation.source))


def _whole(limit: sympy.Expr, problem: Problem) -> int | None:
    stated = {str(r.lhs): float(r.rhs) for r in problem.relations if r.lhs.is_Symbol and r.rhs.is_Number}
    known = {name: value for name in free_names(limit) if (value := problem.values.number(name)) is not None}
    value = plain.evaluate(limit, stated | known)
    return None if value is None else round(value)


def _declared(problem: Problem) -> Members | None:
    for index, line in problem.system.indices.items():
        if parts := _RANGE.fullmatch(line.text):
            first, last = (problem.values.read(parts[k], line).value for k in (1, 2))
            return Members(index, first, last, parts[3], line)
        if "," not in line.text:
            raise RecipeError(f"write the range of {index} as 1..N, as 1..N periodic, or as a list of labels.", line)
    return None


def _implied(problem: Problem) -> Members | None:
    """From a rate of x_i that holds x_j or x_{i+1}, or whose x_1 has a start."""
    keys = [parts_of(key)[0] for key in problem.values.lines]
    for relation in problem.relations:
        rated = [name for node in nodes(relation.lhs, forms.diff) for name in free_names(node.args[0])]
        rated = rated or [name for name in free_names(relation.lhs) if name == "a_i" and not problem.rated]
        for name, index in ((name, index) for name in rated for index in "ijkn" if index in indices_in(name)):
            stems = {re.sub("_[ijkn]$", "_", str(symbol)) for symbol in relation.sides.free_symbols}
            labels = [int(found[2]) for key in keys if (found := re.match(r"(\w+?_)(\d+)", key)) and found[1] in stems]
            summed = [node for other in problem.relations for node in nodes(other.sides, forms.total)]
            is_coupled = has_head(relation.sides, forms.index) or any(node.has(sympy.Symbol(name)) for node in summed)
            is_coupled |= any(
                labelled(name, {index: other}) in map(str, r.sides.free_symbols)
                for r in problem.relations
                for other in "ijkm"
                if other != index
            )
            if not is_coupled and len(set(labels)) < 2:
                continue
            tops = [node.args[3] for node in summed if len(node.args) == 4]
            counts = [
                condition.sides[-1].args
                for condition in relation.statement.conditions
                if str(condition.sides[0]) == index
            ]
            if counts and counts[0] and str(counts[0][-1]) != "_dots":
                return Members(index, counts[0][0], counts[0][-1])
            ranges = (c.sides for c in relation.statement.conditions if len(c.sides) == 3 and str(c.sides[1]) == index)
            last = next(iter([*tops, *(limits[2] for limits in ranges)]), sympy.Symbol("N"))
            if labels and _whole(last, problem) is None:
                idle = sorted(set("KMLnJ") & problem.values.valued - problem.names)
                counts_them = [name for name in idle if problem.values.number(name) == max(labels)]
                last = sympy.Symbol(counts_them[0]) if counts_them else sympy.Integer(max(labels))
            stem = name.removesuffix(f"_{index}")
            if f"{stem}_0(0)" in problem.values.lines or any(node.args[2:3] == (0,) for node in summed):
                # A ladder of probabilities has nothing below its first rung, and is cut off at its last.
                return Members(index, sympy.Integer(0), last, "fixed" if stem in ("P", "p") else None)
            return Members(index, sympy.Integer(1), last)
    return None


@dataclass
class _Ends:
    """The neighbours that the first and the last lack. One that the recipe leaves open keeps its name."""

    stems: set[str]
    first: int
    last: int
    kind: str | None
    beyond: dict[str, str] = field(default_factory=dict)
    """Those that are left open, each with the unit that it would be on a ring."""

    def __call__(self, node: Node) -> Node:
        if node.args:
            return Node(node.head, tuple(map(self, node.args)))
        found = re.fullmatch(r"(\w+?)_(minus_)?(\d+|N)(_[nt])?", node.head)
        if not found or found[1] not in self.stems:
            return node
        place = self.last if found[3] == "N" else int(found[3]) * (-1 if found[2] else 1)
        if not self.first <= place <= self.last:
            wrapped = self.first + (place - self.first) % (self.last - self.first + 1)
            self.beyond |= {} if self.kind else {node.head: f"{found[1]}_{wrapped}{found[4] or ''}"}
            if self.kind in (None, "fixed"):
                return Node("0") if self.kind else node
            place = wrapped if self.kind == "periodic" else min(max(place, self.first), self.last)
        return Node(f"{found[1]}_{place}{found[4] or ''}")


def _labellings(relation: Relation, index: str, labels: tuple[str, ...]) -> list[dict[str, str]]:
    """Of two units, a second index that no sum runs over is the other one."""
    others = {other for name in relation.names for other in indices_in(name)} & set("ijk") - {index}
    if len(labels) != 2 or len(others) != 1 or has_head(relation.sides, forms.total):
        return [{index: label} for label in labels]
    return [{index: own, min(others): other} for own, other in (labels, labels[::-1])]


def _of_another_kind(relation: Relation, problem: Problem) -> list[dict[str, str]]:
    """Beside the consumers N_i, the law of the resources R_j holds for each that is given a start."""
    rated = [name for node in nodes(relation.lhs, forms.diff) for name in free_names(node.args[0])]
    stem, _, index = rated[0].rpartition("_") if len(rated) == 1 else ("", "", "")
    started = (name.removeprefix(f"{stem}_") for name in problem.started if index in list("ijkmn"))
    return [{index: label} for label in sorted(filter(str.isdigit, started), key=int)]


def _write_out(problem: Problem, members: Members, first: int, last: int) -> None:
    labels, index = tuple(map(str, range(first, last + 1))), members.index
    writer = writer_for(problem, labels)
    stems = {name.partition(f"_{index}")[0] for name in problem.names if index in indices_in(name)}
    paired = {name.partition("_")[0] for name in problem.names if len(set(indices_in(name)) & set("ijkmnp")) > 1}
    ends = _Ends(stems - paired, first, last, members.ends)
    lasts = {f"{stem}_N": sympy.Symbol(f"{stem}_{last}") for stem in ends.stems}
    # A hub U_0 with a law of its own is not what lies beyond a ring's first unit.
    hubs = {name: f"{name}_hub" for name in problem.rated - lasts.keys() if ends(Node(name)) != Node(name)}
    apart = {str(rename(relation.lhs, lasts)) for relation in problem.relations}
    relations: list[Relation] = []
    for relation in (relation.respelt(partial(tree.renamed, names=hubs)) for relation in problem.relations):
        on_the_left = {other for name in free_names(relation.lhs) for other in indices_in(name)}
        # A pair's quantity, such as r_ij, is written out as it is needed.
        is_for_each = index in on_the_left and not (subject_of(relation) and on_the_left & set("jkl") - {index})
        each = [instance(relation, writer, own) for own in _labellings(relation, index, labels)] if is_for_each else []
        each = each or [instance(relation, writer, own) for own in _of_another_kind(relation, problem)]
        # An equation of its own for one member wins over the general one.
        relations += [one for one in each if str(one.lhs) not in apart] or [instance(relation, writer, {})]
    back = partial(tree.renamed, names={stand_in: name for name, stand_in in hubs.items()})
    problem.relations = [relation.respelt(ends).respelt(back) for relation in relations]
    _guess_the_ends(problem, index, ends.beyond)
    problem.values.implied |= set(free_names(members.first + members.last))

    def for_each(name: str) -> list[str]:
        general = name if index in indices_in(name) else f"{name}_{index}" if name in stems else None
        return [labelled(general, {index: label}) for label in labels] if general else [name]

    problem.unknowns = [one for name in problem.unknowns for one in for_each(name)]
    noises = {one: line for name, line in problem.system.noise.items() for one in for_each(name)}
    problem.system = problem.system.model_copy(update={"noise": noises, "events": _each_event(problem, index, labels)})
    _write_out_values(problem, index, labels)
    for stem in sorted(stem for stem in stems if any(f"{stem}_{label}(0)" in problem.values.lines for label in labels)):
        for label in labels if not any(has_head(relation.lhs, forms.call) for relation in relations) else ():
            is_full = stem in ("P", "p") and any(problem.values.number(f"{stem}_{other}(0)") == 1 for other in labels)
            problem.values.derive(f"{stem}_{label}(0)", "0", "only other units are given a start", not is_full)


def _guess_the_ends(problem: Problem, index: str, beyond: dict[str, str]) -> None:
    """They are held at 0, as an array's are. But a law that reaches two units along is all but always on a ring."""
    lacking = problem.names - {*problem.rated, *problem.values.valued, *map(subject_of, problem.relations)}
    open_ends = {name: partner for name, partner in beyond.items() if name in lacking and partner in problem.started}
    stems = [partner.rpartition("_")[0] for partner in open_ends.values()]
    if not stems:
        return
    kind = "periodic" if max(map(stems.count, stems)) > 2 else "fixed"
    meanings = {name: plain.from_text(partner if kind == "periodic" else "0") for name, partner in open_ends.items()}
    problem.relations = [relation.mapped(partial(rename, names=meanings)) for relation in problem.relations]
    question = f"What lies beyond the ends of {index}, at {', '.join(sorted(open_ends))}? They are taken as {kind}."
    remedy = f"indices: {{{index}: 1..N {kind}}}"
    problem.doubts.append(Doubt(question=question, remedy=remedy, subject=f"ends of {index}"))


def _for_one(line: Line, index: str, label: str) -> Line:
    def name(found: re.Match[str]) -> str:
        return label if found[0] == index else labelled(found[0], {index: label})

    return line.model_copy(update={"text": re.sub(r"[^\W\d]\w*", name, line.text)})


def _each_event(problem: Problem, index: str, labels: tuple[str, ...]) -> list[Change]:
    events = []
    for change in problem.system.events:
        is_for_each = any(index in indices_in(parts_of(key)[0]) for key in change.then)
        for label in labels if is_for_each else ():
            then = {
                _for_one(Line(text=key), index, label).text: _for_one(line, index, label)
                for key, line in change.then.items()
            }
            events.append(change.model_copy(update={"when": _for_one(change.when, index, label), "then": then}))
        events += [] if is_for_each else [change]
    return events


def _write_out_values(problem: Problem, index: str, labels: tuple[str, ...]) -> None:
    """`m_i: 1, 2, 3` and `x_i(0): sin(i)` give each member's line, unless it has one."""
    values = problem.values
    for key, line in list(values.lines.items()):
        name = parts_of(key)[0]
        if index not in indices_in(name):
            continue
        own = [index, *[other for other in indices_in(name) if other in set("jkmp") - {index}][:1]]
        items = listed(line.text)
        if len(items) not in (1, len(labels) ** len(own)):
            raise RecipeError(
                f"{key} has {len(items)} values for {len(labels)} units. Give one, or one for each.", line
            )
        places = [{own[-1]: b, index: a} for a in labels for b in (labels if own[1:] else labels[:1])]
        for number, place in enumerate(places):
            one = line.model_copy(update={"text": items[number % len(items)]})
            for letter in own:
                one = _for_one(one, letter, place[letter])
            spelt = labelled(name, {letter: place[letter] for letter in own}) + key[len(name) :]
            values.offer(spelt, one)
            values.implied.add(spelt)
        values.implied.add(key)
        del values.lines[key]
