"""What a comparison knows of the experiment and its paper, and why a difference may be nobody's mistake."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np
import sympy

from mobius_lib.artifacts.model import Model
from mobius_lib.artifacts.paper import Figure
from mobius_lib.families import solver_for, traits_of
from mobius_lib.families.titles import constants
from mobius_lib.maths.plain import evaluate, from_text
from mobius_lib.runner import Outcome

from ..reproduction.reported import Report
from .series import Plottable

_TOO_COARSE = 0.02
_OTHER_SOURCE = re.compile(
    r"measur|experiment|\bdata\b|observ|\bfit|error|residual|euler|approximat|linearis|lineariz|ref\.|et al|schematic",
    re.IGNORECASE,
)


@dataclass
class Setting:
    model: Model
    base: Plottable
    simulate: Callable[[list[dict[str, float]]], list[Outcome]]
    report: Report | None = None
    is_in_doubt: bool = False
    """The reading of the paper leaves a question open."""
    is_primary: bool = True

    def outcomes(self, asked: list[dict[str, float]], most: int) -> Iterator[tuple[dict[str, float], Outcome]]:
        """Without the runs that fail."""
        if traits_of(self.model).mesh and not (self.is_primary or self.model.figure_id):
            return  # Each such case of a field would repeat the same slow runs of the figures' values.
        asked = asked[:most]
        for values, outcome in zip(asked, self.simulate(asked) if asked else [], strict=True):
            if not outcome.error and outcome.metrics.get("error", 0) < _TOO_COARSE:
                yield values, outcome

    def rerun(self, asked: list[dict[str, float]]) -> Iterator[tuple[dict[str, float], Plottable]]:
        """As many as the solver can afford."""
        for values, outcome in self.outcomes(asked, solver_for(self.model).checks.figure_runs):
            yield values, Plottable(self.model, outcome.arrays, outcome.dims, values)

    @cached_property
    def constants(self) -> dict[str, float]:
        return constants(self.model) | self.base.values

    @cached_property
    def starts(self) -> dict[str, float]:
        """Without our guesses, which a figure may settle."""
        known = (start for start in self.model.starts if start.origin != "default")
        values = {s.variable + "'" * s.order + "(0)": evaluate(s.value, self.constants) for s in known}
        return {key: value for key, value in values.items() if value is not None}

    def runs_with(self, stated: Mapping[str, float], starts: Mapping[str, float] | None = None) -> bool:
        """To every digit that is stated, as the last may be what two figures differ in."""
        own = {**(starts or {}), **self.constants}
        digits = {name: max(len(Decimal(f"{value:.8g}").as_tuple().digits), 3) for name, value in stated.items()}
        return all(
            math.isclose(value, float(f"{own.get(name, value):.{digits[name]}g}"), rel_tol=1e-6)
            for name, value in stated.items()
        )

    @property
    def _origins(self) -> list[str]:
        model = self.model
        return [part.origin for parts in (model.parameters, model.starts, model.boundaries) for part in parts]

    @property
    def has_guesses(self) -> bool:
        return "default" in self._origins

    def doubt(self, figure: Figure, legend: str = "") -> str:
        if self.has_guesses:
            return "The paper doesn't state every value, start and boundary"
        if "user" in self._origins:
            return "Some values are yours and may not be the figure's"
        if self.is_in_doubt:
            return "Our reading of the paper leaves a question open"
        if _OTHER_SOURCE.search(f"{figure.caption} {legend}"):
            return "It may show measurements or another method"
        return "Random runs differ" if traits_of(self.model).random else ""

    def unpinned(self) -> str:
        """A long paper has room for values and variants that we haven't tied to the figure."""
        is_long = self.report is not None and not self.report.is_short
        return "The figure may rest on values or a variant of the model that we haven't read" if is_long else ""

    def is_captioned(self, name: str, figure: Figure) -> bool:
        ours = self.model.values()[name]
        return any(
            number.block.figure_id == figure.id and np.isclose([number.si, number.claim.value], ours, 1e-6, 0).any()
            for number in (self.report.by_symbol.get(name, []) if self.report else [])
        )

    def rival_values(self) -> list[tuple[str, float, str]]:
        """The other values that the paper gives our constants, and where."""
        found: dict[tuple[str, float], str] = {}
        for parameter in self.model.parameters if self.report and not self.model.sweeps else []:
            for number in self.report.by_symbol.get(parameter.name, []) if self.report else []:
                value = number.si if parameter.unit not in (None, "1") else number.claim.value
                if parameter.value is not None and not np.isclose(value, parameter.value, 1e-3, 0):
                    place = "the table" if number.block.kind == "table" else "the text"
                    found.setdefault((parameter.name, value), f"{place} on page {number.claim.page}")
        return [(name, value, where) for (name, value), where in found.items()]


def may_be_chaotic(model: Model) -> bool:
    """A flow needs three dimensions for it, of which a drive is one."""
    time = model.axis("time")
    expressions = [*(law.rhs for law in model.laws), *(definition.expression for definition in model.definitions)]
    driven = time is not None and any(
        time.name in map(str, call.free_symbols)
        for text in expressions
        for call in from_text(text).atoms(sympy.sin, sympy.cos)
    )
    traits = traits_of(model)
    has_room = traits.stepped or (traits.evolves and not traits.phase_space)
    return has_room or sum(variable.order for variable in model.variables) + driven > 2
