import functools
import io
import shutil
import subprocess
from itertools import pairwise

import pymupdf
import pytest
from PIL import Image

from mobius_lib.skills.parse.body import read_body
from mobius_lib.skills.parse.device import read_page
from mobius_lib.skills.parse.formula.fold import fold
from mobius_lib.skills.parse.layout import Style
from mobius_lib.skills.parse.page import Face, Glyph, centred_in
from tests.skills.parse.reading import PROSE, read
from tests.skills.parse.sheets import typeset

# Each is spelt as Mobius writes it, so reading must give back the very string.
FORMULAE = [
    r"\frac{d^{2}\theta}{dt^{2}}=-\frac{g}{L}\sin\theta",
    r"m\ddot{x}+c\dot{x}+kx=F_{0}\cos(\omega t)",
    r"\dddot{x}=-a\ddot{x}+\dot{x}^{2}-x",
    r"i\hbar\frac{\partial\psi}{\partial t}=-\frac{\hbar^{2}}{2m}\nabla^{2}\psi+V\psi",
    r"u=e^{-\frac{(x-x_{c})^{2}}{2\sigma_{x}^{2}}}",
    r"y''+p(x)y'=y_{0}'",
    r"Z=\sum_{n=0}^{\infty}\prod_{k=1}^{n}e^{-\beta E_{k}}",
    r"S=\sum_{\substack{i<j\\j\neq k}}q_{i}q_{j}",
    r"I=\int_{-\infty}^{\infty}f(x)dx",
    r"L=\lim_{h\to0}\frac{f(x+h)-f(x)}{h}",
    r"v=\sqrt{\frac{2GM}{R}}\left(1+\frac{h}{R}\right)^{-1/2}",
    r"r=\sqrt[3]{1+\sqrt{x}}",
    r"c=\frac{1}{1+\frac{1}{1+\frac{a}{b}}}",
    r"\mathbf{F}=q\vec{v}\times\mathbf{B}+\hat{n}",
    r"\overline{xy}=\bar{x}\tilde{y}",
    r"A=\begin{pmatrix}a & -b \\ \frac{1}{2} & d\end{pmatrix}",
    r"B=\begin{bmatrix}1 & 0 & 0 \\ 0 & x & 0 \\ 0 & 0 & y^{2} \\ 0 & 1 & 0\end{bmatrix}",
    r"V=\begin{cases}0 & x<a \\ V_{0} & x\geq a\end{cases}",
    r"\eta=\frac{\text{work out}}{\text{heat in}}",
    r"u(0)=0,\quad u(L)=1",
    r"E=\underbrace{a+b+c}_{T}+\overbrace{p+q+r}^{U}",
    r"P=\langle\phi|\mathcal{H}|\psi\rangle\approx1",
    r"w=\left|\frac{a}{b}\right|\operatorname{sech}^{2}(x)",
    r"n=1,2,\ldots,N",
]
FAMILIES = ["", "lmodern", "mathptmx", "mathpazo", "txfonts"]


@functools.cache
def sheet(package=""):
    body = "".join(rf"{PROSE}\begin{{equation}}{formula}\end{{equation}}" for formula in FORMULAE)
    return typeset(body, rf"\usepackage{{{package}}}" if package else "")


@pytest.mark.parametrize("package", FAMILIES)
def test_displays_come_back_as_they_were_typed(package):
    displays = read(sheet(package)).displays
    assert [equation.latex for equation in displays] == FORMULAE
    assert [equation.label for equation in displays] == [str(n + 1) for n in range(len(FORMULAE))]


@pytest.mark.parametrize(
    "command",
    [["gs", "-q", "-sDEVICE=pdfwrite", "-o", "OUT", "IN"], ["pdftocairo", "-pdf", "IN", "OUT"]],
    ids=["ghostscript", "cairo"],
)
def test_a_file_that_was_saved_again_reads_the_same(command, tmp_path):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    (tmp_path / "IN").write_bytes(sheet())
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert [equation.latex for equation in read((tmp_path / "OUT").read_bytes()).displays] == FORMULAE


def test_displays_that_leave_no_room_for_their_numbers():
    wide = r"y=\frac{" + "+".join(rf"a_{{{n}}}x" for n in range(12)) + "}{b}"
    body = "The two equations are" + 2 * rf"\begin{{equation}}{wide}\end{{equation}}" + "where all is well and good."
    assert [(equation.label, equation.latex) for equation in read(typeset(body, "")).displays] == [
        ("1", wide),
        ("2", wide),
    ]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_page_reads_the_same(degrees):
    with pymupdf.open(stream=sheet()) as doc:
        for page in doc:
            page.set_rotation(degrees)
        turned = read(doc.tobytes()).displays
    assert [(e.latex, e.bbox) for e in turned] == [(e.latex, e.bbox) for e in read(sheet()).displays]


