"""The layout tree. A node stands in a row just as a glyph does, so most code treats both as atoms."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import floor
from operator import attrgetter

from ..page import Boxed, Glyph, box_of

AXIS = 0.26
"""The height of a fraction bar above the baseline, in ems."""
SMALLER = 0.85
"""The most that a script can be of its base's size."""

by_order = attrgetter("order")
_reading_order = attrgetter("order", "y", "x")
by_x = attrgetter("x")


@dataclass(slots=True, eq=False)
class Node(Glyph):
    """The kinds, and what their `parts` hold:

    - `symbol`: one character drawn in several pieces; `big`: a tall delimiter or a big operator. No parts.
    - `fraction`: numerator, denominator. `root`: radicand, index. `accent`: the base, under `command`.
    - `limits`: base, below, above. `brace`: base, caption, with `command`.
    - `grid`: opening delimiter, closing delimiter, and then each row.
    - `label`: the glyphs of what may be an equation's number.
    """

    kind: str = "symbol"
    parts: Sequence[list[Glyph]] = ()
    command: str = ""
    glyphs: list[Glyph] = field(default_factory=list)
    last: int = 0
    """The greatest `order` among its glyphs."""


def kind_of(atom: Glyph) -> str:
    return atom.kind if isinstance(atom, Node) else ""


def leaves(atoms: Iterable[Glyph]) -> list[Glyph]:
    return [glyph for atom in atoms for glyph in (atom.glyphs if isinstance(atom, Node) else (atom,))]


def last_order(atom: Glyph) -> int:
    return atom.last if isinstance(atom, Node) else atom.order


def axis(atom: Glyph) -> float:
    return atom.y - AXIS * atom.size


def right(atom: Glyph) -> float:
    return atom.x + atom.advance


def middle(thing: Boxed) -> float:
    return (thing.x0 + thing.x1) / 2


def is_floating(atom: Glyph) -> bool:
    """Whether it is centred on the axis, and its size says little of the row's."""
    if not isinstance(atom, Node):
        return False
    if atom.kind in ("root", "limits", "accent", "brace"):
        return all(map(is_floating, atom.parts[0][:1])) and is_floating(main_atom(atom.parts[0]))
    return atom.kind in ("fraction", "big", "grid")


def is_oversized(atom: Glyph) -> bool:
    return isinstance(atom, Node) and (atom.kind == "big" or (atom.kind == "limits" and is_floating(atom)))


def _letter_inside(bracket: Glyph, atoms: Sequence[Glyph], size: float) -> Glyph | None:
    """In a script, TeX takes a bracket that must grow from the font of the size above, and centres it."""
    level = [atom for atom in atoms if atom.size <= size and abs(axis(atom) - axis(bracket)) < 0.08 * bracket.size]
    return max(level, key=lambda atom: atom.size, default=None)


def main_atom(atoms: Sequence[Glyph]) -> Glyph:
    """An atom that stands on the row's own baseline: the leftmost of the largest."""
    if len(atoms) == 1:
        return atoms[0]
    # Fonts are often scaled to match one another, and operators most of all, so letters and digits decide.
    sized = [atom for atom in atoms if not is_oversized(atom)] or atoms
    largest = max([atom.size for atom in sized])
    lettered = max([atom.size for atom in sized if atom.char.isalnum() or not atom.char], default=largest)
    main = min([atom for atom in sized if atom.size >= SMALLER * lettered], key=by_x)
    if main.size < 0.95 * lettered and main.char and len(sized) > 3:  # Perhaps a footnote's mark, in small type.
        usual = Counter([atom.y for atom in sized if atom.size >= SMALLER * main.size]).most_common(1)[0][0]
        main = main if abs(usual - main.y) < 0.2 * main.size else next(atom for atom in sized if atom.y == usual)
    if main.size > lettered / SMALLER and (letter := _letter_inside(main, sized, lettered)):
        return letter
    # Where only scripts follow a big operator or bracket, the largest of the rest is no guide.
    first = min(atoms, key=by_x)
    if is_oversized(first) and abs(axis(first) - axis(main)) > 0.15 * first.size and main.size < 0.85 * first.size:
        return first
    return main


def node_of(
    kind: str,
    members: Sequence[Glyph],
    like: Glyph,
    *,
    char: str = "",
    parts: Sequence[list[Glyph]] = (),
    command: str = "",
    rule: Boxed | None = None,
    centred: bool = False,
) -> Node:
    """A node that covers `members`, with the baseline, size and face of `like`, or else `centred` on the axis."""
    x0, y0, x1, y1 = box_of([*members, rule] if rule else members)
    start, end = min([atom.x for atom in members]), max([right(atom) for atom in members])
    if rule:
        start, end = min(start, rule.x0), max(end, rule.x1)
    y = (y0 + y1) / 2 + AXIS * like.size if centred else like.y
    first = min(members, key=by_order)
    return Node(
        char, like.face, start, y, like.size, end - start, x0, y0, x1, y1, first.order, 0, first.spaced,
        kind, parts, command, leaves(members), max(map(last_order, members)),
    )  # fmt: skip


class Sheet:
    """Atoms that can be looked up by where their centres lie, and replaced by the nodes that they form."""

    _CELL = 20

    def __init__(self, glyphs: Sequence[Glyph]) -> None:
        self.atoms = dict.fromkeys(glyphs)
        self._characters = {glyph.char for glyph in glyphs}
        self._cells: defaultdict[tuple[int, int], list[Glyph]] = defaultdict(list)
        self._file(glyphs)

    def _file(self, atoms: Iterable[Glyph]) -> None:
        cells, span = self._cells, 2.0 * self._CELL
        for atom in atoms:
            cells[floor((atom.x0 + atom.x1) / span), floor((atom.y0 + atom.y1) / span)].append(atom)

    def within(self, x0: float, y0: float, x1: float, y1: float) -> list[Glyph]:
        left, top, right, bottom = 2 * x0, 2 * y0, 2 * x1, 2 * y1
        return [
            atom
            for cell in self._covering(x0, y0, x1, y1)
            for atom in cell
            if top <= atom.y0 + atom.y1 <= bottom and left <= atom.x0 + atom.x1 <= right and atom in self.atoms
        ]

    def _covering(self, x0: float, y0: float, x1: float, y1: float) -> Iterator[list[Glyph]]:
        rows = range(int(max(y0, -100) // self._CELL), int(min(y1, 15000) // self._CELL) + 1)
        for column in range(int(max(x0, -100) // self._CELL), int(min(x1, 15000) // self._CELL) + 1):
            for row in rows:
                if cell := self._cells.get((column, row)):
                    yield cell

    def remove(self, members: Iterable[Glyph]) -> None:
        for member in members:
            self.atoms.pop(member, None)

    def replace(self, members: Iterable[Glyph], node: Glyph) -> None:
        self.remove(members)
        self.atoms[node] = None
        self._characters.add(node.char)
        self._file([node])

    def showing(self, characters: Iterable[str]) -> list[Glyph]:
        wanted = self._characters.intersection(characters)
        return [atom for atom in self.atoms if atom.char in wanted] if wanted else []

    def in_order(self) -> list[Glyph]:
        # Orders are seldom tied, and whole numbers sort several times as fast as triples.
        is_tied = len(set(map(by_order, self.atoms))) < len(self.atoms)
        return sorted(self.atoms, key=_reading_order if is_tied else by_order)
