"""Laying one recipe over another: the user's over the reader's, and an experiment over its system."""

from typing import Any, TypeVar

from mobius_lib.artifacts.base import Record
from mobius_lib.artifacts.recipe import Experiment, Line, Recipe, Settings, System
from mobius_lib.errors import UsageError
from mobius_lib.text.typed import plain_key, read_value

from .curves import with_curves_apart

R = TypeVar("R", bound=Record)


def folded(system: System, experiment: Experiment) -> System:
    """The system as that experiment runs it."""
    added = {
        name: [*getattr(system, name), *getattr(experiment, name)]
        for name in ("events", "stop", "conditions", "doubts")
    }
    values = {"set": _laid_over(experiment.set, system.set), "steady": experiment.steady or system.steady}
    units = _units_replaced(experiment.set, system.set) | system.units
    return system.model_copy(update=added | values | {"units": units})


def is_complete(user: Recipe) -> bool:
    """Whether it spells its systems out, so that the reader's are set aside."""
    return not user.equations and any(system.equations for system in user.systems.values())


def merged(user: Recipe, read: Recipe) -> Recipe:
    """Only systems, experiments and `replace`, with the primary experiment first.

    The user's top-level keys go to the primary experiment. Their values also fill what its system lacks, but never
    change those of another figure. A line that only repeats the reader's keeps the reader's origin and source.
    """
    whole = is_complete(user)
    systems, experiments = ({}, {}) if whole else (dict(read.systems), dict(read.experiments))
    for name, system in user.systems.items():
        systems[name] = _completed(system, read.systems.get(name), whole and bool(system.equations))
        if not systems[name].equations:
            raise UsageError(
                f"The recipe's system `{name}` has no `equations`. List them, or use one of the ids in recipe.yaml."
            )
    for name, experiment in user.experiments.items():
        experiments[name] = _completed(experiment, read.experiments.get(name), whole)
    first = user.primary or (next(iter(user.experiments), None) if whole else read.primary)
    recipe = Recipe(systems=systems, experiments=experiments, replace=read.replace | user.replace, primary=first)
    runs = recipe.runs()
    if user.primary and user.primary not in runs:
        raise UsageError(f"The recipe has no experiment `{user.primary}`. Its experiments are {', '.join(runs)}.")
    if user.figure and user.figure.text in (curves := with_curves_apart(recipe)).experiments.keys() - runs.keys():
        recipe, runs = curves, curves.experiments
    if user.figure:
        recipe.primary = _for_figure(user.figure.text, runs)
    recipe.experiments, recipe.primary = recipe.runs(), None
    if recipe.experiments:
        _correct(recipe, user)
    return recipe


def _for_figure(wanted: str, runs: dict[str, Experiment]) -> str:
    figures = {name: run.figure.text.lower() for name, run in runs.items() if run.figure}
    found = [name for name in runs if name == wanted] + [
        name for name, label in figures.items() if label == wanted.lower()
    ]
    found += [
        name
        for name, label in figures.items()
        if wanted.lower() in (label[:-1] * label[-1].isalpha(), label + wanted[-1].lower() * wanted[-1].isalpha())
    ]
    if not found:
        known = ", ".join(dict.fromkeys(figures.values()))
        others = f"There are some for {known}." if known else "None was found for any figure."
        raise UsageError(f"No experiment is for figure {wanted}. {others} Add one under `experiments` in the recipe.")
    return found[0]


