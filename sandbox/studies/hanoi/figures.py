"""The thesis's Figures 7.4, 7.6, 7.7 and 7.9, and the transfer that it only guessed at."""

from collections.abc import Sequence

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from sandbox import style
from sandbox.report.charts import chart
from sandbox.report.page import Section
from sandbox.studies.run_groups import RunGroup, plot_curves
from worlds.arrays import Floats, Ints
from worlds.hanoi import Puzzle

CORNERS = np.array([(0.5, 0.75**0.5), (0, 0), (1, 0)])  # of the towers on each peg
MOST_GRAPHS = 3


def learning_curves(groups: Sequence[RunGroup], disks: int) -> Section:
    text = (
        "The mean length of each trial. As in the thesis, a run that had fewer trials is extended "
        "at the length of its last. The dotted line is the shortest solution."
    )
    return Section("Learning curves", [text], _curves(groups, disks))


def transfer(groups: Sequence[RunGroup], disks: int) -> Section:
    fresh, trained = (np.array([score.trials for score in each.scores]) for each in groups)
    text = (
        "Section 7.3 guesses that a network which knows the smaller puzzle would need less "
        "learning for the next, although its first move there is wrong. Here each two-layer run "
        f"gets three more inputs, with weights of zero, and goes on to {disks} disks. It solves "
        f"the puzzle {trained.mean():,.0f} times on average, and a fresh network "
        f"{fresh.mean():,.0f} times. The steps spent on the smaller puzzle are not counted."
    )
    return Section("Transfer to one more disk", [text], _curves(groups, disks))


def evaluations(groups: Sequence[RunGroup], disks: int) -> Section:
    puzzle, shown = Puzzle(disks), groups[:MOST_GRAPHS]
    places = np.array([_place(pegs) for pegs in puzzle.pegs])
    edges = [places[[a, puzzle.successors[a, move]]] for a, move in np.argwhere(puzzle.legal)]
    area = min(600, 27_000 / len(places) / max(len(shown), 2))
    with chart(1, len(shown), size=(9, 4.4)) as (figure, axes):
        for ax, group in zip(axes[0], shown, strict=True):
            policy = max(group.runs, key=lambda run: len(run.lengths)).policy
            values = policy.assess(puzzle.senses[:-1]).evaluations
            ax.add_collection(LineCollection(edges, colors=style.GREY, linewidths=0.8, zorder=1))
            ax.scatter(*places[-1], area, color=style.WHITE, edgecolors=style.INK)
            dots = ax.scatter(*places[:-1].T, area, values, cmap="viridis")
            figure.colorbar(dots, ax=ax, location="bottom", shrink=0.6, label="evaluation")
            if disks <= 3 and len(shown) <= 2:
                dark = [*(dots.norm(values) < 0.6), False]
                for place, pegs, is_dark in zip(places, puzzle.pegs, dark, strict=True):
                    name, ink = "".join(map(str, pegs + 1)), style.WHITE if is_dark else style.INK
                    ax.text(*place, name, ha="center", va="center", fontsize=7.5, color=ink)
            ax.set(title=group.label, aspect="equal")
            ax.margins(0.07)
            ax.axis("off")
    text = (
        "Each learner's run with the most solutions. A state is named by its disks' pegs, from the "
        "largest disk. The start is at the top, and the shortest solution runs down the right "
        "side to the goal, which is never evaluated. One layer can only add up a value for each "
        "disk's peg. Hidden units can make the evaluation rise at every move of the solution."
    )
    return Section("The evaluation on the state graph", [text], figure)


def _curves(groups: Sequence[RunGroup], disks: int) -> Figure:
    with chart(size=(9, 3.4)) as (figure, axes):
        plot_curves(axes[0, 0], groups)
        axes[0, 0].axhline(2**disks - 1, color=style.GREY, linestyle=":")
        axes[0, 0].yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        figure.legend(loc="outside right center")
    return figure


def _place(pegs: Ints) -> Floats:
    """Each disk picks a third of a triangle, in which the other two corners are swapped."""
    place, corners = np.zeros(2), CORNERS.copy()
    for peg in pegs:
        place = 2 * place + corners[peg]
        others = [(peg + 1) % 3, (peg + 2) % 3]
        corners[others] = corners[others[::-1]]
    return place
