"""The layout of `pymunk.batch`, against the attributes of the bodies themselves."""

import numpy as np
import pymunk
import pytest

from worlds.pymunk_batch import Fields, Spaces

MOTION = Fields.POSITION | Fields.ANGULAR_VELOCITY | Fields.VELOCITY | Fields.ANGLE


def discs(*places):
    """A space with a static body added first, and then a unit disc at each place."""
    space = pymunk.Space()
    space.add(pymunk.Body(body_type=pymunk.Body.STATIC))
    bodies = [pymunk.Body(1, 1) for _ in places]
    for body, place in zip(bodies, places, strict=True):
        body.position = place
        space.add(body, pymunk.Circle(body, 1))
    return space, bodies


def test_rows_and_columns_are_as_documented():
    (first, _), (second, (_, body)) = discs((0, 0), (5, 0)), discs((0, 0), (2, 3))
    body.angle, body.velocity, body.angular_velocity = 1, (4, 5), 6
    spaces = Spaces([first, second])
    values = spaces.read(MOTION)
    assert values.shape == (2, 3, 6)
    assert values[1, 1].tolist() == [1, 2, 3, 4, 5, 6]

    spaces.write(Fields.TORQUE | Fields.FORCE, np.arange(18).reshape(2, 3, 3))
    assert (*body.force, body.torque) == (12, 13, 14)
    assert values[1, 1, 0] == 1  # Later calls leave it alone.


def test_an_array_that_pymunk_would_read_past_is_refused():
    with pytest.raises(ValueError, match="needs an array"):
        Spaces([discs((0, 0))[0]]).write(Fields.FORCE, np.zeros((1, 1, 2)))
    with pytest.raises(ValueError, match="equally many"):
        Spaces([discs((0, 0))[0], discs()[0]])


def test_touches_last_as_long_as_the_space_remembers_them():
    (apart, _), (space, (left, right)) = discs((0, 0), (5, 0)), discs((0, 0), (1.5, 0))
    space.collision_persistence = 2
    spaces = Spaces([apart, space])
    for gap in (-0.5, 0):
        spaces.step(1)
        touches = spaces.touches()
        assert touches.ends.tolist() == [0, 1]
        towards = {(left.id, right.id): [1, 0], (right.id, left.id): [-1, 0]}
        assert touches.normals[0].tolist() == towards[tuple(touches.ids[0])]
        assert touches.gaps.tolist() == [gap]
        right.position = 9, 0
    spaces.step(1)
    assert spaces.touches().ends.tolist() == [0, 0]
