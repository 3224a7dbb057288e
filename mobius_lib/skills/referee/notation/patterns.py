"""Slips of copying: one row of a family keeps a symbol of the row that it was copied from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, pairwise, permutations
from string import ascii_letters

from mobius_lib.artifacts.findings import Finding
from mobius_lib.maths.latex import tree
from mobius_lib.maths.latex.tree import Node
from mobius_lib.maths.names import latex_name

from ..algebra.lowering import Path
from ..algebra.relation import parts, put, terms_of
from ..evidence import about, correction, listed, with_part, writer_for
from ..reading import Reading, Row

_MOST_ROWS = 16
_SMALLEST_LAW = 7
"""In nodes of its right side."""
_NEXT_LETTER = dict(zip("xyu", "yzv", strict=True))


def broken_patterns(reading: Reading) -> Iterator[Finding]:
    for _, displays in groupby(reading.displays, key=lambda formula: (formula.section, formula.lead_start)):
        formulae = list(displays)
        rows = [(f, s) for f in formulae for s in f.statements if s.relations[:1] == ("=",)][:_MOST_ROWS]
        if all(formula.is_sure and formula.is_whole for formula in formulae):
            yield from _odd_one_out(rows, reading)
            yield from _given_twice(rows, reading)
            yield from _lost_rate(rows, reading)
            yield from _defined_twice(rows, reading)
            yield from _stale_condition(rows, reading)


def _finding(row: Row, path: Path, meant: str, why: str, others: Sequence[Row], reading: Reading) -> Finding:
    parents = list(dict.fromkeys(other.equation.id for other, _ in others if other is not row[0]))
    return correction(row, path, Node(meant), reading, "breaks a pattern", kind="symbol", parents=parents, evidence=why)


def _odd_one_out(rows: Sequence[Row], reading: Reading) -> Iterator[Finding]:
    """Three rows differ only by a renaming, such as x, y, z, which one of them fails to make in one place."""
    for trio in zip(rows, rows[1:], rows[2:], strict=False):
        laid_out = [parts(Node("=", statement.trees)) for _, statement in trio]
        if len({_shape(row[0][1]) for row in laid_out}) > 1:
            continue
        columns = {
            places[0][0]: tuple(part.head for _, part in places)
            for places in zip(*laid_out, strict=True)
            if places[0][1].is_name
        }
        renamed = [names for names in columns.values() if len(set(names)) == 3]
        odd = [(path, names) for path, names in columns.items() if len(set(names)) == 2]
        for path, names in odd if len(odd) == 1 and len(renamed) > 1 else ():
            for pattern in [*renamed, *filter(None, (_subscripted_like(names, other) for other in renamed))]:
                differing = [at for at in range(3) if names[at] != pattern[at]]
                if len(differing) == 1:
                    shown = listed([f"${latex_name(name)}$" for name in pattern])
                    why = f"Three rows are alike but for a renaming, which gives {shown} in this place."
                    yield _finding(trio[differing[0]], path, pattern[differing[0]], why, trio, reading)
                    break


def _subscripted_like(names: tuple[str, ...], model: tuple[str, ...]) -> tuple[str, ...] | None:
    stems = {name.rpartition("_")[0] for name in names}
    marks = [name.rpartition("_")[2] for name in model]
    is_component = len(stems) == 1 and "" not in stems and "".join(marks) in ("xyz", "012", "123", "234")
    return tuple(f"{min(stems)}_{mark}" for mark in marks) if is_component else None


def _given_twice(rows: Sequence[Row], reading: Reading) -> Iterator[Finding]:
    """A system has two equations for one variable's rate, and none for its fellow, which it uses."""
    rates: dict[int, tuple[Row, Path, Node]] = {}
    for row in (row for row in rows if len(row[1].trees) == 2 and not row[1].conditions and not row[1].remarks):
        found = [(path, part) for path, part in parts(row[1].trees[0]) if part.head == "diff" and part.args[0].is_name]
        rates |= {id(row): (row, *found[0])} if len(found) == 1 else {}
    moving = Counter(rate.args[0].head for _, _, rate in rates.values())
    used = {name for row, _, _ in rates.values() for name in row[1].names}
    for (first, _, rate), (second, path, same) in combinations(rates.values(), 2):
        name = rate.args[0].head
        stem = name.rpartition("_")[0]
        fellows = [n for n in used - moving.keys() if n.rpartition("_")[0] == stem and n[-1] in "123xyz" and n > name]
        is_fellow = stem and name[-1] in "12xy"
        if name in _NEXT_LETTER:  # Two rows that share no term are no steps of one working.
            is_fellow, fellows = not _terms(first) & _terms(second), [*{_NEXT_LETTER[name]} & used - moving.keys()]
            is_fellow &= all(fellow in row[1].names for fellow in fellows for row in (first, second))
            is_fellow &= all(_terms(row) - {row[1].trees[1]} for row in (first, second))
        if rate == same and moving[name] == 2 and is_fellow and len(fellows) == 1:
            why = f"The system has two equations for ${latex_name(name)}$, and none for ${latex_name(fellows[0])}$."
            yield _finding(second, (0, *path, 0), fellows[0], why, [first], reading)


