# Written by `python -m tools.generate`, from the names in public.pyi.
# fmt: off
# ruff: noqa
from typing import Any

from .backends.runner import Backend
from .lang.aliases import VectorLike
from .lang.inputs import Params
from .math.curved import Tile
from .math.motion import Motion
from .math.projection import PlaneHit
from .math.projection import Ray
from .math.projection import ScreenPoint
from .math.rotations import AxisAngle
from .public import AssetError as AssetError
from .public import Body as Body
from .public import Bool as Bool
from .public import Camera as Camera
from .public import Constraint as Constraint
from .public import Contact as Contact
from .public import Count as Count
from .public import Factor as Factor
from .public import Float as Float
from .public import Floats as Floats
from .public import FormulaError as FormulaError
from .public import Frame as Frame
from .public import GLError as GLError
from .public import Grab as Grab
from .public import IVec2 as IVec2
from .public import IVec3 as IVec3
from .public import IVec4 as IVec4
from .public import Int as Int
from .public import Joint as Joint
from .public import Layer as Layer
from .public import Light as Light
from .public import Mat as Mat
from .public import Mat2 as Mat2
from .public import Mat3 as Mat3
from .public import Mat4 as Mat4
from .public import Mesh as Mesh
from .public import Param as Param
from .public import Points2 as Points2
from .public import RayHit as RayHit
from .public import Rows4 as Rows4
from .public import SavedState as SavedState
from .public import Scene as Scene
from .public import Shader as Shader
from .public import ShaderError as ShaderError
from .public import Shape as Shape
from .public import Sides as Sides
from .public import Size as Size
from .public import Size2 as Size2
from .public import Size3 as Size3
from .public import Size4 as Size4
from .public import Snapshot as Snapshot
from .public import Table as Table
from .public import Texture as Texture
from .public import UInt as UInt
from .public import UVec2 as UVec2
from .public import UVec3 as UVec3
from .public import UVec4 as UVec4
from .public import Vec as Vec
from .public import Vec2 as Vec2
from .public import Vec3 as Vec3
from .public import Vec4 as Vec4
from .public import Window as Window
from .public import World as World
from .public import animate as animate
from .public import branch as branch
from .public import collide as collide
from .public import color_gradient as color_gradient
from .public import debug as debug
from .public import deepest_point as deepest_point
from .public import difference as difference
from .public import field as field
from .public import from_mesh as from_mesh
from .public import function as function
from .public import gradient as gradient
from .public import intersection as intersection
from .public import interval as interval
from .public import load_image as load_image
from .public import load_mesh as load_mesh
from .public import load_svg as load_svg
from .public import loop as loop
from .public import mouse as mouse
from .public import polygon as polygon
from .public import push_out as push_out
from .public import raycast as raycast
from .public import render as render
from .public import resolution as resolution
from .public import rgb as rgb
from .public import show as show
from .public import sweep as sweep
from .public import text as text
from .public import thread as thread
from .public import time as time
from .public import to_fragment_shader as to_fragment_shader
from .public import to_glsl as to_glsl
from .public import to_material as to_material
from .public import to_shader as to_shader
from .public import to_shadertoy as to_shadertoy
from .public import union as union
from .public import voxels as voxels
from .public import xor as xor

