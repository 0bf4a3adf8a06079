"""Everything that the commands print. Users' text is never read as markup or control codes."""

import json
import os
import sys
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING

from sandbox.jobs.interrupts import is_interrupt

if TYPE_CHECKING:
    from sandbox.analysis.findings import Analysis
    from sandbox.jobs.workers import Progress
    from sandbox.results.results import Results
    from sandbox.results.tables import Table


def printable(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def say(text: str) -> None:
    print(printable(text))


def note(text: str) -> None:
    """A remark beside the output, which must not spoil `--json`."""
    print(printable(text), file=sys.stderr)


def print_error(text: str) -> None:
    note(f"Error: {text}")


def show_results(results: "Results", as_json: bool) -> None:
    if as_json:
        show_json(results)
    else:
        show_tables(results.tables())
    for text in results.notes:
        note(text)
    if results.folder:
        note(f"Report: {results.folder / 'report.html'}  Rows: {results.folder / 'runs.csv'}")


def show_analysis(analysis: "Analysis", as_json: bool) -> None:
    if as_json:
        show_results(analysis, as_json)
        return
    for part in analysis.parts:
        show_tables(part.tables)
        for remark in part.remarks:
            say(textwrap.fill(remark, 100, break_on_hyphens=False, break_long_words=False) + "\n")


def show_json(results: "Results") -> None:
    print(json.dumps(results.records(), indent=1, allow_nan=False))


def show_tables(tables: Iterable["Table"]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    console = Console(width=None if sys.stdout.isatty() else 200)
    for table in tables:
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for name in table.header:
            grid.add_column(Text(printable(name)), overflow="fold")
        rows = [[printable(cell) for cell in row] for row in table.rows]
        widths = (max(map(len, column)) + 2 for column in zip(table.header, *rows, strict=True))
        gap = "\n" if sum(widths) > console.width else " "  # Put intervals below if space is short.
        for row in rows:
            cells = [Text(cell.replace(" [", f"{gap}[")) for cell in row]
            for cell in cells:
                cell.highlight_regex(r"\[[-–\d][^\]]*\]$", "dim")
            grid.add_row(*cells)
        console.print(Text(printable(table.title), style="bold"), grid, "")


@contextmanager
def output_aside() -> Iterator[None]:
    """Send what users' code prints to standard error, and what its subprocesses print too."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


@contextmanager
def noting_compiling() -> Iterator[None]:
    """Tell someone at a terminal why the first use of a world or a learner takes longer."""
    if not sys.stderr.isatty():
        yield
        return
    from numba.core import event

    class Compiling(event.Listener):
        is_noted = False

        def on_start(self, _: event.Event) -> None:
            if not self.is_noted:
                self.is_noted = True
                note("Compiling for this machine. It takes some seconds, but only the first time.")

        def on_end(self, _: event.Event) -> None:
            return

    with event.install_listener("numba:compile", Compiling()):
        yield


@contextmanager
def progress_bars(resumable: bool = False) -> Iterator["Progress"]:
    """A bar on standard error for each batch of work. What users' code prints goes there too."""
    from rich import progress
    from rich.console import Console

    from controllers.user import clipping

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
    )
    tasks: dict[str, progress.TaskID] = {}
    bars = progress.Progress(*columns, console=Console(stderr=True), redirect_stdout=False)

    def report(label: str, done: int, total: int) -> None:
        if total > 1:
            if label not in tasks:
                tasks[label] = bars.add_task(printable(label), total=total)
                bars.start()
            bars.update(tasks[label], completed=done)

    try:
        with output_aside(), clipping.counting_clips() as clips:
            yield report
        clipping.report(clips)
    except (KeyboardInterrupt, SystemError) as error:
        if not is_interrupt(error):
            raise
        note("Stopped. " + ("Add --resume to go on." if resumable else "Nothing was written."))
        raise KeyboardInterrupt from error
    finally:
        if tasks:
            bars.stop()
