"""dy/dt = f(t, y(t), y(t - tau_1), y(t - tau_2), ...), with a history."""

from pathlib import Path

from ..family import Checks, Family, Presentation
from ..shapes import roles
from ..traits import Traits
from .balance import balance
from .emit import SCHEMES, emit
from .lags import looks_back, time_scale
from .page import live

FAMILY = Family(
    name="delay",
    folder=Path(__file__).parent,
    accepts=lambda model: roles(model) == ["time"] and looks_back(model),
    emit=emit,
    schemes=SCHEMES,
    traits=Traits(evolves=True, lumped=True, obeys_laws=True),
    checks=Checks(conservation=balance),
    presentation=Presentation(
        method="the method of steps, from the history",
        narration="The course of {variables} along {axes}, integrated from {equations}, which looks back in time.",
        primitive="particle",
        live=live,
    ),
    time_scale=time_scale,
)
