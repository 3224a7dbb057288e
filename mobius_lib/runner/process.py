"""Running a simulator's own file in another process, with limits on time and memory."""

import atexit
import contextlib
import importlib
import io
import math
import os
import re
import runpy
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from mobius_lib.artifacts.run import Stop
from mobius_lib.errors import EnvironmentFailure
from mobius_lib.supervisor import Bounds, Worker, WorkerDied, call_apart, in_a_worker

T = TypeVar("T")

SAFETY_NET = Bounds(cpu_seconds=120, memory_mb=3000, clock_per_cpu=7.5)
"""Simulators bound their own work, so only a fault or a very slow machine meets these."""
_ONE_AT_A_TIME = threading.Lock()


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
    from mobius_lib.families.kernels.frame import save_arrays

    save_arrays(dict(arrays), buffer := io.BytesIO())
    return buffer.getvalue()


def read_npz(data: bytes) -> dict[str, Any]:
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        return {name: archive[name] for name in archive.files}


def run_simulator(source: bytes, requests: Sequence[Request], bounds: Bounds = SAFETY_NET) -> list[Outcome]:
    """One outcome for each request. Once one meets a limit, the rest aren't tried."""
    if not requests:
        return []
    outcomes: list[Outcome] = []
    try:
        with _ONE_AT_A_TIME, tempfile.TemporaryDirectory(prefix="mobius-run-") as folder:
            (path := Path(folder, "simulator.py").absolute()).write_bytes(source)
            _by_a_worker(_import_ahead, source.decode(errors="replace"))
            for request in requests:
                outcomes.append(_by_a_worker(partial(call_apart, bounds=bounds), _answer, path, request))
    except WorkerDied as death:
        outcomes += [Outcome(error=f"the simulator {death}", hit_limit=True) for _ in requests[len(outcomes) :]]
    except OSError as error:
        raise EnvironmentFailure(f"can't run the simulator: {error.strerror}; check the temporary folder") from None
    return outcomes


def _by_a_worker(function: Callable[..., T], *arguments: Any) -> T:
    """A stage's own worker serves, and has most of SciPy loaded already."""
    return function(*arguments) if in_a_worker() else _worker(os.getpid()).call(function, *arguments)


@cache
def _worker(owner: int) -> Worker:
    """One for each process, since a fork can't share its parent's."""
    worker = Worker()
    atexit.register(worker.close)
    return worker


def _import_ahead(source: str) -> None:
    """Each run is a fork of the worker, so runs share the cost of importing SciPy and nothing else."""
    for package, names in re.findall(r"^from (scipy[.\w]*) import (.+)$", source, re.MULTILINE):
        for module in [f"scipy.{name}" for name in names.split(", ")] if package == "scipy" else [package]:
            with contextlib.suppress(ImportError):  # the run will meet it too, and report it
                importlib.import_module(module)


def _answer(path: Path, request: Request) -> Outcome:
    os.chdir(path.parent)
    try:
        simulator = runpy.run_path(str(path), run_name="simulator")
        overrides, settings = dict(request.overrides), dict(request.settings)
        result = simulator["run_model"](simulator["simulate"], simulator["SETTINGS"], overrides, settings)
    except MemoryError:
        raise
    except (OSError, ImportError) as error:  # a program or library that the simulator needs is missing, or was stopped
        return Outcome(error=str(error), hit_limit=True)
    except Exception as error:
        return Outcome(error=str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}")
    arrays = {name: np.array(np.ascontiguousarray(values)) for name, values in result.arrays.items()}
    metrics = {name: float(value) for name, value in result.metrics.items() if math.isfinite(value)}
    return Outcome(arrays, result.dims, metrics, result.notes, result.stop)
