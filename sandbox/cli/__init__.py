"""The `animat` command. Commands import what they need when they run, so help is instant."""

import errno
import signal
import sys
from typing import Annotated

import typer

from sandbox.cli import analysis, browse, data, experiments, learning, marking, watching
from sandbox.cli.terminal import noting_compiling, print_error
from sandbox.installation import __version__
from sandbox.jobs.garbage import collect_rarely
from worlds.errors import InputError

app = typer.Typer(
    name="animat",
    help="A 2D robot-learning laboratory. Start with: animat compare",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command("list")(browse.list_names)
app.command()(browse.new)
for command in (
    browse.show,
    browse.check,
    watching.watch,
    watching.replay,
    data.record,
    data.train,
    experiments.evaluate,
    experiments.compare,
    marking.rank,
    marking.tournament,
    learning.learn,
    analysis.analyse,
    experiments.reproduce,
):
    app.command()(noting_compiling()(command))  # Any of these may be the first to need a kernel.


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"animat {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """What may stand before a command."""


def main() -> None:
    collect_rarely()
    for stream in (sys.stdout, sys.stderr):  # An old console shows '?' for what it cannot print.
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    # Being told to stop, or losing the terminal, saves and tidies up just as Ctrl-C does.
    for stop in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, signal.default_int_handler)
    try:
        app()
    except InputError as error:
        print_error(str(error))
        sys.exit(2)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        is_full = error.errno == errno.ENOSPC
        advice = " Free some space; a job goes on with --resume." if is_full else ""
        print_error(f"{place}{error.strerror or error}.{advice}")
        sys.exit(2)
