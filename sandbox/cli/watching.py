"""The command that opens the viewer."""

import re
from pathlib import Path
from typing import Annotated

from typer import Option

import sandbox
from sandbox.cli import options
from sandbox.cli.terminal import say
from worlds.errors import InputError


def watch(
    world: options.World,
    controllers: options.Controllers = None,
    save: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Open no window, but write a .gif, an .mp4, or a .png of one whole episode.",
        ),
    ] = None,
    cycles: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Stop after this many. [default: never; a film, 12 s]"),
    ] = None,
    episode: Annotated[int, Option(min=0, metavar="N", help="The first episode to show.")] = 0,
    speed: Annotated[float, Option(metavar="X", help="0.25 is slow motion; 4 is fast.")] = 1,
    size: Annotated[str | None, Option(metavar="WxH", help="In pixels, like 1280x720.")] = None,
    seed: options.Seed = 0,
    assignments: options.Set = None,
    teams: options.Teams = None,
    force: options.Force = False,
) -> None:
    """Watch controllers side by side, or drive with -c keyboard. In the window, H is help."""
    sandbox.watch(
        world,
        controllers or "hand",
        save=save,
        cycles=cycles,
        episode=episode,
        speed=speed,
        size=_pixels(size) if size is not None else None,
        seed=seed,
        changes=options.changes(assignments),
        teams=options.teams(teams),
        force=force,
    )
    if save:
        say(f"Wrote {save}.")


def _pixels(size: str) -> tuple[int, int]:
    if match := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", size):
        return int(match[1]), int(match[2])
    raise InputError(f"--size {size}: write it as width x height, like 1280x720.")
