import copy
import operator
import pickle

import numpy as np
import pandas as pd
import pytest

import life

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


@pytest.fixture
def run():
    return life.Simulation(rule="brians-brain", size=(5, 4), random=0.5, seed=1)


@pytest.fixture
def chemicals():
    return life.Simulation("gray-scott", size=(5, 4))


def test_rows_and_columns_are_the_worlds_y_and_x():
    run = life.Simulation("gray-scott", size=(5, 4), measure={"u_there": "cell(2, -1).u"})
    run.fields["u"] = np.arange(20).reshape(4, 5)
    assert (run.origin, run.measures["u_there"]) == ((-2, -2), 9)
    run = life.Simulation(text='(rule: "conway", size: (5, 4), setup: "cell(2, -1).state = 1")', random=0)
    assert (run.cells.dtype, np.argwhere(run.cells).tolist()) == (np.uint8, [[1, 4]])


@pytest.mark.parametrize("dtype", [bool, "i1", ">u2", "i8", "u8", "f2", "f4", np.longdouble])
def test_any_real_type_and_layout_is_taken(run, chemicals, dtype):
    large = np.random.default_rng(1).integers(0, 3, (10, 8)).astype(dtype)
    for values in [large[::-2, ::2].T, np.asfortranarray(large[:4, :5]), large[4:8, :5].tolist()]:
        run.cells = chemicals.fields["u"] = values
        assert np.array_equal(run.cells, values)
        assert np.array_equal(chemicals.fields["u"], values)


@pytest.mark.parametrize("world", ["ising", "predators", "acorn", "powder", "wolf-sheep", "B3/S23:T0,20"])
def test_writing_back_what_was_read_changes_neither_present_nor_future(world):
    run = life.Simulation(world, seed=2)
    run.step(11)
    other = run.fork()
    run.cells = run.cells
    run.fields.update(run.fields)
    assert run.snapshot() == other.snapshot()
    run.step(5)
    other.step(5)
    assert run.snapshot() == other.snapshot()


def with_value(value):
    values = np.zeros((4, 5), type(value))
    values[3, 1] = value
    return values


BAD_FOR_BOTH = [
    (np.zeros((5, 4)), r"shape \(4, 5\), not \(5, 4\)"),
    (np.zeros(20), "shape"),
    (0, "shape"),
    ([[0] * 5] * 3 + [[0]], "differ in length"),
    (with_value(np.nan), r"nan at \[3, 1\]"),
    (with_value(-np.inf), "-inf at"),
    (with_value(1e39), "1e.39 at"),
    (with_value(1j), "not complex"),
    ([["1"] * 5] * 4, "integers, floats or booleans"),
    (None, "integers, floats or booleans"),
    (np.ma.masked_equal(with_value(1), 1), "masked"),
]


@pytest.mark.parametrize(
    ("values", "cause"), BAD_FOR_BOTH + [(with_value(it), "from 0 to 2") for it in [3, -1, 256, 0.5, 2**32 + 1]]
)
def test_bad_cells_change_nothing(run, values, cause):
    before = run.snapshot()
    with pytest.raises((life.Error, TypeError), match=cause):
        run.cells = values
    assert run.snapshot() == before


@pytest.mark.parametrize(("values", "cause"), BAD_FOR_BOTH)
def test_a_bad_field_changes_nothing(chemicals, values, cause):
    before = chemicals.snapshot()
    with pytest.raises((life.Error, TypeError), match=cause):
        chemicals.fields["u"] = values
    assert chemicals.snapshot() == before


def test_an_unknown_field_is_told_the_known_ones(chemicals):
    with pytest.raises(KeyError, match="'v', 'u'"):
        chemicals.fields["w"] = np.zeros((4, 5))


@pytest.mark.parametrize(
    "write",
    [
        lambda array: operator.setitem(array, (0, 0), 1),
        lambda array: operator.setitem(array[0], 0, 1),
        lambda array: operator.iadd(array.T, 1),
        lambda array: np.add.at(array, (0, 0), 1),
    ],
)
def test_a_write_into_a_copy_says_what_to_do(run, chemicals, write):
    for array in [run.cells, run.region(0, 0, 1, 1), chemicals.fields["u"]]:
        with pytest.raises(life.Error, match="assign that to `run.cells`"):
            write(array)


