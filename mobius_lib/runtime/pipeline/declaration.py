"""The stages, declared once. `mobius run`, `stages/` and `dvc.yaml` all follow this.

A stage is `mobius_lib/skills/<name>/stage.py: run(...) -> Output`. What it reads is its signature: each parameter is
`pdf`, `options`, `skill`, `files` (earlier stages' files that aren't artifacts), `memo`, or one of `ARTIFACTS`. A
stage that takes `siblings` works on the primary experiment last, and hands it the others' reproduction.json.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from mobius_lib.artifacts.base import Artifact


@dataclass(frozen=True)
class Stage:
    name: str
    summary: str
    options: tuple[str, ...] = ()
    """The fields of `Options` that it sees, besides the engine and the model."""
    programs: tuple[str, ...] = ()
    per_experiment: bool = False
    """It runs once for each experiment, and sees that one's files under the primary one's names."""


_FOAM = ("blockMesh", "simpleFoam")
_RECIPE = ("recipe", "equations", "values", "replace", "add", "figure", "vary")

STAGES = (
    Stage("parse", "Read text, equations, tables and figures", ("pages", "focus"), ("tesseract",)),
    Stage("claims", "Find every number, with its unit and quote", ("focus",)),
    Stage("referee", "Check the paper's own steps, dimensions and numbers", ("replace",)),
    Stage("digitise", "Calibrate the plots, and read their titles and legends", programs=("tesseract",)),
    Stage(
        "interpret",
        "Choose the model and its values",
        (*_RECIPE, "max_experiments", "focus", "seed", "domain", "archetype"),
    ),
    Stage("review", "Plan the computation and audit the plan", per_experiment=True),
    Stage("generate", "Write the simulator", ("seed",), per_experiment=True),
    Stage("author", "Draft the SimSpec", ("seed", "layout", "archetype"), per_experiment=True),
    Stage("simulate", "Run, draw, judge and retry", ("seed", "strict"), _FOAM, per_experiment=True),
    Stage("check", "Check the run against the paper", ("seed", "strict"), _FOAM, per_experiment=True),
    Stage("render", "Write the paper's page", (*_RECIPE, "max_experiments", "pages", "focus", "seed")),
)
TABLES = Stage("tables", "Assemble the output folder and write the Parquet tables")
"""The one stage that works on the whole corpus."""

STAGE_NAMES = tuple(stage.name for stage in STAGES)


def no_such(noun: str, name: str, *others: str) -> str:
    """The message for a name that is no stage's."""
    from mobius_lib.typed_yaml import unknown

    return unknown(noun, name, [*STAGE_NAMES, *others])


class Kind(NamedTuple):
    file: str
    module: str
    class_name: str

    def load(self) -> "type[Artifact]":
        return getattr(import_module(f"mobius_lib.artifacts.{self.module}"), self.class_name)


ARTIFACTS = {
    "paper": Kind("paper.json", "paper", "Paper"),
    "text": Kind("text_body.json", "paper", "TextBody"),
    "plots": Kind("plots.json", "plots", "Plots"),
    "pictures": Kind("pictures.json", "plots", "Pictures"),
    "claims": Kind("claims.json", "claims", "Claims"),
    "findings": Kind("findings.json", "findings", "Findings"),
    "model": Kind("model.json", "model", "Model"),
    "physics": Kind("physics.json", "physics", "Physics"),
    "log": Kind("interpretation_log.json", "physics", "InterpretationLog"),
    "agenda": Kind("agenda.json", "experiments", "Agenda"),
    "review": Kind("review.json", "review", "Review"),
    "simulator": Kind("simulator.json", "run", "Simulator"),
    "draft": Kind("simspec.draft.json", "spec", "DraftSpec"),
    "result": Kind("run_result.json", "run", "RunResult"),
    "provisional": Kind("decision.provisional.json", "run", "ProvisionalDecision"),
    "spec": Kind("simspec.json", "spec", "SimSpec"),
    "decision": Kind("decision.json", "run", "Decision"),
    "reproduction": Kind("reproduction.json", "verdicts", "Reproduction"),
    "status": Kind("status.json", "verdicts", "Status"),
    "experiments": Kind("experiments.json", "experiments", "Experiments"),
    "provenance": Kind("provenance.json", "verdicts", "Provenance"),
}
ARTIFACT_FILES = frozenset(kind.file for kind in ARTIFACTS.values())

EXPERIMENTS = "experiments/"
RECIPE = "recipe.yaml"

REPLIES = "replies/"
USAGE = "usage/"
"""Where the model's replies and each stage's use of it lie in a paper's folder."""
