"""How a shape becomes a collider or a body."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ...shape import Shape, field_of
from ..simulation import Engine
from ..storage.bodies import MAX_SOLIDS, Form, inverted, mass_fields
from ..storage.mass import bulk_of
from ..storage.records import DYNAMIC
from .body import Body, placement
from .validation import Checker

if TYPE_CHECKING:
    from ..world import World


def form_of(check: Checker, engine: Engine, shape: Shape, is_dynamic: bool) -> Form:
    if field_of(check.owner, shape).dim != check.dim:
        raise check.fail(f"shape must be {check.dim}D as the world is, got a {shape.dim}D one")
    if len(engine.solids.table) > MAX_SOLIDS:
        raise check.fail(f"a world has at most {MAX_SOLIDS:,} bodies, counting removed ones")
    return Form.of(shape, not is_dynamic)


def add_solid(
    world: "World",
    check: Checker,
    form: Form,
    kind: int,
    fields: dict[str, Any],
    position: Any,
    rotation: Any,
    belt: Any,
) -> Body:
    engine = world.engine
    place = placement(check, position, rotation)
    belt = check.vector("surface_velocity", belt)
    had_bodies = engine.has_bodies
    body = Body(world, engine.solids.add(form, kind, fields, engine.settings(engine.time)))
    engine.solids.place(body.id, *place)
    if belt.any():
        body.surface_velocity = belt
    engine.is_bouncy |= bool(fields["restitution"])
    engine.has_rolling |= bool(fields.get("rolling"))
    engine.is_disturbed = True
    engine.is_rewired |= kind == DYNAMIC and not had_bodies  # the pace depends on that
    return body


def weighed(
    check: Checker, engine: Engine, form: Form, density: Any, mass: Any, center: Any, inertia: Any
) -> dict[str, Any]:
    """The fields of a dynamic body."""
    settings, dim = engine.settings(engine.time), check.dim
    box = form.shape.field.bounds(form.shape.field.own(settings))
    if not (box.is_empty or box.is_finite):
        raise check.fail("the shape is unbounded. Intersect it with a box, or use add_collider")
    bulk = bulk_of(form.core, settings)
    if not bulk.volume * bulk.thickness > 0:
        raise check.fail("the shape is empty: it has no volume, and so no mass")
    density = check.real("density", density, positive=True)
    mass = bulk.volume * density if mass is None else check.real("mass", mass, positive=True)
    axes, origin = inverted(form.inner_pose(settings))
    axes = axes[:dim, :dim]
    middle = (
        bulk.center
        if center is None
        else axes @ check.vector("center_of_mass", center) + origin[:dim]
    )
    if inertia is None:
        polar = np.trace(bulk.spread)
        return mass_fields(
            bulk, mass, middle, mass * (polar * np.eye(3) - bulk.spread if dim == 3 else polar)
        )
    if dim == 2:
        return mass_fields(bulk, mass, middle, check.reals("inertia", inertia, positive=True))
    given = check.reals("inertia", inertia, None)
    matrix = given if given.shape == (3, 3) else np.diag(check.reals("inertia", given, (3,)))
    if not np.allclose(matrix, matrix.T) or np.linalg.eigvalsh(matrix)[0] <= 0:
        raise check.fail("inertia must be above 0 about every axis, and symmetric if a matrix")
    return mass_fields(bulk, mass, middle, axes @ matrix @ axes.T)
