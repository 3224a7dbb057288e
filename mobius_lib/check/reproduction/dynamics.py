"""What an ODE's or a map's equations say beyond one run: fixed points, Lyapunov exponents and bifurcations."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import sympy

from ...artifacts.model import Model
from ...maths.numeric import by_symbol, on_arrays
from ...maths.plain import from_text
from ...maths.validity import written_out
from ...runner import Outcome
from ...solvers import Unsupported, first_order

_MOST_STATES = 8
_NUDGE = 1e-7
_ORBITS = 64


@dataclass(frozen=True)
class Dynamics:
    """`laws` give the states' rates, or in a map their next values."""

    is_map: bool
    axis: str
    states: list[str]
    laws: list[sympy.Expr]
    values: Mapping[str, Any]
    path: np.ndarray
    """The run, by sample and state."""

    @classmethod
    def of(cls, model: Model, outcome: Outcome, values: Mapping[str, float]) -> "Dynamics | None":
        if model.family == "ode":
            try:
                system = first_order(model)
            except Unsupported:
                return None
            states, laws = system.states, system.rates
        else:
            states, laws = (
                [law.lhs for law in model.laws],
                [written_out(model, from_text(law.rhs)) for law in model.laws],
            )
        if len(states) > _MOST_STATES or not all(np.isrealobj(outcome.arrays.get(state, 1j)) for state in states):
            return None
        path = np.array([outcome.arrays[state] for state in states], float).T
        quiet = {**values, **{noise.name: 0.0 for noise in model.noises}}
        return cls(model.family == "map", model.axes[0].name, states, laws, quiet, path)

    @property
    def sizes(self) -> np.ndarray:
        largest = abs(self.path).max(axis=0)
        return np.where(largest > 0, largest, 1.0)

    def at(self, points: np.ndarray, **more: Any) -> np.ndarray:
        known = by_symbol({**self.values, **more, **dict(zip(self.states, points.T, strict=True))})
        parts = [on_arrays(law, known) for law in self.laws]
        return np.array([np.broadcast_to(np.nan if part is None else part.real, len(points)) for part in parts]).T

    def jacobians(self, points: np.ndarray, **more: Any) -> np.ndarray:
        """In states divided by their sizes."""
        count = len(self.states)
        steps = _NUDGE * np.vstack([np.diag(self.sizes), -np.diag(self.sizes)])
        repeated = {name: np.tile(values, 2 * count) for name, values in more.items()}
        ends = self.at((points + steps[:, None]).reshape(-1, count), **repeated).reshape(2, count, -1, count)
        return np.moveaxis((ends[0] - ends[1]) / self.sizes, 0, 2) / (2 * _NUDGE)

    def fixed_points(self) -> np.ndarray:
        """By Newton's method, from states along the run and scattered round them; the nearest to its end first."""
        count, sizes = len(self.states), self.sizes
        scattered = sizes * np.random.default_rng(0).uniform(-1, 2, (30, count))
        points = np.vstack([self.path[:: max(1, len(self.path) // 10)], scattered])
        for _ in range(25):
            slopes = self.jacobians(points) - self.is_map * np.eye(count)
            alive = np.isfinite(slopes).all(axis=(1, 2))
            if not alive.any():
                return np.zeros((0, count))
            points, slopes = points[alive], slopes[alive]
            step = np.einsum("pij,pj->pi", np.linalg.pinv(slopes), (self.at(points) - self.is_map * points) / sizes)
            points = points - step * sizes
            if abs(step).max() < 1e-10:
                break
        found = (np.linalg.matrix_rank(slopes, rtol=1e-7) == count) & (abs(step).max(axis=1) < 1e-8)
        roots = np.unique(np.round(points[found] / sizes, 7) + 0.0, axis=0) * sizes
        return roots[np.argsort(abs((roots - self.path[-1]) / sizes).sum(axis=1), kind="stable")][:6]

    def lyapunov(self, time: np.ndarray) -> tuple[float, float]:
        """The largest exponent and its error: how fast a small difference grows, after the first fifth of the run."""
        slopes = self.jacobians(self.path, **{self.axis: time})
        stretches = slopes[:-1]
        if not self.is_map:
            from scipy.linalg import expm

            stretches = expm(np.nan_to_num(slopes[1:] + slopes[:-1]) / 2 * np.diff(time)[:, None, None])
        direction, growth = np.linspace(1, 2, len(self.states)), np.zeros(len(stretches))
        for index, stretch in enumerate(stretches):
            direction = stretch @ direction
            growth[index] = np.log(length := np.linalg.norm(direction))
            direction /= length
        parts = np.array_split(np.arange(len(growth) // 5, len(growth)), 6)
        rates = [growth[part].sum() / np.diff(time)[part].sum() for part in parts]
        return float(np.mean(rates)), float(2 * np.std(rates) / np.sqrt(len(rates) - 1))

    def period_changes(self, parameter: str, near: float) -> Iterator[tuple[float, float]]:
        """Where, within a few per cent of `near`, a map's attractor changes its period; each with its error."""
        low, high = 0.97 * near, 1.03 * near
        trials = np.linspace(low, high, 601)
        points = np.tile(self.path[-1] + 1e-3 * self.sizes, (len(trials), 1))
        orbit = []
        for count in range(3000):
            points = self.at(points, **{parameter: trials})
            orbit += [points / self.sizes] * (count >= 3000 - 2 * _ORBITS)
        late = np.array(orbit)
        periods = np.zeros(len(trials), int)
        for period in range(_ORBITS, 0, -1):
            periods[abs(late[period:] - late[:-period]).max(axis=(0, 2)) < 1e-3] = period
        known = np.flatnonzero(periods)
        for left, right in pairwise(known):
            doubles = max(periods[[left, right]]) == 2 * min(periods[[left, right]]) and right - left < 10
            ends_a_cascade = right - left >= 10 and periods[left] in (16, 32, 64)
            if doubles or ends_a_cascade:
                yield float(trials[left]), 4 * abs(float(trials[1] - trials[0]))
