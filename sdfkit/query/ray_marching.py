"""Takes a ray on from where sphere tracing cannot tell a hit from a miss.

That is where it touches a field whose small values prove nothing, or runs out of steps. From there
the ray takes steps of a least length, and looks for a change of sign. A wall thinner than a step
leaves a kink in the values instead, and so does a near miss. Each kink starts a search for solid.
"""

from typing import Any, NamedTuple

from ..fields.analysis.solid_search import Solid, relative_rounding
from ..lang.control import branch, loop
from ..lang.hints import Bool, Float, Int, Vec
from ..math.elementary import (
    clamp,
    exp2,
    maximum,
    minimum,
    safe_divide,
    saturate,
    to_float,
    to_int,
    where,
)
from ..math.vectors import distance, dot, max_component, normalize_or

_STRIDE = 4  # tolerances: one step then enters a surface that is met at 15 degrees or more
_STEPS_TO_DOUBLE = 256  # the least step grows, so that a ray that creeps still comes to an end
_MAX_BISECTIONS = 40
_STRAIGHT = 1 - 1 / _STRIDE  # of the last rate of fall: the crossing then errs by a tolerance
_GRAZING = 0.05  # a cosine: at a flatter angle, a hit moves back along the ray no farther


class RaySegment(NamedTuple):
    """A surface within `tolerance + spread * t` of the point at distance t counts as hit."""

    origin: Vec
    direction: Vec  # of unit length
    near: Float
    far: Float
    tolerance: Float
    spread: Float

    def at(self, t: Float) -> Vec:
        return self.origin + self.direction * t

    def tolerance_at(self, t: Float) -> Float:
        return self.tolerance + self.spread * t


class Stop(NamedTuple):
    """Where sphere tracing ended."""

    t: Float
    touches: Bool
    steps: Int
    gap: Float  # the field's value, if it touches
    previous: Float  # the t of the sample before


class _State(NamedTuple):
    t: Float
    gap: Float
    clear: Float  # the step from t that is known to be safe
    rate: Float  # of the gap, over the last step
    outside: Float  # the last t before this one with a positive gap, and that gap
    outside_gap: Float
    front: Float  # the last two steps passed nothing unseen before this t
    reached: Float  # the same for the last step alone
    steps: Int
    is_suspect: Bool


