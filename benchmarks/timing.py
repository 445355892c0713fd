"""How things are timed and reported."""

import multiprocessing
import sys
from time import perf_counter, sleep


def seconds(work):
    start = perf_counter()
    work()
    return perf_counter() - start


def warm_up(work, patience=1.0):
    """Repeats the work until it has asked for no compile in so many seconds, and gives its time."""
    start, is_first = perf_counter(), True
    while True:
        once, background = seconds(work), sys.modules.get("sdfkit.jit.background")
        if background and seconds(background.wait_until_idle) > 1e-3:
            start = perf_counter()
        elif not is_first and perf_counter() - start > patience:
            return once
        is_first = False


def side_by_side(*works, rounds=7, span=0.05, patience=1.0):
    """The best time of each, in turns, so that a noisy moment does not favour one of them."""
    repeats = []
    for work in works:
        once = warm_up(work, patience)
        repeats.append(max(int(span / once), 1))
    best = [float("inf")] * len(works)
    for _ in range(rounds):
        for index, (work, calls) in enumerate(zip(works, repeats, strict=True)):
            sleep(0.01)  # lets the threads of the one before stop spinning
            work()
            start = perf_counter()
            for _ in range(calls):
                work()
            best[index] = min(best[index], (perf_counter() - start) / calls)
    return best


def in_new_process(function, *args):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, args)


def duration(time):
    unit, scale = next(
        ((u, s) for u, s in (("s", 1), ("ms", 1e-3), ("us", 1e-6)) if time >= s), ("ns", 1e-9)
    )
    return f"{time / scale:.3g} {unit}"


def compare(work, ours, peer, theirs, goal=None):
    """One row of the table. The ratio is how many times as fast sdfkit is."""
    verdict = "" if goal is None else f"{goal:.3g}x" + ("" if theirs / ours >= goal else ", missed")
    row(work, duration(ours), f"{peer}: {duration(theirs)}", f"{theirs / ours:.2f}x", verdict)


def row(*cells):
    print("| " + " | ".join([*cells, *[""] * (5 - len(cells))]) + " |", flush=True)
