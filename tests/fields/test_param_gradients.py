"""Derivatives by Params, against central differences and closed forms."""

import inspect
import pickle

import numpy as np
import pytest
from helpers import assert_close, run, uniform
from random_trees import DRIFT, tree
from scipy.optimize import least_squares
from solids import CASES

import sdfkit as sk
from sdfkit.backends.program import Program
from sdfkit.fields.nodes.primitive import Primitive

A, B, C = sk.Param("a", 0.8), sk.Param("b", 0.23), sk.Param("c", 0.11)
V = sk.Param("v", (0.1, 0.25, 0.3))
POINTS = uniform(-1.1, 1.1, 200, 3)
TETRAHEDRON = sk.from_mesh(np.eye(4)[:, 1:], [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])


@pytest.fixture(autouse=True)
def _no_compiling(use_tier):
    use_tier("interpreted")


def by_differences(formula, points, wrt, step=1e-6, **values):
    columns = []
    for param in wrt:
        at = np.array(values.get(param.name, param.default))
        for nudge in np.eye(at.size).reshape(-1, *at.shape) * step:
            ends = [formula(points, params=values | {param.name: at + s * nudge}) for s in (1, -1)]
            columns.append((ends[0] - ends[1]) / (2 * step))
    return np.stack(columns, axis=-1)


def errors(shape, wrt, points=POINTS, **values):
    points = points[:, : shape.dim]
    found = shape.gradient(points, wrt=wrt, params=values)
    return abs(found - by_differences(shape, points, wrt, **values)).max(axis=-1)


def params_in(shape):
    return [each for each in (A, B, C, V) if each.name in shape.field.params]


def test_the_columns_and_their_order(route):
    ball = sk.sphere(A).translate(V)
    found = run(route, lambda p, **options: ball.gradient(p, wrt=[V, A], **options), POINTS)
    assert_close(found, np.c_[-sk.normalize(POINTS - V.default), -np.ones(200)], route)
    wide = run(route, lambda p, **o: ball.offset(B).gradient(p, wrt=[B, V, A], **o), POINTS[:5])
    assert_close(wide, np.c_[-np.ones(5), found[:5]], route)


def test_the_shapes_of_results():
    turn = sk.Param("turn", np.eye(3))
    shape = sk.sphere(A).translate(V).warp(lambda p: turn @ p, lipschitz=1)
    for points in (POINTS[0], POINTS[:0], POINTS[:1], POINTS.reshape(2, 100, 3).astype("f4")):
        for wrt, tail in ((A, ()), (V, (3,)), (turn, (3, 3)), ([A], (1,)), ((A, V, turn), (13,))):
            found = np.asarray(shape.gradient(points, wrt=wrt))
            assert (found.shape, found.dtype) == (points.shape[:-1] + tail, points.dtype)
    assert errors(shape, [turn, A]).max() < 1e-8
    assert np.isnan(shape.gradient((np.nan, 0, 0), wrt=[turn, A])).all()


PRIMITIVES = [name.removeprefix("sd_") for name in dir(sk) if name.startswith("sd_")]


def with_params(name):
    """The catalogue's test case of that name, with a Param for each of its real numbers."""
    node, params = CASES[name](np.random.default_rng(3))[0].node, []
    while not isinstance(node, Primitive):
        node = node.child

    def param(value):
        if value.ndim > 1:
            return [*map(param, value)]
        params.append(sk.Param(f"p{len(params)}", value))
        return params[-1]

    if name == "outline":  # its edges must share their ends, or a step would open the loop
        corners = node.arguments[0][:, 2:]
        return sk.polygon(param(corners[:7]), holes=[param(corners[7:])]), params
    arguments = [each.item() if each.dtype.kind != "f" else param(each) for each in node.arguments]
    names = [each.name for each in node.kind.parameters]
    return getattr(sk, name)(**dict(zip(names, arguments, strict=True))), params


@pytest.mark.parametrize("name", PRIMITIVES)
def test_every_primitive(name):
    shape, params = with_params(name)
    assert np.quantile(errors(shape, params), 0.99) < 1e-6


