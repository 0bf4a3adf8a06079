"""Thornton (1994), Tables 2 and 3, under our names for his rows. He gives no intervals."""

from sandbox.studies.study import Published

LAST_DIGIT = 0.0005

# By table, world and metric.
_TABLES = {
    ("2", "conditional-approach", "error"): {
        "quickprop": 0.221,
        "c45": 0.233,
        "nearest-neighbours": 0.161,
        "classifier-system": 0.344,
    },
    ("2", "conditional-approach", "meal"): {
        "hand": 0.864,
        "random": 0.014,
        "quickprop": 0.201,
        "c45": 0.479,
        "nearest-neighbours": 0.117,
        "classifier-system": 0.251,
    },
    ("2", "conditional-approach", "nip"): {
        "hand": 0.090,
        "random": 0.043,
        "quickprop": 0.321,
        "c45": 0.371,
        "nearest-neighbours": 0.191,
        "classifier-system": 0.275,
    },
    ("3", "obstacle-avoidance", "crash"): {
        "hand": 0.000,
        "random": 0.780,
        "conjugate-gradient": 0.006,
        "id3": 0.006,
        "nearest-neighbours": 0.002,
        "classifier-system": 0.009,
    },
    ("3", "pursuit", "distance"): {
        "hand": 0.048,
        "random": 0.246,
        "conjugate-gradient": 0.076,
        "id3": 0.041,
        "nearest-neighbours": 0.081,
        "classifier-system": 0.088,
    },
}

PUBLISHED = {
    (table, world, controller, metric): Published(value, LAST_DIGIT)
    for (table, world, metric), values in _TABLES.items()
    for controller, value in values.items()
}
