"""What a step of one generation costs through Python, over the same step in Rust. It needs a release build.

Each round forks a world twice, and takes both through the same generations: one by a loop in Python, and one by a loop
in Rust that knows nothing of Python. The figures are the medians of the rounds, and the quartiles of their differences.
"""

import statistics
import time
from collections.abc import Callable

import life
from life._native import World

ROUNDS = 101
STEPS = 1000

WORLDS: dict[str, Callable[[], life.Simulation]] = {
    "blinker": lambda: life.Simulation("blinker"),
    "Life, 64x64": lambda: life.Simulation(size=(64, 64), random=0.4, seed=1),
    "Rule 30, 20000x1": lambda: life.Simulation(rule="W30", size=(20000, 1), random=0.5, seed=1),
    "Ising, 40x30": lambda: life.Simulation("ising", size=(40, 30), seed=1),
    "Gray-Scott, 128x128": lambda: life.Simulation("gray-scott", size=(128, 128), seed=1),
    "predators, 20x20": lambda: life.Simulation("predators", size=(20, 20), seed=1),
}


def in_python(run: life.Simulation) -> float:
    start = time.perf_counter()
    for _ in range(STEPS):
        run.step()
    return time.perf_counter() - start


def in_rust(run: life.Simulation) -> float:
    return run._shared.call(World.time_steps, STEPS)


def main() -> None:
    print(f"{'microseconds a step':20} {'Rust':>8} {'Python':>8} {'more':>8}  quartiles")
    for name, make in WORLDS.items():
        start = make()
        times: dict[Callable[[life.Simulation], float], list[float]] = {in_rust: [], in_python: []}
        for index in range(ROUNDS):
            # They take turns to go first.
            for loop in list(times)[:: 1 if index % 2 else -1]:
                run = start.fork()
                times[loop].append(loop(run) / STEPS * 1e6)
                assert run.generation == STEPS
        rust, python = times.values()
        low, more, high = statistics.quantiles(after - before for before, after in zip(rust, python, strict=True))
        medians = f"{statistics.median(rust):8.2f} {statistics.median(python):8.2f} {more:8.2f}"
        print(f"{name:20} {medians}  {low:.2f} to {high:.2f}")


if __name__ == "__main__":
    main()
