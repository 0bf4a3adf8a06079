"""Why a controller or model answered as it did."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Explanation:
    """One decision, in words and, where they help, in numbers to draw."""

    lines: tuple[str, ...]  # short lines: the rule that fired, or a tree's path from the root
    layers: tuple[tuple[float, ...], ...] = ()  # a network's activations in 0..1, hidden first
    example: tuple[float, ...] = ()  # the senses of the stored example that was copied
