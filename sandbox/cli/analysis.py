"""The command that asks how hard a dataset's rule is to see."""

import textwrap
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import sandbox
from sandbox.cli import options
from sandbox.cli.terminal import say, show_results, show_tables


def analyse(
    dataset: Annotated[Path, Argument(metavar="DATA.csv")],
    targets: Annotated[
        list[str] | None,
        Option(
            "--target",
            metavar="COLUMN",
            help="What to explain. Repeat for more. [default: the actions, else the last column]",
        ),
    ] = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Measure whether a dataset's rule shows in its inputs, or only after a recoding."""
    analysis = sandbox.analyse(dataset, targets or (), seed=seed)
    if as_json:
        show_results(analysis, as_json)
        return
    for part in analysis.parts:
        show_tables(part.tables)
        for remark in part.remarks:
            say(textwrap.fill(remark, 100, break_on_hyphens=False, break_long_words=False) + "\n")
