"""Keep a wall on the right. It wants nine rays over 180 degrees, as in scenes/maze.yaml.

Run: animat watch examples/scenes/maze.yaml -c examples/wall_follower.py:steer
"""

COMFORT = 0.62  # the reading of the ray that looks 45 degrees to the right


def steer(senses):
    ahead, aslant, beside = senses.v5, senses.v7, senses.v9
    if ahead > 0.74 and senses.v4 > 0.65:  # Food is too small to meet two rays at this range.
        senses.why = "wall ahead: turn left"
        return 0, 1
    closeness = max(aslant, beside - 0.13)
    turn = max(-0.45, min(4 * (closeness - COMFORT), 0.6))
    senses.why = f"wall at {closeness:.2f}\n{'ease away' if turn > 0 else 'close in'}"
    return min(1 - turn, 1), min(1 + turn, 1)
