from pathlib import Path

import pytest

from sandbox.names.choices import sweep
from sandbox.studies.features import STUDY
from sandbox.studies.reproduction import reproduce
from worlds.errors import InputError


def test_every_published_row_is_measured_and_counting_gives_the_exact_ones(tmp_path: Path) -> None:
    results = reproduce("features", runs=5, jobs=1, output=tmp_path)
    keys = [(row.table, row.world, row.controller, row.metric) for row in results]
    assert sorted(keys) == sorted(STUDY.published)
    mu = {row.world: row.value for row in results if row.metric == "mu"}
    # Without generalisation, each output that should be 1 is wrong exactly once.
    assert mu["multiplexer/basis-vectors"] == 32
    assert mu["input-cluster/original/phase-2"] == 22
    assert mu["input-cluster/unique-features/phase-2"] == 4
    assert {row.verdict for row in results if row.value in (32, 22, 4)} == {"agrees"}
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert report.count("<img") == len(list(tmp_path.glob("report-charts/*.pdf"))) == 3
    conclusion = report.index("unique-features, 4.00")
    assert conclusion < report.index("<img") < report.rindex("<img") < report.index("<table")


def test_perceptron_sweep_gives_appendix_a_and_the_rate_changes_nothing() -> None:
    labels = sweep(["perceptron"], {"rate": [0.01, 1]})
    changes = {"multiplexer_steps": 50_000}
    results = reproduce("features", runs=3, jobs=1, learners=labels, changes=changes)
    slow, fast = ([row for row in results if row.controller == label] for label in labels)
    assert [row.value for row in slow] == [row.value for row in fast]
    assert (slow[0].published, fast[0].published) == (20_383, 20_379)
    assert all(row.verdict for row in results)


def test_reward_penalty_sweep_runs_only_its_own_task(tmp_path: Path) -> None:
    labels = sweep(["arp"], {"rate": [0, 50]})
    results = reproduce("features", runs=5, jobs=1, learners=labels, output=tmp_path)
    assert all(row.world.startswith("output-vector") for row in results)
    # Units that never learn guess: half of 2 inputs × 4 outputs, or × 2 outputs.
    assert [r.value for r in results if (r.controller, r.metric) == (labels[0], "nu")] == [
        4,
        4,
        4,
        2,
    ]
    assert "the effect of rate" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_hidden_unit_rule_is_refused() -> None:
    with pytest.raises(InputError, match="Choose from: perceptron, arp"):
        reproduce("features", learners=["rumelhart"])


@pytest.mark.slow
def test_tables_2_1_to_2_3_reproduce() -> None:
    assert [row.verdict for row in reproduce("features")] == ["agrees"] * 20


def test_one_learner_needs_no_list() -> None:
    assert {row.controller for row in reproduce("features", runs=1, learners="arp")} == {"arp"}
