"""Examples with left and right exchanged, which cost no labels."""

from dataclasses import replace

import numpy as np

from sandbox.storage.datasets import Dataset
from worlds.spec import mirrored


def with_mirror_images(data: Dataset) -> Dataset:
    """`data`, and the mirror image of each example, unless those senses already have a label.

    So a teacher that always turns right when it sees nothing is not contradicted.
    """
    try:
        senses = mirrored(data.senses, data.channels.senses)
        actions = mirrored(data.actions, data.channels.actions)
    except ValueError as error:
        raise ValueError(f"{error}. Leave mirror out.") from None
    labelled = set(map(tuple, data.senses.tolist()))
    new = [tuple(row) not in labelled for row in senses.tolist()]
    return replace(
        data,
        senses=np.vstack([data.senses, senses[new]]),
        actions=np.vstack([data.actions, actions[new]]),
        bookkeeping={},
    )