BLOCK, TILE = sk.box((A, 0.5, B)).translate((C, 0, 0)), sk.rectangle((A, B)).translate((C, 0))
PLACES = uniform(-1, 1, 100, 3, seed=2)
OPERATORS = {
    "translate": lambda: BLOCK.translate(V * A),
    "rotate": lambda: BLOCK.rotate(A, V),
    "rotate 2D": lambda: TILE.rotate(C),
    "scale": lambda: BLOCK.scale(A).scale(V + 1),
    "flip": lambda: BLOCK.flip(V),
    "mirror": lambda: BLOCK.mirror(V),
    "elongate": lambda: BLOCK.elongate(V),
    "morph": lambda: BLOCK.morph(sk.sphere(A), B),
    "twist": lambda: BLOCK.twist(C * 9),
    "bend": lambda: BLOCK.bend(B),
    "taper": lambda: BLOCK.taper(B),
    "displace": lambda: BLOCK.displace(lambda p: C * sk.sin(p.x / B)),
    "warp": lambda: sk.sphere(A).warp(lambda p: p + C * sk.sin(3 * p.yzx)),
    "repeat": lambda: sk.sphere(B).repeat(A) | sk.box(C).repeat(V + 0.2, count=3),
    "repeat_polar": lambda: sk.box(B).translate((A, C, 0)).repeat_polar(5),
    "copies": lambda: sk.sphere(B).copies(PLACES[:20], k=C),
    "copies on a tape": lambda: sk.box(B).copies(PLACES, k=C).translate(V),
    "extrude": lambda: TILE.extrude(B),
    "extrude_along": lambda: sk.rectangle((B, C)).extrude_along(PLACES[:4]),
    "revolve": lambda: TILE.revolve(),
    "loft": lambda: sk.circle(0.8).loft(sk.rectangle(0.3), A),
    "slice": lambda: BLOCK.rotate(A, V).slice(C),
    "offset": lambda: (BLOCK | sk.sphere(B)).offset(C, exact=False),
    "shell": lambda: BLOCK.shell(C, side="inside"),
    "color": lambda: BLOCK.color((A, 0, 0)),
    "material": lambda: BLOCK.material(roughness=B),
    "union": lambda: sk.union(BLOCK, sk.torus(A, B), k=C),
    "intersection": lambda: sk.intersection(BLOCK, sk.sphere(A), k=B, join="chamfer"),
    "difference": lambda: sk.difference(BLOCK, sk.sphere(A), k=B, join="stairs"),
    "xor": lambda: BLOCK ^ sk.sphere(A),
    "field": lambda: sk.field(lambda p: sk.dot(p, p) * (1 + B * p.x**2) - A),
    "field of like terms": lambda: sk.field(
        lambda p: sk.min(*[sk.distance(p, A * each) - C for each in PLACES]), lipschitz=1
    ),
    "voxels": lambda: sk.voxels(sk.sphere(0.6).grid((-1, 1), 9), (-1, 1)).scale(A).translate(V),
    "mesh": lambda: sk.from_mesh(np.eye(4, 3), [(0, 1, 2), (0, 3, 1), (1, 3, 2), (2, 3, 0)]).rotate(
        A, V
    ),
}


def test_no_operator_is_left_out():
    methods = inspect.getmembers(sk.Shape, inspect.isfunction)
    names = {name for name, each in methods if each.__annotations__.get("return") == "Shape"}
    assert {name for name in names if not name.startswith("_")} - set(OPERATORS) == {"bake"}


@pytest.mark.parametrize("name", OPERATORS)
def test_every_operator(name):
    shape = OPERATORS[name]()
    assert np.quantile(errors(shape, params_in(shape)), 0.99) < 1e-6
    first, *_, last = params_in(shape) * 2
    assert np.quantile(errors(shape, [last], **{first.name: first.default * 0.9}), 0.99) < 1e-6


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_any_scale_and_a_default_of_zero(scale):
    size, shift = sk.Param("size", scale), sk.Param("shift", 0.0)
    shape = sk.box(size * 0.5).translate((shift + 0.2 * scale, 0, 0)).twist(1 / scale)
    found = shape.gradient(POINTS * scale, wrt=[size, shift])
    assert_close(found, by_differences(shape, POINTS * scale, [size, shift], 1e-6 * scale), 1e-5)


@pytest.mark.parametrize(("dim", "seed"), [(2, 0), (3, 1)])
def test_random_pruned_trees(dim, seed):
    shape = tree(np.random.default_rng(seed), 120, dim, live=True).scale(A)
    assert np.quantile(errors(shape, [DRIFT, A], drift=0.03), 0.98) < 1e-6


