"""What rays and pictures pay to pass the skins of flush cuts, and to find a formula's surface."""

import math

import sdfkit as sk

from . import scale, workloads
from .timing import compare, duration, row, side_by_side


def heart(p):
    return (p.x**2 + 2.25 * p.z**2 + p.y**2 - 1) ** 3 - (p.x**2 + 0.1125 * p.z**2) * p.y**3


def picture(shape):
    return lambda: sk.render(shape, backend="native")


def run():
    unchecked = workloads.shape("csg")
    unchecked.node.has_cuts = False
    flush, through = (
        sk.box(0.75) - sk.cylinder(0.5, h).rotate(math.pi / 2, (1, 0, 0)) for h in (0.75, 9)
    )
    for name, work in (("raycast", scale.rays), ("shaded", picture)):
        ours, theirs = side_by_side(work(workloads.shape("csg")), work(unchecked), rounds=3)
        compare(f"csg, {name}", ours, "with no checks", theirs)
        ours, theirs = side_by_side(work(flush), work(through), rounds=3)
        compare(f"a flush bore, {name}", ours, "a long cutter", theirs)
        [alone] = side_by_side(work(sk.field(heart)), rounds=2)
        row(f"an algebraic heart, {name}", duration(alone))
