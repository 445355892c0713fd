"""Contacts of particles, sticks and faces with solids.

Each of these elements has a watch on every solid whose box its own box meets. A watch rests until
the element has used up its budget of travel. Then it sweeps the last move, and looks ahead for the
planes that the element may press on: several, in a corner.
"""

from typing import Any, NamedTuple

import numpy as np

from ..kernels.calls import run
from ..kernels.compiling import helper, kernel
from ..kernels.records import Array, Record, Rows, Small, resized, rows
from ..kernels.sets import key_of
from ..kernels.tree import Branch, next_leaf
from ..kernels.vector import (
    Vec,
    axis,
    dot,
    is_below,
    least,
    length,
    mat,
    most,
    spare_floats,
    spare_ints,
    spare_vecs,
    splat,
    vec,
)
from .contacts import TOUCH, Found, Pool, begin, weigh
from .state import (
    DYNAMIC,
    Movers,
    Solid,
    formerly_local,
    may_collide,
    to_local,
    to_world,
    velocity_at,
)

# These are multiples of an element's size.
_SLOP, _LEAST_STEP, _LEAST_BUDGET, _DEEPEST = 0.02, 0.5, 0.1, 0.5
_SAME_PLANE = 0.98  # a cosine
_CHUNK = 64


class Element(Record):
    first: Small
    second: Small  # -1 for a particle
    third: Small  # the first again for a stick


class Watch(Record):
    shares: Vec
    budget: float
    radius: float
    size: float
    key: int  # the solid, then the element
    first: Small
    second: Small
    third: Small
    planes: Small  # the start of their list


class Space(NamedTuple):
    """`ends` holds the start of the list of free contacts, and how many have ever been used."""

    watches: Rows[Watch]
    found: Found
    ends: Rows[int]


