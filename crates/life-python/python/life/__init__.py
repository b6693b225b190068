"""Cellular automata and the creatures that live on them.

>>> import life
>>> run = life.Simulation("ising", size=(40, 30), seed=8, set={"temperature": 2.2})
>>> run.step(50)
50
>>> run.cells.shape
(30, 40)
"""

from ._errors import Error, Notice
from ._native import VERSION as __version__
from ._simulation import Simulation

__all__ = ["Error", "Notice", "Simulation", "__version__"]

# Tracebacks and pickles then name them as users do.
Error.__module__ = Notice.__module__ = Simulation.__module__ = __name__
