"""The glyphs of one of MuPDF's spans of text, copied out at once. Its bindings take four calls for each glyph."""

import ctypes
import struct
from functools import cache
from typing import Any

from pymupdf import mupdf

Item = tuple[float, float, int, int]
"""Its origin, its glyph's id, and its character's code."""

_LAYOUT = struct.Struct("2f4x2i4x")
"""Of `fz_text_item`: x, y, adv, gid, ucs and cid."""


def items_of(span: Any) -> list[Item]:
    if not (count := span.len):
        return []
    if _is_layout_known():
        return list(_LAYOUT.iter_unpack(ctypes.string_at(int(span.items.this), count * _LAYOUT.size)))
    wrapped = mupdf.FzTextSpan(span)
    return [(item.x, item.y, item.gid, item.ucs) for item in map(wrapped.items, range(count))]


@cache
def _is_layout_known() -> bool:
    """Another release of MuPDF may lay its items out otherwise, so two that we know are read back."""
    text, font = mupdf.FzText(), mupdf.fz_new_base14_font("Helvetica")
    for x in (1, 5):
        mupdf.fz_show_glyph(text, font, mupdf.FzMatrix(1, 0, 0, 1, x, x + 1), x + 2, x + 3, 0, 0, 0, 0)
    wrapped = mupdf.FzTextSpan(text.m_internal.head)
    first, second = (int(wrapped.items(index).this) for index in (0, 1))
    return second - first == _LAYOUT.size and _LAYOUT.unpack(ctypes.string_at(second, _LAYOUT.size)) == (5, 6, 7, 8)


def characters_at(items: list[Item], index: int) -> str:
    """What the file's own text layer says that a glyph is."""
    end = index + 1
    while end < len(items) and items[end][2] < 0:
        end += 1
    codes = (code for *_, code in items[index:end])
    return "".join(chr(code) for code in codes if 0 <= code < 0x110000 and not 0xD800 <= code < 0xE000)
