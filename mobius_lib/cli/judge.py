"""`mobius judge`: PROCEED, REVISE or RERUN for a finished run."""

import argparse
from pathlib import Path

from ..errors import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("case", type=Path, metavar="CASE_DIR", help="one paper's output folder")


def main(args: argparse.Namespace) -> int:
    from ..simulate.folder import is_run_folder, judge_folder
    from ..store.disk import write_atomically, writing_to

    if not args.case.is_dir():
        raise UsageError(f"{args.case} is not a folder; give one paper's output folder, such as data/out/NAME")
    if not is_run_folder(args.case):
        raise UsageError(f"{args.case} holds no run_result.json; give the folder of a paper that was simulated")
    with writing_to(args.case, "copy the folder to somewhere writable"):
        decision = judge_folder(args.case)
        write_atomically(args.case / decision.FILE, decision.to_bytes())
    print(f"{decision.status} (confidence {decision.confidence}): {decision.reason}")
    if decision.suggested_changes:
        print(decision.suggested_changes)
    return 0
