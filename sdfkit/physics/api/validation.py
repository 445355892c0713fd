"""Validates what users give to a world, before any of it is stored."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...kernels import Array, padded
from ...math.rotations import quat_to_matrix, rotation_2d
from ...shape import Shape, field_of
from ...support.colors import parse_color
from ...support.masks import MaskedError
from ...support.pyglm import as_array
from ..geometry.pose import IDENTITY, Pose, rotation_in_3d
from ..storage.bodies import Placement

LARGEST = 1e15  # products of a few such numbers are still finite

_SMALLEST, _Z = 1 / LARGEST, np.array([0, 0, 1.0])
_PLAIN, _SEQUENCES, _INTEGERS = (int, float), (tuple, list), (int, np.integer)


class Validator:
    """Converts the arguments of one call. Its errors name `caller`, the public function."""

    __slots__ = ("caller", "dim")

    def __init__(self, caller: str, dim: int) -> None:
        self.caller, self.dim = caller, dim

    def fail(self, message: str) -> ValueError:
        return ValueError(f"{self.caller}: {message}")

    def reals(
        self,
        name: str,
        given: object,
        shape: tuple[int, ...] | None = (),
        *,
        minimum: float = -np.inf,
        maximum: float = np.inf,
        positive: bool = False,
        allow_infinite: bool = False,
    ) -> Array:
        """An array of floats, broadcast to `shape` unless that is None."""
        try:
            array = np.array(as_array(given, f"{self.caller}: {name}"), float)
        except MaskedError:
            raise
        except (TypeError, ValueError):
            raise self.fail(f"{name} must be numbers, got {given!r}") from None
        is_fit = (abs(array) <= LARGEST) | (np.isinf(array) & allow_infinite)
        for is_wrong, needs in (
            (~is_fit, f"finite and within {LARGEST:g}"),
            (array < minimum, f"{minimum:g} or more"),
            (array > maximum, f"{maximum:g} or less"),
            ((array < _SMALLEST) & positive, "above 0"),
        ):
            if is_wrong.any():
                raise self.fail(f"{name} must be {needs}, got {array[is_wrong][0]:g}")
        if shape is None or array.shape == shape:
            return array
        try:
            return np.broadcast_to(array, shape)
        except ValueError:
            wanted = f"fit the shape {shape}" if shape else "be one number"
            raise self.fail(f"{name} must {wanted}, got shape {array.shape}") from None

    def numbers(
        self,
        name: str,
        given: object,
        shape: tuple[int, ...],
        *,
        minimum: float = -LARGEST,
        maximum: float = LARGEST,
        positive: bool = False,
        allow_infinite: bool = False,
    ) -> float | Array:
        """As `reals`, but a plain number stays one, which is many times quicker."""
        if isinstance(given, _PLAIN) and (_SMALLEST if positive else minimum) <= given <= maximum:
            return given
        minimum, maximum = (
            np.inf * each if abs(each) == LARGEST else each for each in (minimum, maximum)
        )
        return self.reals(
            name,
            given,
            shape,
            minimum=minimum,
            maximum=maximum,
            positive=positive,
            allow_infinite=allow_infinite,
        )

    def real(
        self,
        name: str,
        given: object,
        *,
        minimum: float = -LARGEST,
        positive: bool = False,
        allow_infinite: bool = False,
    ) -> float:
        return float(
            self.numbers(
                name, given, (), minimum=minimum, positive=positive, allow_infinite=allow_infinite
            )
        )

    def vector(self, name: str, given: object, *count: int) -> Array:
        """One vector, or an array of `count` vectors. A plain 0 is the zero vector."""
        if not count and _length_of(given, self.dim) <= LARGEST:
            return np.array(given, float)
        array = self.reals(name, given, None)
        if array.shape[-1:] != (self.dim,) and (array.ndim or array):
            raise self.fail(f"{name} must have {self.dim} components, got shape {array.shape}")
        return self.reals(name, array, (*count, self.dim))

    def angular(self, name: str, given: object, *count: int) -> Array:
        """An angular velocity or a torque, as a 3D vector. In 2D it is given as one number."""
        if self.dim == 2:
            return np.multiply.outer(self.numbers(name, given, count), _Z)
        return self.vector(name, given, *count)

    def placement(self, position: object, rotation: Any, *count: int) -> Placement:
        """The rotation is an angle in 2D, a quaternion in 3D, or None."""
        origin = self.vector("position", position, *count)
        origin = origin if self.dim == 3 else padded(origin)[..., :3]
        if rotation is None:
            return Placement(Pose(IDENTITY.rotation, origin), 0.0)
        name = "rotations" if count else "rotation"
        if self.dim == 2:
            angle = self.numbers(name, rotation, count)
            return Placement(Pose(rotation_in_3d(np.asarray(rotation_2d(angle))), origin), angle)
        if 0 < (size := _length_of(rotation, 4)) <= LARGEST:
            return Placement(Pose(quat_to_matrix(np.divide(rotation, size)), origin), 0.0)
        quaternions = self.reals(name, rotation, None)
        if quaternions.shape not in ((4,), (*count, 4)) or not quaternions.any(axis=-1).all():
            wanted = ", or one for each body" if count else ""
            raise self.fail(f"{name} must be a quaternion (x, y, z, w){wanted}, got {rotation!r}")
        sizes = np.linalg.norm(quaternions, axis=-1, keepdims=True)
        return Placement(Pose(quat_to_matrix(quaternions / sizes), origin), 0.0)

    def shape(self, given: Shape) -> Shape:
        if field_of(self.caller, given).dim != self.dim:
            raise self.fail(f"shape must be {self.dim}D as the world is, got a {given.dim}D one")
        return given

    def points(self, name: str, given: object) -> Array:
        """Any number of points, one in each row."""
        array = self.reals(name, given, None)
        if array.shape[-1:] != (self.dim,) and array.size:
            raise self.fail(f"{name} must have {self.dim} components, got shape {array.shape}")
        return array.reshape(-1, self.dim)

    def integer(self, name: str, given: object, minimum: int, maximum: int) -> int:
        if not isinstance(given, _INTEGERS) or not minimum <= given <= maximum:
            raise self.fail(
                f"{name} must be an integer from {minimum} to {maximum:,}, got {given!r}"
            )
        return int(given)

    def ids(self, name: str, given: object, count: int, width: int | None = None) -> Array:
        """Ids of particles, below `count`. With `width`, in rows of that many different ones."""
        try:
            array = as_array(given, f"{self.caller}: {name}")
        except MaskedError:
            raise
        except ValueError:
            raise self.fail(f"{name} must be an array, but its rows differ in length") from None
        if array.size and array.dtype.kind not in "iu":
            raise TypeError(f"{self.caller}: {name} must hold the ids of particles, got {given!r}")
        if (is_wrong := (array < 0) | (array >= count)).any():
            raise IdError(
                f"{self.caller}: {name} holds the index {array[is_wrong][0]}, "
                f"which is out of range for {count:,} particles"
            )
        if width is None:
            return array.astype(np.int64)
        if array.size and array.shape[-1:] != (width,) and width > 1:
            raise self.fail(f"{name} must have {width} ids in a row, got shape {array.shape}")
        array = array.astype(np.int64).reshape(-1, width)
        if (is_wrong := (np.diff(np.sort(array), axis=1) == 0).any(axis=1)).any():
            raise self.fail(f"{name} names a particle twice in {array[is_wrong][0].tolist()}")
        return array

    def colors(self, given: ArrayLike, count: int) -> Array:
        if np.asarray(given).dtype.kind == "U":
            names = np.asarray(given, object)
            given = np.vectorize(
                lambda name: parse_color(name, f"{self.caller}: color"), signature="()->(3)"
            )(names)
        return self.reals("color", given, (count, 3), minimum=0, maximum=1)

    def surface(
        self,
        shape: tuple[int, ...],
        friction: object,
        static_friction: object,
        restitution: object,
        group: int,
        layer: int,
        mask: int,
    ) -> dict[str, ArrayLike]:
        """The contact material and the collision filter, as fields of particles or of a body."""
        static = sliding = self.numbers("friction", friction, shape, minimum=0)
        if static_friction is not None:
            static = self.numbers("static_friction", static_friction, shape, minimum=0)
            if np.any(static < sliding):
                raise self.fail("static_friction must not be below friction")
        return {
            "friction": sliding,
            "static_friction": static,
            "restitution": self.numbers("restitution", restitution, shape, minimum=0, maximum=1),
            "group": self.integer("group", group, -(2**31), 2**31 - 1),
            "layer": self.integer("layer", layer, 0, 2**31 - 1),
            "mask": self.integer("mask", mask, -(2**31), 2**31 - 1),
        }


def _length_of(given: Any, size: int) -> float:
    """That of a plain vector of this size, and NaN for anything that needs a closer look."""
    numbers = given.tolist() if isinstance(given, np.ndarray) else given
    try:
        return (
            math.hypot(*numbers)
            if isinstance(numbers, _SEQUENCES) and len(numbers) == size
            else math.nan
        )
    except (TypeError, OverflowError):
        return math.nan


class IdError(IndexError, ValueError):
    """An index that is not the id of a particle."""
