"""Whole commands in wall time. Two workers are timed in turn with one, as a median of three."""

import tempfile
from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.processes import cost
from benchmarks.tables import Figure
from benchmarks.timing import TURNS


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        run = partial(cost, folder=folder)
        run("compare --runs 1")  # compiles whatever is not cached yet
        for command in ("compare", "evaluate obstacle-avoidance --episodes 204800"):
            turns = [[run(f"{command} --jobs {n}").seconds for n in (1, 2)] for _ in range(TURNS)]
            gain, seconds = median(one / two for one, two in turns), median(two for _, two in turns)
            figure = partial(Figure, "`animat`", f"`{command}`")
            yield figure("Seconds with two workers", seconds, most=10)
            yield figure("Two workers, × the speed of one", gain, 1.7)

        for what, command, small in (
            ("episodes", "evaluate obstacle-avoidance --jobs 1 --episodes", 8192),
            ("examples", "compare pursuit --runs 1 --examples", 400),
            ("runs", "compare conditional-approach --jobs 1 --runs", 10),
        ):
            less, more = run(f"{command} {small}"), run(f"{command} {10 * small}")
            figure = partial(Figure, "Ten times as many as", f"{small:,} {what}")
            yield figure("× the time", more.seconds / less.seconds, most=10)
            yield figure("× the memory", more.megabytes / less.megabytes, most=1.5)
