"""The SimSpec, and its canonical form."""

import re
import unicodedata
from typing import Any, Literal

from .base import Artifact, Record
from .claims import Claim
from .model import Origin
from .options import Archetype
from .physics import Physics
from .run import Primitive
from .verdicts import Integrity

TOP_LEVEL = ("paper", "physics", "primitives", "simulation", "integrity", "viz", "narration", "format_version")
UNORDERED = {
    "figures": "id", "numerical_claims": "id", "governing_equations": "id", "primitives": "id", "annotations": "id",
    "constants": "symbol", "extracted_claims": None, "claims_referenced": None, "approximations": None,
    "domain_hints": None, "depends_on": None, "affects": None,
}  # fmt: skip
"""The arrays whose order means nothing, and the field that sorts each. Every other array keeps its order."""


class SpecFigure(Record):
    id: str
    caption: str
    extracted_claims: list[str] = []


class SpecPaper(Record):
    arxivId: str | None = None
    doi: str | None = None
    title: str = ""
    authors: list[str] = []
    abstractHash: str = ""
    figures: list[SpecFigure] = []
    numerical_claims: list[Claim] = []


class SolverHints(Record):
    scheme: str
    stability_constraint: str = ""


class Span(Record):
    t0: float
    tmax: float


class Simulation(Record):
    simulator_identity: str | None = None
    rng_seed: int = 0
    solver_hints: SolverHints
    time: Span | None = None
    settings: dict[str, float | int | str] = {}
    overrides: dict[str, float] = {}


class Slider(Record):
    name: str
    """As `--set` takes it."""
    param_path: str
    label: str
    min: float
    max: float
    step: float
    default: float
    unit: str = "1"
    affects: list[str] = []
    kind: Literal["parameter", "start", "limit"] = "parameter"
    latex: str = ""
    origin: Origin = "paper"
    limited_by: str | None = None
    """The approximation that narrowed its range."""


class Preset(Record):
    name: str
    values: dict[str, float]
    figure_id: str | None = None


class Annotation(Record):
    """Something drawn besides the data.

    `arm`: the target is an angle, drawn as a `hanging` or `upright` arm as long as the parameter `size`.
    `path`: the targets are the coordinates of one point.
    `boundary`: the text labels one `side` of the target axis.
    `dimension`: the target axis is as long as the parameter `size`.
    `orbital`: the target is a `radial` function, or a `reduced` one (r times that), with angular momentum `size`.
    """

    id: str
    kind: Literal["arm", "path", "boundary", "dimension", "orbital"]
    targets: list[str]
    text: str = ""
    size: str | None = None
    side: Literal["start", "end"] | None = None


class CameraPreset(Record):
    """A direction in degrees for a scene in space, or a window, as fractions of the first axis, for a graph."""

    name: str
    azimuth: float | None = None
    elevation: float | None = None
    window: tuple[float, float] | None = None


class Viz(Record):
    scene_archetype: Archetype
    other_archetypes: list[Archetype] = []
    layout: Literal["side", "stacked"] = "side"
    palette_map: dict[str, str] = {}
    """A symbol's colour, `c0` to `c11`. The page's theme gives each its shade."""
    sliders: list[Slider] = []
    presets: list[Preset] = []
    annotations: list[Annotation] = []
    camera_presets: list[CameraPreset] = []


class Segment(Record):
    """A caption that is shown from `t_start` on."""

    t_start: float
    text: str


class Narration(Record):
    """Maths stands between `$` signs, and `[[id]]` cites a claim."""

    what: str = ""
    why: str = ""
    try_it: str = ""
    claims_referenced: list[str] = []
    caveats: list[str] = []
    segments: list[Segment] = []


class SimSpec(Artifact):
    FILE = "simspec.json"
    paper: SpecPaper
    physics: Physics
    primitives: list[Primitive]
    simulation: Simulation
    integrity: Integrity
    viz: Viz
    narration: Narration

    def canonical(self) -> dict[str, Any]:
        plain = self.model_dump(mode="json")
        return {key: _canonical(plain[key], key) for key in TOP_LEVEL}


class DraftSpec(SimSpec):
    FILE = "simspec.draft.json"


def _natural(text: str) -> tuple[list[str | int], str]:
    return [int(part) if n % 2 else part for n, part in enumerate(re.split(r"([0-9]+)", text))], text


def _canonical(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _canonical(value[name], name) for name in sorted(value)}
    if isinstance(value, list):
        items = [_canonical(item) for item in value]
        if key in UNORDERED:
            field = UNORDERED[key]
            items.sort(key=lambda item: _natural(item[field] if field else item))
        return items
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value).rstrip()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)
    return value
