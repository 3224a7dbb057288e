"""The SimSpec."""

from .base import Artifact, Record
from .claims import Claim
from .options import Archetype
from .physics import Physics
from .run import Primitive
from .verdicts import Integrity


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


class Viz(Record):
    scene_archetype: Archetype
    palette_map: dict[str, str] = {}
    sliders: list[Slider] = []


class Narration(Record):
    what: str = ""
    why: str = ""
    try_it: str = ""
    claims_referenced: list[str] = []
    caveats: list[str] = []


class SimSpec(Artifact):
    FILE = "simspec.json"
    paper: SpecPaper
    physics: Physics
    primitives: list[Primitive]
    simulation: Simulation
    integrity: Integrity
    viz: Viz
    narration: Narration


class DraftSpec(SimSpec):
    FILE = "simspec.draft.json"
