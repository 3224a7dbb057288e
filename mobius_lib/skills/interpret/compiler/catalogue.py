"""A paper's equations, found by the way that a recipe cites them."""

import difflib
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import sympy

from mobius_lib.artifacts.labels import TYPED, is_latex
from mobius_lib.artifacts.paper import Equation
from mobius_lib.artifacts.recipe import Line
from mobius_lib.hashing import digest
from mobius_lib.maths.latex import Context, LatexError, Reading, read_context, read_latex, tree

from .errors import RecipeError, Unsupported
from .lexicon import Lexicon, lexicon_of
from .named_rates import named_rates, with_named_rates
from .relations import Relation, links
from .respelling import spelt_out
from .usage import with_usage

MAX_CONTINUED = 8
MAX_ROW_GAP = 14
"""Points. A line of text between two displays needs more."""
_OPENS_WITH_A_SIGN = re.compile(r"\+|\\times|\\cdot(?!s)|-(?!.*(?:[=<>]|\\[lg]eq?\b))")
_A_LAW = re.compile(r"[^=]*(?:\\d?dot\{|d\}? ?t\})[^=]*=[^=]*$")
_SCALED = {"r": ("rho", "x", "xi", "s"), "x": ("xi", "rho")}


class Catalogue:
    def __init__(
        self,
        equations: Sequence[Equation],
        replaced: Mapping[str, Line] | None = None,
        inline: Iterable[str] = (),
        keys: Collection[str] = (),
    ) -> None:
        """`inline` is the paper's other maths, which shows how it uses its symbols. `keys` are as in `cited`."""
        self.equations = {equation.id: equation for equation in equations}
        self._replaced: dict[str, Line] = {}
        self._heads: dict[str, str] = {}
        """By the number and the id of a row that only carries another on, the id of that other."""
        for name, line in (replaced or {}).items():
            first, *others = self.named(name, line)
            mended = {"latex": line.text, "origin": "user", "confidence": 1.0, "display": True}
            self.equations[first.id] = first.model_copy(update=mended)
            self._replaced[first.id] = line
            for other in others:
                del self.equations[other.id]
        self._join_rows()
        latexes = [*(equation.latex for equation in self.equations.values()), *inline]
        self._lexicon = lexicon_of(latexes, keys)
        self._named_rates = named_rates(latexes, keys)
        latexes = [spelt_out(latex, self._lexicon) for latex in latexes]
        self.context = with_usage(read_context(latexes), latexes, keys)
        self._readings: dict[str, Reading] = {}
        self._relations: dict[str, list[Relation]] = {}

    def _join_rows(self) -> None:
        """A long equation may have a number on each of its rows. The first alone would lack terms."""
        head = above = None
        for row in list(self.equations.values()):
            if head and above and _carries_on(above, row):
                whole = {"latex": f"{head.latex} \\\\ {row.latex}", "label": head.label or row.label}
                head = self.equations[head.id] = head.model_copy(update=whole)
                self._heads |= dict.fromkeys({row.id, row.label or row.id} - {head.label}, head.id)
                del self.equations[row.id]
            else:
                head = row
            above = row

    def named(self, name: str, line: Line | None = None) -> list[Equation]:
        """The equations that a printed number or an id names. 4 covers 4a and 4b."""
        wanted = name.strip().strip("()")
        if wanted in self.equations:
            return [self.equations[wanted]]
        pattern = re.compile(rf"{re.escape(wanted)}(?:(?<=\d)\.?[a-z])?")
        if found := [equation for equation in self.equations.values() if pattern.fullmatch(equation.label or "")]:
            return found
        if wanted in self._heads:
            return [self.equations[self._heads[wanted]]]
        displays = [equation for equation in self.equations.values() if equation.display]
        for before, between, after in (
            zip(displays, displays[1:], displays[2:], strict=False) if wanted.isdecimal() else ()
        ):
            if [before.label, between.label, after.label] == [str(int(wanted) - 1), None, str(int(wanted) + 1)]:
                return [between]  # Its number has strayed, as to the next page.
        labels = list(dict.fromkeys(equation.label or equation.id for equation in displays))
        near = difflib.get_close_matches(wanted, labels, 8, 0.5) if len(labels) > 20 else labels
        raise RecipeError(
            f"the paper has no equation {name!r}. "
            f"It has {', '.join(near or labels[:20]) or 'no displays'}; paper.json lists every id.",
            line,
        )

    def is_a_later_row(self, citation: str) -> bool:
        return citation in self._heads

    def citation(self, equation: Equation) -> str:
        """Its number, unless that would cite others too."""
        is_own = equation.label and equation.id in self.equations and len(self.named(equation.label)) == 1
        return equation.label if equation.label and is_own else equation.id

    def unread(self, equation: Equation) -> str | None:
        """Why some of it can't be read."""
        return self._reading(equation).reason

    def relations(self, equation: Equation) -> list[Relation]:
        """Those that can be read, in their printed order."""
        if equation.id not in self._relations:
            reading = self._reading(equation)
            self._relations[equation.id] = self._linked(reading, equation, self.citation(equation))
        return self._relations[equation.id]

    def cited(self, lines: Sequence[Line], keys: Collection[str] = ()) -> list[Relation]:
        """What a list of `equations` names. The `keys` of `set` show that SNR is a name, and m_dot too."""
        typed, lexicon = [line.text for line in lines if is_latex(line.text)], self._lexicon.with_keys(keys)
        own = lexicon.with_compounds(typed)
        context = self.context.joined(with_usage(read_context(typed), typed, keys)) if typed else self.context
        found: dict[tuple[str, str, int, int], Relation] = {}
        for line in lines:
            relations = self._typed(line, context, own) if line.text in typed else self._printed(line, lexicon)
            for relation in relations:
                key = (relation.equation.id, relation.citation, relation.link, hash(relation.lhs))
                found.setdefault(key, replace(relation, line=line))
        if not any("_dot" in key for key in keys):
            return list(found.values())
        rates = named_rates([relation.statement.latex for relation in found.values()], keys)
        return [relation.respelt(partial(with_named_rates, meanings=rates)) for relation in found.values()]

    def _printed(self, line: Line, lexicon: Lexicon) -> list[Relation]:
        name, _, part = line.text.partition("#")
        relations: list[Relation] = []
        for equation in self.named(name, line):
            own, reason = self.relations(equation), self.unread(equation)
            if (latex := spelt_out(equation.latex, lexicon)) != spelt_out(equation.latex, self._lexicon):
                reading = read_latex(latex, self.context.joined(read_context([latex])))
                own, reason = self._linked(reading, equation, self.citation(equation)), reading.reason
            if reason and equation.id in self._replaced:
                raise _unreadable(self._replaced[equation.id], reason)
            if reason and not own:
                raise Unsupported(unread_message(equation, reason))
            relations += own
        chosen = [
            relation for relation in relations if not part or (relation.citation.partition("#")[2] or "1") == part
        ]
        if not chosen and part:
            parts = ", ".join(dict.fromkeys(relation.citation for relation in relations))
            raise RecipeError(f"equation {name} has no part {part}. Its parts are {parts or 'none'}.", line)
        return chosen

    def _typed(self, line: Line, context: Context, lexicon: Lexicon) -> list[Relation]:
        source = line.source
        equation = Equation(
            id=f"{TYPED}{digest(line.text.encode())[:6]}", latex=line.text, confidence=1, origin="user",
            page=source.page if source else 1, bbox=(source and source.bbox) or (0, 0, 0, 0),
        )  # fmt: skip
        reading = read_latex(spelt_out(line.text, lexicon), context)
        relations = self._linked(reading, equation, equation.id)
        if reading.errors or not relations:
            raise _unreadable(line, reading.reason or "it states no relation")
        return relations

    def _reading(self, equation: Equation) -> Reading:
        if equation.id not in self._readings:
            latex = spelt_out(equation.latex, self._lexicon)
            reading = read_latex(latex, self.context)
            if reading.errors and not reading.statements and equation.origin != "user" and (closed := _closed(latex)):
                # Its errors stay, so that a run on this reading is doubted.
                mended = read_latex(closed, self.context)
                why = LatexError("its brackets don't match, and were evened out at the end", len(latex) - 1)
                reading = reading if mended.errors else Reading(mended.statements, [why])
            self._readings[equation.id] = reading
        return self._readings[equation.id]

    def _linked(self, reading: Reading, equation: Equation, citation: str) -> list[Relation]:
        relations: list[Relation] = []
        subject, statements = None, reading.statements
        for number, statement in enumerate(statements, 1):
            if statement.trees[0] != tree.PREVIOUS:
                subject = statement.trees[0]
            elif number == 1:
                subject = self._subject_before(equation)
            relations += links(statement, equation, f"{citation}#{number}" if statements[1:] else citation, subject)
        if self._named_rates:
            relations = [
                relation.respelt(partial(with_named_rates, meanings=self._named_rates)) for relation in relations
            ]
        relations = list(map(_with_scaled_arguments, relations))
        is_complex = any(relation.sides.has(sympy.I) for relation in relations)
        return [
            relation.respelt(_with_a_starred_response if is_complex else _with_starred_names) for relation in relations
        ]

    def _subject_before(self, equation: Equation) -> tree.Node | None:
        """What a display that opens with = carries on from."""
        displays = [other for other in self.equations.values() if other.display]
        place = next((k for k, other in enumerate(displays) if other.id == equation.id), 0)
        earlier = (self._reading(other).statements for other in displays[:place][::-1][:MAX_CONTINUED])
        subjects = (statement.trees[0] for statements in earlier for statement in statements[::-1])
        return next((subject for subject in subjects if subject != tree.PREVIOUS), None)


