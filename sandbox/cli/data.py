"""Commands that make datasets and models."""

from pathlib import Path
from typing import Annotated, Any, cast

from typer import Argument, Option

import sandbox
from controllers.catalogue import KEYBOARD
from sandbox.cli import options
from sandbox.cli.terminal import note, output_aside, say, show_analysis
from worlds.errors import InputError


def record(
    world: options.World,
    output: Annotated[Path, Option("-o", "--output", metavar="FILE.csv")],
    controller: Annotated[
        str, Option("-c", "--controller", metavar="CONTROLLER", help="The teacher.")
    ] = "hand",
    examples: Annotated[int | None, Option(min=1, metavar="N", help="[default: 80]")] = None,
    sampling: options.Sampling = None,
    seed: options.Seed = 0,
    assignments: options.Set = None,
    teams: options.Teams = None,
    of: Annotated[
        str | None, Option(metavar="TEAM", help="Keep this team's examples, not the animats'.")
    ] = None,
    force: options.Force = False,
) -> None:
    """Record a training set: what a controller sensed, and what it did."""
    from sandbox.storage.datasets import check_dataset_path
    from sandbox.storage.files import save_or_rescue

    check_dataset_path(output, force)
    wishes: dict[str, Any] = {"examples": examples, "sampling": sampling, "of": of}
    wishes["teams"] = options.teams(teams) or None
    given = {name: value for name, value in wishes.items() if value is not None}
    changes = options.changes(assignments)
    if controller == KEYBOARD:
        from sandbox.viewer import record_keyboard

        if given.pop("sampling", "consecutive") != "consecutive":
            raise InputError("Driving by hand is sampled consecutively. Leave out --sampling.")
        if of:
            raise InputError("Driving by hand records the animats. Leave out --of.")
        data = record_keyboard(world, output, seed=seed, changes=changes, force=force, **given)
    else:
        data = sandbox.record(world, controller, seed=seed, changes=changes, **given)
        save_or_rescue(data.save, output, force)
    say(f"Wrote {len(data)} examples ({data.origin['sampling']} sampling) to {output}.")
    if team := data.origin.get("team"):
        say(f"{team} was driven by {data.origin['teacher']}; --team {team}=… sets that, not -c.")


def train(
    learner: Annotated[
        str, Argument(metavar="LEARNER", help="A name, with any settings: backprop,epochs=500.")
    ],
    dataset: Annotated[Path, Argument(metavar="DATA.csv")],
    output: Annotated[Path | None, Option("-o", "--output", metavar="FILE.npz")] = None,
    targets: options.Targets = None,
    inputs: options.Inputs = None,
    ignore: options.Ignore = None,
    recode: options.Recode = None,
    rules: Annotated[
        bool, Option("--rules", help="Print the tree, or the strongest classifiers.")
    ] = False,
    curve: Annotated[
        Path | None, Option(metavar="FILE.png", help="Plot a network's learning curve.")
    ] = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Fit a learner to any table, measure its held-out error, and save the model."""
    from sandbox.analysis.held_out import held_out
    from sandbox.names.learners import find_plain_learner
    from sandbox.report.learning_curve import check_curve_path, plot_learning_curve
    from sandbox.storage.files import save_or_rescue
    from sandbox.storage.models.imitators import ImitatorPolicy, check_savable
    from sandbox.storage.models.npz import check_model_path

    if output:
        check_model_path(output, force)
    if curve:
        check_curve_path(curve, force)
    recoding: Any = recode  # `find_plain_learner` checks the word
    choice = find_plain_learner(learner, recoding)
    data = sandbox.Dataset.load(dataset, targets or (), inputs=inputs or (), ignore=ignore or ())
    if output:
        check_savable(learner, choice.estimator(seed), len(data))
    with output_aside():
        model = choice.fit(data, seed)
    if output:
        save_or_rescue(model.save, output, force)

    imitator = cast(ImitatorPolicy, model.policy).imitator
    tell = note if as_json else say
    tell(f"Trained {learner} on {len(data)} examples of {data.signature}.")
    for remark in data.remarks:
        tell(remark)
    if rules:
        lines = imitator.rules(model.sense_names, model.action_names)
        tell("\n".join(lines or [f"{learner} has no rules to print; trees and classifiers do."]))
    tell("")
    try:
        with output_aside():
            scores = held_out(choice, data, str(dataset), seed)
        show_analysis(scores, as_json)
    except InputError as error:  # A fold may be too small for a learner that the whole table suits.
        if as_json:
            raise
        note(f"There is no held-out error. {error}")
    if curve and (losses := imitator.loss_curve) is not None:
        plot_learning_curve(curve, learner, losses, force)
        tell(f"Wrote the learning curve to {curve}.")
    elif curve:
        note(f"{learner} has no learning curve, so {curve} was not written; networks do.")
    tell(f"Wrote the model to {output}." if output else "Add -o model.npz to keep the model.")
