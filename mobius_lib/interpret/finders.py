"""Each finder takes a `Reading` and gives the candidates of its kind."""

from collections.abc import Callable, Iterable

from . import formulae, maps, mechanics, odes
from .candidates import Candidate
from .fields import finder as fields
from .reading import Reading

FINDERS: list[Callable[[Reading], Iterable[Candidate]]] = [
    odes.find,
    mechanics.find,
    maps.find,
    formulae.find,
    fields.find,
]
