"""From numbers that stand in line to the scale of an axis."""

from dataclasses import dataclass, replace
from itertools import combinations
from statistics import median

import numpy as np

_LONGEST_LINE = 80
_FAINT = 14
_CLEAR = 0.82


@dataclass(frozen=True)
class Tick:
    """A label, seen so that its axis runs across the picture and the plot lies above it."""

    value: float
    is_power: bool
    likeness: float
    place: float
    near: int
    far: int
    """The rows of its edges: the one that faces the plot, and the other."""
    size: int


@dataclass(frozen=True)
class Scale:
    ticks: tuple[Tick, ...]
    logarithmic: bool
    slope: float
    offset: float
    """`place = slope * value + offset`, with the value's logarithm where the scale is logarithmic."""
    start: float
    end: float
    marked: bool = False
    """Its labels stand at tick marks or grid lines."""
    line: int | None = None
    """The row of the axis's own line."""

    def value(self, place: float) -> float:
        along = (place - self.offset) / self.slope
        return float(10 ** np.clip(along, -300, 300) if self.logarithmic else along)

    @property
    def is_plain(self) -> bool:
        return not (self.logarithmic or any(tick.is_power for tick in self.ticks))

    @property
    def near(self) -> int:
        return min(tick.near for tick in self.ticks)

    @property
    def far(self) -> int:
        return max(tick.far for tick in self.ticks)

    @property
    def size(self) -> int:
        return int(np.median([tick.size for tick in self.ticks]))


def find_scales(ticks: list[Tick], darkness: np.ndarray) -> list[Scale]:
    scales = []
    for line in _lines(ticks):
        while scale := _longest_scale(line):
            scales.append(_on_marks(scale, darkness))
            line = [tick for tick in line if not scale.start <= tick.place <= scale.end]
    return [scale for scale in scales if _is_credible(scale)]


def _is_credible(scale: Scale) -> bool:
    """Dashes and scraps of curves read as numbers too, and any two numbers make a scale."""
    likeness = np.median([tick.likeness for tick in scale.ticks])
    if len(scale.ticks) == 2 and not scale.logarithmic and scale.ticks[0].value * scale.ticks[1].value > 0:
        return False
    return bool(len(scale.ticks) + scale.marked + (likeness > _CLEAR) > 3)


def _lines(ticks: list[Tick]) -> list[list[Tick]]:
    lines: list[list[Tick]] = []
    for tick in sorted(ticks, key=lambda tick: -tick.likeness):
        for line in lines:
            lead = line[0]
            is_level = min(abs(tick.near - lead.near), abs(tick.far - lead.far)) < 0.6 * lead.size
            if is_level and 0.7 < tick.size / lead.size < 1.45:
                line.append(tick)
                break
        else:
            lines.append([tick])
    return [sorted(line[:_LONGEST_LINE], key=lambda tick: tick.place) for line in lines]


def _along(ticks: list[Tick] | tuple[Tick, ...], logarithmic: bool) -> np.ndarray:
    values = np.array([tick.value for tick in ticks])
    return np.log10(np.where(values > 0, values, np.nan)) if logarithmic else values


def _longest_scale(line: list[Tick]) -> Scale | None:
    """The most labels that one scale explains. A few between them may be misread."""
    places = np.array([tick.place for tick in line])
    best, most = None, 0.0
    for logarithmic in (False, True):
        values = _along(line, logarithmic)
        for first, second in combinations(range(len(line)), 2):
            step, size = places[second] - places[first], line[first].size
            if second - first > 4 or step < 1.2 * size or not abs(values[second] - values[first]) > 0:
                continue
            slope = step / (values[second] - values[first])
            misses = abs(places[first] + slope * (values - values[first]) - places)
            fitting = np.flatnonzero(misses < min(0.7 * size, 0.2 * step / (second - first)))
            fitting = _unbroken(fitting, places, first)
            ticks = [line[index] for index in fitting]
            count = len({tick.value for tick in ticks})
            if count < 2 or (
                count == 2 and not (step > 4 * size and logarithmic == all(tick.is_power for tick in ticks))
            ):
                continue
            strangers = fitting[-1] - fitting[0] + 1 - count
            merit = count - 0.3 * strangers - misses[fitting].mean() / size + 0.1 * min(t.likeness for t in ticks)
            if merit > most and strangers < count - 1:
                slope, offset = np.polyfit(values[fitting], places[fitting], 1)
                best, most = Scale(tuple(ticks), logarithmic, slope, offset, ticks[0].place, ticks[-1].place), merit
    return best