def abs(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """|x|. Its slope at 0 is 1."""
def absolute(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """|x|. Its slope at 0 is 1."""
def acos(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The inverse cosine. x is clamped from -1 to 1, and at those ends the slope is 0."""
def acosh(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The inverse hyperbolic cosine. At 1 and below, the result and its slope are 0."""
def adjugate(m: Mat, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Mat:
    """The inverse times the determinant. Unlike the inverse, it always exists."""
def affine_matrix(linear: Mat3, translation: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Mat4:
    """The homogeneous matrix that applies linear, then moves by translation."""
def alpha_blend(top: Vec4, bottom: Vec4, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec4:
    """top composited over bottom, with straight alpha. Where both are clear the result is zero."""
def angle_between(a: Vec, b: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The angle from 0 to pi, accurate near both ends. With a zero vector it is 0."""
def arc(radius: Size, half_angle: Size, *, thickness: Size = 0) -> Shape:
    """The part of a circle within half_angle of +y, with round ends.

    From pi on it is the whole circle."""
def arrow(a: Vec2, b: Vec2, thickness: Size, head_size: Size) -> Shape:
    """An arrow from a to b, with a head this long and wide. A short one is all head."""
def asin(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The inverse sine. x is clamped from -1 to 1, and at those ends the slope is 0."""
def asinh(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The inverse hyperbolic sine."""
def atan(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The inverse tangent."""
def atan2(y: Floats, x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The angle of the point (x, y), above -pi and up to pi. At the origin it is 0."""
def atanh(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The inverse hyperbolic tangent. From -1 and 1 outward it stays at about -21 and 21."""
def bezier_cubic(a: Vec, b: Vec, c: Vec, d: Vec, t: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """The point at t on the Bezier curve from a to d with control points b and c.

    It extrapolates beyond 0 and 1."""
def bezier_cubic_tangent(a: Vec, b: Vec, c: Vec, d: Vec, t: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """The derivative of `bezier_cubic` by t. It is zero where the curve comes to rest."""
def bezier_quadratic(a: Vec, b: Vec, c: Vec, t: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """The point at t on the Bezier curve from a to c with control point b.

    It extrapolates beyond 0 and 1."""
def bezier_quadratic_tangent(a: Vec, b: Vec, c: Vec, t: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """The derivative of `bezier_quadratic` by t. It is zero where the curve comes to rest."""
def bowl(radius: Size, half_angle: Size, thickness: Size) -> Shape:
    """The part of a hollow ball within half_angle of -y, with a round rim.

    From pi on it is closed."""
def box(half_size: Size3, *, corner_radius: Size = 0) -> Shape:
    """A box about the origin. The corner radius is at most the smallest half size."""
def box_frame(half_size: Size3, thickness: Size) -> Shape:
    """The twelve edges of a box, as square bars inside it. Thick enough, they fill it."""
def capped_cone(bottom_radius: Size, top_radius: Size, half_height: Size) -> Shape:
    """A cone with its tip cut off. With equal radii it is a cylinder."""
def capped_torus(major_radius: Size, minor_radius: Size, half_angle: Size) -> Shape:
    """The part of a torus within half_angle of +z, with round ends.

    From pi on it is the whole torus."""
def capsule(a: Vec3, b: Vec3, radius: Size) -> Shape:
    """The segment from a to b, thickened by radius. Where a == b it is a sphere."""
def catmull_rom(before: Vec, a: Vec, b: Vec, after: Vec, t: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """The uniform Catmull-Rom spline, from a at t = 0 to b at t = 1. Points may coincide."""
def catmull_rom_tangent(before: Vec, a: Vec, b: Vec, after: Vec, t: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """The derivative of `catmull_rom` by t. It is zero where the curve comes to rest."""
def ceil(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Rounds up."""
def chamfer_min(a: Floats, b: Floats, k: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The minimum of a and b, bevelled where they are within k. With k = 0 it is min."""
def chamfered_rectangle(half_size: Size2, chamfer: Size) -> Shape:
    """A rectangle with chamfer cut from each side at the corners, up to the smaller half size."""
def circle(radius: Size) -> Shape:
    """A disc about the origin. With radius 0 it is a point."""
def circle_area(radius: Size, *, curvature: Float = 0, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A circle's area on a sphere (curvature > 0) or a hyperbolic plane (curvature < 0).

    It stays accurate for a small radius."""
def circle_circumference(radius: Size, *, curvature: Float = 0, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A circle's circumference on a sphere (curvature > 0) or a hyperbolic plane (curvature < 0).

    A radius past the far pole starts over."""
def clamp(x: Floats, low: Factor, high: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """x, limited to the range from low to high. Where low is above high the result is high."""
def clamp_length(v: Vec, max_length: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """v, shortened to max_length if it is longer. A max_length of 0 or less gives zero."""
def cone(radius: Size, half_height: Size) -> Shape:
    """A cone with its base at y = -half_height and its tip above. It may be a disc or a segment."""
def coordinates_in_basis(v: Vec, basis: Mat, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """The coordinates of v in the basis of the matrix's columns, which may be skewed.

    For a singular basis the result is zero."""
def cos(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The cosine."""
def cosh(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The hyperbolic cosine."""
def cosine_palette(t: Float, *, middle: Vec3 = (0.5, 0.5, 0.5), swing: Vec3 = (0.5, 0.5, 0.5), frequency: Vec3 = (1, 1, 1), phase: Vec3 = (0, 0.6666666666666666, 0.3333333333333333), backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """A colour with a cosine wave in each channel.

    Frequency and phase are in turns, and the defaults give a rainbow."""
def cratered_sphere(radius: Size, cut_radius: Size, offset: Size) -> Shape:
    """A ball minus another at y = offset. If all would be cut, its lowest point stays."""
def cross(a: Vec3, b: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """The right-handed cross product."""
def cross_2d(a: Vec2, b: Vec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The signed area that a and b span: positive where b lies counter-clockwise of a."""
def cut_disk(radius: Size, height: Float) -> Shape:
    """The part of a disc above this height.

    At a height of radius or more it is the topmost point."""
def cut_sphere(radius: Size, height: Float) -> Shape:
    """The part of a ball above this height.

    At a height of radius or more it is the topmost point."""
def cylinder(radius: Size, half_height: Size) -> Shape:
    """A cylinder about the y axis. With a size of 0 it is a disc or a segment."""
def damp(current: Floats, target: Floats, half_life: Factor, dt: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Moves current toward target, halving the gap every half_life at any frame rate.

    With half_life 0 the result is target."""
def damp_angle(current: Floats, target: Floats, half_life: Factor, dt: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """`damp` for angles, which turns the short way round."""
def damp_factor(half_life: Floats, dt: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The fraction of a gap that closes in dt, if it halves every half_life.

    With half_life 0 the result is 1."""
def degrees(radians: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Radians as degrees."""
def delta_angle(a: Floats, b: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The shortest turn from a to b. A half turn is +pi."""
def detach(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """x, which a derivative treats as a constant."""
def determinant(m: Mat, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The signed volume that the columns span."""
def dfdx(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The change of x from one pixel to the next on the right."""
def dfdy(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The change of x from one pixel to the next above."""
def distance(a: Vec, b: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The distance between two points."""
def distance_bands(distance: Float, spacing: Float, pixel: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """Warm inside and cool outside, with a band for each spacing and a white line at 0."""
def dodecahedron(radius: Size) -> Shape:
    """A regular dodecahedron with its corners at this radius. With radius 0 it is a point."""
def dot(a: Vec, b: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The dot product."""
def ease_in_back(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The back easing, at the start. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_bounce(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The bounce easing, at the start. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_circ(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The circ easing, at the start. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_cubic(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The cubic easing, at the start. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_elastic(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The elastic easing, at the start. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_expo(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The expo easing, at the start. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_out_back(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The back easing, at both ends. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_out_bounce(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The bounce easing, at both ends. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_out_circ(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The circ easing, at both ends. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_out_cubic(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The cubic easing, at both ends. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_out_elastic(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The elastic easing, at both ends. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_out_expo(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The expo easing, at both ends. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_out_quad(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The quad easing, at both ends. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_out_quart(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The quart easing, at both ends. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_out_quint(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The quint easing, at both ends. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_out_sine(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The sine easing, at both ends. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_quad(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The quad easing, at the start. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_quart(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The quart easing, at the start. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_quint(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The quint easing, at the start. It is 0 up to t = 0, and 1 from t = 1."""
def ease_in_sine(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The sine easing, at the start. It is 0 up to t = 0, and 1 from t = 1."""
def ease_out_back(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The back easing, at the end. It is 0 up to t = 0, and 1 from t = 1."""
def ease_out_bounce(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The bounce easing, at the end. It is 0 up to t = 0, and 1 from t = 1."""
def ease_out_circ(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The circ easing, at the end. It is 0 up to t = 0, and 1 from t = 1."""
def ease_out_cubic(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The cubic easing, at the end. It is 0 up to t = 0, and 1 from t = 1."""
def ease_out_elastic(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The elastic easing, at the end. It is 0 up to t = 0, and 1 from t = 1."""
def ease_out_expo(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The expo easing, at the end. It is 0 up to t = 0, and 1 from t = 1."""
def ease_out_quad(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The quad easing, at the end. It is 0 up to t = 0, and 1 from t = 1."""
def ease_out_quart(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The quart easing, at the end. It is 0 up to t = 0, and 1 from t = 1."""
def ease_out_quint(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The quint easing, at the end. It is 0 up to t = 0, and 1 from t = 1."""
def ease_out_sine(t: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The sine easing, at the end. It is 0 up to t = 0, and 1 from t = 1."""
def egg(radius: Size, tip_radius: Size) -> Shape:
    """Half a disc under a pointed arch with a round tip.

    With a tip_radius of radius or more it is a disc."""
def ellipse(radii: Size2) -> Shape:
    """An ellipse with these semi-axes. With one of them 0 it is a segment."""
def ellipsoid(radii: Size3) -> Shape:
    """An ellipsoid with these semi-axes. With one of them 0 it is flat."""
def equilateral_triangle(radius: Size) -> Shape:
    """An equilateral triangle with its corners at this radius. With radius 0 it is a point."""
def euler_step(position: Floats, velocity: Floats, acceleration: Floats, dt: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Motion:
    """One step of explicit Euler, which moves with the old velocity. It gains energy."""
def exp(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """e to the power x."""
def exp2(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """2 to the power x."""
def exp_lerp(a: Floats, b: Floats, t: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Blends from a to b by equal ratios, as for zoom or pitch.

    Unless a and b have the same sign, it gives `lerp`. It stops growing at a ratio of e**60."""
def facet(a: Vec3, b: Vec3, c: Vec3, *, thickness: Size = 0) -> Shape:
    """A triangle in space, with a round rim. With its corners in line it is a capsule."""
def fbm(p: Vec, *, octaves: Count = 5, lacunarity: Float = 2, gain: Float = 0.5, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """Fractal Brownian motion from -1 to 1: a sum of at most 32 octaves of gradient noise.

    Each octave multiplies the frequency by lacunarity, and the amplitude by gain."""
def floor(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Rounds down."""
def flower(radius: Size, petals: Sides) -> Shape:
    """A regular polygon with half a disc on each side, reaching to radius. One petal points up."""
def fract(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """x - floor(x)."""
def from_polar(polar: Vec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec2:
    """The point at (radius, angle from +x)."""
def from_spherical(spherical: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """The point at (radius, angle down from +y, azimuth from +z toward +x)."""
def fwidth(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """abs(dfdx(x)) + abs(dfdy(x)): the range of x within one pixel."""
def gear(radius: Size, tooth_depth: Size, teeth: Sides) -> Shape:
    """A cog with straight flanks. The depth of its teeth is at most the radius."""
def gradient_noise(p: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """Smooth noise from -1 to 1, after Perlin.

    At each integer lattice point it is 0, with a random gradient."""
def gyroid(period: Size, thickness: Size) -> Shape:
    """An endless wall along the gyroid, at least this thick. With period 0 it fills all space."""
def half_plane(*, normal: Vec2 = (0, 1), offset: Float = 0) -> Shape:
    """Everything behind a line that is offset from the origin along normal. A zero normal is +y."""
def half_plane_to_poincare(p: Vec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec2:
    """A point of the upper half plane in the Poincare disk. The lower half counts as the upper."""
def hash_2d(cell: IVec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> UInt:
    """32 pseudorandom bits for a cell of a 2D grid."""
def hash_3d(cell: IVec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> UInt:
    """32 pseudorandom bits for a cell of a 3D grid."""
def hash_to_float(bits: UInt, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A number from 0 up to 1, from the top 24 bits. It is exact in float32."""
def hash_uint(x: UInt, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> UInt:
    """Scrambles 32 bits, one to one, with Chris Wellons's lowbias32 constants."""
def heart(size: Size) -> Shape:
    """A heart made of a tilted square and two lobes, with its tip at y = -size.

    With size 0 it is a point."""
def hermite(a: Vec, a_velocity: Vec, b: Vec, b_velocity: Vec, t: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """The point at t on the cubic that leaves a and reaches b with these velocities."""
def hexagon(radius: Size) -> Shape:
    """A regular hexagon with its corners at this radius. With radius 0 it is a point."""
def hexagonal_prism(radius: Size, half_height: Size) -> Shape:
    """A `prism` with six sides. It may be flat, or a segment."""
def hexagram(radius: Size) -> Shape:
    """The star that two triangles make. With radius 0 it is a point."""
def horseshoe(radius: Size, depth: Size, thickness: Size) -> Shape:
    """Half a ring on legs that reach down to y = -depth. The thickness stops where they touch."""
def hsv_to_rgb(hsv: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """The colour with this hue in turns, saturation and value. The hue wraps around."""
def hyperbolic_distance(a: Vec2, b: Vec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The hyperbolic distance between two points of the Poincare disk."""
def hyperbolic_geodesic(a: Vec2, b: Vec2, t: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec2:
    """The point a fraction t along the geodesic from a to b. Where a == b the result is a."""
def hyperbolic_tiling(point: Vec2, p: Sides, q: Sides, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Tile:
    """Folds a point into the central tile of the {p, q} tiling: p-gons, q at each corner.

    Where (p - 2)(q - 2) is 4 or less there is no such tiling, and the whole disk is one tile."""
def hyperbolic_triangle_area(a: Vec2, b: Vec2, c: Vec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The area of a hyperbolic triangle, which is below pi. Where corners coincide it is 0."""
def hyperboloid_to_poincare(p: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec2:
    """A point of the hyperboloid in the Poincare disk. The lower sheet counts as the upper one."""
def icosahedron(radius: Size) -> Shape:
    """A regular icosahedron with its corners at this radius. With radius 0 it is a point."""
def infinite_cylinder(radius: Size) -> Shape:
    """An endless cylinder about the y axis. With radius 0 it is that axis."""
def intersect_plane(origin: Vec, direction: Vec, point: Vec, normal: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> PlaneHit:
    """Where a ray meets a plane.

    A ray that is parallel to the plane or points away from it misses, and gives its own origin."""
def inverse(m: Mat, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Mat:
    """The inverse of m. For a singular m the result is the zero matrix."""
def inverse_exp_lerp(a: Factor, b: Factor, value: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The t at which `exp_lerp(a, b, t)` gives value.

    Unless all three have the same sign, it gives `inverse_lerp`."""
def inverse_lerp(a: Factor, b: Factor, value: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The t at which `lerp(a, b, t)` gives value. Where a == b the result is 0."""
def inverse_lerp_clamped(a: Factor, b: Factor, value: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """`inverse_lerp`, clamped from 0 to 1."""
def isosceles_triangle(half_width: Size, half_height: Size) -> Shape:
    """A triangle with its base at y = -half_height and its tip above.

    With a size of 0 it is a segment."""
def ivec2(*parts: VectorLike) -> Any:
    """The ivec2 made of these scalars and shorter vectors. One scalar fills it."""
def ivec3(*parts: VectorLike) -> Any:
    """The ivec3 made of these scalars and shorter vectors. One scalar fills it."""
def ivec4(*parts: VectorLike) -> Any:
    """The ivec4 made of these scalars and shorter vectors. One scalar fills it."""
def klein_to_poincare(p: Vec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec2:
    """A point of the Klein disk in the Poincare disk. One beyond the rim counts as on it."""
def length(v: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The Euclidean length. At the zero vector its gradient is zero."""
def lerp(a: Floats, b: Floats, t: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Blends linearly from a, exactly at t = 0, to b, exactly at t = 1, and extrapolates."""
def lerp_angle(a: Floats, b: Floats, t: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Turns from a toward b the short way, not wrapped. A half turn goes counter-clockwise."""
def lerp_clamped(a: Floats, b: Floats, t: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """`lerp` with t clamped from 0 to 1."""
def lerp_oklab(a: Vec3, b: Vec3, t: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """Blends two sRGB colours in OKLab. t and the result are clamped from 0 to 1."""
def linear_to_srgb(color: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Encodes linear light as sRGB. Below 0 the curve continues as a straight line."""
def link(major_radius: Size, minor_radius: Size, half_length: Size) -> Shape:
    """A chain's link: an upright torus, elongated along y. With half_length 0 it is round."""
def log(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The natural logarithm. At 0 and below it is -750, lower than that of any positive float."""
def log2(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The logarithm to base 2.

    At 0 and below it is -1500, lower than that of any positive float."""
def look_at(eye: Vec3, target: Vec3, *, up: Vec3 = (0, 1, 0), backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Mat4:
    """The view matrix, from the world to a camera that looks along its -z. See `look_axes`."""
def look_axes(forward: Vec3, *, up: Vec3 = (0, 1, 0), backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Mat3:
    """The rotation that points -z along forward, with +y toward up.

    A zero forward is -z. Where forward lies along up, +x stays as near to +x as it can."""
def look_rotation(forward: Vec3, *, up: Vec3 = (0, 1, 0), backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec4:
    """`look_axes`, as a quaternion."""
def luminance(color: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The relative luminance of an sRGB colour, from 0 to 1."""
def mandelbulb(*, exponent: Float = 8, iterations: Count = 8) -> Shape:
    """White and Nylander's fractal.

    The exponent is clamped from 2 to 16, and the iterations to 20."""
def mat2(*columns: VectorLike) -> Any:
    """A matrix from its 2 columns, or its 4 numbers column by column."""
def mat3(*columns: VectorLike) -> Any:
    """A matrix from its 3 columns, or its 9 numbers column by column."""
def mat4(*columns: VectorLike) -> Any:
    """A matrix from its 4 columns, or its 16 numbers column by column."""
def matrix_transform_direction(m: Mat4, v: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """Transforms a vector by a homogeneous matrix, without its translation."""
def matrix_transform_normal(m: Mat4, normal: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """The unit normal of a surface that m has transformed, also under stretching and mirroring.

    It is zero for a zero normal, or if m collapses the surface."""
def matrix_transform_point(m: Mat4, p: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """Transforms a point by a homogeneous matrix, and divides by w.

    Where w is 0 the result is zero."""
def max(a: Floats, b: Floats, *more: Floats, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The largest of two or more values, for each component."""
def max_component(v: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The largest component."""
def maximum(a: Floats, b: Floats, *more: Floats, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The largest of two or more values, for each component."""
def menger_sponge(half_size: Size, *, levels: Count = 3) -> Shape:
    """A cube with square tunnels, for at most 12 levels. With half_size 0 it is a point."""
def min(a: Floats, b: Floats, *more: Floats, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The smallest of two or more values, for each component."""
def min_component(v: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The smallest component."""
def minimum(a: Floats, b: Floats, *more: Floats, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The smallest of two or more values, for each component."""
def mod(x: Floats, y: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """x - y * (x // y): the remainder of x / y, with the sign of y. Where y is 0 it is x."""
def moon(radius: Size, cut_radius: Size, offset: Size) -> Shape:
    """A disc minus another at x = offset. If all would be cut, its leftmost point stays."""
def move_point_towards(current: Vec, target: Vec, max_distance: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """Moves current straight toward target by at most max_distance.

    It lands on target exactly, and a negative distance counts as 0."""
def move_towards(current: Floats, target: Floats, max_step: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Moves each component of current toward target by at most max_step.

    It lands on target exactly, and a negative step counts as 0."""
def nearest_on_bezier(p: Vec2, a: Vec2, b: Vec2, c: Vec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The t of the point on a quadratic Bezier curve that is nearest to p."""
def normalize(v: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """v at length 1. The zero vector stays zero."""
def normalize_or(v: Vec, fallback: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """v at length 1, or fallback where v is the zero vector."""
def octagon(radius: Size) -> Shape:
    """A regular octagon with its corners at this radius. With radius 0 it is a point."""
def octahedron(radius: Size) -> Shape:
    """A regular octahedron with its corners on the axes, at this radius.

    With radius 0 it is a point."""
def oklab_to_rgb(lab: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """An OKLab colour in sRGB. A colour out of gamut has channels outside 0 to 1."""
def oriented_cylinder(a: Vec3, b: Vec3, radius: Size) -> Shape:
    """A cylinder from a to b. Where a == b it is a disc that faces +y."""
def oriented_rectangle(a: Vec2, b: Vec2, thickness: Size) -> Shape:
    """A rectangle from a to b, of this full width. Where a == b its axis is +x."""
def orthographic(left: Float, right: Float, bottom: Float, top: Float, near: Float, far: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Mat4:
    """The projection of a box in front of the camera. An axis with no extent collapses to 0."""
def orthonormal_basis(direction: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Mat3:
    """A right-handed basis whose third column lies along direction. Zero gives the identity."""
def outline(edges: Rows4) -> Shape:
    """Closed loops, filled by the even-odd rule, from rows of (x0, y0, x1, y1) in any order."""
def ovoid(radius: Size, tip_radius: Size) -> Shape:
    """An `egg`, revolved about y. With a tip_radius of radius or more it is a ball."""
def parabola(half_width: Size, height: Size) -> Shape:
    """The area under a parabola that stands on the x axis. With a size of 0 it is a segment."""
def parallelogram(half_size: Size2, skew: Float) -> Shape:
    """A rectangle whose top is moved right by skew, and its bottom left. It may be flat."""
def pentagon(radius: Size) -> Shape:
    """A regular pentagon with its corners at this radius. With radius 0 it is a point."""
def pentagram(radius: Size) -> Shape:
    """The five-pointed star whose edges line up. With radius 0 it is a point."""
def perpendicular(v: Vec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec2:
    """v, turned a quarter counter-clockwise."""
def perspective(fov: Float, aspect: Float, near: Float, far: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Mat4:
    """The projection for a vertical field of view. An axis with no extent collapses to 0."""
def pie(radius: Size, half_angle: Size) -> Shape:
    """The part of a disc within half_angle of +y. At 0 it is a segment, and from pi on a disc."""
def ping_pong(x: Floats, length: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """A triangle wave in x, which rises from 0 to length and back. With length 0 it is 0."""
def plane(*, normal: Vec3 = (0, 1, 0), offset: Float = 0) -> Shape:
    """Everything behind a plane that is offset from the origin along normal.

    A zero normal is +y."""
def plus(half_size: Size, thickness: Size) -> Shape:
    """A cross of two bars of this full width. At its thickest it is a square."""
def poincare_to_half_plane(p: Vec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec2:
    """A point of the Poincare disk in the upper half plane. The centre goes to (0, 1)."""
def poincare_to_hyperboloid(p: Vec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """A point of the Poincare disk on the hyperboloid z * z - x * x - y * y = 1."""
def poincare_to_klein(p: Vec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec2:
    """A point of the Poincare disk in the Klein disk, where geodesics are straight."""
def poincare_translate(p: Vec2, offset: Vec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec2:
    """Moves p by the hyperbolic translation that takes the disk's centre to offset.

    It preserves distances, and -offset undoes it."""
def polyline(vertices: Points2, *, thickness: Size = 0) -> Shape:
    """An open chain of segments with round joints. Vertices may repeat."""
def pow(x: Floats, y: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """x to the power y. A negative x counts as 0 unless y is whole. 0 to the power 0 is 1."""
def power(x: Floats, y: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """x to the power y. A negative x counts as 0 unless y is whole. 0 to the power 0 is 1."""
def prism(radius: Size, half_height: Size, sides: Sides) -> Shape:
    """A regular polygon extruded along y, with a corner at +z. It may be flat, or a segment."""
def project(v: Vec, onto: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """The component of v parallel to onto. For a zero onto the result is zero."""
def project_on_line(p: Vec, a: Vec, b: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """The point nearest to p on the line through a and b. Where a == b the result is a."""
def project_on_plane(p: Vec, point: Vec, normal: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """The point nearest to p on the plane through point. With a zero normal the result is p."""
def project_on_segment(p: Vec, a: Vec, b: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """The point nearest to p on the segment from a to b. Where a == b the result is a."""
def projection_factor(v: Vec, onto: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The t for which t * onto is nearest to v. For a zero onto the result is 0."""
def pyramid(half_width: Size, half_height: Size) -> Shape:
    """A pyramid on a square base at y = -half_height.

    With a size of 0 it is a square or a segment."""
def quadratic_bezier(a: Vec2, b: Vec2, c: Vec2, *, thickness: Size = 0) -> Shape:
    """The Bezier curve from a to c with control point b. The points may be in line, or coincide."""
def quat_angle(a: Vec4, b: Vec4, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The angle of the shortest turn from one rotation to the other."""
def quat_between(a: Vec3, b: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec4:
    """The shortest turn from a to b: a half turn if they are opposite, and none if one is zero."""
def quat_from_axis_angle(axis: Vec3, angle: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec4:
    """The turn by angle, counter-clockwise seen from the tip of axis. A zero axis gives no turn."""
def quat_from_euler(angles: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec4:
    """The rotation by Euler angles about the fixed x, then y, then z axis: SciPy's "xyz"."""
def quat_from_matrix(m: Mat3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec4:
    """The quaternion of a rotation matrix. The zero matrix gives no rotation."""
def quat_from_yaw_pitch_roll(angles: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec4:
    """Yaw about y, then pitch about the new x, then roll about the new z: SciPy's "YXZ"."""
def quat_inverse(q: Vec4, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec4:
    """The opposite rotation, at length 1."""
def quat_multiply(second: Vec4, first: Vec4, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec4:
    """The Hamilton product: the rotation that does first, then second."""
def quat_normalize(q: Vec4, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec4:
    """q at length 1. The zero quaternion gives (0, 0, 0, 1)."""
def quat_rotate(q: Vec4, v: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """v, turned by q."""
def quat_to_axis_angle(q: Vec4, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> AxisAngle:
    """The unit axis, and the angle from 0 to pi. With no turn the axis is +y."""
def quat_to_euler(q: Vec4, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """The angles for `quat_from_euler`, with y within a quarter turn. In gimbal lock, z is 0."""
def quat_to_matrix(q: Vec4, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Mat3:
    """The rotation matrix of a quaternion."""
def quat_to_yaw_pitch_roll(q: Vec4, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """The angles for `quat_from_yaw_pitch_roll`. Looking straight up or down, yaw is 0."""
def radians(degrees: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Degrees as radians."""
def rectangle(half_size: Size2, *, center: Vec2 = (0, 0), angle: Float = 0, corner_radius: Size = 0) -> Shape:
    """A rectangle, turned about its centre. The corner radius is at most the smaller half size."""
def reflect(v: Vec, normal: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """v, bounced off a surface. The normal may have any length; a zero one leaves v as it is."""
def refract(v: Vec, normal: Vec, eta: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """The unit direction of v after refraction at a surface, which it may meet from either side.

    eta is the index of refraction before the surface over that after it. Under total internal
    reflection, and for a zero v or normal, the result is zero."""
def regular_polygon(radius: Size, sides: Sides) -> Shape:
    """A regular polygon with its corners at this radius. With radius 0 it is a point."""
def reject(v: Vec, onto: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec:
    """The component of v perpendicular to onto. For a zero onto the result is v."""
def remap(in_min: Factor, in_max: Factor, out_min: Floats, out_max: Floats, value: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Maps value linearly from one range to another. Where in_min == in_max it gives out_min."""
def remap_clamped(in_min: Factor, in_max: Factor, out_min: Floats, out_max: Floats, value: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """`remap`, clamped between out_min and out_max. Either range may run downward."""
def rgb_to_hsv(color: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """Hue in turns, saturation and value. Grey has hue 0, and black saturation 0."""
def rgb_to_oklab(color: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """An sRGB colour in OKLab, a perceptually uniform space: lightness and two colour axes."""
def rhombus(half_size: Size2) -> Shape:
    """A diamond with its corners on the axes. With a size of 0 it is a segment."""
def ring(radius: Size, thickness: Size) -> Shape:
    """A band of this full thickness along a circle. Too thick for a hole, it is a disc."""
def ring_sector(radius: Size, half_angle: Size, thickness: Size) -> Shape:
    """The part of a ring within half_angle of +y, with flat ends.

    From pi on it is the whole ring."""
def rint(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Rounds to the nearest whole number, and halves to the even one."""
def rotate_2d(v: Vec2, angle: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec2:
    """v, turned counter-clockwise by angle."""
def rotation_2d(angle: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Mat2:
    """The matrix that turns counter-clockwise by angle."""
def rotation_3d(axis: Vec3, angle: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Mat3:
    """The matrix that turns by angle about axis. A zero axis gives the identity."""
def round(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Rounds to the nearest whole number, and halves to the even one."""
def round_cone(a: Vec3, b: Vec3, radius_a: Size, radius_b: Size) -> Shape:
    """The convex hull of two balls.

    If one ball contains the other, the shape is the larger ball."""
def rounded_cylinder(radius: Size, half_height: Size, corner_radius: Size) -> Shape:
    """A cylinder with round rims. The corner radius is at most the smaller of its sizes."""
def rounded_rectangle(half_size: Size2, corner_radii: Size4) -> Shape:
    """A rectangle with a radius for each corner, counter-clockwise from the top right.

    Each radius is at most the smaller half size."""
def safe_divide(a: Floats, b: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """a / b, or 0 where b is 0."""
def saltire(half_size: Size, *, thickness: Size = 0) -> Shape:
    """An X: the diagonals of a square, with round ends. With half_size 0 it is a disc."""
def sample_gradient(stops: Rows4, t: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """The colour at t of a gradient whose stops are rows of (r, g, b, position), in rising order.

    Beyond the ends it keeps the end colours. Two stops at one position make a hard edge."""
def saturate(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """x, clamped from 0 to 1."""
def scalar_projection(v: Vec, onto: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The signed length of v's component along onto. For a zero onto the result is 0."""
def scale_matrix(factors: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Mat3:
    """The matrix that scales each axis."""
def screen_to_plane(pixel: Vec2, view_projection: Mat4, size: Size2, point: Vec3, normal: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> PlaneHit:
    """The point of a plane that lies under a pixel. See `intersect_plane`."""
def screen_to_ray(pixel: Vec2, view_projection: Mat4, size: Size2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Ray:
    """The ray through a pixel, from the near plane. A singular matrix gives a zero ray."""
def sd_arc(p: Vec2, radius: Size, half_angle: Size, *, thickness: Size = 0, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The part of a circle within half_angle of +y, with round ends.

    From pi on it is the whole circle."""
def sd_arrow(p: Vec2, a: Vec2, b: Vec2, thickness: Size, head_size: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """An arrow from a to b, with a head this long and wide. A short one is all head."""
def sd_bowl(p: Vec3, radius: Size, half_angle: Size, thickness: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The part of a hollow ball within half_angle of -y, with a round rim.

    From pi on it is closed."""
def sd_box(p: Vec3, half_size: Size3, *, corner_radius: Size = 0, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A box about the origin. The corner radius is at most the smallest half size."""
def sd_box_frame(p: Vec3, half_size: Size3, thickness: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The twelve edges of a box, as square bars inside it. Thick enough, they fill it."""
def sd_capped_cone(p: Vec3, bottom_radius: Size, top_radius: Size, half_height: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A cone with its tip cut off. With equal radii it is a cylinder."""
def sd_capped_torus(p: Vec3, major_radius: Size, minor_radius: Size, half_angle: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The part of a torus within half_angle of +z, with round ends.

    From pi on it is the whole torus."""
def sd_capsule(p: Vec3, a: Vec3, b: Vec3, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The segment from a to b, thickened by radius. Where a == b it is a sphere."""
def sd_chamfered_rectangle(p: Vec2, half_size: Size2, chamfer: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A rectangle with chamfer cut from each side at the corners, up to the smaller half size."""
def sd_circle(p: Vec2, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A disc about the origin. With radius 0 it is a point."""
def sd_cone(p: Vec3, radius: Size, half_height: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A cone with its base at y = -half_height and its tip above. It may be a disc or a segment."""
def sd_cratered_sphere(p: Vec3, radius: Size, cut_radius: Size, offset: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A ball minus another at y = offset. If all would be cut, its lowest point stays."""
def sd_cut_disk(p: Vec2, radius: Size, height: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The part of a disc above this height.

    At a height of radius or more it is the topmost point."""
def sd_cut_sphere(p: Vec3, radius: Size, height: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The part of a ball above this height.

    At a height of radius or more it is the topmost point."""
def sd_cylinder(p: Vec3, radius: Size, half_height: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A cylinder about the y axis. With a size of 0 it is a disc or a segment."""
def sd_dodecahedron(p: Vec3, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A regular dodecahedron with its corners at this radius. With radius 0 it is a point."""
def sd_egg(p: Vec2, radius: Size, tip_radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """Half a disc under a pointed arch with a round tip.

    With a tip_radius of radius or more it is a disc."""
def sd_ellipse(p: Vec2, radii: Size2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """An ellipse with these semi-axes. With one of them 0 it is a segment."""
def sd_ellipsoid(p: Vec3, radii: Size3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """An ellipsoid with these semi-axes. With one of them 0 it is flat."""
def sd_equilateral_triangle(p: Vec2, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """An equilateral triangle with its corners at this radius. With radius 0 it is a point."""
def sd_facet(p: Vec3, a: Vec3, b: Vec3, c: Vec3, *, thickness: Size = 0, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A triangle in space, with a round rim. With its corners in line it is a capsule."""
def sd_flower(p: Vec2, radius: Size, petals: Sides, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A regular polygon with half a disc on each side, reaching to radius. One petal points up."""
def sd_gear(p: Vec2, radius: Size, tooth_depth: Size, teeth: Sides, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A cog with straight flanks. The depth of its teeth is at most the radius."""
def sd_gyroid(p: Vec3, period: Size, thickness: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """An endless wall along the gyroid, at least this thick. With period 0 it fills all space."""
def sd_half_plane(p: Vec2, *, normal: Vec2 = (0, 1), offset: Float = 0, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """Everything behind a line that is offset from the origin along normal. A zero normal is +y."""
def sd_heart(p: Vec2, size: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A heart made of a tilted square and two lobes, with its tip at y = -size.

    With size 0 it is a point."""
def sd_hexagon(p: Vec2, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A regular hexagon with its corners at this radius. With radius 0 it is a point."""
def sd_hexagonal_prism(p: Vec3, radius: Size, half_height: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A `prism` with six sides. It may be flat, or a segment."""
def sd_hexagram(p: Vec2, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The star that two triangles make. With radius 0 it is a point."""
def sd_horseshoe(p: Vec2, radius: Size, depth: Size, thickness: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """Half a ring on legs that reach down to y = -depth. The thickness stops where they touch."""
def sd_icosahedron(p: Vec3, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A regular icosahedron with its corners at this radius. With radius 0 it is a point."""
def sd_infinite_cylinder(p: Vec3, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """An endless cylinder about the y axis. With radius 0 it is that axis."""
def sd_isosceles_triangle(p: Vec2, half_width: Size, half_height: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A triangle with its base at y = -half_height and its tip above.

    With a size of 0 it is a segment."""
def sd_link(p: Vec3, major_radius: Size, minor_radius: Size, half_length: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A chain's link: an upright torus, elongated along y. With half_length 0 it is round."""
def sd_mandelbulb(p: Vec3, *, exponent: Float = 8, iterations: Count = 8, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """White and Nylander's fractal.

    The exponent is clamped from 2 to 16, and the iterations to 20."""
def sd_menger_sponge(p: Vec3, half_size: Size, *, levels: Count = 3, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A cube with square tunnels, for at most 12 levels. With half_size 0 it is a point."""
def sd_moon(p: Vec2, radius: Size, cut_radius: Size, offset: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A disc minus another at x = offset. If all would be cut, its leftmost point stays."""
def sd_octagon(p: Vec2, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A regular octagon with its corners at this radius. With radius 0 it is a point."""
def sd_octahedron(p: Vec3, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A regular octahedron with its corners on the axes, at this radius.

    With radius 0 it is a point."""
def sd_oriented_cylinder(p: Vec3, a: Vec3, b: Vec3, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A cylinder from a to b. Where a == b it is a disc that faces +y."""
def sd_oriented_rectangle(p: Vec2, a: Vec2, b: Vec2, thickness: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A rectangle from a to b, of this full width. Where a == b its axis is +x."""
def sd_outline(p: Vec2, edges: Rows4, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """Closed loops, filled by the even-odd rule, from rows of (x0, y0, x1, y1) in any order."""
def sd_ovoid(p: Vec3, radius: Size, tip_radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """An `egg`, revolved about y. With a tip_radius of radius or more it is a ball."""
def sd_parabola(p: Vec2, half_width: Size, height: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The area under a parabola that stands on the x axis. With a size of 0 it is a segment."""
def sd_parallelogram(p: Vec2, half_size: Size2, skew: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A rectangle whose top is moved right by skew, and its bottom left. It may be flat."""
def sd_pentagon(p: Vec2, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A regular pentagon with its corners at this radius. With radius 0 it is a point."""
def sd_pentagram(p: Vec2, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The five-pointed star whose edges line up. With radius 0 it is a point."""
def sd_pie(p: Vec2, radius: Size, half_angle: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The part of a disc within half_angle of +y. At 0 it is a segment, and from pi on a disc."""
def sd_plane(p: Vec3, *, normal: Vec3 = (0, 1, 0), offset: Float = 0, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """Everything behind a plane that is offset from the origin along normal.

    A zero normal is +y."""
def sd_plus(p: Vec2, half_size: Size, thickness: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A cross of two bars of this full width. At its thickest it is a square."""
def sd_polygon(p: Vec2, vertices: Points2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """Any polygon, in either winding, filled by the even-odd rule. Vertices may repeat."""
def sd_polyline(p: Vec2, vertices: Points2, *, thickness: Size = 0, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """An open chain of segments with round joints. Vertices may repeat."""
def sd_prism(p: Vec3, radius: Size, half_height: Size, sides: Sides, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A regular polygon extruded along y, with a corner at +z. It may be flat, or a segment."""
def sd_pyramid(p: Vec3, half_width: Size, half_height: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A pyramid on a square base at y = -half_height.

    With a size of 0 it is a square or a segment."""
def sd_quadratic_bezier(p: Vec2, a: Vec2, b: Vec2, c: Vec2, *, thickness: Size = 0, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The Bezier curve from a to c with control point b. The points may be in line, or coincide."""
def sd_rectangle(p: Vec2, half_size: Size2, *, center: Vec2 = (0, 0), angle: Float = 0, corner_radius: Size = 0, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A rectangle, turned about its centre. The corner radius is at most the smaller half size."""
def sd_regular_polygon(p: Vec2, radius: Size, sides: Sides, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A regular polygon with its corners at this radius. With radius 0 it is a point."""
def sd_rhombus(p: Vec2, half_size: Size2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A diamond with its corners on the axes. With a size of 0 it is a segment."""
def sd_ring(p: Vec2, radius: Size, thickness: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A band of this full thickness along a circle. Too thick for a hole, it is a disc."""
def sd_ring_sector(p: Vec2, radius: Size, half_angle: Size, thickness: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The part of a ring within half_angle of +y, with flat ends.

    From pi on it is the whole ring."""
def sd_round_cone(p: Vec3, a: Vec3, b: Vec3, radius_a: Size, radius_b: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The convex hull of two balls.

    If one ball contains the other, the shape is the larger ball."""
def sd_rounded_cylinder(p: Vec3, radius: Size, half_height: Size, corner_radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A cylinder with round rims. The corner radius is at most the smaller of its sizes."""
def sd_rounded_rectangle(p: Vec2, half_size: Size2, corner_radii: Size4, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A rectangle with a radius for each corner, counter-clockwise from the top right.

    Each radius is at most the smaller half size."""
def sd_saltire(p: Vec2, half_size: Size, *, thickness: Size = 0, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """An X: the diagonals of a square, with round ends. With half_size 0 it is a disc."""
def sd_segment(p: Vec2, a: Vec2, b: Vec2, *, thickness: Size = 0, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A line from a to b with round ends, of this full width. Where a == b it is a disc."""
def sd_sparkle(p: Vec2, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """Four points on the axes, joined by hollow quarter circles. With radius 0 it is a point."""
def sd_sphere(p: Vec3, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A ball about the origin. With radius 0 it is a point."""
def sd_spherical_sector(p: Vec3, radius: Size, half_angle: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The part of a ball within half_angle of +y. At 0 it is a segment, and from pi on a ball."""
def sd_spindle(p: Vec3, radius: Size, offset: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A `vesica`, revolved about the line through its tips. With offset 0 it is a ball."""
def sd_stairs(p: Vec2, step_size: Size2, steps: Count, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A solid flight that climbs from the origin toward +x. With a size of 0 it is a segment."""
def sd_star(p: Vec2, radius: Size, inner_radius: Size, points: Sides, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A star with its notches at inner_radius. With inner_radius 0 it is only spokes."""
def sd_tetrahedron(p: Vec3, radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A regular tetrahedron with its corners at this radius, one at +y.

    With radius 0 it is a point."""
def sd_thread(p: Vec3, diameter: Size, pitch: Size, length: Size, *, chamfer: Size = 0, starts: Count = 1, left_handed: Int = 0, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """An ISO metric thread along y, of this major diameter and full length.

    `chamfer` bevels both ends at 45 degrees. With pitch 0 it is a cylinder."""
def sd_torus(p: Vec3, major_radius: Size, minor_radius: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A ring about the y axis. If the tube is the thicker, the hole closes to two dimples."""
def sd_trapezoid(p: Vec2, bottom_half_width: Size, top_half_width: Size, half_height: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A trapezoid that is symmetric about y, with a level bottom and top.

    With a width of 0 it is a triangle."""
def sd_triangle(p: Vec2, a: Vec2, b: Vec2, c: Vec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """Any triangle, in either winding. With its corners in line it is a segment."""
def sd_triangular_prism(p: Vec3, radius: Size, half_height: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A `prism` with three sides. It may be flat, or a segment."""
def sd_tube(p: Vec3, radius: Size, half_height: Size, thickness: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """A pipe whose wall is centred on radius. Too thick for a bore, it is a cylinder."""
def sd_tunnel(p: Vec2, radius: Size, depth: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """Half a disc on walls that reach down to y = -depth. With radius 0 it is a segment."""
def sd_uneven_capsule(p: Vec2, a: Vec2, b: Vec2, radius_a: Size, radius_b: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The convex hull of two discs.

    If one disc contains the other, the shape is the larger disc."""
def sd_vesica(p: Vec2, radius: Size, offset: Size, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The lens where discs at x = -offset and offset overlap. The offset is at most the radius."""
def sd_wedge(p: Vec3, half_size: Size3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """Half of a box: a ramp that rises toward +x. With a size of 0 it is flat."""
def segment(a: Vec2, b: Vec2, *, thickness: Size = 0) -> Shape:
    """A line from a to b with round ends, of this full width. Where a == b it is a disc."""
def semi_implicit_euler_step(position: Floats, velocity: Floats, acceleration: Floats, dt: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Motion:
    """One step of semi-implicit Euler, which moves with the new velocity.

    That keeps orbits and springs bounded."""
def sign(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """-1 where x is negative, 1 where it is positive, and 0 at 0."""
def signed_angle(a: Vec2, b: Vec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The turn from a to b, counter-clockwise, above -pi and up to pi.

    With a zero vector it is 0."""
def signed_angle_about(a: Vec3, b: Vec3, axis: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The angle from a to b about axis, counter-clockwise as seen from the axis's tip.

    It is 0 if a or b lies along the axis."""
def sin(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The sine."""
def sinh(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The hyperbolic sine."""
def slerp(q0: Vec4, q1: Vec4, t: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec4:
    """Turns from q0 to q1 at a steady rate, the short way. The result has length 1."""
def smooth_damp(position: Floats, velocity: Floats, target: Floats, smooth_time: Factor, dt: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Motion:
    """An exact step of a critically damped spring. With smooth_time 0 it rests at target."""
def smooth_max(a: Floats, b: Floats, k: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The maximum of a and b, rounded off where they are within k. With k = 0 it is max."""
def smooth_min(a: Floats, b: Floats, k: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The minimum of a and b, rounded off where they are within k. With k = 0 it is min."""
def smootherstep(edge0: Factor, edge1: Factor, x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Like `smoothstep`, and its second derivative is 0 at the edges too."""
def smoothstep(edge0: Factor, edge1: Factor, x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Eases from 0 at edge0 to 1 at edge1, which may be the lower. Equal edges make a `step`."""
def sparkle(radius: Size) -> Shape:
    """Four points on the axes, joined by hollow quarter circles. With radius 0 it is a point."""
def sphere(radius: Size) -> Shape:
    """A ball about the origin. With radius 0 it is a point."""
def spherical_distance(a: Vec3, b: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The length of the shortest arc from a to b on the unit sphere. With a zero vector it is 0."""
def spherical_geodesic(a: Vec3, b: Vec3, t: Float, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """The point a fraction t along the shortest arc from a to b.

    Between opposite points it follows one fixed arc."""
def spherical_sector(radius: Size, half_angle: Size) -> Shape:
    """The part of a ball within half_angle of +y. At 0 it is a segment, and from pi on a ball."""
def spherical_triangle_area(a: Vec3, b: Vec3, c: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """The area of a triangle on the unit sphere, by Van Oosterom and Strackee's formula.

    Where corners coincide it is 0."""
def spindle(radius: Size, offset: Size) -> Shape:
    """A `vesica`, revolved about the line through its tips. With offset 0 it is a ball."""
def sqrt(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The square root. At 0 and below, the result and its slope are 0."""
def srgb_to_linear(color: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Decodes an sRGB colour to linear light. Below 0 the curve continues as a straight line."""
def stairs(step_size: Size2, steps: Count) -> Shape:
    """A solid flight that climbs from the origin toward +x. With a size of 0 it is a segment."""
def stairs_min(a: Floats, b: Floats, k: Factor, steps: Count, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The minimum of a and b, with steps where they are within k. With k = 0 it is min."""
def star(radius: Size, inner_radius: Size, points: Sides) -> Shape:
    """A star with its notches at inner_radius. With inner_radius 0 it is only spokes."""
def step(edge: Factor, x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """0 below the edge, and 1 from the edge on."""
def tan(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The tangent."""
def tanh(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The hyperbolic tangent. It never overflows."""
def tetrahedron(radius: Size) -> Shape:
    """A regular tetrahedron with its corners at this radius, one at +y.

    With radius 0 it is a point."""
def to_float(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """An integer or a bool as a float."""
def to_int(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """x as an int, rounded toward 0.

    Beyond 32 bits the result is unspecified. A uint keeps its bits."""
def to_polar(p: Vec2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec2:
    """The polar coordinates of p: (radius, angle from +x). The origin gives (0, 0)."""
def to_spherical(p: Vec3, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Vec3:
    """The spherical coordinates of p: (radius, angle down from +y, azimuth from +z toward +x).

    Undefined angles are 0."""
def to_uint(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Like `to_int`, then the same bits without a sign: -1 becomes 2**32 - 1."""
def torus(major_radius: Size, minor_radius: Size) -> Shape:
    """A ring about the y axis. If the tube is the thicker, the hole closes to two dimples."""
def transpose(m: Mat, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Mat:
    """The matrix with its rows and columns swapped."""
def trapezoid(bottom_half_width: Size, top_half_width: Size, half_height: Size) -> Shape:
    """A trapezoid that is symmetric about y, with a level bottom and top.

    With a width of 0 it is a triangle."""
def triangle(a: Vec2, b: Vec2, c: Vec2) -> Shape:
    """Any triangle, in either winding. With its corners in line it is a segment."""
def triangular_prism(radius: Size, half_height: Size) -> Shape:
    """A `prism` with three sides. It may be flat, or a segment."""
def trunc(x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """Rounds toward 0."""
def tube(radius: Size, half_height: Size, thickness: Size) -> Shape:
    """A pipe whose wall is centred on radius. Too thick for a bore, it is a cylinder."""
def tunnel(radius: Size, depth: Size) -> Shape:
    """Half a disc on walls that reach down to y = -depth. With radius 0 it is a segment."""
def uneven_capsule(a: Vec2, b: Vec2, radius_a: Size, radius_b: Size) -> Shape:
    """The convex hull of two discs.

    If one disc contains the other, the shape is the larger disc."""
def uvec2(*parts: VectorLike) -> Any:
    """The uvec2 made of these scalars and shorter vectors. One scalar fills it."""
def uvec3(*parts: VectorLike) -> Any:
    """The uvec3 made of these scalars and shorter vectors. One scalar fills it."""
def uvec4(*parts: VectorLike) -> Any:
    """The uvec4 made of these scalars and shorter vectors. One scalar fills it."""
def value_noise(p: Vec, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Float:
    """Smooth noise from -1 to 1, with a random value at each integer lattice point."""
def vec2(*parts: VectorLike) -> Any:
    """The vec2 made of these scalars and shorter vectors. One scalar fills it."""
def vec3(*parts: VectorLike) -> Any:
    """The vec3 made of these scalars and shorter vectors. One scalar fills it."""
def vec4(*parts: VectorLike) -> Any:
    """The vec4 made of these scalars and shorter vectors. One scalar fills it."""
def verlet_step(position: Floats, previous: Floats, acceleration: Floats, dt: Factor, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """One step of Verlet integration: the next position, from the last two.

    dt must stay the same from step to step."""
def vesica(radius: Size, offset: Size) -> Shape:
    """The lens where discs at x = -offset and offset overlap. The offset is at most the radius."""
def wedge(half_size: Size3) -> Shape:
    """Half of a box: a ramp that rises toward +x. With a size of 0 it is flat."""
def where(condition: Bool, if_true: Floats, if_false: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """if_true where condition holds, else if_false, for each component.

    Both sides are computed, and a NaN on the side that is not chosen does no harm."""
def world_to_screen(p: Vec3, view_projection: Mat4, size: Size2, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> ScreenPoint:
    """The pixel and depth at which a point appears.

    A point in the plane of the eye gives the screen's centre, with in_front false."""
def wrap(low: Factor, high: Factor, x: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """x, wrapped into the range from low up to high. Where low == high the result is low."""
def wrap_angle(angle: Floats, *, backend: Backend | None = None, params: Params | None = None, time: float | None = None) -> Floats:
    """The equivalent angle above -pi and up to pi."""
