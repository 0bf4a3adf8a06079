"""Recodings in plain words."""

from learners.preprocessing import features
from sandbox.analysis.examples import Examples
from worlds.arrays import Ints
from worlds.columns import FEATURE_MEANINGS

MEANINGS = {
    "count_nonzero": "how many inputs are not zero",
    "max": "the largest input",
    "min": "the smallest input",
    "min_nonzero": "the smallest input that is not zero",
    "sum": "the total of the inputs",
    "argmax": "the position of the largest input",
    "first_nonzero": "the position of the first input that is not zero",
    "last_nonzero": "the position of the last input that is not zero",
    "centre_nonzero": "the mean position of the inputs that are not zero",
    "largest": "input number {} in order of size",
    "shifted": "input number {}, counting from the first that is not zero",
}


def explain(recipes: Ints, examples: Examples) -> list[str]:
    """A sentence on the derived terms in `recipes`, if there are any."""
    names = examples.names
    meanings = MEANINGS | FEATURE_MEANINGS.get(examples.sensor_group, {})
    terms = [term for term in dict.fromkeys(recipes[:, 1:].flat) if term >= len(names)]
    glosses = []
    for name in (features.term_names(names)[term] for term in terms):
        kind, _, place = name.rpartition("_")
        glosses.append(f"{name} is {meanings.get(name) or meanings[kind].format(place)}")
    return [f"Here {'; '.join(glosses)}."] if glosses else []
