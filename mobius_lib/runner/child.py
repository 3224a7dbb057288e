"""The child's side, run as a script. It imports no Mobius.

It reads the names of job folders, one a line, and answers each with an exit code. Every job runs in a fresh fork with
its own limits, so jobs share nothing but the cost of importing SciPy.
"""

import contextlib
import importlib
import json
import math
import os
import re
import runpy
import select
import signal
import sys
import traceback
import warnings
from pathlib import Path
from typing import Any


def set_limits(job: dict[str, Any]) -> None:
    import resource

    signal.setitimer(signal.ITIMER_REAL, job["wall_seconds"])
    wanted = {resource.RLIMIT_CPU: job["cpu_seconds"], resource.RLIMIT_AS: job["memory_bytes"], resource.RLIMIT_CORE: 0}
    for kind, limit in wanted.items():
        with contextlib.suppress(ValueError, OSError):  # a stricter limit is already in force
            resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))


def answer(simulator: dict[str, Any], number: int, overrides: dict, settings: dict) -> dict[str, Any]:
    try:
        result = simulator["run_model"](simulator["simulate"], simulator["SETTINGS"], overrides, settings)
    except MemoryError:
        return {"error": "it ran out of memory", "hit_limit": True}
    except OSError as error:  # a program that the simulator starts is missing, or was stopped
        return {"error": str(error), "hit_limit": True}
    except Exception as error:
        return {"error": str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"}
    simulator["save_arrays"](result.arrays, f"{number}.npz")
    metrics = {name: float(value) for name, value in result.metrics.items() if math.isfinite(value)}
    return {"dims": result.dims, "metrics": metrics, "notes": result.notes, "stop": result.stop}


def work(folder: Path) -> None:
    os.chdir(folder)
    for stream in (0, 1, 2):
        os.dup2(os.open("log", os.O_RDWR | os.O_CREAT | os.O_APPEND), stream)
    job = json.loads(Path("job.json").read_text("utf-8"))
    set_limits(job)
    simulator = runpy.run_path("simulator.py", run_name="simulator")
    for number, (overrides, settings) in enumerate(job["requests"]):
        Path("report").write_text(json.dumps(answer(simulator, number, overrides, settings)), "utf-8")
        Path("report").replace(f"{number}.json")


def import_ahead(source: str) -> None:
    for package, names in re.findall(r"^from (scipy[.\w]*) import (.+)$", source, re.MULTILINE):
        for module in [f"scipy.{name}" for name in names.split(", ")] if package == "scipy" else [package]:
            with contextlib.suppress(ImportError):  # the job will meet it too, and report it
                importlib.import_module(module)


def run_forked(folder: Path) -> int:
    finished, alive = os.pipe()
    if not (pid := os.fork()):
        try:
            work(folder)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    os.close(alive)
    # Our input ends when the parent has gone or given up, and the job must not outlive it.
    if finished not in select.select([finished, sys.stdin], [], [])[0]:
        os.kill(pid, signal.SIGKILL)
    os.close(finished)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def main() -> None:
    for number in (signal.SIGINT, signal.SIGALRM, signal.SIGXCPU):
        signal.signal(number, signal.SIG_DFL)
    warnings.simplefilter("ignore")
    importlib.import_module("numpy")
    for line in sys.stdin:
        folder = Path(json.loads(line))
        import_ahead((folder / "simulator.py").read_text("utf-8", "replace"))
        print(run_forked(folder), flush=True)


if __name__ == "__main__":
    main()
