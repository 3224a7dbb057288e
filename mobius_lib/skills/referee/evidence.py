"""What every finding about an equation carries: its place, its crop, and its corrected form."""

from dataclasses import replace
from typing import Any

from mobius_lib.artifacts.findings import Finding
from mobius_lib.maths.latex import Statement, outline_latex
from mobius_lib.maths.latex.tree import Node

from .algebra.lowering import Path
from .algebra.relation import parts, put
from .algebra.writing import Writer
from .reading import Formula, Reading, Row

_SIGNS = {"=": "=", "~": "\\approx ", "<": "<", "<=": "\\leq ", ">": ">", ">=": "\\geq ", "propto": "\\propto "}


def about(formula: Formula, reading: Reading, message: str, **fields: Any) -> Finding:
    """`message` has the equation for its subject."""
    equation = formula.equation
    subject = f"Equation ({equation.label})" if equation.label else "The display" if equation.display else formula.title
    file, line = reading.paper.locate(equation.page, equation.bbox)
    return Finding(
        page=equation.page, bbox=equation.bbox, file=file, line=line, message=f"{subject} {message}",
        equation=equation.label, equation_id=equation.id, printed=equation.latex, png_path=equation.png_path, **fields,
    )  # fmt: skip


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def writer_for(statement: Statement, reading: Reading) -> Writer:
    differential = "\\partial " if "\\partial" in statement.latex else "d"
    return Writer(reading.spellings | statement.printed | {"differential": differential})


def corrected_latex(formula: Formula, printed: Statement, mended: Statement, reading: Reading) -> str | None:
    """The whole display, with one statement written afresh. None unless the grammar reads that back."""
    if printed.latex not in formula.equation.latex or not set(mended.relations) <= _SIGNS.keys():
        return None
    write = writer_for(printed, reading).latex
    sides = [write(side) for side in mended.trees]
    written = sides[0] + "".join(_SIGNS[sign] + side for sign, side in zip(mended.relations, sides[1:], strict=True))
    latex = formula.equation.latex.replace(printed.latex, written, 1)
    read = outline_latex(latex, reading.context)
    names = {name for statement in read.statements for name in statement.names}
    return latex if not read.errors and names >= set(mended.names) else None


def with_part(formula: Formula, statement: Statement, path: Path, part: Node, reading: Reading) -> str | None:
    """The display's LaTeX with one part changed. The path starts with the side."""
    sides = put(Node("=", statement.trees), path, part).args
    return corrected_latex(formula, statement, replace(statement, trees=sides), reading)


def correction(row: Row, path: Path, part: Node, reading: Reading, fault: str, **fields: Any) -> Finding:
    """That one part of a statement should be another. `fault` has the equation for its subject."""
    formula, statement = row
    write = writer_for(statement, reading).latex
    printed = dict(parts(Node("=", statement.trees)))[path]
    message = f"{fault}: ${write(printed)}$ should be ${write(part)}$."
    return about(formula, reading, message, corrected=with_part(formula, statement, path, part, reading), **fields)
