"""A label that stands for each of several, as in I_x for I_Na and I_K. Its equations get a row for each.

The labels are those that the paper lists, or else those that its other names show.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from mobius_lib.artifacts.paper import Equation
from mobius_lib.artifacts.statements import Formula, Statements, distance
from mobius_lib.maths.latex.vocabulary import GREEK

Lists = dict[str, list[str]]
"""By letter, what it stands for, in LaTeX."""

MAX_LABELS = 12
_UPRIGHT = r"\\(?:mathrm|text|operatorname|begin|end)\{[^{}]*\}"
_LETTER = r"\\(?:alpha|beta|sigma|mu|nu|ell)(?![a-z])|[a-zXY]"
_LABEL = r"\\(?:mathrm|text)\{\w+\}|\\(?:up|down)arrow|[a-zA-Z]{1,4}|[1-9]"
_LIST = re.compile(
    rf"(?<![\w\\}}])(?P<letters>(?:{_LETTER})(?:, ?(?:{_LETTER}))?) ?(?:=|\\in) ?(?:\\left)?(?:\\\{{)?"
    rf"(?P<labels>(?:{_LABEL})(?:,[ \\,]*(?:{_LABEL}))+)(?:\\right)?(?:\\\}})?(?=[ ,.)]*$)"
)
_WORDED_LIST = re.compile(
    rf"\$(?P<letters>{_LETTER})(?: ?= ?|\$ (?:stands for|denotes|represents|is|can be)(?: either| one of)? \$)"
    rf"(?P<labels>(?:(?:{_LABEL})(?:, ?|\$, \$))*(?:{_LABEL})\$,? (?:or|and) \$(?:{_LABEL}))\$"
)
_SCRIPT = r"(?:[^{}]|\{[^{}]*\})*"
_NAME = re.compile(rf"(\\[a-zA-Z]+|[a-zA-Z])\}}?_\{{({_SCRIPT})\}}")
_DEFINED = re.compile(rf" *{_NAME.pattern}(?:\^\{{[^{{}}]*\}})?(?:(?:\\left)?\([^=]*\))? ?(?:=|\\equiv)")
_RATE = r"(?:\\d?dot\{|\\frac\{(?:d|\\partial|\\mathrm\{d\})(?:\^\{2\})? ?|\\partial_\{?t\}? ?)"
_IN_SPACE = re.compile(r"\\nabla|\\partial(?:_\{?| )[xyzr]")
_SUM = re.compile(rf"\\sum(?:\\limits)?_\{{({_LETTER})({_SCRIPT})\}}(?!\^)")
_PIECE = re.compile(rf"{_UPRIGHT}|\\[a-zA-Z]+|\\.|.")
_WORD = re.compile(r"[a-zA-Z]{3,}|in|th|eq|ss|on|ex|Na|Ca|Cl")
_OPERATORS = ("\\partial", "\\nabla", "\\sum", "\\prod", "\\int", "\\log")
_OTHERS = {"i": "j", "j": "ki", "n": "m", "m": "n"}
_COUNTED = "ijkn"
"""The compiler itself writes these out, where they count."""


@dataclass(frozen=True)
class _Name:
    stem: str
    script: tuple[str, ...]

    def plain(self, labels: Mapping[str, str] | None = None) -> str:
        """As `--set` takes it."""
        return f"{_plain(self.stem)}_{''.join(_plain((labels or {}).get(piece, piece)) for piece in self.script)}"

    def labels_among(self, letter: str, names: Collection[str]) -> set[str]:
        pattern = re.compile(re.escape(self.plain({letter: "@"})).replace("@", "([^_]+)", 1).replace("@", r"\1"))
        labels = {found[1] for found in map(pattern.fullmatch, names) if found and "'" not in found[1]}
        return labels - {_plain(letter), "0", "infty", "min", "max"}


def with_each_label(equations: list[Equation], statements: Statements, given: Collection[str]) -> list[Equation]:
    """`given` are the names that the user sets."""
    paper = _Paper(equations, statements, given)
    paper.write_out_lists()
    paper.write_out_the_rest()
    return [
        equation.model_copy(update={"latex": r" \\ ".join(paper.rows[equation.id])})
        if equation.id in paper.changed
        else equation
        for equation in equations
    ]


class _Paper:
    def __init__(self, equations: list[Equation], statements: Statements, given: Collection[str]) -> None:
        self.statements = statements
        self.formulae = [statements.by_equation[e.id] for e in equations if e.id in statements.by_equation]
        self.rows = {equation.id: _rows(equation.latex) for equation in equations}
        self.changed: set[str] = set()
        self.valued = {*given, *(value.name.partition("(")[0] for value in statements.assignments if value.name)}
        every = [row for rows in self.rows.values() for row in rows]
        self.defined = {name.plain() for row in every if (name := _subject(row))}
        self.rated = {name.plain() for row in every for name in _rated(row)}
        self.known = self.valued | {name.plain() for row in every for name in _names(row)}
        self._mark_pairs()
        lists = ((stem, script.split(",")) for row in every for stem, script in _NAME.findall(row))
        self.known |= {_name(stem, label).plain() for stem, labels in lists for label in labels}

    def _mark_pairs(self) -> None:
        """r_{E,I} may be a matrix's entry. Where the paper has each one's r_E and r_I, it is the pair r_{E/I}."""

        def marked(row: str) -> str:
            pairs = [(stem, script) for stem, script in _NAME.findall(row) if script.count(",") == 1]
            apart = (_name(stem, label).plain() for stem, script in pairs for label in script.split(","))
            is_valued = any(_name(*pair).plain() in self.valued for pair in pairs)
            if len(set(pairs)) < 2 or len({script for _, script in pairs}) > 1 or is_valued:
                return row
            return row.replace(pairs[0][1], pairs[0][1].replace(",", "/")) if self.known.issuperset(apart) else row

        for formula in self.formulae:
            if (rows := list(map(marked, self.rows[formula.equation_id]))) != self.rows[formula.equation_id]:
                self._change(formula, rows)

    def write_out_lists(self) -> None:
        """A law's list holds for the rest of its paragraph too."""
        said = {formula.equation_id: self._lists_beside(formula) for formula in self.formulae}
        laws = [f for f in self.formulae if said[f.equation_id] and f.display and re.search(_RATE, f.latex)]
        for formula in self.formulae:
            near = [law for law in laws if distance(law.scope, formula.scope) <= 1]
            lists = {letter: own for f in (*near, formula) for letter, own in said[f.equation_id].items()}
            is_a_field = any(_IN_SPACE.search(law.latex) for law in near)
            is_in_step = len({tuple(own) for own in lists.values()}) > len({frozenset(own) for own in lists.values()})
            lists = {letter: own for letter, own in lists.items() if not own[0].isdigit() or is_a_field or is_in_step}
            rows = self.rows[formula.equation_id]
            if (each := [one for row in rows for one in self._for_each(row, lists)]) != rows:
                self._change(formula, [bare for row in each if (bare := _without_list(row))])

    def write_out_the_rest(self) -> None:
        """Sums and laws first, as they show which instances of a definition are needed. One may need another."""
        for infer in (self._labels_of_sums, self._labels_of_a_law, *[self._labels_of_a_definition] * 3):
            for formula in self.formulae:
                rows = self.rows[formula.equation_id]
                if (each := [one for row in rows for one in self._for_each(row, infer(row))]) != rows:
                    self._change(formula, each)

    def _change(self, formula: Formula, rows: list[str]) -> None:
        self.rows[formula.equation_id] = rows
        self.changed.add(formula.equation_id)
        self.defined |= {name.plain() for name in map(_subject, rows) if name}

    def _lists_beside(self, formula: Formula) -> Lists:
        sentences = self.statements.sentences[formula.order : formula.order + 1 + formula.display]
        inline = [
            latex for sentence in sentences for latex in re.findall(r"(?<!\$)\$([^$]*,[^$]*)\$(?!\$)", sentence.text)
        ]
        found = [match for sentence in sentences for match in _WORDED_LIST.finditer(sentence.text)]
        found += filter(None, map(_LIST.search, [*inline, formula.latex]))
        lists = {
            letter: re.findall(_LABEL, re.sub(r" (?:or|and) ", "", match["labels"]))
            for match in found
            for letter in re.findall(_LETTER, match["letters"])
        }
        return {letter: own for letter, own in lists.items() if len(set(map(str.isdigit, own))) == 1}

    def _for_each(self, row: str, lists: Lists) -> list[str]:
        """An equation of its own for one label wins over the general one."""
        letters = [letter for letter in lists if _is_labelled_by(row, letter)]
        if not letters:
            return [_summed(row, lists)]
        rows = [_summed(_labelled(row, labels), lists) for labels in _labellings(row, letters, lists)]
        return [one for one in rows if not (name := _subject(one)) or name.plain() not in self.defined] or [row]

    def _labels_of_sums(self, row: str) -> Lists:
        """Those for which its terms' constants have values."""
        lists = {}
        for found in _SUM.finditer(row):
            letter, term = found[1], row[found.end() : _end_of_term(row, found.end())]
            names = set(_names(term, letter))
            for other in (other for rows in self.rows.values() for other in rows):
                names |= set(_names(other, letter)) if _subject(other) in names else set()
            own = [name.labels_among(letter, self.valued) for name in names]
            labels = {label for some in own for label in some if label.isdigit() or sum(label in o for o in own) > 1}
            has_units = any(name.endswith(tuple(f"_{index}" for index in _COUNTED)) for name in self.rated)
            if len(labels) > 1 and not found[2] and not (has_units and any(map(str.isdigit, labels))):
                lists[letter] = _in_latex(labels)
        return lists

    def _labels_of_a_law(self, row: str) -> Lists:
        """Those for which the paper has every one of its names, and no other law."""
        for subject, letter, names in self._generic(_rated(row), row):
            names = {name for name in names if name.plain() not in self.defined} or names
            labels = set.intersection(*(name.labels_among(letter, self.known) for name in names))
            is_counted = letter in _COUNTED and any(map(str.isdigit, labels)) and not _IN_SPACE.search(row)
            if len(labels) > 1 and not is_counted and not subject.labels_among(letter, self.rated):
                return {letter: _in_latex(labels)}
        return self._gates(row)

    def _gates(self, row: str) -> Lists:
        """For dx/dt = (x_infty - x)/tau_x, the letters that have a tau or a limit of their own, and no law."""
        gate = re.search(rf"{_RATE}([a-z])(?![a-z]|\}}?_)", row.partition("=")[0])
        if not gate or gate[1] in self.valued or not (names := set(_names(row, gate[1]))):
            return {}
        letter, every = gate[1], [other for rows in self.rows.values() for other in rows]
        for other in every:
            is_its_own = _subject(other) in names or re.match(rf" *{letter}_\{{\\infty\}}[^=]*=", other)
            names |= set(_names(other, letter)) if is_its_own else set()
        lacking = [name for name in names if name.plain() not in self.defined]
        if not lacking or any(name.plain() in self.valued for name in names):
            return {}
        labels = set.intersection(*(name.labels_among(letter, self.valued | self.defined) for name in lacking))
        ruled = {found for other in every for found in re.findall(rf"{_RATE}([a-zA-Z])(?![a-z]|\}}?_)", other)}
        labels = {label for label in labels - ruled if len(label) == 1 and label.isalpha()}
        return {letter: _in_latex(labels)} if len(labels) > 1 else {}

    def _labels_of_a_definition(self, row: str) -> Lists:
        """Those that other equations need, where none needs it as it stands."""
        for subject, letter, names in self._generic(filter(None, [_subject(row)]), row):
            others = (other for rows in self.rows.values() for other in rows if not _is_labelled_by(other, letter))
            used = {name.plain() for other in others for name in _names(other)}
            labels = subject.labels_among(letter, used - self.defined - self.valued - self.rated)
            labels &= {label for name in names - {subject} for label in name.labels_among(letter, self.known)}
            is_counted = letter in _COUNTED and any(map(str.isdigit, labels))
            if len(labels) > 1 and subject.plain() not in used and not is_counted:
                return {letter: _in_latex(labels)}
        return {}

    def _generic(self, subjects: Iterator[_Name], row: str) -> Iterator[tuple[_Name, str, set[_Name]]]:
        """A subject whose subscript is one letter, which other names in the row share, none of them with a value."""
        for subject in subjects:
            if len(subject.script) == 1 and re.fullmatch(_LETTER, letter := subject.script[0]):
                names = set(_names(row, letter))
                if len(names) > 1 and not any(name.plain() in self.valued for name in names):
                    yield subject, letter, names


