"""The search for the nearest point of a surface.

The field's own slope leads to a first foot. On a curved surface that may not be the nearest point
of its part, so it slides: it is pulled part of the way toward the query point, and projected again.
Unless the field's value proves that nothing is nearer, probes then give seeds for other parts, and
each of those is projected and slides in the same way.
"""

from functools import partial
from typing import Any, NamedTuple, TypeVar

from ...lang.control import branch, loop
from ...lang.hints import Bool, Float, Int, Vec
from ...lang.value import as_value
from ...math.elementary import ceil, log2, maximum, minimum, to_int, where
from ...math.vectors import distance, dot, normalize_or
from ..box import FAR
from .newton import is_alone, newton_step
from .planes import Plane
from .probing import OBLIQUE_AXES, find_seed, last_clear_point, sector_count
from .projection import Foot, project, tangent_plane
from .surface import Linearization, Neighborhood, Surface, rounding

_MAX_ATTEMPTS = 200
_PRECISION = 4e-6  # of the field's value: how near the surface a projection must come
_ALIGNED = 0.9999  # the cosine from which the way to a foot counts as lying along its normal
_MIN_PULL, _MAX_PULL = 0.04, 0.9
_MAX_DEPTH, _MAX_INNER_DEPTH = 5, 2  # of the trees of probes: on the outermost sphere, and within
_TURN = 16  # attempts


class Nearest(NamedTuple):
    distance: Float  # signed
    point: Vec
    normal: Vec


class Effort(NamedTuple):
    """How hard to look for nearer parts than the one that the field leads to."""

    accuracy: Float  # a part that is nearer by less than this need not be found
    spacing: Float  # of the probes
    growth: float  # from one sphere of probes to the next
    leeway: float = 0.014  # of Newton's step, whose error is about half its square
    trust: float = 1  # the share of the field's value that is sure to be clear


def search(surface: Surface, p: Vec, outside: Float, inside: Float, effort: Effort) -> Nearest:
    """The true signed distance, the closest point of the surface, and the normal there.

    It looks as far as `outside` from outside the solid, and as far as `inside` from inside it. If
    the surface is farther, the distance is only a lower bound, so that a caller never steps over a
    part that was missed. The point and the normal may then come from the field's gradient.
    """
    noise = rounding(p, surface.size)
    local, side = _first_look(surface, p, noise)
    value, limit = abs(local.distance), where(side > 0, outside, inside)
    near = Neighborhood(surface, p, side, noise + _PRECISION * value)
    seen = Linearization(value, local.normal * side, local.slope)
    by_gradient = Foot(FAR, local.normal * -local.distance, seen.normal, local.slope)
    gap, offset, normal, _ = branch(
        value < maximum(limit, noise), lambda: _foot(near, seen, limit, effort), *by_gradient
    )
    is_found = gap < FAR
    is_apart = is_found & (gap > 1000 * near.tolerance) & (-dot(offset, normal) < gap * _ALIGNED)
    offset = where(is_found, offset, by_gradient.offset)
    normal = where(is_apart, normalize_or(-offset, normal), where(is_found, normal, seen.normal))
    # A point within rounding of the surface has no side of its own.
    is_beyond = is_found & (value < noise) & (dot(offset, normal) > 0)
    gap = where(is_found | (limit < FAR), minimum(gap, maximum(limit, value)), value)
    return Nearest(where(is_beyond, -side, side) * gap, p + offset, normal * side)


def _first_look(surface: Surface, p: Vec, noise: Float) -> tuple[Linearization, Float]:
    """The field at p, and p's side. On a seam or a skin, a point just beside it tells the side."""
    nudge = as_value(OBLIQUE_AXES[len(p)][0]) * (8 * noise)

    def look(i: Int, value: Float, normal: Vec, slope: Float, last: Float) -> tuple[Any, ...]:
        local = surface.linearize(p + where(i == 0, 0, nudge))
        return where(i == 0, local.distance, value), local.normal, local.slope, local.distance

    *local, last = loop(2, look, 0, p * 0, 0, 0, until=lambda *state: abs(state[-1]) > noise)
    return Linearization(*local), where(last < 0, -1, 1)


class _Plan(NamedTuple):
    """The next projection: of the point that lies the share `pull` of the way from `start` to p."""

    start: Vec
    pull: Float  # 0 if there is nothing to project
    to_beat: Float  # the distance of `start` if it is a foot, and FAR if it is a seed


Record = TypeVar("Record", Foot, _Plan)


def _foot(near: Neighborhood, seen: Linearization, limit: Float, effort: Effort) -> Foot:
    """`seen` is the height at the query point itself."""
    foot, is_valid = newton_step(near, seen, limit, effort.leeway)
    radius = minimum(foot.distance, limit)
    is_in_doubt = radius - seen.distance * effort.trust > effort.accuracy
    is_valid &= ~is_in_doubt | (radius < 2 * effort.spacing)  # a ring of probes is enough
    is_valid &= is_alone(near, seen, radius, is_valid & is_in_doubt)
    return Foot(*branch(~is_valid, lambda: _best_foot(near, seen, limit, effort), *foot))


