"""What a watch does when it is due.

It sweeps the element's last move, and looks ahead for the planes that the element may press on:
several, in a corner.
"""

from typing import NamedTuple

import numpy as np

from ...kernels import (
    Int32,
    Record,
    Rows,
    Vec,
    call_formula,
    dot,
    helper,
    kernel,
    length,
    mat,
    stack_floats,
    stack_ints,
    stack_vecs,
    vec,
)
from ..solver.contact_pool import Found, begin, weigh
from ..storage.records import (
    DYNAMIC,
    SAME_WALL,
    Movers,
    Solid,
    formerly_local,
    to_local,
    to_world,
    velocity_at,
)

# These are multiples of an element's size.
_SLOP, _LEAST_STEP, _LEAST_BUDGET, _DEEPEST = 0.02, 0.5, 0.1, 0.5
_SLIPPERY = 0.05  # a friction
CHUNK = 64


class Watch(Record):
    shares: Vec
    budget: float
    radius: float
    size: float
    key: int  # the solid, then the element
    first: Int32
    second: Int32
    third: Int32
    planes: Int32  # the start of their list


class Space(NamedTuple):
    """`ends` holds the start of the list of free contacts, and how many have ever been used."""

    watches: Rows[Watch]
    found: Found
    ends: Rows[int]


@helper
def _free(space: Space, index: int) -> int:
    """Gives the next of the list that it was in."""
    lever = space.found.levers[index]
    following, lever.link, space.ends[0] = lever.link, space.ends[0], index
    return following


@helper
def free_all(space: Space, watch: Watch) -> None:
    while watch.planes >= 0:
        watch.planes = _free(space, watch.planes)


@kernel
def look(space: Space, due: Rows[int], movers: Movers, former: Rows[Vec], has_moved: bool) -> int:
    """How many watches it served before the contacts ran out."""
    chosen, done = stack_ints(CHUNK), 0
    while done < len(due) and space.ends[1] + 4 * CHUNK <= len(space.found.contacts):
        number, count = space.watches[due[done]].key >> 32, 0
        while done < len(due) and count < CHUNK and space.watches[due[done]].key >> 32 == number:
            chosen[count], count, done = due[done], count + 1, done + 1
        solid = movers.solids[number]
        count = _aim(space, chosen[:count], solid, former)
        if has_moved:
            _guard(space.watches, chosen[:count], solid, movers, former)
        _find_planes(space, chosen[:count], solid, movers)
    return done


@helper
def _aim(space: Space, chosen: Rows[int], solid: Solid, former: Rows[Vec]) -> int:
    """Finds where sticks and faces are lowest, and drops those for which the corners will do."""
    a, b, c, shares = stack_vecs(CHUNK), stack_vecs(CHUNK), stack_vecs(CHUNK), stack_vecs(CHUNK)
    lowest, corners, count = stack_floats(CHUNK), stack_floats(CHUNK), 0
    for index in chosen:
        watch = space.watches[index]
        if watch.second >= 0:
            a[count] = formerly_local(solid, former[watch.first])
            b[count] = formerly_local(solid, former[watch.second])
            c[count], count = formerly_local(solid, former[watch.third]), count + 1
    call_formula(solid.lowest, count, (a, b, c, shares, lowest, corners))
    kept = k = 0
    for index in chosen:
        watch = space.watches[index]
        if watch.second >= 0:
            watch.shares, k = shares[k], k + 1
            if (
                corners[k - 1] - lowest[k - 1] < 2 * _SLOP * watch.size
                and -watch.budget < watch.size
            ):
                watch.budget = max(lowest[k - 1] - watch.radius, _LEAST_STEP * watch.size)
                free_all(space, watch)
                continue
        chosen[kept], kept = index, kept + 1
    return kept


@helper
def _sizes(watch: Watch, radius: float) -> Vec:
    return vec(radius, _SLOP * watch.size, _LEAST_STEP * watch.size)


