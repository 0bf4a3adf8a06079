"""Finding bodies that are sunk in something, in a layout that no engine has settled."""

import numpy as np

from worlds.animat.physics.space import JAM, ONLY_OBJECTS, ArenaSpace
from worlds.animat.state import State


def find_overlap(state: State, arena: int) -> str | None:
    """Say what is sunk in what, if a robot or a movable object is."""
    built = ArenaSpace(state, arena)
    space, bodies = built.space, [*built.robots, *built.movables.values()]
    labels = {shape: state.label(index) for shape, index in built.indices.items()}
    centre = np.array(built.robots[0].position)
    for body in built.movables.values():  # The nearest of its places in a wrapping arena.
        body.position = tuple(centre + state.bounds.shortest(body.position - centre))
    for body in bodies:
        space.reindex_shapes_for_body(body)
    deep = JAM * 2 * state.radii.min()
    for body in bodies:
        (shape,) = body.shapes
        # A shape query finds no depth where two centres coincide, so ask about those too.
        hosts = [hit.shape for hit in space.point_query(body.position, 0, ONLY_OBJECTS)]
        for other, contact in space.shape_query(shape):
            if other and any(point.distance < -deep for point in contact.points):
                hosts.append(other)
        if solid := state.scenery.solid_at(np.array(body.position)):
            return f"{labels.get(shape, 'the animat')} is inside {solid.label}"
        for host in hosts:
            if host is not shape:
                return (
                    f"{labels.get(shape, 'the animat')} overlaps {labels.get(host, 'the animat')}"
                )
    return None
