"""A citation of an equation that isn't there."""

import re

from mobius_lib.artifacts.findings import Finding
from mobius_lib.text.maths import masked
from mobius_lib.text.sentences import sentence_span_at

from ..reading import Reading

_CITATION = re.compile(r"\b(?:[Ee]qs?\.|[Ee]qn\.?|[Ee]quations?)\s*\(?(\d{1,3}(?![.,]?\d)|\?\?)[a-z]?\)?|\((\?\?)\)")
_ANOTHER_WORK = re.compile(
    r"\[\d|\b(?:19|20)\d\d|\bRefs?\b|et al|\btheir\b|[Ss]upplement|\boriginal|\bpaper\b|\bbook\b|\barticle\b"
)
_OF_AN_AUTHOR = re.compile(r" (?:in|of|from) (?!Sec|App|Fig|Tab|Chap|Part|Eq)[A-Z]")


def missing_equations(reading: Reading) -> tuple[list[Finding], int]:
    """With how many citations were checked. A number counts as missing only past the end of an unbroken series."""
    paper = reading.paper
    numbers = {
        int(match[0]) for f in reading.displays if (match := re.match(r"\d+(?=[a-z]?$)", f.equation.label or ""))
    }
    is_whole = not any("not read" in warning for warning in paper.warnings)
    is_complete = is_whole and bool(
        paper.source_files or (numbers == set(range(1, len(numbers) + 1)) and len(numbers) > 2)
    )
    findings, checked = dict[tuple[str, str], Finding](), 0
    for block in (block for block in reading.text.blocks() if block.kind in ("paragraph", "caption")):
        for citation in _CITATION.finditer(masked(block.text)):
            checked += 1
            start, end = sentence_span_at(block.text, citation.start())
            cited, sentence = citation[1] or citation[2], block.text[start:end].strip()
            if cited == "??":
                message = "An equation is cited by a label that no equation has." if is_whole else ""
            else:
                is_elsewhere = _ANOTHER_WORK.search(block.text) or _OF_AN_AUTHOR.match(block.text, citation.end())
                is_missing = is_complete and int(cited) > max(numbers, default=999) and not is_elsewhere
                is_seen = any(block.text.rstrip().endswith(f"({cited})") for block in reading.text.blocks())
                message = (
                    f"Equation ({cited}) is cited, but the last is ({max(numbers)})."
                    if is_missing and not is_seen
                    else ""
                )
            if message:
                box = next((line.bbox for line in block.lines if line.start <= citation.start() < line.end), block.bbox)
                file, line = paper.locate(block.page, box)
                # A PDF that was typeset once too seldom has lost every label, which is one fault.
                findings.setdefault(
                    (block.id if file or cited != "??" else "", cited),
                    Finding(
                        kind="reference", page=block.page, bbox=box, file=file, line=line, message=message,
                        printed=sentence,
                    ),
                )  # fmt: skip
    return list(findings.values()), checked
