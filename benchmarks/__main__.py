"""`python -m benchmarks [speed] [swarms] [maps] [commands] [viewer]`. Run it on a quiet machine."""

import sys
from importlib import import_module

from threadpoolctl import threadpool_limits

PARTS = {
    "speed": "One core: cycles or epochs for each CPU-second",
    "maps": "A wall follower on maps: cycles for each CPU-second",
    "swarms": "Swarms on one core: robot-cycles for each CPU-second",
    "commands": "Whole commands",
    "viewer": "The viewer, in CPU time at 1280 × 720",
}

for part in sys.argv[1:] or PARTS:
    module = import_module(f"benchmarks.{part}")
    print(f"\n{PARTS[part]}\n{'':<34}{'measured':<16}{'ratio':<30}target")
    with threadpool_limits(1):
        for work, measured, ratio, target in module.measure():
            print(f"{work:<34}{measured:<16}{ratio:<30}{target}", flush=True)
