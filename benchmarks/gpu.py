"""GL on a real GPU, beside native code."""

from functools import partial

import sdfkit as sk
from sdfkit.gl.context import is_software, with_context

from . import scale, workloads
from .timing import compare, duration, row, seconds, side_by_side


def on_both(name, work):
    works = [lambda backend=backend: work(backend=backend) for backend in ("gl", "native")]
    firsts = "; ".join(duration(seconds(each)) for each in works)
    ours, theirs = side_by_side(*works, rounds=2, span=0)
    compare(f"{name}, on GL (first {firsts})", ours, "native", theirs)


def run():
    if with_context(is_software):
        row("GL beside native code", "needs a GPU")
        return
    points = workloads.points(2**20)
    for name in ("csg", "blend30", "blend300", "blend10k"):
        shape = workloads.shape(name, scale.SEED)
        on_both(f"{name}, 2^20 points", partial(shape, points))
        for size in ((960, 540), (3840, 2160)):
            on_both(f"{name}, shaded, {size[0]} x {size[1]}", partial(sk.render, shape, size=size))