def test_a_large_union_stays_on_its_tape():
    places = uniform(-1, 1, 3000, 3)
    shape = sk.union(*[sk.sphere(C / 4).translate(each) for each in places]).translate(V)
    offsets = POINTS[:, None] - V.default - places
    nearest = offsets[np.arange(200), np.linalg.norm(offsets, axis=-1).argmin(axis=1)]
    found = shape.gradient(POINTS, wrt=[C, V])
    assert_close(found, np.c_[np.full(200, -0.25), -sk.normalize(nearest)], 1e-8)


def test_many_params_of_a_few_parts_in_a_large_union():
    centers = [sk.Param(f"c{k}", at) for k, at in enumerate(PLACES[:4])]
    parts = [sk.sphere(0.3).translate(each) for each in centers]
    shape = sk.union(*parts, *[sk.box(0.02).translate(at) for at in PLACES], k=C)
    assert errors(shape, [C, *centers]).max() < 1e-6


def test_the_code_grows_in_step_with_the_params():
    def size(count):
        radii = [sk.Param(f"r{k}", 0.1) for k in range(count)]
        balls = [
            sk.sphere(r).translate(at)
            for r, at in zip(radii, uniform(-1, 1, count, 3), strict=True)
        ]
        slopes = sk.gradient(sk.union(*balls, k=0.1), wrt=radii)
        assert_close(slopes(POINTS[:9]).sum(axis=1), -1)  # they grow the whole by as much
        return slopes.evaluator.prepare([POINTS]).specialization.runner.program.size

    assert size(200) < 11 * size(20)


def test_a_loft_follows_its_profiles():
    cone = sk.circle(A).loft(sk.rectangle((B, 0.5)), 0.5 + C)
    assert errors(cone, [A, B, C]).max() < 2e-3
    # Its matching of these outlines jumps a little, in both directions from the defaults.
    tied = sk.hexagon(A).loft(sk.star(B, 0.5, 5).rotate(C), 0.5)
    assert np.quantile(errors(tied, [A, B, C]), 0.9) < 0.02


def lens(p, params):
    """The distance to two balls' intersection, grown by b."""
    a, b, c = ({"a": A.default, "b": B.default, "c": C.default} | params).values()
    x, r, rim = abs(p[:, 0]), np.hypot(p[:, 1], p[:, 2]), np.sqrt(a**2 - 9 * c**2)
    is_at_rim = (r - rim) * 3 * c > x * rim
    return np.where(is_at_rim, np.hypot(x, r - rim), np.hypot(x + 3 * c, r) - a) - b


SEARCHED = {
    "smooth": lambda: (
        sk.sphere(1).scale((A, 0.5, 0.6 + C)).shell(B),
        sk.ellipsoid((A, 0.5, 0.6 + C)).shell(B),
    ),
    "corners": lambda: (
        (sk.box((A, 2, 2)) & sk.box((2, 0.5, 2)) & sk.box((2, 2, 0.6 + C))).offset(B),
        sk.box((A, 0.5, 0.6 + C)).offset(B),
    ),
    "curved edge": lambda: (
        sk.intersection(*[sk.sphere(A).translate((x * C, 0, 0)) for x in (3, -3)]).offset(B),
        lens,
    ),
}


@pytest.mark.parametrize("name", SEARCHED)
def test_exact_offsets_and_shells_move_as_the_true_distance_does(name):
    shape, truth = SEARCHED[name]()
    points = uniform(-1.1, 1.1, 3000, 3)
    points = points[abs(shape(points)) < 0.02]
    expected = by_differences(truth, points, [A, B, C])

    @sk.function
    def twice(p: sk.Vec3):
        return 2 * shape(p)

    for found in (
        shape.gradient(points, wrt=[A, B, C]),
        sk.gradient(twice, wrt=[A, B, C])(points) / 2,
    ):
        assert len(points) > 40 and abs(found - expected).max() < 5e-3


def test_offsets_at_a_sharp_concave_edge_and_within_each_other():
    cage = (sk.box(A * 0.7) - sk.sphere(0.6 + C)).offset(B)
    assert np.quantile(errors(cage, [A, B, C]), 0.95) < 0.02
    nested = (sk.rectangle(A * 0.7) & sk.circle(0.6 + C)).offset(B).shell(0.1)
    assert np.quantile(errors(nested, [A, B, C]), 0.95) < 0.02


