"""The code in docs/python.md does what the page says."""

import doctest
import re
import runpy
from pathlib import Path

import numpy as np

import life

PAGE = Path(__file__).parents[3] / "docs" / "python.md"
*EXAMPLES, STUDY = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)


def run(code):
    Path("page.py").write_text(code, encoding="utf-8")
    return runpy.run_path("page.py")


def test_each_example_prints_its_comment(capsys):
    code = "\n".join(EXAMPLES)
    run(code)
    expected = re.findall(r"^print\(.*\)  # (.*)", code, re.MULTILINE)
    assert len(expected) >= 3
    assert set(expected) <= set(capsys.readouterr().out.splitlines())


def test_the_packages_own_example_holds():
    assert doctest.testmod(life) == (0, 4)


def test_the_study_agrees_with_onsager_away_from_the_critical_point():
    study = run(STUDY)
    temperatures, measured = study["temperatures"], study["measured"]
    cold, hot = temperatures < 2.11, temperatures > 2.79
    assert min(cold.sum(), hot.sum()) >= 9
    # In another form than the page's, so that a slip there cannot hide one in the model.
    x = np.exp(-2 / temperatures[cold])
    exact = ((1 + x**2) * np.sqrt(1 - 6 * x**2 + x**4) / (1 - x**2) ** 2) ** (1 / 4)
    assert np.allclose(study["onsager"](temperatures[cold]), exact)
    assert not study["onsager"](temperatures[hot]).any()
    assert np.abs(measured[cold] - exact).max() < 0.01
    assert measured[hot].max() < 0.07
    assert Path("ising-onsager.png").read_bytes().startswith(b"\x89PNG")