def _closed(latex: str) -> str | None:
    """A law that lacks its last bracket, or has one too many."""
    latex, surplus = latex.rstrip(" ,."), latex.count("(") - latex.count(")")
    if not _A_LAW.match(latex) or "\\left" in latex:
        return None
    return f"{latex})" if surplus == 1 else latex[:-1] if surplus == -1 and latex.endswith(")") else None


def _carries_on(above: Equation, row: Equation) -> bool:
    if not (above.display and row.display) or "user" in (above.origin, row.origin) or above.page != row.page:
        return False
    is_one_relation = ("=" in above.latex.rpartition("\\\\")[2]) + ("=" in row.latex.partition("\\\\")[0]) < 2
    is_open = _OPENS_WITH_A_SIGN.match(row.latex) or above.latex.rstrip().endswith(("+", "-", "=", "\\times"))
    return bool(is_open) and is_one_relation and -MAX_ROW_GAP < row.bbox[1] - above.bbox[3] < MAX_ROW_GAP


def _with_scaled_arguments(relation: Relation) -> Relation:
    """A law that is rescaled to rho often keeps its psi(r)."""
    parts = [node for side in relation.trees or () for node in tree.nodes(side)]
    marks = {mark for node in parts if node.head == "diff" for mark in node.args[1:]}
    bodies = [node.args[0] for node in parts if node.head == "diff" and node.args]
    stale = next((body.args[1] for body in bodies if body.head == "call" and len(body.args) == 2), None)
    if stale is None or len(marks) != 1 or (axis := marks.pop()).head not in _SCALED.get(stale.head, ()):
        return relation
    is_only_an_argument = parts.count(stale) == sum(node.head == "call" and node.args[1:] == (stale,) for node in parts)
    return relation.respelt(lambda side: tree.replace(side, stale, axis)) if is_only_an_argument else relation


def _with_starred_names(node: tree.Node) -> tree.Node:
    """In a real equation x* is a fixed point or a scaled x. The compiler conjugates it if x proves complex."""
    if (
        node.head == "conjugate"
        and node.args
        and node.args[0].is_name
        and not node.args[0].head.lower().startswith("psi")
    ):
        return tree.Node(f"{node.args[0].head}_star")
    return tree.Node(node.head, tuple(map(_with_starred_names, node.args)))


def _with_a_starred_response(side: tree.Node) -> tree.Node:
    """The star of a lone epsilon*(omega) says that it is complex."""
    call = side.args[0] if side.head == "conjugate" and side.args else side
    if call is side or call.head != "call" or call.args[1:] != (tree.Node("omega"),) or not call.args[0].is_name:
        return side
    return tree.call(f"{call.args[0].head}_star", call.args[1])


def unread_message(equation: Equation, reason: str) -> str:
    return f"equation {equation.label or equation.id} can't be read ({reason}). Give its LaTeX under `replace`"


def _unreadable(line: Line, reason: str) -> RecipeError:
    return RecipeError(f"the correction {line.text!r} can't be read: {reason}. Mend its LaTeX.", line)
