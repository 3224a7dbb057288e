"""A figure's crop, drawn finely enough to read its labels, as each pixel's distance from the background."""

import io
import math
from collections.abc import Mapping

import numpy as np
import pymupdf
from PIL import Image

from mobius_lib.artifacts.paper import Figure

_MOST_DPI = 450
_MOST_PIXELS = 3_000_000
_INK = 45
_FILL_WIDTH = 31


def draw(figure: Figure, pdf: bytes, files: Mapping[str, bytes]) -> np.ndarray | None:
    """LaTeX source has no page to draw again, so there the stored crop is enlarged."""
    if figure.file is None:
        with pymupdf.open(stream=pdf, filetype="pdf") as document:
            clip = pymupdf.Rect(figure.bbox)
            scale = min(_MOST_DPI / 72, math.sqrt(_MOST_PIXELS / max(clip.get_area(), 1)))
            pixels = document[figure.page - 1].get_pixmap(matrix=pymupdf.Matrix(scale, scale), clip=clip, annots=False)
        colours = np.frombuffer(pixels.samples_mv, np.uint8).reshape(pixels.height, pixels.width, 3)
    elif figure.png_path in files:
        picture = Image.open(io.BytesIO(files[figure.png_path])).convert("RGB")
        scale = min(3, math.sqrt(_MOST_PIXELS / (picture.width * picture.height)))
        size = (round(scale * picture.width), round(scale * picture.height))
        colours = np.asarray(picture.resize(size, Image.Resampling.BICUBIC))
    else:
        return None
    if min(colours.shape[:2]) < 2 * _FILL_WIDTH:
        return None
    is_dark_theme = (_over_colours(np.maximum, colours[::8, ::8]) < 60).mean() > 0.6
    return _over_colours(np.maximum, colours) if is_dark_theme else 255 - _over_colours(np.minimum, colours)


def _over_colours(extreme: np.ufunc, colours: np.ndarray) -> np.ndarray:
    """Of whole rows at once, shifted by a byte, as NumPy is slow at every third one."""
    rows = colours.reshape(len(colours), -1)
    return extreme(extreme(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:])[:, ::3].copy()


def is_a_photograph(darkness: np.ndarray) -> bool:
    """A plot has a plain ground around its axes."""
    return bool((darkness[::8, ::8] < 2 * _INK).mean() < 0.15)


def ink_png(darkness: np.ndarray) -> bytes:
    """A pale fill, such as a panel's grey ground, is no ink. A dark one is, so that it counts as crowded."""
    ground = np.minimum(_over_squares(np.maximum, _over_squares(np.minimum, darkness)), 2 * _INK)
    Image.fromarray(darkness - ground > _INK).save(png := io.BytesIO(), "PNG", compress_level=3)
    return png.getvalue()


def _over_squares(extreme: np.ufunc, picture: np.ndarray) -> np.ndarray:
    """The least or greatest in a fill's width around each pixel, by doubling. It is ten times as fast as ndimage's."""
    picture, covered = np.pad(picture, _FILL_WIDTH // 2, "edge"), 1
    while step := min(covered, _FILL_WIDTH - covered):
        picture = extreme(picture[step:], picture[:-step])
        picture = extreme(picture[:, step:], picture[:, :-step])
        covered += step
    return picture
