"""Which named dimensionless group a stated number is, whether the paper gives it in words or by its symbol."""

import re

from .folder import Json

_SYMBOLS = {
    "Re": "Reynolds", "Pr": "Prandtl", "Ra": "Rayleigh", "Ma": "Mach", "Pe": "Péclet", "Nu": "Nusselt",
    "Fr": "Froude", "We": "Weber", "Kn": "Knudsen", "Gr": "Grashof", "Sc": "Schmidt", "Bi": "Biot", "Ro": "Rossby",
}  # fmt: skip
_NAMES = {name.lower(): name for name in (*_SYMBOLS.values(), "Strouhal", "Stokes", "Courant")} | {"peclet": "Péclet"}
_IN_WORDS = rf"\b({'|'.join(_NAMES)})(?:'s|’s)?[ -]?(?:numbers?|zahl)\b"
_LINK = (
    r"(?:[\s$=<>≈~(,:]|\\(?:approx|sim|simeq|leq?|geq?)\b|\b(?:of|is|was|are|about|around|approximately|roughly|near"
    r"|above|below|up|to|from|between|less|greater|higher|lower|than|equal|equals|set|fixed|at|in|the|range)\b)*"
)


def group_of(claim: Json) -> str | None:
    if claim.get("unit_ucum", "1") != "1":
        return None
    symbol, digits = claim.get("symbol") or "", re.escape(claim.get("value_printed") or "")
    said = re.search(_IN_WORDS, claim.get("name") or "", re.IGNORECASE)
    if not said and not symbol and digits and re.search(_IN_WORDS, claim["source_quote"], re.IGNORECASE):
        said = re.search(rf"{_IN_WORDS}{_LINK}{digits}(?![0-9])", claim["source_quote"], re.IGNORECASE)
    name = _NAMES[said[1].lower()] if said else _SYMBOLS.get(symbol.partition("_")[0])
    return name and f"{name} number"