def _plain(latex: str) -> str:
    return re.sub(r"\\(?:mathrm|text|var(?=[a-z]))|[\\{}, ]", "", latex.replace("\\ell", "l"))


def _in_latex(labels: set[str]) -> list[str]:
    commands = {*GREEK, "uparrow", "downarrow"}
    return [
        f"\\{label}" if label in commands else label if len(label) == 1 else f"\\mathrm{{{label}}}"
        for label in sorted(labels)[:MAX_LABELS]
    ]


def _depths(latex: str, start: int = 0) -> Iterator[tuple[re.Match[str], int]]:
    """Each piece, and how many brackets are open after it."""
    depth = 0
    for piece in _PIECE.finditer(latex, start):
        depth += piece[0] in ("(", "[", "{", "\\{") or piece[0].startswith("\\begin")
        depth -= piece[0] in (")", "]", "}", "\\}") or piece[0].startswith("\\end")
        yield piece, depth


def _rows(latex: str) -> list[str]:
    """Its statements, each with its conditions and its further lines, and with every subscript in braces."""
    latex = re.sub(rf"_({_UPRIGHT}|\\[a-zA-Z]+(?![a-zA-Z{{])|\w)", r"_{\1}", latex)
    cuts = [piece for piece, depth in _depths(latex) if not depth and piece[0] in ("\\\\", "\\quad", "\\qquad")]
    rows, start = [], 0
    for cut, end in zip(cuts, [*(cut.start() for cut in cuts[1:]), len(latex)], strict=False):
        if "=" in latex[start : cut.start()] and re.match(r" *[^=+\- ][^=]*[})\]'] ?=", latex[cut.end() : end]):
            rows.append(latex[start : cut.start()].rstrip(" ,"))
            start = cut.end()
    return [*rows, latex[start:]]


