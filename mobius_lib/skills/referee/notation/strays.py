"""A symbol that stands where the rest of the paper has another."""

from collections.abc import Iterator
from itertools import groupby, permutations

from mobius_lib.artifacts.findings import Finding
from mobius_lib.maths.latex import Statement, tree
from mobius_lib.maths.latex.tree import Node
from mobius_lib.maths.names import latex_name

from ..evidence import about, with_part, writer_for
from ..reading import Formula, Reading, Row

_DIGIT_LIKE = {"l": "1", "o": "0", "O": "0"}
_GREEK_LIKE = {"a": "alpha", "w": "omega", "v": "nu", "p": "rho", "k": "kappa", "u": "mu", "n": "eta", "B": "beta"}
_MOST_USES = 2
_MOST_ROWS = 16


def stray_symbols(reading: Reading) -> Iterator[Finding]:
    rows = [(f, s) for f in reading.displays if f.is_sure and f.is_whole for s in f.statements]
    yield from _look_alikes(rows, reading)
    for _, system in groupby(rows, key=lambda row: (row[0].section, row[0].lead_start)):
        yield from _stale_subscripts(list(system)[:_MOST_ROWS], reading)


def _finding(row: Row, printed: str, meant: Node, fault: str, why: str, reading: Reading) -> Finding:
    sides = tree.replace(Node("=", row[1].trees), Node(printed), meant)
    write = writer_for(row[1], reading).latex
    return about(
        row[0],
        reading,
        kind="notation",
        message=f"looks misprinted: ${latex_name(printed)}$ {fault}, and ${write(meant)}$ may be meant.",
        corrected=with_part(*row, (), sides, reading),
        evidence=why,
    )


def _look_alikes(rows: list[Row], reading: Reading) -> Iterator[Finding]:
    """Such as a for alpha, or a subscript l for 1."""
    uses, reported = reading.uses, set()
    twins: dict[str, list[str]] = {}
    for name in (name for name in uses if uses[name] > _MOST_USES):
        twins.setdefault(_shape(name), []).append(name)
    for row, name in ((r, name) for r in rows for name in r[1].names if uses[name] <= _MOST_USES):
        if uses[name] == 1 and (part := _mistyped(name, row[1], rows, reading)):
            yield _finding(row, name, part, "stands nowhere else", "", reading)
        for meant in twins.get(_shape(name), ()) if name not in reported else ():
            model = _same_expression(row[1], name, meant, rows)
            if model and not _is_subject(name, reading) and name not in reading.mentioned:
                reported.add(name)
                why = f"The same expression has ${latex_name(meant)}$ in {model.title}."
                yield _finding(row, name, Node(meant), "is never introduced", why, reading)


def _mistyped(name: str, statement: Statement, rows: list[Row], reading: Reading) -> Node | None:
    """What a lone name stands for, where its statement has that too: x_1 for x_l, or the square of x for x_2."""
    letter, _, mark = name.partition("_")
    uses, square = reading.uses, Node("**", (Node(letter), Node("2")))
    if mark == "2" and letter.islower() and letter != "d" and letter in statement.names:
        has_fellows = any(uses[f"{letter}_{number}"] for number in "013")
        is_squared = any(square in tree.nodes(side) for _, other in rows for side in other.trees)
        return square if is_squared and not has_fellows and name not in reading.mentioned else None
    meant = f"{letter}_{'o' if mark == '0' else _DIGIT_LIKE.get(mark)}"
    is_alone = mark == "0" or sum(uses[other] for other in uses if other.endswith(f"_{mark}")) == 1
    is_beside = meant in statement.names and uses[meant] > _MOST_USES
    return Node(meant) if is_beside and is_alone and name not in reading.mentioned else None


def _shape(name: str) -> str:
    letter, _, mark = name.partition("_")
    return f"{_GREEK_LIKE.get(letter, letter)}_{_DIGIT_LIKE.get(mark, mark.lower())}"


def _same_expression(statement: Statement, name: str, meant: str, rows: list[Row]) -> Formula | None:
    """Where the name's neighbours, two at least, stand in the same way around its twin."""
    around = (node for side in statement.trees for node in tree.nodes(side) if node.head in ("+", "*", "/"))
    mended = {
        tree.replace(node, Node(name), Node(meant))
        for node in around
        if name in (names := tree.names(node)) and meant not in names and len(names) > 2
    }
    others = (row for row in rows if meant in row[1].names)
    return next((f for f, s in others if any(node in mended for side in s.trees for node in tree.nodes(side))), None)


def _is_subject(name: str, reading: Reading) -> bool:
    return any(name in tree.names(s.trees[0])[:1] for formula in reading.formulae for s in formula.statements)


def _stale_subscripts(system: list[Row], reading: Reading) -> Iterator[Finding]:
    """A row keeps a parameter of the row that it was copied from, and its own, which the text gives, goes unused."""
    marked = [(row, mark) for row in system if (mark := _mark_of(row[1]))]
    for (model, old), (row, new) in permutations(marked, 2):
        renamed = {name: f"{name.removesuffix(old)}{new}" for name in model[1].names if name.endswith(f"_{old}")}
        is_copy = old != new and sum(meant in row[1].names for meant in renamed.values()) > 1
        for name, meant in renamed.items() if is_copy else ():
            is_stale = name in row[1].names and not _is_displayed(meant, reading) and not _is_subject(name, reading)
            if is_stale and meant in reading.mentioned:
                why = f"The row renames the other symbols of its fellow, and no display uses ${latex_name(meant)}$."
                yield _finding(row, name, Node(meant), "belongs to another row", why, reading)


def _mark_of(statement: Statement) -> str:
    """What tells a row from its fellows: the subscript of its subject, or the subject itself."""
    left = statement.trees[0]
    subject = next((node for node in tree.nodes(left) if node.head == "diff"), left)
    return "".join(tree.names(subject)[:1]).rpartition("_")[2] if statement.relations == ("=",) else ""


def _is_displayed(name: str, reading: Reading) -> bool:
    return any(name in statement.names for formula in reading.displays for statement in formula.statements)
