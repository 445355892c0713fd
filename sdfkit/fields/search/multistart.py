"""Finds the nearest foot from several starts.

The field's own slope leads to a first foot. On a curved surface that may not be the nearest point
of its part, so it slides: it is pulled part of the way toward the query point, and projected again.
Unless the field's value proves that nothing is nearer, probes then give seeds for other parts, and
each of those is projected and slides in the same way. The probes lie on spheres that grow from the
field's value to the best foot, since an island can lie wholly within the last one.
"""

from functools import partial
from typing import Any, NamedTuple, TypeVar

from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec
from ...math.elementary import ceil, log2, maximum, minimum, to_int, where
from ...math.vectors import distance, dot, length, normalize
from ..box import FAR
from .planes import Plane
from .probing import Depths, find_seed, first_crossing, sector_count
from .projection import Foot, project, tangent_plane
from .surface import Effort, Linearization, Neighborhood

_MAX_ATTEMPTS = 4096  # a foot can take hundreds to creep along a curved knife edge
_TURN = 16  # slides in a row, after which a foot waits until all spheres have been probed
_MIN_PULL, _FIRST_PULL, _MAX_PULL = 0.005, 0.04, 0.9
_MAX_DEPTH = 20  # of the trees of probes; float32 cannot tell finer directions apart
_INNER_SPACING = 1 / 4  # of `Surface.scale`, for the probes on an inner sphere
# A sphere of more probe spacings, or of more times the field's value, may hide many parts a face.
_CUT_RADIUS = 4
_FIRST_REACH = 0.05  # of the shape's size: the smallest sphere of probes
_MAX_GROWTH = 1000  # of the spheres, beyond which the shape counts as empty

# These are shares of `Surface.scale`.
_NO_GAIN = 1e-5
_NO_PROMISE = 1e-4
_SAME_PLACE = 0.05


class _Plan(NamedTuple):
    """The next projection: of the point that lies `pull` from `start` toward p."""

    start: Vec
    pull: Float  # in units of `Surface.scale`, or 0 if there is nothing to project
    to_beat: Float  # the distance of `start` if it is a foot, and FAR if it is a seed


Record = TypeVar("Record", Foot, _Plan)


def best_foot(near: Neighborhood, seen: Linearization, limit: Float, effort: Effort) -> Foot:
    """`seen` is the height at the query point itself. Nothing beyond `limit` is looked for."""
    zero, tolerance = near.p * 0, near.tolerance
    sectors = sector_count(len(near.p), effort.cuts)
    clear, no_foot = seen.distance * effort.trust, Foot(FAR, zero, zero, 0)
    tangent = tangent_plane(near, seen, zero, 4 * seen.distance)

    def grown(reach: Float, has_foot: Bool) -> Float:
        """From afar, a share of the whole radius could step over the shape."""
        step = maximum(near.surface.scale(reach), where(has_foot, reach - clear, 0))
        return reach + (effort.growth - 1) * step

    first_reach = maximum(grown(seen.distance, False), _FIRST_REACH * near.surface.size)
    limit = minimum(limit, _MAX_GROWTH * first_reach)

    def carry_out(plan: _Plan, is_first: Bool, radius: Float) -> Foot:
        known = Plane(*(where(is_first, each, 0) for each in tangent))
        way = length(plan.start)
        share = where(is_first, 1, plan.pull * minimum(near.surface.size / way, 1))
        target, start = plan.start * (1 - share), plan.start * share
        projection = partial(project, near, target, start, known, 2 * radius + 100 * tolerance)
        return Foot(*branch(plan.pull > 0, projection, *no_foot))

    def attempt(
        i: Int, is_done: Bool, sector: Int, reach: Float, slides: Int, is_waiting: Bool, *state: Any
    ) -> tuple[Any, ...]:
        """Carries out a plan, and makes the next: a slide, or else a seed, or else a new sphere."""
        plan, best = _Plan(*state[:3]), Foot(*state[3:])
        found = carry_out(plan, i == 0, minimum(best.distance, limit))
        gain = best.distance - found.distance
        best = _either(gain > 0, found, best)
        outermost = minimum(best.distance, limit)
        is_inner, radius = reach < outermost, minimum(reach, outermost)
        is_proven = outermost <= clear + _NO_PROMISE * near.surface.scale(clear) + 4 * tolerance
        is_in_doubt = outermost - clear > effort.accuracy

        slide = _next_slide(near, plan, found, best)
        sector = where((gain > effort.accuracy / 4) & ~is_inner, 0, sector)  # the sphere has shrunk
        # A foot can creep along a sharp edge for long.
        waits = (slides >= _TURN) & (slide.pull > 0) & (sector < sectors) & is_in_doubt
        probes = ((slide.pull == 0) | waits) & ~is_proven
        slope = where(best.distance < FAR, minimum(best.slope, 1), 1)
        seed = find_seed(
            near,
            radius - effort.accuracy / 2,  # so a probe that has crossed is a gain worth having
            effort.cuts,
            _depths(near, radius, clear, effort, is_inner),
            where(probes & is_in_doubt, sector, sectors),
            slope,
            partial(_expected_height, best, radius, effort),
        )
        plan = _either(probes, _Plan(seed.offset, where(seed.is_found, _FIRST_PULL, 0), FAR), slide)
        # A way that leads through the surface meets a nearer point first.
        faces_away = (gain > 0) & (dot(found.offset, found.normal) > 100 * tolerance)
        is_through = (plan.pull > 0) & where(probes, seed.share < 0, faces_away)
        start, is_foot = first_crossing(near, plan.start, is_through)
        crossing = Foot(length(start), start, normalize(-start), slope)
        plan = _either(is_foot, _Plan(start, _FIRST_PULL, crossing.distance), plan)
        shrinks = is_foot & (crossing.distance < best.distance)
        best = _either(shrinks, crossing, best)

        grows = (plan.pull == 0) & is_in_doubt & is_inner
        is_idle, is_waiting = (plan.pull == 0) & ~grows, is_waiting | waits
        is_done = is_proven | (is_idle & ~is_waiting)
        sector = where(grows | (shrinks & ~is_inner), 0, where(probes, seed.next_sector, sector))
        reach = where(grows, grown(reach, best.distance < FAR), reach)
        plan = _either(is_idle, _Plan(best.offset, _FIRST_PULL, best.distance), plan)
        slides = where(probes, 0, slides + 1)
        return is_done, sector, reach, slides, is_waiting & ~is_idle, *plan, *best

    first_plan = _Plan(tangent.normal * tangent.offset, 1, FAR)
    first = False, to_int(0), first_reach, to_int(0), False, *first_plan, *no_foot
    final = loop(_MAX_ATTEMPTS, attempt, *first, until=lambda is_done, *_: is_done)
    return Foot(*final[-len(no_foot) :])


