"""The one class that users open."""

import copy
import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _columns
from ._errors import error
from ._mappings import Fields, Parameters
from ._native import World
from ._options import Count, Path, named, repeated, sides, single, spelt, whole
from ._shared import Shared

_State: TypeAlias = tuple[str, list[str], str, bool, dict[str, Any]]


class Simulation:
    """Cells, a rule, agents and a seed. Its future depends on nothing else.

    `file` is a model, a rule, a pattern or a snapshot: a path, or a name from `life list`. `text` is any of those
    written out, and `rule_text` is to `rule` what `text` is to `file`.

    The other arguments are the world options of the command line. `size` is (width, height). `set`, `spawn`, `field`
    and `measure` are dicts by name. `species`, `stop` and `rule_dir` take one value or several.
    """

    # A misspelt attribute is then an error, and not a setting that does nothing.
    __slots__ = ("__weakref__", "_shared", "_words")

    def __init__(
        self,
        file: Path | None = None,
        *,
        text: str | None = None,
        rule: Path | None = None,
        rule_text: str | None = None,
        size: tuple[Count, Count] | str | None = None,
        border: Literal["none", "closed", "loop"] | None = None,
        random: float | None = None,
        seed: Count | None = None,
        species: Path | Iterable[Path] | None = None,
        spawn: Mapping[str, Count] | None = None,
        agents: Path | None = None,
        set: Mapping[str, float] | None = None,
        field: Mapping[str, Path] | None = None,
        measure: Mapping[str, str] | None = None,
        stop: str | Iterable[str] | None = None,
        engine: Literal["auto", "tiles", "hashlife"] | None = None,
        threads: int | None = None,
        rule_dir: Path | Iterable[Path] | None = None,
        home: Path | None = None,
    ) -> None:
        # What a snapshot does not hold, and a pickle must.
        self._words = named(measure=measure) + repeated(stop=stop) + single(engine=engine, threads=threads)
        words = [
            *single(size=sides(size), border=border, random=random, seed=seed, agents=agents, home=home),
            *single(rule=_name("rule", rule, "rule_text", rule_text)),
            *repeated(species=species, rule_dir=rule_dir),
            *named(spawn=spawn, set=set, field=field),
        ]
        self._shared = Shared(World(self._words + words, _name("file", file, "text", text), text, rule_text))
        # Any call passes on what opening had to say.
        self._shared.call(World.generation)

    def step(self, generations: Count = 1) -> int:
        """Advances, and returns how many generations it took: fewer if a stop condition came to hold.

        Other threads run meanwhile. Ctrl+C or an error leaves the world at a whole generation.
        """
        return self._shared.call(World.step, whole("generations", generations))

    def record(self, generations: Count, every: Count = 1) -> _columns.Columns:
        """Advances as `step` does, and returns the columns that `life run --stats` writes.

        They are `generation`, the count of each state and species, and each measure, with NaN where it has no value.
        There is a row for the start, for `every` so many generations after it, and for the end.
        """
        raw = self._shared.call(World.record, whole("generations", generations), whole("every", every, 1))
        return _columns.series(raw)

    @property
    def generation(self) -> int:
        """The generation that the world has reached."""
        return self._shared.call(World.generation)

    @property
    def stopped(self) -> bool:
        """Whether a stop condition ended the last step early. No step moves until the world is changed."""
        return self._shared.call(World.stopped)

    @property
    def seed(self) -> int:
        """The seed of all chance. Setting it changes the future, and nothing of the present."""
        return self._shared.call(World.seed)

    @seed.setter
    def seed(self, seed: Count) -> None:
        self._shared.call(World.set_seed, whole("seed", seed))

    @property
    def rule(self) -> str:
        """The rulestring if the rule has one, and otherwise its name."""
        return self._shared.call(World.rule)

    @property
    def states(self) -> list[str]:
        """The name of each state, by its number."""
        return self._shared.call(World.states)

    @property
    def size(self) -> tuple[int | None, int | None]:
        """The width and the height, with None for an endless side."""
        return self._shared.call(World.size)

    @property
    def population(self) -> int:
        """The number of cells whose state is not 0."""
        return self._shared.call(World.population)

    @property
    def origin(self) -> tuple[int, int]:
        """The x and y of `cells[0, 0]`."""
        return self._shared.call(World.area)[:2]

    @property
    def cells(self) -> NDArray[np.uint8]:
        """A read-only copy of the states, indexed [row, column]. An endless side spans the live cells.

        Assigning an array replaces every cell. It is laid from `origin`, and may have any length along an endless side.
        """
        return _arrays.from_world(self._shared.call(World.cells, None), np.uint8)

    @cells.setter
    def cells(self, cells: ArrayLike) -> None:
        size, states = self._state_bytes(cells, self.size)
        self._shared.call(lambda world: world.set_cells((*world.area()[:2], *size), states))

    def region(self, x: Count, y: Count, width: Count, height: Count) -> NDArray[np.uint8]:
        """A read-only copy of the states in a rectangle, whose top-left cell is (x, y)."""
        area = (*_point(x, y), whole("width", width), whole("height", height))
        return _arrays.from_world(self._shared.call(World.cells, area), np.uint8)

    def paste(self, cells: ArrayLike, x: Count, y: Count) -> None:
        """Replaces the states in a rectangle, whose top-left cell is (x, y). Zeros are pasted too."""
        size, states = self._state_bytes(cells, (None, None))
        self._shared.call(World.paste_cells, (*_point(x, y), *size), states)

    def _state_bytes(self, cells: ArrayLike, size: tuple[int | None, int | None]) -> tuple[tuple[int, int], bytes]:
        array = _arrays.numbers("the cells", cells, size)
        return (array.shape[1], array.shape[0]), _arrays.state_bytes(array, len(self.states))

    @property
    def fields(self) -> Fields:
        """Each field as a read-only array of float32, by name. `run.fields["u"] = array` replaces one."""
        return Fields(self._shared)

    @property
    def parameters(self) -> Parameters:
        """Each parameter by name, with a species' as `sheep.NAME`. `run.parameters["p"] = 0.5` sets one."""
        return Parameters(self._shared)

    @property
    def measures(self) -> dict[str, float | None]:
        """The present value of each measure, or None where it has none."""
        return dict(self._shared.call(World.measures))

    @property
    def agents(self) -> _columns.Columns:
        """A read-only copy of the agents, as the columns `species`, `id`, `x`, `y`, `heading` and their variables."""
        return _columns.agents(self._shared.call(World.agents))

    def save(self, path: Path, format: str | None = None) -> None:
        """Writes the world as `life run --out` does, in the format that the extension names, or else `format`."""
        self._shared.call(World.save, spelt("path", path), format)

    def snapshot(self) -> str:
        """The text of a snapshot, which `Simulation(text=...)` opens."""
        return self._shared.call(World.encode, "ron").decode()

    def identify(
        self, *, max_gen: Count | None = None, max_period: Count | None = None, max_growth: Count | None = None
    ) -> dict[str, Any]:
        """What the cells are or become, as `life identify --json` says it. The world stays as it is."""
        limits = {"max_gen": max_gen, "max_period": max_period, "max_growth": max_growth}
        generations, period, growth = (None if it is None else whole(name, it, 1) for name, it in limits.items())
        identity: dict[str, Any] = json.loads(self._shared.call(World.identify, generations, period, growth))
        return identity

    def fork(self) -> "Simulation":
        """A copy with the same future. Set its `seed` to give it another."""
        other = object.__new__(type(self))
        with self._shared.lock:
            other._adopt(self._shared.call(World.fork), self._words, self.stopped)
        other._take_attributes(getattr(self, "__dict__", {}))
        return other

    def _take_attributes(self, attributes: dict[str, Any]) -> None:
        """Those of a subclass."""
        for name, value in attributes.items():
            vars(self)[name] = value

    def _adopt(self, world: World, words: list[str], stopped: bool) -> None:
        if stopped:
            # It finds that the condition holds, and does not move.
            world.step(1)
        # The original has said all this.
        world.take_notices()
        self._shared, self._words = Shared(world), words

    def __copy__(self) -> "Simulation":
        return self.fork()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Simulation":
        memo[id(self)] = other = self.fork()
        other._take_attributes(copy.deepcopy(getattr(self, "__dict__", {}), memo))
        return other

    def __getstate__(self) -> _State:
        attributes = getattr(self, "__dict__", {})
        with self._shared.lock:
            return self.snapshot(), self._words, self._shared.call(World.home), self.stopped, attributes

    def __setstate__(self, state: _State) -> None:
        snapshot, words, home, stopped, attributes = state
        self._adopt(World(words + single(home=home), None, snapshot, None), words, stopped)
        self._take_attributes(attributes)

    def _repr_png_(self) -> bytes:
        return self._shared.call(World.encode, "png")

    def __repr__(self) -> str:
        return self._shared.call(_describe)


def _name(option: str, name: Path | None, text_option: str, text: str | None) -> str | None:
    if text is not None and not isinstance(text, str):
        raise TypeError(f"{text_option} must be a str, not {type(text).__name__}")
    if name is None:
        return None
    if text is not None:
        raise error(f"both {option} and {text_option} are given", "give one of them")
    if isinstance(name, str) and "\n" in name:
        raise error(f"{option} is a name or a path, and this has several lines", f"give it as `{text_option}=`")
    return spelt(option, name)


def _point(x: Count, y: Count) -> tuple[int, int]:
    return whole("x", x, -(2**63), 2**63 - 1), whole("y", y, -(2**63), 2**63 - 1)


def _describe(world: World) -> str:
    size, population, agents = world.size(), world.population(), world.agent_count()
    facts = [
        "endless" if size == (None, None) else "x".join(str(side or "∞") for side in size),
        f"seed {world.seed()}",
        f"generation {world.generation()}" + (" (stopped)" if world.stopped() else ""),
        f"population {population}" if population or not (agents or world.field_names()) else "",
        f"agents {agents}" if agents else "",
    ]
    return f"<life.Simulation {world.name() or world.rule()!r}: {', '.join(filter(None, facts))}>"
