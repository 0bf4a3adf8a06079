"""Independent jobs, run here, on all cores or on a Dask cluster, with the same results."""

import json
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, replace
from typing import Any

import joblib
import psutil

from controllers.running.inputs import Inputs, noting_inputs
from controllers.user import clipping
from sandbox.jobs.folders import ResultFolder
from sandbox.jobs.garbage import collect_rarely, collects_rarely
from worlds.errors import InputError

Progress = Callable[[str, int, int], None]  # label, jobs done, jobs in all


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None  # processes; None for one a core
    scheduler: str | None = None
    progress: Progress | None = None
    folder: ResultFolder | None = None

    @property
    def count(self) -> int:
        """How many processes there are on this machine."""
        return self.jobs or int(joblib.cpu_count())

    def map(
        self, label: str, function: Callable[..., Any], calls: Sequence[tuple[Any, ...]]
    ) -> list[Any]:
        """`function(*arguments)` for each of `calls`, in order. Give each map its own `label`.

        A result may hold dicts, lists, numbers, text and arrays. It comes back as JSON would
        give it, arrays as lists, so that fresh and resumed results cannot differ.
        """
        return self.map_runs(label, _one_run, [((function, each), 1, 1) for each in calls])

    def map_runs(
        self,
        label: str,
        function: Callable[[Any, list[int]], list[Any]],
        series: Sequence[tuple[Any, int, int]],
    ) -> list[Any]:
        """As `map`, for a `function` that makes several runs of something, and gives a result each.

        Each of `series` has that thing, its number of runs, and how many to make at a time.
        """
        results = dict(self.folder.finished) if self.folder else {}
        keys: list[str] = []
        calls = []
        for subject, count, together in series:
            own = [f"{label}/{len(keys) + run}" for run in range(count)]
            pending = [run for run in range(count) if own[run] not in results]
            for first in range(0, len(pending), together):
                runs = pending[first : first + together]
                calls.append(([own[run] for run in runs], function, subject, runs))
            keys += own
        if calls and self.folder:
            self.folder.require_same()
        report = self.progress or (lambda *_: None)
        done, total = 0, sum(len(call[0]) for call in calls)
        report(label, done, total)
        for found, read in replace(self, progress=None).stream(_as_json, calls, label):
            for key, result in found.items():
                if self.folder:
                    self.folder.record(key, result, read)
                results[key] = json.loads(result)
                report(label, done := done + 1, total)
        return [results[key] for key in keys]

    def stream(
        self,
        function: Callable[..., Any],
        calls: Sequence[tuple[Any, ...]],
        label: str,
        ordered: bool = False,
    ) -> Iterator[Any]:
        """Results as they arrive, neither kept nor journalled."""
        jobs = -1 if self.scheduler else max(1, min(self.count, len(calls)))
        order = "generator" if ordered else "generator_unordered"
        start = {"initializer": _start_worker, "initargs": (os.getpid(), collects_rarely())}
        local = {} if self.scheduler else start
        report = self.progress or (lambda *_: None)
        report(label, 0, len(calls))
        clipped: list[clipping.Clips] = []
        try:
            with self._backend():
                parallel = joblib.Parallel(
                    jobs, return_as=order, batch_size=1, max_nbytes=None, **local
                )
                results = parallel(joblib.delayed(_aside)(function, call) for call in calls)
                for done, (result, clips) in enumerate(results, start=1):
                    clipped += [clips] if clips else []
                    report(label, done, len(calls))
                    yield result
            clipping.report(*clipped)
        except BrokenExecutor:
            advice = " Finished runs are safe: add --resume to go on." if self.folder else ""
            raise InputError(f"A worker was killed, perhaps for lack of memory.{advice}") from None

    @contextmanager
    def _backend(self) -> Iterator[None]:
        if not self.scheduler:
            yield
            return
        try:
            from distributed import Client, KilledWorker
        except ImportError:
            raise InputError('--scheduler needs Dask: pip install ".[cluster]"') from None
        try:
            client = Client(self.scheduler, timeout=10)
        except (OSError, ValueError):
            raise InputError(
                f"--scheduler: no Dask scheduler answers at {self.scheduler}."
            ) from None
        with client, joblib.parallel_config(backend="dask"):
            try:
                yield
            except KilledWorker as error:
                raise BrokenExecutor from error


def _start_worker(parent: int, rarely: bool) -> None:
    if rarely:
        collect_rarely()
    end_with(parent)


def end_with(parent: int) -> None:
    """Make this worker exit once its parent is gone, since a killed parent cannot tell it to."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _aside(function: Callable[..., Any], call: tuple[Any, ...]) -> tuple[Any, clipping.Clips]:
    """Keep what users' code prints in a worker out of the rows on standard output."""
    with redirect_stdout(sys.stderr), clipping.counting_clips() as clips:
        return function(*call), clips


def _one_run(call: tuple[Callable[..., Any], tuple[Any, ...]], _: list[int]) -> list[Any]:
    function, arguments = call
    return [function(*arguments)]


def _as_json(
    keys: list[str], function: Callable[..., list[Any]], *arguments: Any
) -> tuple[dict[str, str], Inputs]:
    with noting_inputs() as inputs:
        results = function(*arguments)
    texts = (json.dumps(result, default=lambda array: array.tolist()) for result in results)
    return dict(zip(keys, texts, strict=True)), inputs
