"""The time to one cluster against the size of the swarm, and how each run got there."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sandbox.report.charts import MARKERS, chart, colour, log_scale
from sandbox.report.page import Section


def gathering(runs: Sequence[Mapping[str, Any]], interval: float) -> Section:
    """`interval` is the time between the points of a run's curve."""
    labels = list(dict.fromkeys(run["controller"] for run in runs))
    sizes = sorted({run["robots"] for run in runs})
    with chart(1, 2) as (figure, ((times, curves),)):
        for number, label in enumerate(labels):
            own = [run for run in runs if run["controller"] == label]
            if done := [(run["robots"], run["seconds"]) for run in own if run["seconds"]]:
                look = {"color": colour(number), "marker": MARKERS[number % len(MARKERS)]}
                times.scatter(*np.transpose(done), 14, alpha=0.5, **look)
                medians = [_median([run for run in own if run["robots"] == n]) for n in sizes]
                times.plot(sizes, medians, color=colour(number), label=label)
                times.legend()
        times.set(xlabel="robots", ylabel="seconds", title="Time to one cluster")

        for run in (run for run in runs if run["controller"] == labels[0]):
            seconds, shares = np.arange(len(run["curve"])) * interval, run["curve"]
            if run["seconds"]:
                seconds, shares = np.append(seconds, run["seconds"]), [*shares, 1]
            shade = colour(sizes.index(run["robots"]))
            name = None if run["run"] else f"{run['robots']:,} robots"
            curves.plot(seconds[1:], shares[1:], label=name, color=shade, linewidth=1)
        curves.set(xlabel="seconds", ylabel="share of robots", ylim=(0, 1.02))
        curves.set_title(f"The largest cluster, with {labels[0]}")
        figure.legend(*curves.get_legend_handles_labels(), loc="outside right center")
        # Limits are given, since there may be nothing to plot if no run gathered.
        longest = max(len(run["curve"]) + 1 for run in runs if run["controller"] == labels[0])
        curves.set_xlim(interval, 1.2 * longest * interval)
        times.set_xlim(sizes[0] / 1.3, sizes[-1] * 1.3)
        if not times.has_data():
            times.set_ylim(1, 10)
        for axis in (times.xaxis, times.yaxis, curves.xaxis):
            log_scale(axis)
    text = (
        "On the left, a mark is a run that formed one cluster, and the line joins the medians of "
        "all runs. On the right, a line is a run."
    )
    return Section("Gathering", [text], figure)


def _median(runs: Sequence[Mapping[str, Any]]) -> float:
    return float(np.median([run["seconds"] or np.inf for run in runs])) if runs else np.nan
