"""The command that learns from reward."""

import shlex
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import sandbox
from sandbox.cli import options
from sandbox.cli.terminal import note, progress_bars, say, show_results
from worlds.errors import InputError


def learn(
    world: options.World,
    learners: Annotated[
        list[str] | None,
        Option(
            "-l",
            "--learner",
            metavar="LEARNER",
            help="A learner from reward, with any settings: cma-es,hidden=8. Repeat for more. "
            "[default: ppo, or that of a published experiment or of --from]",
        ),
    ] = None,
    steps: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Cycles in each run. [default: enough for the world]"),
    ] = None,
    runs: Annotated[int, Option(min=1, metavar="N", help="Independent repeats.")] = 1,
    start_from: Annotated[
        Path | None, Option("--from", metavar="FILE.npz", help="Go on from this model.")
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "-o",
            "--output",
            metavar="FILE.npz",
            help="Keep the best run's model. With several --of, a folder for theirs and a report.",
        ),
    ] = None,
    log: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Keep a row for each generation or update.")
    ] = None,
    archive: Annotated[
        Path | None, Option(metavar="FILE.png", help="Keep a picture of map-elites' archive.")
    ] = None,
    tune: Annotated[
        str | None,
        Option(metavar="FILE.py:NAME", help="Search this controller's numeric parameters."),
    ] = None,
    resume: options.Resume = False,
    watch: Annotated[bool, Option("--watch", help="See one run learn, in a window.")] = False,
    seed: options.Seed = 0,
    assignments: options.Set = None,
    teams: options.Teams = None,
    of: Annotated[
        list[str] | None,
        Option(
            metavar="TEAM",
            help="The team that learns. Repeat it for teams that learn against each other. "
            "[default: animat]",
        ),
    ] = None,
    rounds: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Generations of teams that learn together. [default: 8]"),
    ] = None,
    force: options.Force = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Learn any world from its reward, by PPO, by evolution or by trial and error.

    With -o, Ctrl-C saves the best so far, and --resume goes on after any interruption.
    A pole's run stops once it has balanced, which means one
    trial of 100,000 steps. For the thesis's hard starts, add --set start=random.
    """
    from sandbox.reinforcement.trainer import Interrupted

    known = sandbox.Model.load(start_from) if start_from else None
    of = of or ["animat"]
    together = len(of) > 1
    shared: dict[str, Any] = {"steps": steps, "seed": seed, "of": of if together else of[0]}
    shared |= {"changes": options.changes(assignments), "teams": options.teams(teams)}
    # Neither --tune nor --watch has a use for these.
    extras = {"the second -l": len(learners or ()) > 1, "the second --of": together}
    extras |= {"--runs": runs > 1, "--rounds": bool(rounds), "--resume": resume}
    extras |= {"--log": bool(log), "--archive": bool(archive)}
    if tune:
        extras |= {"-o": bool(output), "--from": bool(known), "--watch": watch}
        extras["--scheduler"] = bool(scheduler)
        _refuse("--tune makes one search here, and prints the -c to use.", extras)
        _tune(world, tune, learners or [], shared, as_json)
        return
    shared["start_from"] = known
    if watch:
        extras["--json"] = as_json
        _refuse("--watch shows one run of one learner from its start, and makes no rows.", extras)
        _watch(world, learners[0] if learners else None, shared, output, force)
        return

    with progress_bars(resumable=bool(output)) as progress:
        try:
            results = sandbox.learn(
                world,
                learners or None,
                runs=runs,
                output=output,
                log=log,
                archive=archive,
                rounds=rounds,
                resume=resume,
                force=force,
                jobs=jobs,
                scheduler=scheduler,
                progress=progress,
                **shared,
            )
        except Interrupted:
            if not (output or log or archive):
                raise
            results = None
    if results is None:
        advice = " Add --resume to go on." if output else ""
        note(f"Stopped, and wrote what was learned so far to {output or log or archive}.{advice}")
        raise KeyboardInterrupt
    show_results(results, as_json)
    if output and together:
        note(f"Wrote each team's model to {output}. Report: {output / 'report.html'}")
    elif output:
        note(f"Wrote the model{' of the best run' if runs > 1 else ''} to {output}.")
    if archive:
        note(f"Wrote a picture of the archive to {archive}.")


def _refuse(reason: str, extras: dict[str, bool]) -> None:
    if given := [option for option, is_given in extras.items() if is_given]:
        raise InputError(f"{reason} Drop {' and '.join(given)}.")


def _tune(
    world: str, controller: str, learners: list[str], shared: dict[str, Any], as_json: bool
) -> None:
    from sandbox.experiments.tune import TuningStopped

    with progress_bars() as progress:
        try:
            results = sandbox.tune(world, controller, *learners, progress=progress, **shared)
        except TuningStopped as stopped:
            note(f"The best so far: -c {shlex.quote(stopped.controller)}")
            raise
    show_results(results, as_json)
    (note if as_json else say)(f"Use: -c {shlex.quote(results.controller)}")


def _watch(
    world: str, learner: str | None, shared: dict[str, Any], output: Path | None, force: bool
) -> None:
    from sandbox.storage.files import save_or_rescue
    from sandbox.storage.models.npz import check_model_path
    from sandbox.viewer import watch_learning

    if output:
        check_model_path(output, force)
    model = watch_learning(world, learner, **shared)
    if output:
        save_or_rescue(model.save, output, force)
        note(f"Wrote the model to {output}.")
