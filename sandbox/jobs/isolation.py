"""Calls that may crash, hang or run wild, each in a process of its own and within limits.

This contains accidents. It is no defence against code that means harm.
"""

import faulthandler
import io
import multiprocessing
import os
import pickle
import re
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np
import psutil
from joblib.externals import loky
from threadpoolctl import threadpool_limits

from sandbox.jobs.workers import end_with
from worlds.text import MEGABYTE

TICK = 0.05  # seconds between looks at the processes
# A fork inherits the imports and the compiled kernels, but is safe only on Linux.
FORKS = sys.platform == "linux"
# A process's files. The last holds two numbers: its steps so far, and its memory at the start.
RESULT, OUTPUT, STACK, COUNTS = "result", "output", "stack", "counts"

Call = Callable[[Callable[[int], None]], Any]  # It is given a function to count its steps with.


@dataclass(frozen=True)
class Limits:
    """What a call may use. It may fall `seconds` behind its pace, not counting waits for a core."""

    seconds: float
    steps_a_second: int = 1000
    memory_megabytes: int = 2000
    output_megabytes: int = 100


class Stopped(NamedTuple):
    """Why a call gave no result, and where it was."""

    reason: str
    stack: list[tuple[str, int]]  # files (in ASCII, with escapes) and lines, innermost first


def isolated(calls: Sequence[Call], limits: Limits, jobs: int) -> Iterator[tuple[int, Any]]:
    """Each call's index with its result or a `Stopped`, as they end. `jobs` run at a time."""
    waiting, running = list(enumerate(calls))[::-1], dict[int, _Process]()
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                index, call = waiting.pop()
                running[index] = _Process(call, limits)
            wait([each.process.sentinel for each in running.values()], TICK)
            for index, each in list(running.items()):
                if each.has_ended():
                    result = each.result()
                    running.pop(index).close()
                    yield index, result
    finally:
        for each in running.values():
            each.close()


class _Process:
    """One call under way, seen from outside."""

    def __init__(self, call: Call, limits: Limits) -> None:
        self._limits, self._complaint = limits, ""
        self._temporary = tempfile.TemporaryDirectory(prefix="animat-", ignore_cleanup_errors=True)
        self._folder = Path(self._temporary.name)
        (self._folder / OUTPUT).touch()
        (self._folder / COUNTS).write_bytes(bytes(16))
        context = multiprocessing.get_context("fork") if FORKS else loky.backend.get_context("loky")
        self.process = context.Process(target=_run, args=(call, self._folder, os.getpid()))
        self.process.start()
        self._behind = self._cpu = self._looked = 0.0
        self._steps = 0

    def has_ended(self) -> bool:
        """Whether it is over, after stopping it if it has passed a limit."""
        has_exited = not self.process.is_alive()
        limit = self._limits.output_megabytes
        if (self._folder / OUTPUT).stat().st_size > limit * MEGABYTE:
            self._complaint = f"printed more than {limit} MB. Take out the print."
        elif not has_exited and (self._folder / STACK).exists():  # Starting up is not charged.
            with suppress(psutil.Error):
                self._measure(psutil.Process(self.process.pid))
        if self._complaint and not has_exited:
            self.process.terminate()  # It writes its stack as it goes.
            self.process.join(5)
        return has_exited or bool(self._complaint)

    def result(self) -> Any:
        if not self._complaint and (self._folder / RESULT).exists():
            return pickle.loads((self._folder / RESULT).read_bytes())
        stack = self._folder / STACK
        text = stack.read_text("ascii", "replace") if stack.exists() else ""
        frames = [(file, int(line)) for file, line in re.findall(r'File "(.*)", line (\d+)', text)]
        return Stopped(self._complaint or _ending(self.process.exitcode or 0), frames)

    def close(self) -> None:
        """End it, with any processes that it started."""
        if self.process.pid and hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        if self.process.is_alive():
            with suppress(psutil.Error):
                psutil.Process(self.process.pid).kill()
        self.process.join()
        self._temporary.cleanup()

    def _measure(self, process: psutil.Process) -> None:
        limits, memory = self._limits, process.memory_info().rss
        steps, first_memory = np.fromfile(self._folder / COUNTS, np.int64).tolist()
        earned, self._steps = (steps - self._steps) / limits.steps_a_second, steps
        self._behind = max(self._behind + self._spent(process) - earned, 0)
        if memory - first_memory > limits.memory_megabytes * MEGABYTE:
            self._complaint = f"took more than {limits.memory_megabytes:,} MB of memory."
        elif self._behind > limits.seconds:
            self._complaint = (
                f"passed the time limit of {limits.seconds:g} s. Look for a loop that never ends, "
                "or a wait. If it is only slow, raise --time-limit."
            )

    def _spent(self, process: psutil.Process) -> float:
        """The seconds that it has computed or slept since the last look."""
        now, cpu = time.monotonic(), float(sum(process.cpu_times()[:2]))
        computed, passed, is_first = cpu - self._cpu, now - self._looked, not self._looked
        self._cpu, self._looked = cpu, now
        if is_first:
            return 0
        # Only Linux tells a process that sleeps from one that waits for a core or a disk.
        is_asleep = process.status() == psutil.STATUS_SLEEPING if psutil.LINUX else not computed
        return max(computed, min(passed, 2 * TICK)) if is_asleep else computed


def _ending(code: int) -> str:
    if code < 0:
        return f"crashed Python ({signal.strsignal(-code)})."
    return f"ended Python, with exit code {code}."


class _NoInput(io.TextIOBase):
    def read(self, size: int | None = -1) -> NoReturn:
        raise EOFError("nobody is there to type an answer. Take out the input().")

    readline = read


def _run(call: Call, folder: Path, parent: int) -> None:
    """The life of the new process."""
    end_with(parent)
    threadpool_limits(1)  # Idle threads would be charged for, and a fork has lost OpenMP's.
    output = os.open(folder / OUTPUT, os.O_WRONLY | os.O_APPEND)
    for stream, target in enumerate((os.open(os.devnull, os.O_RDONLY), output, output)):
        os.dup2(target, stream)
    sys.stdin = _NoInput()
    sys.stdout = sys.stderr = os.fdopen(output, "w", encoding="utf-8", errors="replace")

    counts = np.memmap(folder / COUNTS, np.int64).data
    counts[1] = psutil.Process().memory_info().rss  # The parent's first look may come too late.
    stack, leave = os.open(folder / STACK, os.O_WRONLY | os.O_CREAT), os._exit
    faulthandler.disable()  # Any handlers that were inherited would hide the cause.
    signal.signal(signal.SIGSEGV, signal.SIG_DFL)
    faulthandler.enable(stack)
    if sys.platform != "win32":
        import resource

        os.setsid()  # away from the terminal, and in a group with whatever it starts
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        faulthandler.register(signal.SIGTERM, stack, chain=True)

    def leave_a_trace(status: int) -> NoReturn:
        faulthandler.dump_traceback(stack)
        leave(status)

    def count(more: int) -> None:
        counts[0] += more

    os._exit = leave_a_trace
    draft = folder / "draft"
    draft.write_bytes(pickle.dumps(call(count)))
    draft.replace(folder / RESULT)
    leave(0)  # without waiting for any threads that the call left running
