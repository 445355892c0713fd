"""Checks what users give to a world, before any of it is stored."""

from typing import Any

import numpy as np

from ...kernels import Array
from ...support.colors import parse_color

LARGEST = 1e15  # products of a few such numbers are still finite


class Checker:
    """For the arguments of one call."""

    def __init__(self, owner: str, dim: int) -> None:
        self.owner, self.dim = owner, dim

    def fail(self, message: str) -> ValueError:
        return ValueError(f"{self.owner}: {message}")

    def reals(
        self,
        name: str,
        given: Any,
        shape: tuple[int, ...] | None = (),
        *,
        least: float = -np.inf,
        most: float = np.inf,
        positive: bool = False,
        endless: bool = False,
    ) -> Array:
        """Broadcast to `shape`. Only with `endless` may they be infinite."""
        try:
            array = np.array(given, float)
        except (TypeError, ValueError):
            raise self.fail(f"{name} must be numbers, got {given!r}") from None
        is_fit = (abs(array) <= LARGEST) | (np.isinf(array) & endless)
        for is_wrong, needs in (
            (~is_fit, f"finite and within {LARGEST:g}"),
            (array < least, f"{least:g} or more"),
            (array > most, f"{most:g} or less"),
            ((array < 1 / LARGEST) & positive, "above 0"),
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

    def real(self, name: str, given: Any, **limits: Any) -> float:
        return float(self.reals(name, given, **limits))

    def vector(self, name: str, given: Any, *count: int) -> Array:
        """One, or `count` of them. A plain 0 is the zero vector."""
        array = self.reals(name, given, None)
        if array.shape[-1:] != (self.dim,) and (array.ndim or array):
            raise self.fail(f"{name} must have {self.dim} components, got shape {array.shape}")
        return self.reals(name, array, (*count, self.dim))

    def points(self, name: str, given: Any) -> Array:
        """Any number of them, as rows."""
        array = self.reals(name, given, None)
        if array.shape[-1:] != (self.dim,) and array.size:
            raise self.fail(f"{name} must have {self.dim} components, got shape {array.shape}")
        return array.reshape(-1, self.dim)

    def whole(self, name: str, given: Any, least: int, most: int) -> int:
        if not isinstance(given, int | np.integer) or not least <= given <= most:
            raise self.fail(f"{name} must be an integer from {least} to {most:,}, got {given!r}")
        return int(given)

    def ids(self, name: str, given: Any, count: int, width: int | None = None) -> Array:
        """Of particles, of which there are `count`. With `width`, in rows of different ones."""
        try:
            array = np.asarray(given)
        except ValueError:
            raise self.fail(f"{name} must be an array, but its rows differ in length") from None
        if array.size and array.dtype.kind not in "iu":
            raise TypeError(f"{self.owner}: {name} must hold the ids of particles, got {given!r}")
        if (is_wrong := (array < 0) | (array >= count)).any():
            raise IdError(
                f"{self.owner}: {name} holds the index {array[is_wrong][0]}, "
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

    def colors(self, given: Any, count: int) -> Array:
        if np.asarray(given).dtype.kind == "U":
            given = np.vectorize(parse_color, signature="()->(3)")(given)
        return self.reals("color", given, (count, 3), least=0, most=1)

    def surface(
        self,
        shape: tuple[int, ...],
        friction: Any,
        static_friction: Any,
        restitution: Any,
        group: int,
        layer: int,
        mask: int,
    ) -> dict[str, Any]:
        """The fields that particles and solids share."""
        sliding = self.reals("friction", friction, shape, least=0)
        given = sliding if static_friction is None else static_friction
        static = self.reals("static_friction", given, shape, least=0)
        if (static < sliding).any():
            raise self.fail("static_friction must not be below friction")
        return {
            "friction": sliding,
            "static_friction": static,
            "restitution": self.reals("restitution", restitution, shape, least=0, most=1),
            "group": self.whole("group", group, -(2**31), 2**31 - 1),
            "layer": self.whole("layer", layer, 0, 2**31 - 1),
            "mask": self.whole("mask", mask, -(2**31), 2**31 - 1),
            "is_fresh": 1,
        }


class IdError(IndexError, ValueError):
    """An index that is no particle's."""
