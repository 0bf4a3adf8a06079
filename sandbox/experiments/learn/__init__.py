"""Learning from reward, and scoring what was learned on the episodes of `evaluate`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sandbox.experiments.learn.files import LearningFiles, Save
from sandbox.experiments.learn.results import Learned
from sandbox.experiments.learn.together import JointFiles, find_joint_trainer, learn_together
from sandbox.jobs.workers import Progress, Workers
from sandbox.names.labels import by_label, label_of
from sandbox.names.trainers import default_learner, find_trainer, setup_to_learn_in
from sandbox.names.worlds import Teams, WorldLike, find_world
from sandbox.reinforcement.trainer import Runs, Trainer, best_of, estimates
from sandbox.results.intervals import Estimate
from sandbox.results.rows import rows_of
from sandbox.scoring.play import play
from sandbox.scoring.scores import Scores, measure_run, with_reward
from sandbox.simulation.rollout import scoring_seed
from sandbox.simulation.setup import ControllerFactory, WorldSetup
from sandbox.storage.models import Model
from worlds.arrays import listed
from worlds.errors import InputError, check_count
from worlds.loading import Changes
from worlds.world import ANIMAT

MAX_RUNS = 100_000


def learn(
    world: WorldLike,
    learners: str | Sequence[str] | Mapping[str, str] | None = None,
    *,
    steps: int | None = None,
    runs: int = 1,
    start_from: Model | str | Path | None = None,
    seed: int = 0,
    changes: Changes = None,
    teams: Teams = None,
    of: str | Sequence[str] = ANIMAT,
    rounds: int | None = None,
    output: str | Path | None = None,
    log: str | Path | None = None,
    archive: str | Path | None = None,
    resume: bool = False,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Learned:
    """Let each learner learn from the world's reward, and score it as `evaluate` would.

    Ctrl-C raises a `KeyboardInterrupt` whose `model` is the best so far, if there is one.

    Args:
        world: A built-in world's name, a scene (a file, text or a dict) or a `Task` class.
        learners: Names: one, a list, or a dict by label. By default ppo, in most worlds.
        steps: A run's budget of cycles. It stops sooner if it has succeeded.
        runs: How often each learner starts afresh.
        start_from: A model, or its file, from which every run starts.
        seed: Decides everything that is left to chance.
        changes: Scene keys to change, as in `{"animat.rays.count": 9}`.
        teams: Controllers for other teams, as in `{"prey": "random"}`.
        of: The team that is driven and scored. Several learn against each other, with one
            learner for all or one for each.
        rounds: How many generations each of several teams leaves; by default 8.
        output: An .npz file for the best run's model, or a folder for those of several teams and
            their report. A checkpoint is kept there until then.
        log: A .csv file, with a row for each generation or update of each run.
        archive: A .png, .svg or .pdf file for a picture of the best run's elites.
        resume: Go on from the checkpoint of `output`.
        force: Replace files that exist, and start again in spite of a checkpoint.
        jobs: The number of worker processes; by default, one for each core.
        scheduler: The address of a Dask scheduler, whose workers then do the work.
        progress: Is called with a label, the jobs done and the jobs in all.
    """
    setups = [find_world(world, changes, teams, team, seed) for team in listed(of)]
    if not setups:
        raise InputError("learn needs at least one team.")
    known = Model.load(start_from) if isinstance(start_from, str | Path) else start_from
    tested_in, workers = setups[0], Workers(jobs, scheduler, progress)
    if setups[1:]:
        if runs != 1 or archive or isinstance(learners, Mapping):
            raise InputError(
                "Teams that learn together make one run, with learners by name. Drop --runs and "
                "--archive; to repeat it, give another --seed."
            )
        joint = find_joint_trainer(setups, listed(learners or ()), rounds, seed, steps, known)
        folder = JointFiles([joint], runs, output, log, None, resume, force)
        return learn_together(label_of(world), tested_in, joint, folder, workers)
    if rounds is not None:
        raise InputError("--rounds is for teams that learn together. Give --of for each of them.")

    setup, team = setup_to_learn_in(tested_in), tested_in.team
    named = by_label(listed(default_learner(setup, known) if learners is None else learners))
    trainers = {
        label: find_trainer(given, setup, seed, steps, known) for label, given in named.items()
    }
    if not trainers:
        raise InputError("learn needs at least one learner.")
    check_count("runs", runs, MAX_RUNS)
    files = LearningFiles(list(trainers.values()), runs, output, log, archive, resume, force)

    saves: dict[Path, Save] = {}
    rows, histories, models, notes = [], {}, {}, []
    for label, trainer in trainers.items():
        with files.checkpoint(label) as checkpoint:
            done = trainer.train(runs, workers, checkpoint)
            with trainer.keeping(done.copy):
                found, copies = _test(trainer, done, tested_in, workers)
        if copies:
            notes.append(
                f"{label_of(world)}: every episode is the same for {label}, so a run's score is "
                "one sample, and says nothing of starts that it has not met."
            )
        found |= estimates([run.measures for run in done.values()])
        rows += rows_of(label_of(world), label, found, team=team)
        histories[label], models[label] = list(done.values()), trainer.best_model(done)
        saves = files.saves(label, done)
        if learners is None and (advice := trainer.learner_type.advice(trainer.learner)):
            notes.append(advice)
    learned = Learned(rows, histories, models, notes)
    label, trainer = next(iter(trainers.items()))
    best = best_of(dict(enumerate(histories[label])))
    if elites := histories[label][best].archive:
        members = [trainer.model(policy, best) for policy in elites.members]
        learned.archive = elites._replace(members=members)
    files.finish(saves)
    return learned


def _test(
    trainer: Trainer, runs: Runs, setup: WorldSetup, workers: Workers
) -> tuple[dict[str, Estimate], bool]:
    """Score runs on the episodes of `evaluate`, and say whether those are copies of one.

    Intervals are over runs, or one run's episodes.
    """
    if not runs[0].needs_test:
        return {}, False
    metrics, episodes = with_reward(setup.spec), range(setup.spec.evaluated_episodes)
    models = [trainer.model(run.policy, number) for number, run in runs.items()]
    factories = [ControllerFactory(model.learner, model.controller) for model in models]
    calls = [(setup, [factory], episodes, scoring_seed(trainer.seed)) for factory in factories]
    tested = workers.stream(play, calls, f"{trainer.label}, tested", ordered=True)
    totals = [each for (each,) in tested]
    first = Scores.by_episode(setup, factories[0], totals[:1], metrics)
    by_run = Scores.by_run(metrics, [measure_run(metrics, each) for each in totals])
    return (first if len(runs) == 1 else by_run).estimates(), first.are_copies
