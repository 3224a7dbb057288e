"""Formulae that mean nothing as they stand: a stray bracket, half a derivative, a sum over the wrong index."""

import re
from collections.abc import Iterator
from itertools import combinations

from mobius_lib.artifacts.findings import Finding
from mobius_lib.maths.latex import Statement, tree
from mobius_lib.maths.latex.tree import Node
from mobius_lib.maths.names import latex_name

from ..algebra.relation import parts, terms_of
from ..evidence import about, correction, with_part, writer_for
from ..reading import Formula, Reading

_ONLY_UNBALANCED = 0.84
"""The confidence of a display whose every glyph was read surely and accounted for, and whose brackets don't pair."""
_BRACKET = re.compile(r"\\[{}]|\\[a-zA-Z]+|\\.|[()\[\]]")
_UNPAIRED_ON_PURPOSE = re.compile(r"\\begin|\\(?:left|right)\.|\\[lr]angle|\\[{}]|\\(?:text|mathrm)\{[^{}]{4}")
_D = r"(?:\\partial ?|\\mathrm\{d\}|d)"
_ORDER = r"(?:\^\{?(\d)\}?)?"
_DERIVATIVE = re.compile(rf"\\frac\{{{_D}{_ORDER}\s*(?:[^{{}}]|\{{[^{{}}]*\}})*\}}\{{{_D}\s*([txyz]){_ORDER}\}}")
_SYMBOL = r"(?:\\(?!partial)[a-z]+|[abce-zABCE-Z])(?:_\{[^{}]*\})?"
_HALF_DERIVATIVES = {
    "below": re.compile(rf"\\frac\{{\\partial(?:\^\{{2\}})? ?{_SYMBOL}\}}\{{(){_SYMBOL}(?:\^\{{2\}})?\}}"),
    "above": re.compile(rf"\\frac\{{()(?!\\delta){_SYMBOL}\}}\{{\\partial ?{_SYMBOL}\}}"),
}
_BY_ITSELF = re.compile(r"(?:^|[-+=])(\\frac\{(\\partial ?[txyz])\}\{\2\})(?=[-+]|=(?!1))")
_UPSIDE_DOWN = re.compile(r"\\(?:sum|prod)_(\{[^{}=]+\})\^(\{[a-z]=\d\})")
_INDICES = "ijkmn"


def misprints(reading: Reading) -> Iterator[Finding]:
    for formula in reading.displays:
        found = [*_stray_bracket(formula, reading)]
        if formula.is_sure:
            found += [*_lowered_power(formula, reading), *_misspelt_calculus(formula, reading)]
            for statement in formula.statements:
                for check in (_repeated_part, _lone_differential, _idle_variable, _lost_eigenfunction):
                    found += check(formula, statement, reading)
        yield from found[:1]


def _misprint(formula: Formula, reading: Reading, fault: str, corrected: str | None = None) -> Finding:
    return about(formula, reading, kind="notation", message=f"looks misprinted: {fault}.", corrected=corrected)


def _lowered_power(formula: Formula, reading: Reading) -> Iterator[Finding]:
    """Several of them, or one among letters that the paper never uses apart, are the author's way of naming."""
    doubts = [doubt for statement in formula.statements for doubt in statement.doubts]
    if doubts and sum(len(statement.doubts) for other in reading.formulae for statement in other.statements) == 1:
        nodes = [node for statement in formula.statements for side in statement.trees for node in tree.nodes(side)]
        lowered = [node for node in nodes if node.head == "*" and node.args[-1].is_number]
        is_subscript = any(node.head == "**" and node.args[1] in lowered for node in nodes)
        if not is_subscript and all(reading.uses[node.args[-2].head] > 1 for node in lowered):
            yield _misprint(formula, reading, doubts[0].rstrip("."))