@helper
def _shift(watch: Watch, movers: Movers, by: Vec) -> None:
    """Moves the watched point, and leaves the velocities."""
    weight = _weight(watch, movers.weights)
    if weight > 0:
        for k, corner in enumerate((watch.first, watch.second, watch.third)):
            if corner >= 0:
                movers.positions[corner] += by * (movers.weights[corner] * watch.shares[k] / weight)


@helper
def _weight(watch: Watch, weights: Rows[float]) -> float:
    if watch.second < 0:
        return weights[watch.first]
    own = vec(weights[watch.first], weights[watch.second], weights[watch.third])
    # Beside a pin, the far corners would have to swing without end.
    return max(dot(watch.shares * watch.shares, own), 0.1 * max(own[0], own[1], own[2]))


@helper
def _point(watch: Watch, values: Rows[Vec]) -> Vec:
    if watch.second < 0:
        return values[watch.first]
    return mat(values[watch.first], values[watch.second], values[watch.third]) @ watch.shares


@helper
def _guard(
    watches: Rows[Watch], chosen: Rows[int], solid: Solid, movers: Movers, former: Rows[Vec]
) -> None:
    """Takes back the part of a move that went into the solid. The next substep stops the rest."""
    starts, moves, sizes = stack_vecs(CHUNK), stack_vecs(CHUNK), stack_vecs(CHUNK)
    unused = stack_vecs(CHUNK)
    fractions = stack_floats(CHUNK)
    swept = stack_ints(CHUNK)
    count = 0
    for index in chosen:
        watch = watches[index]
        starts[count] = formerly_local(solid, _point(watch, former))
        moves[count] = to_local(solid, _point(watch, movers.positions)) - starts[count]
        sizes[count], swept[count] = _sizes(watch, watch.radius), index
        count += length(moves[count]) > _LEAST_STEP * watch.radius + _LEAST_BUDGET * watch.size
    call_formula(solid.probe, count, (starts, moves, sizes, unused, unused, unused, fractions))
    for k in range(count):
        if fractions[k] < 1:
            watch, stop = watches[swept[k]], to_world(solid, starts[k] + moves[k] * fractions[k])
            _shift(watch, movers, stop - _point(watch, movers.positions))


@helper
def _find_planes(space: Space, chosen: Rows[int], solid: Solid, movers: Movers) -> None:
    starts, moves, sizes = stack_vecs(CHUNK), stack_vecs(CHUNK), stack_vecs(CHUNK)
    last, mildest, levels = stack_vecs(CHUNK), stack_vecs(CHUNK), stack_vecs(CHUNK)
    fractions, levers = stack_floats(CHUNK), space.found.levers
    for k, index in enumerate(chosen):
        watch = space.watches[index]
        point = _point(watch, movers.positions)
        velocity = _point(watch, movers.velocities) - velocity_at(solid, point - solid.position)
        move = velocity @ solid.axes * movers.paces[0].h
        # It looks past the next look, and so past a seam that it is about to cross.
        ahead = 1 + 3 * _LEAST_BUDGET * watch.size / (length(move) + 1e-6 * watch.size)
        starts[k] = to_local(solid, point)
        moves[k] = move * ahead
        sizes[k] = _sizes(watch, watch.radius)
    call_formula(solid.probe, len(chosen), (starts, moves, sizes, last, mildest, levels, fractions))
    for k, index in enumerate(chosen):
        watch, start, move = space.watches[index], starts[k], moves[k]
        gap, near = levels[k][2], 3 * _LEAST_BUDGET * watch.size + length(moves[k])
        watch.budget = max(gap - length(move) - near, _LEAST_BUDGET * watch.size)
        likeness = dot(last[k], mildest[k])
        slides = gap < _SLOP * watch.size and likeness > SAME_WALL
        # Planes make facets of a curve, which shows where no friction hides it.
        if (
            slides
            and likeness < 1 - 1e-12
            and solid.friction * movers.traits[watch.first].friction < _SLIPPERY**2
        ):
            watch.budget = 0
        old, watch.planes = watch.planes, -1
        allowance = np.inf if solid.is_fresh or movers.traits[watch.first].is_fresh else 0.0
        if old >= 0:
            allowance = 0.0
            plane = old
            while plane >= 0:
                allowance = max(allowance, space.found.contacts[plane].allowance)
                plane = levers[plane].link
        if fractions[k] <= 1 and not slides:
            old = _hold(space, watch, old, last[k], levels[k][0], start, near, allowance, movers)
        old = _hold(space, watch, old, mildest[k], levels[k][1], start, near, allowance, movers)
        for _ in range(2):
            if old < 0 or watch.radius == 0:
                break
            # A smaller ball on that side is nearer to that wall than to any other.
            starts[k] = start - levers[old].anchor * (0.3 * watch.radius)
            sizes[k] = _sizes(watch, 0.7 * watch.radius)
            own = starts[k:], moves[k:], sizes[k:], last[k:], mildest[k:], levels[k:], fractions[k:]
            call_formula(solid.probe, 1, own)
            levers[old].anchor = mildest[k]
            left = _hold(
                space, watch, old, mildest[k], levels[k][1], start, near, allowance, movers
            )
            old = _free(space, old) if left == old else left
        while old >= 0:
            old = _free(space, old)


