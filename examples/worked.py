"""Writes each example's worked interpretation, from a real run, for the Claude engine's prompt.

python examples/worked.py [NAME ...]
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml

import mobius_lib
from mobius_lib.artifacts.paper import Paper
from mobius_lib.artifacts.physics import Choice, InterpretationLog, Physics
from mobius_lib.artifacts.run import Simulator
from mobius_lib.prompts import BUILT_IN, load_skill

EXAMPLES = Path(__file__).parent
TARGET = BUILT_IN / "v1" / "interpret" / "examples"


def without_boxes(value: Any) -> Any:
    """Boxes and empty fields teach nothing, and cost tokens."""
    if isinstance(value, list):
        return [without_boxes(item) for item in value]
    if isinstance(value, dict):
        return {key: without_boxes(item) for key, item in value.items() if key != "bbox" and item not in (None, "")}
    return value


def physics_json(physics: Physics) -> str:
    """One line for each entry."""
    lines = []
    for key, value in without_boxes(physics.model_dump(mode="json", exclude={"format_version"})).items():
        entries = [json.dumps(item, ensure_ascii=False) for item in value] if isinstance(value, list) else []
        lines.append(f' "{key}": ' + ("[\n  " + ",\n  ".join(entries) + "\n ]" if entries else json.dumps(value)))
    return "{\n" + ",\n".join(lines) + "\n}"


def bullets(entries: list[Choice]) -> str:
    lines = [
        f"- {entry.choice.rstrip('.')} ({entry.phase}, confidence {entry.confidence:g}): {entry.reason.rstrip('.')}."
        + (f" Also considered: {'; '.join(entry.alternatives_considered)}." if entry.alternatives_considered else "")
        for entry in entries
    ]
    return "\n".join(lines) or "None."


def worked_example(folder: Path) -> str:
    paper, physics, log, simulator = (
        kind.from_bytes((folder / kind.FILE).read_bytes()) for kind in (Paper, Physics, InterpretationLog, Simulator)
    )
    equations = physics.governing_equations
    hints = [hint for equation in equations for hint in equation.domain_hints]
    tags = {
        # Nearly any paper speaks of masses and forces, so a narrower field comes first.
        "domain": min(hints, key=lambda hint: hint == "mechanics", default="general"),
        "regime": physics.regime,
        "technique": simulator.scheme,
        "family": log.family,
        "paper": f"{folder.name}.pdf",
    }
    sure = load_skill("author").rules["warn_below"]
    doubtful = [entry for entry in log.entries if entry.confidence < sure or entry.origin == "default"]
    names = [f"({equation.label})" if equation.label else equation.id for equation in equations]
    sections = {
        "Source equations": "```latex\n{}\n```".format(
            "\n".join(f"{e.latex}  % {n}" for e, n in zip(equations, names, strict=True))
        ),
        "Parsed equations": "```\n{}\n```".format(
            "\n".join(f"{n}  {e.sympy}" for e, n in zip(equations, names, strict=True))
        ),
        "Physics": f"```json\n{physics_json(physics)}\n```",
        "Reasoning": bullets([entry for entry in log.entries if entry not in doubtful]),
        "Ambiguities": bullets(doubtful),
    }
    body = "".join(f"\n## {heading}\n\n{text}\n" for heading, text in sections.items())
    return f"---\n{yaml.safe_dump(tags, sort_keys=False)}---\n\n# {paper.title}\n{body}"


def worked_examples(pdfs: list[Path]) -> tuple[dict[str, str], list[str]]:
    """The pages by name, and why any paper has none."""
    pages, failures = {}, []
    with tempfile.TemporaryDirectory() as out:
        for result in mobius_lib.run(pdfs, out, until="generate", engine="offline", prompt_version="v1", jobs=1):
            log, simulator = result.load(InterpretationLog), result.load(Simulator)
            if log and log.outcome == "ready" and simulator and not simulator.unsupported:
                pages[result.pdf.stem] = worked_example(result.folder)
            else:
                failures.append(f"No worked example for {result.pdf.name}. {result.reason}")
    return pages, failures


def main(names: list[str]) -> None:
    pages, failures = worked_examples([EXAMPLES / f"{name}.pdf" for name in names] or sorted(EXAMPLES.glob("*.pdf")))
    TARGET.mkdir(exist_ok=True)
    for name, page in pages.items():
        (TARGET / f"{name}.md").write_text(page, "utf-8")
    print(f"Wrote {len(pages)} worked examples to {TARGET}")
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main(sys.argv[1:])
