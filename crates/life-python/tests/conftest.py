import os
import subprocess
import sys
import textwrap

import pytest

# The program that the package is compared with.
PROGRAM = os.environ.get("LIFE", "life")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """No test sees the user's files, or a display."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ["XDG_DATA_HOME", "DISPLAY", "WAYLAND_DISPLAY"]:
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def cli():
    def run(*words, code=0):
        done = subprocess.run([PROGRAM, *words], capture_output=True, text=True, timeout=120, check=False)
        assert done.returncode == code, done.stderr
        return done

    return run


@pytest.fixture
def script():
    """Runs code in a Python of its own, so that a hang fails the test and a signal cannot reach pytest."""

    def run(code):
        with open("script.py", "w") as file:
            file.write(textwrap.dedent(code))
        done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=120, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout.split()

    return run