def _stray_bracket(formula: Formula, reading: Reading) -> Iterator[Finding]:
    """Unless a neighbouring display or the text after it may hold its other half."""
    equation, at = formula.equation, reading.displays.index(formula)
    latex, own = equation.latex, _open_brackets(equation.latex)
    is_read = formula.is_sure or (equation.confidence == _ONLY_UNBALANCED and equation.origin == "glyphs")
    is_whole_row = "=" in latex[1:] and latex[0] not in "+-=" and (equation.label or own < 0)
    if abs(own) != 1 or not is_read or not is_whole_row or _UNPAIRED_ON_PURPOSE.search(latex):
        return
    around = [other.equation.latex for other in reading.displays[max(at - 1, 0) : at + 2] if other is not formula]
    if not any(map(_open_brackets, [*around, formula.lead, formula.after])):
        place = _unpaired(latex, own)
        fault = "is never closed" if own > 0 else "closes nothing"
        finding = _misprint(formula, reading, f"a bracket {fault}")
        finding.evidence = f"It is the one that ends this: {latex[max(place - 24, 0) : place + 1]}"
        is_last = own < 0 and place == len(latex) - 1 and not latex[:-1].endswith("\\right")
        yield finding.model_copy(update={"corrected": latex[:-1] if is_last else None})


def _open_brackets(latex: str) -> int:
    return sum((mark in ("(", "[")) - (mark in (")", "]")) for mark in _BRACKET.findall(latex))


def _unpaired(latex: str, excess: int) -> int:
    opened = []
    for mark in _BRACKET.finditer(latex):
        if mark[0] in ("(", "["):
            opened.append(mark.start())
        elif mark[0] in (")", "]"):
            if not opened:
                return mark.start()
            opened.pop()
    return opened[0] if excess > 0 else len(latex) - 1


def _misspelt_calculus(formula: Formula, reading: Reading) -> Iterator[Finding]:
    latex = formula.equation.latex
    for rate in _DERIVATIVE.finditer(latex):
        above, below = rate[1] or "1", rate[3] or "1"
        is_squared = rate[0].count(f"^{{{below}}}") == 2 and latex[: rate.start()].endswith("}}")  # The chain rule.
        if above != below and not is_squared and len(re.findall(r"\\partial|(?<![a-zA-Z\\])d(?!})", rate[0])) <= 2:
            fault = f"${rate[0]}$ is of order {above} above the line and {below} below it"
            yield _misprint(formula, reading, fault)
    for side, pattern in _HALF_DERIVATIVES.items():
        if found := pattern.search(latex):
            corrected = f"{latex[: found.start(1)]}\\partial {latex[found.start(1) :]}"
            yield _misprint(formula, reading, f"${found[0]}$ lacks a $\\partial$ {side} the line", corrected)
    if found := _BY_ITSELF.search(latex):
        yield _misprint(formula, reading, f"in ${found[1]}$ a variable is differentiated by itself")
    if found := _UPSIDE_DOWN.search(latex):
        corrected = f"{latex[: found.start(1)]}{found[2]}^{found[1]}{latex[found.end() :]}"
        yield _misprint(formula, reading, f"the limits of ${found[0]}$ are upside down", corrected)


def _repeated_part(formula: Formula, statement: Statement, reading: Reading) -> Iterator[Finding]:
    """Nobody writes a square as two like brackets, or adds a point of a grid to take it away again."""
    write = writer_for(statement, reading).latex
    sides = [side for side in statement.trees if tree.names(side)]
    is_working = len(sides) != 2 or sides[0].head in ("**", "*", "Abs") or statement.latex.startswith("=")
    for node in () if is_working else tree.nodes(sides[1]):
        for first, second in combinations(node.args if node.head in ("+", "*") else (), 2):
            if node.head == "*" and first == second and first.head == "+" and tree.size(first) > 5:
                yield _misprint(formula, reading, f"the factor ${write(first)}$ is printed twice")
            elif node.head == "+" and first.head == "index" and second == tree.negate(first):
                yield _misprint(formula, reading, f"${write(first)}$ is both added and taken away")


