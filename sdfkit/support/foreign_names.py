"""What to write here for a name from GLSL, HLSL, WGSL, Unity or Godot."""

from collections.abc import Iterable

# Names are compared without case or underscores, so `Vec2i` and `lerpAngle` need no entry in each
# spelling. Those with a capital here are Unity's, where the plain name means something else.
_ADVICE = {
    "mix lerpf LerpUnclamped": "sk.lerp(a, b, t)",
    "Lerp": "sk.lerp_clamped(a, b, t), or sk.lerp, which does not clamp",
    "InverseLerp": "sk.inverse_lerp_clamped(a, b, x), or sk.inverse_lerp, which does not clamp",
    "SmoothStep": "sk.lerp(a, b, sk.smoothstep(0, 1, t))",
    "unlerp": "sk.inverse_lerp(a, b, x)",
    "frac": "sk.fract(x)",
    "clamp01": "sk.saturate(x)",
    "repeat posmod fposmod": "sk.mod(x, y)",
    "fmod": "sk.mod(x, y), which has the sign of y, or x - y * sk.trunc(x / y) for that of x",
    "modf": "sk.trunc(x), and x - sk.trunc(x)",
    "inversesqrt rsqrt": "1 / sk.sqrt(x)",
    "rcp": "1 / x",
    "log10": "sk.log(x) / math.log(10)",
    "ldexp": "x * sk.exp2(exponent)",
    "fma mad": "a * b + c",
    "sincos": "sk.sin(x) and sk.cos(x)",
    "roundEven": "sk.round(x)",
    "snapped snappedf": "sk.round(x / step) * step",
    "absf absi": "sk.abs(x)",
    "minf mini fmin": "sk.min(a, b)",
    "maxf maxi fmax": "sk.max(a, b)",
    "clampf clampi": "sk.clamp(x, low, high)",
    "signf signi": "sk.sign(x)",
    "floorf": "sk.floor(x)",
    "ceilf": "sk.ceil(x)",
    "roundf": "sk.round(x)",
    "floori FloorToInt": "sk.to_int(sk.floor(x))",
    "ceili CeilToInt": "sk.to_int(sk.ceil(x))",
    "roundi RoundToInt": "sk.to_int(sk.round(x))",
    "wrapf wrapi": "sk.wrap(low, high, x)",
    "deg2rad deg_to_rad": "sk.radians(x)",
    "rad2deg rad_to_deg": "sk.degrees(x)",
    "pi": "math.pi",
    "tau": "math.tau",
    "inf infinity": "math.inf",
    "select": "sk.where(condition, if_true, if_false)",
    "isnan": "x != x",
    "isinf": "abs(x) == math.inf",
    "any": "b.x | b.y | b.z",
    "all": "b.x & b.y & b.z",
    "lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual": (
        "the operator, as in a < b, which compares each component"
    ),
    "faceforward": "sk.where(sk.dot(reference, incident) < 0, normal, -normal)",
    "mul": "a @ b",
    "magnitude": "sk.length(v)",
    "sqrMagnitude length_squared lengthsq": "sk.dot(v, v)",
    "normalized": "sk.normalize(v)",
    "distance_to": "sk.distance(a, b)",
    "direction_to": "sk.normalize(b - a)",
    "ClampMagnitude limit_length": "sk.clamp_length(v, limit)",
    "angle angle_to": "sk.angle_between(a, b), or sk.signed_angle in 2D",
    "angle_difference": "sk.delta_angle(a, b)",
    "move_toward": "sk.move_towards, or sk.move_point_towards for a vector",
    "slide ProjectOnPlane": "sk.reject(v, normal)",
    "bounce": "sk.reflect(v, normal)",
    "AngleAxis": "sk.quat_from_axis_angle(axis, angle), in radians",
    "FromToRotation": "sk.quat_between(a, b)",
    "quaternion quat": "four numbers (x, y, z, w), as from sk.quat_from_axis_angle",
    "transform transform2d transform3d": "sk.Frame",
    "basis": "sk.mat3",
    "color": "sk.rgb",
    "PerlinNoise noise": "sk.gradient_noise(p)",
    "snoise": "sk.gradient_noise(p), or sk.fbm(p)",
    "ddx dpdx": "sk.dfdx(x)",
    "ddy dpdy": "sk.dfdy(x)",
    "texture texture2D tex2D textureSample textureLod sampler2D": "sk.Texture(image)(uv)",
    "uniform": "sk.Param",
    "iTime u_time _Time": "sk.time",
    "iResolution u_resolution _ScreenParams": "sk.resolution",
    "iMouse u_mouse": "sk.mouse",
    "float half f32": "sk.to_float(x), or sk.Float as an annotation",
    "int i32": "sk.to_int(x), or sk.Int as an annotation",
    "uint u32": "sk.to_uint(x), or sk.UInt as an annotation",
    **{
        spellings.replace("N", str(size)): f"sk.{ours}{size}"
        for spellings, ours in {
            "floatN halfN vectorN vecNf": "vec",
            "intN vectorNi vectorNint vecNi": "ivec",
            "uintN vecNu": "uvec",
            "floatNxN matrixNxN matNxN matNxNf": "mat",
        }.items()
        for size in (2, 3, 4)
    },
}


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


def advice_for(name: str, ours: Iterable[str]) -> str | None:
    """What to write for a name that is not among `ours`, if it is a known one."""
    foreign = {each: advice for names, advice in _ADVICE.items() for each in names.split()}
    respelled = {_plain(each): f"sk.{each}" for each in sorted(ours)}
    folded = {_plain(each): advice for each, advice in foreign.items()}
    return foreign.get(name) or respelled.get(_plain(name)) or folded.get(_plain(name))