def _end_of_term(latex: str, start: int) -> int:
    for piece, depth in _depths(latex, start):
        if depth < 0 or (not depth and piece[0] in ("+", "-", "=", ",", "\\right", "\\\\", "\\quad")):
            return piece.start()
    return len(latex.rstrip(" ."))


def _name(stem: str, script: str) -> _Name:
    parts = script.split(",")
    return _Name(stem, tuple(p for part in parts for p in ([part] if _WORD.fullmatch(part) else _PIECE.findall(part))))


def _names(latex: str, letter: str | None = None) -> Iterator[_Name]:
    """Those with a subscript, or with this letter in it."""
    names = (_name(*found) for found in _NAME.findall(latex) if found[0] not in _OPERATORS)
    return (name for name in names if letter is None or letter in name.script)


def _subject(row: str) -> _Name | None:
    return _name(*found.groups()) if (found := _DEFINED.match(row)) else None


def _rated(row: str) -> Iterator[_Name]:
    return (_name(*found) for found in re.findall(_RATE + _NAME.pattern, row.partition("=")[0]))


def _is_a_stem(row: str, letter: str) -> bool:
    """As the x of dx/dt and of x_infty(V) = is."""
    own = re.escape(letter)
    return bool(re.search(rf"{_RATE}{own}(?![a-z])", row.partition("=")[0]) or re.match(rf" *{own}_[^=]*=", row))


