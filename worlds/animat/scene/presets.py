"""Real robots as settings. docs/reference/robots.md gives the source of each figure."""

import math
from typing import Any

from worlds.documents import Document, merged

CYCLE = 0.1  # the seconds that a cycle stands for


def _robot(length: float, axle: float, top_speed: float, **senses: Any) -> dict[str, Any]:
    stride = top_speed * CYCLE
    motion = {
        "speed": round(stride / length, 6),
        "turn_degrees": round(math.degrees(stride / axle), 6),
    }
    return {
        "length": length,
        **motion,
        "reverse": True,
        "drive": {"type": "differential"},
        **senses,
    }


def _rays(angles: list[float], **keys: float) -> dict[str, Any]:
    return {"angles_degrees": angles, "count": len(angles), **keys}


PRESETS = {
    "e-puck": _robot(
        0.074,
        axle=0.051,
        top_speed=0.128,
        rays=_rays([150, 90, 45, 16, -16, -45, -90, -150], range=0.157),
        sensors=[{"type": "encoders"}],
    ),
    "thymio": _robot(
        0.11,
        axle=0.094,
        top_speed=0.166,
        rays=_rays([148, 40, 20, 0, -20, -40, -148], range=0.195),
        sensors=[{"type": "ground", "offsets": [[0.65, 0.11], [0.65, -0.11]]}],
    ),
    "turtlebot3": _robot(
        0.21,
        axle=0.16,
        top_speed=0.22,
        rays=_rays([], count=360, arc_degrees=360, range=3.5, noise=0.01, decimals=4),
        sensors=[{"type": "encoders"}],
    ),
}


def apply_presets(document: Document) -> None:
    """Lay each team's preset over the task's defaults, and under all that the user wrote."""
    animat, written = document.content.get("animat", {}), document.written()
    if not isinstance(animat, dict):
        return
    inherited = animat.get("sensors", [])
    _apply(animat, written.get("animat", {}), inherited)
    if isinstance(teams := written.get("teams"), dict):
        for name, team in teams.items():
            if isinstance(team, dict):
                _apply(document.content["teams"][name], team, inherited)


def _apply(robot: dict[str, Any], written: dict[str, Any], inherited: Any) -> None:
    """The task's own sensors stay beside the preset's, since it cannot be done without them."""
    if preset := PRESETS.get(str(robot.get("preset"))):
        if "sensors" not in written and isinstance(kept := robot.get("sensors", inherited), list):
            types = [each.get("type") for each in kept if isinstance(each, dict)]
            added = [each for each in preset["sensors"] if each["type"] not in types]
            preset = preset | {"sensors": kept + added}
        robot |= {key: value for key, value in merged(preset, written).items() if key in preset}
