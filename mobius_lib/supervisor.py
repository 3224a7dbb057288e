"""A process that does one thing at a time under limits, so that a crash, a hang or a glutton takes only its paper.

It carries both stages and simulators. Pools such as pebble and loky limit only the clock, which a busy machine spends.
"""

import gc
import os
import pickle
import resource
import select
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO, Literal, TypeVar

T = TypeVar("T")
Limit = Literal["cpu_seconds", "memory_mb"]

_RETIRE_AT_MB = 600
"""Caches in sympy, MuPDF and Matplotlib only grow, so a worker that is this large is replaced."""
_MANY_MODULES = 20
"""After a call that imports so many, most of what is new will stay, and isn't worth searching for garbage."""
_OUT_OF_MEMORY = 86
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
_HOME = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_START = "import sys; sys.path[:] = sys.argv[1:]; from mobius_lib.supervisor import serve; serve()"
_serving = threading.Event()


@dataclass(frozen=True)
class Bounds:
    cpu_seconds: float
    memory_mb: int
    clock_per_cpu: float = 30
    """Work that waits rather than computes is stopped after this many times its CPU limit."""


class WorkerDied(Exception):
    """The message ends the sentence "The stage ..."."""

    def __init__(self, message: str, limit: Limit | None = None) -> None:
        super().__init__(message)
        self.limit = limit


class Worker:
    """Starts its process at the first call, and again after each death."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._starting = threading.Lock()

    def call(self, function: Callable[..., T], *arguments: Any, bounds: Bounds | None = None) -> T:
        process = self._running()
        assert process.stdin and process.stdout
        try:
            pickle.dump((function, arguments, bounds), process.stdin)
            process.stdin.flush()
            raised, value, resident_mb = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            self._stop()
            raise _death(process.returncode, bounds) from None
        if resident_mb > _RETIRE_AT_MB:
            self._stop()
        if raised:
            raise value
        return value

    def close(self) -> None:
        """Safe from another thread, where it makes a call in progress fail at once."""
        self._closed = True
        self._stop()

    def _running(self) -> "subprocess.Popen[bytes]":
        with self._starting:
            if self._closed:
                raise WorkerDied("was interrupted")
            if self._process is None or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _START, *filter(None, sys.path), _HOME],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=None if os.environ.get("MOBIUS_DEBUG") else subprocess.DEVNULL,
                    env={"PYTHONHASHSEED": "0", **os.environ, **_ONE_THREAD},
                    process_group=0,
                )
            return self._process

    def _stop(self) -> None:
        with self._starting:
            process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout)):
                with suppress(OSError):
                    pipe.close()


def _death(code: int, bounds: Bounds | None) -> WorkerDied:
    if bounds and code == -signal.SIGPROF:
        return WorkerDied(f"used over {bounds.cpu_seconds:g} s of CPU", "cpu_seconds")
    if bounds and code == -signal.SIGALRM:
        return WorkerDied(f"waited over {bounds.cpu_seconds * bounds.clock_per_cpu:g} s")
    if bounds and code == _OUT_OF_MEMORY:
        return WorkerDied(f"needed over {bounds.memory_mb} MB of memory", "memory_mb")
    return WorkerDied(f"crashed ({signal.strsignal(-code)})" if code < 0 else f"crashed (exit code {code})")


def in_a_worker() -> bool:
    return _serving.is_set()


def call_apart(function: Callable[..., T], *arguments: Any, bounds: Bounds) -> T:
    """In a fork, which has this process's imports and leaves nothing behind. Only a worker is safe to fork."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            _answer(function, arguments, bounds, os.fdopen(writing, "wb"))
            os._exit(0)
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading, "rb") as replies:
        reply = replies.read()
    if code := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
        raise _death(code, bounds)
    raised, value, _ = pickle.loads(reply)
    if raised:
        raise value
    return value


def serve() -> None:
    _serving.set()
    replies = os.fdopen(os.dup(1), "wb")
    requests = os.fdopen(os.dup(0), "rb")
    # Libraries and child programs print and read as they please, so they must not hold our pipes.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    threading.Thread(target=_end_with_parent, args=(requests.fileno(),), daemon=True).start()
    # Importing sympy and SciPy makes a million objects and no garbage.
    gc.set_threshold(300_000, 10, 10)
    while True:
        try:
            function, arguments, bounds = pickle.load(requests)
        except EOFError:
            os._exit(0)
        modules = len(sys.modules)
        _answer(function, arguments, bounds, replies)
        if len(sys.modules) > modules + _MANY_MODULES:
            gc.freeze()


def _answer(function: Callable[..., Any], arguments: tuple[Any, ...], bounds: Bounds | None, replies: BinaryIO) -> None:
    _impose(bounds)
    try:
        raised, value = False, function(*arguments)
    except MemoryError:
        os._exit(_OUT_OF_MEMORY)
    except Exception as error:
        raised, value = True, error
    _impose(None)
    pickle.dump((raised, value, _resident_mb()), replies)
    replies.flush()


def _end_with_parent(pipe: int) -> None:
    """However the parent dies, its end of the pipe closes. We then take our own children with us."""
    watch = select.poll()
    watch.register(pipe, select.POLLHUP)
    watch.poll()
    os.killpg(os.getpid(), signal.SIGKILL)


def _impose(bounds: Bounds | None) -> None:
    """The timers' signals kill by default, which works even inside a C library."""
    seconds = bounds.cpu_seconds if bounds else 0
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, seconds * bounds.clock_per_cpu if bounds else 0)
    hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (bounds.memory_mb << 20 if bounds else hard, hard))


def _resident_mb() -> float:
    try:
        with open("/proc/self/statm") as sizes:
            return int(sizes.read().split()[1]) * resource.getpagesize() / 2**20
    except OSError:  # macOS, which gives the peak, in bytes
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
