"""Sparing the reader's search where the user's recipe sets the reader's aside, as an edited copy of it does."""

from collections.abc import Callable

from mobius_lib.artifacts.base import Record
from mobius_lib.artifacts.memo import Memo
from mobius_lib.artifacts.options import Options
from mobius_lib.artifacts.physics import CandidateModel
from mobius_lib.artifacts.recipe import Recipe

from .choosing import Chosen, choose
from .reader.reading import Reading
from .recipe.merging import is_complete


class _Unaided(Record):
    """All that a complete recipe needs of the search: the sources of the lines that it repeats, and the rivals."""

    recipe: Recipe
    rivals: list[CandidateModel]
    warnings: list[str]


def choose_or_recall(reading: Reading, read: Callable[[Options], Reading], memo: Memo) -> Chosen:
    user, options = reading.user, reading.options.model_copy(update={"recipe": None})
    label = f"unaided {options.model_dump_json()}"
    if reading.options.recipe is None:
        chosen = choose(reading)
        if not _has_corrections(user):
            memo(label, _Unaided, lambda: _summary(chosen, reading))
        return chosen
    if _has_corrections(user) or not is_complete(user):
        return choose(reading)
    unaided = memo(label, _Unaided, lambda: _summary(choose(plain := read(options)), plain))
    reading.warnings += unaided.warnings
    return Chosen([], unaided.recipe, recalled=unaided.rivals)


def _has_corrections(user: Recipe) -> bool:
    """Whether it says anything that would steer the search."""
    return user.model_copy(update={"systems": {}, "experiments": {}, "primary": None}) != Recipe()


def _summary(chosen: Chosen, reading: Reading) -> _Unaided:
    return _Unaided(recipe=chosen.recipe, rivals=chosen.rivals(reading), warnings=reading.warnings)
