"""An exported shader computes from its Params alone: set one, and it agrees with sdfkit."""

import ast
import re

import numpy as np
import pytest
from helpers import assert_close, uniform

import sdfkit as sk
from sdfkit.fields.arguments import Expressions
from sdfkit.fields.bounds import symbolic_bounds
from sdfkit.fields.box import FAR
from sdfkit.fields.symbolic_box import finite
from sdfkit.gl.context import with_context
from sdfkit.lang.function import FormulaTracer
from sdfkit.lang.substitution import Substitution, in_params
from sdfkit.lang.value import Value
from tools import catalogue

R, A, F = sk.Param("r", 0.5), sk.Param("amplitude", 0.05), sk.Param("frequency", 4.0)
NAMES = {**catalogue.NAMES, "R": R, "A": A, "F": F}


def with_params(source):
    """The shape that some source makes, with a Param for each number that has a decimal point."""
    defaults = {}

    class Replace(ast.NodeTransformer):
        def visit_Constant(self, node):
            if not isinstance(node.value, float):
                return node
            defaults[name := f"p{len(defaults)}"] = node.value
            return ast.Name(name, ast.Load())

    source = ast.unparse(Replace().visit(ast.parse(source)))
    return eval(source, NAMES | {name: sk.Param(name, x) for name, x in defaults.items()})


def far_settings(shape, seed):
    """Each Param at a third to three times its default."""
    rng = np.random.default_rng(seed)
    params = shape.field.params.items()
    return {
        name: float(np.float32(each.default * 3 ** rng.uniform(-1, 1))) for name, each in params
    }


def exported(thing, function="scene"):
    """A function that runs one of the exported source, given points and uniforms."""
    source = sk.to_glsl(thing)
    kind = re.search(rf"float {function}\((vec\d)", source)[1]
    main = f"in {kind} p_; out float d_; void main() {{ d_ = {function}(p_); }}"
    program = with_context(
        lambda gl: gl.program(vertex_shader=f"#version 330\n{source}{main}", varyings=["d_"])
    )

    def run(points, params):
        def transform(gl):
            for name, value in params.items():
                if name in program:
                    program[name].value = value
            results = gl.buffer(reserve=4 * len(points))
            gl.simple_framebuffer((1, 1)).use()
            inputs = gl.vertex_array(program, gl.buffer(points.astype("f4").tobytes()), "p_")
            inputs.transform(results, gl.POINTS)
            return np.frombuffer(results.read(), "f4")

        return with_context(transform)

    run.uniforms = set(re.findall(r"^uniform \w+ (\w+)", source, re.MULTILINE))
    return run


SHAPES = [
    source.replace("(1)", "(1.0)").replace("(1,", "(1.0,")
    for source in catalogue.examples().values()
]
SAME_BOUNDS = [
    "box(0.6) & sphere(0.75).translate((0.2, 0, 0))",
    "union(box((1, 0.2, 1)), cylinder(0.35, 1), text('a').extrude(1), k=0.4)",
    "difference(box(0.6), sphere(0.7), k=0.1).morph(torus(0.8, 0.3), 0.6)",
    "box(0.6).rotate(0.7, (1, 0.5, 0.2)).translate((0.1, 0.2, 0.3)).offset(0.25)",
    "sphere(0.9).shell(0.15) & plane(offset=0.4)",
    "torus(0.4, 0.15).elongate((0.4, 0.1, 0)).scale(-1.5).scale((1.5, 0.6, 1))",
    "arrow((0.2, -0.5), (1, 0.6), 0.2, 0.5).mirror((1, 0.3))",
    "box((0.5, 1, 0.25)).twist(1.6).bend(0.7).taper(-0.2)",
    "sphere(0.4).repeat(1.1, count=(3, 2, 3)).slice(0.1)",
    "cone(0.3, 0.4).translate((1.1, 0, 0)).repeat_polar(8)",
    "circle(0.3).repeat((1.1, 0)) & rectangle(2.0)",
    "star(0.4, 0.2, 5).translate((0.8, 0)).revolve().color((0.1, 0.2, 0.3))",
    "circle(1).loft(pentagram(1), 0.6)",
    "circle(0.2).copies([(0, 0), (1, 2), (3, 1)], rotations=[0, 1, 1], scales=[1, 2, 2], k=0.2)",
    "(box(0.5) - sphere(0.6)).offset(0.1)",
]


