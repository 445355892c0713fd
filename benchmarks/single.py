"""One value at a time: each helper that PyGLM has, against it and against plain NumPy."""

import sys
from statistics import geometric_mean
from timeit import Timer

import numpy as np
from pyglm import glm

import sdfkit as sk

from .timing import compare, duration, row

ROUNDS, CALLS = 7, 5000

VALUES = {
    "a": (0.3, -0.6, 0.8), "b": (1.5, 0.25, -2.0), "c": (2.5, 3.0, 4.0), "n": (0.0, 0.6, 0.8),
    "u": (0.48, -0.6, -0.64), "q": (0.1, 0.5, -0.5, 0.7), "r": (0.5, 0.5, 0.5, 0.5),
    "m": ((0.0, -1, 0), (0.6, 0, -0.8), (0.8, 0, 0.6)),
}  # fmt: skip

# The name in NumPy of each function of one number. It is timed on a vector and on a number.
ELEMENTWISE = {
    **{name: name for name in "sin cos tan sinh cosh tanh exp exp2 log log2 sqrt abs sign".split()},
    **{name: name for name in "floor ceil trunc radians degrees".split()},
    **{name: "arc" + name[1:] for name in "asin acos atan asinh acosh atanh".split()},
    "round": "rint",
}

# The call in sdfkit, in PyGLM, and in NumPy where that is one expression.
CALLS_BY_LIBRARY = [
    ("vec2(1, 2)", "vec2(1, 2)", "np.array((1.0, 2.0))"),
    ("vec3(1, 2, 3)", "vec3(1, 2, 3)", "np.array((1.0, 2.0, 3.0))"),
    ("vec4(a, 1)", "vec4(a, 1)", "np.append(a, 1)"),
    ("mat3(a, b, c)", "mat3(a, b, c)", "np.array((a, b, c)).T"),
    ("fract(a)", "fract(a)", "a - np.floor(a)"),
    ("mod(a, c)", "mod(a, c)", "np.mod(a, c)"),
    ("pow(c, a)", "pow(c, a)", "np.power(c, a)"),
    ("atan2(a, b)", "atan(a, b)", "np.arctan2(a, b)"),
    ("min(a, b)", "min(a, b)", "np.minimum(a, b)"),
    ("max(a, b)", "max(a, b)", "np.maximum(a, b)"),
    ("clamp(a, 0.0, 0.5)", "clamp(a, 0.0, 0.5)", "a.clip(0.0, 0.5)"),
    ("saturate(a)", "clamp(a, 0.0, 1.0)", "a.clip(0.0, 1.0)"),
    ("step(0.1, a)", "step(0.1, a)", "(a >= 0.1) * 1.0"),
    ("smoothstep(0.0, 1.0, a)", "smoothstep(0.0, 1.0, a)", "(t := a.clip(0, 1)) * t * (3 - 2 * t)"),
    ("lerp(a, b, 0.3)", "mix(a, b, 0.3)", "a + (b - a) * 0.3"),
    ("dot(a, b)", "dot(a, b)", "a.dot(b)"),
    ("cross(a, b)", "cross(a, b)", "np.cross(a, b)"),
    ("length(a)", "length(a)", "a.dot(a) ** 0.5"),
    ("distance(a, b)", "distance(a, b)", "np.linalg.norm(a - b)"),
    ("normalize(a)", "normalize(a)", "a / a.dot(a) ** 0.5"),
    ("reflect(a, n)", "reflect(a, n)", "a - 2 * a.dot(n) * n"),
    ("refract(u, n, 0.7)", "refract(u, n, 0.7)", None),
    ("min_component(a)", "min(a)", "a.min()"),
    ("max_component(a)", "max(a)", "a.max()"),
    ("transpose(m)", "transpose(m)", "m.T.copy()"),
    ("determinant(m)", "determinant(m)", "np.linalg.det(m)"),
    ("inverse(m)", "inverse(m)", "np.linalg.inv(m)"),
    ("look_at(a, b, up=n)", "lookAt(a, b, n)", None),
    ("perspective(1.0, 1.5, 0.1, 99.0)", "perspective(1.0, 1.5, 0.1, 99.0)", None),
    ("slerp(q, r, 0.3)", "slerp(q, r, 0.3)", None),
    ("quat_rotate(q, a)", "q * a", None),
    ("quat_multiply(q, r)", "q * r", None),
    ("quat_inverse(q)", "inverse(q)", None),
    ("quat_normalize(q)", "normalize(q)", "q / q.dot(q) ** 0.5"),
    ("quat_from_axis_angle(n, 0.7)", "angleAxis(0.7, n)", None),
    ("quat_from_euler(a)", "quat(a)", None),
    ("quat_to_euler(q)", "eulerAngles(q)", None),
    ("quat_from_matrix(m)", "quat_cast(m)", None),
    ("quat_to_matrix(q)", "mat3_cast(q)", None),
    ("quat_between(n, u)", "quat(n, u)", None),
    ("look_rotation(u, up=n)", "quatLookAt(u, n)", None),
]
for name, in_numpy in ELEMENTWISE.items():
    inputs = ("c", "1.7") if name in ("log", "log2", "sqrt", "acosh") else ("a", "0.7")
    CALLS_BY_LIBRARY += [(f"{name}({x})", f"{name}({x})", f"np.{in_numpy}({x})") for x in inputs]


