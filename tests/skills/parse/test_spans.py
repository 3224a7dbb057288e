"""Copying a span's glyphs out of MuPDF at once."""

import pymupdf

from mobius_lib.skills.parse import spans
from mobius_lib.skills.parse.device import read_page


def test_both_ways_of_reading_a_span_agree(examples, monkeypatch):
    def glyphs():
        with pymupdf.open(examples / "simple-pendulum.pdf") as document:
            return [(glyph.char, glyph.x, glyph.y) for glyph in read_page(document[0]).glyphs]

    at_once = glyphs()
    monkeypatch.setattr(spans, "_is_layout_known", lambda: False)
    assert at_once and glyphs() == at_once
