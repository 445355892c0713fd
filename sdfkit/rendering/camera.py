"""`Camera`: where a picture is taken from, how it frames a scene, and how the mouse moves it."""

import math
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..lang.aliases import FloatArray
from ..math.rotations import look_axes, rotation_3d
from ..math.vectors import normalize
from ..support.read_only import read_only

# From the centre of the picture, with y up. The picture's height spans -1 to 1.
ScreenPosition: TypeAlias = tuple[float, float]

# As in typeshed: `X | MaybeNone` may be None, but spares a check to code that knows it is not.
MaybeNone: TypeAlias = Any

_DEFAULT_FOV = math.radians(30)
_DEFAULT_FILL = 0.84  # the share of the picture's width or height that a framed scene takes up
_MAX_PITCH = math.radians(89)  # at the poles, `up` would no longer tell left from right


@dataclass(frozen=True, eq=False, init=False)
class Camera:
    """Looks from `eye` to `target`, with the vertical field of view `fov`, in radians.

    Without an `eye` it frames the scene, from the side that `direction` points to; `height` then
    sets how much it sees at the target, from bottom to top. An orthographic camera sees at every
    depth what it sees at the target. For a 2D scene, give `target` and `height`.
    """

    eye: FloatArray | MaybeNone  # `framing` fills in the eye and the target
    target: FloatArray | MaybeNone
    fov: float
    up: FloatArray
    orthographic: bool
    direction: FloatArray
    height: float | None

    def __init__(
        self,
        eye: ArrayLike | None = None,
        target: ArrayLike | None = None,
        *,
        fov: float = _DEFAULT_FOV,
        up: ArrayLike = (0, 1, 0),
        orthographic: bool = False,
        direction: ArrayLike = (0.6, 0.5, 1),
        height: float | None = None,
    ) -> None:
        if eye is not None and target is None:
            target = (0, 0, 0)
        vars(self).update(  # a frozen dataclass refuses plain assignment
            eye=None if eye is None else _as_vec3("eye", eye),
            target=None if target is None else _as_vec3("target", target),
            fov=fov,
            up=_as_vec3("up", up),
            orthographic=orthographic,
            direction=_as_vec3("direction", direction),
            height=height,
        )
        if not 0 < fov < math.pi:
            raise ValueError(f"Camera: fov must be above 0 and below pi, in radians, got {fov}")
        if height is not None and not (0 < height < math.inf and eye is None):
            raise ValueError(
                f"Camera: height must be above 0, and comes without an eye, got {height}"
            )
        if not self._forward.any():
            raise ValueError("Camera: eye and target must differ, and direction must not be zero")

    @property
    def _forward(self) -> FloatArray:
        return -self.direction if self.eye is None else self.target - self.eye

    @property
    def distance(self) -> float:
        """From the eye to the target."""
        return math.dist(self.eye, self.target)

    @property
    def half_height(self) -> float:
        """Half of the height that the camera sees at the target."""
        return self.distance * math.tan(self.fov / 2)

    @property
    def axes(self) -> FloatArray:
        """The unit vectors that point right, up and back, as rows."""
        return look_axes(self._forward, up=self.up).T

    def framing(self, points: FloatArray, aspect: float, fill: float = _DEFAULT_FILL) -> "Camera":
        """A camera that shows all of these 3D points. One that has an eye is returned as it is.

        Each of the frustum's four side planes is moved in until it touches a point, and the eye
        goes where the wider pair meets. `aspect` is the picture's width over its height.
        """
        if self.eye is not None:
            return self
        axes, slope = self.axes, math.tan(self.fov / 2)
        local = points @ axes.T
        if self.target is None:
            center = (local.min(axis=0) + local.max(axis=0)) / 2
        else:
            center = axes @ self.target
        slopes = np.array([aspect, 1]) * slope * fill
        sideways, toward_eye = np.hsplit(local - center, [2])
        perspective = 0 if self.orthographic else toward_eye * slopes  # near points look larger
        upper, lower = (sideways + perspective).max(axis=0), (perspective - sideways).max(axis=0)
        shift = (upper - lower) / 2 if self.target is None else np.zeros(2)
        center[:2] += shift
        distance = (np.maximum(upper - shift, lower + shift) / slopes).max()
        if self.height is not None:
            distance = self.height / 2 / slope
        target = center @ axes
        return replace(self, eye=target + axes[2] * (distance or 1), target=target, height=None)

    def _half_height_at(self, point: FloatArray) -> float:
        depth = self.distance if self.orthographic else (self.eye - point) @ self.axes[2]
        return depth * math.tan(self.fov / 2)

    def project(self, point: ArrayLike) -> FloatArray | None:
        """Where a point lies in a picture whose height spans -1 to 1; None if behind the eye."""
        point = _as_vec3("point", point)
        half_height = self._half_height_at(point)
        return self.axes[:2] @ (point - self.eye) / half_height if half_height > 0 else None

    def unproject(self, screen: ScreenPosition, reference: ArrayLike) -> FloatArray:
        """The point that projects to `screen`, at the depth of the point `reference`."""
        point, (right, up, back) = _as_vec3("point", reference), self.axes
        sideways = (right * screen[0] + up * screen[1]) * self._half_height_at(point)
        return self.eye + sideways + back * ((point - self.eye) @ back)

    def orbited(self, right: float, up: float) -> "Camera":
        """This camera, swung around its target by these angles. It stops short of the poles."""
        offset = self.eye - self.target
        pitch = math.asin(np.clip(normalize(offset) @ normalize(self.up), -1, 1))
        rise = np.clip(pitch + up, -_MAX_PITCH, _MAX_PITCH) - pitch
        rotation = rotation_3d(self.up, right) @ rotation_3d(self.axes[0], -rise)
        return replace(self, eye=self.target + rotation @ offset)

    def panned(self, right: float, up: float) -> "Camera":
        """This camera, moved sideways by multiples of half the picture's height."""
        shift = np.array([right, up, 0]) @ self.axes * self.half_height
        return replace(self, eye=self.eye + shift, target=self.target + shift)

    def zoomed(self, factor: float, toward: ScreenPosition = (0, 0)) -> "Camera":
        """This camera, nearer by a factor. What is seen at `toward` keeps its place."""
        nearest = 1e-6 * max(abs(self.target).max(), 1e-6)  # where float32 has no digits left
        factor = self.distance / np.clip(self.distance / factor, nearest, 1e9)
        moved = self.panned(*np.multiply(toward, 1 - 1 / factor))
        return replace(moved, eye=moved.target + (moved.eye - moved.target) / factor)


def _as_vec3(name: str, given: ArrayLike) -> FloatArray:
    """A checked vector. One in 2D gets z = 0."""
    vector = np.array(given, float)
    if vector.shape not in ((2,), (3,)) or not np.isfinite(vector).all():
        raise ValueError(f"Camera: {name} must be 2 or 3 finite numbers, got {given!r}")
    return read_only(np.append(vector, [0] * (3 - len(vector))))
