"""`Frame`: a local space, placed in its parent by a position, a rotation and a uniform scale."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..backends.arguments import read_argument
from ..backends.runner import Backend
from ..backends.single.vector import Vector, with_swizzles
from ..formula import function
from ..lang.aliases import FloatLike, VectorLike
from ..lang.hints import Float, Floats, Mat, Vec, Vec2, Vec3, Vec4
from ..lang.inputs import Params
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
    """A point of the parent's space in local space. With scale 0 the result is the origin."""
    return safe_divide((p - position) @ axes, scale)


@function
def inverse_transform_direction(axes: Mat, v: Vec) -> Vec:
    """A direction of the parent's space in local space."""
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
    """An immutable position, rotation and uniform scale, or a batch of them.

    Each may be symbolic. `rotation` is an angle in 2D and a quaternion in 3D. The dimension comes
    from `position`, else from `dim`, else from `rotation`, and is otherwise 3. The transforms take
    `backend=`, `params=` and `time=` as any formula does.
    """

    __slots__ = ("__weakref__", "_dim", "_known_axes", "_position", "_rotation", "_scale")

    _known_axes: Mat

    def __init__(
        self,
        *,
        position: VectorLike | None = None,
        rotation: FloatLike | VectorLike | None = None,
        scale: FloatLike | ArrayLike = 1.0,
        dim: int | None = None,
    ) -> None:
        if position is not None:
            origin = _checked("position", {2: Vec2, 3: Vec3}.get(dim or 0, Vec), position)
            dim = len(origin) if is_symbolic(origin) else origin.shape[-1]
        self._dim = (2 if isinstance(rotation, int | float) else 3) if dim is None else dim
        if self._dim not in (2, 3):
            raise ValueError(f"Frame: position and dim must have 2 or 3 dimensions, got {dim}")
        self._position = _frozen(np.zeros(self._dim)) if position is None else origin
        self._scale = _checked("scale", Float, scale)
        if self._dim == 2:
            self._rotation = _checked("rotation", Float, 0.0 if rotation is None else rotation)
        else:
            quaternion = _checked(
                "rotation (a quaternion)", Vec4, IDENTITY if rotation is None else rotation
            )
            self._rotation = _frozen(quat_normalize(quaternion))

    @classmethod
    def look_at(cls, eye: VectorLike, target: VectorLike, *, up: VectorLike = (0, 1, 0)) -> "Frame":
        """A 3D frame at eye whose -z points at target, as a camera's does."""
        position = _checked("eye", Vec3, eye)
        return cls(
            position=position,
            rotation=look_rotation(_checked("target", Vec3, target) - position, up=up),
        )

    @property
    def dim(self) -> int:
        return self._dim

    @property
    def position(self) -> Vec:
        return self._position

    @property
    def rotation(self) -> Floats:
        return self._rotation

    @property
    def scale(self) -> Float:
        return self._scale

    @property
    def _axes(self) -> Mat:
        try:
            return self._known_axes
        except AttributeError:
            self._known_axes = (rotation_2d if self.dim == 2 else quat_to_matrix)(self.rotation)
            return self._known_axes

    @property
    def matrix(self) -> Mat:
        """The homogeneous matrix, for column vectors: 3 by 3 in 2D, and 4 by 4 in 3D."""
        return frame_matrix(self._position, self._axes, self._scale)

    def transform_point(
        self,
        p: VectorLike,
        *,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Vec:
        """A local point in the parent's space: scaled, rotated, then moved."""
        return transform_point(
            self._position, self._axes, self._scale, p, backend=backend, params=params, time=time
        )

    def transform_direction(
        self,
        v: VectorLike,
        *,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Vec:
        """A local direction in the parent's space. It is rotated, but not scaled."""
        return transform_direction(self._axes, v, backend=backend, params=params, time=time)

    def inverse_transform_point(
        self,
        p: VectorLike,
        *,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Vec:
        """A point of the parent's space in local space. With scale 0 the result is the origin."""
        return inverse_transform_point(
            self._position, self._axes, self._scale, p, backend=backend, params=params, time=time
        )

    def inverse_transform_direction(
        self,
        v: VectorLike,
        *,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Vec:
        """A direction of the parent's space in local space. It is rotated, but not scaled."""
        return inverse_transform_direction(self._axes, v, backend=backend, params=params, time=time)

    def transform_normal(
        self,
        normal: VectorLike,
        *,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Vec:
        """A local normal in the parent's space, at length 1. A negative scale flips it."""
        return transform_normal(
            self._axes, self._scale, normal, backend=backend, params=params, time=time
        )

    def inverse_transform_normal(
        self,
        normal: VectorLike,
        *,
        backend: Backend | None = None,
        params: Params | None = None,
        time: float | None = None,
    ) -> Vec:
        """A normal of the parent's space in local space, at length 1."""
        return transform_normal(
            transpose(self._axes), self._scale, normal, backend=backend, params=params, time=time
        )

    def inverse(self) -> "Frame":
        """The frame that undoes this one. Scale 0 stays 0."""
        return self._with_parts(
            self.inverse_transform_point((0,) * self._dim),
            -self._rotation if self._dim == 2 else quat_inverse(self._rotation),
            safe_divide(1, self._scale),
        )

    def __matmul__(self, child: "Frame") -> "Frame":
        """The child's placement in this frame's parent."""
        if not isinstance(child, Frame):
            return NotImplemented
        if child.dim != self.dim:
            raise ValueError(
                f"a {self.dim}D frame needs a {self.dim}D child, got a {child.dim}D one"
            )
        first, second = child._rotation, self._rotation
        return self._with_parts(
            self.transform_point(child._position),
            second + first if self._dim == 2 else quat_normalize(quat_multiply(second, first)),
            self._scale * child._scale,
        )

    def _with_parts(self, position: Vec, rotation: Floats, scale: Float) -> "Frame":
        """A frame of this dimension, from fresh results that need neither a check nor a copy."""
        frame = Frame.__new__(Frame)
        frame._dim, frame._position = self._dim, _frozen(position)
        frame._rotation, frame._scale = _frozen(rotation), _frozen(scale)
        return frame

    def __repr__(self) -> str:
        return (
            f"Frame(position={self.position!r}, rotation={self.rotation!r}, scale={self.scale!r})"
        )


def _checked(name: str, hint: Any, given: VectorLike | ArrayLike) -> Any:
    """A validated argument: a symbolic value, a float, or a read-only copy of an array."""
    if type(given) is float and hint is Float:
        return given
    if is_symbolic(given):
        return as_value(given)
    array = read_argument("Frame", name, hint, given)[0]
    copy = np.array(array, np.float32 if array.dtype == np.float32 else float)
    return _frozen(copy) if copy.ndim else float(copy)


def _frozen(part: Any) -> Any:
    """A part that nothing else refers to, made read-only if it is an array."""
    if not isinstance(part, np.ndarray):
        return part
    part.setflags(write=False)
    return part if isinstance(part, Vector) else with_swizzles(part)