def test_a_formula_with_control_flow(route):
    @sk.function
    def orbit(p: sk.Vec3) -> sk.Vec2:
        z, total = p.xy, C
        if p.z > 0.8:
            return z * A
        while sk.length(z) < 3:
            z = z * (1 + A) + B
            for k in range(sk.to_int(2 + p.z)):
                if z.x > 0:
                    total += sk.sin(z.y * V.x) * k
                else:
                    total *= V.y
        return sk.vec2(total, z.x)

    wrt = [A, B, C, V]
    found = run(route, sk.gradient(orbit, wrt=wrt), POINTS[:40])
    assert_close(
        found,
        by_differences(orbit, POINTS[:40], wrt),
        1e-3 if found.itemsize == 4 or route == "gl" else 1e-6,
    )


def test_every_operation():
    def mixed(x):
        y = sk.exp(A * x) / (B + 2) - sk.exp2(C) * sk.log(A + 2) + sk.log2(B) * sk.cos(x * C)
        return y + (A + 1) ** (B * x) + sk.atan2(B, x - C) - abs(x - A) * sk.sqrt(A * A) + x % A

    formula, x = sk.function(mixed), POINTS[:, 0]
    assert_close(
        sk.gradient(formula, wrt=[A, B, C])(x), by_differences(formula, x, [A, B, C]), 1e-8
    )


@pytest.mark.parametrize(
    "compute",
    [
        lambda p: sk.ellipsoid((A, B, 0.5)).closest_point(p),
        lambda p: sk.round_cone((0, 0, 0), (0, 1, 0), A, B).normal(p),
        lambda p: sk.quadratic_bezier((0, 0), (A, B), (1, -1)).normal(p.xy),
        lambda p: A * sk.nearest_on_bezier(p.xy, (0, 0), (A, B), (1, -1)),
        lambda p: sk.min(sk.raycast(sk.torus(A, B), p + sk.vec3(0, 3, 0), (0, -1, 0)).distance, 9),
    ],
)
def test_a_formula_that_queries_a_shape(compute):
    @sk.function
    def query(p: sk.Vec3):
        return compute(p)

    error = abs(sk.gradient(query, wrt=[A, B])(POINTS) - by_differences(query, POINTS, [A, B]))
    assert np.quantile(error, 0.98) < 1e-4


@pytest.mark.parametrize(
    "compute",
    [
        lambda p: sk.sphere(A).scale((1, 2, 1)).closest_point(p),
        lambda p: sk.collide(sk.sphere(A).scale((1, 2, 1)), p, 0.5).depth,
        lambda p: sk.sphere(A).scale((1, 2, 1)).offset(0.1).normal(p),
        lambda p: TETRAHEDRON.scale(A).normal(p),
        lambda p: TETRAHEDRON.scale(A).gradient(p),
        lambda p: TETRAHEDRON.scale(A).closest_point(p),
    ],
)
def test_what_a_search_finds_has_no_derivative(compute):
    @sk.function
    def query(p: sk.Vec3):
        return compute(p)

    with pytest.raises(sk.FormulaError, match="that is searched for"):
        sk.gradient(query, wrt=[A])(POINTS)


def test_more_columns_than_a_shader_has_outputs(gl):
    radii = [sk.Param(f"r{k}", 0.1) for k in range(40)]
    shape = sk.union(*[sk.sphere(r).translate(at) for r, at in zip(radii, PLACES, strict=False)])
    assert_close(shape.gradient(POINTS, wrt=radii, backend="gl"), shape.gradient(POINTS, wrt=radii))


def test_nan_on_the_side_not_taken_does_no_harm(route):
    @sk.function
    def guarded(x):
        ratio = A / x
        total = sk.where(x != 0, ratio * B, B)
        return total + sk.branch(x != 0, lambda: ratio, 0) + sk.min(abs(ratio), 0.5)

    assert_close(
        run(route, sk.gradient(guarded, wrt=[A, B]), [0.0, 2.0]), [[0, 1], [1.115, 0.4]], route
    )


