"""A system that the paper may mean, as structure shows it."""

from __future__ import annotations

import copy
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import sympy

from mobius_lib.artifacts.model import Family
from mobius_lib.artifacts.recipe import Settings, System
from mobius_lib.artifacts.statements import Statement

if TYPE_CHECKING:
    from ..compiler.relations import Relation
    from .reading import Reading


@dataclass(eq=False)
class Found:
    """A finder gives the fields down to `marks`. Closing it under its definitions sets the others."""

    laws: list[str]
    """Citations of its governing equations: an id, `eq-7#2` for one relation, or LaTeX. The first anchors its scope."""
    unknowns: list[str]
    axes: list[str]
    """Time, or a map's index, comes first."""
    orders: dict[str, int] = field(default_factory=dict)
    """Each unknown's highest derivative along the first axis; in a map, how many steps back it looks."""
    system: System = field(default_factory=System)
    """Its part of the recipe, which each step of the reader adds its lines to."""
    family: Family = ""
    """That of the solver which is likely to take it."""
    written: list[sympy.Basic] = field(default_factory=list)
    """Its laws with their operators written out, where they have any."""
    posed: float = 0
    """The share of a field's starts and boundaries that the paper states."""
    aside: set[str] = field(default_factory=set)
    """Names that need neither a value nor a definition, such as an eigenvalue or an index."""
    settable: set[str] = field(default_factory=set)
    """`--set` keys that it takes besides its constants, its starts and its axes' limits."""
    unsupported: str | None = None
    """Why no solver takes it, as a clause, where it is plainly a model."""
    complete: Callable[[Found, Reading], None] | None = None
    """Writes what only its finder can read, such as boundaries. It is run for the few best, before their values."""
    problems: list[tuple[Statement, Settings]] = field(default_factory=list)
    """Where the paper poses several for these laws, each one's opening statement and lines. Its own is first."""
    relations: list[Relation] = field(default_factory=list)
    """Of its laws, where not all that they cite are meant."""
    marks: set[str] = field(default_factory=set)
    """What its finder alone can tell the ranking, as the names of features."""

    definitions: list[str] = field(default_factory=list)
    """Citations of the definitions that it rests on."""
    defined: set[str] = field(default_factory=set)
    constants: list[str] = field(default_factory=list)
    """The names that need a value."""
    missing: list[str] = field(default_factory=list)
    """The constants that neither the paper nor the user gives."""
    keys: set[str] = field(default_factory=set)
    """Those of the user's that it takes."""
    claims: dict[str, float] = field(default_factory=dict)
    """By figure, how much shows that the figure runs it. They are set with its experiments."""
    equation_ids: set[str] = field(default_factory=set)
    """Of its laws and its definitions."""
    form: Hashable = None
    """Equal for systems that say the same in different places."""

    def copy(self) -> Found:
        """For a trial. Composing writes into it, and a second time would take those values for its finder's."""
        parts = {name: copy.copy(part) for name, part in vars(self).items()}
        parts["system"] = self.system.model_copy(deep=True)
        return Found(**parts)


def index_of(found: Found) -> str | None:
    """The i of an equation for the i-th of several units."""
    indices = (name[-1] for name in found.orders if name.endswith(("_i", "_j", "_k", "_n")))
    return next((index for index in indices if index not in found.axes), None)
