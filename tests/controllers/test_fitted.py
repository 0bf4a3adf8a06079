"""A fitted model as a controller."""

import numpy as np
import pandas as pd

import sandbox
from sandbox.names.worlds import find_world


def test_the_copied_example_is_in_the_worlds_order_whatever_the_tables(tmp_path):
    table = tmp_path / "table.csv"
    world, one = find_world("phototaxis").build(1, 0), np.arange(1)
    names = world.spec.sense_names
    example = {name: number / 100 for number, name in enumerate(names)}
    pd.DataFrame([example | {"d1": 1, "d2": 0}])[[*names[1:], names[0], "d1", "d2"]].to_csv(
        table, index=False
    )
    model = sandbox.train("nearest-neighbours", table)
    assert model.sense_names != names
    why = model.controller(world.context()).explain(world.reset(one, one))
    assert why.example == tuple(example.values())
