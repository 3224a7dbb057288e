"""The fonts of one document, with each glyph measured and identified once."""

import re
from dataclasses import replace
from functools import cached_property
from typing import Any

from pymupdf import mupdf

from ..page import Face
from . import cambria
from .identify import Evidence, identify

Shape = tuple[Face, float, float, float, float, float]
"""A face, its advance, and its ink's left, bottom, right and top, in ems with y upwards."""


class Font:
    def __init__(self, handle: Any) -> None:
        # Holding a reference keeps the font's address, by which the book knows it, from being used again.
        self.handle = mupdf.FzFont(mupdf.ll_fz_keep_font(handle))
        name = mupdf.fz_font_name(self.handle).encode(errors="replace").decode()
        self.name = re.sub(r"^[A-Z]{6}\+", "", name)
        self.is_type3 = bool(mupdf.ll_fz_font_t3_procs(handle))
        self.em = 1.0
        self.style = (bool(mupdf.ll_fz_font_is_italic(handle)), bool(mupdf.ll_fz_font_is_bold(handle)))
        self.shapes: dict[int, Shape] = {}
        self.slanted: dict[int, Shape] = {}

    def measure(self, gid: int, text: str, slanted: bool) -> Shape:
        ink = self._ink(gid)
        advance = mupdf.fz_advance_glyph(self.handle, gid, 0)
        name = "" if self.is_type3 else mupdf.fz_get_glyph_name2(self.handle, gid)
        face = identify(Evidence(self.name, gid, name, text, advance, ink, *self.style, self._is_cambria_math))
        if slanted:
            face = replace(face, italic=True)
        shape = (self.slanted if slanted else self.shapes)[gid] = (face, advance, *ink)
        return shape

    @cached_property
    def _is_cambria_math(self) -> bool:
        """Whether this is Cambria Math with the glyph ids that it was made with, whatever it is called."""
        if self.handle.m_internal.glyph_count <= cambria.FIRST_FORMULA_GLYPH:
            return False
        return cambria.is_named(self.name) or all(
            gid < self.handle.m_internal.glyph_count and abs(mupdf.fz_advance_glyph(self.handle, gid, 0) - advance) < 0.002
            for gid, advance in cambria.TELLTALE_ADVANCES.items()
        )

    def _ink(self, gid: int) -> tuple[float, float, float, float]:
        identity = mupdf.FzMatrix()
        matrix = identity.internal()
        if self.is_type3:
            box = mupdf.ll_fz_bound_glyph(self.handle.m_internal, gid, matrix)
        else:
            outline = mupdf.fz_outline_glyph(self.handle, gid, identity)
            if not outline.m_internal:
                return (0, 0, 0, 0)
            box = mupdf.ll_fz_bound_path(outline.m_internal, None, matrix)
        return (box.x0, box.y0, box.x1, box.y1) if box.x0 < box.x1 else (0, 0, 0, 0)


class FontBook:
    def __init__(self) -> None:
        self._fonts: dict[int, Font] = {}

    def font(self, handle: Any) -> Font:
        address = int(handle.this)
        if address not in self._fonts:
            self._fonts[address] = Font(handle)
        return self._fonts[address]
