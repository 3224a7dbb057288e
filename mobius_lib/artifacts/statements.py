"""What a paper says, as typed statements on a tree of scopes.

A scope is a path from the paper down to a sentence, as in `sec-3/sec-4/para-12/2`, `sec-3/fig-2/0` or
`sec-3/table-1/row-4`. A figure or table stands in the section that first cites it, wherever it is printed.
"""

from functools import cached_property, lru_cache
from typing import Literal

from .base import Artifact, Record, Source
from .paper import BlockKind

Stance = Literal["asserted", "denied", "hypothetical", "superseded", "cited"]
"""`cited` is another work's."""


class Reference(Record):
    """A mention of one of this paper's figures or tables, or in a caption the mark of a panel."""

    label: str
    """`2`, `2a` or `Table 1`."""
    start: int
    end: int
    is_loan: bool = False
    """Values are taken from it, as in "other parameters as in Fig. 2"."""


class Clause(Record):
    start: int
    end: int
    stance: Stance


class Sentence(Record):
    """With its displays in place as `$$...$$`. A table's row, a legend and a listing each count as one."""

    order: int
    scope: str
    kind: BlockKind
    section: str = ""
    text: str
    source: Source
    figure: str | None = None
    """The figure or table that it is part of."""
    references: list[Reference] = []
    equations: list[str] = []
    """The ids of those that it cites by number."""
    unasserted: list[Clause] = []

    def stance_at(self, position: int) -> Stance:
        return next((part.stance for part in self.unasserted if part.start <= position < part.end), "asserted")


class Statement(Record):
    """It was read from `text[start:end]` of the sentence whose `order` it has."""

    order: int
    start: int
    end: int
    scope: str
    stance: Stance = "asserted"
    source: Source
    figures: list[str] = []
    """The figures, panels or tables that it is said of. With none, it holds throughout its scope."""


class Formula(Statement):
    """A display, or inline maths that holds a relation."""

    equation_id: str
    """As in `paper.json`, or one of its own where that doesn't list it."""
    latex: str
    display: bool
    unit: str | None = None
    """One that is printed after the closing dollar sign."""


class Assignment(Statement):
    """A number, with the name that it is given to or the words for what it measures."""

    name: str | None = None
    """As `--set` takes it."""
    called: str = ""
    value: float
    unit: str = "1"
    """In UCUM. A difference of temperature is in kelvin."""
    upper: float | None = None
    """The far end of a range."""
    relation: Literal["=", "~", "<", "<=", ">", ">=", "range"] = "="
    role: Literal["parameter", "measurement", "result"] = "parameter"
    is_adopted: bool = False
    """The paper says that it works with this value."""
    is_initial: bool = False
    """It stands in a clause about the start."""
    is_case: bool = False
    """It is one of several that are tried, as in "for k = 2" and "k = 1, 2 and 3"."""
    is_later: bool = False
    """It holds only after an event."""
    case: str = ""
    """The heading of its row or column, where a table lists several runs; or its curve's style."""
    times: str | None = None
    """The symbol that it is a multiple of, as in "b is twice a"."""
    derivation: str = ""
    """How it follows from the number that is printed, where it is not that number."""


class Gloss(Statement):
    name: str
    phrase: str
    is_definition: bool
    """True for "m is the mass", false for "the mass m"."""


class Condition(Statement):
    """A start that is given in words, or by numbers with no name."""

    kind: Literal["rest", "origin", "equilibrium", "empty", "zero", "point", "measure", "level", "heading"]
    values: list[str] = []
    """As `--set` takes them: a point's coordinates, one measure, or the share of a level that `called` names."""
    unit: str = "1"
    called: str = ""
    words: str = ""
    """Those around it."""
    is_cued: bool = True
    """False where nothing says that the measure is a start."""
    direction: Literal["up", "down", "left", "right", "inward", "level", "from-level", "from-upright"] | None = None


class Draw(Statement):
    """Values that are drawn at random."""

    names: list[str]
    called: str
    """The words that lead up to it."""
    distribution: str
    """As `--set` takes it."""
    is_initial: bool


class Extent(Statement):
    """How far a run goes, or the axis of a plot of it, or a moment at which it may start."""

    kind: Literal["limits", "duration", "steps", "periods", "plot", "moment"]
    axis: str | None = None
    first: str | None = None
    last: str
    """As `--set` takes it. Of steps and periods, their number."""
    of: str = ""
    """The size of a step; or the word or symbol that is counted, such as "periods" or "tau"."""
    is_run: bool = True
    """False where the words don't say that it is the run's."""
    is_window: bool = True
    """False where the run is said to be solved from `first`, and not just shown from there."""


class Event(Statement):
    """Something that happens during a run. One that wasn't understood has only its words."""

    kind: Literal["impact", "switch", "reset", "stop"]
    time: str | None = None
    every: str | None = None
    when: str | None = None
    """A condition in plain maths, such as `y = 0` or `V >= V_t`."""
    subject: str = ""
    """The symbol that changes, or the words for it."""
    factor: str | None = None
    """What the subject is multiplied by."""
    step: str | None = None
    """What is added to it."""
    then: dict[str, str] = {}
    """New values by name. The empty name stands for the subject."""
    is_hinted: bool = False
    """No verb of change shows that it is an event."""


class Variation(Statement):
    """How a figure's run differs from the paper's usual one, where no number says so."""

    subject: str
    """A symbol, or the words for it."""
    factor: float
    """What its usual value is multiplied by: 0 for "without"."""
    is_compared: bool = False
    """The figure shows the usual run too."""


