"""A command compiles the kernels that it needs, once. Each of these starts with none compiled."""

import tempfile
from collections.abc import Iterator

from benchmarks.processes import cost
from benchmarks.tables import Figure

# With the seconds that compiling should add at most. The third reads the first one's file.
JOBS = {"record foraging -o data.csv": 5, "compare --runs 1 --jobs 1": 10, "train xcs data.csv": 5}


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        for command, most in JOBS.items():
            with tempfile.TemporaryDirectory() as cache:
                first, second = (
                    cost(f"{command} --force", folder, NUMBA_CACHE_DIR=cache).cpu_seconds
                    for _ in range(2)
                )
            column = "CPU-seconds more than the second time"
            yield Figure("`animat`", f"`{command}`", column, first - second, most=most)
