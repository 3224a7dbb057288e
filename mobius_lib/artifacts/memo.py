"""How a stage keeps a part of its work that holds whatever the user's options are."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from .base import Record

R = TypeVar("R", bound=Record)


class Memo(Protocol):
    def __call__(self, label: str, kind: type[R], make: Callable[[], R]) -> R:
        """What `make` gives, or gave in an earlier run. The label must hold every option that shapes it."""


def no_memo(label: str, kind: type[R], make: Callable[[], R]) -> R:
    return make()
