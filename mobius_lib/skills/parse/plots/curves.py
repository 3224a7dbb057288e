"""Tell a frame's data from its grid, ticks and legend."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mobius_lib.artifacts.base import Box

from ..lines import TextLine
from .strokes import Point, Stroke, Style, thinned

MOST_POINTS = 600
MOST_CURVES = 24
_LARGEST_MARKER = 11.0
_MOST_LEGEND_LINES = 60
_WHITE = "#ffffff"


@dataclass(eq=False)
class Trace:
    points: list[Point]
    style: Style
    markers: bool = False
    legend: TextLine | None = None


def find_traces(frame: Box, strokes: list[Stroke], lines: list[TextLine], insets: list[Box]) -> list[Trace]:
    """`lines` are the words in or near the frame, among which is its legend."""
    keys = _legend_keys(strokes, lines[:_MOST_LEGEND_LINES])
    zones = [zone for _, zone, _ in keys] + insets
    own = [
        stroke
        for stroke in strokes
        if stroke.style[0] != _WHITE
        and _meets(stroke.box, frame)
        and not any(_within(stroke.box, zone, 1) for zone in zones)
    ]
    lines_drawn, small = _chains(own, frame)
    traces = []
    for trace in [*lines_drawn, *_marker_sets(small)]:
        inside = [
            p
            for p in trace.points
            if frame[0] - 0.6 <= p[0] <= frame[2] + 0.6 and frame[1] - 0.6 <= p[1] <= frame[3] + 0.6
        ]
        if len(inside) >= max(4 if trace.markers else 2, 0.02 * len(trace.points)):
            named = [line for line, _, styles in keys if trace.style in styles]
            named = named or [line for line, _, styles in keys if any(trace.style[0] == style[0] for style in styles)]
            traces.append(
                Trace(thinned(inside, MOST_POINTS), trace.style, trace.markers, named[0] if len(named) == 1 else None)
            )
    longest = sorted(traces, key=lambda trace: -len(trace.points))[:MOST_CURVES]
    return [trace for trace in traces if trace in longest]


def _meets(a: Box, b: Box) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]


def _within(a: Box, b: Box, slack: float) -> bool:
    return b[0] - slack <= a[0] and b[1] - slack <= a[1] and a[2] <= b[2] + slack and a[3] <= b[3] + slack


def _legend_keys(strokes: list[Stroke], lines: list[TextLine]) -> list[tuple[TextLine, Box, list[Style]]]:
    """Each entry of a legend: its words, where its sample is, and the sample's styles."""
    samples = [
        s for s in strokes if s.box[3] - s.box[1] < _LARGEST_MARKER and s.box[2] - s.box[0] < 50 and len(s.points) < 20
    ]
    middles = np.array([s.box[1] + s.box[3] for s in samples])
    keys = []
    for line in lines:
        level, size = line.baseline - 0.3 * line.size, line.size
        row = [samples[at] for at in np.flatnonzero(abs(middles - 2 * level) < 0.7 * size).tolist()]
        for zone in ((line.x0 - 6.5 * size, line.x0), (line.x1, line.x1 + 6 * size)):
            beside = [s for s in row if zone[0] < s.box[0] and s.box[2] < zone[1]]
            dashes = [s for s in beside if s.box[3] - s.box[1] < 0.3 and s.box[2] - s.box[0] > size]
            near = [s for s in beside if 0 < line.x0 - s.box[2] < 2.4 * size and s.box[3] - s.box[1] > 0.3]
            if found := dashes[-1:] or near[-2:]:
                left, right = found[0].box[0] - 0.5 * size, found[-1].box[2] + 0.5 * size
                keys.append((line, (left, level - 0.7 * size, right, level + 0.7 * size), [s.style for s in found]))
                break
    return keys


def _chains(strokes: list[Stroke], frame: Box) -> tuple[list[Trace], list[Stroke]]:
    """Lines, joined up where a long one is drawn in parts, and the small shapes that are left over."""
    chains: list[list[Stroke]] = []
    for stroke in strokes:
        last = chains[-1][-1] if chains else None
        if (
            last
            and last.style == stroke.style
            and not (last.filled or stroke.filled)
            and math.dist(last.points[-1], stroke.points[0]) < 0.3
        ):
            chains[-1].append(stroke)
        else:
            chains.append([stroke])
    traces: list[Trace] = []
    small = []
    for chain in chains:
        points, box = chain[0].points, chain[0].box
        if len(chain) > 1:
            points = [*points, *(point for stroke in chain[1:] for point in stroke.points[1:])]
            x0, y0, x1, y1 = zip(*(stroke.box for stroke in chain), strict=True)
            box = (min(x0), min(y0), max(x1), max(y1))
        width, height = box[2] - box[0], box[3] - box[1]
        if max(width, height) <= _LARGEST_MARKER and len(points) < 30:
            small.append(Stroke(points, box, chain[0].style, chain[0].filled))
        elif not chain[0].filled and not _is_ruling(points, chain[0].style, width, height, frame):
            traces.append(Trace(points, chain[0].style))
    return traces, small


def _is_ruling(points: list[Point], style: Style, width: float, height: float, frame: Box) -> bool:
    """A grid line, an error bar, an arrow, the frame or a legend's box."""
    if min(width, height) < 0.1:
        is_grey = style[0][1:3] == style[0][3:5] == style[0][5:]
        return width < 0.5 * (frame[2] - frame[0]) or (is_grey and len(points) < 5)
    if len(points) <= 3:
        return math.hypot(width / (frame[2] - frame[0]), height / (frame[3] - frame[1])) < 0.5 or _is_square(points)
    return len(points) < 24 and _is_square(points)


def _is_square(points: list[Point]) -> bool:
    steps = [(abs(a[0] - b[0]), abs(a[1] - b[1])) for a, b in pairwise(points)]
    return sum(map(min, steps)) < 0.04 * sum(map(max, steps)) and (
        len(points) < 6 or math.dist(points[0], points[-1]) < 1
    )


def _marker_sets(shapes: list[Stroke]) -> list[Trace]:
    sets: dict[str, dict[tuple[int, int], Point]] = {}
    sizes: dict[str, tuple[float, float]] = {}
    for index, shape in enumerate(shapes):
        x0, y0, x1, y1 = shape.box
        x, y = (x0 + x1) / 2, (y0 + y1) / 2
        if min(x1 - x0, y1 - y0) < 0.1:
            # A lone stroke is a tick or a cap. Two about one centre are a cross.
            other = shapes[index - 1].box
            if (
                not index
                or other == shape.box
                or abs(other[0] + other[2] - 2 * x) + abs(other[1] + other[3] - 2 * y) > 0.4
            ):
                continue
        size = (max(x1 - x0, y1 - y0), len(shape.points))
        kind = f"{shape.style[0]} {size[1]}"
        if abs(sizes.setdefault(kind, size)[0] - size[0]) < 0.3:
            sets.setdefault(kind, {})[round(x * 20), round(y * 20)] = (x, y)
    unique = {
        tuple(centres): Trace(list(centres.values()), (kind[:7], ""), True) for kind, centres in reversed(sets.items())
    }
    return list(unique.values())[::-1]
