"""A learner from reward, as users name it."""

from dataclasses import replace
from typing import Any

from controllers.learned.catalogue import REWARD_LEARNERS, Family, members_of
from controllers.learned.recipes import recipe_of
from controllers.learned.reward_learner import LearnerSetup
from sandbox.names.choices import Choice
from sandbox.reinforcement.trainer import MAX_STEPS, Trainer
from sandbox.simulation.setup import WorldSetup
from sandbox.storage.models import Model
from worlds.errors import InputError, check_count


def find_trainer(
    label: str,
    setup: WorldSetup,
    seed: int = 0,
    steps: int | None = None,
    start_from: Model | None = None,
) -> Trainer:
    """Resolve a learner, and check it against the world. Without `steps`, it picks its budget."""
    if start_from and start_from.imitates:
        raise InputError("--from: the model was trained on examples. Give one that learn saved.")
    choice = Choice.parse(label)
    entry = choice.pick(
        REWARD_LEARNERS,
        "an online learner or an evolutionary one (train and compare take those that learn from "
        "examples)",
    )
    if steps is not None:
        check_count("steps", steps, MAX_STEPS)
    require_reward(setup)
    kind, context, origin = entry.family.load(), setup.context, None
    if start_from:
        if not isinstance(origin := start_from.policy, kind.policy_type):
            raise InputError(
                f"--from: the model is of {start_from.learner}, so {choice.name} cannot go on "
                "from it. Give a model that such a learner made."
            )
        start_from.check_fits(context, "--from")
        start_from.note_differences(context.scene, start_from.learner)
    rule = choice.checked(entry.load(), kind.defaults(choice.name, context, origin))
    learner = LearnerSetup(label, choice.name, rule, seed, origin, steps)
    usual_steps = kind(learner, context, range(1)).usual_steps  # Making one checks it.
    return Trainer(kind, learner, setup, steps or usual_steps)


def setup_to_learn_in(setup: WorldSetup) -> WorldSetup:
    """The same, with the time limit that the world gives to the trials of a learner."""
    cycles = setup.spec.trials.cycles
    return (
        replace(setup, scene=setup.scene.model_copy(update={"cycles": cycles})) if cycles else setup
    )


def default_learner(setup: WorldSetup, start_from: Model | None = None) -> str:
    return start_from.learner if start_from else recipe_of(setup.scene).learner


def learns_from_reward(learner: Any, family: Family | None = None) -> bool:
    names = members_of(family) if family else REWARD_LEARNERS
    return isinstance(learner, str) and Choice.parse(learner).name in names


def require_reward(setup: WorldSetup) -> None:
    if not setup.spec.reward:
        raise InputError(f"{setup.scene.task}: has no reward to learn from. Give it one.")
