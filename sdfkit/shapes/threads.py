"""Screw threads, with the basic profile of ISO 68-1.

Its flanks are 60 degrees apart, its crest is flat for an eighth of the pitch, and its root for a
quarter. A bolt and a nut share that profile, so one shape serves as the rod and as the tap.
"""

import math
from typing import Any

import numpy as np

from ..fields.arguments import checked, default_of
from ..fields.box import Box
from ..fields.nodes.primitive import Primitive, PrimitiveKind
from ..formula import as_formula, function, strict
from ..lang.aliases import FloatLike
from ..lang.hints import Count, Float, Int, Size, Vec3
from ..math.construct import vec2
from ..math.elementary import atan2, clamp, maximum, minimum, rint, to_float, where
from ..math.vectors import corner_distance, cross_2d, dot, length as _length
from ..shape import Shape

# In pitches.
_DEPTH = 5 * 3**0.5 / 16
_HALF_CREST, _HALF_ROOT = 1 / 16, 1 / 8

_FINEST_PITCH = 1e-15  # stands for 0, and its square still fits in float32


@strict
@function
def sd_thread(
    p: Vec3,
    diameter: Size,
    pitch: Size,
    length: Size,
    *,
    chamfer: Size = 0,
    starts: Count = 1,
    left_handed: Int = 0,
) -> Float:
    """An ISO metric thread along y, of this major diameter and full length.

    `chamfer` bevels both ends at 45 degrees. With pitch 0 it is a cylinder.
    """
    radius, crest, step = _length(p.xz), diameter / 2, maximum(pitch, _FINEST_PITCH)
    root = crest - _DEPTH * step
    rise = step * to_float(starts * (1 - 2 * left_handed)) / math.tau  # for each radian
    height = p.y - rise * atan2(p.x, p.z)
    # Across the helix, heights shrink by the cosine of its lead angle. That is least at the root.
    inner = clamp(root, 0, radius)
    cosine = inner / _length(vec2(inner, rise))
    q = vec2(radius, abs(height - step * rint(height / step)) * cosine)
    from_top = q - vec2(crest, _HALF_CREST * step * cosine)
    from_bottom = q - vec2(root, (0.5 - _HALF_ROOT) * step * cosine)
    down = vec2(-_DEPTH, (0.5 - _HALF_ROOT - _HALF_CREST) * cosine)
    mitred = clamp(cross_2d(from_top, down) / _length(down), from_top.x, from_bottom.x)
    is_past_top = minimum(from_top.y, -dot(from_top, down)) > 0
    is_past_bottom = minimum(-from_bottom.y, dot(from_bottom, down)) > 0
    rounded = where(is_past_top, _length(from_top), mitred)
    endless = where(is_past_bottom, -_length(from_bottom), rounded)
    beyond = vec2(radius - crest, abs(p.y) - length / 2)
    bevel = (beyond.x + beyond.y + chamfer) * 0.5**0.5
    return maximum(endless, maximum(corner_distance(beyond), bevel))


def _thread_box(level: float, diameter: float, pitch: float, length: float, *_: Any) -> Box:
    return Box.centered([each / 2 + level for each in (diameter, length, diameter)])


THREAD = PrimitiveKind(as_formula(sd_thread), _thread_box, "bound", False, None)


def thread(
    diameter: FloatLike,
    pitch: FloatLike,
    length: FloatLike,
    *,
    chamfer: FloatLike = 0,
    starts: int = 1,
    left_handed: bool = False,
) -> Shape:
    """An ISO metric threaded rod along y, centred on the origin: an M8 is `thread(8, 1.25, 30)`.

    `diameter` is the major one, and `length` is the full one. `chamfer` bevels both ends at 45
    degrees. A turn advances it by `starts` pitches, and a crest passes through +z at y = 0. A nut
    is `blank - thread(...).offset(clearance)`.
    """
    given = {"diameter": diameter, "pitch": pitch, "length": length, "chamfer": chamfer}
    sizes = [checked("thread", name, Size, value) for name, value in given.items()]
    major, step, full, _ = map(default_of, sizes)
    for name, size in zip(given, (major, step, full), strict=False):
        if size <= 0:
            raise ValueError(f"thread: {name} must be above 0, got {size:g}")
    if _DEPTH * step >= major / 2:
        raise ValueError(
            f"thread: a pitch of {step:g} cuts through a diameter of {major:g}. The order is "
            "diameter, pitch, length"
        )
    if not isinstance(left_handed, int | np.bool_) or left_handed not in (0, 1):
        raise TypeError(f"thread: left_handed must be True or False, got {left_handed!r}")
    count = checked("thread", "starts", Count, starts)
    return Shape(Primitive(THREAD, *sizes, count, np.array(left_handed, np.int32)))
