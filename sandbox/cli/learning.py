"""The command that learns by reinforcement."""

from pathlib import Path
from typing import Annotated

from typer import Option

import sandbox
from sandbox.cli import options
from sandbox.cli.terminal import note, progress_bars, show_results
from worlds.errors import InputError


def learn(
    world: options.World,
    learners: Annotated[
        list[str] | None,
        Option(
            "-l",
            "--learner",
            metavar="LEARNER",
            help="An online learner, with any settings: actor-critic,discount=0.95. Repeat for "
            "more. [default: actor-critic, or that of --from]",
        ),
    ] = None,
    steps: Annotated[
        int | None,
        Option(min=1, metavar="N", help="In each run. [default: 100000; cart-pole 500000]"),
    ] = None,
    runs: Annotated[int, Option(min=1, metavar="N", help="Independent repeats.")] = 1,
    start_from: Annotated[
        Path | None, Option("--from", metavar="FILE.npz", help="Go on from this model.")
    ] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE.npz", help="Keep the best run's model.")
    ] = None,
    watch: Annotated[bool, Option("--watch", help="See one run learn, in a window.")] = False,
    seed: options.Seed = 0,
    assignments: options.Set = None,
    force: options.Force = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Learn a world of choices, such as the cart-pole or Hanoi, by trial and error.

    A cart-pole run stops once it has balanced, which means one trial of 100,000 steps. For the
    thesis's hard starts, add --set start=random.
    """
    from learners.online.policy import Policy
    from sandbox.reinforcement.learning import untimed
    from sandbox.storage.files import save_or_rescue
    from sandbox.storage.models import check_model_path

    if output:
        check_model_path(output, force)
    known = sandbox.Model.load(start_from) if start_from else None
    if known and not isinstance(known.policy, Policy):
        raise InputError(
            f"--from {start_from}: was trained on examples. Give one that learn saved."
        )
    learners = learners or [known.learner if known else "actor-critic"]
    if len(learners) > 1 and (output or watch):
        raise InputError(f"{'--watch' if watch else '-o'} takes one learner. Give -l only once.")
    if watch and (runs > 1 or as_json):
        raise InputError("--watch shows one run and prints no rows. Drop --runs and --json.")

    changes = options.changes(assignments)
    if watch:
        from sandbox.viewer import watch_learning

        changes = untimed(world, changes)
        model = watch_learning(
            world, learners[0], seed=seed, changes=changes, start_from=known, steps=steps
        )
    else:
        with progress_bars() as progress:
            results = sandbox.learn(
                world,
                learners,
                steps=steps,
                runs=runs,
                start_from=known,
                seed=seed,
                changes=changes,
                jobs=jobs,
                scheduler=scheduler,
                progress=progress,
            )
        model = results.model
    try:
        if not watch:
            show_results(results, as_json)
    finally:  # A closed pipe must not cost the model.
        if output:
            save_or_rescue(model.save, output, force)
            note(f"Wrote the model{' of the best run' if runs > 1 else ''} to {output}.")
