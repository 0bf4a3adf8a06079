"""What a pole world offers to controllers, and how it judges them. Both follow from the scene."""

from worlds.cartpole.balancing import rules_of
from worlds.cartpole.scene import THESIS_RANGES, CartPoleScene
from worlds.spec import FAILURE, HIGH, Channel, Metric, Pace, Spec

DERIVED = ("cos_theta", "sin_theta", "goal_x")  # senses that are no part of the state
SWING_SPEEDS = 2.0, 4.0  # usual sizes of ẋ and θ̇; a swing briefly passes them
DRIVEN_SPEED = 1 / 8  # of real time, for a person at the keys


def describe(scene: CartPoleScene) -> Spec:
    metrics = [Metric("steps", event="cycle", low=1, high=scene.cycles, better=HIGH, suffices=True)]
    reward = {"cycle": 1, "failure": -1}
    if scene.swings or scene.goal.range:
        reward = {"upright": 1}
        metrics = [
            Metric("reward", event="upright", low=0, high=scene.cycles, better=HIGH),
            Metric("steps", event="cycle", low=1, high=scene.cycles),
        ]
    if scene.goal.range:
        metrics.append(Metric("goal_distance", per="cycle", low=0))
    return Spec(
        senses=_senses(scene),
        actions=(Channel("force", -scene.force, scene.force, mirror="-force"),),
        metrics=tuple(metrics),
        reward=reward,
        marks={"failure": FAILURE},
        pace=Pace(watched=1 / scene.seconds, driven=DRIVEN_SPEED / scene.seconds),
        test_episodes=20 if scene.swings else 5,  # Good balancing is long, and differs little.
        choices=() if scene.continuous else (-scene.force, scene.force),
        recorded_cycles=scene.lesson_cycles,
        trials=rules_of(scene),
    )


def pole_channel(name: str, reach: float = 1.0) -> Channel:
    """A sense of a pole world, with its usual range either side of zero."""
    return Channel(
        name,
        -reach,
        reach,
        mirror=name if name == "cos_theta" else f"-{name}",
        group="state",
        label=name.replace("theta", "θ").replace("_dot", "′").replace("_", " "),
        bounded=name in DERIVED,
        is_rate=name.endswith("_dot"),
    )


def _senses(scene: CartPoleScene) -> tuple[Channel, ...]:
    reaches = {"x": scene.limits.x}
    if scene.swings:
        speed, spin = SWING_SPEEDS
        reaches |= {"x_dot": speed, "cos_theta": 1, "sin_theta": 1, "theta_dot": spin}
    else:
        _, speed, _, spin = THESIS_RANGES
        reaches["x_dot"] = speed
        for angle in scene.state_names[2::2]:
            reaches |= {angle: scene.max_lean, f"{angle}_dot": spin}
    if scene.goal.range:
        reaches["goal_x"] = scene.limits.x
    channels = (pole_channel(name, reach) for name, reach in reaches.items())
    return tuple(each for each in channels if not (each.is_rate and scene.hide_velocities))
