"""One stage on one paper, as bytes in and bytes out, so that any process on any machine can do it."""

import json
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib import import_module
from inspect import signature
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, Literal

from mobius_lib.errors import EnvironmentFailure, MobiusError, UsageError
from mobius_lib.prompts import BASE_VERSION, Skill
from mobius_lib.runtime.store import Store
from mobius_lib.runtime.store.replies import Replies

from .declaration import ARTIFACT_FILES, ARTIFACTS, REPLIES, USAGE, Stage
from .fingerprint import Fingerprint, fingerprint
from .memo import StoredMemo

if TYPE_CHECKING:
    from mobius_lib.artifacts.base import Output

_OF_THE_PAPER = ("paper", "text", "claims", "plots", "pictures")
"""Large, and read by several stages of every experiment, so they share one copy. No stage may change it."""


@dataclass(frozen=True)
class Call:
    stage: Stage
    paper_sha256: str
    pdf: bytes | None
    options: dict[str, Any]
    skill: Skill
    upstream: dict[str, bytes]
    refine: bool = False
    dry_run: bool = False
    replies: dict[str, bytes] = field(default_factory=dict)
    store_root: Path | None = None
    """None on another machine, which keeps its replies in a store of its own."""
    expected: Fingerprint | None = None
    """Set for another machine, whose installation may differ."""
    memo: StoredMemo | None = None
    """None on another machine."""


@dataclass(frozen=True)
class Made:
    files: dict[str, bytes]
    memoisable: bool = True


@dataclass(frozen=True)
class Failure:
    cause: Literal["input", "usage", "environment", "bug"]
    reason: str
    trace: str = ""


def perform(call: Call) -> Made | Failure:
    name = call.stage.name
    if call.expected and call.expected.code != fingerprint(call.stage).code:
        return Failure(
            "environment", f"A worker's Mobius differs from this one in {name}. Install the same one on both."
        )
    try:
        made = _perform(call)
    except UsageError as error:
        return Failure("usage", str(error))
    except EnvironmentFailure as error:
        return Failure("environment", str(error))
    except MobiusError as error:
        return Failure("input", str(error))
    except MemoryError:
        raise
    except Exception as error:
        edited = call.skill.version != BASE_VERSION
        hint = f" Check that prompt version {call.skill.version} keeps the built-in files' form." if edited else ""
        what = " ".join(f"{type(error).__name__}: {error}".split())[:300]
        return Failure("bug", f"Mobius broke in {name} ({what}).{hint}", traceback.format_exc())
    same_libraries = call.expected is None or call.expected == fingerprint(call.stage)
    return Made(made.files, made.memoisable and same_libraries and not call.dry_run)


def _perform(call: Call) -> Made:
    name = call.stage.name
    output = _invoke(import_module(f"mobius_lib.skills.{name}.stage").run, call)
    records: dict[str, bytes] = {}
    if call.refine:
        output, records = _refine(call, output)
    files = {artifact.FILE: artifact.to_bytes() for artifact in output.artifacts} | output.files | records
    for path in map(PurePosixPath, files):
        if path.is_absolute() or ".." in path.parts or not path.parts:
            raise ValueError(f"the file {str(path)!r} would lie outside the paper's folder")
    return Made(dict(sorted(files.items())), output.memoisable)


def _refine(call: Call, offline: "Output") -> tuple["Output", dict[str, bytes]]:
    name = call.stage.name
    replies = Replies(Store(call.store_root), call.paper_sha256, call.replies)
    earlier = [json.loads(data) for path, data in call.upstream.items() if path.startswith(USAGE)]
    client = import_module("mobius_lib.runtime.client").Client(
        options=_argument("options", call),
        skill=call.skill,
        replies=replies,
        earlier_usage=earlier,
        dry_run=call.dry_run,
    )
    output = _invoke(import_module(f"mobius_lib.skills.{name}.claude").refine, call, offline=offline, client=client)
    records = {f"{REPLIES}{name}/{key}.json": reply for key, reply in replies.used.items()}
    records[f"{USAGE}{name}.json"] = (json.dumps(client.usage(), indent=1) + "\n").encode()
    return replace(output, memoisable=output.memoisable and offline.memoisable), records


def _invoke(function: Callable[..., "Output"], call: Call, **given: Any) -> "Output":
    return function(
        **{name: given[name] if name in given else _argument(name, call) for name in signature(function).parameters}
    )


def _argument(name: str, call: Call) -> Any:
    if name == "options":
        return import_module("mobius_lib.artifacts.options").Options.model_validate(call.options)
    if name in ("pdf", "skill"):
        return getattr(call, name)
    if name == "files":
        return {path: data for path, data in call.upstream.items() if is_plain_file(path)}
    if name == "memo":
        return call.memo or import_module("mobius_lib.artifacts.memo").no_memo
    if name == "siblings":
        return _siblings(call.upstream) if ARTIFACTS["agenda"].file in call.upstream else None
    data = call.upstream.get(ARTIFACTS[name].file)
    if data is None:
        return None
    is_shared = name in _OF_THE_PAPER and call.stage.per_experiment and not call.refine
    return _of_the_paper(name, data) if is_shared else ARTIFACTS[name].load().from_bytes(data)


@lru_cache(maxsize=len(_OF_THE_PAPER))
def _of_the_paper(name: str, data: bytes) -> Any:
    return ARTIFACTS[name].load().from_bytes(data)


def _siblings(upstream: dict[str, bytes]) -> dict[str, Any]:
    kind = ARTIFACTS["reproduction"]
    return {
        PurePosixPath(path).parent.name: kind.load().from_bytes(data)
        for path, data in upstream.items()
        if path.endswith(f"/{kind.file}")
    }


def is_plain_file(path: str) -> bool:
    return path not in ARTIFACT_FILES and not path.startswith((REPLIES, USAGE))