def _is_labelled_by(row: str, letter: str) -> bool:
    """Whether it says something of each. "u_x = 0 at x = a, b" doesn't."""
    left = row.partition("=")[0]
    if letter not in row or any(found[1] == letter for found in _SUM.finditer(left)):
        return False
    is_shared = len(set(_names(row, letter))) > 1 or _subject(row) or any(letter in n.script for n in _rated(row))
    is_a_slope = letter in "xyzrt" and not re.search(rf"=.*{letter}", _without_list(row))
    return _is_a_stem(row, letter) or bool(any(_names(left, letter)) and is_shared and not is_a_slope)


def _labellings(row: str, letters: list[str], lists: Lists) -> Iterator[dict[str, str]]:
    """Lists in another order, as in "i = 1, 2, 3 and j = 3, 1, 2", go in step. So does the other of two."""
    first = lists[letters[0]]
    in_step = {other: own for other, own in lists.items() if own != first and sorted(own) == sorted(first)}
    others = [other for other in _OTHERS.get(letters[0], "") if any(_names(row, other)) and other not in letters]
    if len(first) == 2 and first[0].isdigit() and "\\sum" not in row:
        in_step |= dict.fromkeys(others[:1], first[::-1])
    for labels in product(*(lists[letter] for letter in letters if letter not in in_step)):
        chosen = dict(zip((letter for letter in letters if letter not in in_step), labels, strict=True))
        yield chosen | {other: own[first.index(labels[0])] for other, own in in_step.items()}


