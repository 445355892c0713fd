"""Moves that take no time and leave no speed: recovery from overlap, and inverse kinematics."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from ...kernels import Array, as_floats, resized
from ..storage.records import DYNAMIC
from . import integrate
from .contact_pool import MANIFOLD, PAIR, Pool
from .contact_solver import ALL, RIGID, drift, press

if TYPE_CHECKING:
    from ..simulation import Engine

_RECOVERY_SPEED = 4.0  # times its size, in a second
_RECOVERY_ITERATIONS = 24
_MOST_ITERATIONS = 20_000
_SLACK = 1e40  # so that a compliant constraint does not count


@contextmanager
def _at_rest(engine: "Engine") -> Iterator[None]:
    """In here, velocities stand for moves."""
    table, particles, joints = engine.solids.table, engine.particles, engine.constraints.joints
    parts = [
        as_floats(particles.velocities),
        table["velocity"],
        table["spin"],
        joints["speed"],
        joints["goal"],
    ]
    saved = [each.copy() for each in parts]
    for each in parts[:-1]:
        each[:] = 0
    try:
        yield
    finally:
        for each, values in zip(parts, saved, strict=True):
            each[:] = values


def recover(engine: "Engine") -> bool:
    """Lessens the overlaps that contacts were born with. Gives whether there were any."""
    pools = [pool for pool in engine.pools if pool.active]
    if not any(pool.batch[0]["allowance"].any() for pool in pools):
        return False
    constraints, particles, table = engine.constraints, engine.particles, engine.solids.table
    is_loose = not (constraints.moves_particles or constraints.moves_solids)
    sizes = [_sizes(engine, pool) for pool in pools]
    batches = [
        _pushes(pool, _RECOVERY_SPEED * engine.dt * size, is_loose)
        for pool, size in zip(pools, sizes, strict=True)
    ]
    with _at_rest(engine):
        for _ in range(_RECOVERY_ITERATIONS):
            if not is_loose:
                integrate.advance_particles(engine.movers, particles.ahead)
                constraints.solve(engine.movers, particles.ahead, 1, None, descends=False)
            for batch in batches:
                press(batch, engine.movers, RIGID, ALL)
        for pool, batch, size in zip(pools, batches, sizes, strict=True):
            batch[0]["gap"] = 0
            drift(batch, engine.movers)
            # The solver sees the gap plus the allowance, so it never notices this move.
            packs, parted = pool.batch[0], batch[0]["gap"]
            packs["gap"] += parted
            left = np.minimum(packs["allowance"] - parted, -packs["gap"])
            packs["allowance"] = np.where(left > 1e-7 * size, left, 0)
        particles.traits["is_fresh"] = particles.view("velocities").any(axis=1)
        table["is_fresh"] = table["velocity"].any(axis=1)
        table["idle"][table["is_fresh"] > 0] = 0
        engine.move()
    return True


def _sizes(engine: "Engine", pool: Pool) -> Array:
    """Of the smaller one in each contact."""
    packs = pool.batch[0]
    radii = engine.particles.radii
    thickness = engine.solids.table["thickness"]
    of_a = radii if pool.kind == PAIR else thickness
    of_b = thickness if pool.kind == MANIFOLD else np.where(radii > 0, radii, 0.1)
    return np.minimum(of_a[packs["a"]], of_b[packs["b"]])


def _pushes(pool: Pool, step: Array, is_loose: bool) -> Any:
    """Copies of the contacts, without friction, whose gaps are the moves that they want."""
    packs = resized(pool.batch[0], pool.active)
    allowance = np.minimum(packs["allowance"], np.maximum(-packs["gap"], 0))
    # Sticks would turn what a long move leaves of their error into speed.
    step = np.maximum(step, 0.1 * allowance * is_loose)
    packs["gap"] = np.where(
        allowance > 0, -np.minimum(allowance, step), np.maximum(packs["gap"], 0)
    )
    packs["impulse"] = packs["friction"] = packs["static_friction"] = packs["allowance"] = 0
    return packs, *pool.batch[1:]


def satisfy(engine: "Engine", tolerance: float, seeks_goals: bool) -> float:
    """First with springs, motors and grabs as goals, then without. Gives the hard ones' error."""
    table = engine.solids.table
    table["idle"], table["is_awake"] = 0, 1
    try:
        with _at_rest(engine):
            if seeks_goals and _iterate(engine, 1e-9, tolerance, True) > tolerance:
                _jiggle(engine)
                _iterate(engine, 1e-9, tolerance, True)
            return _iterate(engine, _SLACK, tolerance, False)
    finally:
        engine.paces["slackness"] = 0
        engine.constraints.tune(engine.movers)


def _iterate(engine: "Engine", slackness: float, tolerance: float, seeks_goals: bool) -> float:
    particles, constraints, table = engine.particles, engine.constraints, engine.solids.table
    engine.paces["slackness"] = slackness
    constraints.tune(engine.movers)
    residual, before = 0.0, None
    for iteration in range(_MOST_ITERATIONS):
        movers = engine.movers
        integrate.advance_particles(movers, particles.ahead)
        residual = constraints.solve(movers, particles.ahead, 1, 0.0, descends=False)
        if seeks_goals and len(constraints.grabs):
            residual = max(residual, constraints.farthest_grab)
        particles.positions, particles.ahead = particles.ahead, particles.positions
        integrate.halt(movers, constraints.moves_solids)
        if residual <= tolerance:
            break
        if iteration % 16 == 0:
            now = np.concatenate(
                [
                    a.ravel()
                    for a in (as_floats(particles.positions), table["position"], table["axes"])
                ]
            )
            if before is not None and abs(now - before).max() < tolerance:
                break
            before = now
    return residual


def _jiggle(engine: "Engine") -> None:
    """A straight arm that is pushed along itself has no side to buckle to."""
    particles, table, random = engine.particles, engine.solids.table, np.random.default_rng(0)
    is_held = np.zeros(len(particles), bool)
    for end in "ab":
        is_held[engine.constraints.sticks[0][end]] = True
    size = np.median(engine.constraints.sticks[0]["low"]) if is_held.any() else 0
    chosen = np.flatnonzero(is_held & (particles.weights > 0))
    particles.view("positions")[chosen] += random.normal(0, 1e-3 * size, (len(chosen), engine.dim))
    joined = np.union1d(engine.constraints.joints["base"], engine.constraints.joints["child"])
    joined = joined[table["kind"][joined] == DYNAMIC]
    shifts = random.normal(0, 1e-3, (len(joined), engine.dim)) * table["reach"][joined, None]
    table["position"][joined, : engine.dim] += shifts


def residual_of(engine: "Engine") -> float:
    """Measured by one iteration on a copy, in which nothing that is compliant pulls."""
    engine = copy.deepcopy(engine)
    engine.prepare(engine.settings(engine.time))
    engine.solids.table["is_awake"], engine.paces["slackness"] = 1, _SLACK
    engine.constraints.tune(engine.movers)
    with _at_rest(engine):
        return engine.constraints.solve(
            engine.movers, engine.particles.positions, 1, 0.0, descends=False
        )
