"""What `mobius verify` found."""

from typing import Literal

from .base import Artifact, Record


class ColdRun(Record):
    run_index: int
    hash_seed: int
    locale: str
    jobs: int
    status: str
    decision: str | None = None
    simulator_sha256: str | None = None
    spec_sha256: str | None = None
    result_sha256: str | None = None
    first_difference: str | None = None
    """The first stage whose files differ from the first run's."""
    differing_files: list[str] = []


class Verification(Artifact):
    FILE = "verification.json"
    replies: Literal["none", "replayed", "fresh"] = "none"
    runs: list[ColdRun]
