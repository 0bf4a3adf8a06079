"""What Python objects are called in the results."""

import pytest
from sklearn.tree import DecisionTreeClassifier

import sandbox

SMALL = {"episodes": 1, "changes": {"cycles": 10}, "jobs": 1}


def ahead(senses):
    return 1, 1


def labels(results):
    return {row.controller for row in results.rows}


def test_a_model_is_numbered_only_beside_its_namesake():
    model = sandbox.train("tree", sandbox.record("pursuit"))
    for learners, wanted in (([], {"tree"}), ("tree", {"tree", "tree #2"})):
        results = sandbox.compare("pursuit", learners, controllers=[model], runs=2, **SMALL)
        assert labels(results) == {"hand", "random", *wanted}


def test_a_dict_names_controllers_and_learners():
    named = {"mine": ahead, "rule": "hand"}
    assert labels(sandbox.evaluate("pursuit", named, **SMALL)) == {"mine", "rule"}
    assert "mine, rule" in repr(sandbox.film("pursuit", named))
    learners = {"tree": DecisionTreeClassifier(), "near": "nearest-neighbours"}
    results = sandbox.compare("pursuit", learners, controllers=named, runs=2, **SMALL)
    assert labels(results) == {"hand", "random", *named, *learners}
    learned = sandbox.learn("cart-pole", {"old": "boxes"}, steps=50)
    assert (labels(learned), learned.models["old"].learner) == ({"old"}, "boxes")


def test_resume_notices_a_name_that_stands_for_something_else(tmp_path):
    job = {"runs": 1, "output": tmp_path, "resume": True, **SMALL}
    sandbox.compare("pursuit", {"mine": "nearest-neighbours"}, **job)
    with pytest.raises(sandbox.InputError, match="code changed"):
        sandbox.compare("pursuit", {"mine": "nearest-neighbours,k=3"}, **job)