@pytest.mark.parametrize("source", SHAPES + SAME_BOUNDS)
def test_bounds_as_expressions_equal_those_of_numbers(source):
    shape = with_params(source)
    box = symbolic_bounds(shape.node)
    routine = FormulaTracer(lambda: (finite(box.lo), finite(box.hi))).trace(())
    ends = [*map(Value, Substitution(in_params)(routine).graph.results)]
    expressions = Expressions(ends)
    assert all(each in each.params for each in expressions.inputs)
    for seed in range(3):
        params = far_settings(shape, seed)
        found = np.clip([*expressions.compute(shape.field.settings(params, 0)).values()], -FAR, FAR)
        expected = np.clip(shape.bounds_at(params=params), -FAR, FAR)
        if (expected[0] <= expected[1]).all():
            assert_close(found, expected, 1e-9)


@pytest.mark.parametrize(
    "source",
    [
        "box((0.5, 0.9, 0.25)).rotate(0.3, (1, 0, 0)).twist(1.6)",
        "rectangle((0.9, 0.1)).bend(0.7)",
        "union(box(0.4), sphere(0.5), k=0.2).taper(-0.2).twist(0.5)",
        "circle(0.4).translate((0.2, 0)).repeat(0.7)",
        "cone(0.3, 0.4).translate((0.9, 0, 0)).repeat_polar(8)",
        "star(0.3, 0.18, 5).extrude_along([(-1, 0, 1), (-1, 0, 0), (1, 0, 0), (1, 1, 0)])",
        "circle(1).loft(rectangle(1), 0.6)",
        "sphere(0.7).displace(lambda p: 0.1 * sin(3.0 * p.x), lipschitz=0.3)",
        "circle(0.4).copies([(x, x * x) for x in range(-40, 40)], k=0.1)",
        "union(*[circle(0.3).translate((x / 9, x % 3)) for x in range(-40, 40)])",
    ],
)
def test_distances_follow_every_param(gl, source):
    shape = with_params(source)
    run, points = exported(shape), uniform(-2, 2, 300, shape.dim)
    assert run.uniforms == set(shape.field.params)
    for seed in range(3):
        params = far_settings(shape, seed)
        assert_close(run(points, params), shape(points, params=params), "gl")


def test_a_shape_inside_a_formula_follows_too(gl):
    shape = sk.rectangle((R, 0.1)).bend(0.7).repeat(1.5)

    def mixed(p: sk.Vec2):
        return sk.loop(2, lambda i, total: total + shape(p + i) + shape.gradient(p).x, 0)

    run, points = exported(mixed, "mixed"), uniform(-2, 2, 300, 2)
    assert run.uniforms == {"r"}
    assert_close(run(points, {"r": 1.75}), sk.function(mixed)(points, params={"r": 1.75}), 1e-3)


@pytest.mark.parametrize(
    "source",
    [
        "circle(R).displace(lambda p: A * sin(F * p.x + time) * sin(F * p.y)).bend(0.3)",
        "circle(1).displace(lambda p: A * fbm(p * F) + 0.02 * sin(9 * p.x))",
        "rectangle(R).warp(lambda p: p + A * sin(F * p.yx))",
        "circle(1).displace(lambda p: A * p.x * p.x * p.y * p.y)",
        "field(lambda p: dot(p, p) ** 2 - R, dim=2)",
        "field(lambda p: F * p.y + A * sin(p.x / R), dim=2)",
    ],
)
def test_a_measured_field_keeps_its_solid_and_stays_a_bound(gl, source):
    shape = eval(source, NAMES)
    run, points = exported(shape), uniform(-3, 3, 3000, 2)
    assert run.uniforms == set(shape.field.params)
    for values in [{}, {"r": 2.5, "amplitude": 0.4, "frequency": 11, "time": 3}, {"r": 0.15}]:
        params = {
            name: values.get(name, each.default.item()) for name, each in shape.field.params.items()
        }
        found, expected = run(points, params), shape(points, params=params)
        assert (found * expected > -1e-9).all()
        is_out = found > 0
        gaps = np.linalg.norm(points[is_out, None] - points[~is_out], axis=-1).min(axis=1)
        assert (found[is_out] <= gaps).all()
        assert np.median(found / expected) > 0.2  # nor is it needlessly shallow


WAVY = "circle(R).displace(lambda p: A * sin(F * p.x + time) * sin(F * p.y))"
SETTINGS = [
    {},
    {"r": 0.9, "amplitude": 0.15, "frequency": 9, "time": 3, "zero": 0.2, "flag": 1},
    {"r": 0.3, "amplitude": -0.02, "frequency": 1.5, "time": 0.7, "zero": -0.9},
]
NAMES |= {"Z": sk.Param("zero", 0.0), "FLAG": sk.Param("flag", False)}
NAMES |= {"BALL": sk.circle(0.4).translate((0.7, 0.2)), "WAVY": eval(WAVY, NAMES)}


