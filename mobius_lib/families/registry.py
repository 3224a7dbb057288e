"""The list of families."""

from dataclasses import replace
from functools import cache
from importlib import import_module

from mobius_lib.artifacts.model import Model

from .family import Family, Unsupported
from .shapes import is_plain
from .traits import Traits

FOLDERS = (
    "flow",
    "lattice",
    "rays",
    "matrix_eigen",
    "eigen",
    "iterated_map",
    "closed_form",
    "bvp",
    "pde",
    "delay",
    "sde",
    "ode",
)
"""The first that accepts a model takes it, so the more particular come first."""

FAMILIES: dict[str, Family] = {
    module.FAMILY.name: module.FAMILY for module in (import_module(f".{folder}", __package__) for folder in FOLDERS)
}


def family_of(model: Model) -> str:
    """The name of the family that takes a model of this shape, whatever its `family` says now."""
    for name, candidate in FAMILIES.items():
        if candidate.accepts(model):
            return name
    axes = ", ".join(axis.name for axis in model.axes) or "no axis"
    raise Unsupported(f"no solver takes equations of this kind along {axes}")


def solver_for(model: Model) -> Family:
    name = model.family or family_of(model)
    if name not in FAMILIES:
        raise Unsupported(f"there is no solver for the {name} family; there are {', '.join(FAMILIES)}")
    return FAMILIES[name]


_narrowed = cache(replace)


def traits_of(model: Model) -> Traits:
    traits = solver_for(model).traits
    return _narrowed(
        traits,
        evolves=traits.evolves and bool(model.axis("time") or model.axis("index")),
        array=model.axis("unit") is not None,
        phase_space=traits.phase_space and is_plain(model),
    )
