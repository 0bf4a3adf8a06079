"""Whole commands, as users run them: wall time, memory and how both grow."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.speed import Line

RUN = Path(__file__).parents[1] / "run.py"


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the resident memory of all its processes together


def cost(command: str) -> Cost:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with tempfile.TemporaryDirectory() as folder:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, RUN, *command.split()], cwd=folder, **quiet)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                process.wait(0.2)
        seconds = time.perf_counter() - start
    if process.returncode:
        raise RuntimeError(f"'animat {command}' failed")
    return Cost(seconds, peak / 1e6)


def measure() -> Iterator[Line]:
    yield "animat --help", f"{min(cost('--help').seconds for _ in range(5)):.2f} s", "", "0.5 s"
    cost("compare --runs 1")  # compiles whatever is not cached yet
    two, one = cost("compare --jobs 2"), cost("compare --jobs 1")
    yield "compare, two workers", f"{two.seconds:.0f} s, {two.megabytes:.0f} MB", "", "60 s, 1 GB"
    yield (
        "compare, one worker",
        f"{one.seconds:.0f} s",
        f"{one.seconds / two.seconds:.2f} × two",
        "",
    )

    long = "evaluate obstacle-avoidance --episodes 204800 --jobs"
    two, one = cost(f"{long} 2"), cost(f"{long} 1")
    yield (
        "a long evaluate, one worker",
        f"{one.seconds:.0f} s",
        f"{one.seconds / two.seconds:.2f} × two",
        "1.7",
    )

    for what, command, small in (
        ("episodes", "evaluate obstacle-avoidance --jobs 1 --episodes", 8192),
        (
            "examples",
            "compare pursuit --runs 1 --examples",
            400,
        ),
        ("runs", "compare conditional-approach --jobs 1 --runs", 10),
    ):
        less, more = cost(f"{command} {small}"), cost(f"{command} {10 * small}")
        time_ratio, memory_ratio = (
            after / before for after, before in zip(more, less, strict=True)
        )
        growth = f"{time_ratio:.1f} × time, {memory_ratio:.2f} × memory"
        yield f"ten times the {what}", f"{more.seconds:.0f} s", growth, "10 × time"
