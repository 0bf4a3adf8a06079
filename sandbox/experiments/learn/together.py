"""`learn` with several `--of`: co-evolution, or self-play between teams that are alike."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from sandbox.experiments.learn.files import LearningFiles, Save
from sandbox.experiments.learn.results import Learned
from sandbox.jobs.workers import Workers
from sandbox.names.controllers import built_in
from sandbox.names.trainers import default_learner, find_trainer, setup_to_learn_in
from sandbox.reinforcement.joint import JointRun, JointTrainer
from sandbox.reinforcement.trainer import Runs
from sandbox.report.generations import Matrix, write_matrix, write_matrix_page
from sandbox.results.rows import Row, rows_of
from sandbox.scoring.play import play
from sandbox.scoring.scores import Scores, measure_run, with_reward
from sandbox.simulation.rollout import scoring_seed
from sandbox.simulation.setup import ControllerFactory, WorldSetup
from sandbox.storage.files import check_writable
from sandbox.storage.models import Model
from worlds.errors import InputError, check_count
from worlds.spec import REWARD

ROUNDS, MAX_ROUNDS = 8, 100
REPORT, MATRIX = "report.html", "generations.csv"


def find_joint_trainer(
    setups: Sequence[WorldSetup],
    learners: Sequence[str],
    rounds: int | None,
    seed: int,
    steps: int | None,
    start_from: Model | None,
) -> JointTrainer:
    """`setups` are of one world, for each team. `learners` are one for all, or one for each."""
    teams = [each.team for each in setups]
    if len(set(teams)) < len(teams):
        raise InputError(f"--of {max(teams, key=teams.count)}: is given twice. Keep one.")
    if len(learners) not in (0, 1, len(teams)):
        raise InputError(f"Give one -l for all the {len(teams)} teams, or one for each --of.")
    rounds = ROUNDS if rounds is None else rounds
    check_count("rounds", rounds, MAX_ROUNDS)
    firsts = {each.team: replace(built_in("random", each), label="its past") for each in setups}
    shared = setup_to_learn_in(replace(setups[0], factories={**setups[0].factories, **firsts}))

    trainers, sides, kinds = [], {}, list[Any]()
    for number, setup in enumerate(replace(shared, team=team) for team in teams):
        spec, has_own = setup.spec, len(learners) > 1
        kind = (spec.senses, spec.actions, spec.reward, has_own and number)
        if kind not in kinds:
            label = learners[number * has_own] if learners else default_learner(setup, start_from)
            trainers.append(find_trainer(label, setup, seed, steps, start_from))
            kinds.append(kind)
        sides[setup.team] = kinds.index(kind)
    first, total = trainers[0], sum(each.steps for each in trainers)
    return JointTrainer(first.learner_type, first.learner, shared, total, trainers, sides, rounds)


def learn_together(
    world: str, setup: WorldSetup, joint: JointTrainer, files: "JointFiles", workers: Workers
) -> Learned:
    """Train the teams, and score them in `setup`, where they have their usual opponents."""
    with files.checkpoint(joint.label) as checkpoint:
        done = joint.train(1, workers, checkpoint)
        with joint.keeping(done.copy):
            run = done[0]
            assert isinstance(run, JointRun)
            generations = {
                team: [joint.team_model(team, each) for each in run.generations]
                for team in joint.sides
            }
            models = {team: each[-1] for team, each in generations.items()}
            rows = _test(world, setup, models, joint.seed, workers)
            matrix = _matrix(setup, generations, joint.seed, workers) if files.output else None

    runs = {team: [run.runs[side]] for team, side in joint.sides.items()}
    learned = Learned(rows, runs, models, _self_play_notes(joint.sides))
    learned.generations, saves = generations, files.saves(joint.label, done)
    if matrix and files.output:
        saves[files.output / MATRIX] = partial(write_matrix, matrix)
        saves[files.output / REPORT] = partial(write_matrix_page, matrix, world, learned)
    files.finish(saves)
    return learned


class JointFiles(LearningFiles):
    """A folder with each team's model, the report and, until they are written, a checkpoint."""

    def saves(self, label: str, runs: Runs) -> dict[Path, Save]:
        joint, run = self.trainers[0], runs[0]
        assert isinstance(joint, JointTrainer) and isinstance(run, JointRun)
        for trainer, own in zip(joint.trainers, run.runs, strict=True):
            self.add_to_log(trainer.label, {0: own}, team=trainer.setup.team)
        policies = [each.policy for each in run.runs]
        models = (joint.team_model(team, policies) for team in joint.sides)
        return {path: model.save for path, model in zip(self._paths(), models, strict=False)}

    def _checkpoint_folder(self, output: Path) -> Path:
        if output.suffix.lower() == ".npz" or output.is_file():
            raise InputError(f"-o {output}: each team gets a model, so name a folder for them.")
        return output / "learn.checkpoint"

    def _paths(self) -> list[Path]:
        joint = self.trainers[0]
        assert isinstance(joint, JointTrainer)
        names = *(f"{team}.npz" for team in joint.sides), MATRIX, REPORT
        return [self.output / name for name in names] if self.output else []

    def _check(self, path: Path, force: bool) -> None:
        check_writable(path, force)


