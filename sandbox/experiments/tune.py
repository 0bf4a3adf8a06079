"""`learn --tune`: a search for the parameters that earn a user's controller most reward."""

import numpy as np

from controllers.learned.catalogue import EVOLUTION, members_of
from controllers.learned.reward_learner import LearnerSetup
from controllers.parameters import UserParameters
from controllers.user import clipping
from learners.evolution.network import Topology
from sandbox.experiments.evaluate import EvaluationResults
from sandbox.jobs.interrupts import is_interrupt
from sandbox.jobs.workers import Progress
from sandbox.names.choices import Choice
from sandbox.names.controllers import ControllerLike, find_controller
from sandbox.names.labels import label_of
from sandbox.names.trainers import require_reward
from sandbox.names.worlds import Teams, WorldLike, find_world
from sandbox.reinforcement.trainer import MAX_STEPS
from sandbox.reinforcement.training import Training
from sandbox.reinforcement.tuning import Tuned, Tuning
from sandbox.results.rows import rows_of
from sandbox.scoring.play import play
from sandbox.scoring.scores import Scores, with_reward
from sandbox.simulation.rollout import scoring_seed
from sandbox.simulation.setup import ControllerFactory, WorldSetup
from worlds.errors import InputError, check_count
from worlds.loading import Changes
from worlds.world import ANIMAT


class TuningResults(EvaluationResults):
    """The scores after and before. `controller` names the best `parameters` for -c."""

    parameters: dict[str, float]
    controller: str


class TuningStopped(KeyboardInterrupt):
    """Ctrl-C during tuning. `controller` names the best parameters so far."""

    def __init__(self, controller: str) -> None:
        super().__init__(controller)
        self.controller = controller


def tune(
    world: WorldLike,
    controller: "ControllerLike",
    learner: str = "cma-es",
    *,
    steps: int | None = None,
    seed: int = 0,
    changes: Changes = None,
    teams: Teams = None,
    of: str = ANIMAT,
    progress: Progress | None = None,
) -> TuningResults:
    """Search a controller's numeric parameters, and score it with and without the best.

    The scores are on the episodes of `evaluate`, which the search never meets. The result's
    `parameters` are the best values, and its `controller` is the text to give as `-c`.

    Args:
        world: A built-in world's name, a scene (a file, text or a dict) or a `Task` class.
        controller: Your function or class, or its name. The search starts from its values.
        learner: An evolutionary learner, with any settings.
        steps: The budget of cycles.
        seed: Decides everything that is left to chance.
        changes: Scene keys to change, as in `{"animat.rays.count": 9}`.
        teams: Controllers for other teams, as in `{"prey": "random"}`.
        of: The team that is driven and scored.
        progress: Is called with a label, the cycles done and the cycles in all.
    """
    setup = find_world(world, changes, teams, of, seed)
    require_reward(setup)
    if steps is not None:
        check_count("steps", steps, MAX_STEPS)
    untuned = find_controller(controller, setup, seed)
    if not (untuned.parameters and (starts := untuned.parameters.numbers)):
        raise InputError(
            f"{untuned.label}: has no numbers to tune. Give a controller of your own with "
            "parameters, as in def steer(senses, kp=0.5)."
        )
    origin = Tuned(untuned, starts, np.zeros(len(starts)))
    tuning = Tuning(_learner(learner, setup, seed, origin), setup.context, [0])
    training = Training(tuning, setup, steps or tuning.usual_steps, runs=1)
    values = _search(training, untuned.parameters, progress)

    tuned, name = untuned.varied(values), label_of(world)
    text = untuned.parameters.changed(values).text
    scores = {text: _scores(setup, tuned, seed), "untuned": _scores(setup, untuned, seed)}
    rows = [
        row for key, own in scores.items() for row in rows_of(name, key, own.estimates(), team=of)
    ]
    results = TuningResults(name, rows, scores, None)
    results.parameters, results.controller = values, text
    if whole := [name for name, start in starts.items() if isinstance(start, int)]:
        results.notes.append(
            f"Only whole numbers were tried for {', '.join(whole)}. For fractions, write the "
            f"default with a point: {whole[0]}={starts[whole[0]]}.0"
        )
    return results


def _learner(label: str, setup: WorldSetup, seed: int, origin: Tuned) -> LearnerSetup:
    choice = Choice.parse(label)
    search = choice.pick(members_of(EVOLUTION), "an evolutionary learner, which --tune needs")
    if unused := [key for key in choice.written if key in (*Topology.model_fields, "symmetric")]:
        raise InputError(f"{label}: {unused[0]} is for a network, and --tune has none. Drop it.")
    defaults = Tuning.defaults(choice.name, setup.context, origin)
    rule = choice.checked(search.load(), defaults)
    return LearnerSetup(label, choice.name, rule, seed, origin)


def _search(
    training: Training, parameters: UserParameters, progress: Progress | None
) -> dict[str, float]:
    try:
        with clipping.counting_clips():  # Wild values are bound to give actions out of range.
            for _ in training.go_on():
                if progress:
                    progress(parameters.name, min(training.cycles, training.steps), training.steps)
    except InputError as error:
        raise InputError(
            f"{error}\nThat was while trying other values for {', '.join(parameters.numbers)}. "
            "Keep a value in its range yourself, with min and max."
        ) from None
    except (KeyboardInterrupt, SystemError) as error:
        if is_interrupt(error) and isinstance(training.champion, Tuned):
            raise TuningStopped(parameters.changed(training.champion.values).text) from None
        raise
    assert isinstance(training.champion, Tuned)
    return training.champion.values


def _scores(setup: WorldSetup, factory: ControllerFactory, seed: int) -> Scores:
    totals = play(setup, [factory], range(setup.spec.evaluated_episodes), scoring_seed(seed))
    return Scores.by_episode(setup, factory, totals, with_reward(setup.spec))
