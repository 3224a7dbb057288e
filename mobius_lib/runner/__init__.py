"""Running a simulator's own file in a subprocess, with limits on time and memory."""

from .process import Limits, Outcome, Request, npz_bytes, read_npz, run_simulator

__all__ = ["Limits", "Outcome", "Request", "npz_bytes", "read_npz", "run_simulator"]
