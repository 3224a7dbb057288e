"""Reading a paper (`--until claims`, cold) against `pymupdf4llm.to_json`, in CPU time per page.

    python benchmarks/reading.py [PDF_OR_FOLDER ...]

Each side reads all the papers in one fresh process, start-up included.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import pymupdf
from _peer import QUIET, peer_python

ROOT = Path(__file__).parent.parent
PEER = "import sys, pymupdf4llm\nfor pdf in sys.argv[1:]: pymupdf4llm.to_json(pdf, use_ocr=False)"
OURS = "import sys; from mobius_lib.cli import main; sys.exit(main())"


def cpu_seconds(command: list[str], **environment: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def ours(pdfs: list[Path]) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        flags = ["--until", "claims", "--jobs", "1", "--out", f"{scratch}/out"]
        return cpu_seconds(
            [sys.executable, "-c", OURS, "run", *map(str, pdfs), *flags], MOBIUS_STORE=f"{scratch}/store"
        )


def growth(pdf: Path) -> float:
    """The time of a page in a paper repeated 16 times, over that in one repeated 4 times, less start-up."""
    seconds = []
    with tempfile.TemporaryDirectory() as scratch, pymupdf.open(pdf) as source:
        for copies in (1, 4, 16):
            with pymupdf.open() as long:
                for _ in range(copies):
                    long.insert_pdf(source, final=False)
                long.save(path := Path(scratch) / f"{copies}.pdf")
            seconds.append(ours([path]))
    return ((seconds[2] - seconds[1]) / 12) / ((seconds[1] - seconds[0]) / 3)


def main() -> None:
    shared = ROOT.parent / "shared" / "papers"
    named = [Path(name) for name in sys.argv[1:]] or [shared if shared.is_dir() else ROOT / "examples"]
    pdfs = [pdf for path in named for pdf in (sorted(path.glob("*.pdf")) if path.is_dir() else [path])]
    counts = {pdf: pymupdf.open(pdf).page_count for pdf in pdfs}
    pages = sum(counts.values())
    mobius = ours(pdfs) / pages
    print(f"{len(pdfs)} papers, {pages} pages\nmobius       {mobius:.3f} s a page", flush=True)
    peer = cpu_seconds([str(peer_python("pymupdf4llm")), "-c", PEER, *map(str, pdfs)], **QUIET) / pages
    print(f"pymupdf4llm  {peer:.3f} s a page\nratio        {peer / mobius:.1f} times faster")
    sample = min(pdfs, key=lambda pdf: abs(counts[pdf] - 8))
    print(f"growth       {growth(sample):.2f} (1 is linear in pages)")


if __name__ == "__main__":
    main()