class Touches:
    def __init__(self) -> None:
        self.pool, self.ends = Pool(TOUCH), np.array([-1, 0])
        self.elements, self.watches = rows(Element, 0), rows(Watch, 0)
        self.lo, self.hi = rows(Vec, 0), rows(Vec, 0)
        self.due, self.is_stale = np.zeros(0, np.int64), True

    def enlist(self, particles: int, corners: Array) -> None:
        """`corners` has three for each stick and face. Their watches start anew."""
        self._drop(self.watches["second"] >= 0)
        elements = np.full((particles + len(corners), 3), -1, np.int32)
        elements[:particles, 0], elements[particles:] = np.arange(particles), corners
        self.elements = elements.reshape(-1).view(self.elements.dtype)
        self.lo, self.hi = rows(Vec, particles), rows(Vec, particles)

    def forget(self, is_moved: Array, solid: int = -1) -> None:
        ends = [self.watches[name] for name in ("first", "second", "third")]
        moved = np.any([is_moved[end] & (end >= 0) for end in ends], axis=0)
        self._drop(moved | (self.watches["key"] >> 32 == solid))

    def _drop(self, chosen: Array) -> None:
        if chosen.any():
            self.pool.unpack()
            _release((self.watches[chosen], self.pool.found, self.ends))
            self.watches, self.pool.active = self.watches[~chosen], 0
        self.is_stale = True

    def survey(self, movers: Any, tree: Array, span: float) -> None:
        """Makes sure that the watches cover the coming substep."""
        if not self.is_stale and not _has_strayed(self.lo, self.hi, movers):
            return
        _enclose(self.lo, self.hi, movers, span)
        while (count := _find(self.elements, self.lo, self.hi, tree, movers, self.due)) > len(
            self.due
        ):
            self.due = resized(self.due[:0], count * 5 // 4)
        keys, watches = np.sort(self.due[:count]), rows(Watch, count)
        _carry_over(
            (self.watches, self.pool.found, self.ends), keys, self.elements, movers, watches
        )
        self.watches, self.is_stale = watches, False

    def update(self, movers: Any, former: Array, elapsed: float) -> None:
        """After a move that took this long. `former` has the positions before it."""
        self.pool.unpack()
        due = self.due[: _spend(self.watches, movers, elapsed, self.due)]
        while len(due):
            self.pool.reserve(self.ends[1] + 4 * _CHUNK)
            space = (self.watches, self.pool.found, self.ends)
            due = due[_look(space, due, movers, former, elapsed > 0) :]
        count = _measure((self.watches, self.pool.found, self.ends), movers)
        self.pool.pack(count, movers)


@kernel
def _has_strayed(lo: Rows[Vec], hi: Rows[Vec], movers: Movers) -> bool:
    h, are_inside = movers.paces[0].h, True
    for i in range(len(lo)):
        place = movers.positions[i] + movers.velocities[i] * h
        are_inside &= is_below(lo[i], place) & is_below(place, hi[i])
    return not are_inside


@kernel
def _enclose(lo: Rows[Vec], hi: Rows[Vec], movers: Movers, span: float) -> None:
    fall = length(movers.paces[0].gravity) * span**2
    for i in range(len(lo)):
        start, move = movers.positions[i], movers.velocities[i] * span
        margin = splat(2 * movers.radii[i] + 0.7 * length(move) + fall + 1e-3)
        lo[i], hi[i] = least(start, start + move) - margin, most(start, start + move) + margin


@kernel
def _find(
    elements: Rows[Element],
    lo: Rows[Vec],
    hi: Rows[Vec],
    tree: Rows[Branch],
    movers: Movers,
    keys: Rows[int],
) -> int:
    """How many watches there must be, which may be more than fit."""
    count = 0
    for solid in movers.solids:
        solid.is_watched = 0
    for index, element in enumerate(elements):
        trait, low, high = movers.traits[element.first], lo[element.first], hi[element.first]
        if element.second >= 0:
            low = least(low, least(lo[element.second], lo[element.third]))
            high = most(high, most(hi[element.second], hi[element.third]))
        low, high = low - splat(trait.radius), high + splat(trait.radius)
        node = next_leaf(tree, 0, low, high)
        while node < len(tree):
            solid = movers.solids[tree[node].item]
            if may_collide(trait, solid):
                if count < len(keys):
                    keys[count] = key_of(tree[node].item, index)
                count, solid.is_watched = count + 1, 1
            node = next_leaf(tree, node + 1, low, high)
    return count


@helper
def _free(space: Space, index: int) -> int:
    """Gives the next of the list that it was in."""
    lever = space.found.levers[index]
    following, lever.link, space.ends[0] = lever.link, space.ends[0], index
    return following


@helper
def _free_all(space: Space, watch: Watch) -> None:
    while watch.planes >= 0:
        watch.planes = _free(space, watch.planes)


@kernel
def _release(space: Space) -> None:
    for watch in space.watches:
        _free_all(space, watch)


@kernel
def _carry_over(
    old: Space, keys: Rows[int], elements: Rows[Element], movers: Movers, watches: Rows[Watch]
) -> None:
    k = 0
    for index, key in enumerate(keys):
        while k < len(old.watches) and old.watches[k].key < key:
            k += 1
        watch = watches[index]
        if k < len(old.watches) and old.watches[k].key == key:
            watches[index] = old.watches[k]
            old.watches[k].planes = -1
            continue
        element, traits = elements[key & 0xFFFFFFFF], movers.traits
        watch.key, watch.shares, watch.budget, watch.planes = key, axis(0), -1, -1
        watch.first, watch.second, watch.third = element.first, element.second, element.third
        watch.radius = traits[element.first].radius
        if element.second >= 0:
            watch.radius = min(
                watch.radius, traits[element.second].radius, traits[element.third].radius
            )
        watch.size = max(watch.radius, 1e-3 * min(movers.solids[key >> 32].reach, 10.0), 1e-12)
    for watch in old.watches:
        _free_all(old, watch)


@helper
def _passing(movers: Movers, solid: Solid, particle: int) -> Vec:
    return movers.velocities[particle] - velocity_at(
        solid, movers.positions[particle] - solid.position
    )


@kernel
def _spend(watches: Rows[Watch], movers: Movers, elapsed: float, due: Rows[int]) -> int:
    count = 0
    for index, watch in enumerate(watches):
        solid = movers.solids[watch.key >> 32]
        speed = length(_passing(movers, solid, watch.first))
        if watch.second >= 0:
            speed = max(speed, length(_passing(movers, solid, watch.second)))
            speed = max(speed, length(_passing(movers, solid, watch.third)))
        watch.budget -= speed * elapsed
        due[count] = index
        count += watch.budget < 0
    return count


@kernel
def _look(space: Space, due: Rows[int], movers: Movers, former: Rows[Vec], has_moved: bool) -> int:
    """How many watches it served before the contacts ran out."""
    chosen, done = spare_ints(_CHUNK), 0
    while done < len(due) and space.ends[1] + 4 * _CHUNK <= len(space.found.contacts):
        number, count = space.watches[due[done]].key >> 32, 0
        while done < len(due) and count < _CHUNK and space.watches[due[done]].key >> 32 == number:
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
    a, b, c, shares = spare_vecs(_CHUNK), spare_vecs(_CHUNK), spare_vecs(_CHUNK), spare_vecs(_CHUNK)
    lowest, corners, count = spare_floats(_CHUNK), spare_floats(_CHUNK), 0
    for index in chosen:
        watch = space.watches[index]
        if watch.second >= 0:
            a[count], b[count] = (
                formerly_local(solid, former[watch.first]),
                formerly_local(solid, former[watch.second]),
            )
            c[count], count = formerly_local(solid, former[watch.third]), count + 1
    run(solid.lowest, count, (a, b, c, shares, lowest, corners))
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
                _free_all(space, watch)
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
    starts, moves, sizes = spare_vecs(_CHUNK), spare_vecs(_CHUNK), spare_vecs(_CHUNK)
    unused, fractions, swept, count = (
        spare_vecs(_CHUNK),
        spare_floats(_CHUNK),
        spare_ints(_CHUNK),
        0,
    )
    for index in chosen:
        watch = watches[index]
        starts[count] = formerly_local(solid, _point(watch, former))
        moves[count] = to_local(solid, _point(watch, movers.positions)) - starts[count]
        sizes[count], swept[count] = _sizes(watch, watch.radius), index
        count += length(moves[count]) > _LEAST_STEP * watch.radius + _LEAST_BUDGET * watch.size
    run(solid.probe, count, (starts, moves, sizes, unused, unused, unused, fractions))
    for k in range(count):
        if fractions[k] < 1:
            watch, stop = watches[swept[k]], to_world(solid, starts[k] + moves[k] * fractions[k])
            _shift(watch, movers, stop - _point(watch, movers.positions))


@helper
def _find_planes(space: Space, chosen: Rows[int], solid: Solid, movers: Movers) -> None:
    starts, moves, sizes = spare_vecs(_CHUNK), spare_vecs(_CHUNK), spare_vecs(_CHUNK)
    last, mildest, levels = spare_vecs(_CHUNK), spare_vecs(_CHUNK), spare_vecs(_CHUNK)
    fractions, levers = spare_floats(_CHUNK), space.found.levers
    for k, index in enumerate(chosen):
        watch = space.watches[index]
        point = _point(watch, movers.positions)
        velocity = _point(watch, movers.velocities) - velocity_at(solid, point - solid.position)
        move = velocity @ solid.axes * movers.paces[0].h
        # It looks past the next look, and so past a seam that it is about to cross.
        ahead = 1 + 3 * _LEAST_BUDGET * watch.size / (length(move) + 1e-6 * watch.size)
        starts[k], moves[k], sizes[k] = (
            to_local(solid, point),
            move * ahead,
            _sizes(watch, watch.radius),
        )
    run(solid.probe, len(chosen), (starts, moves, sizes, last, mildest, levels, fractions))
    for k, index in enumerate(chosen):
        watch, start, move = space.watches[index], starts[k], moves[k]
        gap, near = levels[k][2], 3 * _LEAST_BUDGET * watch.size + length(moves[k])
        watch.budget = max(gap - length(move) - near, _LEAST_BUDGET * watch.size)
        old, watch.planes = watch.planes, -1
        allowance = np.inf if solid.is_fresh or movers.traits[watch.first].is_fresh else 0.0
        if old >= 0:
            allowance = 0.0
            plane = old
            while plane >= 0:
                allowance, plane = (
                    max(allowance, space.found.contacts[plane].allowance),
                    levers[plane].link,
                )
        if fractions[k] <= 1:
            old = _hold(space, watch, old, last[k], levels[k][0], start, near, allowance, movers)
        old = _hold(space, watch, old, mildest[k], levels[k][1], start, near, allowance, movers)
        for _ in range(2):
            if old < 0 or watch.radius == 0:
                break
            # A smaller ball on that side is nearer to that wall than to any other.
            starts[k] = start - levers[old].anchor * (0.3 * watch.radius)
            sizes[k] = _sizes(watch, 0.7 * watch.radius)
            run(
                solid.probe,
                1,
                (
                    starts[k:],
                    moves[k:],
                    sizes[k:],
                    last[k:],
                    mildest[k:],
                    levels[k:],
                    fractions[k:],
                ),
            )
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
    levers, gap, plane = (
        space.found.levers,
        dot(normal, center) - level - watch.radius,
        watch.planes,
    )
    while plane >= 0 and dot(levers[plane].anchor, normal) < _SAME_PLANE:
        plane = levers[plane].link
    if plane >= 0 or not gap <= near:
        return old
    plane, before = old, -1
    while plane >= 0 and dot(levers[plane].anchor, normal) < _SAME_PLANE:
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
def _measure(space: Space, movers: Movers) -> int:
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
