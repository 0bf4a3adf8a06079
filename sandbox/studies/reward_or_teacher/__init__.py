"""Thornton (1994) assumed that reward cannot beat a teacher, and so never tried it. This does."""

from pydantic import Field

from sandbox.experiments import plans
from sandbox.experiments.comparison import WorldComparison, make_comparison, run_all
from sandbox.names.worlds import find_world
from sandbox.reinforcement.training import MAX_STEPS
from sandbox.studies.study import Findings, Request, Study
from worlds.settings import Settings

FROM_EXAMPLES = ("tree", "nearest-neighbours")
FROM_REWARD = {
    "conditional-approach": ("cma-es",),
    "pursuit": ("cma-es",),
    "obstacle-avoidance": ("cma-es", "q-learning", "actor-critic"),
}


class RewardSettings(Settings):
    examples: tuple[plans.Size, ...] = Field(default=(20, 80, 320, 1280, 5120), min_length=1)
    steps: int = Field(default=0, ge=0, le=MAX_STEPS, description="0 is the default of learn")


def _protocol(request):
    comparisons = [_comparison(request, world) for world in FROM_REWARD]
    results = run_all(comparisons, request.workers)
    return Findings(results.rows, results.run_records)


def _comparison(request, world):
    options = {
        "learners": [*FROM_EXAMPLES, *FROM_REWARD[world]],
        "episodes": find_world(world).spec.evaluated_episodes,
        "runs": request.runs,
        "seed": request.seed,
        **request.settings.model_dump(),
    }
    return make_comparison(world, plans.make_plan(None, options))


STUDY = Study("x", "x", 10, RewardSettings, _protocol, {})
