"""Every feature through Python, the command and the window: small and large, first and again."""

import os
import subprocess
import sys
import tempfile
from functools import partial

import numpy as np
from PIL import Image

import sdfkit as sk

from . import workloads
from .timing import duration, in_new_process, row, seconds


def shape(size):
    return workloads.shape(("csg", "blend300")[size])


def points(size):
    return np.random.default_rng(0).uniform(-1.5, 1.5, ((10, 10**5)[size], 3))


def query(name, *more):
    def prepare(size):
        given = (
            shape(size),
            points(size),
            *(points(size) + each if np.ndim(each) else each for each in more),
        )
        return lambda: getattr(sk, name)(*given)

    return prepare


def method(name, **options):
    def prepare(size):
        subject, given = shape(size), {key: each[size] for key, each in options.items()}
        return lambda: getattr(subject, name)(*[] if options else [points(size)], **given)

    return prepare


def mesh_file(format, loads):
    def prepare(size):
        mesh = shape(0).mesh(resolution=(16, 200)[size])
        if loads:
            mesh.save(f"a.{format}")
        return lambda: (sk.load_mesh if loads else mesh.save)(f"a.{format}")

    return prepare


def image_file(size):
    side = (64, 2048)[size]
    Image.fromarray(sk.flower(0.9, 9).grid((-1, 1), side) < 0).save("a.png")
    return lambda: sk.load_image("a.png")


def svg_file(size):
    circles = np.random.default_rng(0).uniform(0, 100, ((1, 1000)[size], 2))
    with open("a.svg", "w") as file:
        file.write(
            "<svg>" + "".join(f'<circle cx="{x}" cy="{y}" r="2"/>' for x, y in circles) + "</svg>"
        )
    return lambda: sk.load_svg("a.svg")


def world_of(size):
    world = sk.World()
    world.add_collider(sk.plane())
    world.add_collider(shape(size).translate((0, 1, 0)))
    world.fill(sk.box(1).translate((0, 3.2, 0)), (0.3, 0.035)[size])
    return world


def bodies(size, shapes):
    def build():
        world = sk.World()
        world.add_collider(sk.plane())
        for k in range((3, 1000 if shapes == "boxes" else 30)[size]):
            kind = sk.box(0.4) if shapes == "boxes" else sk.box(0.3 + k / 1000) - sk.sphere(0.35)
            world.add_body(kind, position=(k % 32, 0.4, k // 32))
        world.step()

    return build


def one_by_one(size):
    def build():
        world = sk.World()
        for k in range((10, 5000)[size]):
            world.add_particles((k, 0, 0))
            world.add_sticks([(k - 1, k)] if k else [])
        world.step()

    return build


def emitter(size):
    world, random = world_of(size), np.random.default_rng(0)
    return lambda: (
        world.add_particles(random.uniform((-1, 8, -1), (1, 10, 1), (5, 3)), radius=0.03),
        world.step(),
    )


def window(scene, size):
    opened = sk.Window(scene, size=((320, 180), (1200, 700))[size])
    return lambda: (opened.set(time=opened.state.time + 1e-3), opened.frame())


FEATURES = {
    "distance": method("__call__"),
    "normal": method("normal"),
    "closest_point": method("closest_point"),
    "raycast": query("raycast", (0, 0, -1)),
    "collide": query("collide", 0.05),
    "push_out": query("push_out", 0.05),
    "sweep": query("sweep", (0, 0.2, 0), 0.05),
    "deepest_point, segments": query("deepest_point", (0, 0.2, 0)),
    "mesh": method("mesh", resolution=(32, 256)),
    "bake": method("bake", resolution=(32, 128), redistance=(True, True)),
    **{f"save {format}": mesh_file(format, False) for format in ("stl", "obj", "ply", "glb")},
    **{f"load {format}": mesh_file(format, True) for format in ("stl", "obj", "glb")},
    "text": lambda size: lambda: sk.text("\n".join(["Sphinx of black quartz"] * (1, 50)[size])),
    "load_svg": svg_file,
    "load_image": image_file,
    "outlines": lambda size: partial(sk.gear(1, 0.1, 30).outlines, resolution=(64, 8192)[size]),
    "to_glsl": lambda size: partial(sk.to_glsl, shape(size)),
    "render": lambda size: partial(sk.render, shape(size), size=((160, 90), (1920, 1080))[size]),
    "render a world": lambda size: partial(sk.render, world_of(size)),
    "step particles": lambda size: partial(world_of(size).step, 30),
    "add particles, and step": emitter,
    "add sticks one by one": one_by_one,
    "add boxes": lambda size: bodies(size, "boxes"),
    "add different shapes": lambda size: bodies(size, "different"),
    "window frame": lambda size: window(shape(size).rotate(sk.time, (0, 1, 0)), size),
    "window frame of a world": lambda size: window(world_of(size), size),
}
COMMANDS = [
    "--help",
    "info",
    "glsl bricks",
    "render bricks -o a.png",
    "render ten-thousand -o a.png",
    "render stack-3d --seconds 1 --size 320x180 -o a.gif",
    "mesh blend-cut-mask -o a.stl",
    "mesh lettering --resolution 512 -o a.glb",
    "gallery",
]


def first_and_again(name, size, folder):
    os.chdir(folder)
    work = FEATURES[name](size)
    return seconds(work), min(seconds(work) for _ in range(2))


def run(chosen=()):
    with tempfile.TemporaryDirectory() as folder:
        for name in chosen or FEATURES:
            times = [in_new_process(first_and_again, name, size, folder) for size in (0, 1)]
            row(
                name,
                *(
                    f"{size}: {duration(a)}, then {duration(b)}"
                    for size, (a, b) in zip(("small", "large"), times, strict=True)
                ),
            )
        for command in () if chosen else COMMANDS:
            words = [sys.executable, "-m", "sdfkit", *command.split()]
            row(
                f"sdfkit {command}",
                duration(
                    seconds(
                        lambda w=words: subprocess.run(
                            w, cwd=folder, check=True, capture_output=True
                        )
                    )
                ),
            )
