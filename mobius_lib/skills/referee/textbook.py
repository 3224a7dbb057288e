"""A display that the paper calls by a law's name, and writes in that law's letters, is that law."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import Any

from mobius_lib.artifacts.findings import Finding
from mobius_lib.maths.latex import Context, outline_latex, tree
from mobius_lib.maths.latex.tree import Node

from .algebra.expression import BEYOND_US, Work
from .algebra.lowering import Functions
from .algebra.mending import Edit, small_edits
from .algebra.relation import Relation
from .algebra.trial import Trial
from .evidence import correction
from .laws import swapped
from .reading import Formula, Reading, Row

_BY = "__"
"""Parts a function's name from what it is differentiated by (t for time, s for anything else), or from `mean`."""
_TIMES = (tree.DOT, Node("t"), Node("tau"))
_MOST_BINDINGS = 8
_MOST_EDITS = 6
_MOST_WORK = 40_000


@dataclass(frozen=True)
class _Law:
    name: str
    words: str
    forms: Sequence[str]
    letters: Mapping[str, Sequence[str]] = field(default_factory=dict)
    unless: str = ""
    """Words for a case in which it rightly differs."""
    exact: bool = False
    """Its plain factors are no matter of convention."""


@dataclass(frozen=True)
class _Comparison:
    law: _Law
    form: str
    trial: Trial


@dataclass
class Textbook:
    reading: Reading
    rules: Mapping[str, Any]
    sound: dict[Formula, str] = field(default_factory=dict)
    """With the law's name."""
    findings: list[Finding] = field(default_factory=list)
    _work: Work = field(default_factory=Work)

    def check(self) -> None:
        laws = [_Law(name, **law) for name, law in self.rules["laws"].items()]
        for formula in self.reading.displays:
            words = f"{formula.before} {formula.after}".lower()
            named = [law for law in laws if re.search(law.words, words)]
            for statement in (s for s in formula.statements if named and set(s.relations) == {"="}):
                with suppress(*BEYOND_US):
                    if self._work.done < _MOST_WORK:
                        self._check((formula, statement), named)

    def _check(self, row: Row, laws: list[_Law]) -> None:
        formula, statement = row
        atoms: dict[Node, Node] = {}
        left, right = (_flat(side, atoms) for side in (statement.trees[0], statement.trees[-1]))
        target, failed = Relation(left, right, Functions()), []
        for comparison in self._comparisons(target, laws):
            if comparison.trial.holds:
                self.sound |= {formula: comparison.law.name} if len(formula.statements) == 1 else {}
                return
            failed.append(comparison)
        words = f"{formula.before} {formula.after}"
        if not formula.is_sure or any(self.reading.cues.has(cue, words) for cue in ("varied", "scaled")):
            return
        fair = (c for c in failed if not c.law.unless or not re.search(c.law.unless, self.reading.prose, re.IGNORECASE))
        mends = [(edit, comparison) for comparison in fair for edit in islice(self._edits(comparison), 1)]
        if mends:
            edit, comparison = min(mends, key=lambda mend: mend[0].size)
            path = ((len(statement.trees) - 1) * edit.path[0], *edit.path[1:])
            fault = f"differs from the usual form of {comparison.law.name}"
            why = f"With this one change it is ${comparison.form}$, in the paper's letters."
            meant = swapped(edit.part, atoms)
            self.findings.append(correction(row, path, meant, self.reading, fault, kind=edit.kind, evidence=why))

    def _comparisons(self, target: Relation, laws: list[_Law]) -> Iterator[_Comparison]:
        atoms = tree.names(Node("=", (target.left, target.right)))
        printed = _functions(atoms)
        for law, form in ((named, form) for named in laws for form in named.forms):
            whole, letters = _read(form), {**self.rules["other_letters"], **law.letters}
            names = tree.names(whole)
            if len(names) == len(atoms) and len(own := _functions(names)) == len(printed):
                for binding in islice(_bindings(own, printed, letters), _MOST_BINDINGS):
                    renamed = {name: binding[(split := name.partition(_BY))[0]] + "".join(split[1:]) for name in names}
                    if set(renamed.values()) == set(atoms):
                        left, right = tree.renamed(whole, renamed).args
                        yield _Comparison(law, form, Trial(target, [Relation(left, right, Functions())], self._work))

    def _edits(self, comparison: _Comparison) -> Iterator[Edit]:
        trial = comparison.trial
        for edit in islice(small_edits(trial), _MOST_EDITS) if trial.fails_everywhere else ():
            mended = trial.target.with_part(edit.path, edit.part)
            is_conventional = edit.kind == "factor" and not edit.symbols and not comparison.law.exact
            is_renaming = edit.kind == "symbol" and (edit.symbols or edit.part.head != "/")
            if not is_conventional and not is_renaming and mended.names == trial.target.names:
                yield from [edit] * bool(Trial(mended, trial.parents, self._work).holds_widely)


def _flat(node: Node, atoms: dict[Node, Node]) -> Node:
    """With a name for each function, vector and derivative. `atoms` takes what those names stand for."""
    head, args = node
    flat = tuple(_flat(arg, {}) for arg in args) if head in ("vec", "call", "diff", "laplacian") else ()
    if head in ("vec", "call") and all(arg.is_name for arg in flat):
        atom = flat[0]
    elif head in ("diff", "laplacian") and flat[0].is_name:
        by = "ss" if head == "laplacian" else "".join("t" if axis in _TIMES else "s" for axis in args[1:])
        atom = Node(f"{flat[0].head}{_BY}{by}")
    elif head == "mean" and len(names := tree.names(node)) == 1:
        atom = Node(f"{names[0]}{_BY}mean{'2' * (args[0].head == '**')}")
    elif head == "Abs" and args[0].head == "vec":
        atom = Node(f"{_flat(args[0], {}).head}_size")
    else:
        return Node(head, tuple(_flat(arg, atoms) for arg in args))
    atoms.setdefault(atom, node)
    return atom


@cache
def _read(form: str) -> Node:
    return _flat(Node("=", outline_latex(form, Context()).statements[0].trees), {})


def _functions(atoms: list[str]) -> list[str]:
    return list(dict.fromkeys(atom.partition(_BY)[0] for atom in atoms))


def _bindings(own: list[str], printed: list[str], letters: Mapping[str, Sequence[str]]) -> Iterator[dict[str, str]]:
    """Each way to give the law's names to the paper's, which may have any subscripts."""
    if not own:
        yield {}
        return
    letter = own[0].partition("_")[0]
    for name in (name for name in printed if name.partition("_")[0] in (letter, *letters.get(letter, ()))):
        rest = _bindings(own[1:], [other for other in printed if other != name], letters)
        yield from ({own[0]: name} | binding for binding in rest)
