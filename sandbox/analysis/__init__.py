"""Thornton's question, put to any CSV: does the rule show directly, or only after a recoding?"""

from collections.abc import Sequence
from pathlib import Path

from sandbox.analysis.examples import read_examples
from sandbox.analysis.findings import Analysis, Part
from sandbox.analysis.probabilities import probabilities
from sandbox.analysis.strength import CrossValidation
from sandbox.names.labels import listed
from sandbox.storage.datasets import Tabular
from worlds.randomness import derive_seed


def analyse(data: Tabular, targets: str | Sequence[str] = (), *, seed: int = 0) -> Analysis:
    """Measure the direct (type-1) effects on `targets`, and search for recodings that expose more.

    The targets are by default the action columns, or else the last column.
    """
    examples = read_examples(data, listed(targets))
    source = str(data) if isinstance(data, str | Path) else "table"
    left_out = f" Left out: {', '.join(examples.left_out)}." if examples.left_out else ""
    opening = (
        f"{source}: {len(examples.inputs):,} rows of {', '.join(examples.columns)} -> "
        f"{', '.join(examples.targets)}, with {len(examples.outcome.cases)} outcomes.{left_out}"
    )
    folds = CrossValidation(examples, source, derive_seed(seed, "folds"))
    return Analysis(
        [
            Part(remarks=[opening]),
            *probabilities(examples, source),
            folds.strength(),
            folds.recodings(),
        ]
    )
