"""Two of Braitenberg's vehicles, whose senses are wired straight to their wheels.

Run: animat watch examples/scenes/forest.yaml -c examples/braitenberg.py:coward
     animat watch pursuit -c examples/braitenberg.py:lover -c hand
"""


def sides(senses):
    """The strongest reading on the left and on the right."""
    half = (len(senses.rays) + 1) // 2
    left, right = max(senses.rays[:half]), max(senses.rays[-half:])
    senses.why = f"left {left:.2f}, right {right:.2f}"
    return left, right


def coward(senses):
    """What is seen on one side slows the wheel on the other, so it turns away."""
    left, right = sides(senses)
    return (1, 1 - left) if left > right else (1 - right, 1)


def lover(senses):
    """What is seen on one side slows the wheel on that side, so it turns towards it."""
    left, right = sides(senses)
    if left == right == 0:
        return 0.3, 0
    return (0.4, 1) if left > right else (1, 0.4) if right > left else (1, 1)
