"""`sweep`: where a moving ball first meets a shape, by conservative advancement."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..backends.runner import Backend
from ..fields.analysis.closest_point import Plane, nearest
from ..fields.field import Field
from ..formula import Formula
from ..lang.control import loop
from ..lang.hints import Bool, Float, Int, Size, Vec, Vec3, Vec4
from ..lang.inputs import Params
from ..math.construct import vec2, vec3, vec4
from ..math.elementary import clamp, maximum, minimum, safe_divide, sqrt, to_int, where
from ..math.frame import Frame
from ..math.rotations import quat_to_axis_angle, rotation_3d
from ..math.vectors import cross, dot, length, max_component
from ..shape import Shape, field_of

_STEPS = 8192
_NEVER = 1e9


class SweepHit(NamedTuple):
    """For a miss, `fraction` is 1, `point` is the end of the path and `normal` is zero."""

    hit: Bool
    fraction: Float
    point: Vec
    normal: Vec


class Advance(NamedTuple):
    """The planes hold the ball's centre."""

    hit: Bool
    fraction: Float
    last: Plane  # where it stopped
    mildest: Plane  # the one on the way that opposes its motion least
    mildest_fraction: Float
    first_gap: Float


def advance(
    field: Field,
    path: Callable[[Float], tuple[Vec, Vec]],
    speed: Float,
    radius: Float,
    slop: Float,
    least_step: Float,
    end: Float = 1,
) -> Advance:
    """Follows `path`, which gives a place and a velocity, until the ball sinks by `slop` more.

    Along a surface it takes steps of `least_step`. If they run out, that counts as a hit.
    """
    within, per_length = 2 * radius + least_step + slop, 1 / maximum(speed, 1e-18)

    def look(i: Int, t: Float, state: Int, ends: Vec4, first: Float, *planes: Any) -> Any:
        """`ends` brackets the hit, and holds the mildest plane's approach and fraction."""
        place, velocity = path(t)
        distance, _, normal = field.derived(nearest)(place, within)
        gap, approach = distance - radius, -dot(normal, velocity)
        first = where(i == 0, gap, first)
        room = gap - minimum(first, 0) + slop
        clear, blocked = where(room > 0, t, ends.x), where(room > 0, ends.y, t)
        to_plane = where(approach > 1e-9 * speed, room / approach, _NEVER)
        safe = room
        if field.safe_step:
            safe = where(distance < within, room, minimum(room, field.safe_step(place)))
        chord = sqrt(maximum(room, 0) * minimum(2 * radius, distance + radius))
        stride = maximum(
            safe * per_length, minimum(maximum(chord, least_step) * per_length, to_plane)
        )
        newton = t + to_plane
        between = where((clear < newton) & (newton < blocked), newton, (clear + blocked) / 2)
        has_hit = (abs(room) <= slop / 2) | (blocked - clear <= slop / 2 * per_length) & (
            blocked < _NEVER
        )
        state = to_int(
            where(has_hit, 1, where((blocked == _NEVER) & ((t >= end) | (speed <= 0)), 2, 0))
        )
        following = where(blocked < _NEVER, between, minimum(t + stride, end))
        plane = (normal, dot(normal, place) - gap)
        # One that leads far away, past an edge, is no stand-in for one that barely opposes.
        is_milder = (-8 * ends.z < approach) & (approach < ends.z) & (room > -slop)
        mildest = (where(is_milder, *pair) for pair in zip(plane, planes[2:], strict=True))
        ends = vec4(clear, blocked, where(is_milder, vec2(approach, t), ends.zw))
        return where(state > 0, t, following), state, ends, first, *plane, *mildest

    zero = path(0)[0] * 0
    t, state, ends, first, *planes = loop(
        _STEPS,
        look,
        *(0, to_int(0), vec4(0, _NEVER, 1e30, 0), 0, zero, 0, zero, 0),
        until=lambda t, state, *rest: state > 0,
    )
    return Advance(state != 2, t, Plane(*planes[:2]), Plane(*planes[2:]), ends.w, first)


