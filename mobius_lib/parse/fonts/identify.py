import unicodedata
from typing import NamedTuple

from ..page import Face


class Evidence(NamedTuple):
    font: str
    gid: int
    name: str
    text: str
    advance: float
    ink: tuple[float, float, float, float]


def identify(glyph: Evidence) -> Face:
    return Face(unicodedata.normalize("NFKC", glyph.text), glyph.font)
