"""Between NumPy's arrays and the bytes that the world reads and writes."""

from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import error

FIELD = np.dtype("<f4")


class Copied(np.ndarray[Any, Any]):
    """A copy of part of a world. Writing to it could not change the world, so it refuses and says what does.

    NumPy gives this type to some new arrays that are made from one. Those can be written.
    """

    def __setitem__(self, key: Any, value: Any) -> None:
        self._check_writeable()
        super().__setitem__(key, value)

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *inputs: Any, **kwargs: Any) -> Any:
        # `at` would write in spite of the flag.
        for target in inputs[:1] if method == "at" else kwargs.get("out", ()):
            if isinstance(target, Copied):
                target._check_writeable()
        kwargs = {key: tuple(map(_plain, it)) if key == "out" else _plain(it) for key, it in kwargs.items()}
        return getattr(ufunc, method)(*map(_plain, inputs), **kwargs)

    def _check_writeable(self) -> None:
        if not self.flags.writeable:
            raise error(
                "this array is a read-only copy, so writing to it would not change the simulation",
                "change a `.copy()` of it, and assign that to `run.cells` or `run.fields[name]`; "
                "or use `run.paste(cells, x, y)`",
            )

    def copy(self, order: Any = "C") -> Any:
        return _plain(self).copy(order)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        return self.copy().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(_plain(self))


def _plain(value: Any) -> Any:
    return value.view(np.ndarray) if isinstance(value, Copied) else value


def from_world(read: tuple[tuple[int, int, int, int], bytes], dtype: DTypeLike) -> NDArray[Any]:
    (_, _, width, height), data = read
    return np.frombuffer(data, dtype).reshape(height, width).view(Copied)


def numbers(what: str, values: ArrayLike, size: tuple[int | None, int | None] = (None, None)) -> NDArray[Any]:
    """Rows of real numbers, with the width and the height that `size` has."""
    if np.ma.is_masked(values):
        raise error(f"some of {what} are masked", "give them a value with `.filled(0)`")
    try:
        array = np.asarray(values)
    except ValueError:
        raise error(f"the rows of {what} differ in length", "give every row the same length") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{what} must be integers, floats or booleans, not {array.dtype}")
    wanted = size[::-1]
    if array.ndim != 2 or any(side not in (None, given) for side, given in zip(wanted, array.shape, strict=True)):
        rows, columns = (side or "any" for side in wanted)
        raise error(
            f"{what} must have the shape ({rows}, {columns}), not {array.shape}",
            "arrays are indexed [row, column], so their shape is (height, width)",
        )
    return array


def state_bytes(array: NDArray[Any], states: int) -> bytes:
    is_state = (array >= 0) & (array <= states - 1)
    if array.dtype.kind == "f":
        is_state &= array == np.floor(array)
    _check(array, is_state, "a state", f"this rule's states are the whole numbers from 0 to {states - 1}")
    return array.astype(np.uint8, copy=False).tobytes()


def field_bytes(array: NDArray[Any]) -> bytes:
    with np.errstate(over="ignore", under="ignore", invalid="ignore"):
        values = array.astype(FIELD, copy=False)
    _check(array, np.isfinite(values), "a finite number of 32 bits", "a field holds numbers from -3.4e38 to 3.4e38")
    return values.tobytes()


def _check(array: NDArray[Any], is_good: NDArray[np.bool_], what: str, help: str) -> None:
    if not is_good.all():
        row, column = divmod(int(is_good.argmin()), array.shape[1])
        raise error(f"{array[row, column]} at [{row}, {column}] is not {what}", help)
