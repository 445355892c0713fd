"""`Camera`: where a picture is taken from, how it frames a scene, and how the mouse moves it."""

import math
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from ..fields.box import Vector
from ..math.rotations import look_axes, rotation_3d
from ..math.vectors import normalize

_FILL = 0.84  # how much of the picture a framed scene takes up
_STEEPEST = math.radians(89)


@dataclass(frozen=True, eq=False)
class Camera:
    """Looks from `eye` to `target`, with the vertical field of view `fov`, in radians.

    Without an `eye` it frames the scene, from the side that `direction` points to; `height` then
    sets how much it sees at the target, from bottom to top. An orthographic camera sees at every
    depth what it sees at the target. For a 2D scene, give `target` and `height`.
    """

    eye: Any = None
    target: Any = None
    _: KW_ONLY
    fov: float = math.radians(30)
    up: Any = (0, 1, 0)
    orthographic: bool = False
    direction: Any = (0.6, 0.5, 1)
    height: float | None = None

    def __post_init__(self) -> None:
        if self.eye is not None and self.target is None:
            object.__setattr__(self, "target", (0, 0, 0))
        for name in ("eye", "target", "up", "direction"):
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, _vector(name, given))
        if not 0 < self.fov < math.pi:
            raise ValueError(
                f"Camera: fov must be above 0 and below pi, in radians, got {self.fov}"
            )
        if self.height is not None and not (0 < self.height < math.inf and self.eye is None):
            raise ValueError(
                f"Camera: height must be above 0, and comes without an eye, got {self.height}"
            )
        if not (self.direction if self.eye is None else self.eye - self.target).any():
            raise ValueError("Camera: eye and target must differ, and direction must not be zero")

    @property
    def distance(self) -> float:
        return math.dist(self.eye, self.target)

    @property
    def half_height(self) -> float:
        """Half of what it sees at the target, from bottom to top."""
        return self.distance * math.tan(self.fov / 2)

    @property
    def axes(self) -> Vector:
        """Rows that point right, up and back."""
        return look_axes(
            -self.direction if self.eye is None else self.target - self.eye, up=self.up
        ).T

    def framing(self, outline: Vector, aspect: float, fill: float = _FILL) -> "Camera":
        """With an eye and a target that show all of these 3D points, unless it has an eye."""
        if self.eye is not None:
            return self
        axes, slope = self.axes, math.tan(self.fov / 2)
        local = outline @ axes.T
        middle = (
            (local.min(axis=0) + local.max(axis=0)) / 2
            if self.target is None
            else axes @ self.target
        )
        slopes = np.array([aspect, 1]) * slope * fill
        sideways, depth = np.hsplit(local - middle, [2])
        nearness = 0 if self.orthographic else depth * slopes
        ahead, behind = (sideways + nearness).max(axis=0), (nearness - sideways).max(axis=0)
        # Near parts look larger.
        shift = (ahead - behind) / 2 if self.target is None else np.zeros(2)
        middle[:2] += shift
        distance = (np.maximum(ahead - shift, behind + shift) / slopes).max()
        if self.height is not None:
            distance = self.height / 2 / slope
        target = middle @ axes
        return replace(self, eye=target + axes[2] * (distance or 1), target=target, height=None)

    def _half_height_at(self, point: Vector) -> float:
        depth = self.distance if self.orthographic else (self.eye - point) @ self.axes[2]
        return depth * math.tan(self.fov / 2)

    def project(self, point: Any) -> Vector | None:
        """Where a point lies in a picture whose height spans -1 to 1; None if behind the eye."""
        point = _vector("point", point)
        half = self._half_height_at(point)
        return self.axes[:2] @ (point - self.eye) / half if half > 0 else None

    def unproject(self, place: Any, like: Any) -> Vector:
        """The point at this place in the picture that is as deep as the point `like`."""
        point, (right, up, back) = _vector("point", like), self.axes
        across = (right * place[0] + up * place[1]) * self._half_height_at(point)
        return self.eye + across + back * ((point - self.eye) @ back)

    def orbited(self, right: float, up: float) -> "Camera":
        """Swung around the target by these angles. It stops short of the poles."""
        offset = self.eye - self.target
        pitch = math.asin(np.clip(normalize(offset) @ normalize(self.up), -1, 1))
        rise = np.clip(pitch + up, -_STEEPEST, _STEEPEST) - pitch
        turn = rotation_3d(self.up, right) @ rotation_3d(self.axes[0], -rise)
        return replace(self, eye=self.target + turn @ offset)

    def panned(self, right: float, up: float) -> "Camera":
        """Slid sideways, by multiples of half the picture's height."""
        shift = np.array([right, up, 0]) @ self.axes * self.half_height
        return replace(self, eye=self.eye + shift, target=self.target + shift)

    def zoomed(self, factor: float, toward: tuple[float, float] = (0, 0)) -> "Camera":
        """Nearer by a factor. The point `toward`, in the units of `panned`, stays in its place."""
        limit = 1e-6 * max(abs(self.target).max(), 1e-6)  # where float32 has no digits left
        factor = self.distance / np.clip(self.distance / factor, limit, 1e9)
        moved = self.panned(*np.multiply(toward, 1 - 1 / factor))
        return replace(moved, eye=moved.target + (moved.eye - moved.target) / factor)


def _vector(name: str, given: Any) -> Vector:
    vector = np.array(given, float)
    if vector.shape not in ((2,), (3,)) or not np.isfinite(vector).all():
        raise ValueError(f"Camera: {name} must be 2 or 3 finite numbers, got {given!r}")
    return np.append(vector, [0] * (3 - len(vector)))