def _unbroken(fitting: np.ndarray, places: np.ndarray, member: int) -> np.ndarray:
    """A label of another panel may fit by chance, but only beyond a long gap."""
    gaps = np.diff(places[fitting]).tolist()
    if not gaps or max(gaps) <= (longest := 3.3 * median(gaps)):
        return fitting
    return next(part for part in np.split(fitting, 1 + np.flatnonzero(np.greater(gaps, longest))) if member in part)


def _on_marks(scale: Scale, darkness: np.ndarray) -> Scale:
    """Labels are only near their ticks. The marks give the exact places, and the axis's line its two ends."""
    size = scale.size
    strip = darkness[max(scale.near - int(2.6 * size), 0) : max(scale.near - 2, 0)][::-1]
    if not len(strip):
        return scale
    is_rule = (strip[:, int(scale.start) + size : int(scale.end) - size + 1] > 3 * _FAINT).mean(axis=1) > 0.9
    rule = int(is_rule.argmax()) if is_rule.any() else None
    depths = [len(strip)] if rule is None else [rule - 1, rule + size]
    values = _along(scale.ticks, scale.logarithmic)
    for depth in depths:
        profile = strip[: max(depth, 0)][~is_rule[: max(depth, 0)]].sum(axis=0, dtype=float)
        places = np.array([_mark(profile, tick.place, size) for tick in scale.ticks])
        if line := _line_through(values, places, 1 + 0.06 * size):
            ends = sorted(line[0] * values[[0, -1]] + line[1])
            scale = replace(scale, slope=line[0], offset=line[1], start=ends[0], end=ends[1], marked=True)
            break
    if rule is None:
        return scale
    gaps = np.flatnonzero(np.r_[True, strip[rule : rule + 2].max(axis=0) <= 2 * _FAINT, True]) - 1
    middle, reach = (scale.start + scale.end) / 2, 2 * (scale.end - scale.start) / (len(scale.ticks) - 1)
    start = np.clip(gaps[gaps < middle].max(initial=-1) + 1, scale.start - reach, scale.start)
    end = np.clip(gaps[gaps > middle].min(initial=darkness.shape[1]), scale.end, scale.end + reach)
    return replace(scale, start=float(start), end=float(end), line=scale.near - 2 - rule)


def _mark(profile: np.ndarray, place: float, size: int) -> float:
    """The middle of the darkest narrow stroke near a label."""
    first = max(int(place - 0.8 * size), 0)
    window = profile[first : int(place + 0.8 * size) + 1]
    window = window - np.median(window)
    if window.max() < 4 * _FAINT:
        return np.nan
    peak = int((window * (1 - 0.3 * abs(first + np.arange(len(window)) - place) / size)).argmax())
    pale = np.flatnonzero(np.r_[True, window < window[peak] / 2, True]) - 1
    return first + float(pale[pale < peak].max() + pale[pale > peak].min() + 1) / 2


def _line_through(values: np.ndarray, places: np.ndarray, slack: float) -> tuple[float, float] | None:
    """The slope and offset that most of the marks lie on."""
    kept = np.isfinite(places)
    while len(set(values[kept])) >= max(0.6 * len(values), min(len(values), 3)):
        slope, offset = np.polyfit(values[kept], places[kept], 1)
        misses = np.where(kept, abs(slope * values + offset - places), 0)
        if misses.max() <= slack:
            return float(slope), float(offset)
        kept[misses.argmax()] = False
    return None
