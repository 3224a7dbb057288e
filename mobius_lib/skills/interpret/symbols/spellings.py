"""The ways in which one paper writes one name."""

import re

from mobius_lib.maths.latex.vocabulary import GREEK

_INITIAL_MARKS = ("0", "i", "in", "init", "ini", "initial", "start", "c")
_IN_CODE = {name[:size]: name for name in sorted(GREEK) for size in range(3, len(name))} | {
    "lmbda": "lambda", "lamda": "lambda", "lmbd": "lambda", "lmb": "lambda",
}  # fmt: skip
_RUN_TOGETHER = re.compile(rf"({'|'.join(sorted(GREEK, key=lambda name: (-len(name), name)))}|.)(.*)")
_ACCENTS = ("bar", "hat", "tilde")
_SETS_APART = re.compile(
    r"\d+|[oxyz]|max|min|end|final|init\w*|start|crit\w*|c|cr|eq|eff|tot\w*|th|star|prime|d*dot|infty"
)
"""Subscripts that make another quantity of a letter."""
_OF_AN_INPUT = ("app", "ext", "inj", "stim")
_INTERCHANGED = ({"omega", "w"}, {"nu", "v"}, {"rho", "p"}, {"kappa", "k"}, {"E", "V"})


def spelling_key(name: str) -> str:
    """Equal for spellings between which papers drift: `r_cm` and `r_c_m`, `mu_0` and `mu_o`, `E_L` and `EL`."""
    base, subscript = _parts(name)
    return f"{base}_{'0' if subscript in ('o', 'O') else subscript.lower()}"


def _parts(name: str) -> tuple[str, str]:
    """Code runs a subscript on, and cuts a Greek name short."""
    head, _, subscript = name.partition("_")
    parts = _RUN_TOGETHER.fullmatch(_IN_CODE.get(head, head))
    return (parts[1], parts[2] + subscript.replace("_", "")) if parts else (head, subscript)


def resemblance(name: str, other: str) -> int:
    """How readily a careless author writes one for the other: 0 for never, and 3 for a mere accent."""
    (base, mark), (other_base, other_mark) = (_parts(_unaccented(spelling)) for spelling in (name, other))
    mark, other_mark = mark.lower(), other_mark.lower()
    if mark == other_mark:
        is_interchanged = bool(mark) and {base, other_base} in _INTERCHANGED
        return 3 if base == other_base else 2 if base.lower() == other_base.lower() else int(is_interchanged)
    shorter, longer = sorted((mark, other_mark), key=len)
    is_a_subscript = "_" in (name if mark == longer else other) or longer in _OF_AN_INPUT
    if base != other_base or not is_a_subscript or _SETS_APART.fullmatch(longer):
        return 0
    if shorter and not longer.startswith(shorter):
        return int(shorter.isalpha() and longer.isalpha() and len(longer) > 2 and not _SETS_APART.fullmatch(shorter))
    return 2 if shorter else 1


def _unaccented(name: str) -> str:
    return "_".join(part for part in name.split("_") if part not in _ACCENTS)


def generic_spellings(name: str) -> list[str]:
    """Those that stand for several at once: `m_i` and `m_{1,2}` for `m_1`."""
    if (pair := re.fullmatch(r"(\w+)_(\d)(\d)", name)) and "0" not in pair[3]:
        return [f"{pair[1]}_{'ii' if pair[2] == pair[3] else 'ij'}"]
    indexed = re.fullmatch(r"(\w+)_(\d)('*\(0\))?", name)
    if indexed is None:
        return []
    indices = ["i", "j", "k", *["12"] * (indexed[2] in "12")]
    return [f"{indexed[1]}_{index}{indexed[3] or ''}" for index in indices]


def rate_spellings(name: str, order: int) -> list[str]:
    """`x`, or for its rate `x'`, `x_dot` and `x_prime`."""
    if order == 0:
        return [name]
    base, mark, subscript = name.partition("_")
    dots = "d" * (order - 1) + "dot"
    return list(
        dict.fromkeys(
            [name + "'" * order, f"{base}_{dots}{mark}{subscript}", f"{name}_{dots}", name + "_prime" * order]
        )
    )


def initial_spellings(name: str, order: int) -> list[str]:
    """`x_0` and `x_init`; for `x_1`, `x_10` too; for `v_x`, `v_0x`."""
    base, _, subscript = name.partition("_")
    marked = [f"{name}_{mark}" for mark in _INITIAL_MARKS]
    if subscript in _ACCENTS:
        marked += [f"{base}_{mark}" for mark in _INITIAL_MARKS[1:]]
    elif subscript:
        marked += [f"{name}0", f"{base}_0{subscript}"]
    return [spelling for mark in marked for spelling in rate_spellings(mark, order)]