def _best_foot(near: Neighborhood, seen: Linearization, limit: Float, effort: Effort) -> Foot:
    value, zero, sectors = seen.distance, near.p * 0, sector_count(len(near.p))
    clear, tangent = value * effort.trust, tangent_plane(near, seen, zero, 4 * value)

    def attempt(i: Int, is_done: Bool, sector: Int, reach: Float, *state: Any) -> tuple[Any, ...]:
        plan, best = _Plan(*state[:3]), Foot(*state[3:])
        first = Plane(*(where(i == 0, each, 0) for each in tangent))
        bound = 2 * minimum(minimum(best.distance, limit), farthest) + 100 * near.tolerance
        target, start = plan.start * (1 - plan.pull), plan.start * plan.pull
        found = Foot(
            *branch(plan.pull > 0, lambda: project(near, target, start, first, bound), *no_foot)
        )
        gain = best.distance - found.distance
        best = _either(gain > 0, found, best)
        outermost = minimum(minimum(best.distance, limit), farthest)
        is_proven = outermost <= clear * 1.0001 + 4 * near.tolerance
        slide = _next_slide(plan, found, best, near.tolerance)
        # A foot can creep along a sharp edge for long, so the inner spheres get their turn first.
        yields = (i % _TURN == _TURN - 1) & (reach < outermost)
        is_sliding = (slide.pull > 0) & ~yields

        radius, probes = minimum(reach, outermost), ~is_sliding & ~is_proven
        sector = where((gain > effort.accuracy / 4) & (reach > outermost), 0, sector)
        is_in_doubt = outermost - clear > effort.accuracy
        seed = find_seed(
            near,
            radius,
            _cells(radius, outermost, effort),
            where(probes & is_in_doubt, sector, sectors),
            partial(_expected_height, best, radius, effort),
        )
        from_seed = _Plan(seed.offset, where(seed.is_found, _MIN_PULL, 0), FAR)
        plan = _either(probes, from_seed, slide)
        # A way that leads through the surface meets a nearer point first.
        is_behind = (gain > 0) & (dot(found.offset, found.normal) > 100 * near.tolerance)
        is_through = (plan.pull > 0) & where(probes, seed.share < 0, is_behind)
        plan = plan._replace(start=last_clear_point(near, plan.start, is_through))

        grows = (plan.pull == 0) & is_in_doubt & (reach < outermost)
        sector = where(grows, 0, where(probes, seed.next_sector, sector))
        is_done = is_proven | ((plan.pull == 0) & ~grows)
        resumes = grows & (i >= _TURN - 1) & (reach * effort.growth >= best.distance)
        plan = _either(resumes, _Plan(best.offset, _MIN_PULL, best.distance), plan)
        return is_done, sector, where(grows, reach * effort.growth, reach), *plan, *best

    reach = maximum(effort.growth * value, 0.05 * near.surface.size)
    farthest, no_foot = 1000 * reach, Foot(FAR, zero, zero, 0)
    state = False, to_int(0), reach, *_Plan(tangent.normal * tangent.offset, 1, FAR), *no_foot
    return Foot(*loop(_MAX_ATTEMPTS, attempt, *state, until=lambda is_done, *_: is_done)[-4:])


def _either(condition: Bool, first: Record, second: Record) -> Record:
    return type(first)(*(where(condition, *pair) for pair in zip(first, second, strict=True)))


def _expected_height(best: Foot, radius: Float, effort: Effort, offset: Vec) -> Float:
    """The height that a flat surface through the best foot would give."""
    ahead = best.distance - dot(offset, best.offset) / maximum(best.distance, 1e-30)
    return where(best.distance < FAR, best.slope * (ahead - effort.accuracy / 2), radius)


def _next_slide(plan: _Plan, found: Foot, best: Foot, tolerance: Float) -> _Plan:
    """A foot slides on, with a growing pull, while it gains and may come to beat the best."""
    has_gained = found.distance < plan.to_beat * (1 - 1e-5) - tolerance
    to_plane = -dot(found.offset, found.normal)
    is_promising = to_plane < best.distance * _ALIGNED - 4 * tolerance
    joins_best = distance(found.offset, best.offset) < 0.05 * best.distance
    is_promising &= ~joins_best | (found.distance <= best.distance)
    longer = where(plan.to_beat < FAR, minimum(4 * plan.pull, _MAX_PULL), _MIN_PULL)
    retries = (plan.to_beat < FAR) & (plan.pull > 1.5 * _MIN_PULL)
    return _Plan(
        where(has_gained, found.offset, plan.start),
        where(has_gained, where(is_promising, longer, 0), where(retries, _MIN_PULL, 0)),
        where(has_gained, found.distance, plan.to_beat),
    )


def _cells(radius: Float, outermost: Float, effort: Effort) -> Int:
    """Inner spheres look only for islands, which lower the field well around them."""
    depth = ceil(log2(maximum(radius / effort.spacing, 1)))
    return to_int(1) << to_int(
        minimum(depth, where(radius < outermost, _MAX_INNER_DEPTH, _MAX_DEPTH))
    )
