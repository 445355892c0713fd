from .export import to_glsl as to_glsl
from .formula import function as function
from .gl.context import GLError as GLError
from .lang.control import branch as branch, loop as loop
from .lang.errors import FormulaError as FormulaError
from .lang.hints import (
    Bool as Bool,
    Factor as Factor,
    Float as Float,
    Floats as Floats,
    Int as Int,
    IVec2 as IVec2,
    IVec3 as IVec3,
    IVec4 as IVec4,
    Mat as Mat,
    Mat2 as Mat2,
    Mat3 as Mat3,
    Mat4 as Mat4,
    Points2 as Points2,
    Size as Size,
    Size2 as Size2,
    Size3 as Size3,
    UInt as UInt,
    UVec2 as UVec2,
    UVec3 as UVec3,
    UVec4 as UVec4,
    Vec as Vec,
    Vec2 as Vec2,
    Vec3 as Vec3,
    Vec4 as Vec4,
)
from .lang.inputs import Param as Param, Table as Table, time as time
from .math.calculus import gradient as gradient
from .math.color import linear_to_srgb as linear_to_srgb, srgb_to_linear as srgb_to_linear
from .math.construct import (
    ivec2 as ivec2,
    ivec3 as ivec3,
    ivec4 as ivec4,
    mat2 as mat2,
    mat3 as mat3,
    mat4 as mat4,
    rgb as rgb,
    uvec2 as uvec2,
    uvec3 as uvec3,
    uvec4 as uvec4,
    vec2 as vec2,
    vec3 as vec3,
    vec4 as vec4,
)
from .math.elementary import (
    absolute as absolute,
    acos as acos,
    acosh as acosh,
    asin as asin,
    asinh as asinh,
    atan as atan,
    atan2 as atan2,
    atanh as atanh,
    ceil as ceil,
    clamp as clamp,
    cos as cos,
    cosh as cosh,
    degrees as degrees,
    exp as exp,
    exp2 as exp2,
    floor as floor,
    fract as fract,
    log as log,
    log2 as log2,
    maximum as maximum,
    minimum as minimum,
    mod as mod,
    power as power,
    radians as radians,
    rint as rint,
    safe_divide as safe_divide,
    saturate as saturate,
    sign as sign,
    sin as sin,
    sinh as sinh,
    sqrt as sqrt,
    step as step,
    tan as tan,
    tanh as tanh,
    to_float as to_float,
    to_int as to_int,
    to_uint as to_uint,
    trunc as trunc,
    where as where,
)
from .math.frame import Frame as Frame
from .math.interpolation import (
    inverse_lerp as inverse_lerp,
    inverse_lerp_clamped as inverse_lerp_clamped,
    lerp as lerp,
    lerp_angle as lerp_angle,
    lerp_clamped as lerp_clamped,
    remap as remap,
    remap_clamped as remap_clamped,
    smooth_max as smooth_max,
    smooth_min as smooth_min,
    smoothstep as smoothstep,
    wrap_angle as wrap_angle,
)
from .math.rotations import (
    quat_from_axis_angle as quat_from_axis_angle,
    quat_inverse as quat_inverse,
    quat_multiply as quat_multiply,
    quat_normalize as quat_normalize,
    quat_rotate as quat_rotate,
    quat_to_matrix as quat_to_matrix,
    rotate_2d as rotate_2d,
    rotation_2d as rotation_2d,
    rotation_3d as rotation_3d,
    slerp as slerp,
)
from .math.shader_names import abs as abs, max as max, min as min, pow as pow, round as round
from .math.vectors import (
    angle_between as angle_between,
    cross as cross,
    cross_2d as cross_2d,
    distance as distance,
    dot as dot,
    length as length,
    max_component as max_component,
    min_component as min_component,
    normalize as normalize,
    normalize_or as normalize_or,
    perpendicular as perpendicular,
    project as project,
    projection_factor as projection_factor,
    reject as reject,
    scalar_projection as scalar_projection,
)
from .query.contacts import Contact as Contact, collide as collide
from .query.rays import RayHit as RayHit, raycast as raycast
from .rendering.camera import Camera as Camera
from .rendering.flat import distance_bands as distance_bands
from .rendering.image import render as render
from .rendering.scene import Layer as Layer, Light as Light, Scene as Scene
from .shape import (
    Shape as Shape,
    difference as difference,
    intersection as intersection,
    union as union,
)
from .shapes.polygons import (
    oriented_rectangle as oriented_rectangle,
    rectangle as rectangle,
    sd_oriented_rectangle as sd_oriented_rectangle,
    sd_rectangle as sd_rectangle,
)
from .shapes.polyhedra import box as box, plane as plane, sd_box as sd_box, sd_plane as sd_plane
from .shapes.round_2d import circle as circle, sd_circle as sd_circle
from .shapes.round_3d import (
    capsule as capsule,
    cylinder as cylinder,
    sd_capsule as sd_capsule,
    sd_cylinder as sd_cylinder,
    sd_sphere as sd_sphere,
    sd_torus as sd_torus,
    sphere as sphere,
    torus as torus,
)
from .window.window import show as show