class RayMarcher:
    """`size` is that of the shape."""

    def __init__(self, solid: Solid, ray: RaySegment, size: Float) -> None:
        self._solid, self._ray = solid, ray
        self._rounding = relative_rounding(ray.near)
        # The shape's size bounds the rounding near the origin, unless a far-off part inflates it.
        from_shape = minimum(size * self._rounding, ray.tolerance_at(ray.near) / 8)
        self._first_resolution = maximum(
            max_component(abs(ray.origin)) * self._rounding, from_shape
        )

    def enters(self, stop: Stop) -> tuple[Bool, Float]:
        """Whether one step from a touch goes inside, as it mostly does, and the hit's distance."""
        ray, stride = self._ray, self._stride(stop.t)
        gap = self._solid.distance(ray.at(stop.t + stride))
        is_outside = stop.gap >= -ray.tolerance_at(stop.t)
        is_inside = self._solid.is_inside(gap, self._resolution(stop.t))
        # On a seam the field stops falling, so a line through the two values crosses too deep.
        rate = 1 - safe_divide(stop.gap, stop.t - stop.previous)
        is_straight = stop.gap - gap >= _STRAIGHT * rate * stride
        t = self._before_crossing(stop.t, stop.gap, stop.t + stride, gap)
        return stop.touches & is_outside & is_inside & is_straight, t

    def resume(self, stop: Stop, max_steps: Int) -> tuple[Bool, Float, Int]:
        """Whether the ray hits, at what distance, and the steps taken, including those before."""
        ray, solid = self._ray, self._solid
        # A field that overstates may have led the ray far inside.
        overshot = stop.touches & (stop.gap < -ray.tolerance_at(stop.t))
        gap = where(stop.touches, stop.gap, ray.tolerance_at(stop.t))
        outside = where(overshot, stop.previous, stop.t)
        first = _State(stop.t, gap, 0, 0, outside, 0, stop.t, stop.t, stop.steps, False)
        hit = solid.is_inside(gap, self._resolution(stop.t))

        def is_over(state: _State) -> Bool:
            return ~(state.front <= ray.far) | (state.steps >= max_steps)

        def examine_next_suspect(i: Int, hit: Bool, *values: Any) -> tuple[Any, ...]:
            state = _State(
                *loop(
                    max_steps,
                    lambda i, *values: self._advance(_State(*values), stop.steps),
                    *_State(*values)._replace(is_suspect=False),
                    until=lambda *values: _State(*values).is_suspect | is_over(_State(*values)),
                )
            )
            hit = solid.is_inside(state.gap, self._resolution(state.t))
            hit, front = branch(
                state.is_suspect & ~hit, lambda: self._search(state, stop.t), hit, state.front
            )
            return hit, *state._replace(front=front)

        hit, *values = loop(
            max_steps,
            examine_next_suspect,
            *(hit, *first),
            until=lambda hit, *values: hit | is_over(_State(*values)),
        )
        last = _State(*values)
        t = branch(hit & (last.gap < 0), lambda: self._crossing(last), last.front)
        return hit & (t <= ray.far + ray.tolerance_at(t)), t, last.steps

    def _resolution(self, t: Float) -> Float:
        """How thick rounding can make a skin at t."""
        return self._first_resolution + t * self._rounding

    def _stride(self, t: Float) -> Float:
        return _STRIDE * (self._ray.tolerance_at(t) + self._resolution(t))

    def _advance(self, state: _State, earlier_steps: Int) -> _State:
        growth = exp2(to_float(state.steps - earlier_steps) / _STEPS_TO_DOUBLE)
        least = self._stride(state.t) * growth
        is_safe = state.clear > least
        t = state.t + where(is_safe, state.clear, least)
        point = self._ray.at(t)
        gap = self._solid.distance(point)
        rate = (gap - state.gap) / (t - state.t)
        is_kink = ~is_safe & (rate >= maximum(2 * state.rate, 0))
        is_entering = self._solid.is_inside(gap, self._resolution(t)) | (
            maximum(gap, state.gap) < 0
        )
        return _State(
            t,
            gap,
            self._solid.safe_step(point) if self._solid.safe_step else gap,
            rate,
            where(state.gap > 0, state.t, state.outside),
            where(state.gap > 0, state.gap, state.outside_gap),
            where(is_safe, t, state.reached),
            where(is_safe, t, state.t),
            state.steps + 1,
            is_kink | is_entering,
        )

    def _search(self, state: _State, earliest: Float) -> tuple[Bool, Float]:
        """Whether the ray touches the solid around a kink, and a distance just before it does.

        It searches from both ends, since a skin may hide a thin wall from one side. If it finds a
        surface beside the ray, it searches again from where the ray meets the tangent plane.
        """
        ray, span = self._ray, state.t - state.front
        tolerance, resolution = ray.tolerance_at(state.t), self._resolution(state.t)
        slack = tolerance + 4 * resolution

        def attempt(i: Int, hit: Bool, t: Float, turn: Int) -> tuple[Bool, Float, Int]:
            """Turns 0 and 2 start at the ends, and the odd ones follow those up."""
            start = where(turn == 0, state.t, where(turn == 2, state.front, t))
            found = self._solid.search(ray.at(start), span + slack, tolerance / 2, resolution)
            offset = found.surface - ray.at(start)
            beside = start + dot(offset, ray.direction)
            hit = found.is_found & (distance(found.surface, ray.at(beside)) <= slack)
            normal = normalize_or(found.first_normal, ray.direction)
            cosine = dot(ray.direction, normal)
            crossing = start + safe_divide(dot(offset, normal), cosine)
            # Like sphere tracing, it stops above the wall, where a normal is that of the front.
            before = beside - (slack + tolerance) / maximum(abs(cosine), _GRAZING)
            t = where(hit, before, clamp(crossing, state.front, state.t))
            return hit, t, where(found.is_found, turn + 1, (turn | 1) + 1)

        hit, t, _ = loop(
            4, attempt, False, 0, to_int(0), until=lambda hit, t, turn: hit | (turn > 3)
        )
        return hit, where(hit, maximum(t, earliest), state.front)

    def _crossing(self, state: _State) -> Float:
        """The distance of the hit, once the ray is inside."""
        narrow = 1.25 * self._stride(state.t) / _STRIDE

        def bisect(i: Int, lo: Float, above: Float, hi: Float, below: Float) -> tuple[Float, ...]:
            middle = (lo + hi) / 2
            gap = self._solid.distance(self._ray.at(middle))
            return (
                *(where(gap > 0, middle, lo), where(gap > 0, gap, above)),
                *(where(gap > 0, hi, middle), where(gap > 0, below, gap)),
            )

        lo, above, hi, below = loop(
            _MAX_BISECTIONS,
            bisect,
            *(state.outside, state.outside_gap, state.t, state.gap),
            until=lambda lo, above, hi, below: hi - lo <= narrow,
        )
        return self._before_crossing(lo, above, hi, below)

    def _before_crossing(self, lo: Float, above: Float, hi: Float, below: Float) -> Float:
        """A tolerance before the change of sign, where a normal is still that of the front."""
        crossing = lo + (hi - lo) * saturate(safe_divide(above, above - below))
        return maximum(crossing - self._ray.tolerance_at(lo), lo)
