"""Turns a user's shape, and what was said of its mass, into a `BodyDefinition`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...kernels import padded
from ...lang.inputs import Settings
from ...shape import Shape
from ..geometry.body_shape import BodyShape
from ..geometry.collision_geometry import CollisionGeometry
from ..geometry.mass import UNIFORM, MassDistribution, principal_moments
from ..geometry.pose import as_mat
from ..simulation import Simulation
from ..storage.bodies import BodyDefinition
from ..storage.records import BodyType
from ..storage.templates import collider_template, dynamic_template
from .validation import Validator


def read_mass(
    check: Validator, rows: tuple[int, ...], density: ArrayLike, mass: ArrayLike | None
) -> dict[str, ArrayLike]:
    """The field `mass` if that is given, and else `density`."""
    density = check.numbers("density", density, rows, positive=True)
    if mass is None:
        return {"density": density}
    return {"mass": check.numbers("mass", mass, rows, positive=True)}


def read_distribution(
    check: Validator, center: ArrayLike | None, inertia: ArrayLike | None
) -> MassDistribution:
    if center is None and inertia is None:
        return UNIFORM
    center = None if center is None else check.vector("center_of_mass", center)
    if inertia is None or check.dim == 2:
        moment = None if inertia is None else check.reals("inertia", inertia, positive=True)
        return MassDistribution(center, moment)
    given = check.reals("inertia", inertia, None)
    matrix = given if given.shape == (3, 3) else np.diag(check.reals("inertia", given, (3,)))
    if not np.allclose(matrix, matrix.T) or np.linalg.eigvalsh(matrix)[0] <= 0:
        raise check.fail("inertia must be above 0 about every axis, and symmetric if a matrix")
    return MassDistribution(center, matrix)


def define(
    check: Validator,
    simulation: Simulation,
    given: Shape,
    type: BodyType,
    fields: dict[str, Any],
    distribution: MassDistribution,
) -> BodyDefinition:
    """`fields` has those of `read_mass`. Those that follow from the mass are added to it."""
    is_dynamic = type is BodyType.DYNAMIC
    shape = BodyShape.of(check.shape(given), may_animate=not is_dynamic)
    geometry = shape.geometry
    settings = simulation.settings(simulation.time) if shape.follows_params else {}
    if not is_dynamic:
        template = geometry.cached(collider_template, settings)
        return BodyDefinition(shape, type, template, fields, distribution)
    if not geometry.cached(_is_bounded, settings):
        raise check.fail("the shape is unbounded. Intersect it with a box, or use add_collider")
    template = geometry.cached(dynamic_template, settings)
    if not template.volume:
        raise check.fail("the shape is empty: it has no volume, and so no mass")
    if "mass" not in fields:
        fields["mass"] = fields["density"] * template.volume
    if distribution is not UNIFORM:
        rotation, origin = shape.geometry_pose(settings).inverse()  # from the shape's space
        center, inertia = distribution
        if center is not None:
            fields["local_center"] = padded(rotation[:, : check.dim] @ center + origin)
        if inertia is not None:
            moments, axes = principal_moments(
                rotation @ inertia @ rotation.T if inertia.ndim else inertia
            )
            fields["gyration"] = padded(np.multiply.outer(1 / fields["mass"], moments))
            fields["principal_axes"] = as_mat(axes)
    return BodyDefinition(shape, type, template, fields, distribution)


def _is_bounded(geometry: CollisionGeometry, settings: Settings) -> bool:
    box = geometry.field.bounds(geometry.settings(settings))
    return box.is_empty or box.is_finite
