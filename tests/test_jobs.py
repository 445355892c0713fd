"""Whole jobs, done as a user of the manual would. The live shader is in test_window.py."""

import moderngl
import numpy as np
import trimesh
from helpers import sdfkit

import sdfkit as sk
from sdfkit.gl.context import with_context
from sdfkit.rendering import scene_files

HUD = """
import sdfkit as sk

health, hurt = sk.Param("health", 0.7, min=0, max=1), sk.Param("hurt", False)
tint = sk.lerp(sk.rgb("red"), sk.rgb("lime"), health)
frame = sk.rectangle((0.8, 0.1), corner_radius=0.1).translate((-0.7, 0.7))
bar = frame.offset(-0.02) & sk.half_plane(normal=(1, 0), offset=-1.5 + 1.6 * health)
sight = (sk.circle(0.2).shell(0.02) - sk.plus(0.3, 0.1)).rotate(sk.time).scale(1 + 0.1 * sk.sin(5 * sk.time))
layers = [
    sk.Layer(frame, fill="black", stroke="white", opacity=0.6),
    sk.Layer(bar, fill=sk.where(hurt, sk.rgb("white"), tint), glow=tint),
    sk.Layer(sight, fill="white"),
    sk.Layer(sk.text("HP", size=0.2).translate((0.2, 0.63)), fill="white"),
]
scene = sk.Scene(layers, camera=sk.Camera(target=(0, 0), height=2))
"""
CORNERS = "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }"


def test_an_animated_hud_runs_in_another_program(gl, tmp_path, validate_glsl):
    (tmp_path / "hud.py").write_text(HUD)
    result = sdfkit("glsl", "hud.py", "--fragment", "--transparent", cwd=tmp_path)
    assert result.returncode == 0, result.stderr

    def game(context):
        program = context.program(CORNERS, result.stdout)
        target = context.simple_framebuffer((160, 90))
        program["iResolution"], program["iTime"], program["health"] = (160, 90), 0.4, 0.3
        target.use()
        context.vertex_array(program, []).render(moderngl.TRIANGLES, 3)
        return np.frombuffer(target.read(components=4), np.uint8).reshape(90, 160, 4)[::-1]

    scene = scene_files.load(tmp_path / "hud.py")
    expected = sk.render(
        scene, size=(160, 90), time=0.4, params={"health": 0.3}, transparent=True, backend="gl"
    )
    assert abs(with_context(game) - np.asarray(expected, float)).mean() < 0.1
    validate_glsl(
        sk.to_fragment_shader(scene, version="300 es")
        .partition("\n")[2]
        .replace("main()", "unused()"),
        "300 es",
    )


def test_a_part_is_drawn_meshed_and_showered(tmp_path):
    plate = sk.box((1, 0.1, 0.6), corner_radius=0.05)
    boss = sk.cylinder(0.3, 0.3).translate((0, 0.3, 0))
    holes = sk.cylinder(0.1, 1).repeat((1.5, 0, 0.8), count=(2, 1, 2))
    part = sk.union(plate, boss, k=0.1) - holes - sk.cylinder(0.18, 1)
    assert np.ptp(sk.render(part, size=(64, 36))) > 100
    part.mesh().save(tmp_path / "part.stl")
    assert trimesh.load_mesh(tmp_path / "part.stl").euler_number == -8

    world = sk.World(substeps=6)
    loaded = sk.load_mesh(tmp_path / "part.stl")
    world.add_collider(loaded)
    points = np.random.default_rng(0).uniform((-1, 0.7, -0.6), (1, 2, 0.6), (50_000, 3))
    world.add_particles(points, radius=0.005)
    world.step(60)
    assert loaded(world.positions).min() > 0.003
    assert part(world.positions).min() > 0  # whose edges the samples have rounded
    bores = sk.circle(0.1).repeat((1.5, 0.8), count=(2, 2)) | sk.circle(0.18)
    from_rim = (sk.rectangle((1, 0.6)) - bores)(points[:, ::2])
    stays = world.positions[:, 1] > 0
    assert stays[from_rim < -0.1].mean() > 0.999  # a stray may be knocked that far
    assert not stays[from_rim > 0.01].any()
