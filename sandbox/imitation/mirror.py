"""Examples with left and right exchanged, which cost no labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sandbox.storage.datasets import Dataset
from worlds.arrays import Floats
from worlds.spec import Channel


def with_mirror_images(data: Dataset) -> Dataset:
    """`data`, and the mirror image of each example, unless those senses already have a label.

    So a teacher that always turns right when it sees nothing is not contradicted.
    """
    senses = _mirrored(data.senses, data.channels.senses)
    actions = _mirrored(data.actions, data.channels.actions)
    labelled = set(map(tuple, data.senses.tolist()))
    new = [tuple(row) not in labelled for row in senses.tolist()]
    return replace(
        data,
        senses=np.vstack([data.senses, senses[new]]),
        actions=np.vstack([data.actions, actions[new]]),
        bookkeeping={},
    )


def _mirrored(values: Floats, channels: Sequence[Channel]) -> Floats:
    names, images = [channel.name for channel in channels], np.empty_like(values)
    for column, channel in enumerate(channels):
        mirror = channel.mirror or ""
        if (source := mirror.removeprefix("-")) not in names:
            raise ValueError(f"{channel.name} has no known mirror image. Leave mirror out.")
        sign = -1 if mirror.startswith("-") else 1
        images[:, column] = sign * values[:, names.index(source)]
    return images
