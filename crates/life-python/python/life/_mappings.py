"""The fields and the parameters of a world, as mappings that read and change it."""

import numbers
from abc import abstractmethod
from collections.abc import Iterator, MutableMapping
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays
from ._native import World
from ._shared import Shared

V = TypeVar("V")


class _Named(MutableMapping[str, V]):
    __slots__ = ("_shared",)

    def __init__(self, shared: Shared) -> None:
        self._shared = shared

    @abstractmethod
    def _names(self) -> list[str]: ...

    def _check(self, name: str) -> None:
        if name not in self:
            raise KeyError(f"{name!r} is not among the {type(self).__name__.lower()}: {self._names()}")

    def __contains__(self, name: object) -> bool:
        return name in self._names()

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())

    def __delitem__(self, name: str) -> None:
        raise TypeError(f"{type(self).__name__.lower()} cannot be removed")

    def __reduce__(self) -> tuple[type, tuple[list[tuple[str, V]]]]:
        """A copy or a pickle holds the values, and not the world."""
        return dict, (list(self.items()),)

    def __repr__(self) -> str:
        return repr(dict(self))


class Fields(_Named[NDArray[np.float32]]):
    __slots__ = ()

    def _names(self) -> list[str]:
        return self._shared.call(World.field_names)

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        self._check(name)
        return _arrays.from_world(self._shared.call(World.field, name), _arrays.FIELD)

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        self._check(name)
        array = _arrays.numbers(f"the values of `{name}`", values, self._shared.call(World.size))
        self._shared.call(World.set_field, name, _arrays.field_bytes(array))


class Parameters(_Named[float]):
    __slots__ = ()

    def _names(self) -> list[str]:
        return [name for name, _ in self._shared.call(World.parameters)]

    def __getitem__(self, name: str) -> float:
        self._check(name)
        return dict(self._shared.call(World.parameters))[name]

    def __setitem__(self, name: str, value: float) -> None:
        if not isinstance(value, numbers.Real | np.bool_):
            raise TypeError(f"a parameter must be a number, not {type(value).__name__}")
        self._shared.call(World.set_parameter, name, value)
