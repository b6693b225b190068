import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

import life

COPIES = [life.Simulation.fork, copy.copy, copy.deepcopy, lambda run: pickle.loads(pickle.dumps(run))]


def test_a_step_ends_at_a_stop_and_says_so():
    run = life.Simulation("glider", seed=5, stop=["generation == 99", "generation >= 7 and count(1) > 0"])
    assert (run.step(5), run.stopped) == (5, False)
    assert (run.step(1e3), run.stopped, run.step()) == (2, True, 0)
    assert repr(run) == "<life.Simulation 'Glider': endless, seed 5, generation 7 (stopped), population 5>"
    run.cells = [[0]]
    assert (run.stopped, run.step(3)) == (False, 3)


@pytest.mark.parametrize("generations", [-1, 0.5, float("nan"), float("inf"), 2**64, "3", None])
def test_a_bad_count_is_named(generations):
    with pytest.raises((life.Error, TypeError), match="generations"):
        life.Simulation("glider").step(generations)


def test_counts_pass_64_bits():
    run = life.Simulation("blinker")
    assert run.step(2**64 - 1) == run.generation == 2**64 - 1
    with pytest.raises(life.Error, match="limit"):
        run.step()
    with pytest.raises(life.Error, match="more than a NumPy integer"):
        run.record(0)


def test_a_fault_leaves_the_last_whole_generation():
    run = life.Simulation(text='(size: (4, 4), rule: (fields: {"u": (\n next: "1 / (3 - generation)")}))')
    with pytest.raises(life.Error) as caught:
        run.step(10)
    assert (caught.value.line, run.generation) == (2, 3)
    assert np.all(run.fields["u"] == 1)


def test_a_measure_with_no_value_is_none_or_nan():
    run = life.Simulation("predators", size=(2, 2), measure={"fat": "mean(f.energy for f in fox)"})
    assert run.measures["fat"] is None
    assert np.isnan(run.record(1)["fat"]).tolist() == [True, True]


def test_a_record_keeps_to_the_memory_budget():
    Path("config").mkdir()
    Path("config/settings.ron").write_text("(memory_mb: 16)")
    measures = {f"m{index}": "1" for index in range(200)}
    for stop, generations in [(None, range(1)), ("generation < 0", range(9_000, 11_000))]:
        run = life.Simulation("blinker", home=".", measure=measures, stop=stop)
        with pytest.raises(life.Error, match="raise `every`"):
            run.record(1e12)
        assert run.generation in generations


def test_a_parameter_takes_effect():
    run = life.Simulation("ising", size=(32, 32), seed=1, set={"temperature": 1})
    run.step(50)
    assert run.measures["magnetisation"] > 0.9
    run.parameters["temperature"] = 8
    run.step(50)
    assert abs(run.measures["magnetisation"]) < 0.3
    for name, value in [("temperature", -1), ("temperature", float("nan")), ("temprature", 1)]:
        with pytest.raises(life.Error, match="temperature"):
            run.parameters[name] = value
    assert run.parameters == pickle.loads(pickle.dumps(run.parameters)) == {"temperature": 8}


def test_a_species_parameter_has_its_name():
    run = life.Simulation("wolf-sheep")
    run.parameters["sheep.birth_chance"] = 0.25
    assert run.parameters["sheep.birth_chance"] == 0.25


@pytest.mark.parametrize("copied", COPIES)
@pytest.mark.parametrize("world", ["predators", "gray-scott", "acorn"])
def test_a_copy_has_the_same_future_and_its_own_present(copied, world):
    run = life.Simulation(world, measure={"twice": "2 * generation"}, stop="twice >= 20")
    run.step(4)
    other = copied(copied(run))
    assert (other.step(50), other.measures["twice"], run.generation) == (6, 20, 4)
    run.step(50)
    assert other.snapshot() == run.snapshot()
    assert (copied(other).stopped, copied(other).generation) == (True, 10)


def test_a_pickle_needs_none_of_the_files():
    Path("mine.ron").write_text('(rule: "B36/S23")')
    pickled = pickle.dumps(life.Simulation("glider", rule="mine.ron"))
    Path("mine.ron").unlink()
    assert pickle.loads(pickled).rule == "B36/S23"


def test_another_seed_gives_another_future():
    run = life.Simulation("ising", size=(32, 32), seed=1)
    other = run.fork()
    other.seed = 2
    assert np.array_equal(run.cells, other.cells)
    run.step(9)
    other.step(9)
    assert not np.array_equal(run.cells, other.cells)


def test_a_save_is_guarded():
    run, rule = life.Simulation("ising", size=(4, 2)), '(rule: "B36/S23")'
    Path("mine.ron").write_text(rule)
    for path, format, cause in [
        ("mine.ron", "npy", "would be lost"),
        ("a.xyz", None, ".npy"),
        ("no/a.ron", None, "no"),
    ]:
        with pytest.raises(life.Error, match=cause):
            run.save(path, format)
    assert Path("mine.ron").read_text() == rule
    run.save(Path("cells.dat"), "npy")
    assert np.load("cells.dat").shape == (2, 4)


def test_identify_says_what_it_leaves_out():
    with pytest.warns(life.Notice, match="as if there were no agents"):
        assert life.Simulation("glider", spawn={"sheep": 1}).identify()["kind"] == "spaceship"


def test_the_picture_of_one_row_shows_its_past_however_it_was_stepped():
    whole, pieces = (life.Simulation(rule="W30", size=(90, 1), random=0.5, seed=1) for _ in range(2))
    first = whole._repr_png_()
    whole.step(500)
    for _ in range(50):
        pieces.step(7)
        pieces.record(3)
    pieces.save("a.dat", ".png")
    assert first != whole._repr_png_() == pieces.fork()._repr_png_() == Path("a.dat").read_bytes()

    pieces.cells = np.eye(1, 90, 45)
    unpickled = pickle.loads(pickle.dumps(pieces))
    assert pieces.step(20) == unpickled.step(np.float32(20))
    assert pieces._repr_png_() == unpickled._repr_png_()


def test_a_column_of_agents_cannot_be_set():
    agents = life.Simulation("predators", size=(20, 20)).agents
    with pytest.raises(life.Error, match="would not change the agents"):
        agents["energy"] = agents["energy"] * 0
    assert list(pickle.loads(pickle.dumps(agents))) == list(agents)


class Labelled(life.Simulation):
    pass


def test_copies_keep_the_attributes_of_a_subclass():
    run = Labelled("glider")
    run.labels = ["a"]
    copies = [run.fork(), copy.deepcopy(run), pickle.loads(pickle.dumps(run))]
    run.labels.append("b")
    assert [other.labels for other in copies] == [["a", "b"], ["a"], ["a"]]
