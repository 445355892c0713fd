"""Large scenes: points, grids and rays, beside Dr.Jit and the plain tracer."""

from itertools import count as count_up

import numpy as np

import sdfkit as sk

from . import distances, peers, plain_tracer, workloads
from .basics import peak_megabytes
from .plain_tracer import EYE, FAR, FOV, STEPS, TOLERANCE
from .timing import compare, duration, in_new_process, row, seconds, side_by_side

CAMERA = sk.Camera(EYE, np.add(EYE, (0, 0, -1)), fov=FOV)
SEED = int(np.random.default_rng().integers(2**30))  # a scene that nothing was tuned to


def rays(shape):
    directions = plain_tracer.directions()
    return lambda: sk.raycast(
        shape, EYE, directions, max_distance=FAR, tolerance=TOLERANCE, max_steps=STEPS
    )


def grid():
    shape, axis = workloads.shape("blend300", SEED), np.linspace(-1.5, 1.5, 256, dtype=np.float32)
    peer = peers.drjit(
        "blend300", sk.vec3(*np.meshgrid(axis, axis, axis, indexing="ij")).reshape(-1, 3), SEED
    )
    np.testing.assert_allclose(shape.grid((-1.5, 1.5), 256).ravel(), np.asarray(peer()), atol=1e-5)
    ours, theirs = side_by_side(lambda: shape.grid((-1.5, 1.5), 256), peer, rounds=2, span=0)
    compare("blend300, 256^3 grid", ours, "drjit", theirs, 20)


def tracing(name, ray_goal, view_goal):
    shape = workloads.shape(name, SEED)
    plain, cast = plain_tracer.tracer(shape), rays(shape)
    assert ((plain() < FAR) != cast().hit).mean() < 0.005

    def view(backend):
        return lambda: sk.render(shape, camera=CAMERA, view="depth", backend=backend)

    theirs, ours, on_gl, native = side_by_side(plain, cast, view("gl"), view("native"), rounds=3)
    compare(f"{name}, raycast", ours, "plain tracer", theirs, ray_goal)
    compare(f"{name}, depth view on GL", on_gl, "plain tracer", theirs, view_goal)
    compare(f"{name}, depth view, native", native, "plain tracer", theirs)


def moving(name, movers):
    """A frame of rays in which a Param has moved some parts, beside one in which none has moved."""
    parts, phase = list(workloads.placed(name, SEED)), sk.Param("phase", 0.0)
    for index in np.linspace(0, len(parts) - 1, movers).astype(int):
        parts[index] = parts[index].translate(0.3 * sk.sin(phase + np.arange(3) + index))
    shape, frames = sk.union(*parts, k=workloads.BLENDS[name][2]), count_up()

    def frame(time):
        return sk.raycast(shape, EYE, directions, max_distance=FAR, params={"phase": time})

    directions = plain_tracer.directions()
    # Each runs alone, since frames of one kind would undo the tables of the other.
    [ours], [still] = map(side_by_side, (lambda: frame(next(frames) / 60), lambda: frame(0)))
    compare(f"{name} with {movers} moving, raycast", ours, "standing still", still)


def far_points():
    shape, points = workloads.shape("blend300", SEED), workloads.points(2**20)
    far = 4 * points
    ours, near = side_by_side(lambda: shape(far), lambda: shape(points))
    compare("blend300, points in a box 4 times as wide", ours, "the usual box", near)


def ten_thousand(backend):
    shape = workloads.shape("blend10k", SEED)
    first = seconds(lambda: shape(workloads.points(2**20)))
    return first, seconds(lambda: sk.render(shape, backend=backend)), peak_megabytes()


def copies(count):
    random = np.random.default_rng(0)
    places, turns = random.uniform(-1, 1, (count, 3)), random.normal(size=(count, 4))
    part, start = sk.box(0.4 / count ** (1 / 3)), peak_megabytes()
    time = seconds(lambda: part.copies(places, rotations=turns)(workloads.points(2**20) / 1.5))
    return time, peak_megabytes() - start


def run():
    distances.steady("blend30", {"drjit": 1.5}, SEED)
    distances.steady("blend300", {"drjit": 4}, SEED)
    distances.first("blend300", "drjit", 1)
    grid()
    far_points()
    for name, movers in (("blend300", 3), ("blend300", 300), ("blend10k", 3)):
        moving(name, movers)
    tracing("csg", None, 1)
    tracing("blend30", 3, 2)
    tracing("blend300", 10, 10)
    small, large = side_by_side(
        *(rays(workloads.shape(name, SEED)) for name in ("blend300", "blend10k"))
    )
    compare("blend10k, raycast", large, "blend300", small, 1 / 3)
    for backend in ("native", "gl"):
        first, picture, megabytes = in_new_process(ten_thousand, backend)
        measured = f"{duration(first)}; {duration(picture)}; {megabytes:.0f} MB"
        row(
            f"blend10k: first 2^20 distances; picture, {backend}; peak",
            measured,
            "",
            "",
            "2 s; 10 s; 1 GB",
        )
    for count in (10_000, 100_000):
        time, megabytes = in_new_process(copies, count)
        row(
            f"{count:,} copies, built and asked 2^20 distances",
            f"{duration(time)}; {megabytes:.0f} MB",
        )
