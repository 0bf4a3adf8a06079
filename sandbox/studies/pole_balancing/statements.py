"""What sections 5.2.2, 6.4 and 6.5 say without figures, put to the test."""

from collections.abc import Mapping, Sequence

import numpy as np

from sandbox.studies.run_groups import ONE_LAYER, TWO_LAYERS, RunGroup
from sandbox.studies.statements import Statement, exceeds, in_most_runs

LINEAR_ACTOR, ACTOR_ONLY = f"{TWO_LAYERS},actor_units=0", "actor-only"
X, THETA = 1, 3  # among a unit's weights

# A metric, and a learner that should have more of it than another.
COMPARISONS = {
    "5.2.2: With traces, an actor does fairly well without a critic (here: better than one "
    "layer without traces).": ("trials", ONE_LAYER, ACTOR_ONLY),
    "6.4.5: A one-layer actor learns under a two-layer critic.": (
        "trials",
        ONE_LAYER,
        LINEAR_ACTOR,
    ),
    "6.4.5: It is slower than a two-layer actor, by trials in a run.": (
        "trials",
        LINEAR_ACTOR,
        TWO_LAYERS,
    ),
    "6.4.5: It is slower, by failures before balancing.": ("failures", LINEAR_ACTOR, TWO_LAYERS),
}


def about_learners(groups: Mapping[str, RunGroup]) -> list[Statement]:
    """Those that concern the learners that were run."""
    statements = [
        exceeds(text, metric, groups[more], groups[fewer])
        for text, (metric, more, fewer) in COMPARISONS.items()
        if more in groups and fewer in groups
    ]
    if ONE_LAYER in groups:
        actors = np.array([each.weights["actor_output"][0] for each in groups[ONE_LAYER].policies])
        text = "6.4.4: One layer's actor weighs θ rightly (+), but x the wrong way (−)."
        statements.append(in_most_runs(text, (actors[:, THETA] > 0) & (actors[:, X] < 0)))
    return statements


def about_transfer(fresh: RunGroup, pretrained: Sequence[RunGroup]) -> list[Statement]:
    claims = "Training helps", "Its features alone help"
    return [
        exceeds(f"6.5: {claim} on {fresh.world}.", "failures", fresh, group)
        for claim, group in zip(claims, pretrained, strict=True)
    ]
