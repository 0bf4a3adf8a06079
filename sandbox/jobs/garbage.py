"""Garbage collection in the command's own processes. A user's program keeps its own."""

import atexit
import gc

THRESHOLD = 20_000  # At the usual 700, collecting takes up to a sixth of a job's time.


def collect_rarely() -> None:
    gc.set_threshold(THRESHOLD)
    atexit.register(gc.freeze)  # Collecting at exit takes up to half a second.


def collects_rarely() -> bool:
    return gc.get_threshold()[0] == THRESHOLD