def _correct(recipe: Recipe, user: Recipe) -> None:
    name, primary = next(iter(recipe.experiments.items()))
    if primary.system not in recipe.systems:
        return
    system = recipe.systems[primary.system]
    is_alone = sum(run.system == primary.system for run in recipe.experiments.values()) == 1
    own = {plain_key(key) for key in primary.set}
    stated = {
        plain_key(key) for part in (system, primary) for key, line in part.set.items() if line.origin != "default"
    }
    shared = {key: line for key, line in user.set.items() if is_alone or plain_key(key) not in stated}
    apart = {key: line for key, line in user.set.items() if key not in shared or plain_key(key) in own}
    general = {key: getattr(user, key) for key in System.model_fields if key not in ("equations", "set")}
    corrected = _overlaid(System(**general, set=shared), system)
    corrected.units = _units_replaced(user.set, system.set | primary.set) | corrected.units
    known = {line.text for line in corrected.equations}
    corrected.equations = [
        *corrected.equations,
        *(line for line in user.add if line.text not in known and is_complete(user)),
    ]
    recipe.systems[primary.system] = corrected
    fixed = set(map(plain_key, user.set))
    vary = {key: line for key, line in primary.vary.items() if plain_key(key) not in fixed}
    changes = {"set": _laid_over(apart, primary.set), "vary": _laid_over(user.vary, vary)}
    doubts = [doubt for doubt in primary.doubts if not _is_answered(doubt.remedy, System(**general, set=user.set))]
    recipe.experiments[name] = primary.model_copy(update=changes | {"doubts": doubts})


def _completed(mine: R, theirs: R | None, is_whole: bool) -> R:
    if theirs is None:
        return mine
    restored = _restored(mine, theirs)
    return restored if is_whole else _overlaid(restored, theirs)


def _overlaid(upper: R, lower: R) -> R:
    """Named lines win one by one. Anything else that is said replaces what was there."""
    said = {name: value for name in type(upper).model_fields if (value := getattr(upper, name))}
    named = {name: _laid_over(value, getattr(lower, name)) for name, value in said.items() if isinstance(value, dict)}
    result = lower.model_copy(update=said | named)
    if isinstance(result, Settings) and isinstance(upper, Settings) and not upper.doubts:
        result.doubts = [doubt for doubt in result.doubts if not _is_answered(doubt.remedy, upper)]
    return result


def _is_answered(remedy: str, settings: Settings) -> bool:
    """Whether the user has written the line or the flag that the doubt asks for."""
    keys = [f"{name}:" for name in type(settings).model_fields if name != "set" and getattr(settings, name)]
    keys += [f"{plain_key(key)}{sign}" for key in settings.set for sign in "=:"]
    return any(word.lstrip('"`{').startswith(tuple(keys)) for word in remedy.split())


def _laid_over(upper: dict[str, Line], lower: dict[str, Line]) -> dict[str, Line]:
    """A guess gives way to a stated value, wherever that stands."""
    lines = {plain_key(key): line for key, line in lower.items()}
    for key, line in upper.items():
        if line.origin != "default" or lines.get(plain_key(key), line).origin == "default":
            lines[plain_key(key)] = line
    return lines


def _units_replaced(upper: dict[str, Line], lower: dict[str, Line]) -> dict[str, Line]:
    """The units of the paper's values that the user overrides, which say how to take a bare number."""
    theirs = {plain_key(key) for key, line in upper.items() if line.origin == "user"}
    units = {}
    for key, line in lower.items():
        if plain_key(key) in theirs and line.origin == "paper" and (unit := read_value(key, line.text).unit):
            units[plain_key(key)] = line.model_copy(update={"text": unit})
    return units


def _restored(mine: Any, theirs: Any) -> Any:
    """Writing out one of our guesses confirms it, so that stays the user's."""
    if isinstance(mine, Line):
        is_same = isinstance(theirs, Line) and mine.text == theirs.text and mine.origin in (theirs.origin, "user")
        return theirs if is_same and (theirs.origin == "default") == (mine.origin == "default") else mine
    if isinstance(mine, Record) and isinstance(theirs, Record):
        return mine.model_copy(update={name: _restored(value, getattr(theirs, name)) for name, value in mine})
    if isinstance(mine, dict) and isinstance(theirs, dict):
        return {key: _restored(value, theirs.get(key)) for key, value in mine.items()}
    if isinstance(mine, list) and isinstance(theirs, list):
        return [next((found for other in theirs if (found := _restored(item, other)) != item), item) for item in mine]
    return mine
