"""Units as UCUM codes: read from print, checked, converted and shown."""

from .printed import read_unit
from .showing import display
from .ucum import Dimension, UnitError, convert, dimension, is_valid, si_unit, to_si

__all__ = ["Dimension", "UnitError", "convert", "dimension", "display", "is_valid", "read_unit", "si_unit", "to_si"]
