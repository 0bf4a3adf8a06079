"""Commands that make datasets and models."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import sandbox
from controllers.catalogue import KEYBOARD
from sandbox.cli import options
from sandbox.cli.terminal import note, say
from worlds.errors import InputError

if TYPE_CHECKING:
    from sandbox.storage.datasets import Dataset
    from sandbox.storage.models import Model

SEARCHES = 1000  # Each searches all the examples, so checking every one would be quadratic.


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


def train(
    learner: Annotated[
        str, Argument(metavar="LEARNER", help="A name, with any settings: backprop,epochs=500.")
    ],
    dataset: Annotated[Path, Argument(metavar="DATA.csv")],
    output: Annotated[Path | None, Option("-o", "--output", metavar="FILE.npz")] = None,
    recode: options.Recode = None,
    rules: Annotated[
        bool, Option("--rules", help="Print the tree, or the strongest classifiers.")
    ] = False,
    curve: Annotated[
        Path | None, Option(metavar="FILE.png", help="Plot a network's learning curve.")
    ] = None,
    seed: options.Seed = 0,
    force: options.Force = False,
) -> None:
    """Fit a learner to a dataset, and save the model."""
    from sandbox.imitation.training import find_learner
    from sandbox.report.learning_curve import check_curve_path, plot_learning_curve
    from sandbox.storage.files import save_or_rescue
    from sandbox.storage.models import check_model_path, check_savable

    if output:
        check_model_path(output, force)
    if curve:
        check_curve_path(curve, force)
    data = sandbox.Dataset.load(dataset)
    recoding: Any = recode  # `train` checks the word
    if output:
        check_savable(learner, find_learner(learner).estimator(seed), len(data))
    model = sandbox.train(learner, data, recode=recoding, seed=seed)
    if output:
        save_or_rescue(model.save, output, force)

    columns = f"{', '.join(data.sense_names)} -> {', '.join(data.action_names)}"
    say(f"Trained {learner} on {len(data)} examples of {columns}. {_mistakes(model, data)}")
    if rules:
        lines = model.policy.rules(data.sense_names, data.action_names)
        say("\n".join(lines or [f"{learner} has no rules to print; trees and classifiers do."]))
    if curve and (losses := model.policy.loss_curve) is not None:
        plot_learning_curve(curve, learner, losses)
        say(f"Wrote the learning curve to {curve}.")
    elif curve:
        note(f"{learner} has no learning curve, so {curve} was not written; networks do.")
    say(f"Wrote the model to {output}." if output else "Add -o model.npz to keep the model.")


def _mistakes(model: "Model", data: "Dataset") -> str:
    """A sentence on how many of its own examples a model gets wrong."""
    import numpy as np

    from sandbox.simulation.metrics import off_target

    rows: Any = slice(None)
    checked = "them"
    if len(data) > SEARCHES and hasattr(getattr(model.policy, "estimator", None), "kneighbors"):
        rows = np.random.default_rng(0).choice(len(data), SEARCHES, replace=False)
        checked = f"a random {SEARCHES}"
    actions = data.channels.actions if all(each.bounded for each in data.channels.actions) else ()
    answers = model.predict(data.senses[rows])
    wrong = off_target(answers, data.actions[rows], data.choices, actions).sum()
    return f"It gets {wrong} of {checked} wrong."
