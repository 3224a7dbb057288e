"""What one page draws. Coordinates are points from the top left corner of the upright page."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from mobius_lib.artifacts.base import Box

UNKNOWN = "\ufffd"
"""Stands for a glyph that no name, table or shape identifies."""


class Boxed(Protocol):
    x0: float
    y0: float
    x1: float
    y1: float


@dataclass(frozen=True, slots=True)
class Face:
    """What a glyph of a font is, wherever it is drawn."""

    char: str
    """Plain Unicode: a ligature is its letters, and a styled letter is the bare letter."""
    font: str = ""
    italic: bool = False
    bold: bool = False
    maths: bool = False
    """It comes from a font, or a Unicode block, that only formulae use."""
    mono: bool = False
    alphabet: str = ""
    """`cal`, `bb` or `frak`."""
    sure: bool = True
    """False where the character is unknown, or known only by its shape."""


@dataclass(slots=True, eq=False)
class Glyph:
    """A drawn character. The box is its ink; `x`, `y` is its origin on the baseline."""

    char: str
    face: Face
    x: float
    y: float
    size: float
    advance: float
    x0: float
    y0: float
    x1: float
    y1: float
    order: int
    """Its place in the content stream, shared with rules and drawings."""
    angle: int = 0
    """Degrees anticlockwise: 90 for the label of a vertical axis."""
    spaced: bool = False
    """The file draws a space character just before it. Spaces themselves are not kept."""


@dataclass(slots=True, eq=False)
class Rule:
    """A thin horizontal or vertical bar, whether stroked, filled or an image mask."""

    x0: float
    y0: float
    x1: float
    y1: float
    order: int

    @property
    def horizontal(self) -> bool:
        return self.x1 - self.x0 > self.y1 - self.y0


@dataclass(slots=True, eq=False)
class Drawing:
    """The box of a path, image or shading that is not a rule, cut to its clip."""

    kind: str
    """`fill`, `stroke`, `image` or `shade`."""
    x0: float
    y0: float
    x1: float
    y1: float
    order: int
    white: bool = False
    slash: bool = False
    """It is one short, steep line that rises to the right."""


class Outline(NamedTuple):
    """A filled path, as MuPDF holds it."""

    path: Any
    matrix: tuple[float, float, float, float, float, float]
    even_odd: int


@dataclass(slots=True)
class Page:
    number: int
    """Counts from 1 in the file."""
    width: float
    height: float
    glyphs: list[Glyph] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    drawings: list[Drawing] = field(default_factory=list)
    hidden: list[Glyph] = field(default_factory=list)
    """Invisible text, such as a scanner's own OCR layer."""
    turn: int = 0
    """Degrees clockwise by which the page, as a viewer shows it, was turned to bring its text upright."""
    outlines: dict[Rule | Drawing, Outline] = field(default_factory=dict)
    """The paths of the small fills that are drawn among text, which may be symbols."""


def box_of(things: Iterable[Boxed]) -> Box:
    """The smallest box around one thing or more."""
    first, *others = things
    x0, y0, x1, y1 = first.x0, first.y0, first.x1, first.y1
    for thing in others:  # Plain comparisons take half the time of min and max, and every glyph comes here often.
        if thing.x0 < x0:
            x0 = thing.x0
        if thing.y0 < y0:
            y0 = thing.y0
        if thing.x1 > x1:
            x1 = thing.x1
        if thing.y1 > y1:
            y1 = thing.y1
    return x0, y0, x1, y1


def centred_in(thing: Boxed, box: Box) -> bool:
    return box[0] <= (thing.x0 + thing.x1) / 2 <= box[2] and box[1] <= (thing.y0 + thing.y1) / 2 <= box[3]


def rounded_box(box: Box) -> Box:
    return (round(box[0], 1), round(box[1], 1), round(box[2], 1), round(box[3], 1))