def test_no_other_write_is_lost(run):
    for write in [lambda: run.cells.fill(1), lambda: run.cells.setflags(write=True), lambda: np.copyto(run.cells, 0)]:
        with pytest.raises(ValueError, match="read-only|WRITEABLE"):
            write()
    with pytest.raises(ValueError, match="read-only"):
        life.Simulation("predators").agents["x"][0] = 1
    with pytest.raises(AttributeError):
        run.cell = 1


def test_what_is_made_from_an_array_is_the_users_own(run):
    cells = run.cells
    for own in [cells.copy(), cells + 0, cells.astype(int), copy.deepcopy(cells), pickle.loads(pickle.dumps(cells))]:
        own[0, 0] = 1
        own += 1
        assert own[0, 0] == 2
    assert (type(cells.sum()), repr(cells)) == (np.uint64, repr(np.array(cells)))
    before = cells.tolist()
    run.step()
    assert cells.tolist() == before != run.cells.tolist()


@pytest.mark.parametrize("engine", ["tiles", "hashlife"])
def test_an_endless_world_spans_its_live_cells(engine):
    run = life.Simulation(text="x = 0, y = 0\n!", engine=engine)
    assert (run.size, run.cells.shape, run.origin) == ((None, None), (0, 0), (0, 0))
    run.cells = GLIDER
    run.step(400)
    assert (run.cells.tolist(), run.origin) == (GLIDER, (100, 100))
    run.cells = [[0, 1]]
    assert (run.cells.tolist(), run.origin) == ([[1]], (101, 100))
    run.cells = np.zeros((0, 0))
    assert run.population == 0


def test_a_vast_world_is_read_in_regions():
    run = life.Simulation("glider")
    run.paste(GLIDER, -(10**12), 10**12)
    with pytest.raises(life.Error, match="limit of 512 MiB"):
        _ = run.cells
    assert run.region(-(10**12), 10**12, 3, 3).tolist() == GLIDER
    run.cells = [[1]]
    assert run.population == 1


def test_a_large_array_is_whole():
    values = np.random.default_rng(1).integers(0, 2, (2100, 2101), np.uint8)
    run = life.Simulation(size=(2101, 2100), random=0)
    run.cells = values
    assert np.array_equal(run.cells, values)


def test_a_paste_replaces_only_its_rectangle(run):
    expected = run.cells.copy()
    expected[1:4, 2:5] = GLIDER
    run.paste(GLIDER, 0, -1)
    assert np.array_equal(run.cells, expected)
    for x in [1, -3, 2**63 - 1, -(2**63)]:
        with pytest.raises(life.Error, match="do not fit"):
            run.paste(GLIDER, x, -1)
        with pytest.raises(life.Error, match="do not fit"):
            run.region(x, -1, 3, 3)
    with pytest.raises(life.Error, match="do not fit"):
        run.region(0, 0, 0, 2**64 - 1)
    assert np.array_equal(run.cells, expected)


def test_agents_of_several_species_share_one_table():
    species = """
        (name: "ant", vars: {"busy": "true", "nest": "cell(3, -4)", "ill": "false"}, step: "forward(1)"),
        (name: "bee", vars: {"ill": "true", "queen": "nobody"}, step: "queen = pick(ant)"),
    """
    run = life.Simulation(text=f"(size: (9, 9), species: [{species}])", spawn={"ant": 1, "bee": 1})
    run.step()
    table = pd.DataFrame(run.agents).drop(columns=["x", "y", "heading"])
    expected = {"species": ["ant", "bee"], "id": [0, 1], "busy": [1, None], "nest.x": [3, None], "nest.y": [-4, None]}
    pd.testing.assert_frame_equal(table, pd.DataFrame({**expected, "ill": [False, True], "queen": [None, 0]}))
    assert list(pd.DataFrame(life.Simulation("glider").agents)) == ["species", "id", "x", "y", "heading"]
