"""Training on tables that no world recorded."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import gymnasium
import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox import Dataset, InputError, Model
from sandbox.analysis import held_out

SKIES, WINDS = ["Clear", "Grey", "Wet"], ["Calm", "Gale"]
HOW = {"Clear": ("Bike", "Walk"), "Grey": ("Walk", "Walk"), "Wet": ("Bus", "Bus")}
TRIPS = pd.DataFrame(
    [(sky, wind, HOW[sky][WINDS.index(wind)]) for sky, wind in product(SKIES, WINDS)] * 4,
    columns=["Sky", "Wind", "Go by"],
)
ROWS = [(1, 2, 5), (0, 1, 7), (1, 3, 5), (0, 1, 9)]
ARFF = (
    "% A toy\n@RELATION 'a toy'\n@attribute class {0,1}\n@attribute a numeric\n@attribute b real\n"
)


def lines(form):
    return "".join(form.format(*row, n=n) + "\n" for n, row in enumerate(ROWS))


def test_id3_has_a_branch_for_each_word_and_other_trees_test_one_word(animat):
    TRIPS.to_csv("trips.csv")
    assert animat("train", "id3,bins=2", "trips.csv", "--rules").out.splitlines()[:6] == [
        "Trained id3,bins=2 on 24 examples of Sky, Wind -> Go by.",
        "if Sky = Clear:",
        "    if Wind = Calm: Go by=Bike (4 examples)",
        "    if Wind = Gale: Go by=Walk (4 examples)",
        "if Sky = Grey: Go by=Walk (8 examples)",
        "if Sky = Wet: Go by=Bus (8 examples)",
    ]
    out = animat("train", "c45", "trips.csv", "--rules").out
    assert "if Sky != Wet:" in out and "if Sky = Wet: Go by=Bus (8 examples)" in out


@pytest.mark.parametrize(
    "learner", ["id3", "id3,recode=auto", "nearest-neighbours", "conjugate-gradient"]
)
def test_model_of_words_is_saved_and_answers_in_words(learner, tmp_path):
    sandbox.train(learner, TRIPS).save(tmp_path / "model.npz")
    model = Model.load(tmp_path / "model.npz")
    assert model.predict(TRIPS[["Wind", "Sky"]])[:, 0].tolist() == TRIPS["Go by"].tolist()
    assert model.predict(["Wet", "Calm"]).tolist() == [["Bus"]]
    with pytest.raises(InputError, match=r"Sky was never 'Gray'.*Grey"):
        model.predict(["Gray", "Calm"])


def test_targets_may_be_several_and_mix_words_with_numbers(tmp_path):
    table = TRIPS.assign(Minutes=TRIPS["Go by"].map({"Bike": 10, "Bus": 15, "Walk": 40}))
    Dataset.load(table, ["go by", "minutes"]).save(tmp_path / "trips.csv")
    model = sandbox.train("tree", tmp_path / "trips.csv")
    assert model.predict(["Clear", "Gale"]).tolist() == [["Walk", 40]]
    assert sandbox.train("tree", table, target="Sky").sense_names == ("Wind", "Go by", "Minutes")


@pytest.mark.parametrize(
    "text",
    [
        "class,a,b\n" + lines("{},{},{}"),
        " class a b ID\n" + lines(" {} {} {} data_{n}"),
        "Run 3\n\n# class a b\n" + lines("{}    {}  {} "),
        lines(" {} {} {} data_{n}"),
        lines("{1} {2} {0}"),
        ARFF + "\n@data\n% the rows\n" + lines("{},{},{}"),
        "obs,Action,reward\n" + lines("[{1}. {2}.],{0},1.{n}"),
        "obs,next_obs,action\n" + lines('"array([{1}, {2}], dtype=float32)",[0 {n}],{0}'),
    ],
)
def test_each_layout_gives_the_same_examples(text, tmp_path):
    (tmp_path / "toy.train").write_text(text)
    data = Dataset.load(tmp_path / "toy.train")
    assert np.hstack([data.actions, data.senses]).tolist() == list(map(list, ROWS))


def test_spellings_of_a_word_are_one_word_but_short_codes_keep_their_case():
    table = pd.DataFrame({"gene": ["Aa", "AA", "Aa", "aa"], "tall": ["YES", "yes", "yes", "not"]})
    assert Dataset.load(table).words == {"gene": ("AA", "Aa", "aa"), "tall": ("not", "yes")}


def test_nominal_values_are_words_even_if_digits_or_accented(tmp_path):
    text = "@relation r\n@attribute Größe {1,2}\n@attribute y {sí,no}\n@data\n2,sí\n1,no\n2,sí\n"
    (tmp_path / "toy.arff").write_text(text, encoding="utf-8")
    assert Dataset.load(tmp_path / "toy.arff").words == {"Größe": ("1", "2"), "y": ("no", "sí")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARFF + "@data\n1,2,3\n\n0,?,3\n", "row 9, column a: is empty"),
        (ARFF + "@data\n1,2,3\n?,1,3\n", "row 8, column class: is empty"),
        (ARFF + "@data\n7,2,3\n", "not readable as ARFF: 7"),
        (ARFF + "@data\n1,2\n", "too short"),
        (ARFF, "no @data line"),
        ("s,action\n[1 2],0\n[1 2 3],1\n", "row 3, column s: .* not a whole array of 2"),
        ("s,action\n[1 2 ... 9],0\n[1 3 ... 9],1\n", "row 2, column s: .* not a whole array"),
        ("a,y\n" + "".join(f"1,w{n}\n" for n in range(40)), "has no input"),
    ],
)
def test_fault_is_named(text, message, tmp_path):
    (tmp_path / "toy.txt").write_text(text)
    with pytest.raises(InputError, match=rf"toy\.txt.*{message}"):
        Dataset.load(tmp_path / "toy.txt")


def test_held_out_error_finds_the_noise_that_a_tree_memorises(animat):
    x, luck = np.random.default_rng(0).random((2, 1000))
    pd.DataFrame({"x": x, "y": np.where(luck < 0.2, "rare", "usual")}).to_csv("noise.csv")
    error, majority = animat("train", "tree", "noise.csv", "--json", "--rules", "-o", "m.npz").rows
    assert list(error) == ["world", "controller", "metric", "value", "low", "high", "n"]
    assert (error["metric"], error["n"]) == ("error", 1000)
    rare = (luck < 0.2).mean()
    assert error["low"] < 2 * rare * (1 - rare) < error["high"] < 0.4
    assert majority["value"] == rare
    assert ((Model.load("m.npz").predict(x[:, None])[:, 0] == "rare") == (luck < 0.2)).all()


def test_confusion_has_a_row_for_each_true_value():
    table = pd.DataFrame({"x": [0] * 12 + [1] * 8, "y": ["a"] * 11 + ["b"] * 9})
    (confusion,) = sandbox.cross_validate("tree", table).parts[-1].tables
    assert [confusion.header, *confusion.rows] == [
        ["y", "a", "b"],
        ["a", "11", "0"],
        ["b", "1", "8"],
    ]


@pytest.mark.parametrize("column", ["episode", "Episode", "step"])
def test_episodes_are_held_out_whole(column):
    episode, step = np.divmod(np.arange(100), 10)
    marks = {"episode": episode, "Episode": [f"run {n}" for n in episode], "step": step}
    table = pd.DataFrame({"x": episode + step / 100, "action": episode % 2})  # x names the episode
    by_row, by_episode = (
        sandbox.cross_validate("nearest-neighbours", each).rows[0].value
        for each in (table, table.assign(**{column: marks[column]}))
    )
    assert by_row == 0 and by_episode > 0.5


def test_folds_of_a_large_table_train_on_a_tenth_of_it(monkeypatch):
    sizes = []

    class Counter:
        def fit(self, X, y):
            sizes.append(len(X))

        def predict(self, X):
            return X

    monkeypatch.setattr(held_out, "FOLD_ROWS", 20)
    x = np.random.default_rng(0).random(500)
    error, median = sandbox.cross_validate(Counter, pd.DataFrame({"x": x, "y": x}))
    assert sizes == [50] * 5 and error.value == 0 and median.value == pytest.approx(0.8, abs=0.06)


def test_model_is_kept_if_its_folds_are_too_small(animat):
    Path("few.csv").write_text("a,y\n5,0\n")
    assert "no held-out error" in animat("train", "tree", "few.csv", "-o", "m.npz").err
    assert Model.load("m.npz").predict([5]) == 0


@pytest.fixture(scope="module")
def pole_log():
    """Gymnasium's own cart-pole under a good rule, with some pushes at random to vary it."""
    env, rng, rows = gymnasium.make("CartPole-v1"), np.random.default_rng(0), []
    for seed in range(10):
        state, _ = env.reset(seed=seed)
        for _ in range(60):
            rows.append((state, action := int(state @ [1, 2, 30, 5] > 0), 1.0))
            state, _, ended, *_ = env.step(action if rng.random() < 0.7 else rng.integers(2))
            if ended:
                break
    return pd.DataFrame(rows, columns=["state", "action", "reward"])


