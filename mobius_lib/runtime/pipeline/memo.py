"""The parts of a stage's work that are kept in the store, under a key that leaves out the user's options."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mobius_lib.hashing import key_of
from mobius_lib.runtime.store import Store

if TYPE_CHECKING:
    from mobius_lib.artifacts.memo import R


@dataclass(frozen=True)
class StoredMemo:
    store: Store
    key: str
    maker: dict[str, Any]
    """The stage and its fingerprint, by which `mobius store prune` knows what is current."""

    def __call__(self, label: str, kind: "type[R]", make: "Callable[[], R]") -> "R":
        key = key_of(self.key, label)
        if (result := self.store.recall(key)) and (data := self.store.get(result["files"]["part"])):
            return kind.model_validate_json(data)
        made = make()
        # Only what comes back the same is kept, or a run would depend on those before it.
        with suppress(ValueError):
            if kind.model_validate_json(text := made.model_dump_json()) == made:
                self.store.remember(key, self.maker | {"files": {"part": self.store.put(text.encode())}})
        return made
