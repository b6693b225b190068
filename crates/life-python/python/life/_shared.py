"""One world, used by one thread at a time."""

import os
import threading
import weakref
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from ._errors import warn
from ._native import World

P = ParamSpec("P")
T = TypeVar("T")


class Shared:
    def __init__(self, world: World) -> None:
        self.world = world
        # Waiting for Python's own lock releases the GIL and answers Ctrl+C.
        self.lock = threading.RLock()
        _all.add(self)

    def call(self, action: Callable[Concatenate[World, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Takes a turn with the world, and passes on what it has to say."""
        with self.lock:
            try:
                return action(self.world, *args, **kwargs)
            finally:
                if notices := self.world.take_notices():
                    warn(notices)


_all: weakref.WeakSet[Shared] = weakref.WeakSet()


def _renew_locks() -> None:
    """The threads that held them are not in a forked process, and would never let go."""
    for shared in _all:
        shared.lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_locks)