def test_each_display_has_a_crop_that_holds_all_its_ink():
    found = read(sheet())
    for equation in found.displays:
        crop = Image.open(io.BytesIO(found.files[equation.png_path]))
        left, top, right, bottom = crop.point(lambda grey: grey < 128).getbbox()
        assert crop.width / 150 * 72 == pytest.approx(equation.bbox[2] - equation.bbox[0] + 6, abs=1.5)
        assert min(left, top, crop.width - right, crop.height - bottom) >= 0
        assert right - left > crop.width - 20


def test_the_grammar_is_asked_about_every_equation():
    first = read(sheet()).displays[0]
    assert first.variables == ["L", "g", "t", "theta"]
    assert "sin(theta)" in first.sympy_repr
    assert all((e.sympy_repr is None) != (e.unparsed_reason is None) for e in read(sheet()).paper.equations)


SYSTEMS = {
    "a number each": (r"\begin{align}\dot x&=y\\\dot y&=-x\end{align}", [("1", r"\dot{x}=y"), ("2", r"\dot{y}=-x")]),
    "one number between": (
        r"\begin{equation}\begin{aligned}\dot x&=y\\\dot y&=-x\end{aligned}\end{equation}",
        [("1", r"\dot{x}=y \\ \dot{y}=-x")],
    ),
    "one number on the last": (r"\begin{align}a&=b\nonumber\\c&=d+e\end{align}", [("1", r"a=b \\ c=d+e")]),
    "letters": (
        r"\begin{subequations}\begin{align}p&=q\\r&=s\end{align}\end{subequations}",
        [("1a", "p=q"), ("1b", "r=s")],
    ),
    "continued": (r"\begin{multline}H=a+b+c\\-d+e\end{multline}", [("1", "H=a+b+c-d+e")]),
    "a bracket open over three rows": (
        r"\begin{align}G&=k[a+b\nonumber\\&\quad+c(d-e)\nonumber\\&\quad+f]\end{align}",
        [("1", "G=k[a+b+c(d-e)+f]")],
    ),
    "a fraction of numbers in brackets": (
        r"\begin{equation}w=\frac78\cdot\left(\frac{4}{11}\right)^{4/3}\end{equation}",
        [("1", r"w=\frac{7}{8}\cdot\left(\frac{4}{11}\right)^{4/3}")],
    ),
    "a row that opens with a minus": (r"\begin{align*}a&=b\\-c&=d\end{align*}", [(None, r"a=b \\ -c=d")]),
    "appendix": (r"\begin{equation}E=mc^2\tag{A7}\end{equation}", [("A7", "E=mc^{2}")]),
    "by section": (r"\begin{equation}f(1)=2\tag{2.1}\end{equation}", [("2.1", "f(1)=2")]),
    "over a page": (r"\begin{align}W&=a+b\nonumber\displaybreak\\&\quad+c\end{align}", [("1", "W=a+b+c")]),
}


@pytest.mark.parametrize("side", ["right", "left"])
def test_rows_and_numbers_find_each_other(side):
    body = "".join(rf"\setcounter{{equation}}{{0}}{PROSE}{source}" for source, _ in SYSTEMS.values()) + PROSE
    flush_left = r"\makeatletter\tagsleft@true\makeatother" * (side == "left")
    displays = read(typeset(body, flush_left)).displays
    assert [(e.label, e.latex) for e in displays] == [pair for _, wanted in SYSTEMS.values() for pair in wanted]


def test_a_glyph_that_cannot_be_identified_is_reported():
    preamble = r"\font\odd=manfnt"
    found = read(typeset(rf"{PROSE}\begin{{equation}}a=b+\hbox{{\odd\char127}}\end{{equation}}{PROSE}", preamble))
    (equation,) = found.displays
    assert equation.latex == "a=b+\ufffd"
    assert equation.confidence < 0.5
    assert "Equation 1 on page 1 has a glyph that could not be identified" in found.paper.warnings[0]


def test_a_formula_drawn_font_by_font_from_the_right_reads_the_same():
    def scrambled(page):
        for passage in read_body(page, page.glyphs, page.rules, Style()):
            own = [glyph for glyph in page.glyphs if centred_in(glyph, passage.block.bbox)]
            if passage.block.kind == "display":
                orders = [glyph.order for glyph in own]
                for glyph, order in zip(sorted(own, key=lambda g: (g.face.font, -g.size, -g.x)), orders, strict=True):
                    glyph.order = order
        return sorted(page.glyphs, key=lambda glyph: glyph.order)

    with pymupdf.open(stream=sheet("mathptmx")) as doc:
        page = read_page(doc[0])
    passages = read_body(page, scrambled(page), page.rules, Style())
    latexes = [equation.latex for passage in passages for equation, _, _ in passage.equations]
    assert len(latexes) > 6
    assert latexes == FORMULAE[: len(latexes)]


