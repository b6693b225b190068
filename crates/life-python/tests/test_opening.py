import pickle
from pathlib import Path

import numpy as np
import pytest

import life

GLIDER = "x = 3, y = 3\nbo$2bo$3o!"
RULE = '(states: [(name: "bare"), (name: "moss")], next: [(when: "any(moss)", to: "moss")])'
MODEL = f'(name: "Moss", size: (9, 9), rule: {RULE}, setup: "cell(0, 0).state = moss")'


def test_a_text_and_a_file_are_the_same_world():
    for name, text, options, population in [
        ("glider.rle", GLIDER, {}, 5),
        ("model.ron", MODEL, {}, 25),
        ("rule.ron", RULE, {"size": (6, 5), "random": 0.5}, 30),
        ("saved.ron", life.Simulation(text=MODEL).snapshot(), {}, 25),
    ]:
        Path(name).write_text(text)
        for source in [{"file": name}, {"file": Path(name).absolute()}, {"text": text}]:
            run = life.Simulation(**source, **options, seed=1)
            assert (run.step(2), run.population) == (2, population), source


def test_a_rule_opens_by_name_as_a_file_does():
    for rule in ["forest-fire", "B36/S23"]:
        assert life.Simulation(rule, seed=1).snapshot() == life.Simulation(rule=rule, seed=1).snapshot()


def test_a_broken_model_is_not_taken_for_the_rule_of_its_name():
    Path("models").mkdir()
    Path("models/maze.ron").write_text('(rule: "conway", setup: "nonsense")')
    with pytest.raises(life.Error, match="nonsense"):
        life.Simulation("maze", home=".")


@pytest.mark.parametrize("text", [GLIDER, life.Simulation(text=GLIDER).snapshot(), '(rule: "conway", setup: "")'])
def test_the_text_of_a_rule_replaces_the_rule(text):
    run = life.Simulation(text=text, rule_text=RULE)
    assert run.states == ["bare", "moss"]
    assert pickle.loads(pickle.dumps(run)).states == ["bare", "moss"]


def test_folders_and_lists_of_agents_are_options():
    Path("mine").mkdir()
    Path("mine/moss.ron").write_text(RULE)
    Path("flock.csv").write_text("species,x,y\nsheep,1,2\nsheep,-3,0\n")
    run = life.Simulation(rule="moss", rule_dir=[Path("mine")], size=(9, 9), agents="flock.csv")
    assert (run.states, list(run.agents["x"])) == (["bare", "moss"], [1, -3])


def test_numpys_numbers_are_numbers():
    run = life.Simulation("ising", size=np.array([4, 6]), seed=np.uint64(2**63), set={"temperature": np.float32(1.5)})
    assert (run.size, run.seed, run.parameters["temperature"], run.step(np.int8(3))) == ((4, 6), 2**63, 1.5, 3)


def test_a_count_may_be_a_whole_float():
    run = life.Simulation(size=(1e1, 1e2), seed=1e17, spawn={"sheep": 1e2})
    assert (run.size, run.seed, len(run.agents["id"])) == ((10, 100), 10**17, 100)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"file": "isnig"}, "did you mean `ising`"),
        ({"file": GLIDER}, "give it as `text=`"),
        ({"file": "-"}, "standard input"),
        ({"file": "a\0b"}, "cannot read"),
        ({"file": "ising", "text": GLIDER}, "both file and text"),
        ({"text": ""}, "empty"),
        ({"text": RULE.replace("any(moss)", "any(mos)")}, "did you mean `moss`"),
        ({"text": RULE, "rule": "conway"}, "this is a rule"),
        ({"rule": "B9/S"}, "9"),
        ({"size": (0, 5)}, "a side is a whole number from 1"),
        ({"size": (2.5, 5)}, "whole number"),
        ({"file": "gray-scott", "size": (10**6, 10**6)}, "memory"),
        ({"border": "round"}, "none, closed, loop"),
        ({"random": float("nan")}, "0 to 1"),
        ({"seed": -1}, "seed"),
        ({"seed": 2**64}, "seed"),
        ({"file": "ising", "set": {"temprature": 1}}, "did you mean `temperature`"),
        ({"file": "ising", "set": {"temperature": float("inf")}}, "expected a number"),
        ({"measure": {"a=b": "1"}}, "no `=`"),
        ({"stop": "count(1) >"}, r"\^"),
    ],
)
def test_a_bad_option_is_explained(options, cause):
    with pytest.raises(life.Error, match=cause):
        life.Simulation(**options)


@pytest.mark.parametrize("options", [{"size": 5}, {"set": ["a=1"]}, {"text": b"o!"}, {"field": {"u": np.ones((1, 1))}}])
def test_an_option_of_the_wrong_type_is_named(options):
    with pytest.raises(TypeError, match=next(iter(options))):
        life.Simulation(**options)


def test_an_error_keeps_its_place_through_a_pickle():
    with pytest.raises(life.Error) as caught:
        life.Simulation(text=MODEL.replace("= moss", "= mos"))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), str(error), vars(error)) == (life.Error, str(caught.value), vars(caught.value))
    assert (error.file, error.line, error.help) == ("<text>", 1, "did you mean `moss`?")


def test_a_notice_is_a_warning_at_the_users_line():
    with pytest.warns(life.Notice, match="there is no folder") as opened:
        run = life.Simulation("gray-scott", size=(8, 8), rule_dir="missing")
    with pytest.warns(life.Notice, match="leaves out the fields") as saved:
        run.save("cells.rle")
    assert [notice.filename for notice in [*opened, *saved]] == [__file__] * 2
