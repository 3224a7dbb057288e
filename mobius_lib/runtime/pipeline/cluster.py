"""The pool on Dask distributed. Each call carries all that it needs, so workers share no disk with the client."""

import atexit
import threading
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from typing import Any

from mobius_lib.errors import EnvironmentFailure
from mobius_lib.supervisor import Bounds, Worker

from .call import Call, Failure, Made
from .fingerprint import fingerprint
from .pool import Pool, perform_in

_PATIENCE_SECONDS = 30
_CALLS_PER_THREAD = 2
"""One runs while the next is on its way."""

_thread = threading.local()


class ClusterPool(Pool):
    def __init__(self, address: str, jobs: int | None, bounds: Bounds) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise EnvironmentFailure("A scheduler needs Dask: install Mobius with its `dask` extra.") from error
        self._address = address
        try:
            self._client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise EnvironmentFailure(
                f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`."
            ) from error
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except TimeoutError as error:
            self._client.close()
            raise self._no_worker() from error
        super().__init__(jobs or _CALLS_PER_THREAD * sum(self._client.nthreads().values()), bounds)

    def close(self) -> None:
        super().close()
        self._client.close()

    def _perform(self, call: Call) -> Made | Failure:
        from distributed import KilledWorker

        travelling = replace(call, store_root=None, memo=None, expected=fingerprint(call.stage))
        try:
            return self._awaited(self._client.submit(_Errand(travelling, self.bounds), pure=False))
        except KilledWorker:
            return Failure("environment", f"Each Dask worker that tried the stage {call.stage.name} died.")
        except (CancelledError, OSError, RuntimeError, ImportError) as error:
            raise EnvironmentFailure(
                f"Dask at {self._address} gave up ({error}). Check that its scheduler is running and that its workers "
                "have Mobius, then run again; finished work is kept."
            ) from error

    def _awaited(self, future: Any) -> Made | Failure:
        """Dask would wait for ever for a worker to take the place of its last one."""
        was_deserted = False
        while True:
            with suppress(TimeoutError):
                return future.result(timeout=_PATIENCE_SECONDS / 2)
            is_deserted = not self._client.nthreads()
            if is_deserted and was_deserted:
                raise self._no_worker()
            was_deserted = is_deserted

    def _no_worker(self) -> EnvironmentFailure:
        return EnvironmentFailure(
            f"The scheduler has no worker. Start one with `dask worker {self._address}`, and run again; "
            "finished work is kept."
        )


class _Errand:
    """Opaque to Dask, which would otherwise search a call's dataclasses for futures."""

    __name__ = "mobius"

    def __init__(self, call: Call, bounds: Bounds) -> None:
        self.call, self.bounds = call, bounds

    def __call__(self) -> Made | Failure:
        if not hasattr(_thread, "worker"):
            _thread.worker = Worker()
            atexit.register(_thread.worker.close)
        return perform_in(_thread.worker, self.call, self.bounds)
