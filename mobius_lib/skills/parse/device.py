"""One pass over a page's content stream, which gives its glyphs, rules and drawings."""

import math
from collections import Counter, deque
from itertools import pairwise
from typing import Any

import pymupdf
from pymupdf import mupdf

from mobius_lib.artifacts.base import Box

from .fonts import FontBook
from .marks import without_echoes
from .page import Drawing, Glyph, Outline, Page, Rule
from .spans import characters_at, items_of

_THICKEST_RULE = 1.7
_MOST_WALKED = 400
_LARGEST_OUTLINE = (25, 60)
_OUTLINES_IN_A_ROW, _MOST_OUTLINES = 200, 5000
"""A longer run of small fills with no text between them is a plot's markers, of which only the last are kept."""
_SIDEWAYS_SHARE = 0.8
_FEWEST_SIDEWAYS_GLYPHS = 200


def read_page(page: pymupdf.Page, fonts: FontBook | None = None) -> Page:
    """What the page draws. Pass one `fonts` for all the pages of a document, so that each glyph is measured once."""
    fonts = fonts or FontBook()
    read = _run(page, fonts, 0)
    angles = Counter(glyph.angle for glyph in read.glyphs)
    for angle in (90, 180, 270):
        if angles[angle] > _SIDEWAYS_SHARE * len(read.glyphs) and (
            angles[angle] >= _FEWEST_SIDEWAYS_GLYPHS or angles[angle] == len(read.glyphs)
        ):
            # Turned in memory, so that crops and drawings taken later share the glyphs' coordinates.
            page.set_rotation((page.rotation + angle) % 360)
            return _run(page, fonts, angle)
    return read


