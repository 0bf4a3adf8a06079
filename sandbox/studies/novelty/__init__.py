"""Lehman and Stanley (2011): in a deceptive maze, seeking novelty beats seeking the goal."""

from typing import Any

import numpy as np
from pydantic import Field

from controllers.learned.reward_learner import Update
from sandbox.names.trainers import find_trainer
from sandbox.names.worlds import find_world
from sandbox.reinforcement.trainer import MAX_STEPS, Trainer
from sandbox.results.rows import rows_of
from sandbox.studies.evolved_runs import evolutionary, evolve, success, success_in_words
from sandbox.studies.novelty import figures
from sandbox.studies.study import Findings, Request, Study, run_records
from worlds.arrays import Floats
from worlds.settings import Settings

WORLD = "hard-maze"
LEARNERS = "novelty-search", "novelty-search,select=reward", "random-search"
MOST_DRAWN = 30_000  # ends of the first run


class NoveltySettings(Settings):
    evaluations: int = Field(default=25_000, ge=1, le=10**6, description="a run's limit")


def _protocol(request: Request[NoveltySettings]) -> Findings:
    setup, limit = find_world(WORLD), request.settings.evaluations
    trainers = [
        find_trainer(choice.label, setup, request.seed, MAX_STEPS)
        for choice in evolutionary(request.learners_or(LEARNERS))
    ]
    groups, ends, rows, records, told = {}, {}, [], [], []
    for trainer in trainers:
        label, calls = trainer.label, [(trainer, run, limit) for run in range(request.runs)]
        groups[label] = runs = request.workers.map(label, _explore, calls)
        ends[label] = np.array(runs[0]["ends"])
        rows += rows_of(WORLD, label, success(runs), table="maze")
        records += run_records(runs, without="ends", controller=label)
        told.append(f"{label} solved the maze in {success_in_words(runs)}.")
    conclusion = [
        f"With a limit of {limit:,} evaluations, {' '.join(told)}",
        "By others' accounts of their paper, Lehman and Stanley's novelty search solved it in 39 "
        "of 40 runs, after a mean of 35,109 evaluations, and selection by fitness in 3.",
    ]
    sections = [figures.endings(setup, ends), figures.solving(groups, limit)]
    return Findings(rows, records, sections, conclusion)


def _explore(trainer: Trainer, run: int, limit: int) -> dict[str, Any]:
    """One run. The first also tells where its robots ended, in the order of their birth."""
    ends: list[Floats] = []

    def watch(update: Update) -> None:
        ends.extend(update.generation[1].behaviours if update.generation else ())

    found = evolve(trainer.start([run]), limit, watch)
    drawn = ends[:: 1 + len(ends) // (MOST_DRAWN + 1)] if run == 0 else []
    return found | {"ends": np.round(drawn, 3)}


STUDY = Study(
    title="Novelty against fitness in the hard maze",
    method=(
        "Lehman and Stanley (2011) built a maze in which going towards the goal leads into a dead "
        "end. Novelty search breeds the robots that end where few others have. With select=reward "
        "the same algorithm breeds those that end nearest the goal, and random-search only "
        "guesses. An evaluation is one network's episode, and a run stops once one reaches the "
        "goal. solved is the share of runs that did; median_evaluations is blank unless most did, "
        "and the mean, evaluations, unless all did. Intervals are 95%. Their networks grew by "
        "NEAT and drove another kind of robot, so their figures are not judged against ours."
    ),
    runs=10,
    settings=NoveltySettings,
    protocol=_protocol,
)
