"""A run of evolution that goes on in another process, so that the window always answers."""

import os
import time
from concurrent.futures import BrokenExecutor, Future
from typing import NamedTuple

from joblib.externals.loky import ProcessPoolExecutor

from sandbox.jobs.workers import end_with
from sandbox.reinforcement.generations import Evolution
from sandbox.reinforcement.paths import Paths, paths_of
from worlds.errors import InputError

GENERATION = 0.25  # seconds that one lasts at least, at the usual speed
STRETCH = 1.0  # seconds between pictures, at top speed


class Report(NamedTuple):
    run: Evolution
    paths: Paths  # of its last generation


class Evolving:
    """Has a worker make generations. `latest` is the run as last heard of, from its first on."""

    def __init__(self, run: Evolution) -> None:
        self.latest = _go_on(run, 0)
        self._worker = ProcessPoolExecutor(1, initializer=end_with, initargs=(os.getpid(),))
        self._pending: Future[Report] | None = None
        self._asked = 0.0

    def go_on(self, speed: float) -> bool:
        """Take what was learned and ask for more, without waiting. True if there is news."""
        before = self.latest
        if self._pending and self._pending.done():
            try:
                self.latest, self._pending = self._pending.result(), None
            except BrokenExecutor:
                raise InputError("The worker was killed, perhaps for lack of memory.") from None
        is_due = time.monotonic() >= self._asked + GENERATION / speed
        if is_due and not (self._pending or self.latest.run.is_done):
            seconds = STRETCH * (1 - 1 / speed) if speed > 1 else 0
            self._pending = self._worker.submit(_go_on, self.latest.run, seconds)
            self._asked = time.monotonic()
        return self.latest is not before

    def stop(self) -> None:
        self._worker.shutdown(kill_workers=True)


def _go_on(run: Evolution, seconds: float) -> Report:
    last = run.go_on(seconds)
    return Report(run, paths_of(run, last))