@helper
def _hold(
    space: Space,
    watch: Watch,
    old: int,
    normal: Vec,
    level: float,
    center: Vec,
    near: float,
    allowance: float,
    movers: Movers,
) -> int:
    """Adds a plane to the watch, reusing a like one from the list `old`. Gives the rest."""
    levers = space.found.levers
    gap = dot(normal, center) - level - watch.radius
    plane = watch.planes
    while plane >= 0 and dot(levers[plane].anchor, normal) < SAME_WALL:
        plane = levers[plane].link
    if plane >= 0 or not gap <= near:
        return old
    plane, before = old, -1
    while plane >= 0 and dot(levers[plane].anchor, normal) < SAME_WALL:
        plane, before = levers[plane].link, plane
    if plane < 0:
        plane = space.ends[0]
        if plane >= 0:
            space.ends[0] = levers[plane].link
        else:
            plane, space.ends[1] = space.ends[1], space.ends[1] + 1
        contact = space.found.contacts[plane]
        contact.a, contact.b = watch.key >> 32, watch.first
        begin(contact, movers.solids[contact.a], movers.traits[contact.b])
    elif before < 0:
        old = levers[plane].link
    else:
        levers[before].link = levers[plane].link
    lever = levers[plane]
    lever.anchor, lever.level, lever.arm_b = normal, level + watch.radius, watch.shares
    lever.second, lever.third = (
        (watch.second, watch.third) if watch.second >= 0 else (watch.first, watch.first)
    )
    lever.link, watch.planes = watch.planes, plane
    space.found.contacts[plane].allowance = min(max(-gap, 0.0), allowance)
    return old


@kernel
def measure(space: Space, movers: Movers) -> int:
    found, active, ground = space.found, 0, movers.solids[0]
    for watch in space.watches:
        index = watch.planes
        while index >= 0:
            contact, lever = found.contacts[index], found.levers[index]
            solid, point = movers.solids[contact.a], _point(watch, movers.positions)
            contact.normal = normal = solid.axes @ lever.anchor
            contact.gap = (
                dot(normal, point - solid.position) + dot(lever.anchor, solid.center) - lever.level
            )
            # However heavy the load on it, it is not pressed through a thin wall.
            excess = -contact.gap - contact.allowance - _DEEPEST * watch.radius
            if excess > 0 and solid.kind != DYNAMIC:
                _shift(watch, movers, normal * excess)
                contact.gap += excess
            lever.arm_a = point - normal * watch.radius - solid.position
            weigh(contact, lever, solid, ground, _weight(watch, movers.weights))
            found.order[active], active, index = index, active + 1, lever.link
    return active