def _lone_differential(formula: Formula, statement: Statement, reading: Reading) -> Iterator[Finding]:
    """A function over dx. Where the paper has dx or d elsewhere on its own, that is a length."""
    for _, part in parts(Node("=", statement.trees)):
        if part.head == "/" and part.args[0].head == "call" and tree.text(part.args[1])[:2] in ("d_", "d*"):
            function, axis = tree.names(part.args[0]), tree.text(part.args[1])[2:]
            is_bare = reading.uses[tree.names(part.args[1])[0]] == 1 and not any(
                name.startswith("d_") for name in function
            )
            if is_bare and f"{{d{latex_name(axis)}}}" in statement.latex and any(n[0] == axis for n in function[1:]):
                fault = f"${latex_name(function[0])}$ is divided by $d{latex_name(axis)}$, and lacks a $d$ of its own"
                yield _misprint(formula, reading, fault)


def _idle_variable(formula: Formula, statement: Statement, reading: Reading) -> Iterator[Finding]:
    """What is summed or convolved has another letter in the place of the one that runs."""
    whole = Node("=", statement.trees)
    for path, part in parts(whole):
        if part.head not in ("sum", "integral") or len(part.args) < 2 or not part.args[1].is_name:
            continue
        body, running = part.args[0], part.args[1].head
        if part.head == "sum" and running in _INDICES and len(part.args) == 4:
            marks = (name.split("_")[1:2] for name in tree.names(body))
            others = sorted({mark for found in marks for mark in found} & {*_INDICES})
            is_cut_short = len(re.findall(rf"(?<![a-zA-Z\\]){running}", statement.latex)) > 1
            if others and not is_cut_short and running not in _letters_in(body):
                yield _misprint(formula, reading, f"the sum runs over ${running}$, but its terms have ${others[0]}$")
        elif body.head == "*" and reading.cues.has("convolved", f"{formula.near} {formula.after}"):
            moving = [factor for factor in body.args if running in tree.names(factor)]
            shifts = [arg for factor in moving if factor.head == "call" for arg in factor.args[1:] if arg.head == "+"]
            if len(moving) != 1 or len(shifts) != 1 or shifts[0].args[1:] != (tree.negate(part.args[1]),):
                continue
            fixed = shifts[0].args[0]
            for at, factor in enumerate(body.args):
                if factor.head == "call" and fixed in factor.args[1:] and factor not in moving:
                    corrected = with_part(
                        formula, statement, (*path, 0, at), tree.replace(factor, fixed, part.args[1]), reading
                    )
                    function, old, new = (latex_name(name) for name in (tree.names(factor)[0], fixed.head, running))
                    fault = f"a convolution over ${new}$ must take ${function}$ at ${new}$, and not at ${old}$"
                    yield _misprint(formula, reading, fault, corrected)


def _lost_eigenfunction(formula: Formula, statement: Statement, reading: Reading) -> Iterator[Finding]:
    """Every term of an eigenvalue problem holds its function."""
    if statement.relations != ("=",) or not reading.cues.has("eigenproblem", formula.lead):
        return
    left, right = statement.trees
    bent = {
        tree.names(n.args[0])[0] for n in tree.nodes(left) if n.head == "diff" and tree.names(n.args[0]) and n.args[2:]
    }
    function = right.args[-1] if right.head == "*" and len(right.args) == 2 else right
    if function != right and bent == {*tree.names(function)[:1]} and len(terms := terms_of(left)) > 2:
        lacking = [at for at, term in enumerate(terms) if bent.isdisjoint(tree.names(term))]
        if len(lacking) == 1 and not tree.is_operator(left):
            meant, why = tree.multiply([terms[lacking[0]], function]), "Every other term holds the eigenfunction."
            row = (formula, statement)
            yield correction(row, (0, *lacking), meant, reading, "looks misprinted", kind="factor", evidence=why)


def _letters_in(node: Node) -> set[str]:
    """Those that may be indices, alone or in a subscript."""
    return {letter for name in tree.names(node) for letter in name.partition("_")[2] or name if letter in _INDICES}