def steering(lib, mix):
    """Twenty vector operations, in the functions that both libraries have."""

    def steer(a: sk.Vec3, b: sk.Vec3, c: sk.Vec3, n: sk.Vec3) -> sk.Vec3:
        ahead = lib.normalize(b - a)
        side = lib.normalize(lib.cross(ahead, n))
        wish = ahead * lib.distance(a, b) + side * lib.dot(c, side)
        velocity = mix(c, lib.clamp(wish, -2.0, 2.0), 0.1)
        bounced = lib.reflect(velocity, n) * 0.9
        return a + lib.max(bounced, lib.min(velocity, side)) / lib.length(wish - c)

    return steer


def in_pyglm(value):
    if len(value) == 4:
        return glm.quat(value[3], *value[:3])
    return glm.mat3(*np.ravel(value, "F")) if np.ndim(value) == 2 else glm.vec3(value)


def from_pyglm(result):
    return np.roll(result, -1) if isinstance(result, glm.quat) else np.asarray(result)


def best_times(*statements, calls):
    """Seconds for each (source, namespace). They take turns, and no wrapper is timed with them."""
    timers = [Timer(source, globals=namespace) for source, namespace in statements]
    return np.min([[timer.timeit(calls) / calls for timer in timers] for _ in range(ROUNDS)], 0)


def run(calls=CALLS):
    arrays = {name: np.array(value) for name, value in VALUES.items()} | {"np": np}
    ours = {name: getattr(sk, name) for name in dir(sk)} | arrays
    theirs = vars(glm) | {name: in_pyglm(value) for name, value in VALUES.items()}
    ours["steer"], theirs["steer"] = sk.function(steering(sk, sk.lerp)), steering(glm, glm.mix)

    def timed(call, glm_call, numpy_call=None):
        result, expected = eval(call, ours), from_pyglm(eval(glm_call, theirs))
        if call.startswith(("quat", "look_rotation")) and np.shape(result) == (4,):
            result *= np.sign(result @ expected)  # q and -q are the same turn
        np.testing.assert_allclose(result, expected, atol=1e-5, err_msg=call)
        ours[call.partition("(")[0]].router.compile_now()
        statements = [(call, ours), (glm_call, theirs), (numpy_call, arrays)]
        return best_times(*statements[: 3 if numpy_call else 2], calls=calls)

    times = {each[0]: timed(*each) for each in CALLS_BY_LIBRARY}
    if "-v" in sys.argv:
        for call, each in times.items():
            row(call, *map(duration, each))
    means = [geometric_mean(each[index] for each in times.values()) for index in (0, 1)]
    compare(f"one value, geometric mean of {len(times)} calls", means[0], "PyGLM", means[1], 0.25)
    in_numpy = {call: each for call, each in times.items() if len(each) == 3}
    worst = max(in_numpy, key=lambda call: in_numpy[call][0] / in_numpy[call][2])
    compare(f"one value, at worst: {worst}", times[worst][0], "NumPy", times[worst][2], 1)
    formula, by_hand = timed("steer(a, b, c, n)", "steer(a, b, c, n)")
    compare("a formula of 20 vector operations, one value", formula, "PyGLM", by_hand, 2)


if __name__ == "__main__":
    run()
