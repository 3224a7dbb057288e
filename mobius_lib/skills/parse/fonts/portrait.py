"""A glyph drawn small and described by the directions of its edges, which differ little between typefaces."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pymupdf import mupdf

from ..page import Boxed, Outline

Ink = tuple[float, float, float, float]
"""Left, bottom, right and top, in the font's units with y upwards."""
Array = NDArray[np.float32]

NO_INK = (0.0, 0.0, 0.0, 0.0)
_IDENTITY = mupdf.FzMatrix()
_SIDE, _MARGIN = 40, 3
_CELLS, _DIRECTIONS = 7, 8
_CENTRES = np.linspace(_MARGIN + 1, _SIDE - _MARGIN - 2, _CELLS)
_POOL = np.exp(-0.5 * ((np.arange(_SIDE) - _CENTRES[:, None]) / 2.4) ** 2).astype(np.float32)
_BLUR = np.exp(-0.5 * ((np.arange(_SIDE) - np.arange(_SIDE)[:, None]) / 0.8) ** 2).astype(np.float32) / 2
_SLOPE = np.gradient(_BLUR, axis=0)
_ANGLES = np.arange(_DIRECTIONS) * 2 * np.pi / _DIRECTIONS
_COMPASS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1).astype(np.float32)


def ink_of(font: Any, gid: int, slant: float = 0.0) -> Ink:
    matrix = mupdf.FzMatrix(1, 0, slant, 1, 0, 0) if slant else _IDENTITY
    if mupdf.ll_fz_font_t3_procs(font.m_internal):
        box = mupdf.fz_bound_glyph(font, gid, matrix)
    else:
        outline = mupdf.fz_outline_glyph(font, gid, matrix)
        if not outline.m_internal:
            return NO_INK
        box = mupdf.ll_fz_bound_path(outline.m_internal, None, _IDENTITY.internal())
    # MuPDF gives a blank glyph a speck of a box.
    return (box.x0, box.y0, box.x1, box.y1) if min(box.x1 - box.x0, box.y1 - box.y0) > 1e-5 else NO_INK


def draw(font: Any, gid: int, ink: Ink, slant: float = 0.0) -> Array:
    left, bottom, right, top = ink
    across, down = _scales(right - left, top - bottom)
    x, y = (_SIDE - across * (left + right)) / 2, (_SIDE + down * (bottom + top)) / 2
    text = mupdf.FzText()
    mupdf.fz_show_glyph(text, font, mupdf.FzMatrix(across, 0, across * slant, -down, x, y), gid, 0, 0, 0, 0, 0)
    return _painted(mupdf.fz_fill_text, text, _IDENTITY)


def draw_path(outline: Outline, box: Boxed) -> Array:
    across, down = _scales(box.x1 - box.x0, box.y1 - box.y0)
    x, y = (_SIDE - across * (box.x0 + box.x1)) / 2, (_SIDE - down * (box.y0 + box.y1)) / 2
    matrix = mupdf.fz_concat(mupdf.FzMatrix(*outline.matrix), mupdf.FzMatrix(across, 0, 0, down, x, y))
    return _painted(_fill_path, outline.path, outline.even_odd, matrix)


def stroke_width(picture: Array, box: Boxed) -> float:
    """The mean width of the strokes of a drawn path, in points: twice its area over its perimeter."""
    across, down = _scales(box.x1 - box.x0, box.y1 - box.y0)
    rise, run = np.gradient(picture)
    return float(2 * picture.sum() / max(np.hypot(run * across, rise * down).sum(), 1e-6))


def _fill_path(device: Any, path: Any, even_odd: int, matrix: Any, grey: Any, colour: Any, *rest: Any) -> None:
    """MuPDF's own call takes no tuple for a colour, but a C array."""
    levels = mupdf.new_floats(1)
    mupdf.floats_setitem(levels, 0, colour[0])
    mupdf.fz_fill_path(device, path, even_odd, matrix, grey, levels, *rest)
    mupdf.delete_floats(levels)


def _scales(width: float, height: float) -> tuple[float, float]:
    """Stretched most of the way to a square, so that a narrow glyph and a wide one of the same design look alike."""
    room = _SIDE - 2 * _MARGIN
    return room * min(width / height, 1) ** 0.35 / width, room * min(height / width, 1) ** 0.35 / height


def _painted(fill: Callable[..., None], *what: Any) -> Array:
    grey = mupdf.FzColorspace(mupdf.FzColorspace.Fixed_GRAY)
    pixels = mupdf.fz_new_pixmap_with_bbox(grey, mupdf.FzIrect(0, 0, _SIDE, _SIDE), mupdf.FzSeparations(), 0)
    mupdf.fz_clear_pixmap_with_value(pixels, 255)
    device = mupdf.fz_new_draw_device(_IDENTITY, pixels)
    fill(device, *what, grey, (0.0,), 1.0, mupdf.FzColorParams())
    mupdf.fz_close_device(device)
    samples = np.frombuffer(mupdf.fz_pixmap_samples_memoryview(pixels), np.uint8)
    return np.array(1 - samples.reshape(_SIDE, _SIDE) / 255, dtype=np.float32)


def describe(picture: Array, ink: Ink) -> Array:
    """How much edge faces each way, and how much ink lies, in each cell of a grid; and the proportions."""
    slopes = np.stack([_BLUR @ picture @ _SLOPE.T, _SLOPE @ picture @ _BLUR.T]).reshape(2, -1)
    facing = np.maximum(_COMPASS @ slopes - 0.7 * np.hypot(*slopes), 0).reshape(_DIRECTIONS, _SIDE, _SIDE)
    cells = _POOL @ np.concatenate([facing, 0.1 * picture[None]]) @ _POOL.T
    proportions = math.log((ink[2] - ink[0]) / (ink[3] - ink[1]))
    return np.append(np.sqrt(cells), 2 * proportions).astype(np.float32)
