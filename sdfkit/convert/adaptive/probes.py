"""Formulas that look for a surface along an edge, and for detail that lies between samples.

`least` is the depth below which a part or a gap counts as none. A flush cut leaves a place where
the field touches 0 from above, and abutting parts one where it does so from below. Rounding can
tip either over, but not by that much.
"""

from typing import Any

from ...fields.analysis.normals import linearization
from ...fields.field import Field
from ...formula import Formula
from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec, Vec4
from ...math.construct import vec3, vec4
from ...math.elementary import clamp, maximum, minimum, safe_divide, to_float, to_int, where
from ...math.interpolation import lerp
from ...math.vectors import dot, length
from ..surface_search import ROUNDING_MARGIN, projection

LEAST_SLOPE = 1e-30  # divides in place of a slope of 0
FILM_DEPTH = 16  # in units of `least`: a wall or a gap needs this much, to survive float32

# A stretch is entered this far along. Its very middle is where two like parts would abut.
_OFF_CENTER = 0.46
_SAME_DIRECTION = 0.9  # the cosine down to which two normals may be those of one smooth bump
_OPPOSITE = -0.7  # the cosine below which two normals are those of the two sides of a wall
_WITNESS_DEPTH = 0.9  # in tolerances
_PROBE_SLACK = 0.25  # in tolerances: a probe that falls short by no more has met nothing


def tangent_plane(field: Field) -> Formula[..., Any]:
    def tangent_plane(p: Vec) -> tuple[Float, Vec, Float]:
        """The height above the surface, to first order, with the normal and the slope."""
        value, normal, slope = field.derived(linearization)(p)
        return value / maximum(slope, LEAST_SLOPE), normal, slope

    return field.formula(tangent_plane)


def _root(field: Field) -> Formula[..., Any]:
    def root(start: Vec, edge: Vec, side: Float, guess: Float, least: Float) -> tuple[Any, ...]:
        """Where `side` times the field falls through 0, with the normal and the slope there.

        Each step of Newton's method goes a little too far, so that the bracket closes from both
        ends. The search then cannot stop where the field only touches 0.
        """
        width = least / length(edge)

        def refine(i: Int, t: Float, low: Float, high: Float, *_: Any) -> tuple[Any, ...]:
            height, normal, slope = field.derived(tangent_plane)(start + edge * t)
            is_before = (height < 0) == (side < 0)
            low, high = where(is_before, t, low), where(is_before, high, t)
            rate = dot(normal, edge)
            newton = t - safe_divide(height, rate)
            beyond = newton + where(is_before, width, -width) / 4
            uses_newton = (low < beyond) & (beyond < high) & (rate * side < 0) & (i % 8 < 6)
            following = where(uses_newton, beyond, (low + high) / 2)
            return following, low, high, clamp(newton, low, high), normal, slope

        return loop(
            100, refine, guess, 0, 1, guess, edge, 1, until=lambda t, a, b, *_: b - a < width
        )[3:]

    return field.formula(root)


def edge_crossing(field: Field) -> Formula[..., Any]:
    def edge_crossing(inside: Vec4, outside: Vec4, guess: Float, least: Float) -> tuple[Any, ...]:
        """The point where the surface crosses an edge, with the normal and the slope there."""
        edge = outside - inside
        t, normal, slope = field.derived(_root)(inside.xyz, edge.xyz, -1, guess, least)
        # The edges that meet at a point of the surface must not cross it at the same place.
        margin = minimum(least / length(edge), 0.25)
        return inside + edge * clamp(t, margin, 1 - margin), vec4(normal, 0), slope

    return field.formula(edge_crossing)


def hidden_stretch(field: Field) -> Formula[..., Any]:
    def hidden_stretch(
        start: Vec4, end: Vec4, height: Float, guess: Float, tolerance: Float, least: Float
    ) -> Float:
        """A fraction of the way at which the sign differs from that at both ends, or else 0.

        Newton's method runs from `guess`, until its steps leave the bracket of a minimum. A stretch
        that only grazes a smooth surface does not count.
        """
        origin, edge, side = start.xyz, (end - start).xyz, where(height < 0, -1, 1)
        overshoot = least / length(edge)

        def approach(i: Int, t: Float, low: Float, high: Float, *_: Any) -> tuple[Any, ...]:
            height, normal, _ = field.derived(tangent_plane)(origin + edge * t)
            rate, is_through = -side * dot(normal, edge), side * height < -least / 16
            low, high = where(rate > 0, t, low), where(rate > 0, high, t)
            following = t + safe_divide(side * height + least / 8, rate)
            has_ended = is_through | (following <= low) | (following >= high)
            return where(is_through, t, following), low, high, is_through, has_ended

        within, _, _, is_through, _ = loop(
            12, approach, guess + overshoot, 0, 1, False, False, until=lambda *state: state[4]
        )

        def middle() -> Float:
            start, root = origin + edge * within, field.derived(_root)
            back, entry_normal, _ = root(start, edge * -within, -side, 0, least)
            on, exit_normal, _ = root(start, edge * (1 - within), -side, 0.5, least)
            t = lerp(within * (1 - back), within + (1 - within) * on, _OFF_CENTER)
            depth = -side * field.derived(tangent_plane)(origin + edge * t)[0]
            cosine = dot(entry_normal, exit_normal)
            needed = where(cosine < -_SAME_DIRECTION, FILM_DEPTH * least, least)
            return where(depth > where(cosine < _SAME_DIRECTION, needed, tolerance), t, 0)

        return branch(is_through & (within < 1), middle, 0.0)

    return field.formula(hidden_stretch)


