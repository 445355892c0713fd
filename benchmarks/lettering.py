"""Short and long text. Set CJK_FONT to a file such as NotoSansCJK-Regular.ttc for its rows."""

import os
from functools import partial

import numpy as np

import sdfkit as sk

from .basics import peak_megabytes
from .timing import duration, in_new_process, row, seconds, side_by_side


def measure(string, font):
    make = partial(sk.text, string, font=font)
    first, peak = seconds(make), peak_megabytes()
    shape = make()
    points = np.random.default_rng(0).uniform(*shape.bounds, (100_000, 2))
    again, distances = side_by_side(make, partial(shape, points), rounds=3)
    return first, again, peak, distances / len(points)


def drawn_from(letters, columns):
    chosen = "".join(np.random.default_rng(0).choice(list(letters), 10_000))
    return "\n".join(chosen[k : k + columns] for k in range(0, 10_000, columns))[:10_000]


def run():
    latin = "abcdefghijklmnopqrstuvwxyz     "
    cases = {
        "a word": ("sdfkit", None),
        "a page of 10,000 letters": (drawn_from(latin, 100), None),
        "a line of 10,000 letters": (drawn_from(latin, 10_000), None),
    }
    if font := os.environ.get("CJK_FONT"):
        chinese = drawn_from(map(chr, range(0x4E00, 0x4E00 + 3000)), 100)
        cases["a page of 10,000 Chinese characters, from 3,000"] = chinese, font
    in_new_process(measure, "a", None)  # fills the disk cache
    for name, case in cases.items():
        first, again, peak, distance = in_new_process(measure, *case)
        times = f"{duration(first)} at first, {duration(again)} again"
        row(f"text: {name}", f"{times}, {peak:.0f} MB, {duration(distance)} a distance")
