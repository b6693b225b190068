"""Python's values as the world options of the command line, which then checks them."""

import numbers
import operator
import os
from collections.abc import Iterable, Mapping
from typing import SupportsFloat, SupportsIndex, TypeAlias

import numpy as np

from ._errors import error

Path: TypeAlias = str | os.PathLike[str]
Count: TypeAlias = SupportsIndex | float

MAX_COUNT = 2**64 - 1


def whole(name: str, value: Count, least: int = 0, most: int = MAX_COUNT) -> int:
    """A whole number, which may be written `1e6`."""
    if isinstance(value, float | np.floating):
        if not float(value).is_integer():
            raise error(f"{name} must be a whole number, not {value}", "round it")
        value = int(value)
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {type(value).__name__}") from None
    if not least <= number <= most:
        raise error(f"{name} cannot be {number}", f"give a whole number from {least} to {most}")
    return number


def spelt(name: str, value: object) -> str:
    if isinstance(value, str | os.PathLike):
        text = os.fsdecode(value)
        if text == "-":
            raise error(f"{name} cannot be standard input or output", "name a file")
        return text
    if isinstance(value, numbers.Integral):
        return str(int(value))
    # An array has a `__float__` too.
    if isinstance(value, SupportsFloat) and getattr(value, "ndim", 0) == 0:
        number = float(value)
        # A count has no decimal point.
        return f"{number:.0f}" if number.is_integer() else repr(number)
    raise TypeError(f"{name} takes text, paths or numbers, not {type(value).__name__}")


def single(**options: object) -> list[str]:
    return [f"--{name}={spelt(name, value)}" for name, value in options.items() if value is not None]


def repeated(**options: object) -> list[str]:
    """Each is one value or several."""
    words = []
    for name, given in options.items():
        values = given if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]
        words += [f"--{name.replace('_', '-')}={spelt(name, value)}" for value in values if value is not None]
    return words


def named(**options: Mapping[str, object] | None) -> list[str]:
    words = []
    for name, given in options.items():
        if given is None:
            continue
        if not hasattr(given, "items"):
            raise TypeError(f"{name} must be a dict by name, not {type(given).__name__}")
        for key, value in given.items():
            if not isinstance(key, str) or "=" in key:
                raise error(f"{name} has the key {key!r}", "a key is a name, with no `=`")
            words.append(f"--{name}={key}={spelt(name, value)}")
    return words


def sides(size: tuple[Count, Count] | str | None) -> str | None:
    if size is None or isinstance(size, str):
        return size
    try:
        width, height = size
    except (TypeError, ValueError):
        raise TypeError(f"size must be (width, height), not {size!r}") from None
    if width is None or height is None:
        raise error("size cannot have an endless side", "give the rule a grid, such as `B3/S23:T0,8`, or no size")
    return f"{whole('the width', width)}x{whole('the height', height)}"
