"""Formulae typed as plain text in a word processor: `√(L/g)`, `x^2`, `10^-3`."""

from collections.abc import Sequence

from .nodes import kind_of, node_of
from .rows import Term


def with_typed_structure(terms: Sequence[Term]) -> Sequence[Term]:
    if not any(term.base and term.base.char in ("√", "^") for term in terms):
        return terms
    read: list[Term] = []
    index = 0
    while index < len(terms):
        term = terms[index]
        char = term.base.char if term.base else ""
        start, end, after = _operand(terms, index + 1, signed=char == "^") if char in ("√", "^") else (0, 0, 0)
        inside = [atom for part in terms[start:end] for atom in part.atoms]
        if inside and char == "^" and read and not read[-1].sup:
            read[-1] = Term(read[-1].base, read[-1].x, terms[after - 1].end, read[-1].sub, inside)
        elif inside and char == "√" and term.base:
            root, last = node_of("root", [term.base, *inside], inside[0], parts=[inside, []]), terms[after - 1]
            read.append(Term(root, term.x, last.end, *((last.sub, last.sup) if after > end else ())))
        else:
            read.append(term)
            after = index + 1
        index = after
    return read


def _operand(terms: Sequence[Term], start: int, signed: bool) -> tuple[int, int, int]:
    """The range of the bracket's contents or number at `start`, and where it ends. A letter is an exponent only."""
    chars = [term.base.char if term.base and kind_of(term.base) != "fraction" else "?" for term in terms[start:]]
    if chars[:1] in (["("], ["["], ["{"]):
        depth = 0
        for offset, char in enumerate(chars):
            depth += (char in ("(", "[", "{")) - (char in (")", "]", "}"))
            if not depth:
                return start + 1, start + offset, start + offset + 1
        return 0, 0, 0
    count = first = int(signed and chars[:1] in (["-"], ["−"], ["–"]))
    while count < len(chars) and (chars[count].isdigit() or (chars[count] == "." and "".join(chars[count + 1 : count + 2]).isdigit())):
        count += 1
    if count == first and "".join(chars[count : count + 1]).isalpha() and (signed or len(chars) == 1):
        count += 1
    return (start, start + count, start + count) if count > first else (0, 0, 0)