def sweep(
    shape: Shape,
    starts: Any,
    ends: Any,
    radius: Any,
    *,
    motion: tuple[Frame, Frame] | None = None,
    backend: Backend | None = None,
    params: Params | None = None,
    time: float | None = None,
) -> SweepHit:
    """How far each ball gets from its start toward its end, and what it then touches.

    A ball that overlaps at its start hits at 0. One that only touches may slide along or leave.
    With `motion`, the shape meanwhile moves and turns evenly from the one frame to the other.
    """
    field = field_of("sweep", shape)
    options: dict[str, Any] = {"backend": backend, "params": params, "time": time}
    size = field.size(field.settings(params, time))
    if motion is None:
        return field.derived(_still)(starts, ends, radius, size, **options)
    if not (len(motion) == 2 and all(isinstance(f, Frame) and f.dim == field.dim for f in motion)):
        raise ValueError(f"sweep: motion must be two {field.dim}D Frames, got {motion!r}")
    before, after = motion
    if any(abs(frame.scale - 1) > 1e-9 for frame in motion):
        raise ValueError("sweep: the frames of a motion must have scale 1. Scale the shape instead")
    change = before.inverse() @ after
    axis, angle = ((0, 0, 1), change.rotation)
    if field.dim == 3:
        axis, angle = quat_to_axis_angle(change.rotation)
    starts, ends = (before.inverse_transform_point(each) for each in (starts, ends))
    found = field.derived(_moving)(
        starts, ends, radius, size, change.position, axis, angle, **options
    )
    return found._replace(
        point=before.transform_point(found.point), normal=before.transform_direction(found.normal)
    )


def _first_touch(
    field: Field, path: Callable[[Float], tuple[Vec, Vec]], speed: Float, radius: Float, size: Float
) -> SweepHit:
    start = path(0)[0]
    slop = 1e-6 * (max_component(abs(start)) + radius + speed + 0.1 * size)
    found = advance(field, path, speed, radius, slop, speed / (_STEPS / 2))
    overlaps = found.first_gap < -slop
    first = field.derived(nearest)(start, radius)
    (normal, offset), (place, velocity) = found.last, path(found.fraction)
    gap = dot(normal, place) - offset
    back = clamp(safe_divide(gap, dot(normal, velocity)), 0, found.fraction)
    point = place - velocity * back - normal * radius
    return SweepHit(
        overlaps | found.hit,
        where(overlaps, 0, where(found.hit, found.fraction - back, 1)),
        where(overlaps, first.point, where(found.hit, point, path(1)[0])),
        where(overlaps, first.normal, where(found.hit, normal, 0)),
    )


def _still(field: Field) -> Formula[..., SweepHit]:
    def sweep(starts: Vec, ends: Vec, radius: Size, size: Float) -> SweepHit:
        move = ends - starts
        return _first_touch(field, lambda t: (starts + move * t, move), length(move), radius, size)

    return field.formula(sweep)


def _moving(field: Field) -> Formula[..., SweepHit]:
    dim = field.dim

    def turned(v: Vec, axis: Vec3, angle: Float) -> Vec:
        return (rotation_3d(axis, angle) @ vec3(v, *[0] * (3 - dim)))[:dim]

    def sweep(
        starts: Vec, ends: Vec, radius: Size, size: Float, shift: Vec, axis: Vec3, angle: Float
    ) -> SweepHit:
        move = ends - shift - starts

        def path(t: Float) -> tuple[Vec, Vec]:
            place = turned(starts + move * t, axis, -angle * t)
            swing = cross(axis, vec3(place, *[0] * (3 - dim)))[:dim] * angle
            return place, turned(move, axis, -angle * t) - swing

        speed = length(move) + abs(angle) * maximum(length(starts), length(starts + move))
        hit, t, point, normal = _first_touch(field, path, speed, radius, size)
        point, normal = (turned(each, axis, angle * t) for each in (point, normal))
        return SweepHit(hit, t, point + shift * t, normal)

    return field.formula(sweep)
