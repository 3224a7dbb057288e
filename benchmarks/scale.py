"""The whole pipeline: cold and warm on real papers, a long thesis, a large corpus, and DVC with nothing to do.

    python benchmarks/scale.py [papers] [thesis] [corpus] [--every N] [--first N] [--count N]

Each figure is of whole processes. CPU time includes the children's, and suffers less than the clock on a busy machine.
Needs Linux and pdflatex.
"""

import argparse
import ctypes
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import psutil
from _peer import QUIET, peer_python

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
MOBIUS = [sys.executable, "-m", "mobius_lib"]
SET_CHILD_SUBREAPER = 36
READ_ONLY = "import sys, pymupdf4llm; pymupdf4llm.to_markdown(sys.argv[1])"

PROSE = (
    "The sample was kept at {0:.1f}~K for {1:.0f}~min before each of the readings, which agreed to {2:.2f}~\\%. "
    "A second gauge, {3:.1f}~mm from the first, showed the same trend, and we take their mean throughout. "
)
MODEL = r"""The displacement $x$ obeys
\begin{equation} m\ddot{x} + b\dot{x} + kx + %.2f\,x^3 = 0 . \end{equation}
We take $m = %.2f$ and $b = %.2f$%s. The motion starts from $x(0) = %.2f$ at rest, and we integrate up to $t = 20$.
"""


class Cost(NamedTuple):
    clock: float
    cpu: float
    peak_mb: float
    """Of all the processes together."""
    largest_mb: float

    def __str__(self) -> str:
        return f"{self.cpu:.2f} s CPU, {self.clock:.2f} s clock"


