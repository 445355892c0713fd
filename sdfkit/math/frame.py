"""`Frame`: a local space, placed in its parent by a position, a rotation and a uniform scale."""

from functools import cached_property
from typing import Any

import numpy as np

from ..backends.arguments import read_argument
from ..formula import function
from ..lang.hints import Float, Mat, Vec, Vec2, Vec3, Vec4
from ..lang.value import as_value, is_symbolic
from .construct import mat3, mat4, vec3, vec4
from .elementary import safe_divide, where
from .matrices import transpose
from .rotations import (
    IDENTITY,
    look_rotation,
    quat_inverse,
    quat_multiply,
    quat_normalize,
    quat_to_matrix,
    rotation_2d,
)
from .vectors import normalize


@function
def transform_point(position: Vec, axes: Mat, scale: Float, p: Vec) -> Vec:
    """A local point in the parent's space. The columns of axes are the frame's unit axes."""
    return position + axes @ p * scale


@function
def transform_direction(axes: Mat, v: Vec) -> Vec:
    """A local direction in the parent's space."""
    return axes @ v


@function
def inverse_transform_point(position: Vec, axes: Mat, scale: Float, p: Vec) -> Vec:
    """A point of the parent's space in the local one. With scale 0 it is the origin."""
    return safe_divide((p - position) @ axes, scale)


@function
def inverse_transform_direction(axes: Mat, v: Vec) -> Vec:
    """A direction of the parent's space in the local one."""
    return v @ axes


@function
def transform_normal(axes: Mat, scale: Float, normal: Vec) -> Vec:
    """A local normal in the parent's space, at length 1. A zero normal stays zero."""
    return normalize(axes @ normal) * where(scale < 0, -1, 1)


@function
def frame_matrix(position: Vec, axes: Mat, scale: Float) -> Mat:
    """The homogeneous matrix of a 2D or 3D frame."""
    matrix, column = (mat3, vec3) if len(position) == 2 else (mat4, vec4)
    return matrix(*(column(axis * scale, 0) for axis in axes.T), column(position, 1))


class Frame:
    """An immutable placement, or a batch of them. The parts may be symbolic.

    `rotation` is an angle in 2D and a quaternion in 3D. The dimension comes from `position`, else
    from `dim`, else from `rotation`, and is otherwise 3. Directions are only turned: scale does not
    touch them.
    """

    def __init__(
        self,
        *,
        position: Any = None,
        rotation: Any = None,
        scale: Any = 1.0,
        dim: int | None = None,
    ) -> None:
        if position is not None:
            position = _part("position", {2: Vec2, 3: Vec3}.get(dim or 0, Vec), position)
            dim = len(position) if is_symbolic(position) else position.shape[-1]
        self._dim = (2 if isinstance(rotation, int | float) else 3) if dim is None else dim
        if self._dim not in (2, 3):
            raise ValueError(f"Frame: position and dim must have 2 or 3 dimensions, got {dim}")
        self._position = (
            _part("position", Vec, np.zeros(self._dim)) if position is None else position
        )
        self._scale = _part("scale", Float, scale)
        if self._dim == 2:
            self._rotation = _part("rotation", Float, 0.0 if rotation is None else rotation)
        else:
            turn = _part(
                "rotation (a quaternion)", Vec4, IDENTITY if rotation is None else rotation
            )
            self._rotation = _part("rotation", Vec4, quat_normalize(turn))

    @classmethod
    def look_at(cls, eye: Any, target: Any, *, up: Any = (0, 1, 0)) -> "Frame":
        """A 3D frame at eye whose -z points at target, as a camera's does."""
        position = _part("eye", Vec3, eye)
        return cls(
            position=position,
            rotation=look_rotation(_part("target", Vec3, target) - position, up=up),
        )

    @property
    def dim(self) -> int:
        return self._dim

    @property
    def position(self) -> Any:
        return self._position

    @property
    def rotation(self) -> Any:
        return self._rotation

    @property
    def scale(self) -> Any:
        return self._scale

    @cached_property
    def _axes(self) -> Any:
        return (rotation_2d if self.dim == 2 else quat_to_matrix)(self.rotation)

    @property
    def matrix(self) -> Any:
        """The homogeneous matrix, for column vectors: 3 by 3 in 2D, and 4 by 4 in 3D."""
        return frame_matrix(self.position, self._axes, self.scale)

    def transform_point(self, p: Any, **options: Any) -> Any:
        """From local space to the parent's. Like the others, it takes a formula's options."""
        return transform_point(self.position, self._axes, self.scale, p, **options)

    def transform_direction(self, v: Any, **options: Any) -> Any:
        return transform_direction(self._axes, v, **options)

    def inverse_transform_point(self, p: Any, **options: Any) -> Any:
        """From the parent's space to local space. With scale 0 it gives the origin."""
        return inverse_transform_point(self.position, self._axes, self.scale, p, **options)

    def inverse_transform_direction(self, v: Any, **options: Any) -> Any:
        return inverse_transform_direction(self._axes, v, **options)

    def transform_normal(self, normal: Any, **options: Any) -> Any:
        """A surface's normal, at length 1. A negative scale turns it round with the surface."""
        return transform_normal(self._axes, self.scale, normal, **options)

    def inverse_transform_normal(self, normal: Any, **options: Any) -> Any:
        return transform_normal(transpose(self._axes), self.scale, normal, **options)

    def inverse(self) -> "Frame":
        """The frame that undoes this one. Scale 0 stays 0."""
        return Frame(
            position=self.inverse_transform_point((0,) * self.dim),
            rotation=-self.rotation if self.dim == 2 else quat_inverse(self.rotation),
            scale=safe_divide(1, self.scale),
        )

    def __matmul__(self, child: "Frame") -> "Frame":
        """The child's placement in this frame's parent."""
        if not isinstance(child, Frame):
            return NotImplemented
        if child.dim != self.dim:
            raise ValueError(
                f"a {self.dim}D frame needs a {self.dim}D child, got a {child.dim}D one"
            )
        turns = self.rotation, child.rotation
        return Frame(
            position=self.transform_point(child.position),
            rotation=turns[0] + turns[1] if self.dim == 2 else quat_multiply(*turns),
            scale=self.scale * child.scale,
        )

    def __repr__(self) -> str:
        return (
            f"Frame(position={self.position!r}, rotation={self.rotation!r}, scale={self.scale!r})"
        )


def _part(name: str, hint: Any, given: Any) -> Any:
    """A symbolic value, a float, or a read-only copy of an array."""
    if is_symbolic(given):
        return as_value(given)
    array = read_argument("Frame", name, hint, given)[0]
    copy = np.array(array, np.float32 if array.dtype == np.float32 else float)
    copy.flags.writeable = False
    return copy if copy.ndim else float(copy)
