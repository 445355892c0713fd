"""Parts that are thin on purpose are told from solid ones, and from the skins of flush cuts."""

import numpy as np
import pytest

import sdfkit as sk
from sdfkit.fields.analysis.solid import thin_distance
from sdfkit.fields.field import method_formula
from sdfkit.fields.nodes.primitive import KINDS, Primitive
from sdfkit.lang.hints import Family
from sdfkit.shape import Shape

SHEET = sk.facet((-3, 2, -3), (3, 2, -3), (0, 2, 3))
PIPE = sk.box(1) - sk.cylinder(0.5, 1)


def thin_distance_at(field):
    return method_formula(field, "thin distance", lambda p: thin_distance(field, p))


def to_thin_parts(shape, points, **options):
    return shape.field.query(thin_distance_at)(np.array(points, float), **options)


@pytest.mark.parametrize("kind", KINDS.values(), ids=lambda kind: kind.name)
def test_a_primitive_is_thin_just_when_it_has_no_inside(kind):
    random = np.random.default_rng(1)
    points = random.uniform(-2, 2, (4000, kind.dim)) * random.uniform(0, 1, (4000, 1))
    usual = []
    for hint in (each.hint for each in kind.parameters):
        shape = (5,) * (hint.family is Family.ROWS) + hint.type.shape
        size = random.uniform(0.6, 1, shape) * 0.8 ** len(usual)
        place = random.uniform(-0.6, 0.6, shape) * (1 if shape else 0.3)
        is_count = hint.type.kind == "int"
        usual.append(np.array(3 if is_count else place if hint.minimum != 0 else size))
    sizes = [i for i, each in enumerate(kind.parameters) if each.hint.minimum == 0]
    for zeroed in (None, *sizes):
        node = Primitive(kind, *(np.array(a * (i != zeroed)) for i, a in enumerate(usual)))
        has_inside = Shape(node)(points, backend="numpy").min() < -1e-9
        is_partly_thin = (kind.name, zeroed) == ("arrow", 2)  # a head on a shaft of no width
        assert node.has_thin_parts == (is_partly_thin or not has_inside), node.arguments


def test_only_cuts_can_leave_skins():
    assert not (sk.box(1) | SHEET).twist(1).node.has_cuts
    for shape in (PIPE, sk.box(1) & SHEET, sk.box(1) ^ SHEET):
        assert (shape.twist(1) | SHEET).node.has_cuts
    assert not (sk.box(1) - SHEET).node.has_thin_parts


@pytest.mark.parametrize("backend", ["numpy", "native"])
def test_the_distance_to_thin_parts_keeps_cutters_and_drops_solids(backend):
    shape = ((PIPE | SHEET).color("red") - sk.sphere(0.25).translate((0, 2, 0))).scale(2)
    found = to_thin_parts(shape, [(0, 2, 0), (1, 4, 0), (0, 4, 0)], backend=backend)
    assert found == pytest.approx([2, 0, 0.5])
    assert to_thin_parts(PIPE, [(0, 1, 0)], backend=backend) > 1e9


def test_a_param_makes_a_part_thin_only_while_it_is_zero():
    height = sk.Param("height", 1.0)
    shape = (sk.cylinder(1, height) & sk.box(2)).copies(np.arange(12)[:, None] * (5, 0, 0))
    assert to_thin_parts(shape, [(5, 1, 0)]) > 1e9
    assert to_thin_parts(shape, [(5, 1, 0)], params={"height": 0}) == pytest.approx(1)
