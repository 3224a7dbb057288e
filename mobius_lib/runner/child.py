"""The child's side, run as a script in a folder that holds `simulator.py` and `job.json`. It imports no Mobius."""

import contextlib
import json
import math
import runpy
import warnings
from pathlib import Path
from typing import Any


def set_limits(job: dict[str, Any]) -> None:
    with contextlib.suppress(ImportError):  # Windows has only the parent's clock
        import resource

        wanted = {resource.RLIMIT_CPU: job["cpu_seconds"], resource.RLIMIT_AS: job["memory_bytes"]}
        for kind, limit in (wanted | {resource.RLIMIT_CORE: 0}).items():
            with contextlib.suppress(ValueError, OSError):  # a stricter limit is already in force
                resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))


def answer(simulator: dict[str, Any], number: int, overrides: dict, settings: dict) -> dict[str, Any]:
    try:
        result = simulator["run_model"](simulator["simulate"], simulator["SETTINGS"], overrides, settings)
    except MemoryError:
        return {"error": "it ran out of memory", "hit_limit": True}
    except Exception as error:
        return {"error": str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"}
    simulator["save_arrays"](result.arrays, f"{number}.npz")
    metrics = {name: float(value) for name, value in result.metrics.items() if math.isfinite(value)}
    return {"dims": result.dims, "metrics": metrics, "notes": result.notes, "stop": result.stop}


def main() -> None:
    job = json.loads(Path("job.json").read_text("utf-8"))
    set_limits(job)
    warnings.simplefilter("ignore")
    simulator = runpy.run_path("simulator.py", run_name="simulator")
    for number, (overrides, settings) in enumerate(job["requests"]):
        Path("report").write_text(json.dumps(answer(simulator, number, overrides, settings)), "utf-8")
        Path("report").replace(f"{number}.json")


if __name__ == "__main__":
    main()