def assert_same_solid(shape, size=1):
    """The fields may differ by a factor, but by the same one everywhere."""
    run, points = exported(shape), uniform(-2, 2, 2000, shape.dim) * size
    for values in SETTINGS:
        params = {
            name: values.get(name, each.default.item()) for name, each in shape.field.params.items()
        }
        found, expected = run(points, params) / size, shape(points, params=params) / size
        factor = np.median(found / expected)
        assert 0.999 < factor < 1.5
        assert_close(found, expected * factor, 1e-4)


@pytest.mark.parametrize(
    "source",
    [
        "union(WAVY, BALL, k=0.3)",
        "difference(BALL, WAVY.rotate(R) | BALL.translate((0.5, 0)), k=0.2, join='chamfer')",
        "union(union(WAVY, BALL, k=0.3).translate((0.2, 0)), WAVY.scale(0.5), k=R)",
        "rectangle(R).warp(lambda p: p + Z * sin(F * p.yx)).morph(BALL, 0.4)",
        "field(lambda p: F * p.y + A * sin(p.x / R), dim=2).offset(0.2, exact=False)",
        "circle(1).displace(lambda p: where(FLAG, 3, 1) * A * fbm(p * F)).shell(0.1, exact=False)",
        "WAVY.copies([(0, 0), (1, 0.2)], k=0.3)",
        "field(lambda p: dot(p, p) - R, dim=2, bounds=((-1, -1), (1, 1))).morph(BALL, 0.5)",
        # The boxes of these are larger in a shader.
        "union(circle(R).displace(lambda p: sin(p.x), lipschitz=1).bend(0.7), BALL, k=0.3)",
        "union(circle(R).copies([(x / 9, 0) for x in range(9)], rotations=range(9)).taper(0.2), "
        "BALL, k=0.3)",
        "union(rectangle((R, 0.1)).extrude_along([(-1, 0, 1), (-1, 0, 0), (1, 0.5, 0), (1, 1, 1)], "
        "up=(0, 1, 0)).twist(0.5), sphere(0.7), k=0.3)",
        "union((BALL | circle(R) & circle(0.2).translate((-3, 0))).bend(1), circle(0.3), k=0.3)",
    ],
)
def test_a_solid_made_from_the_values_of_fields_is_the_same(gl, source):
    assert_same_solid(eval(source, NAMES))


@pytest.mark.parametrize("size", [1e-3, 1e3])
def test_a_blend_is_the_same_at_any_scale(gl, size):
    wavy = sk.sphere(R * size).displace(lambda p: A * size * sk.sin(F * p.x / size))
    assert_same_solid(sk.union(wavy, sk.box(0.4 * size).translate((size, 0, 0)), k=size / 3), size)


def test_a_formula_reads_the_same_values_of_a_measured_shape(gl):
    def glow(p: sk.Vec2):
        return sk.exp(-NAMES["WAVY"](p))

    points, params = uniform(-2, 2, 300, 2), {"r": 1, "amplitude": 0.2, "frequency": 7, "time": 1}
    found = exported(glow, "glow")(points, params)
    assert_close(found, sk.function(glow)(points, params=params), "gl")


def test_a_blend_at_its_defaults_is_that_of_plain_numbers():
    def blend(amplitude, shift):
        warped = sk.circle(0.5).warp(lambda p: p + amplitude * sk.sin(4 * p.yx) + shift * p.y)
        return sk.union(warped, NAMES["BALL"], k=0.3)

    points = uniform(-2, 2, 300, 2)
    assert_close(blend(A, NAMES["Z"])(points), blend(0.05, 0)(points), 1e-12)


def test_a_blend_stays_a_bound_where_the_law_is_too_low():
    """No multiple of its default shows what this Param does near 1."""
    steep = 0.3 * sk.exp(-(((R - 1) * 20) ** 2))
    wavy = sk.circle(1).displace(lambda p: steep * sk.sin(12 * p.x))
    shape, points = sk.union(wavy, NAMES["BALL"], k=0.3), uniform(-2, 2, 3000, 2)
    assert sk.length(shape.gradient(points, params={"r": 1})).max() <= 1


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("circle(R).loft(rectangle(1), 1)", "outlines of a loft"),
        ("field(lambda p: length(p) - R, dim=2).repeat(2)", "Intersect that shape with a box"),
        ("lambda p: ROW(p)", "many parts"),
        ("field(lambda p: dot(p, p) - R, dim=2).morph(BALL, 0.5)", "lipschitz="),
        ("union(circle(1).displace(lambda p: R * p.x**4), BALL, k=0.2)", "lipschitz="),
    ],
)
def test_what_a_shader_cannot_follow_is_refused_by_name(source, reason):
    row = sk.union(*[sk.circle(R).translate((x, 0)) for x in range(99)])
    thing = eval(source, NAMES | {"ROW": row})
    with pytest.raises(ValueError, match=f"cannot follow the Param 'r'.*{reason}"):
        sk.to_glsl(thing)
