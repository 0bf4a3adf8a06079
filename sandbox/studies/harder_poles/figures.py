"""Evaluations to balance beside the published ones, and the swing-up on both engines."""

from collections.abc import Mapping, Sequence

import numpy as np

from sandbox import style
from sandbox.report.charts import chart, colour, log_scale
from sandbox.report.page import Section
from sandbox.studies.evolved_runs import Record
from sandbox.studies.published import read_tables
from worlds.arrays import Floats

PUBLISHED = {table["world"]: table["means"] for table in read_tables(__package__)}
METHODS = "CoSyNE", "CMA-ES", "NEAT", "random guessing"


def balancing(groups: Mapping[tuple[str, str], Sequence[Record]]) -> Section:
    """`groups` has the runs by task and learner."""
    labels = list(dict.fromkeys(label for _, label in groups))
    names = [*labels, *(f"{method} (published)" for method in METHODS)]
    size = 9, 2 + 0.45 * len(names)
    with chart(2, 2, size, sharex=True, sharey=True) as (figure, panels):
        for panel, (task, means) in zip(panels.flat, PUBLISHED.items(), strict=True):
            for row, label in enumerate(labels):
                for run in groups[task, label]:
                    marker = "o" if run["solved"] else ">"
                    fill = colour(row) if run["solved"] else "none"
                    look = {"color": colour(row), "markerfacecolor": fill, "alpha": 0.6}
                    panel.plot(run["evaluations"], row, marker, markersize=5, **look)
            for method, count in means.items():
                row = len(labels) + METHODS.index(method)
                panel.plot(count, row, "D", color=style.INK, markersize=4)
            panel.set(title=task, ylim=(len(names) - 0.5, -0.5))
            panel.set_yticks(range(len(names)), names)
            panel.grid()
            log_scale(panel.xaxis)
        for panel in panels[-1]:
            panel.set_xlabel("evaluations")
    text = (
        "A dot is one of our runs that balanced, and an open arrow is one that stopped at its "
        "limit. A diamond is a mean from Gomez, Schmidhuber and Miikkulainen's tables."
    )
    return Section("Balancing", [text], figure)


def swinging(runs: Sequence[Record], hand: Mapping[str, Floats]) -> Section:
    """`hand` has that rule's rewards, by engine."""
    with chart(1, 2, (9, 3.2), width_ratios=(3, 2)) as (figure, ((curves, engines),)):
        for run in runs:
            cycles, rewards = np.transpose(run["curve"])
            curves.plot(cycles / 1e6, rewards, color=colour(0), linewidth=1, alpha=0.6)
            scores = [run[engine] for engine in hand]
            engines.plot(list(hand), scores, "o-", color=colour(0), linewidth=1, alpha=0.6)
        scores = [rewards.mean() for rewards in hand.values()]
        engines.plot(list(hand), scores, "s--", color=style.INK, label="hand")
        curves.set(xlabel="million cycles", ylabel="reward", title="Learning", ylim=(0, 1000))
        engines.set(ylabel="reward", title="New episodes", xmargin=0.2)
        engines.legend()
    text = (
        "A line is a run. On the left is its best network's reward in validation, and on the "
        "right its model's on each engine."
    )
    return Section("Swinging up", [text], figure)
