"""Rates in CPU time, as ratios to yardsticks that are timed in turn with the product."""

import time
from collections.abc import Callable, Sequence
from statistics import median

from benchmarks import plain_pymunk

Job = tuple[Callable[[], object], int]  # some work, and how many cycles or other units it has
BASELINE: Job = lambda: plain_pymunk.run(3000), 3000
TURNS = 3


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def rate(job: Job) -> float:
    """Units of work for each CPU-second."""
    work, units = job
    return units / seconds(work)


def ratio(jobs: Job | Sequence[Job], yardstick: Job = BASELINE) -> float:
    """The median over several jobs, or over turns of one. Taking turns cancels the machine's drift.

    The median also sets aside the first turn, which may load compiled code.
    """
    turns = [jobs] * TURNS if isinstance(jobs, tuple) else jobs
    return median(rate(job) / rate(yardstick) for job in turns)