@pytest.mark.parametrize("layout", ["arrays", "named", "words"])
def test_gymnasium_log_drives_our_cart_pole(pole_log, layout):
    def steps(log):
        model = sandbox.train("sklearn:LogisticRegression,C=1000", log)
        results = sandbox.evaluate("cart-pole,cycles=200", model, episodes=2, jobs=1)
        return results.rows[0].value

    log = pole_log
    if layout != "arrays":
        names = ["CartPos", "Cart Velocity", "pole_angle", "PoleVelocity"]
        log = (
            pd.DataFrame(log.state.tolist(), columns=names).iloc[:, ::-1].assign(Action=log.action)
        )
    if layout == "words":
        log["Action"] = np.where(log.Action, "Right", "Left")
    assert steps(log) == 200
    if layout == "arrays":
        assert steps(log.assign(action=1 - log.action)) < 20
    elif layout == "named":
        with pytest.raises(InputError, match="this world has x, x_dot"):
            steps(log.assign(pole_angle=np.degrees(log.pole_angle)))


def test_log_in_other_units_trains_but_does_not_drive():
    log = pd.DataFrame({"v1": [20, 150, 90], "v2": [0, 0.5, 70], "d1": [1, 0, 1], "d2": 1})
    model = sandbox.train("tree", log)
    assert model.predict([150, 0.5]).tolist() == [[0, 1]]
    with pytest.raises(InputError, match="v1 in words or units that are not this world's"):
        sandbox.evaluate("obstacle-avoidance", model)