def _without_list(row: str) -> str:
    return re.sub(r"(?:\\q?quad|\\text\{[\w ]*\}|[ ,(])+$", "", re.sub(_LIST.pattern + "[ ,.)]*", "", row))


def _labelled(latex: str, labels: Mapping[str, str]) -> str:
    """In subscripts, and wherever else the letter can only be the label."""
    latex = _without_list(latex)
    bare = {k: v for k, v in labels.items() if _is_a_stem(latex, k) or (v.isdigit() and k != "i")}

    def put(found: re.Match[str]) -> str:
        if found["script"] is not None:
            parts = [_name("", part).script for part in found["script"].split(",")]
            script = ",".join("".join(_spaced(labels.get(piece, piece)) for piece in part) for part in parts)
            sums = re.fullmatch(r"(\d)([+-]\d)", script)
            return f"_{{{int(sums[1]) + int(sums[2]) if sums else script.strip()}}}"
        if found["alone"] in labels:
            return found[0].replace(found["alone"], labels[found["alone"]])
        return _spaced(bare[found[0]]) if found[0] in bare else found[0]

    alone = rf"(?:\^\{{\(?|\[)(?P<alone>{'|'.join(map(re.escape, labels))})(?=\)?\}}|\])"
    return re.sub(rf"_\{{(?P<script>{_SCRIPT})\}}|{alone}|{_PIECE.pattern}", put, latex)


def _spaced(piece: str) -> str:
    return f"{piece} " if re.fullmatch(r"\\[a-zA-Z]+", piece) else piece


def _summed(row: str, lists: Lists) -> str:
    """With each sum over labels written out. It may list them itself, or leave one out."""
    for found in reversed(list(_SUM.finditer(row))):
        letter, limits, end = found[1], _LIST.fullmatch(found[1] + found[2]), _end_of_term(row, found.end())
        labels = re.findall(_LABEL, limits["labels"]) if limits else lists.get(letter, [])
        but = re.sub(r"^ ?\\neq? ?", "", found[2]).strip()
        if labels and (limits or not but or but in labels) and not (limits and labels[0].isdigit()):
            terms = (_labelled(row[found.end() : end], {letter: label}) for label in labels if label != but)
            row = f"{row[: found.start()]}\\,\\left({'+'.join(terms)}\\right){row[end:]}"
    return row
