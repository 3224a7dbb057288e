"""The parent's side: start the child, wait for it, and read what it left."""

import io
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..artifacts.run import Stop
from ..errors import EnvironmentFailure

CHILD = Path(__file__).with_name("child.py")
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Limits:
    """A safety net. Simulators bound their own work, so only a fault or a very slow machine meets these."""

    cpu_seconds: int = 120
    wall_seconds: float = 900
    memory_bytes: int = 3 << 30


@dataclass(frozen=True)
class Request:
    overrides: Mapping[str, float] = field(default_factory=dict)
    """Named as `--set` names them."""
    settings: Mapping[str, float | int | str] = field(default_factory=dict)


@dataclass
class Outcome:
    arrays: dict[str, Any] = field(default_factory=dict)
    dims: dict[str, list[str]] = field(default_factory=dict)
    metrics: dict[str, float] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    stop: Stop | None = None
    error: str | None = None
    hit_limit: bool = False
    """The error is the machine's time or memory, so it must not be memoised."""


def npz_bytes(arrays: Mapping[str, Any]) -> bytes:
    """The same bytes as the simulator writes when it is run by itself."""
    from ..solvers.kernels.frame import save_arrays

    save_arrays(dict(arrays), buffer := io.BytesIO())
    return buffer.getvalue()


def read_npz(data: bytes) -> dict[str, Any]:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        return {name: archive[name] for name in archive.files}


def run_simulator(source: bytes, requests: Sequence[Request], limits: Limits | None = None) -> list[Outcome]:
    """One outcome for each request. Those finished before a limit was met are kept."""
    limits = limits or Limits()
    if not requests:
        return []
    job = {"requests": [[dict(r.overrides), dict(r.settings)] for r in requests], **asdict(limits)}
    try:
        with tempfile.TemporaryDirectory(prefix="mobius-run-") as name:
            folder = Path(name)
            (folder / "simulator.py").write_bytes(source)
            (folder / "job.json").write_text(json.dumps(job, default=float), "utf-8")
            unfinished = _wait_for_child(folder, limits)
            return [_read_outcome(folder, number) or Outcome(**unfinished) for number in range(len(requests))]
    except OSError as error:
        raise EnvironmentFailure(f"can't run the simulator: {error.strerror}; check the temporary folder") from None


def _wait_for_child(folder: Path, limits: Limits) -> dict[str, Any]:
    """What to say of any request that the child didn't answer."""
    command = [sys.executable, "-P", str(CHILD)]
    try:
        child = subprocess.run(
            command, cwd=folder, env=os.environ | _ONE_THREAD, capture_output=True, timeout=limits.wall_seconds
        )
    except subprocess.TimeoutExpired:
        return {"error": f"timed out after {limits.wall_seconds:g} s", "hit_limit": True}
    if child.returncode == -getattr(signal, "SIGXCPU", 0) != 0:
        return {"error": f"timed out after {limits.cpu_seconds} s of processor time", "hit_limit": True}
    last_words = child.stderr.decode(errors="replace").strip().splitlines()[-1:] or [f"exit {child.returncode}"]
    machine = child.returncode < 0 or last_words[0].startswith(("OSError", "MemoryError", "ImportError"))
    return {"error": f"the simulator died: {last_words[0]}", "hit_limit": machine}


def _read_outcome(folder: Path, number: int) -> Outcome | None:
    report, arrays = folder / f"{number}.json", folder / f"{number}.npz"
    if not report.exists():
        return None
    return Outcome(read_npz(arrays.read_bytes()) if arrays.exists() else {}, **json.loads(report.read_text("utf-8")))
