"""Exported scenes beside the plain tracer, on the same driver, with the same camera and rays."""

import numpy as np

import sdfkit as sk
from sdfkit.gl.context import with_context

from . import plain_tracer, workloads
from .plain_tracer import EYE, FAR, FOV, SIZE
from .timing import compare, side_by_side

SEED = int(np.random.default_rng().integers(2**30))  # a scene that nothing was tuned to
CAMERA = sk.Camera(EYE, np.subtract(EYE, (0, 0, 1)), fov=FOV)

_VERTEX = """#version 330 core
out vec2 vUv;
void main() {
    vUv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(vUv * 2.0 - 1.0, 0.0, 1.0);
}
"""


def drawn(source):
    """A function that draws a fragment shader, and gives four bytes a pixel as the tracer does."""

    def build(context):
        program = context.program(_VERTEX, source)
        return context.simple_framebuffer(SIZE), context.vertex_array(program, [])

    target, triangle = with_context(build)

    def draw(context):
        target.use()
        triangle.render(vertices=3)
        return np.frombuffer(target.read(components=4), np.uint8).reshape(*SIZE[::-1], 4)[::-1]

    return lambda: with_context(draw)


def exported(shape, view):
    scene = sk.Scene(shape, camera=CAMERA)
    return drawn(sk.to_material(scene, view=view, size=SIZE, tables_as="arrays"))


def run():
    for name in ("csg", "blend30"):
        shape = workloads.shape(name, SEED)
        plain, ours = plain_tracer.tracer(shape), exported(shape, "depth")
        assert ((plain() < FAR) != (ours()[..., 0] > 0)).mean() < 0.005
        theirs, depth = side_by_side(plain, ours, rounds=5, patience=0)
        compare(f"{name}, exported depth view", depth, "plain tracer", theirs, 1)
        plain, ours = drawn(plain_tracer.shaded(shape)), exported(shape, "shaded")
        theirs, shaded = side_by_side(plain, ours, rounds=3, patience=0)
        compare(f"{name}, exported and shaded", shaded, "plain tracer, shaded", theirs, 1)
    angle = sk.Param("angle", 0.5)
    parts = sk.torus(1, 0.2) | sk.box((0.2, 1, 0.2))
    for name, shape in [("a union", parts), ("csg", workloads.shape("csg", SEED))]:
        scene = sk.Scene(shape.rotate(angle, (1, 0, 0.3)), camera=CAMERA)
        sources = (sk.to_material(scene, size=SIZE, constants=each) for each in (["angle"], []))
        fixed, following = side_by_side(*map(drawn, sources), rounds=3, patience=0)
        compare(f"{name}, turned by a Param", following, "turned by a constant", fixed, 0.5)
