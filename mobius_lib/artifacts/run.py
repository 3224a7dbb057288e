"""The simulator, and what running it gave."""

from typing import Literal

from .base import Artifact, Confidence, Expression, Record
from .model import Family

Stop = Literal["event", "domain", "singular", "budget"]
"""Why a run ended before its axis did: a terminal event, the edge of the equations' domain, a singularity, or the
work budget."""


class PrimitiveParameter(Record):
    value: float | None
    unit: str = "1"
    label: str = ""


class Primitive(Record):
    id: str
    type: Literal["source", "operator", "particle", "field", "lattice", "boundary", "detector", "observable"]
    name: str
    python_code: str
    parameters: dict[str, PrimitiveParameter] = {}
    depends_on: list[str] = []
    representation: str = ""


class Simulator(Artifact):
    """Describes `simulator.py`, which is written only where `unsupported` is None."""

    FILE = "simulator.json"
    identity: str
    family: Family
    scheme: str = ""
    order: int | None = None
    stability_constraint: str = ""
    settings: dict[str, float | int | str] = {}
    """Run-time numerics, with their defaults."""
    invariants: dict[str, Expression] = {}
    primitives: list[Primitive] = []
    unsupported: str | None = None


class RunResult(Artifact):
    FILE = "run_result.json"
    status: Literal["success", "failed", "timeout", "refused"]
    dims: dict[str, list[str]] = {}
    overrides: dict[str, float] = {}
    """Defaulted choices that a REVISE changed."""
    settings: dict[str, float | int | str] = {}
    metrics: dict[str, float] = {}
    notes: list[str] = []
    stop: Stop | None = None
    error_logs: list[str] = []
    loop_count: int = 1
    figures: list[str] = []


class Decision(Artifact):
    FILE = "decision.json"
    status: Literal["PROCEED", "REVISE", "RERUN"]
    reason: str
    suggested_changes: str = ""
    confidence: Confidence
    key_metrics: dict[str, float] = {}
    simulation_success: bool
    requirement_met: bool
    issues: str = ""
    basis: str = ""
    viz_failed: bool = False
    no_figures: bool = False
    vision_call_failed: bool = False


class ProvisionalDecision(Decision):
    FILE = "decision.provisional.json"
