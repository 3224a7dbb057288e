"""The plan, its audits and its repairs."""

from typing import Literal

from .base import Artifact, Expression, Record

Category = Literal["frame", "variable-mass", "conservation", "approximation", "units", "constraint", "dependency"]


class Step(Record):
    description: str = ""
    inputs: list[str] = []
    outputs: list[str] = []
    formula: Expression = ""
    units: dict[str, str] = {}


class Plan(Record):
    problem: str = ""
    assumptions: list[str] = []
    steps: list[Step]


class Critique(Record):
    step_index: int
    severity: Literal["BLOCKING", "WARNING"]
    category: Category
    error: str
    correction: str
    affected_steps: list[int] = []


class Audit(Record):
    status: Literal["APPROVED", "REJECTED"]
    reasoning: str
    critiques: list[Critique] = []


class Repair(Record):
    plan: Plan
    changes: list[str] = []
    reverted: bool = False


class Review(Artifact):
    """`audits[0]` is of the plan as printed, which is the one that runs. `audits[n]` is of `repairs[n - 1]`."""

    FILE = "review.json"
    plan: Plan
    audits: list[Audit]
    repairs: list[Repair] = []
