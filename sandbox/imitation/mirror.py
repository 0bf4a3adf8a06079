"""Examples with left and right exchanged, which cost no labels."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sandbox.storage.datasets import Dataset
from worlds.arrays import Floats

# By a world's action names. Each reflects both its senses and its actions.
REFLECTIONS: dict[tuple[str, ...], Callable[[Floats], Floats]] = {
    ("d1", "d2"): np.fliplr,
    ("force",): np.negative,
}


def with_mirror_images(data: Dataset) -> Dataset:
    """`data`, and the reflection of each example whose reflected senses it does not hold.

    A real label so outranks an image. That keeps a swivel to the right when nothing is seen.
    """
    if data.action_names not in REFLECTIONS:
        raise ValueError("only the animat and the cart-pole have a mirror image. Leave mirror out.")
    reflect = REFLECTIONS[data.action_names]
    senses, actions = reflect(data.senses), reflect(data.actions)
    labelled = set(map(tuple, data.senses.tolist()))
    new = [tuple(row) not in labelled for row in senses.tolist()]
    return replace(
        data,
        senses=np.vstack([data.senses, senses[new]]),
        actions=np.vstack([data.actions, actions[new]]),
        bookkeeping={},
    )
