"""The nearest point behind up to three planes: the subproblem of a cutting-plane method."""

from typing import NamedTuple

from ...formula import function
from ...lang.hints import Float, Vec
from ...math.elementary import maximum, where
from ...math.vectors import dot


class Plane(NamedTuple):
    """The half-space dot(normal, x) >= offset. With a zero normal, it is all of space."""

    normal: Vec
    offset: Float


@function
def _slide(point: Vec, direction: Vec, normal: Vec, offset: Float) -> Vec:
    """Moves a point along a direction into a half-space, unless it runs nearly parallel."""
    rate = dot(direction, normal)
    return point + direction * where(rate > 1e-7, maximum(offset - dot(normal, point), 0) / rate, 0)


def project_onto_planes(new: Plane, last: Plane, old: Plane) -> tuple[Vec, Plane]:
    """The point of the plane `new` that is nearest the origin, within the other half-spaces.

    It also gives the one of those two that is worth keeping for the next step.
    """
    projected = new.normal * new.offset
    along_last, along_old = (p.normal - new.normal * dot(p.normal, new.normal) for p in (last, old))
    on_last, on_old = _slide(projected, along_last, *last), _slide(projected, along_old, *old)
    width = maximum(dot(along_old, along_old), 1e-7)
    crease = projected + along_old * ((old.offset - dot(old.normal, projected)) / width)
    on_both = _slide(crease, along_last - along_old * dot(along_last, along_old) / width, *last)
    needs_old = dot(old.normal, on_last) < old.offset
    only_old = needs_old & (dot(last.normal, on_old) >= last.offset)
    kept = Plane(*(where(only_old, a, b) for a, b in zip(old, last, strict=True)))
    return where(only_old, on_old, where(needs_old, on_both, on_last)), kept
