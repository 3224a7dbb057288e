"""What a stage is made of, found without importing it: its code, its libraries and its programs."""

import ast
import os
import re
import shutil
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..store import digest, key_of
from .declaration import Stage

PACKAGE = Path(__file__).parent.parent

CARRIERS = ("errors.py", "prompts/__init__.py", "pipeline/call.py")
"""Outside any stage, but able to shape its result."""

# A word in the source, and the distributions behind it. A mere mention counts, as generated code imports them too.
_LIBRARIES = {
    "anthropic": ("anthropic",),
    "jinja2": ("jinja2", "markupsafe"),
    "jsonschema": ("jsonschema",),
    "latex2mathml": ("latex2mathml",),
    "matplotlib": ("matplotlib", "pillow", "contourpy"),
    "numpy": ("numpy",),
    "PIL": ("pillow",),
    "plotly": ("plotly",),
    "pyarrow": ("pyarrow",),
    "duckdb": ("duckdb",),
    "pydantic": ("pydantic",),
    "pymupdf": ("pymupdf",),
    "scipy": ("scipy",),
    "sympy": ("sympy", "mpmath"),
    "ucumvert": ("ucumvert",),
}
_IMPORT = re.compile(rb"(?:from|import) (\.+|mobius_lib\.?)(\w*)[\w.]*(?: import (\([^)]*|.*))?")
_SIGNATURE = re.compile(rb"^def (?:run|refine)\(.*?\) -> [^\n]*:$", re.MULTILINE | re.DOTALL)


class Fingerprint(NamedTuple):
    code: str
    environment: str


@dataclass(frozen=True)
class _Package:
    sha256: str
    imports: frozenset[str]
    libraries: frozenset[str]


@cache
def fingerprint(stage: Stage) -> Fingerprint:
    packages = {name: _read_package(name) for name in packages_used(stage.name)}
    code = key_of(
        {name: package.sha256 for name, package in packages.items()},
        [digest((PACKAGE / name).read_bytes()) for name in CARRIERS],
    )
    libraries = {name: _installed().get(name) for package in packages.values() for name in package.libraries}
    programs = {name: _program_build(name) for name in stage.programs}
    return Fingerprint(code, key_of(sys.version_info[:2], libraries, programs))


def packages_used(name: str) -> list[str]:
    """The package itself, and every one of ours that it reaches."""
    found, waiting = set(), [name]
    while waiting:
        if (package := waiting.pop()) not in found:
            found.add(package)
            waiting.extend(_read_package(package).imports - {"prompts"})
    return sorted(found)


def uses_claude(stage: Stage) -> bool:
    return (PACKAGE / stage.name / "claude.py").is_file()


@cache
def parameters(stage: Stage, module: str) -> frozenset[str]:
    """The names that `run` in stage.py, or `refine` in claude.py, takes."""
    path = PACKAGE / stage.name / f"{module}.py"
    header = _SIGNATURE.search(path.read_bytes()) if path.is_file() else None
    nodes = ast.walk(ast.parse(header[0] + b" ...")) if header else ()
    return frozenset(node.arg for node in nodes if isinstance(node, ast.arg))


@cache
def _read_package(name: str) -> _Package:
    hashes, imports, libraries = {}, set(), set()
    for folder, subfolders, files in os.walk(PACKAGE / name):
        subfolders[:] = [sub for sub in subfolders if sub not in ("__pycache__", "node_modules")]
        inside = folder[len(str(PACKAGE)) + 1 :]
        for file in files:
            if file.startswith("."):
                continue
            with open(os.path.join(folder, file), "rb") as stream:
                source = stream.read()
            hashes[f"{inside}/{file}"] = digest(source)
            imports |= _imported(source, depth=inside.count("/") + 2) if file.endswith(".py") else set()
            libraries |= {library for word, used in _LIBRARIES.items() if word.encode() in source for library in used}
    packages = frozenset(other for other in imports if (PACKAGE / other).is_dir())
    return _Package(key_of(hashes), packages, frozenset(libraries))


def _imported(source: bytes, depth: int) -> set[str]:
    """Top-level names of `mobius_lib` that a module imports, where `depth` dots reach the top."""
    names = set()
    for root, first, members in _IMPORT.findall(source):
        if not root.startswith(b".") or len(root) == depth:
            names.update([first] if first else re.findall(rb"\w+", members))
    return {name.decode() for name in names}


@cache
def _installed() -> dict[str, str]:
    """Read from folder names, since importing `importlib.metadata` would be a tenth of a warm run."""
    folders = [entry for place in reversed(sys.path) if os.path.isdir(place) for entry in sorted(os.listdir(place))]
    return {entry.split("-")[0].lower(): entry for entry in folders if entry.endswith((".dist-info", ".egg-info"))}


@cache
def _program_build(name: str) -> str | None:
    """The executable's hash stands for its version, and needs no process."""
    path = shutil.which(name)
    return digest(Path(path).read_bytes()) if path else None
