"""Prompt versions: folders of data that hold each skill's prompts and its offline rules."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

BUILT_IN = Path(__file__).parent


@dataclass(frozen=True)
class Skill:
    """One stage's folder of a prompt version, as file name to text, so that it can travel to a worker."""

    stage: str
    version: str
    files: dict[str, str]

    @cached_property
    def rules(self) -> dict[str, Any]:
        """The top-level keys of every YAML file in the folder."""
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        texts = [text for name, text in sorted(self.files.items()) if name.endswith(".yaml")]
        return {key: value for text in texts for key, value in (yaml.load(text, loader) or {}).items()}

    def prompt(self, name: str) -> str:
        return self.files[f"{name}.md"]


def load_skill(stage: str, version: str = "v1") -> Skill:
    folder = BUILT_IN / version / stage
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return Skill(stage, version, {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths})
