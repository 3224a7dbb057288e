"""The diagnostic figures of a run: what a person or a vision model needs to see that it is sane."""

import io
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from mobius_lib.artifacts.model import Model
from mobius_lib.families import traits_of
from mobius_lib.families.sweeps import measures_of
from mobius_lib.runner import Outcome

MOST_PANELS = 6
PANEL_INCHES = (4.6, 2.9)
DPI = 80

Panel = Callable[[Any], None]


def draw(model: Model, outcome: Outcome) -> dict[str, bytes]:
    """PNGs by path; none where the result can't be drawn."""
    import matplotlib

    style: Any = {"font.size": 9, "text.parse_math": False, "lines.linewidth": 1.1, "axes.formatter.limits": (-3, 4)}
    with matplotlib.rc_context(), np.errstate(all="ignore"):
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(style)
        try:
            panels = list(_Panels(model, outcome))[:MOST_PANELS]
            return {"figs/solution.png": _sheet(panels)} if panels else {}
        except (ValueError, KeyError, IndexError, TypeError, OverflowError):
            return {}


def _sheet(panels: list[Panel]) -> bytes:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    columns, rows = min(2, len(panels)), math.ceil(len(panels) / 2)
    figure = Figure((PANEL_INCHES[0] * columns, PANEL_INCHES[1] * rows), DPI)
    for number, panel in enumerate(panels):
        # Fixed margins, as a layout engine draws everything twice.
        left, bottom = (number % 2 + 0.16) / columns, (rows - 1 - number // 2 + 0.17) / rows
        axes = figure.add_axes((left, bottom, 0.76 / columns, 0.72 / rows))
        axes.locator_params(nbins=5)
        # And fixed titles, as placing one lays out its axis's ticks a second time.
        axes.xaxis.set_label_coords(0.5, -0.14)
        axes.yaxis.set_label_coords(-0.17, 0.5)
        panel(axes)
    FigureCanvasAgg(figure).print_png(
        buffer := io.BytesIO(), metadata={"Software": None}, pil_kwargs={"compress_level": 2}
    )
    return buffer.getvalue()


class _Panels:
    def __init__(self, model: Model, outcome: Outcome) -> None:
        self.model, self.arrays, self.dims = model, outcome.arrays, outcome.dims
        self.units = {named.name: named.unit for named in (*model.axes, *model.variables, *model.definitions)}

    def __iter__(self) -> Iterator[Panel]:
        model = self.model
        names = [variable.name for variable in model.variables if variable.name in self.dims]
        traits = traits_of(model)
        yield from (partial(self.rows, m.name, model.sweeps[0].name) for m in measures_of(model, traits)[:3])
        if traits.spectrum:
            level = str(model.eigenvalue)
            yield partial(self.rows, level, self.dims[level][-1])
            yield from (partial(self.slices, name) for name in names if len(self.dims[name]) == 2 and name != level)
            yield from (partial(self.picture, name, k) for name in names if len(self.dims[name]) == 3 for k in (0, 1))
            return
        if (shown := model.shown) and shown.x in self.arrays:
            alike = [name for name in shown.y if self.dims.get(name) == self.dims.get(shown.x, [shown.x])]
            yield from (partial(self.phase, shown.x, name) for name in alike[:2] if len(self.dims[name]) == 1)
        if traits.velocity:
            yield partial(self.streamlines, *names[:2])
        if "ray_x" in self.arrays:
            yield self.rays
        for name in names[: MOST_PANELS - 1]:
            if len(self.dims[name]) == 1:
                yield partial(self.curve, name)
            elif len(self.dims[name]) == 2:
                yield from (partial(self.picture, name, None), partial(self.slices, name))
            else:
                yield from (partial(self.picture, name, frame) for frame in (0, -1))
        if "spins" in self.arrays:
            yield from (partial(self.picture, "spins", frame) for frame in (0, -1))
        if traits.ensemble and not traits.array:
            yield from (partial(self.curve, f"msd({name})") for name in names[:1])
        states = [name for name in (*names, *(f"{name}'" for name in names)) if name in self.dims]
        if traits.orbit and not traits.array and len(states) > 1:
            yield partial(self.phase, *states[:2])

    def label(self, name: str) -> str:
        shown = "".join(c for c in name if c.isascii() and c.isprintable())[:30]
        shown = f"|{shown}|^2" if np.iscomplexobj(self.arrays[name]) else shown
        unit = self.units.get(name)
        return f"{shown} ({unit})" if unit and unit != "1" and not shown.startswith("|") else shown

    def real(self, name: str) -> Any:
        values = self.arrays[name]
        values = abs(values) ** 2 if np.iscomplexobj(values) else values
        return np.where(abs(values) < 1e200, values, np.nan)

    def curve(self, name: str, axes: Any) -> None:
        (along,) = self.dims[name]
        points, values = self.arrays[along], self.real(name)
        if f"paths({name})" in self.arrays:
            axes.plot(points, self.real(f"paths({name})")[:5].T, color="0.7", linewidth=0.5)
        if f"sem({name})" in self.arrays:
            spread = 2 * self.arrays[f"sem({name})"]
            axes.fill_between(points, values - spread, values + spread, alpha=0.3, linewidth=0)
        discrete = bool(traits_of(self.model).words() & {"stepped", "spectrum", "sites"})
        axes.plot(points, values, ".-" if discrete and len(points) <= 200 else "," if discrete else "-")
        axes.set(xlabel=self.label(along), ylabel=self.label(name))

    def rows(self, name: str, along: str, axes: Any) -> None:
        """Against one axis, with a line for each level and a dot for each visit, or else as a picture."""
        dims, values = self.dims[name], np.moveaxis(self.arrays[name].real, self.dims[name].index(along), 0)
        if len(dims) > 1 and not {"n", "visit"} & set(dims):
            return self.picture(name, None if len(dims) == 2 else 0, axes)
        style = (
            {"marker": ",", "linestyle": "", "color": "C0"} if "visit" in dims else {"marker": "." * (len(values) < 60)}
        )
        axes.plot(self.arrays[along], values.reshape(len(values), -1), **style)
        is_log = any(sweep.log and sweep.name == along for sweep in self.model.sweeps)
        axes.set(
            xlabel=self.label(along),
            ylabel=self.label(name).removesuffix("^2").strip("|"),
            xscale="log" if is_log else "linear",
        )

    def phase(self, first: str, second: str, axes: Any) -> None:
        dots = {"linestyle": "", "marker": ".", "markersize": 2} if traits_of(self.model).stepped else {}
        axes.plot(self.real(first), self.real(second), linewidth=0.6, **dots)
        axes.set(xlabel=self.label(first), ylabel=self.label(second))

    def slices(self, name: str, axes: Any) -> None:
        first, along = self.dims[name]
        count = len(self.arrays[first])
        for row in range(min(count, 4)) if first == "n" else sorted({0, count // 3, count - 1}):
            axes.plot(self.arrays[along], self.real(name)[row], label=f"{first} = {self.arrays[first][row]:.3g}")
        axes.legend(loc="upper right", fontsize=7, framealpha=0.5)
        axes.set(xlabel=self.label(along), ylabel=self.label(name))

    def picture(self, name: str, frame: int | None, axes: Any) -> None:
        values, dims, title = self.real(name), self.dims[name], self.label(name)
        if frame is not None:
            title += f" at {dims[0]} = {self.arrays[dims[0]][frame]:.3g}"
            values, dims = values[frame], dims[1:]
        extent = [self.arrays[axis][end] for axis in dims for end in (0, -1)]
        axes.imshow(values.T, origin="lower", extent=extent, aspect="auto", interpolation="nearest")
        finite = values[np.isfinite(values)]
        scale = f": {finite.min():.3g} (dark) to {finite.max():.3g}" if finite.size else ""
        axes.set_title(title + scale, fontsize=9, y=1.0)
        axes.set(xlabel=self.label(dims[0]), ylabel=self.label(dims[1]))

    def streamlines(self, along: str, across: str, axes: Any) -> None:
        """At the last moment."""
        *time, right, up = self.dims[along]
        x, y = self.arrays[right], self.arrays[up]
        u, v = (self.arrays[name][-1] if time else self.arrays[name] for name in (along, across))
        psi = (np.cumsum(u, axis=1) - (u + u[:, :1]) / 2) * (y[1] - y[0])
        # Evenly spaced levels would miss a weak bubble below the floor's own value.
        levels = np.unique(np.r_[np.linspace(psi.min(), psi.max(), 14), psi.min() * np.array([0.05, 0.4, 0.8])])
        axes.imshow(np.hypot(u, v).T, origin="lower", extent=[*x[[0, -1]], *y[[0, -1]]], aspect="auto")
        axes.contour(x, y, psi.T, levels[abs(levels) > 2e-3 * np.ptp(psi)], colors="w", linewidths=0.6, linestyles="-")
        axes.set_title("speed and streamlines", fontsize=9, y=1.0)
        axes.set(xlabel=self.label(right), ylabel=self.label(up))

    def rays(self, axes: Any) -> None:
        axes.plot(self.arrays["ray_x"].T, self.arrays["ray_y"].T)
        axes.plot(self.arrays["outline_x"], self.arrays["outline_y"], color="0.3")
        axes.set_title("rays", fontsize=9, y=1.0)