def test_it_is_a_formula_like_any_other():
    ball = sk.sphere(A * sk.time).translate(V)

    @sk.function
    def rate(p: sk.Vec3):
        return ball.gradient(p, wrt=[sk.time, A]).x + sk.gradient(lambda x: x * B, wrt=B)(p.x)

    assert rate((2, 0, 0)) == 2 - 0.8
    assert ball.gradient((2, 0, 0), wrt=A, time=3, params={"v": 0}) == -3
    assert "float rate(vec3 p)" in sk.to_glsl(rate)
    copy = pickle.loads(pickle.dumps(sk.field(lambda p: ball(p), lipschitz=1)))
    assert copy.gradient((2, 0, 0), wrt=A, time=3) == -3


def test_the_gradient_by_the_point_takes_shapes_and_all_their_params():
    assert sk.gradient(sk.sphere(A))((0, 2, 0), params={"a": 1}).tolist() == [0, 1, 0]
    assert sk.gradient(lambda x: x + A)(1, params={"a": 2}) == 1


def test_what_has_no_derivative_is_refused_by_name():
    flag, ball = sk.Param("flag", True), sk.sphere(A)
    for shape, wrt, message in (
        (ball, [A, B], "no Param named 'b'"),
        (ball.bake(resolution=8), A, "no Param named 'a'"),
        (ball, [A, A], "'a' twice"),
        (ball, sk.Param("a", 5.0), "two Params are named 'a'"),
        (sk.sphere(sk.where(flag, 1, 2)), flag, "the flag 'flag'"),
        (sk.sphere(sk.floor(A) + B), [B, A], "by the Param 'a'"),
        (sk.sphere(sk.where(A > 0, 1, 2)), A, "by the Param 'a'"),
        (sk.regular_polygon(1, sk.to_int(A * 8)).extrude(1), A, "by the Param 'a'"),
        (ball.color((B, 0, 0)), B, "no Param named 'b'"),
    ):
        with pytest.raises(ValueError, match=message):
            shape.gradient(POINTS, wrt=wrt)
    for wrt in ([], "a", [A * 2], V.x, 3):
        with pytest.raises(TypeError, match="wrt must be a Param or a list"):
            ball.gradient(POINTS, wrt=wrt)

    @sk.function
    def hidden(x):
        scaled = x * A
        return sk.gradient(lambda y: y * scaled * A, wrt=A)(x)

    with pytest.raises(sk.FormulaError, match="'a' acts through a value of the enclosing"):
        hidden(1)
    with pytest.raises(sk.FormulaError, match="fwidth"):
        sk.gradient(lambda x: sk.fwidth(x * A) + A, wrt=A)(1)


def test_a_fit_recovers_the_params_and_traces_nothing_anew(monkeypatch):
    shape = sk.union(sk.torus(A, B), sk.box(C * 3).twist(A), k=0.1).translate(V)
    truth = {"a": 0.7, "b": 0.15, "c": 0.13, "v": (0.05, 0.2, 0.4)}
    cloud = shape.closest_point(POINTS, params=truth)

    def at(x):
        return {"a": x[0], "b": x[1], "c": x[2], "v": x[3:]}

    def solve():
        return least_squares(
            lambda x: shape(cloud, params=at(x), backend="native"),
            [0.8, 0.23, 0.11, 0.1, 0.25, 0.3],
            lambda x: shape.gradient(cloud, wrt=[A, B, C, V], params=at(x), backend="native"),
        )

    solve()
    monkeypatch.delattr(Program, "__init__")
    assert_close(solve().x, [0.7, 0.15, 0.13, 0.05, 0.2, 0.4], 1e-4)


@pytest.mark.parametrize(
    "make",
    [
        lambda a, b: sk.box(a).twist(b).bend(b),
        lambda a, b: sk.box(a).taper(b),
        lambda a, b: sk.box(b).rotate(a, (1, 1, 0)).repeat(a, count=3).repeat_polar(3),
        lambda a, b: sk.circle(b).extrude_along(PLACES[:3]).scale(a),
        lambda a, b: sk.union(*[sk.sphere(b).translate(a * each) for each in PLACES[:70]]),
    ],
)
def test_a_shape_that_is_made_of_a_formulas_arguments(make):
    @sk.function
    def distance(sizes: sk.Vec2, p: sk.Vec3) -> sk.Float:
        return make(*sizes)(p)

    expected = by_differences(make(A, B), POINTS, [A, B])
    assert_close(sk.gradient(distance)((0.8, 0.23), POINTS), expected, 1e-6)