def word_page(draw):
    with pymupdf.open() as doc:
        page = doc.new_page()
        for top in (80, 200):
            page.insert_textbox((72, top, 520, top + 60), PROSE * 2, fontname="tiro", fontsize=11)
        page.insert_text((505, 160), "(1)", fontname="tiro", fontsize=11)
        draw(page)
        return read(doc.tobytes())


def test_a_radical_that_is_drawn_as_lines():
    def draw(page):
        page.insert_text((260, 160), "v =", fontname="tiit", fontsize=11)
        for start, end in pairwise([(279, 157), (280.5, 156), (283, 162), (286, 150), (297, 150)]):
            page.draw_line(start, end, width=0.5)
        page.insert_text((286.5, 160), "gh", fontname="tiit", fontsize=11)

    assert [(e.label, e.latex) for e in word_page(draw).displays] == [("1", r"v=\sqrt{gh}")]


@pytest.mark.parametrize(
    ("typed", "latex"), [("E = mv^2/2 + mgh", "E=mv^{2}/2+mgh"), ("k = 3 x 10^-4", r"k=3\times10^{-4}")]
)
def test_a_formula_typed_as_plain_text(typed, latex):
    found = word_page(lambda page: page.insert_text((250, 160), typed, fontname="tiro", fontsize=11))
    assert [(e.label, e.latex) for e in found.displays] == [("1", latex)]


def test_an_equation_that_is_a_picture_is_reported():
    picture = pymupdf.Pixmap(pymupdf.csGRAY, 40, 10, bytes(400), False)
    found = word_page(lambda page: page.insert_image((250, 146, 330, 166), pixmap=picture))
    assert found.displays == []
    assert found.paper.warnings[0].startswith("Equation 1 on page 1 is a picture")


def test_the_bars_of_two_fractions_that_are_drawn_as_one_path():
    def draw(page):
        for x, y, text in ((240, 160, "y ="), (262, 153, "ab"), (262, 168, "cd"), (278, 160, "+"), (292, 153, "e")):
            page.insert_text((x, y), text, fontname="tiit", fontsize=11)
        page.insert_text((292, 168), "h", fontname="tiit", fontsize=11)
        bars = page.new_shape()
        for left, right in ((260, 275), (289, 300)):
            bars.draw_line((left, 157), (right, 157))
        bars.finish(width=0.5, closePath=False)
        bars.commit()

    assert [equation.latex for equation in word_page(draw).displays] == [r"y=\frac{ab}{cd}+\frac{e}{h}"]


def test_a_formula_drawn_font_by_font_on_baselines_that_are_rounded_apart():
    def draw(page):
        letters = [(240, 160, "y", 11), (277, 160, "x", 11), (293, 160, "z", 11), (262, 171, "m", 6)]
        signs = [(249, 160.01, "=", 11), (284, 160.01, "+", 11), (266.5, 171.01, "=", 6), (270, 171.01, "1", 6)]
        for font, runs in (
            ("tiit", letters),
            ("tiro", signs[:3]),
            ("symb", [(262, 163, "å", 16)]),
            ("tiro", signs[3:]),
        ):
            for x, y, text, size in runs:
                page.insert_text((x, y), text, fontname=font, fontsize=size)

    assert [equation.latex for equation in word_page(draw).displays] == [r"y=\sum_{m=1}x+z"]


def set_runs(*runs):
    def draw(page):
        for x, y, text, font, size in runs:
            page.insert_text((x, y), text, fontname=font, fontsize=size)

    return [equation.latex for equation in word_page(draw).displays]


def test_an_enlarged_bracket_and_an_asterisk_under_a_script():
    runs = [(236, 160, "(", "tiro", 16), (242, 160, "u", "tiit", 11), (247.6, 163.5, "t", "tiit", 7.3)]
    runs += [(249.8, 168.3, "*", "tiro", 11), (257, 160, "+", "tiro", 11), (266, 160, "w", "tiit", 11)]
    runs += [(274, 160, ")", "tiro", 16), (282, 160, "=", "tiro", 11), (291, 160, "c", "tiit", 11)]
    assert set_runs(*runs) == [r"\left(u_{t_{*}}+w\right)=c"]


