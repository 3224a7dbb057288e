"""Whether the run obeys its equations when their delayed values are read back from the result itself."""

import numpy as np

from mobius_lib.artifacts.review import Promise
from mobius_lib.artifacts.verdicts import Check
from mobius_lib.maths.numeric import on_arrays

from ..boundaries import ROUGH
from ..budgets import IMBALANCE, OUT_OF_BALANCE, Budget, accumulated, skipped
from ..solution import Solution
from ..system import first_order
from .lags import named_lags


def balance(solution: Solution, promises: list[Promise]) -> list[Check]:
    if solution.model.axis("unit") or "event_time" in solution.arrays:
        return [skipped("No balance is drawn up for an array of units, or across resets.")]
    system, known = first_order(solution.model), solution.known()
    time, (rates, earlier) = solution.arrays[system.axis], named_lags(system)
    lags = {key: on_arrays(key[1], known) for key in earlier}
    if any(lag is None for lag in lags.values()):
        return [skipped("The delays can't be computed from the run's output.")]
    late = time > time[0] + max(np.asarray(lag).max() for lag in lags.values())
    known |= {earlier[state, ago]: np.interp(time - lag, time, known[state]) for (state, ago), lag in lags.items()}
    budgets = []
    for state, rate in zip(system.states, rates, strict=True):
        values, slope = solution.arrays[state][late], on_arrays(rate, known)
        if slope is None or late.sum() < 9:
            return [skipped("The run is too short, or its rates can't be computed from its output.")]
        gained, doubt = accumulated(time[late], np.broadcast_to(slope, time.shape)[late])
        # Straight lines between samples put a small error into each rate, which adds up.
        scale = max(abs(np.diff(values)).sum(), 1e-4 * abs(values).max(), 1e-300)
        budgets.append(
            Budget(float(abs(values - values[0] - gained).max() / scale), doubt / scale, not rate.has(*ROUGH))
        )
    worst = max(budgets, key=lambda budget: budget.defect)
    return [worst.check(IMBALANCE, "Each state changes at the rate that its present and its past give", OUT_OF_BALANCE)]
