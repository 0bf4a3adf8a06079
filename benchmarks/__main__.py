"""Time the product, and print the sections of docs/performance.md. Use a quiet machine."""

import argparse
from importlib import import_module

from threadpoolctl import threadpool_limits

from benchmarks.tables import gaps, tables

PARTS = {
    "paths": "The paths that people wait on",
    "release": "Against the last release",
    "worlds": "Each world",
    "controllers": "Controllers",
    "learners": "Learners",
    "maps": "Maps",
    "swarms": "Swarms",
    "signals": "Scent, lidar and radio",
    "viewer": "The viewer",
    "commands": "Whole commands",
    "compiling": "The first run",
    "scaling": "Large jobs",
}
USUAL = [part for part in PARTS if part not in ("compiling", "scaling")]  # These take minutes.

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument(
    "parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all but the last two"
)
parts = parser.parse_args().parts or USUAL
if unknown := set(parts) - set(PARTS):
    parser.error(f"there is no part called {unknown.pop()}. Choose from {', '.join(PARTS)}.")

measured = []
for part in parts:
    module = import_module(f"benchmarks.{part}")  # Its docstring gives the method.
    with threadpool_limits(1):
        figures = list(module.measure())
    print(f"## {PARTS[part]}\n\n{module.__doc__.strip()}\n\n{tables(figures)}\n", flush=True)
    measured += figures
print(f"## Gaps, for maintainers\n\nAbove 1, a figure is short of its aim.\n\n{gaps(measured)}")
