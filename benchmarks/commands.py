"""Whole commands, as users run them: wall time, memory and how both grow. Needs Linux."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median, median_low
from typing import NamedTuple

import psutil

from benchmarks.speed import Line

RUN = Path(__file__).parents[1] / "run.py"


class Cost(NamedTuple):
    """Memory is the peak, in MB, over all of a command's processes together."""

    seconds: float
    physical: float  # a library that they share counts once
    resident: float  # it counts once for each of them


def cost(command: str) -> Cost:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with tempfile.TemporaryDirectory() as folder:
        start, physical, resident = time.perf_counter(), 0, 0
        process = psutil.Popen([sys.executable, RUN, *command.split()], cwd=folder, **quiet)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
                family = [process, *process.children(recursive=True)]
                memories = [member.memory_full_info() for member in family]
                physical = max(physical, sum(memory.pss for memory in memories))
                resident = max(resident, sum(memory.rss for memory in memories))
                process.wait(0.2)
        seconds = time.perf_counter() - start
    if process.returncode:
        raise RuntimeError(f"'animat {command}' failed")
    return Cost(seconds, physical / 1e6, resident / 1e6)


def two_workers(command: str, turns: int = 5) -> tuple[Cost, str]:
    """The median cost with two workers, and their speed-up, timed in turn with one worker."""
    pairs = [(cost(f"{command} --jobs 1"), cost(f"{command} --jobs 2")) for _ in range(turns)]
    gains = sorted(one.seconds / two.seconds for one, two in pairs)
    gain = f"{median(gains):.2f} × one ({gains[0]:.2f} to {gains[-1]:.2f})"
    return median_low(two for _, two in pairs), gain


def measure() -> Iterator[Line]:
    yield "animat --help", f"{min(cost('--help').seconds for _ in range(5)):.2f} s", "", "0.5 s"
    cost("compare --runs 1")  # compiles whatever is not cached yet
    two, gain = two_workers("compare")
    yield "compare, two workers", f"{two.seconds:.0f} s", gain, "60 s, 1.7"
    yield "its physical memory", f"{two.physical:.0f} MB", "", "1 GB"
    yield "its resident sizes, summed", f"{two.resident:.0f} MB", "", ""
    two, gain = two_workers("evaluate obstacle-avoidance --episodes 204800")
    yield "a long evaluate, two workers", f"{two.seconds:.0f} s", gain, "1.7"

    for what, command, small in (
        ("episodes", "evaluate obstacle-avoidance --jobs 1 --episodes", 8192),
        ("examples", "compare pursuit --runs 1 --examples", 400),
        ("runs", "compare conditional-approach --jobs 1 --runs", 10),
    ):
        less, more = cost(f"{command} {small}"), cost(f"{command} {10 * small}")
        time_ratio, memory_ratio = more.seconds / less.seconds, more.physical / less.physical
        growth = f"{time_ratio:.1f} × time, {memory_ratio:.2f} × memory"
        yield f"ten times the {what}", f"{more.seconds:.0f} s", growth, "10 × time"