def cell_probes(field: Field) -> Formula[..., Any]:
    def cell_probes(
        center: Vec, side: Float, reach: Float, tolerance: Float, lipschitz: Float
    ) -> tuple[Bool, Bool, Vec, Vec]:
        """Whether a cube may hold any surface other than one smooth sheet.

        The field is probed at `reach` behind the nearest point of the surface, and in front of it.
        This gives whether each probe has found something nearer than that point, and the probes.
        """
        height, normal, slope = field.derived(tangent_plane)(center)
        radius, slope = side * (ROUNDING_MARGIN * 3**0.5 / 2), maximum(slope, LEAST_SLOPE)
        is_near = abs(height) * slope <= maximum(lipschitz, slope) * radius
        if safe_step := field.safe_step:  # a user's field can be near 0 far from its surface
            is_near = branch(
                is_near & (abs(height) > radius), lambda: abs(safe_step(center)) <= radius, is_near
            )
        foot = center - normal * clamp(height, -16 * radius, 16 * radius)
        behind, before = foot - normal * reach, foot + normal * reach
        clear = reach - _PROBE_SLACK * tolerance

        def fails(point: Vec, side: float) -> Bool:
            is_low = side * field.distance(point) < slope * clear
            if not field.root.is_shallow:
                return is_low

            def is_nearer() -> Bool:
                """The field may only be less steep there, as it is on one side of a shell."""
                own_height, own_normal, _ = field.derived(tangent_plane)(point)
                return (side * own_height < clear) | (dot(own_normal, normal) < _SAME_DIRECTION)

            return branch(is_low, is_nearer, False)

        def probe() -> tuple[Bool, Bool]:
            return fails(behind, -1), fails(before, 1)

        return *branch(is_near, probe, False, False), behind, before

    return field.formula(cell_probes)


def doubtful_octants(field: Field) -> Formula[..., Any]:
    def doubtful_octants(
        center: Vec, side: Float, reach: Float, tolerance: Float, lipschitz: Float
    ) -> Int:
        """A bit for each octant, of this `side`, where a probe fails. They are in C order."""

        def probe(i: Int, bits: Int) -> Int:
            offset = vec3(to_float(i >> 2), to_float(i >> 1 & 1), to_float(i & 1)) - 0.5
            behind, before, _, _ = field.derived(cell_probes)(
                center + offset * side, side, reach, tolerance, lipschitz
            )
            return bits | to_int(behind | before) << i

        return loop(8, probe, to_int(0))

    return field.formula(doubtful_octants)


def witnesses_near(field: Field) -> Formula[..., Any]:
    def witnesses_near(start: Vec, tolerance: Float, least: Float) -> tuple[Any, ...]:
        """Two points, just inside and just outside the surface that is nearest to `start`.

        Each lies almost a tolerance deep, or in the middle of a thinner wall or gap. A flag after
        each says whether it was found.
        """
        foot, normal, _ = field.derived(projection)(start, tolerance)

        def witness(side: float) -> tuple[Vec, Bool]:
            reach = _WITNESS_DEPTH * tolerance

            def dive(i: Int, foot: Vec, normal: Vec, *_: Any) -> tuple[Any, ...]:
                """Where another face is nearer, but not opposite, the next dive starts on that."""
                point = foot + normal * (side * reach)
                height, far_normal, _ = field.derived(tangent_plane)(point)
                is_deep = side * height > reach / 2
                is_thin = ~is_deep & (dot(normal, far_normal) < _OPPOSITE)
                depth = where(is_thin, _OFF_CENTER * (reach + side * height), reach)
                found = foot + normal * (side * depth)
                return point - far_normal * height, far_normal, found, depth, is_deep, is_thin

            *_, point, depth, is_deep, is_thin = loop(
                3, dive, foot, normal, foot, 0, False, False, until=lambda *s: s[4] | s[5]
            )
            return point, branch(
                is_thin & (depth > FILM_DEPTH * least),
                lambda: side * field.derived(tangent_plane)(point)[0] > depth / 2,
                is_deep,
            )

        return *witness(-1), *witness(1)

    return field.formula(witnesses_near)
