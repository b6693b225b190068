"""Tables, as the dicts of columns that pandas takes."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import error

Columns: TypeAlias = dict[str, NDArray[Any]]
Raw: TypeAlias = list[tuple[str, str, bytes]]


class _Agents(Columns):
    """Fields and parameters are set by name, so people try that here too."""

    def __setitem__(self, name: str, values: object) -> None:
        raise error("these columns are a copy, so setting one would not change the agents", "make a DataFrame of them")

    def __reduce__(self) -> tuple[type, tuple[Columns]]:
        return dict, (dict(self),)


def series(columns: Raw) -> Columns:
    return {name: np.frombuffer(data, dtype).copy() for name, dtype, data in columns}


def agents(herds: list[tuple[str, Raw]]) -> Columns:
    """Species share the column of a variable that they both have. For the others it holds NaN."""
    values = [{name: np.frombuffer(data, np.float64) for name, _, data in columns} for _, columns in herds]
    counts = [len(herd["id"]) for herd in values]
    dtypes = {"id": ["int64"], "x": [], "y": [], "heading": []} if not herds else {}
    for _, columns in herds:
        for name, dtype, _ in columns:
            dtypes.setdefault(name, []).append(dtype)

    table = {"species": np.repeat(np.array([name for name, _ in herds], dtype=object), counts)}
    for name, kinds in dtypes.items():
        parts = [herd[name] if name in herd else np.full(len(herd["id"]), np.nan) for herd in values]
        is_shared = len(kinds) >= len(herds) and len(set(kinds)) == 1
        table[name] = np.concatenate([np.empty(0), *parts]).astype(kinds[0] if is_shared else np.float64, copy=False)
    for column in table.values():
        column.flags.writeable = False
    return _Agents(table)
