import numpy as np

from learners.preprocessing import features
from learners.preprocessing.recoding import Recoder, candidates


def everything(X):
    recipes = candidates(X, np.arange(len(X)))
    names = features.names(recipes, [f"v{ray + 1}" for ray in range(X.shape[1])])
    return dict(zip(names, features.compute(X, recipes).T, strict=True))


def blobs(rows, rays, seed):
    """A run of rays sees an object. The label is Thornton's: is it wide for its closeness?"""
    rng = np.random.default_rng(seed)
    width, closeness = rng.integers(1, 7, (rows, 1)), rng.uniform(0.1, 1, (rows, 1))
    place = np.arange(rays) - rng.integers(0, rays - width + 1)
    seen = (place >= 0) & (place < width)
    X = seen * closeness * rng.uniform(0.8, 1, (rows, rays))
    return X, width[:, 0] / X.max(axis=1) > 5.8


def test_features_are_what_their_names_say():
    found = everything(np.array([[0.0, 0.25, 0.0, 0.5, 0.125]]))
    expected = {
        "v2": 0.25,
        "count_nonzero": 3,
        "max": 0.5,
        "min": 0,
        "min_nonzero": 0.125,
        "sum": 0.875,
        "argmax": 4,
        "first_nonzero": 2,
        "last_nonzero": 5,
        "centre_nonzero": 11 / 3,
        "largest_2": 0.25,
        "shifted_3": 0.5,
        "shifted_5": 0,
        "count_nonzero / max": 6,
        "v2 + v4": 0.75,
        "v2 - v4": -0.25,
        "|v2 - v4|": 0.25,
        "v2 * v4": 0.125,
        "v2 / v3": 0,
    }
    assert {name: found[name][0] for name in expected} == expected


def test_features_are_always_finite():
    X = np.array([[0, 0, 0], [1e308, 1e308, -1e308], [1e-320, 1, 0], [np.inf, -np.inf, 0]])
    assert np.isfinite(np.array(list(everything(X).values()), np.float32)).all()


def test_it_finds_the_width_to_closeness_ratio_among_many_rays():
    for rays in (7, 64):
        best = Recoder().fit(*blobs(300, rays, 0)).get_feature_names_out()[0]
        assert best in ("count_nonzero / max", "max / count_nonzero")


def test_it_keeps_no_more_than_it_is_told_to():
    rng = np.random.default_rng(0)
    X, noise = rng.random((200, 7)), rng.random((200, 2))
    assert Recoder(keep=3).fit_transform(X, noise).shape == (200, 3)


def test_a_plain_input_is_preferred_to_a_pair_that_does_as_well():
    X = np.random.default_rng(1).random((80, 7)).round(2)
    assert Recoder().fit(X, X[:, 2] > 0.5).get_feature_names_out().tolist() == ["x2"]
