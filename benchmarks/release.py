"""CPU time against the last release, as git has it. Each figure is the median of three runs.

The two versions take turns with one worker each, after a run that compiles their kernels.
"""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.processes import ROOT, cost
from benchmarks.tables import Figure
from benchmarks.timing import TURNS

RELEASE, COMMIT = "0.2.0", "fbe5eeb"
# With the share of the release's time that each should take at most. `train` needs `record`'s file.
JOBS = {
    "show foraging": 0.5,
    "record foraging -o data.csv --force": 1,
    "train tree data.csv": 1,
    "evaluate foraging --episodes 1000 --jobs 1": 1,
    "evaluate aggregation --episodes 10 --jobs 1": 1,
    "watch pursuit --save run.gif --force": 1,
    "learn cart-pole -l actor-critic --steps 50000": 1,
    "learn obstacle-avoidance -l cma-es --steps 2000000": 1,
    "compare --jobs 1": 0.5,
}


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        archive, old = Path(folder, "release.zip"), Path(folder, "release")
        subprocess.run(["git", "archive", "--output", archive, COMMIT], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, old)
        for line, most in JOBS.items():
            run = partial(cost, line, folder, memory=False)
            _, *turns = (
                [run(source=each).cpu_seconds for each in (old, ROOT)] for _ in range(1 + TURNS)
            )
            then, now = map(median, zip(*turns, strict=True))
            figure = partial(Figure, "`animat`", f"`{line.removesuffix(' --force')}`")
            yield figure(f"CPU-seconds in {RELEASE}", then)
            yield figure("Now, as a share of that", now / then, most=most)
