"""Curves recovered from vector figures, in data coordinates."""

from .base import Artifact, Box, Record


class PlotAxis(Record):
    label: str = ""
    limits: tuple[float, float]
    logarithmic: bool = False


class Curve(Record):
    x: list[float]
    y: list[float]
    legend: str = ""
    colour: str = "#000000"
    markers: bool = False


class Plot(Record):
    figure_id: str
    page: int
    frame: Box
    """The page's box that the two axes' limits span."""
    title: str = ""
    x_axis: PlotAxis
    y_axis: PlotAxis
    curves: list[Curve] = []


class Plots(Artifact):
    FILE = "plots.json"
    plots: list[Plot] = []