def _test(
    world: str, setup: WorldSetup, models: Mapping[str, Model], seed: int, workers: Workers
) -> list[Row]:
    """Score each team as `evaluate` would if it can, and then against what the others learned."""
    learned, matches = _factories(models), []
    for team, own in learned.items():
        usual = replace(setup, team=team)
        if _can_drive(usual):
            matches.append((own.label, usual, own))
        others = " and ".join(each for each in models if each != team)
        among_learners = replace(usual, factories={**setup.factories, **learned})
        matches.append((f"{own.label} against the learned {others}", among_learners, own))
    episodes = range(setup.spec.evaluated_episodes)
    calls = [(each, [own], episodes, scoring_seed(seed)) for _, each, own in matches]
    played = workers.stream(play, calls, "tested", ordered=True)
    rows = []
    for (label, each, own), totals in zip(matches, played, strict=True):
        scores = Scores.by_episode(each, own, totals, with_reward(each.spec))
        rows += rows_of(world, label, scores.estimates(), team=each.team)
    return rows


def _matrix(
    setup: WorldSetup, generations: Mapping[str, Sequence[Model]], seed: int, workers: Workers
) -> Matrix:
    """The first team's chief score, for each of its generations against each of the others'."""
    spec, teams = setup.spec, list(generations)
    metric = next((each for each in spec.metrics if each.better), REWARD)
    rounds = [
        _factories(dict(zip(teams, models, strict=True)))
        for models in zip(*generations.values(), strict=True)
    ]
    own, episodes = [each[setup.team] for each in rounds], range(spec.test_episodes)
    setups = [replace(setup, factories={**setup.factories, **each}) for each in rounds]
    calls = [(each, own, episodes, scoring_seed(seed)) for each in setups]
    columns = [
        [measure_run([metric], totals)[metric.name] for totals in column]
        for column in workers.stream(play, calls, "each generation against each", ordered=True)
    ]
    return Matrix(setup.team, " and ".join(teams[1:]), metric, np.array(columns).T, len(episodes))


def _factories(models: Mapping[str, Model]) -> dict[str, ControllerFactory]:
    return {team: ControllerFactory(each.learner, each.controller) for team, each in models.items()}


def _can_drive(setup: WorldSetup) -> bool:
    """Whether the other teams have controllers. A task need have no hand rule for a learner's."""
    try:
        world = setup.build(1, 0)
        for team, factory in setup.others.items():
            factory.build(world.context(team))
    except InputError:
        return False
    return True


def _self_play_notes(sides: Mapping[str, int]) -> list[str]:
    groups = ([team for team in sides if sides[team] == side] for side in set(sides.values()))
    return [
        f"{' and '.join(teams)} have the same channels and reward, so one learner played against "
        "itself. For a learner each, give -l once for each --of."
        for teams in groups
        if teams[1:]
    ]