def measure(command: list, folder: Path, watch_memory: bool = False) -> Cost:
    environment = (
        os.environ | QUIET | {"MOBIUS_STORE": str(folder / "store"), "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    )
    with tempfile.TemporaryFile() as log:
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        while not (ended := os.wait4(process.pid, os.WNOHANG if watch_memory else 0))[0]:
            with suppress(psutil.Error):
                peak = max(peak, sum(member.memory_info().rss for member in [process, *process.children(True)]))
            time.sleep(0.25)
        clock, (_, status, usage) = time.perf_counter() - began, ended
        usages = [usage]
        with suppress(ChildProcessError):
            while True:
                usages.append(os.wait4(-1, 0)[2])
        if status:
            log.seek(0)
            print(f"  (exit status {os.waitstatus_to_exitcode(status)}: {log.read().decode()[-300:]!r})")
    cpu = sum(usage.ru_utime + usage.ru_stime for usage in usages)
    return Cost(clock, cpu, peak / 2**20, max(usage.ru_maxrss for usage in usages) / 2**10)


def ratio(name: str, tops: list[Cost], bottoms: list[Cost], target: str) -> None:
    cpu, clock = (
        median(getattr(c, kind) for c in tops) / median(getattr(c, kind) for c in bottoms) for kind in ("cpu", "clock")
    )
    print(f"{name}: {cpu:.3g} in CPU time, {clock:.3g} by the clock (target: at most {target})", flush=True)


def papers(work: Path, args: argparse.Namespace) -> None:
    pdfs = sorted((ROOT.parent / "shared/papers").glob("*.pdf")) or sorted(ROOT.glob("examples/*.pdf"))
    peer = peer_python("pymupdf4llm")
    cold, warm, read, changed, cold_with_value = [], [], [], [], []
    for pdf in pdfs[args.first - 1 :: args.every]:
        (folder := work / pdf.stem).mkdir()
        read.append(measure([peer, "-c", READ_ONLY, pdf], folder))
        shutil.copy(pdf, folder)
        cold.append(measure([*MOBIUS, "run", pdf.name], folder))
        warm.append(measure([*MOBIUS, "run", pdf.name], folder))
        costs = f"pymupdf4llm {read[-1]}; cold {cold[-1]}; warm {warm[-1]}"
        if change_one_value(folder / "data/out" / pdf.stem / "recipe.yaml", folder / f"{pdf.stem}.mobius.yaml"):
            changed.append(measure([*MOBIUS, "run", pdf.name], folder))
            cold_with_value.append(cold[-1])
            costs += f"; changed {changed[-1]}"
        print(f"  {pdf.stem}: {costs}", flush=True)
    medians = ", ".join(f"{median(cost.cpu for cost in costs):.2f} s" for costs in (read, cold, warm))
    stored = sum(megabytes(folder) for folder in work.glob("*/store")) / len(cold)
    print(f"{len(cold)} papers. Median CPU of pymupdf4llm, cold and warm: {medians}.")
    written = sum(map(megabytes, work.glob("*/data/out/[!_]*/"))) / len(cold)
    print(f"Means: {mean(cost.cpu for cost in cold):.1f} s cold, {written:.1f} MB written, {stored:.1f} MB stored.")
    print(f"Largest process: {max(cost.largest_mb for cost in cold):.0f} MB.")
    ratio("cold / pymupdf4llm", cold, read, "0.6")
    ratio("warm / cold", warm, cold, "0.04")
    if changed:
        ratio(f"one changed value / cold, on {len(changed)} papers", changed, cold_with_value, "0.25")


def change_one_value(recipe: Path, copy: Path) -> bool:
    """Copies the recipe with its first number, which is in the primary experiment's system, a tenth larger."""
    text = recipe.read_text("utf-8") if recipe.is_file() else ""
    number = re.search(r"^ +set:\n(?: {5,}.*\n)*? {5,}\w+: '?([0-9.]*[1-9][0-9.]*)", text, re.MULTILINE)
    if number:
        copy.write_text(f"{text[: number.start(1)]}{1.1 * float(number[1]):g}{text[number.end(1) :]}", "utf-8")
    return bool(number)


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def page(number: int, paragraphs: int, model: bool, complete: bool = True) -> str:
    dice = random.Random(number)
    prose = "\n\n".join(PROSE.format(*(dice.uniform(1, 300) for _ in range(4))) * 2 for _ in range(paragraphs))
    cubic, mass, drag, stiffness, start = (dice.uniform(0.1, 2) for _ in range(5))
    equation = MODEL % (cubic, mass, drag, f", with $k = {stiffness:.2f}$" if complete else "", start) if model else ""
    return f"\\section{{Trial {number}}}\n{equation}\n{prose}\n\\newpage\n"


def typeset(pages: list[str], path: Path) -> Path:
    path.with_suffix(".tex").write_text(
        rf"\documentclass{{article}}\pagestyle{{empty}}\begin{{document}}{''.join(pages)}\end{{document}}"
    )
    subprocess.run(["pdflatex", "-interaction=batchmode", path.stem], cwd=path.parent, check=True, capture_output=True)
    return path


def thesis(work: Path, args: argparse.Namespace) -> None:
    """Every page is full of numbers and has a model of its own, which is the hard case for choosing one."""
    costs = {}
    for length in (30, 300):
        pdf = typeset([page(number, 6, model=True) for number in range(1, length + 1)], work / f"thesis-{length}.pdf")
        costs[length] = measure([*MOBIUS, "run", pdf, "--out", pdf.stem], work)
        print(f"  {length} pages: {costs[length]}, {costs[length].largest_mb:.0f} MB, {statuses(work / pdf.stem)}")
    ratio("300 pages / 30 pages", [costs[300]], [costs[30]], "12")


def statuses(out: Path) -> dict[str, int]:
    from mobius_lib.runtime.pipeline.folder import paper_folders
    from mobius_lib.runtime.pipeline.written import read_json

    return dict(Counter(read_json(folder / "status.json")["status"] for folder in paper_folders(out)))


def corpus(work: Path, args: argparse.Namespace) -> None:
    """Distinct one-page notes. Of each five, one is simulated, one lacks a value, and three have no model."""
    import pymupdf

    notes = pymupdf.open(typeset([page(n, 2, n % 5 < 2, n % 5 == 0) for n in range(args.count)], work / "notes.pdf"))
    costs = {}
    for count in (args.count // 10, args.count):
        project = work / str(count)
        subprocess.run([*MOBIUS, "init", project], check=True, capture_output=True)
        for number in range(count):
            with pymupdf.open() as note:
                note.insert_pdf(notes, from_page=number, to_page=number)
                note.save(project / f"data/papers/note-{number}.pdf")
        cost = costs[count] = measure([*MOBIUS, "run", "data/papers", "--out", "direct"], project, watch_memory=True)
        memory = f"{cost.peak_mb:.0f} MB in all, {cost.largest_mb:.0f} MB in the largest process"
        print(f"  {count} papers: {cost}, {memory}, {statuses(project / 'direct')}", flush=True)
    small, large = costs.values()
    ratio(f"{args.count} papers / {args.count // 10}", [large], [small], "11")
    print(f"peak memory: {large.peak_mb / small.peak_mb:.2f} (target: at most 1.5)")
    print(f"  the same {args.count} again: {measure([*MOBIUS, 'run', 'data/papers', '--out', 'direct'], project)}")
    shutil.rmtree(project / "store")
    shutil.rmtree(project / "direct")
    cold = measure([BIN / "dvc", "repro"], project)
    print(f"  dvc repro, cold: {cold}", flush=True)
    idle = [measure([BIN / "dvc", "repro"], project) for _ in range(3)]
    print(f"  dvc repro with nothing to do: {'; '.join(map(str, idle))}")
    ratio("idle dvc repro / cold dvc repro", idle, [cold], "0.02")


def main() -> None:
    rows = {row.__name__: row for row in (papers, thesis, corpus)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(rows))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth real paper")
    parser.add_argument("--first", type=int, default=1, metavar="N", help="start from the Nth real paper")
    parser.add_argument("--count", type=int, default=1000, metavar="N", help="papers in the larger corpus")
    args = parser.parse_args()
    if unknown := set(args.rows) - set(rows):
        parser.error(f"there is no row {unknown.pop()}")
    # Orphans come to us, so that the time of a worker's own children is counted even where it never waited for them.
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1)
    for name in args.rows or rows:
        if name != "papers" and not shutil.which("pdflatex"):
            print(f"{name}: skipped, since pdflatex is absent")
            continue
        with tempfile.TemporaryDirectory() as work:
            rows[name](Path(work), args)


if __name__ == "__main__":
    main()
