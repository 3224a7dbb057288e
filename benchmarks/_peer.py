"""The packages that Mobius is measured against. Each gets an environment of its own, as its needs clash with ours."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

QUIET = {"ORT_DISABLE_TELEMETRY": "1"}


def peer_python(package: str) -> Path:
    """Made on first use. `MOBIUS_PEER` names another place for the environments."""
    home = Path(os.environ.get("MOBIUS_PEER") or Path(tempfile.gettempdir()) / f"mobius-peer-{os.getuid()}") / package
    python, uv = home / "bin/python", Path(sys.executable).with_name("uv")
    steps = (
        ["venv", "-q", "-p", sys.executable, home],
        ["pip", "install", "-q", "--compile-bytecode", "-p", home, package],
    )
    if not python.exists() and any(subprocess.run([uv, *step]).returncode for step in steps):
        python.unlink(missing_ok=True)  # So that the next run tries again.
        sys.exit(f"{package} could not be installed, so there is nothing to compare with.")
    return python
