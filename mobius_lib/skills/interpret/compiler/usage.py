"""What the laws, and the names that are set, show of a notation that the grammar can't settle alone."""

import re
from collections.abc import Collection
from dataclasses import replace

from mobius_lib.maths.latex import Context
from mobius_lib.maths.latex.context import axis_letters

from .respelling import plain_name

_NAME = r"(\\[a-zA-Z]+|[a-zA-Z])(?:_\{((?:[^{}]|\{[^{}]*\})*)\}|_(\w))?"
_D = r"(?:d|\\partial|\\mathrm\{d\}) ?"
_RATED = re.compile(rf"(?:\\d?dot(?:\{{| |(?=\\))|\\frac\{{{_D}(?:\^\{{2\}})?|\\partial_\{{?t\}}? ?){_NAME}")
_PRIMED_AND_RATED = re.compile(rf"\\frac\{{{_D}(?:\^\{{2\}})?{_NAME}'\}}\{{{_D}(?:t|\\tau)")
_PRIMED = re.compile(rf"{_NAME}'+(?![(']|\\left)")
_PRIMED_AND_DEFINED = re.compile(rf"{_NAME}'\\equiv(?! ?\\frac\{{{_D}| ?d| ?\\partial)")
_DELAYED = re.compile(rf"{_NAME}(?:\\left)?[(\[]t ?- ?(t(?!_\{{?(?:\\\w+\{{)?(?:[dD]|lag)))?")
_RATED_SUM = re.compile(rf"\\frac\{{{_D}\}}\{{{_D}t\}}(?:\\left)?[(\[]{_NAME}")
_PRIMED_LAW = re.compile(rf"{_NAME}'+(?:\(t\))? ?=")
_STARRED_FUNCTION = re.compile(rf"^{_NAME}\^\{{?(?:\*|\\ast)\}}?\([xyzr]\) ?=")
_DEFINED = re.compile(rf"{_NAME} ?= ?(?![-\d.]+(?:\\|$|,))")
_RAISED = re.compile(rf"{_NAME}\^(?:\{{([A-Za-z])\}}|([A-Za-z]))")
_BEFORE_A_STAR = re.compile(rf"{_NAME} ?(?:\*|\\ast)")
_STEPPED = re.compile(r"_\{t[-+]\d")
_ACTIVATIONS = frozenset(["ReLU", "sigmoid"])


def rated_in(*latexes: str) -> set[str]:
    return {plain_name(*found) for latex in latexes for found in _RATED.findall(latex)}


def with_usage(context: Context, latexes: Collection[str], keys: Collection[str]) -> Context:
    """`keys` are those of `set`."""
    names = {key.partition("(")[0] for key in keys}
    valued, delayed = {key for key in keys if "(" not in key and f"{key}(0)" not in keys}, _delayed(latexes)
    called = {f"{plain_name(*found)}_star" for latex in latexes for found in _STARRED_FUNCTION.findall(latex)}
    called |= {key.partition("(")[0] for key in keys if re.fullmatch(r"\w+_star\([xyzr]\)", key)}
    starred = {plain_name(*found) for latex in latexes for found in _BEFORE_A_STAR.findall(latex)}
    kernels = {(name, "x") for name in starred if f"{name}(x)" in keys}
    rated = rated_in(*latexes)
    lawless = {key.removesuffix("(0)") for key in keys if key.endswith("(0)")} - rated
    return replace(
        context,
        primed=(context.primed - lawless) | _primed(context, latexes, names),
        partials=context.partials | _subscripted_rates(latexes, lawless, names),
        raised=(context.raised - valued) | _raised(latexes, names),
        imaginary=context.imaginary - valued,
        symbols=(context.symbols | (names & {"Delta"})) - _ACTIVATIONS,
        increments=context.increments | {name for name in names if name.startswith(("Delta_", "delta_"))},
        defined=context.defined | called,
        functions=context.functions | _ACTIVATIONS | delayed | called,
        arguments=context.arguments | {(name, "t") for name in delayed} | kernels,
    )


def _subscripted_rates(
    latexes: Collection[str], lawless: Collection[str], names: Collection[str]
) -> set[tuple[str, str]]:
    """The t of x_t beside a plain x, where x is started and nothing else gives its rate. Each with its x."""
    found = set()
    for latex in latexes if lawless and not any(_STEPPED.search(latex) for latex in latexes) else ():
        spelt = [(plain_name(stem), plain_name("", *scripts)) for stem, *scripts in re.findall(_NAME, latex)]
        for stem, script in spelt:
            axes = axis_letters(script)
            is_a_rate = axes == ["t"] or (len(axes) > 1 and len(set(axes)) == 1)
            if is_a_rate and stem in lawless and (stem, "") in spelt and f"{stem}_{script}" not in names:
                found |= {(stem, axes[0])} if "'" not in latex else set()
    return found


def _delayed(latexes: Collection[str]) -> set[str]:
    """The x_j of x_j(t - tau), in a law for x_i; and the R of R(t - tau), where R has a formula or a law.

    v(t - t_0) is rather a product.
    """
    defined = {plain_name(*found) for latex in latexes for found in _DEFINED.findall(latex)}
    defined |= {
        plain_name(*found)
        for latex in latexes
        for law in (_RATED, _RATED_SUM, _PRIMED_LAW)
        for found in law.findall(latex)
    }
    stems = {name[:-2] for name in defined if name.endswith(("_i", "_j", "_k"))} | rated_in(*latexes)
    defined |= {f"{stem}_{index}" for stem in stems for index in "ijk123456789"}
    return {
        name
        for latex in latexes
        for *found, since in _DELAYED.findall(latex)
        for name in [plain_name(*found)]
        if found[0] in {rated[0] for rated in _RATED.findall(latex)} or (name in defined and not since)
    }


def _primed(context: Context, latexes: Collection[str], names: Collection[str]) -> set[str]:
    """The x' of dx'/dt, and in such a law the k' of a constant."""
    rows = [row for latex in latexes if "'" in latex for row in latex.split("\\\\")]
    scaled = {plain_name(*found) for row in rows for found in _PRIMED_AND_RATED.findall(row)}
    laws = (row for row in rows if _RATED.search(row.partition("=")[0]))
    primed = {plain_name(*found) for law in laws for found in _PRIMED.findall(law)}
    scaled |= {plain_name(*found) for row in rows for found in _PRIMED_AND_DEFINED.findall(row)} - context.functions
    if not primed:
        return scaled
    varying = {plain_name(*found) for latex in latexes for found in (*_RATED.findall(latex), *_DEFINED.findall(latex))}
    return scaled | {name for name in primed if name not in varying | context.functions or f"{name}_prime" in names}


def _raised(latexes: Collection[str], names: Collection[str]) -> set[str]:
    """The A of k_on^A, where that whole is set, or where the paper gives it a number and A is no usual exponent."""
    letters = set()
    for latex in (latex for latex in latexes if "^" in latex):
        for found in _RAISED.finditer(latex):
            letter, is_subscripted = found[4] or found[5], bool(found[2] or found[3])
            is_valued = (
                is_subscripted
                and not found.start()
                and re.match(r" ?= ?[-\d.]+(?![\d.]*[-+/a-zA-Z])", latex[found.end() :])
            )
            if plain_name(*found.groups("")) in names or (is_valued and letter not in "nmpqhkTt"):
                letters.add(letter)
    return letters
