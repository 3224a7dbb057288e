"""A calibrated panel's ink, and whether a curve lies on it by more than luck."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.spatial import KDTree

from mobius_lib.artifacts.plots import Panel, PlotAxis

CLOSE, NEAR, LOOSE = 0.005, 0.01, 0.02
"""Distances from the ink, like every length here, are shares of the panel's size."""

_MOST_PANELS = 24
_KEPT_PANELS = 48
_SIDE = 600
_STEP = 0.003
_LONGEST_PATH = 150
_LONGEST_DASH_GAP = 0.035
_MARGIN = 0.05
_LEAST_ON_INK = 0.95
_LEAST_TELLING = 0.3
_LEVEL = 0.06
_FEWEST_MARKERS = 10
_LEAST_SHARED = 0.3
_FLANK = 10
"""The steps down each side of a peak at which its width is taken."""


@dataclass(frozen=True)
class Lie:
    """How a curve lies on the ink."""

    on_ink: float = 0.0
    telling: bool = False
    """Ink is sparse enough around it, and it has shape enough, that a wrong curve would have missed."""
    within: float = CLOSE

    @property
    def matches(self) -> bool:
        return self.telling and self.on_ink >= _LEAST_ON_INK


class Ink:
    """Points are rows of `(across, down)`, in the pixels of the panel at a standard size."""

    def __init__(self, picture: np.ndarray, panel: Panel) -> None:
        self.panel = panel
        left, top, right, bottom = np.multiply(panel.frame, picture.shape[::-1] * 2)
        zoom = _SIDE / np.sqrt((right - left) * (bottom - top))
        self.size = np.ceil(np.array([right - left, bottom - top]) * zoom)
        rows, columns = (
            np.linspace(start, end, int(count) + 1).astype(int).clip(0, limit - 1)
            for start, end, count, limit in zip(
                (top, left), (bottom, right), self.size[::-1], picture.shape, strict=True
            )
        )
        width = max(round(1 / zoom), 1)
        first_row, first_column = max(rows.min() - width, 0), max(columns.min() - width, 0)
        own = picture[first_row : rows.max() + width + 1, first_column : columns.max() + width + 1]
        self.all = ndimage.maximum_filter(own, width)[rows - first_row][:, columns - first_column]
        self.drawn = self.all & ~(_rules(self.all)[:, None] | _upright_rules(self.all))
        """Without the axes and the grid."""

    @cached_property
    def _to_any(self) -> np.ndarray:
        return _distances(self.all)

    @cached_property
    def _to_drawn(self) -> np.ndarray:
        return _distances(self.drawn)

    def place(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        width, height = self.size
        return _paired(in_frame(x, self.panel.x_axis) * width, (1 - in_frame(y, self.panel.y_axis)) * height)

    def outsets(self, column: float) -> list[tuple[float, float]]:
        """For each long stroke that sets out from a column, the bounds on its first value."""
        strokes, _ = ndimage.label(ndimage.maximum_filter(self.drawn, (5, 9)))
        is_long = np.array([False] + [x.stop - x.start > 0.1 * _SIDE for _, x in ndimage.find_objects(strokes)])
        window = slice(max(round(column) - 2, 0), max(round(column), 2) + 6)
        strip, axis = (self.drawn & is_long[strokes])[:, window], self.panel.y_axis
        values = (np.geomspace if axis.logarithmic else np.linspace)(*axis.limits[::-1], len(strip))
        found = []
        for (part,) in ndimage.find_objects(ndimage.label(ndimage.maximum_filter(strip.any(axis=1), 9))[0]):
            rows, columns = np.nonzero(strip[part])
            slope = np.cov(rows, columns)[0, 1] if np.ptp(rows) > 2 * NEAR * _SIDE else 0
            first = part.start + (rows.min() if slope > 0 else rows.max() if slope < 0 else rows.mean())
            bounds = first + NEAR * _SIDE * np.array([-1, 1])
            # The frame hides a start that is on it.
            is_at_an_edge = [bounds[0] < NEAR * _SIDE, bounds[1] > len(strip) - NEAR * _SIDE]
            bounds = np.where(is_at_an_edge, [0, len(strip)], bounds)
            ends = values[bounds.clip(0, len(strip) - 1).astype(int)]
            found.append((float(ends.min()), float(ends.max())))
        return found

    def holds(self, points: np.ndarray, margin: float = -0.003) -> np.ndarray:
        (x, y), (width, height) = points.T, self.size
        return (
            (x >= margin * width) & (x <= (1 - margin) * width) & (y >= margin * height) & (y <= (1 - margin) * height)
        )

    def _cells(self, points: np.ndarray) -> tuple[np.ndarray, ...]:
        """The row and the column of each."""
        return tuple(np.minimum(np.maximum(np.rint(points[:, k]), 0), self.size[k]).astype(int) for k in (1, 0))

    def distance(self, points: np.ndarray, with_rules: bool = False) -> np.ndarray:
        return (self._to_any if with_rules else self._to_drawn)[self._cells(points)]

    def _gap(self, points: np.ndarray, within: float) -> np.ndarray:
        """The loosest fit is loose in height alone, or a steep curve could be far out."""
        if within < LOOSE:
            return self.distance(points)
        return self._upright_distances[self._cells(points)]

    @cached_property
    def _upright_distances(self) -> np.ndarray:
        return ndimage.distance_transform_edt(~self.drawn, sampling=(1, LOOSE / CLOSE)).astype(np.float32) / _SIDE

    def is_promising(self, points: np.ndarray) -> bool:
        """A cheap test that most wrong curves fail."""
        shown = _among(points, self.holds(points))
        return len(shown) > 1 and (self.distance(shown, with_rules=True) < 1.5 * NEAR).mean() > 0.5

    def line(self, points: np.ndarray, within: float) -> Lie:
        path, heading = self.walk(points)
        if len(path) * _STEP < _LEAST_TELLING:
            return Lie()
        is_level = np.minimum(*abs(heading).T) < _LEVEL
        is_ruled = is_level & (self.distance(path, with_rules=True) <= min(within, NEAR))
        hits = is_ruled | (self._gap(path, within) <= within)
        gap = np.ones(round(_LONGEST_DASH_GAP / _STEP), bool)
        bridged = hits | ndimage.binary_closing(hits, gap)
        # A print often stops at the margin that its program leaves inside the frame.
        counted = bridged | self.holds(path, _MARGIN)
        if not counted.any():
            return Lie()
        on_ink = float(bridged[counted].mean())
        slanted = ~is_level & counted
        if slanted.sum() * _STEP < _LEAST_TELLING or bridged[slanted].mean() < _LEAST_ON_INK - 0.04:
            return Lie(on_ink, False, within)
        tips, beyond = self._turns(path, heading)
        turns = path[tips]
        is_missed = len(turns) and (self.distance(turns) > max(1.6 * CLOSE, 0.8 * within)).mean() > 0.2
        if is_missed or self._stops_short(path, tips, beyond) or self._peels_off(path, within):
            return Lie(min(on_ink, 0.9), False, within)
        aside = heading[slanted][:, ::-1] * [1, -1] * _SIDE
        reaches = (2 * within + 0.015, 4 * within + 0.02)
        luck = min(
            np.mean([self._gap(path[slanted] + side * reach * aside, within) <= within for reach in reaches])
            for side in (1, -1)
        )
        share = hits[slanted].mean()
        is_clear = share > (0.5 if within == CLOSE else 0.9) and luck < (0.55 if within == CLOSE else 0.25) * share
        # Fast oscillations fill an area with ink, but their turning points must then trace its edge.
        # A level edge is that of any frequency.
        is_an_edge = len(turns) >= 8 and within == CLOSE and (self.distance(beyond) > within).mean() > 0.7
        sides = [turns[side * (beyond - turns)[:, 1] > 0, 1] for side in (1, -1)]
        is_an_edge = is_an_edge and any(len(side) and np.ptp(side) > _MARGIN * _SIDE for side in sides)
        return Lie(on_ink, bool(is_clear or is_an_edge), within)

    def _runs_on(self, turns: np.ndarray, beyond: np.ndarray) -> np.ndarray:
        """A peak that is too low lies on the flank of a sharp one, whose ink then runs on beyond it."""
        reach = self.distance(turns).clip(CLOSE, NEAR)
        return np.all([self.distance(turns + share * (beyond - turns)) <= reach for share in (0.5, 0.75, 1)], axis=0)

    def _stops_short(self, path: np.ndarray, tips: np.ndarray, beyond: np.ndarray) -> bool:
        """Beyond a blunt peak the ink is another curve's. So it may be in a crowd, or beyond a few of many."""
        before, after = (path[(tips + side * _FLANK).clip(0, len(path) - 1)] for side in (-1, 1))
        is_sharp = abs(after - before)[:, 0] < _FLANK * _STEP * _SIDE
        turns, beyond = path[tips][is_sharp], beyond[is_sharp]
        is_short = self._runs_on(turns, beyond)
        beside = [self.distance(beyond + np.array([aside * _SIDE, 0])) for aside in (-0.03, -0.02, 0.02, 0.03)]
        is_alone, is_a_top = np.min(beside, axis=0) > CLOSE, beyond[:, 1] < turns[:, 1]
        are_all_short = any(is_short[side].sum() > 0.8 * side.sum() > 1 for side in (is_a_top, ~is_a_top))
        return bool(are_all_short or is_short[is_alone].sum() > max(len(turns) // 5 - 1, 0))

    def _peels_off(self, path: np.ndarray, within: float) -> bool:
        """Whether the print leaves our path and comes back, where a rule or a dash's gap would have excused it."""
        heights = np.arange(-round(_MARGIN * _SIDE), round(_MARGIN * _SIDE) + 1)
        for (part,) in ndimage.find_objects(ndimage.label(self.distance(path) > CLOSE)[0]):
            if part.start and part.stop < len(path) and 4 < part.stop - part.start < 0.1 / _STEP:
                rows, columns = self._cells(path[part])
                inked = self.drawn[(rows[:, None] + heights).clip(0, len(self.drawn) - 1), columns[:, None]]
                gaps = np.where(inked, abs(heights) / _SIDE, np.inf).min(axis=1)
                is_one_stroke = np.isfinite(gaps).all() and abs(np.diff(gaps)).max() < 2.5 * _STEP
                if is_one_stroke and gaps.max() > max(1.5 * NEAR, within, *gaps[[0, -1]] + CLOSE):
                    return True
        return False

    def until_the_ink_ends(self, points: np.ndarray) -> np.ndarray:
        """A printed path stops where its author chose, as at the ground, and ours may go a little further."""
        path = self.walk(points)[0]
        end = np.flatnonzero(self.distance(path) <= CLOSE).max(initial=0) + 1
        return path[:end] if end > 0.85 * len(path) else points

    def leaves_at(self, points: np.ndarray) -> float:
        """The column at which a path first leaves the ink for longer than a dash's gap."""
        path = self.walk(points)[0]
        is_off = self.distance(path, with_rules=True) > NEAR
        lasting = ndimage.binary_opening(is_off, np.ones(round(_LONGEST_DASH_GAP / _STEP), bool))
        return float(path[lasting.argmax() if lasting.any() else -1, 0]) if len(path) else 0.0

    @cached_property
    def _marker_centres(self) -> np.ndarray:
        pieces = ndimage.find_objects(ndimage.label(self.all, np.ones((3, 3)))[0])
        boxes = np.array([(x.start, y.start, x.stop, y.stop) for y, x in pieces]).reshape(-1, 4)
        size = boxes[:, 2:] - boxes[:, :2]
        least, most = np.sort(size, axis=1).T / _SIDE
        is_round = (least > 0.01) & (most < 0.07) & (most < 1.3 * least)
        usual = np.median(most[is_round]) if is_round.any() else 0  # Two that touch are larger, and off centre.
        return (boxes[:, :2] + size / 2 - 0.5)[is_round & (abs(most - usual) < 0.1 * usual + 1 / _SIDE)]

    def markers(self, points: np.ndarray) -> Lie:
        """Whether the printed markers that are near a curve are centred on it, over much of the frame."""
        centres = self._marker_centres
        if len(centres) < _FEWEST_MARKERS or not 0.8 < len(path := self.walk(points)[0]) * _STEP < 15:
            return Lie()
        gaps = KDTree(path).query(centres)[0] / _SIDE
        met = centres[gaps <= CLOSE]
        if len(met) < _FEWEST_MARKERS or (np.sort(np.ptp(met, axis=0) / self.size) < [0.2, 0.5]).any():
            return Lie()
        strays = self.distance(path, with_rules=True) > 0.1
        return Lie(float(len(met) / (gaps < 0.04).sum()), bool(strays.mean() < 0.3))

    def _turns(self, path: np.ndarray, heading: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The indices of the peaks and troughs that no rule hides, and a point beyond each."""
        direction = np.sign(heading[:, 1])
        turns = np.flatnonzero(direction[:-1] * direction[1:] < 0)
        is_ruled = self.distance(path[turns], with_rules=True) < np.minimum(self.distance(path[turns]), CLOSE)
        turns = turns[self.holds(path[turns], 0.01) & ~is_ruled]
        return turns, path[turns] + np.outer(direction[turns], [0, 0.03 * _SIDE])

    def walk(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Evenly spaced points along what the frame shows of a path, and its direction at each."""
        is_finite = np.logical_and(*np.isfinite(points).T)
        x, y = (points[:, k][is_finite].clip(-self.size[k], 2 * self.size[k]) for k in (0, 1))
        along = np.concatenate([[0], np.hypot(np.diff(x), np.diff(y)).cumsum()])
        if len(x) < 2 or not along[-1]:
            return np.empty((0, 2)), np.empty((0, 2))
        steps = np.arange(0, min(along[-1], _LONGEST_PATH * _SIDE), _STEP * _SIDE)
        segment = np.searchsorted(along, steps, side="right") - 1
        length, gone = along[segment + 1] - along[segment], steps - along[segment]
        across, down = (x[segment + 1] - x[segment]) / length, (y[segment + 1] - y[segment]) / length
        path = _paired(x[segment] + across * gone, y[segment] + down * gone)
        shown = self.holds(path)
        return _among(path, shown), _paired(across[shown], down[shown])

    def dots(self, points: np.ndarray) -> Lie:
        """Either may hold branches that the other lacks, but then what they share must be lost on a small shift."""
        cells = np.unique(points[self.holds(points)].round().clip(0, self.size).astype(int), axis=0)
        if len(cells) < 12 or np.ptp(cells, axis=0).min() < 0.15 * _SIDE:
            return Lie()
        ours = np.zeros_like(self.drawn)
        ours[cells[:, 1], cells[:, 0]] = True
        reach = round(3 * NEAR * _SIDE)
        inner = (slice(reach, -reach), np.unique(cells[:, 0]))
        printed, near_ink = self.drawn[inner], self._to_drawn[inner] <= CLOSE
        on_ink = float((self.distance(cells, with_rules=True) <= CLOSE).mean())
        reached, touched = (ndimage.maximum_filter(ours, 2 * size + 1)[inner] for size in (reach, reach // 2))
        if on_ink < _LEAST_ON_INK and on_ink > _LEAST_SHARED and (share := _share(printed, touched)) >= _LEAST_ON_INK:
            return Lie(share, _is_lost_on_a_shift(printed, touched), 1.5 * NEAR)
        explained = (printed & reached).sum() / max(printed.sum(), 1)
        is_telling = explained > 0.8 or (explained > _LEAST_SHARED and _is_lost_on_a_shift(ours[inner], near_ink))
        return Lie(on_ink, bool(is_telling and near_ink.mean() < 0.6))

    def gap_to_lone_curve(self, points: np.ndarray) -> float | None:
        """The usual height between ours and the print, as a share of the frame's. None unless it has one curve."""
        edge = round(0.03 * _SIDE)
        inner = self.drawn[edge:-edge]
        strokes = (np.diff(inner, axis=0, prepend=False) & inner).sum(axis=0)
        columns = np.flatnonzero(strokes == 1)
        if len(columns) < max(0.8 * (strokes > 0).sum(), 0.5 * self.size[0]):
            return None
        points = points[np.isfinite(points).all(axis=1)]
        points = points[np.argsort(points[:, 0])]
        ours = np.interp(columns, points[:, 0], points[:, 1], left=np.nan, right=np.nan)
        if np.isfinite(ours).mean() < 0.6:
            return None
        printed = edge + np.arange(len(inner)) @ inner[:, columns] / inner[:, columns].sum(axis=0)
        return float(np.sqrt(np.nanmean((ours - printed) ** 2)) / self.size[1])


def inks_of(png: bytes | None, panels: Sequence[Panel]) -> list[Ink]:
    return [_ink(png, panel.model_dump_json()) for panel in panels[:_MOST_PANELS]] if png else []


@lru_cache(maxsize=_KEPT_PANELS)
def _ink(png: bytes, panel: str) -> Ink:
    """A paper's experiments are laid on the same panels, one after another."""
    return Ink(_pixels(png), Panel.model_validate_json(panel))


@lru_cache(maxsize=1)
def _pixels(png: bytes) -> np.ndarray:
    return np.asarray(Image.open(io.BytesIO(png)), bool)


def in_frame(values: np.ndarray, axis: PlotAxis) -> np.ndarray:
    """From 0 at one side of the frame to 1 at the other."""
    low, high = map(np.float64, axis.limits)
    with np.errstate(all="ignore"):
        if axis.logarithmic:
            values, (low, high) = np.log10(np.maximum(values, 1e-300)), np.log10([low, high])
        return ((values - low) / (high - low)).clip(-1e3, 1e3)


def _paired(across: np.ndarray, down: np.ndarray) -> np.ndarray:
    """Points, stored by columns. NumPy is several times as fast on two long runs as on many short ones."""
    return np.array([across, down]).T


def _among(points: np.ndarray, kept: np.ndarray) -> np.ndarray:
    return points if kept.all() else _paired(points[:, 0][kept], points[:, 1][kept])


def _distances(ink: np.ndarray) -> np.ndarray:
    return ndimage.distance_transform_edt(~ink).astype(np.float32) / _SIDE if ink.any() else np.ones(ink.shape)


def _share(dots: np.ndarray, zone: np.ndarray) -> float:
    """Of the dots that lie in the zone. Each column counts once, or those of a chaotic band would be all that does."""
    counts = dots.sum(axis=0)
    return float(((dots & zone).sum(axis=0)[counts > 0] / counts[counts > 0]).mean()) if counts.any() else 0.0


def _is_lost_on_a_shift(dots: np.ndarray, zone: np.ndarray) -> bool:
    return all(_share(np.roll(dots, side * round(_MARGIN * _SIDE), axis=0), zone) < 0.6 for side in (1, -1))


def _rules(ink: np.ndarray) -> np.ndarray:
    """The rows that an axis or a grid line runs along: much fuller than those on either side."""
    filled = ink.mean(axis=1)
    around = ndimage.grey_opening(filled, size=round(0.025 * _SIDE), mode="constant")
    return ndimage.binary_dilation(filled - around > 0.4)


def _upright_rules(ink: np.ndarray) -> np.ndarray:
    """A tall spike fills a column too, but stops short of the frame."""
    near, far = round(0.012 * len(ink)), round(0.04 * len(ink))
    spans = ink[near:far].any(axis=0) & ink[-far : len(ink) - near].any(axis=0)
    return _rules(ink.T) & ndimage.maximum_filter(spans, 5)
