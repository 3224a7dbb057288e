"""The last stage: the tables and the index page of everything in an output folder."""

import os
import sys
from pathlib import Path

from mobius_lib.disk import locked, read_if_there, write_atomically
from mobius_lib.errors import EnvironmentFailure, MobiusError, UsageError
from mobius_lib.hashing import digest, key_of
from mobius_lib.runtime.store import Store
from mobius_lib.supervisor import Worker, WorkerDied

from .declaration import STAGES, TABLES
from .fingerprint import fingerprint
from .folder import VERIFICATION, paper_folders, writing_out
from .written import ANYTHING, MANIFEST, Written, hash_of, set_aside

_INDEX = "index.html"
_PLOTLY = "_assets/plotly.min.js"
_MADE = ("tables/[!.]*", "_assets/**/[!.]*", _INDEX)
_MOST_PAPERS_KEPT = 50
"""A small corpus's tables are kept in the store. A large one's would fill it, a copy for each paper added."""


def made_by() -> list[str]:
    return [*fingerprint(TABLES), *fingerprint(STAGES[-1])]


def refuse_strangers(out: Path) -> None:
    """A site's own index page would be of no use under another name, so the run doesn't start."""
    with writing_out(out):
        _adopt(Written.read(out))


def write_corpus(out: Path, store: Store, worker: Worker, afresh: bool = False) -> list[str]:
    """Says what it set aside. `afresh` drops the rows of other engines and prompt versions."""
    with writing_out(out), locked(out):
        written = _adopt(Written.read(out))
        before, notices = {}, []
        for path, recorded in written.files.items():
            if (found := hash_of(out / path)) and recorded in (found, ANYTHING):
                before[path] = found
            elif os.path.lexists(out / path):
                notices.append(set_aside(out / path, out / path))
        for path in [path for path in before if afresh and path.startswith("tables/")]:
            (out / path).unlink()
            del before[path]
        strangers = _present(out) - before.keys()
        folders = paper_folders(out)
        papers = [
            [folder.name, *(digest(read_if_there(folder / file) or b"") for file in (MANIFEST, VERIFICATION))]
            for folder in folders
        ]
        # The tables keep other prompt versions' rows, so what was there before is an input too.
        key = key_of(TABLES.name, made_by(), papers, before)
        known = store.recall(key)
        if known and known["files"] == before == written.files:
            return notices
        Written(out, dict.fromkeys([*before, _INDEX, _PLOTLY, *_table_files()], ANYTHING), {}).save()
        try:
            if known and _restore(out, store, known["files"], before):
                return notices
            worker.call(_write, folders, out)
        except WorkerDied as death:
            raise EnvironmentFailure(f"Writing the tables {death}. The papers' folders are complete.") from None
        finally:
            after = {path: hash_of(out / path) or "" for path in sorted(_present(out) - strangers)}
            Written(out, after, {}).save()
        result = {"stage": TABLES.name, "made_by": made_by(), "files": after}
        store.remember(key_of(TABLES.name, made_by(), papers, after), result)
        if not before and not strangers and len(folders) <= _MOST_PAPERS_KEPT:
            for path in after:
                store.put((out / path).read_bytes())
            store.remember(key, result)
    return notices


def _present(out: Path) -> set[str]:
    return {path.relative_to(out).as_posix() for pattern in _MADE for path in out.glob(pattern)}


def _table_files() -> list[str]:
    from mobius_lib.skills.tables.declaration import TABLES

    return [f"tables/{table.name}.parquet" for table in TABLES]


def _adopt(written: Written) -> Written:
    """Files of ours that aren't on record, as in a folder from an earlier release, are known by their marks."""
    out = written.folder
    for path in sorted(_present(out) - written.files.keys()):
        is_asset = path.startswith("_assets/") and any(out.glob("_assets/index-*.js"))
        if path in (_INDEX, _PLOTLY) or (path.startswith("tables/") and path in _table_files()):
            mark = b'href="_assets/page-' if path == _INDEX else b"mobius_format"
            if not is_asset and mark not in (read_if_there(out / path) or b""):
                raise UsageError(
                    f"{out / path} isn't Mobius's, and a run would replace it. "
                    "Move it away, or choose another folder with --out."
                )
            # Whether such a page was edited can't be told, so it is set aside.
            written.files[path] = "" if path == _INDEX else ANYTHING
    return written


def _restore(out: Path, store: Store, files: dict[str, str], present: dict[str, str]) -> bool:
    lacking = {path: store.get(sha256) for path, sha256 in files.items() if present.get(path) != sha256}
    if None in lacking.values():
        return False
    for path, data in lacking.items():
        write_atomically(out / path, data or b"")
    return True


class _NoPandas:
    """PyArrow imports it only to ask whether a list is a series, and that takes longer than a paper's tables do."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def _write(folders: list[Path], out: Path) -> None:
    sys.meta_path.insert(0, hiding := _NoPandas())
    try:
        from mobius_lib.skills.render.index import write_index
        from mobius_lib.skills.tables.stage import run

        run(folders, out)
        write_index(folders, out)
    except Exception as error:
        if isinstance(error, MobiusError) or (isinstance(error, OSError) and not isinstance(error, FileNotFoundError)):
            raise
        raise MobiusError(
            f"Mobius broke while writing the tables and the index ({type(error).__name__}: {error}). "
            "The papers' folders are complete."
        ) from error
    finally:
        sys.meta_path.remove(hiding)
