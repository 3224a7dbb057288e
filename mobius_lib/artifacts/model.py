"""The model compiled from a paper's equations: all that a simulator, a check or a page needs to know of them.

Expressions use plain names, and never `x(t)`. Vectors are split into components, and the paper's own functions are
written out. Numbers are in SI where the paper's values carry units, else the paper's own.
"""

from typing import Literal

from .base import Artifact, Expression, Record, Source
from .geometry import Aperture, Flow, Lattice, Optics

Family = Literal["closed-form", "ode", "map", "sde", "bvp", "eigen", "pde", "lattice", "rays", "flow"]
Origin = Literal["paper", "standard", "derived", "user", "default"]
BoundaryKind = Literal["dirichlet", "neumann", "robin", "periodic", "open", "absorbing"]


class Named(Record):
    name: str
    latex: str = ""
    description: str = ""
    unit: str | None = None
    """The UCUM unit that its numbers are in, or None where the paper doesn't say."""


class Axis(Named):
    role: Literal["time", "space", "index", "sweep"]
    """`time` is whatever an initial-value problem advances along, even a radius."""
    start: Expression
    end: Expression
    start_origin: Origin = "default"
    end_origin: Origin = "default"
    source: Source | None = None


class Variable(Named):
    order: int = 0
    """Its highest derivative along the `time` axis; in a map, how many steps back it looks."""
    is_complex: bool = False


class Parameter(Named):
    value: float | None
    """None where it is missing."""
    origin: Origin = "paper"
    value_printed: float | None = None
    unit_printed: str | None = None
    """With `value_printed`, the unconverted form, in UCUM."""
    source: Source | None = None


class Law(Record):
    """`lhs = rhs`. What stands on the left depends on the family.

    ode, sde, evolving pde: a variable's highest derivative in time, as `diff(x, t, t)`, with none on the right.
    map: a variable, meaning its next value; on the right `x` is the present one and `index(x, n - 1)` an earlier one.
    bvp, eigen: a variable's highest derivative; an eigenproblem's right side is linear in it and in the eigenvalue.
    steady pde: anything. closed-form: a variable, with only axes, parameters and definitions on the right.
    """

    lhs: Expression
    rhs: Expression
    equation_ids: list[str] = []


class Definition(Named):
    """A name for an expression in axes, variables, parameters and earlier definitions."""

    expression: Expression
    equation_ids: list[str] = []
    source: Source | None = None


class Start(Record):
    """A variable, or its `order`-th derivative, at the start of the time axis. A field's may hold the space axes."""

    variable: str
    order: int = 0
    value: Expression
    origin: Origin
    source: Source | None = None


class Boundary(Record):
    """`value` is what is set: u (dirichlet), du/d(axis) (neumann), or `weight*u + du/d(axis)` (robin)."""

    variable: str
    axis: str
    side: Literal["start", "end"]
    kind: BoundaryKind
    value: Expression = "0"
    weight: Expression = "0"
    order: int = 1
    """Which derivative a `neumann` condition sets, for equations above second order."""
    origin: Origin
    source: Source | None = None


class Event(Record):
    """Happens when `trigger` rises through zero. All resets use the values from before it."""

    trigger: Expression
    resets: list[Law] = []
    terminal: bool = False
    source: Source | None = None


class Noise(Record):
    """In an sde, white noise with <n(t) n(s)> = strength*delta(t - s), read as Ito. In a map, a draw at each step:
    normal with variance `strength`, or uniform on [0, 1)."""

    name: str
    strength: Expression = "1"
    distribution: Literal["normal", "uniform"] = "normal"


class Scenario(Record):
    """A set of values that the paper gives together, named as `--set` takes them."""

    name: str
    values: dict[str, float]
    figure_id: str | None = None
    source: Source | None = None


class StatedScheme(Record):
    """The paper's own numerical method. It is checked, and never used."""

    name: str | None = None
    explicit: bool | None = None
    steps: dict[str, float] = {}
    """By axis."""
    source: Source | None = None


class Printed(Record):
    """One equation as the paper prints it, before solving for anything."""

    equation_id: str
    label: str | None = None
    page: int
    latex: str
    lhs: Expression
    rhs: Expression


class Model(Artifact):
    FILE = "model.json"
    family: Family
    axes: list[Axis]
    """In the order of the result's arrays: time first."""
    variables: list[Variable]
    laws: list[Law]
    definitions: list[Definition] = []
    parameters: list[Parameter] = []
    starts: list[Start] = []
    boundaries: list[Boundary] = []
    events: list[Event] = []
    noises: list[Noise] = []
    eigenvalue: str | None = None
    lattice: Lattice | None = None
    optics: Optics | None = None
    aperture: Aperture | None = None
    flow: Flow | None = None
    scenarios: list[Scenario] = []
    stated_scheme: StatedScheme | None = None
    printed: list[Printed] = []
    """The equations that the model was built from."""
    related: list[Printed] = []
    """Other equations in the model's symbols: exact solutions, and formulae for a period or an energy."""

    def values(self) -> dict[str, float]:
        return {p.name: p.value for p in self.parameters if p.value is not None}

    def named(self) -> list[Named]:
        return [*self.axes, *self.variables, *self.parameters, *self.definitions]

    def axis(self, role: str) -> Axis | None:
        return next((axis for axis in self.axes if axis.role == role), None)