def test_small_capitals_do_not_shrink_the_signs_beside_them():
    name = r"\mbox{P\fontsize{7.97}{9}\selectfont R}"
    formula = rf"\[{name}\pm{name}\approx q_f^a\approx b\]"
    (display,) = read(typeset(PROSE + formula + PROSE, r"\usepackage{times}")).displays
    assert display.latex.endswith(r"q_{f}^{a}\approx b")


def test_two_bars_that_say_where_to_evaluate_are_no_pair():
    (display,) = read(typeset(PROSE + r"\[y=\frac{a}{b}\bigg|_{T}+\frac{c}{d}\bigg|_{V}\]" + PROSE)).displays
    assert display.latex == r"y=\frac{a}{b}|_{T}+\frac{c}{d}|_{V}"


def test_an_enlarged_subscript_under_an_accent():
    runs = [(240, 160, "y", "tiit", 10), (248, 160, "=", "tiro", 10), (257, 160, "c", "tiit", 10)]
    runs += [(262.3, 162.2, "¯", "tiro", 9.2), (261.5, 162.4, "n", "coit", 9.2)]
    assert set_runs(*runs) == [r"y=c_{\bar{n}}"]


def test_words_in_a_subscript_of_a_formula_that_is_drawn_font_by_font():
    page = pymupdf.open().new_page()
    page.insert_text((72, 100), PROSE[:60], fontname="tiro", fontsize=11)
    for x, text in ((300, "="), (320, "+"), (240, "D"), (311, "a")):
        page.insert_text((x, 160), text, fontname="tiit", fontsize=11)
    page.insert_text((248, 163), "longitudinalpart", fontname="tiro", fontsize=7)
    assert len({atom.order for atom in fold(read_page(page).glyphs, []) if atom.y > 150}) == 1


@pytest.mark.parametrize("second", ["= cx + d", "z = cx + d"])
def test_rows_that_each_have_their_number_below_them(second):
    doc = pymupdf.open()
    page = doc.new_page()
    for top in (80, 235):
        page.insert_textbox((72, top, 520, top + 60), PROSE * 2, fontname="tiro", fontsize=11)
    for y, x, text, number in ((150, 100, "y = ax + bx", "(1)"), (178, 108, second, "(2)")):
        page.insert_text((x, y), text, fontname="tiit", fontsize=11)
        page.insert_text((505, y + 14), number, fontname="tiro", fontsize=11)
    assert [(e.label, e.latex) for e in read(doc.tobytes()).displays] == [
        ("1", "y=ax+bx"),
        ("2", second.replace(" ", "")),
    ]


def test_a_row_close_under_prose_that_is_aligned_with_the_display_below():
    doc = pymupdf.open()
    page = doc.new_page()
    for top in (80, 205):
        page.insert_textbox((72, top, 300, top + 90), PROSE * (1 + (top > 80)), fontname="tiro", fontsize=11)
    page.insert_text((90, 150), "The momentum of the drop is that of the plate", fontname="tiro", fontsize=11)
    for y, text in ((164, "mv = Mu + p"), (186, "mv = Mw + q")):
        page.insert_text((90, y), text, fontname="tiit", fontsize=11)
    page.insert_text((285, 186), "(1)", fontname="tiro", fontsize=11)
    assert [e.latex for e in read(doc.tobytes()).displays] == [r"mv=Mu+p \\ mv=Mw+q"]


def test_a_tall_bracket_whose_corners_are_stubs():
    def piece(char, x0, x1, y0, y1):
        return Glyph(char, Face(char, "Pieces", sure=char == "⏐"), 10, y1, 10, 3.6, x0, y0, x1, y1, 1)

    for stem, bracket in (((10.9, 11.7), "["), ((12.5, 13.3), "]")):
        stubs = [piece("Ä", 10.9, 13.3, 20, 21.5), piece("Ç", 10.9, 13.3, 40, 41.5)]
        stems = [piece("⏐", *stem, 21.2 + 2.7 * step, 24.3 + 2.7 * step) for step in range(7)]
        assert [atom.char for atom in fold([*stubs, *stems], [])] == [bracket]


def test_second_derivatives_in_rows_that_touch_stay_apart():
    rows = r" \\ ".join(rf"\frac{{d^{{2}}{q}}}{{dt^{{2}}}}=-{q}" for q in "xyz")
    body = rf"{PROSE}\begin{{equation}}\left\{{\begin{{array}}{{l}}{rows}\end{{array}}\right.\end{{equation}}{PROSE}"
    assert [equation.latex for equation in read(typeset(body)).displays] == [rf"\begin{{cases}}{rows}\end{{cases}}"]