def _either(condition: Bool, first: Record, second: Record) -> Record:
    return type(first)(*(where(condition, *pair) for pair in zip(first, second, strict=True)))


def _next_slide(near: Neighborhood, plan: _Plan, found: Foot, best: Foot) -> _Plan:
    """A foot slides on, with a growing pull, while it gains and may come to beat the best."""
    scale, tolerance = near.surface.scale(best.distance), near.tolerance
    has_gained = found.distance < plan.to_beat - _NO_GAIN * scale - tolerance
    has_gained &= found.distance < FAR
    to_plane = -dot(found.offset, found.normal)
    joins_best = distance(found.offset, best.offset) < _SAME_PLACE * scale
    is_promising = to_plane < best.distance - _NO_PROMISE * scale - 4 * tolerance
    is_promising &= ~joins_best | (found.distance <= best.distance)
    was_sliding = plan.to_beat < FAR
    longest = _MAX_PULL * maximum(found.distance / near.surface.size, 1)
    longer = where(was_sliding, minimum(4 * plan.pull, longest), _FIRST_PULL)
    onward = _Plan(found.offset, where(is_promising, longer, 0), found.distance)
    # Planes from a long way along a curved face can stop a projection short of a corner.
    has_stayed = distance(found.offset, plan.start) < _NO_PROMISE * scale + 8 * tolerance
    is_short = plan.pull < 2 * where(has_stayed, _FIRST_PULL, _MIN_PULL)
    shorter = where(was_sliding & ~is_short, minimum(plan.pull / 8, _FIRST_PULL), 0)
    return _either(has_gained, onward, plan._replace(pull=shorter))


def _expected_height(best: Foot, radius: Float, effort: Effort, offset: Vec) -> Float:
    """The height that a flat surface through the best foot would give."""
    ahead = best.distance - dot(offset, best.offset) / maximum(best.distance, 1e-30)
    return where(best.distance < FAR, best.slope * (ahead - effort.accuracy), radius)


def _depths(
    near: Neighborhood, radius: Float, clear: Float, effort: Effort, is_inner: Bool
) -> Depths:
    """Inner spheres look only for islands, which lower the field well around them."""

    def depth(spacing: Float) -> Int:
        spacing = maximum(spacing, where(is_inner, _INNER_SPACING * near.surface.scale(radius), 0))
        return to_int(minimum(ceil(log2(maximum(radius / spacing, 1))), _MAX_DEPTH))

    is_cut = radius > _CUT_RADIUS * minimum(effort.spacing, clear)
    cuts = where(is_cut, to_int(effort.cuts), 0)
    return Depths(cuts, depth(effort.spacing), depth(effort.finest))
