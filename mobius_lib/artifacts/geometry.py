"""The parts of a model that equations alone don't carry: a lattice, an optical bench, an aperture, a flow domain."""

from typing import Literal

from .base import Expression, Record


class Lattice(Record):
    """H is the sum of `bond_energy` over neighbouring pairs and `site_energy` over sites, in `s_i` and `s_j`."""

    dimensions: int = 2
    side: Expression
    states: list[float] = [-1.0, 1.0]
    bond_energy: Expression
    site_energy: Expression = "0"
    thermal_energy: Expression
    """k_B T, in terms of the swept axis."""
    periodic: bool = True


class OpticalElement(Record):
    kind: Literal["lens", "mirror", "prism"]
    position: Expression = "0"
    law: Expression
    """Lens, mirror: the reciprocal image distance, in `object_distance`. Prism: the index, in the wavelength axis."""
    apex_angle: Expression | None = None
    refraction: Expression = "asin(index_before*sin(incidence)/index_after)"
    """Prism: the angle of the refracted ray, in these three names."""


class Optics(Record):
    """The axis is the object's distance or the wavelength. The variables are the image distance and the magnification,
    or the index and the deviation; a law for the second replaces the traced value."""

    elements: list[OpticalElement]
    object_distance: Expression | None = None
    object_height: Expression | None = None
    incidence_angle: Expression | None = None


class Aperture(Record):
    """The integral of `transmission*exp(-1j*wavenumber*coordinate)`, which is the one in the model's laws.

    With no law, the variable is its squared modulus, scaled to 1 at its peak.
    """

    coordinate: str
    transmission: Expression
    half_width: Expression
    wavenumber: Expression


class Flow(Record):
    """The axes give the domain. A lid is at the top and an inlet on the left. A step is at x = 0, on the floor."""

    geometry: Literal["cavity", "channel", "step"]
    step_height: Expression | None = None
    speed: Expression
    """The lid's, or the mean over the inlet."""
    parabolic: bool = False
    viscosity: Expression
    pressure_scale: Expression = "1"
    """Turns the kinematic pressure into the paper's."""
