"""View and projection matrices, and maps between the world and the screen.

Clip space is OpenGL's: -1 to 1 on every axis. Pixels count from the top left corner.
"""

from typing import NamedTuple

from ..formula import function
from ..lang.hints import Bool, Float, Mat4, Size2, Vec, Vec2, Vec3
from .construct import mat4, vec2, vec3, vec4
from .elementary import cos, safe_divide, sin, where
from .matrices import affine_matrix, inverse, matrix_transform_point, scale_matrix
from .rotations import look_axes
from .vectors import dot, normalize


class Ray(NamedTuple):
    origin: Vec3
    direction: Vec3


class ScreenPoint(NamedTuple):
    pixel: Vec2
    depth: Float  # 0 at the near plane and 1 at the far one
    in_front: Bool


class PlaneHit(NamedTuple):
    hit: Bool
    point: Vec


@function
def look_at(eye: Vec3, target: Vec3, *, up: Vec3 = (0, 1, 0)) -> Mat4:
    """The view matrix, from the world to a camera that looks along its -z. See `look_axes`."""
    axes = look_axes(target - eye, up=up)
    return affine_matrix(axes.T, -eye @ axes)


@function
def perspective(fov: Float, aspect: Float, near: Float, far: Float) -> Mat4:
    """The projection for a vertical field of view. An axis with no extent collapses to 0."""
    zoom = safe_divide(cos(fov / 2), sin(fov / 2))
    per_depth = safe_divide(1, near - far)
    x, y = vec4(safe_divide(zoom, aspect), 0, 0, 0), vec4(0, zoom, 0, 0)
    return mat4(
        x, y, vec4(0, 0, (near + far) * per_depth, -1), vec4(0, 0, 2 * near * far * per_depth, 0)
    )


@function
def orthographic(
    left: Float, right: Float, bottom: Float, top: Float, near: Float, far: Float
) -> Mat4:
    """The projection of a box in front of the camera. An axis with no extent collapses to 0."""
    lo, hi = vec3(left, bottom, -near), vec3(right, top, -far)
    per_size = safe_divide(1, hi - lo)
    return affine_matrix(scale_matrix(2 * per_size), -(lo + hi) * per_size)


@function
def world_to_screen(p: Vec3, view_projection: Mat4, size: Size2) -> ScreenPoint:
    """The pixel and depth at which a point appears.

    A point in the plane of the eye gives the screen's centre, with in_front false.
    """
    clip = view_projection @ vec4(p, 1)
    unit = safe_divide(clip.xyz, clip.w) * (0.5, -0.5, 0.5) + 0.5
    return ScreenPoint(unit.xy * size, unit.z, clip.w > 0)


@function
def screen_to_ray(pixel: Vec2, view_projection: Mat4, size: Size2) -> Ray:
    """The ray through a pixel, from the near plane. A singular matrix gives a zero ray."""
    clip = (2 * safe_divide(pixel, size) - 1) * vec2(1, -1)
    undo = inverse(view_projection)
    origin = matrix_transform_point(undo, vec3(clip, -1))
    deeper = undo[:, 2]  # how the point changes with depth: right even if far is infinite
    return Ray(origin, normalize(deeper.xyz - origin * deeper.w))


@function
def intersect_plane(origin: Vec, direction: Vec, point: Vec, normal: Vec) -> PlaneHit:
    """Where a ray meets a plane.

    A ray that is parallel to the plane or points away from it misses, and gives its own origin.
    """
    approach = dot(direction, normal)
    along = safe_divide(dot(point - origin, normal), approach)
    hit = (approach != 0) & (along >= 0)
    return PlaneHit(hit, origin + direction * where(hit, along, 0))


@function
def screen_to_plane(
    pixel: Vec2, view_projection: Mat4, size: Size2, point: Vec3, normal: Vec3
) -> PlaneHit:
    """The point of a plane that lies under a pixel. See `intersect_plane`."""
    return intersect_plane(*screen_to_ray(pixel, view_projection, size), point, normal)
