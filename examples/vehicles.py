"""Braitenberg's vehicles 2 and 3: two light sensors, each wired straight to one wheel.

Run: animat watch examples/scenes/lamp.yaml -c examples/vehicles.py:vehicle_2a
     animat watch examples/scenes/lamp.yaml -c examples/vehicles.py:vehicle_2b
     animat watch examples/scenes/lamp.yaml -c examples/vehicles.py:vehicle_3a
     animat watch examples/scenes/lamp.yaml -c examples/vehicles.py:vehicle_3b

Drag the light about while one runs. Repeat -c to see them side by side.
"""

GAIN = 1.6
IDLE = 0.1  # keeps vehicle 2 rolling in the dark


def excite(light):
    return min(IDLE + GAIN * light, 1)


def inhibit(light):
    return max(1 - GAIN * light, 0)


def vehicle_2a(senses):
    """Fear. Light speeds up the wheel on its own side, so it turns away and flees."""
    left, right = senses.light
    return excite(left), excite(right)


def vehicle_2b(senses):
    """Aggression. The wires are crossed, so it turns to the light and charges."""
    left, right = senses.light
    return excite(right), excite(left)


def vehicle_3a(senses):
    """Love. Light slows the wheel on its own side, so it comes to rest facing the light."""
    left, right = senses.light
    return inhibit(left), inhibit(right)


def vehicle_3b(senses):
    """The explorer. Crossed again, it lingers near the light, then turns away and moves on."""
    left, right = senses.light
    return inhibit(right), inhibit(left)