class DrawnStart(Record):
    """The first point of a plotted curve."""

    legend: str = ""
    at: float
    value: str
    """As `--set` takes it."""


class Observation(Statement):
    """What a figure is said to show."""

    kind: Literal["curve", "phase", "field", "spectrum", "section", "bifurcation", "histogram", "diagram"]
    shown: list[str] = []
    against: str | None = None
    """Each is a symbol, or the words for a quantity."""
    is_family: bool = False
    """It is said to show several values of something."""
    varied: str | None = None
    """The symbol that it is said to show several values of."""
    starts: list[DrawnStart] = []
    logarithmic: list[str] = []
    """`x`, `y` or both."""


EdgeKind = Literal[
    "formula", "periodic", "absorbing", "open", "robin", "simply-supported", "clamped", "no-flux", "neumann",
    "reflecting", "fixed", "held", "dirichlet",
]  # fmt: skip
"""`fixed` is at zero unless a value is given, and `held` needs one. Of several in one clause, the first counts."""
SettingKind = Literal[
    "one-dimension", "two-dimensions", "cylindrical", "steady", "bound-states", "scattering", "normalised", "spectral",
    "half-filled",
]  # fmt: skip


class Edge(Statement):
    """What holds at a field's boundary, where it takes words to say what or where."""

    kind: EdgeKind
    places: list[str]
    """`x=0`; `=2 m` on whichever axis; `left`, `right`, `top`, `bottom`, `sides`, `centre`, `surface`, `others`,
    `both`, or `everywhere` where no place is named."""
    value: str | None = None
    """As `--set` takes it."""
    latex: str = ""
    unit: str = "1"
    is_aside: bool = False
    """The sentence only mentions a possibility."""


class Region(Statement):
    """A stretch of space. Of a `size`, the paper doesn't say where it starts."""

    role: Literal["domain", "range", "size", "picture", "piece"]
    axes: list[str] = []
    """Empty where none is named."""
    limits: list[tuple[str, str]]
    """For each axis, as `--set` takes them."""


class Profile(Statement):
    """A field's initial shape: a formula that the words call initial, or a shape in words."""

    kind: Literal["formula", "rate", "uniform", "rest", "triangle", "top-hat", "gaussian", "point", "random", "unread"]
    values: dict[str, str] = {}
    """Those that are given, of `level`, `height`, `place`, `width`, `low` and `high`."""
    latex: str = ""
    unit: str = "1"


class Pieces(Statement):
    """A function of place that a sentence gives stretch by stretch."""

    pieces: list[tuple[str, str, list[str]]]
    """Each one's equation and unit, and the LaTeX of the stretches where it holds: none for "otherwise"."""
    rest: str | None = None
    """The LaTeX of the value that the words give it elsewhere."""


class Setting(Statement):
    """Words for the kind of problem that is posed for a field."""

    kind: SettingKind


class Statements(Artifact):
    FILE = "statements.json"
    sentences: list[Sentence] = []
    formulae: list[Formula] = []
    assignments: list[Assignment] = []
    glosses: list[Gloss] = []
    conditions: list[Condition] = []
    draws: list[Draw] = []
    extents: list[Extent] = []
    events: list[Event] = []
    variations: list[Variation] = []
    observations: list[Observation] = []
    edges: list[Edge] = []
    regions: list[Region] = []
    profiles: list[Profile] = []
    pieces: list[Pieces] = []
    settings: list[Setting] = []

    @cached_property
    def by_equation(self) -> dict[str, Formula]:
        return {formula.equation_id: formula for formula in self.formulae}

    @cached_property
    def _by_order(self) -> dict[int, list[Assignment]]:
        by_order: dict[int, list[Assignment]] = {}
        for assignment in self.assignments:
            by_order.setdefault(assignment.order, []).append(assignment)
        return by_order

    @cached_property
    def at_points(self) -> list[Assignment]:
        """Those with an argument other than 0, as in x(1) = 2."""
        return [value for value in self.assignments if "(" in (name := value.name or "") and "(0)" not in name]

    def values_in(self, order: int) -> list[Assignment]:
        """Those of one sentence, or of one row of a table."""
        return self._by_order.get(order, [])

    def sentence(self, statement: Statement) -> Sentence:
        return self.sentences[statement.order]

    def lead_in(self, statement: Statement) -> str:
        """Its sentence, up to where it begins."""
        return self.sentence(statement).text[: statement.start]

    def citations(self, equation_id: str) -> list[Sentence]:
        return [sentence for sentence in self.sentences if equation_id in sentence.equations]

    def within(self, scope: str) -> list[Sentence]:
        return [sentence for sentence in self.sentences if encloses(scope, sentence.scope)]


def encloses(outer: str, inner: str) -> bool:
    """The paper's own scope is empty."""
    return not outer or f"{inner}/".startswith(f"{outer}/")


def paragraph_of(scope: str) -> str:
    """The paragraph, figure or table that a sentence stands in."""
    return scope.rpartition("/")[0]


@lru_cache(maxsize=65536)
def section_of(scope: str, depth: int | None = None) -> str:
    """The innermost section, or with a depth of 1 the outermost."""
    return "/".join([step for step in scope.split("/") if step.startswith("sec-")][:depth])


@lru_cache(maxsize=65536)
def distance(scope: str, other: str) -> int:
    """Between sentences: 0 the same, 1 in one paragraph, 2 in one section, 3 under one heading, 4 in the paper."""
    if scope == other:
        return 0
    if paragraph_of(scope) == paragraph_of(other):
        return 1
    if section_of(scope) == section_of(other):
        return 2
    return 3 if section_of(scope, 1) == section_of(other, 1) else 4
