"""One verdict for each figure, from its picture and from any curves that were recovered from its drawing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from mobius_lib.artifacts.paper import Figure, Paper
from mobius_lib.artifacts.plots import Pictures, Plots
from mobius_lib.artifacts.verdicts import Check, CurveMatch, FigureVerdict
from mobius_lib.families.titles import letter_of, own_panels, read_settings

from .doubts import Setting
from .vectors import compare_curves

_STATUS: dict[str, Literal["pass", "warn", "skipped"]] = {
    "reproduced": "pass",
    "contradicted": "warn",
    "not-checked": "skipped",
}


@dataclass
class Compared:
    figures: list[FigureVerdict]
    curves: list[CurveMatch]
    checks: list[Check]


def compare_figures(
    setting: Setting, paper: Paper, plots: Plots | None, pictures: Pictures | None, files: Mapping[str, bytes]
) -> Compared:
    """An experiment is judged on the figure that it names. Its run may also be recognised in any other."""
    figures, model = {figure.id: figure for figure in paper.all_figures}, setting.model
    verdicts, curves = compare_curves(setting, paper, plots.plots if plots else [])
    for found in (found for found in verdicts if found.verdict == "reproduced" and not model.figure_id):
        found.found_in = figures[found.figure_id].label
    for picture in pictures.pictures if pictures else []:
        from .picture import PictureTrial  # late, as SciPy's image functions are slow to import

        figure, others = figures[picture.figure_id], [one for one in verdicts if one.figure_id != picture.figure_id]
        own = [one for one in verdicts if one.figure_id == figure.id]
        if pictures and figure.id == model.figure_id:
            part = picture.model_copy(update={"panels": own_panels(model, paper, pictures)})
            own = [max([*own, PictureTrial(setting, figure, part, files).verdict()], key=_weight)]
            verdicts = [*own, *others]
            picture = picture.model_copy(update={"panels": [p for p in picture.panels if p not in part.panels]})
        is_open = picture.panels and all(one.verdict != "reproduced" for one in own) and _may_show(figure, setting)
        if is_open and (match := PictureTrial(setting, figure, picture, files).recognition()):
            match.found_in = _label(figure, match)
            verdicts = [*(verdicts if model.figure_id else others), match]
    checks = [_check(figures[found.figure_id], found) for found in verdicts]
    reason = "No curve in the figures could be tied to the model." if figures else "The paper has no figures."
    return Compared(verdicts, curves, checks or [Check(type="figure-diff", status="skipped", message=reason)])


def _may_show(figure: Figure, setting: Setting) -> bool:
    """Not if its caption gives other values or starts, however alike the curves are: all reach one limit cycle."""
    return setting.runs_with(read_settings(figure.caption, setting.model, setting.model.values()), setting.starts)


def _label(figure: Figure, found: FigureVerdict) -> str | None:
    """With the panel's letter, if all that matches lies in one."""
    letters = {letter_of(overlay.panel, figure) for overlay in found.overlays}
    return figure.label and figure.label + (letters.pop() if len(letters) == 1 else "")


def _check(figure: Figure, found: FigureVerdict) -> Check:
    message = f"{f'Figure {figure.label}' if figure.label else 'A plot'} (page {figure.page}): {found.reason}"
    return Check(type="figure-diff", status=_STATUS[found.verdict], message=message, details={"figure_id": figure.id})


def _weight(found: FigureVerdict) -> tuple[bool, bool, bool]:
    """Agreement is its own evidence. A near miss says more than a plain difference."""
    return found.verdict == "reproduced", found.near_miss is not None, found.verdict == "contradicted"
