"""Evolved networks as a controller."""

from typing import Any

import numpy as np

from controllers.controller import Controller
from learners.evolution.network import SMALLEST_SCALE, Interface, Network
from learners.explanation import Explanation
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.spec import Spec, mirrored, ranges
from worlds.world import Percept, World


def interface_of(spec: Spec) -> Interface:
    sizes = abs(np.array(ranges(spec.senses))).max(axis=0)
    scales = np.where(np.isfinite(sizes) & (sizes >= SMALLEST_SCALE), sizes, 1.0)
    return Interface(scales, *spec.action_range, np.array(spec.choices, dtype=float))


def mirrors_of(spec: Spec) -> tuple[Floats, Floats]:
    """The matrices that reflect a network's senses and its outputs, or else a ValueError."""
    senses = mirrored(np.eye(len(spec.senses)), spec.senses)
    if spec.choices:
        choices = np.array(spec.choices, dtype=float)
        return senses, (mirrored(choices[:, None], spec.actions) == choices).astype(float)
    return senses, mirrored(np.eye(len(spec.actions)), spec.actions)


class Evolved(Controller):
    """Each row of `weights` drives all the robots of `arenas_each` arenas, in order."""

    def __init__(
        self, network: Network, weights: Floats, arenas_each: int, world: World[Any]
    ) -> None:
        self._spec = spec = world.spec
        if len(network.interface.choices) != len(spec.choices):
            raise InputError(
                "The model's choices are not those of this world. Use the one it learned in."
            )
        self._network = Network(
            network.layers, interface_of(spec)._replace(scales=network.interface.scales)
        )
        self._weights, self._members = weights, np.arange(world.size) // arenas_each
        self._memory = np.zeros((world.size * spec.robots, network.units))

    def act(self, percept: Percept) -> Floats:
        units = self._units(percept)
        if self._network.layers.recurrent:
            self._memory[percept.rows.slots] = units
        return self._network.actions(units, percept.legal)

    def explain(self, percept: Percept) -> Explanation:
        layers, spec, units = self._network.layers, self._spec, self._units(percept)[0]
        names = [f"{spec.action_names[0]} {choice:g}" for choice in spec.choices]
        outputs = zip(names or spec.action_names, units[layers.hidden :], strict=True)
        lines = tuple(f"{name}: output {output:+.2f}" for name, output in outputs)
        shown = np.split((np.clip(units, -1, 1) + 1) / 2, [layers.hidden])
        return Explanation(lines, tuple(tuple(layer.tolist()) for layer in shown if len(layer)))

    def _units(self, percept: Percept) -> Floats:
        rows, last = percept.rows, self._memory
        if self._network.layers.recurrent:
            last = self._memory.take(rows.slots, axis=0)
            last[rows.cycles == 0] = 0
        members = self._members.take(rows.arenas)
        return self._network.activate(self._weights, members, percept.values, last)