def _terms(row: Row) -> set[Node]:
    return {*terms_of(row[1].trees[-1])}


def _lost_rate(rows: Sequence[Row], reading: Reading) -> Iterator[Finding]:
    """A row is its sibling's law in other names, but has its variable where that has a rate."""
    for (above, model), (formula, statement) in permutations(rows, 2):
        rates = [place for place in parts(model.trees[0]) if place[1].head == "diff" and place[1].args[0].is_name]
        if len(rates) != 1 or len(model.trees) != 2 or tree.size(model.trees[1]) < _SMALLEST_LAW:
            continue
        path, rate = rates[0]
        whole, plain = Node("=", statement.trees), put(Node("=", model.trees), (0, *path), rate.args[0])
        if _shape(whole) != _shape(plain):
            continue
        variable = dict(parts(whole))[(0, *path)]
        meant = tree.derivative(variable, *rate.args[1:])
        has_rate = any(meant in tree.nodes(side) for _, other in rows for side in other.trees)
        if variable != rate.args[0] and tree.holds(statement.trees[1], variable) and not has_rate:
            write = writer_for(model, reading).latex
            yield about(
                formula,
                reading,
                kind="symbol",
                message=f"breaks a pattern: ${write(variable)}$ on the left should be ${write(meant)}$.",
                corrected=with_part(formula, statement, (0, *path), meant, reading),
                parents=[above.equation.id] * (above is not formula),
                evidence=f"The row for ${write(rate)}$ is the same but for a renaming.",
            )


def _shape(node: Node) -> tuple[tuple[Path, str], ...]:
    return tuple((path, "" if part.is_name else part.head) for path, part in parts(node))


def _defined_twice(rows: Sequence[Row], reading: Reading) -> Iterator[Finding]:
    """Neighbours give one name two formulae, where the rows before them gave a pair, such as x_1 and y_1."""
    for first, second in pairwise(rows):
        (left, *_, right), (same, *_, other) = first[1].trees, second[1].trees
        name = "".join(tree.names(left)[:1])
        mark = name.partition("_")[2]
        is_plain = not any(row[1].conditions or row[1].remarks for row in (first, second))
        if left != same or right == other or not mark or left.head not in (name, "call") or not is_plain:
            continue
        given = [tree.names(s.trees[0])[:1] for f in reading.formulae for s in f.statements if s.relations]
        subjects = [names[0].partition("_")[::2] for names in given if names]
        for pair in (pair for pair in pairwise(subjects) if pair[0][1] == pair[1][1] != mark):
            meant = [f"{letter}_{mark}" for letter, _ in pair]
            at = 0 if meant[1] == name else 1
            is_wanted = reading.uses[meant[at]] and (pair[at][0], mark) not in subjects
            is_pair = pair[0][0] + pair[1][0] in ascii_letters
            if meant[1 - at] == name and is_pair and is_wanted:
                why = f"There are two formulae for ${latex_name(name)}$, and none for ${latex_name(meant[at])}$."
                path = (0, 0) if left.args else (0,)
                yield _finding((first, second)[at], path, meant[at], why, [first, second], reading)
                break


def _stale_condition(rows: Sequence[Row], reading: Reading) -> Iterator[Finding]:
    """A row repeats the condition of the row above, on a symbol that it has itself renamed."""
    for (above, model), (formula, statement) in pairwise(rows):
        if len(statement.conditions) != 1 or [c.trees for c in model.conditions] != [statement.conditions[0].trees]:
            continue
        subject, whole = statement.conditions[0].trees[0], Node("=", statement.trees)
        places = [path for path, part in parts(Node("=", model.trees)) if part == subject]
        renamed = {dict(parts(whole)).get(path, subject) for path in places}
        is_alike = tree.size(whole) == tree.size(Node("=", model.trees))
        if subject.is_name and is_alike and not tree.holds(whole, subject) and len(renamed) == 1:
            old, new = latex_name(subject.head), renamed.pop()
            if new.is_name and reading.cues.has("glossed", " ".join(statement.conditions[0].remarks)):
                yield about(
                    formula,
                    reading,
                    kind="symbol",
                    message=f"has a condition on ${old}$, which it doesn't use: ${latex_name(new.head)}$ is meant.",
                    parents=[above.equation.id] * (above is not formula),
                    evidence=f"The row above has the same condition, and ${old}$ in that place.",
                )
