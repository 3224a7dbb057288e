"""Judging a finished run again, from the files in its output folder."""

import zipfile
from pathlib import Path
from typing import TypeVar

from ..artifacts.base import Artifact
from ..artifacts.model import Model
from ..artifacts.run import Decision, RunResult
from ..artifacts.spec import SimSpec
from ..errors import MobiusError
from ..runner import Outcome, read_npz
from ..store.disk import write_atomically
from .evidence import Evidence, Judge
from .examine import examine
from .figures import draw
from .verdict import decide

A = TypeVar("A", bound=Artifact)


def is_run_folder(folder: Path) -> bool:
    return (folder / RunResult.FILE).is_file()


def judge_folder(folder: Path, judge: Judge = examine) -> Decision:
    """Draws the figures again if there are none. A failed integrity check still withholds PROCEED."""
    model, result = _read(folder, Model), _read(folder, RunResult)
    outcome = _outcome(folder, result)
    figures = {f"figs/{path.name}": path.read_bytes() for path in sorted((folder / "figs").glob("*.png"))}
    if not figures and not outcome.error:
        figures = draw(model, outcome)
        for path, data in figures.items():
            write_atomically(folder / path, data)
    verdict = decide(Evidence(model, outcome, figures, result.settings, result.overrides), judge)
    decision = Decision(**dict(verdict.decision))
    if decision.status == "PROCEED" and (failed := _failed_checks(folder)):
        numerical = all(kind == "convergence" for kind, _ in failed)
        issues = " ".join(message for _, message in failed)
        withdrawn = {"status": "RERUN" if numerical else "REVISE", "requirement_met": False, "confidence": 0.7}
        texts = {"reason": f"The run is sound, but a check failed. {issues}", "issues": issues}
        return decision.model_copy(update=withdrawn | texts | {"suggested_changes": "Mend what the check names."})
    return decision


def _read(folder: Path, kind: type[A]) -> A:
    try:
        return kind.from_bytes((folder / kind.FILE).read_bytes())
    except (OSError, ValueError):
        raise MobiusError(f"{folder / kind.FILE} is missing or damaged; `mobius run` writes it again") from None


def _outcome(folder: Path, result: RunResult) -> Outcome:
    try:
        arrays = read_npz((folder / "result.npz").read_bytes())
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        error = result.error_logs[-1].rstrip(".") if result.error_logs else "result.npz is missing or damaged"
        return Outcome(error=error, hit_limit=result.status == "timeout")
    return Outcome(arrays, result.dims, result.metrics, result.notes, result.stop)


def _failed_checks(folder: Path) -> list[tuple[str, str]]:
    if not (folder / SimSpec.FILE).exists():
        return []
    return [(check.type, check.message) for check in _read(folder, SimSpec).integrity.checks if check.status == "fail"]