def test_recording_trains_without_a_sense_that_was_deleted(tmp_path):
    path, data = (
        tmp_path / "data.csv",
        sandbox.record("pursuit", examples=5, sampling="consecutive"),
    )
    replace(data, origin={}).save(path)
    pd.read_csv(path).drop(columns="v7").to_csv(path, index=False)
    assert sandbox.train("tree", path).sense_names == data.sense_names[:6]


def test_analysis_writes_a_report_with_pictures_and_replaces_none_unasked(animat):
    TRIPS.replace("Wet", "<b>$Wet").to_csv("trips.csv")
    rows = animat("analyse", "trips.csv", "-o", "out", "--json").rows
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert page.count("<img") == 2 and "&lt;b&gt;$Wet" in page and "<b>" not in page
    assert pd.read_csv("out/findings.csv").n.tolist() == [row["n"] for row in rows]
    assert "--force" in animat("analyse", "trips.csv", "-o", "out", code=2).err


def test_the_manuals_table_gives_the_manuals_tree(animat):
    page = (Path(__file__).parents[3] / "docs" / "tables.md").read_text(encoding="utf-8")
    table, tree = (block.partition("\n")[2] for block in page.split("```")[1:4:2])
    Path("trips.csv").write_text(table)
    assert tree in animat("train", "id3", "trips.csv", "--rules", "-o", "trips.npz").out
    assert Model.load("trips.npz").predict(["Wet", "Calm"]).tolist() == [["No"]]
