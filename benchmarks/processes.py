"""The time and memory of a whole command, as users run it. Needs Linux."""

import os
import resource
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[1]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the command's own process, and of those that it waited for
    megabytes: float  # the peak of all its processes together; a shared library counts once


def cost(
    command: str, folder: str, memory: bool = True, source: Path = ROOT, **variables: str
) -> Cost:
    """Run the `animat command` of `source` in `folder`, with these further environment variables.

    Watching its `memory` takes time from its workers.
    """
    arguments = [sys.executable, source / "run.py", *command.split()]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    start, used, peak = time.perf_counter(), _cpu_seconds(), 0
    process = psutil.Popen(arguments, cwd=folder, env=os.environ | variables, **quiet)
    while memory and process.poll() is None:
        with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
            process.wait(0.2)
    if process.wait():
        raise RuntimeError(f"'animat {command}' failed")
    return Cost(time.perf_counter() - start, _cpu_seconds() - used, peak / 1e6)


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
