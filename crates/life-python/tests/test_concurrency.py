"""Signals, threads and processes. Each test is a script that would hang if it failed, so none is timed."""

import sys

import pytest

unix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and fork")

NEVER_SETTLES = 'life.Simulation(rule="B2/S", size=(64, 64), random=0.3, seed=1)'
CTRL_C = """
    import os, signal, threading, life
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupted(call):
        # The timer's thread can only send the signal if the call lets go of the GIL.
        try:
            threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
            call()
        except KeyboardInterrupt:
            print("interrupted")
"""


@unix
@pytest.mark.parametrize(
    ("world", "call"),
    [
        (NEVER_SETTLES, "step(1e15)"),
        (NEVER_SETTLES, "record(1e15, every=1e9)"),
        ('life.Simulation(rule="B2/S", size=(64, 64), border="none", random=0.3, engine="hashlife")', "step(1e15)"),
        ('life.Simulation("gray-scott", size=(600, 600), threads=2)', "step(1e15)"),
        ('life.Simulation("flocking")', "step(1e15)"),
    ],
)
def test_ctrl_c_leaves_a_whole_generation(script, world, call):
    code = f"""
    run = {world}
    other = run.fork()
    interrupted(lambda: run.{call})
    run.step(2)
    other.step(run.generation)
    print(run.snapshot() == other.snapshot())
    """
    assert script(CTRL_C + code) == ["interrupted", "True"]


@unix
def test_ctrl_c_takes_back_a_long_generation_and_ends_a_search(script):
    code = f"""
    step = "n = count(a.x * a.y + x > n for a in ant)"
    model = '(size: (99, 99), species: [(name: "ant", vars: {{"n": 0}}, step: "%s")])' % step
    run = life.Simulation(text=model, spawn={{"ant": 200_000}})
    interrupted(run.step)
    print(run.generation, run.agents["n"].max())
    interrupted(lambda: {NEVER_SETTLES}.identify(max_gen=1e15))
    """
    assert script(CTRL_C + code) == ["interrupted", "0", "0.0", "interrupted"]


@unix
def test_ctrl_c_ends_a_wait_for_another_thread_and_python_can_then_exit(script):
    code = f"""
    run = {NEVER_SETTLES}
    threading.Thread(target=run.step, args=[1e15], daemon=True).start()
    def wait():
        while True:
            run.generation
    interrupted(wait)
    """
    assert script(CTRL_C + code) == ["interrupted"]


@unix
def test_a_handler_cannot_use_the_world_that_it_interrupts(script):
    code = f"""
    import signal, life
    run, other = {NEVER_SETTLES}, life.Simulation("glider")
    def handler(*_):
        other.step(3)
        if other.generation == 6:
            run.step()
        signal.setitimer(signal.ITIMER_REAL, 0.1)
    signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    try:
        run.step(1e15)
    except RuntimeError as error:
        print("signal handler" in str(error), other.generation, run.step(4))
    """
    assert script(code) == ["True", "6", "4"]


def test_threads_take_turns_with_one_simulation(script):
    code = """
    import pickle, life
    from concurrent.futures import ThreadPoolExecutor
    run = life.Simulation("ising", size=(32, 32))
    alone = run.fork()
    def use(_):
        run.step(3)
        return run.cells, run.measures, repr(run), pickle.dumps(run)
    list(ThreadPoolExecutor(4).map(use, range(200)))
    alone.step(600)
    print(run.snapshot() == alone.snapshot())
    """
    assert script(code) == ["True"]


@pytest.mark.parametrize("method", ["spawn", pytest.param("fork", marks=unix)])
def test_a_pool_carries_simulations_and_errors(script, method):
    code = f"""
    import multiprocessing, life
    def advanced(run):
        run.step(9)
        return run
    if __name__ == "__main__":
        # It is large enough to start the threads that a forked process lacks.
        run = advanced(life.Simulation("gray-scott", size=(700, 700), threads=2, stop="generation == 12"))
        with multiprocessing.get_context("{method}").Pool(2) as pool:
            ends = pool.map_async(advanced, [run] * 2).get(60)
            print({{(end.snapshot(), end.stopped) for end in ends}} == {{(advanced(run).snapshot(), True)}})
            try:
                pool.apply(life.Simulation, kwds={{"text": "x = 1, y = 1\\no?o!"}})
            except life.Error as error:
                print(error.line, error.column)
    """
    assert script(code) == ["True", "2", "2"]


@unix
def test_forked_processes_choose_their_own_seeds_and_wait_for_no_lost_thread(script):
    code = f"""
    import os, threading, time, life
    busy = {NEVER_SETTLES}
    threading.Thread(target=busy.step, args=[1e15], daemon=True).start()
    time.sleep(0.2)
    life.Simulation("glider")
    for _ in range(3):
        if os.fork() == 0:
            try:
                busy.generation
            except RuntimeError:
                pass
            print(life.Simulation("glider").seed, flush=True)
            os._exit(0)
        os.wait()
    """
    assert len(set(script(code))) == 3
