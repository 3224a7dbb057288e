"""`python benchmarks [TOPIC ...]`: every benchmark in this folder, or those named, each in a process of its own."""

import subprocess
import sys
from pathlib import Path


def main() -> int:
    scripts = {path.stem: path for path in sorted(Path(__file__).parent.glob("[!_]*.py"))}
    if unknown := [name for name in sys.argv[1:] if name not in scripts]:
        sys.exit(f"There is no benchmark {unknown[0]}. They are {', '.join(scripts)}.")
    failed = []
    for name in sys.argv[1:] or scripts:
        print(f"\n== {name} ==", flush=True)
        if subprocess.run([sys.executable, scripts[name]]).returncode:
            failed.append(name)
    if failed:
        print(f"\nThese broke: {', '.join(failed)}")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
