"""The past of a delay equation."""

from bisect import bisect_left
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.interpolate import CubicSpline

from ...kernels.frame import Array
from ...kernels.timetables import inner_times
from ...kernels.tracks import Frames, Track


class Past:
    """A track that can also say what a state was: `past(row, time, lag, its value now)`."""

    def __init__(self, history: Callable, span: tuple, layout: Any = None) -> None:
        if span[1] <= span[0]:
            raise ValueError("a delay equation runs only forwards; give the axis a later end")
        self.history, self.span, self.layout = history, span, layout
        self.ends: list = []
        self.pieces: list = []
        self.last: tuple = (None, None)

    def expect(self, lags: list, *switches: Array, varying: bool = False) -> Array:
        """The times at which the start and the switches come back, until they are too smooth to matter."""
        delays = np.unique(np.real(lags) * 1.0)
        if not np.all(delays >= 0):
            raise ValueError("a delay is negative, so the equations would need the future")
        self.shortest, self.longest = delays[delays > 0].min(initial=np.inf), delays.max(initial=0)
        if varying:  # a delay may then vanish, or reach back to the start
            self.shortest, self.longest = min(self.shortest, (self.span[1] - self.span[0]) / 2000), np.inf
        times = np.concatenate([self.span[:1], *switches])
        for _ in range(8):
            if len(times) * len(delays) < 5000:
                times = np.r_[self.span[0], inner_times(np.r_[times, np.add.outer(times, delays).ravel()], self.span)]
        breaks = inner_times(times, self.span)
        self.track = Frames(self.span, self.layout.size) if self.layout else Track(self.span[0], breaks)
        self.times = self.track.times
        return breaks

    def add(self, time: float, piece: Any) -> None:
        self.track.add(time, piece)
        self.ends.append(time)
        self.pieces.append(piece)
        self.last = None, None
        if (stale := bisect_left(self.ends, time - 2 * self.longest)) > len(self.ends) // 2:
            del self.ends[:stale], self.pieces[:stale]

    def samples(self) -> tuple[Array, Array]:
        points, values = self.track.samples()
        self.whole = CubicSpline(points, values, axis=1)
        return points, values

    def state_at(self, time: float) -> Array:
        if time <= self.span[0] or not self.pieces:
            return np.asarray(self.history(min(time, self.span[0])))
        # A delay that is shorter than the step carries the last piece on, by no more than its own length.
        time = min(time, 2 * self.ends[-1] - (self.ends[-2] if self.ends[1:] else self.span[0]))
        return self.pieces[min(bisect_left(self.ends, time), len(self.pieces) - 1)](time)

    def __call__(self, row: int, time: Array, lag: Array, now: Array) -> Array:
        if np.min(lag) < -1e-6 * (self.span[1] - self.span[0]):
            raise ValueError("a delay is negative, so the equations would need the future")
        if np.max(lag) <= 0:
            return now
        if np.ndim(time):  # the finished run
            earlier = np.ravel(time - lag)
            state = self.whole(earlier)
            for place in np.flatnonzero(earlier <= self.span[0]):
                state[:, place] = self.history(earlier[place])
        else:
            state = self.last[1] if self.last[0] == time - lag else self.state_at(time - lag)
            self.last = time - lag, state
        return (self.layout.split(state) if self.layout else state)[row]
