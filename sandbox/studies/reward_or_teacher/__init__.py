"""Thornton (1994) assumed that reward cannot beat a teacher, and so never tried it. This does."""

from dataclasses import replace

from pydantic import Field

from sandbox.experiments.compare import plans
from sandbox.experiments.compare.results import ComparisonResults
from sandbox.experiments.compare.runs import WorldComparison, make_comparison, run_all
from sandbox.names.worlds import find_world
from sandbox.reinforcement.trainer import MAX_STEPS
from sandbox.studies.reward_or_teacher import measures, report
from sandbox.studies.reward_or_teacher.measures import APPROACH, EVOLVED, EVOLVER
from sandbox.studies.study import Findings, Request, Study
from worlds.errors import InputError
from worlds.settings import Settings

FROM_EXAMPLES = ("tree", "nearest-neighbours")
FROM_REWARD = {
    APPROACH: ("ppo", EVOLVER),
    "pursuit": ("ppo", EVOLVER),
    "obstacle-avoidance": ("ppo", EVOLVER, "q-learning", "actor-critic"),
}


class RewardSettings(Settings):
    examples: tuple[plans.Size, ...] = Field(default=(20, 80, 320, 1280, 5120), min_length=1)
    steps: int = Field(default=0, ge=0, le=MAX_STEPS, description="0 is the default of learn")


def _protocol(request: Request[RewardSettings]) -> Findings:
    if request.learners:
        raise InputError("reward-or-teacher has its own learners. For others, use animat compare.")
    comparisons = {world: _comparison(request, world) for world in FROM_REWARD}
    results = run_all(list(comparisons.values()), request.workers)
    copying = _with_evolved_teacher(comparisons[APPROACH], results)
    copies = run_all([copying], request.workers, "runs from the evolved teacher")

    rows = [row for world in FROM_REWARD for row in measures.behaviour(results, world)]
    rows += [row for world in FROM_REWARD for row in measures.experience(results, world)]
    rows += [replace(row, table=measures.COPIES) for row in measures.behaviour(copies, APPROACH)]
    parts = {
        "results": results.run_records,
        "stages": results.curve_records(),
        "copies": copies.run_records,
    }
    records = [{"part": part, **record} for part, own in parts.items() for record in own]
    return Findings(rows, records, report.sections(results), report.conclusion(rows))


def _comparison(request: Request[RewardSettings], world: str) -> WorldComparison:
    options = {
        "learners": [*FROM_EXAMPLES, *FROM_REWARD[world]],
        "episodes": find_world(world).spec.evaluated_episodes,
        "runs": request.runs,
        "seed": request.seed,
        **request.settings.model_dump(),
    }
    return make_comparison(world, plans.make_plan(None, options))


def _with_evolved_teacher(usual: WorldComparison, results: ComparisonResults) -> WorldComparison:
    """The same learners from examples, taught by the network of the first run of evolution."""
    teacher = replace(usual.learned(results.reward_runs(usual.world, EVOLVER)[0]), label=EVOLVED)
    plan = usual.plan.model_copy(update={"sampling": "random"})
    factories = [*usual.factories, teacher]
    return replace(usual, plan=plan, teacher=teacher, factories=factories, trainers={})


STUDY = Study(
    title="Reward or a teacher?",
    method=(
        "On each of Thornton's three tasks, learners from examples copy the hand rule, and "
        "learners from reward have the defaults of animat learn. All then drive from the same "
        "fresh starts. Tables give medians over runs, with the sign test's 95% interval. "
        "gap_closed is 0 for random and 1 for hand, on the worse of a task's goals. 'experience' "
        "has the labels or cycles of the first measured stage that closed 80% of the gap, and the "
        "share of runs that ended there or above. 'copies' has the same learners from examples, "
        "taught by the first run's evolved network, with examples drawn at random."
    ),
    runs=10,
    settings=RewardSettings,
    protocol=_protocol,
)