def _run(page: pymupdf.Page, fonts: FontBook, turn: int) -> Page:
    read = Page((page.number or 0) + 1, page.rect.width, page.rect.height, turn=turn)
    device = _Recorder(read, fonts)
    mupdf.fz_run_page_contents(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(device)
    device.keep_outlines()
    read.glyphs = without_echoes(read.glyphs)
    return read


def _is_white(colourspace: Any, colour: Any) -> bool:
    if not colourspace:
        return False
    components = mupdf.ll_fz_colorspace_n(colourspace)
    blank = 0.0 if mupdf.ll_fz_colorspace_is_subtractive(colourspace) else 1.0
    return all(abs(mupdf.floats_getitem(colour, i) - blank) < 0.02 for i in range(components))


def _unit_box(ctm: Any) -> Box:
    a, b, c, d, e, f = ctm.a, ctm.b, ctm.c, ctm.d, ctm.e, ctm.f
    return (e + min(a, 0) + min(c, 0), f + min(b, 0) + min(d, 0), e + max(a, 0) + max(c, 0), f + max(b, 0) + max(d, 0))


def _path_box(path: Any, ctm: Any) -> Box:
    box = mupdf.ll_fz_bound_path(path, None, ctm)
    return (box.x0, box.y0, box.x1, box.y1)


class _Corners(mupdf.FzPathWalker2):
    def __init__(self) -> None:
        super().__init__()
        for call in ("moveto", "lineto", "curveto", "closepath"):
            getattr(self, f"use_virtual_{call}")()
        self.points: list[tuple[float, float]] = []
        self.curved = False
        self.moves = 0

    def lineto(self, _: Any, x: float, y: float) -> None:
        self.points.append((x, y))

    def moveto(self, _: Any, x: float, y: float) -> None:
        self.moves += 1
        self.points.append((x, y))

    def curveto(self, *_: Any) -> None:
        self.curved = True

    def closepath(self, _: Any) -> None:
        pass


class _Recorder(mupdf.FzDevice2):
    def __init__(self, page: Page, fonts: FontBook) -> None:
        super().__init__()
        for call in (
            "fill_text", "stroke_text", "ignore_text", "fill_path", "stroke_path", "fill_image", "fill_image_mask",
            "fill_shade", "clip_path", "clip_stroke_path", "clip_text", "clip_stroke_text", "clip_image_mask",
            "pop_clip",
        ):  # fmt: skip
            getattr(self, f"use_virtual_{call}")()
        self.page, self.fonts = page, fonts
        self.clips: list[Box] = [(0, 0, page.width, page.height)]
        self.order = self.walked = 0
        self.spaced = False
        self.drawn: set[tuple[int, int, str]] = set()
        self.fills: deque[tuple[Rule | Drawing, Outline]] = deque(maxlen=_OUTLINES_IN_A_ROW)

    def keep_outlines(self) -> None:
        if len(self.page.outlines) < _MOST_OUTLINES:
            self.page.outlines.update(self.fills)
        self.fills.clear()

    def fill_text(self, _: Any, text: Any, ctm: Any, *rest: Any) -> None:
        self._text(text, ctm, self.page.glyphs)

    def stroke_text(self, _: Any, text: Any, stroke: Any, ctm: Any, *rest: Any) -> None:
        self._text(text, ctm, self.page.glyphs)

    def ignore_text(self, _: Any, text: Any, ctm: Any) -> None:
        self._text(text, ctm, self.page.hidden)

    def _text(self, text: Any, ctm: Any, glyphs: list[Glyph]) -> None:
        if self.fills:
            self.keep_outlines()
        span = text.head
        while span:
            self._span(span, ctm, glyphs)
            span = span.next

    def _span(self, span: Any, ctm: Any, glyphs: list[Glyph]) -> None:
        ma, mb, mc, md, me, mf = ctm.a, ctm.b, ctm.c, ctm.d, ctm.e, ctm.f
        trm = span.trm
        ta, tb, tc, td = trm.a, trm.b, trm.c, trm.d
        a, b, c, d = ta * ma + tb * mc, ta * mb + tb * md, tc * ma + td * mc, tc * mb + td * md
        width = math.hypot(a, b)
        if not 0.01 < width < 1e4:
            return
        angle = round(math.degrees(math.atan2(-b, a))) % 360
        font = self.fonts.font(span.font, upside_down=a * d > b * c)
        size = abs(a * d - b * c) / width * font.em
        stretched = size > 1.12 * width * font.em
        slanted = not angle and abs(c) > 0.1 * abs(d)
        left, top, right, bottom = self.clips[-1]
        shapes, drawn, order, spaced = font.slanted if slanted else font.shapes, self.drawn, self.order, self.spaced
        items, is_upright = items_of(span), not angle and d < 0
        for index, (x, y, gid, _) in enumerate(items):
            if gid < 0:  # The further characters of a ligature, which the glyph's first item already stood for.
                continue
            shape = shapes.get(gid) or font.measure(gid, characters_at(items, index), slanted)
            face, advance, u0, v0, u1, v1 = shape
            if u1 <= u0:
                spaced = spaced or advance > 0.05
                continue
            x, y = x * ma + y * mc + me, x * mb + y * md + mf
            if is_upright:
                x0, y0, x1, y1 = x + u0 * a, y + v1 * d, x + u1 * a, y + v0 * d
            else:
                xs = [x + u * a + v * c for u in (u0, u1) for v in (v0, v1)]
                ys = [y + u * b + v * d for u in (u0, u1) for v in (v0, v1)]
                x0, y0, x1, y1 = min(xs), min(ys), max(xs), max(ys)
            char = face.char
            place = (math.trunc(x * 4), math.trunc(y * 4), char)
            if x1 < left or x0 > right or y1 < top or y0 > bottom or place in drawn:
                continue
            drawn.add(place)
            order += 1
            # A bracket that was stretched to fit keeps the size of its width.
            em = width if stretched and not char.isalnum() else size
            glyphs.append(Glyph(char, face, x, y, em, advance * width, x0, y0, x1, y1, order, angle, spaced))
            spaced = False
        self.order, self.spaced = order, spaced

    def fill_path(self, _: Any, path: Any, even_odd: int, ctm: Any, colourspace: Any, colour: Any, *rest: Any) -> None:
        box = _path_box(path, ctm)
        white = _is_white(colourspace, colour)
        mark = self._mark("fill", box, white, self._is_slash(path, ctm, box))
        if (
            mark
            and not white
            and 1 < mark.x1 - mark.x0 < _LARGEST_OUTLINE[0]
            and 0 < mark.y1 - mark.y0 < _LARGEST_OUTLINE[1]
        ):
            kept = mupdf.FzPath(mupdf.ll_fz_keep_path(path))
            self.fills.append((mark, Outline(kept, (ctm.a, ctm.b, ctm.c, ctm.d, ctm.e, ctm.f), even_odd)))

    def stroke_path(self, _: Any, path: Any, stroke: Any, ctm: Any, colourspace: Any, colour: Any, *rest: Any) -> None:
        x0, y0, x1, y1 = _path_box(path, ctm)
        half = max(stroke.linewidth * math.sqrt(abs(ctm.a * ctm.d - ctm.b * ctm.c)), 0.1) / 2
        if y1 - y0 < 0.05:
            for left, right in (self._bars(path, ctm) if 10 < x1 - x0 < 400 else []) or [(x0, x1)]:
                self._mark("stroke", (left, y0 - half, right, y1 + half), _is_white(colourspace, colour))
            return
        box = (x0 - half, y0, x1 + half, y1) if x1 - x0 < 0.05 else (x0, y0, x1, y1)
        self._mark("stroke", box, _is_white(colourspace, colour), self._is_slash(path, ctm, box))

    def _bars(self, path: Any, ctm: Any) -> list[tuple[float, float]]:
        """The ends of each stroke of a level path, as the bars of a row of fractions may be drawn as one."""
        if self.walked > _MOST_WALKED / 2:  # the rest is kept for slashes
            return []
        corners = self._walk(path)
        ends = [x * ctm.a + y * ctm.c + ctm.e for x, y in corners.points]
        bars = sorted((min(pair), max(pair)) for pair in zip(ends[::2], ends[1::2], strict=False))
        are_apart = all(one[1] + 1 < other[0] and one[1] - one[0] > 3 for one, other in pairwise(bars))
        return bars if corners.moves == len(bars) == len(ends) / 2 and are_apart and not corners.curved else []

    def _walk(self, path: Any) -> _Corners:
        self.walked += 1
        corners = _Corners()
        mupdf.fz_walk_path(mupdf.FzPath(mupdf.ll_fz_keep_path(path)), corners, corners.m_internal)
        return corners

    def _is_slash(self, path: Any, ctm: Any, box: Box) -> bool:
        x0, y0, x1, y1 = box
        if not (4 < y1 - y0 < 40 and 0.2 < (x1 - x0) / (y1 - y0) < 0.8) or self.walked > _MOST_WALKED:
            return False
        corners = self._walk(path)
        placed = [(x * ctm.a + y * ctm.c + ctm.e, x * ctm.b + y * ctm.d + ctm.f) for x, y in corners.points]
        return not corners.curved and all(abs((x - x0) / (x1 - x0) - (y1 - y) / (y1 - y0)) < 0.3 for x, y in placed)

    def fill_image(self, _: Any, image: Any, ctm: Any, *rest: Any) -> None:
        self._mark("image", _unit_box(ctm))

    fill_image_mask = fill_image

    def fill_shade(self, _: Any, shade: Any, ctm: Any, *rest: Any) -> None:
        box = mupdf.ll_fz_bound_shade(shade, ctm)
        self._mark("shade", (box.x0, box.y0, box.x1, box.y1))

    def _clipped(self, box: Box) -> Box:
        left, top, right, bottom = self.clips[-1]
        x0, y0, x1, y1 = box
        if left <= x0 and top <= y0 and x1 <= right and y1 <= bottom:
            return box
        return (max(x0, left), max(y0, top), min(x1, right), min(y1, bottom))

    def _mark(self, kind: str, box: Box, white: bool = False, slash: bool = False) -> Rule | Drawing | None:
        x0, y0, x1, y1 = self._clipped(box)
        if not (x0 <= x1 and y0 <= y1):
            return None
        self.order += 1
        thin, long = (x1 - x0, y1 - y0) if x1 - x0 < y1 - y0 else (y1 - y0, x1 - x0)
        if thin <= _THICKEST_RULE and long > max(2 * thin, 1) and not white:
            self.page.rules.append(Rule(x0, y0, x1, y1, self.order))
            return self.page.rules[-1]
        self.page.drawings.append(Drawing(kind, x0, y0, x1, y1, self.order, white, slash))
        return self.page.drawings[-1]

    def clip_path(self, _: Any, path: Any, even_odd: int, ctm: Any, *rest: Any) -> None:
        self.clips.append(self._clipped(_path_box(path, ctm)))

    def clip_image_mask(self, _: Any, image: Any, ctm: Any, *rest: Any) -> None:
        self.clips.append(self._clipped(_unit_box(ctm)))

    def clip_text(self, *rest: Any) -> None:
        self.clips.append(self.clips[-1])

    clip_stroke_path = clip_stroke_text = clip_text

    def pop_clip(self, _: Any) -> None:
        if len(self.clips) > 1:
            self.clips.pop()
