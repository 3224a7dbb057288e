"""One paper on its way through the stages: each is recalled from the store, or performed and remembered."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mobius_lib import manuscript
from mobius_lib.errors import MobiusError, UsageError
from mobius_lib.hashing import digest, key_of
from mobius_lib.runtime.store import Store
from mobius_lib.supervisor import Bounds

from . import experiments
from .call import Call, Failure, is_plain_file
from .declaration import ARTIFACTS, REPLIES, USAGE, Stage
from .file import File, json_at
from .fingerprint import fingerprint, parameters, uses_claude
from .memo import StoredMemo
from .papers import Pdf, printable
from .pool import Pool, ThisProcess, cores
from .settings import Settings, paper_options


class Setup:
    """What the papers of one run share."""

    def __init__(
        self, settings: Settings, flags: dict[str, Any] | None = None, dry_run: bool = False, in_process: bool = False
    ) -> None:
        self.settings, self.flags, self.dry_run = settings, flags or {}, dry_run
        self.store = Store()
        self.skills = settings.skills()
        self.skill_keys = {
            name: key_of(skill.version, list(skill.files.items())) for name, skill in self.skills.items()
        }
        self.warnings = [warning for skill in self.skills.values() for warning in skill.warnings]
        bounds = Bounds(settings.cpu_seconds, settings.memory_mb)
        self.pool: Pool
        if in_process:
            self.pool = ThisProcess(1, bounds)
        elif settings.scheduler:
            from .cluster import ClusterPool

            self.pool = ClusterPool(settings.scheduler, settings.jobs, bounds)
        else:
            self.pool = Pool(settings.jobs or cores(), bounds)

    def close(self) -> None:
        self.pool.close()


def _maker(stage: Stage) -> dict[str, Any]:
    return {"stage": stage.name, "made_by": fingerprint(stage)}


@dataclass
class Job:
    pdf: Pdf
    setup: Setup
    files: dict[str, File] = field(default_factory=dict)
    failure: Failure | None = None
    computed: list[str] = field(default_factory=list)
    """The stages that had work to do."""
    recorded_in: Path | None = None
    """A folder of replies that an earlier run left."""

    def __post_init__(self) -> None:
        settings, path = self.setup.settings, self.pdf.path
        path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        self.files["provenance.json"] = File.of_json(
            {
                "paper": self.pdf.name,
                "file_name": printable(path.name),
                "path": printable(str(path)),
                "paper_sha256": self.pdf.sha256,
                "engine": settings.engine,
                "prompt_version": settings.version_label(),
                "model": settings.options.get("model"),
            }
        )
        self.options = dict(settings.options)
        try:
            self.options |= paper_options(self.pdf.path, self.setup.flags)
        except UsageError as error:
            self.failure = self.failure or Failure("usage", str(error))

    def advance(self, stage: Stage, tell: Callable[[str], None] = lambda step: None) -> None:
        """An experiment that fails gets its status, and the others go on."""
        gathers = "siblings" in parameters(stage, "stage")
        if gathers:
            self._advance_others(stage, tell)
        if not self.failure:
            tell(stage.name)
            self.failure = self._step(stage, "")
        if not gathers:
            self._advance_others(stage, tell)

    def _advance_others(self, stage: Stage, tell: Callable[[str], None]) -> None:
        others = experiments.under_way(self.files) if stage.per_experiment else []
        for number, prefix in enumerate(others, 2):
            allowed = self.options["max_experiments"]
            if stage.name == "simulate" and (status := experiments.unaffordable(self.files, prefix, allowed)):
                self.files |= status
                continue
            tell(f"{stage.name}, experiment {number} of {len(others) + 1}")
            if failure := self._step(stage, prefix):
                self.files |= experiments.failed(self.files, prefix, failure, stage.name)

    def read_json(self, path: str) -> dict[str, Any]:
        return json_at(self.files, path)

    def conclude(self, last_stage: str) -> None:
        """Gives a status to whatever `check` didn't have the last word on, and lists the experiments."""
        if self.failure:
            self.files |= experiments.failed(self.files, "", self.failure)
            self.files.pop(ARTIFACTS["decision"].file, None)
        for prefix in ["", *experiments.under_way(self.files)]:
            if prefix + experiments.STATUS not in self.files:
                self.files |= experiments.stopped(self.files, prefix, last_stage)
        self.files |= experiments.gathered(self.files)

    def _step(self, stage: Stage, prefix: str) -> Failure | None:
        """The key holds neither the experiment's name nor another's files, so each is remembered on its own."""
        # The model is asked about the primary experiment alone, so that a paper's cost doesn't grow with its figures.
        refine = self.setup.settings.engine == "claude" and uses_claude(stage) and not prefix
        reads = parameters(stage, "stage") | (parameters(stage, "claude") | {"options", "skill"} if refine else set())
        seen = ("engine", "model", *["claude"] * refine, *stage.options) if "options" in reads else ()
        options = {name: self.options[name] for name in seen if name in self.options}
        upstream = self._upstream(stage, prefix, reads, refine)
        without_options = key_of(
            stage.name,
            fingerprint(stage),
            self.pdf.sha256,
            refine,
            self.setup.skill_keys[stage.name] if "skill" in reads else None,
            {path: file.sha256 for path, file in upstream.items()},
        )
        key = key_of(without_options, json.dumps(options))
        made = self._recall(stage, key)
        if made is None:
            try:
                call = Call(
                    stage,
                    self.pdf.sha256,
                    self._read_pdf() if "pdf" in reads else None,
                    options,
                    self.setup.skills[stage.name],
                    {path: file.read() for path, file in upstream.items()},
                    refine,
                    self.setup.dry_run and refine,
                    self._recorded_replies() if refine else {},
                    self.setup.store.root,
                    memo=StoredMemo(self.setup.store, without_options, _maker(stage)),
                )
            except MobiusError as error:
                return Failure("input", str(error))
            if isinstance(outcome := self._perform(call, key), Failure):
                return outcome
            made = outcome
        if taken := sorted(path for path in made if prefix + path in self.files):
            return Failure("bug", f"Mobius broke: {stage.name} rewrote {taken[0]}, which another stage made.")
        self.files |= {prefix + path: file for path, file in made.items()}
        return None

    def _upstream(self, stage: Stage, prefix: str, reads: frozenset[str], refine: bool) -> dict[str, File]:
        files = experiments.seen_by(prefix, self.files) if stage.per_experiment else self.files
        if "experiments" in reads:
            files = files | experiments.gathered(files)
        artifacts = {ARTIFACTS[name].file for name in reads if name in ARTIFACTS}
        siblings = experiments.siblings(self.files) if "siblings" in reads and not prefix else {}
        return siblings | {
            path: file
            for path, file in sorted(files.items())
            if path in artifacts or ("files" in reads and is_plain_file(path)) or (refine and path.startswith(USAGE))
        }

    def _recall(self, stage: Stage, key: str) -> dict[str, File] | None:
        store = self.setup.store
        result = store.recall(key)
        if result is None:
            return None
        files = {}
        for path, sha256 in result["files"].items():
            if (data := store.get(sha256)) is None:
                return None
            files[path] = File(stage.name, sha256, data)
        return files

    def _perform(self, call: Call, key: str) -> dict[str, File] | Failure:
        store, name = self.setup.store, call.stage.name
        outcome = self.setup.pool.perform(call)
        self.computed += [name] * (name not in self.computed)
        if isinstance(outcome, Failure):
            # The failure's folder replaces the one that may hold the only copy of these.
            for request_key, reply in call.replies.items():
                if store.get_reply(request_key) is None:
                    store.put_reply(request_key, reply, self.pdf.sha256)
            return outcome
        files = {}
        for path, data in outcome.files.items():
            if path.startswith(REPLIES):
                store.put_reply(Path(path).stem, data, self.pdf.sha256)
            files[path] = File(name, store.put(data), data)
        if outcome.memoisable:
            hashes = {path: file.sha256 for path, file in files.items()}
            store.remember(key, _maker(call.stage) | {"files": hashes})
        return files

    def _read_pdf(self) -> bytes:
        path, name = self.pdf.path, printable(self.pdf.path.name)
        try:
            if not path.is_file():
                raise MobiusError(f"{name} isn't a regular file; if it is a link, its target is missing.")
            if path.stat().st_size > manuscript.MOST_BYTES:
                limit = manuscript.MOST_BYTES >> 20
                raise MobiusError(
                    f"{name} is past the limit of {limit} MiB. Save the pages that matter as a smaller PDF."
                )
            data = manuscript.pack(path) if manuscript.is_tex(path) else path.read_bytes()
        except OSError as error:
            raise MobiusError(f"Can't read {name}: {error.strerror}.") from error
        if digest(data) != self.pdf.sha256:
            raise MobiusError(f"{name} changed during the run. Run again.")
        return data

    def _recorded_replies(self) -> dict[str, bytes]:
        kept = sorted(self.recorded_in.rglob("*.json")) if self.recorded_in else []
        return self.setup.store.replies_about(self.pdf.sha256) | {path.stem: path.read_bytes() for path in kept}
