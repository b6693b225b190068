"""Python and the command line give the same bytes."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import life

WORLDS = {
    "ising --size 40x30 --set temperature=2.2": {"file": "ising", "size": (40, 30), "set": {"temperature": 2.2}},
    "gray-scott --size 48x33": {"file": "gray-scott", "size": (48, 33)},
    "predators --size 30x20": {"file": "predators", "size": (30, 20)},
    "flocking": {"file": "flocking"},
    "wolf-sheep --set sheep.birth_chance=0.1": {"file": "wolf-sheep", "set": {"sheep.birth_chance": 0.1}},
    "percolation --size 12x9": {"file": "percolation", "size": "12x9"},
    "elementary": {"file": "elementary"},
    "acorn --engine hashlife": {"file": "acorn", "engine": "hashlife"},
    "--rule B3/S23:T0,20 --random 0.3": {"rule": "B3/S23:T0,20", "random": 0.3},
    "--rule brians-brain --size 70x65 --border closed --random 0.3 --threads 2": {
        "rule": "brians-brain",
        "size": (70, 65),
        "border": "closed",
        "random": 0.3,
        "threads": 2,
    },
    "--rule meadow --size 20x20 --random 0.5 --species wolf --spawn sheep=30 --measure a=count(1) --stop a<120": {
        "rule": "meadow",
        "size": (20, 20),
        "random": 0.5,
        "species": "wolf",
        "spawn": {"sheep": 30},
        "measure": {"a": "count(1)"},
        "stop": "a<120",
    },
}


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize("line", WORLDS)
def test_a_run_ends_the_same(cli, line):
    run = life.Simulation(**WORLDS[line], seed=8)
    run.step(50)
    outputs = ["--out=end.ron", "--out=end.png", "--out=cells.npy"]
    outputs += [f"--out-field={name}={name}.npy" for name in run.fields]
    summary = json.loads(cli("run", *line.split(), "--seed=8", "--gen=50", "--json", *outputs).stdout)

    run.save("own.ron")
    assert Path("end.ron").read_bytes() == Path("own.ron").read_bytes() == run.snapshot().encode()
    assert Path("end.png").read_bytes() == run._repr_png_()
    assert Path("cells.npy").read_bytes() == npy(run.cells)
    for name, values in run.fields.items():
        assert Path(f"{name}.npy").read_bytes() == npy(values)
    assert np.count_nonzero(np.load("cells.npy")) == run.population == summary["population"]
    assert (run.generation, run.rule, run.seed) == (summary["generation"], summary["rule"], summary["seed"])
    assert (run.measures, run.stopped) == (summary.get("measures", {}), summary.get("stopped", False))


@pytest.mark.parametrize("line", WORLDS)
def test_a_record_is_the_table_of_stats(cli, line):
    cli("run", *line.split(), "--seed=8", "--gen=50", "--stats=stats.csv", "--every=7")
    table = pd.DataFrame(life.Simulation(**WORLDS[line], seed=8).record(50, every=7))
    # Before its version 3, pandas itself drops the last digit.
    expected = pd.read_csv("stats.csv", dtype=str).map(float)
    pd.testing.assert_frame_equal(table, expected, check_dtype=False, check_exact=True)


def test_a_state_gives_way_to_a_measure_of_its_name(cli):
    cli("run", "ising", "--gen=0", "--stats=stats.csv", "--measure=up=2", "--measure=generation=1")
    table = life.Simulation("ising", measure={"up": "2", "generation": "1"}).record(0)
    assert list(table) == list(pd.read_csv("stats.csv"))
    assert table["up"] == [2]


@pytest.mark.parametrize("model", ["predators", "virus", "attachment", "wolf-sheep"])
def test_agents_are_the_table_of_agents(cli, model):
    cli("run", model, "--seed=3", "--gen=9", "--out-agents=agents.csv", "--agents-format=table")
    run = life.Simulation(model, seed=3)
    run.step(9)
    expected = pd.read_csv("agents.csv", na_values="nobody")
    assert len(expected) > 1
    pd.testing.assert_frame_equal(pd.DataFrame(run.agents), expected, check_dtype=False, rtol=1e-6)


@pytest.mark.parametrize("name", ["glider", "pulsar", "r-pentomino", "gosper-glider-gun"])
def test_identify_gives_the_same_object(cli, name):
    run = life.Simulation(name)
    expected = json.loads(cli("identify", name, "--json", "--max-gen=1500", "--max-period=100").stdout)
    assert run.identify(max_gen=1500, max_period=100) == expected
    assert run.generation == 0


def test_an_error_has_the_same_text(cli):
    Path("slip.ron").write_text('(\n  rule: "conway",\n  measures: {"live": "cuont(1)"},\n)')
    with pytest.raises(life.Error) as caught:
        life.Simulation("slip.ron")
    assert f"{caught.value}\n" == cli("run", "slip.ron", "--gen=1", code=1).stderr
    assert (caught.value.file, caught.value.line, caught.value.column) == ("slip.ron", 3, 23)


def test_every_world_option_is_an_argument(cli):
    options = cli("run", "--help").stdout.split("World options:")[1].split("Examples:")[0]
    names = {line.split()[0][2:].replace("-", "_") for line in options.splitlines() if line.startswith("      --")}
    assert names == set(life.Simulation.__init__.__kwdefaults__) - {"text", "rule_text"}


@pytest.mark.parametrize("dtype", ["?", "u1", "<u2", ">u4", "u8", "i1", ">i2", "i4", "i8", "<f4", ">f4", "f8", ">f8"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_a_field_is_read_from_what_numpy_saves(dtype, order):
    values = (np.arange(-6, 6).reshape(3, 4) * 9.3).astype(int if "f" not in dtype else float).astype(dtype, order)
    np.save("u.npy", values)
    run = life.Simulation("gray-scott", size=(4, 3), field={"u": Path("u.npy")})
    assert np.array_equal(run.fields["u"], values.astype(np.float32))
