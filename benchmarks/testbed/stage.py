"""Scenes are described in the xy plane, with y up. In 2D their depth is left out.

A variant that is L times as large, under the same gravity, moves in the same way but takes
sqrt(L) times as long. Results are turned back into the scene's own units, so one limit serves all.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.transform import Rotation

G, DT = 9.81, 1 / 60
FRAMES = 120  # the most that a run records
MOMENT = 0.2  # seconds
SCENES = {}  # by name and dimension


def point(given):
    return np.array([*given, 0, 0][:3], float)


def turn(angle):
    """About z, or by a rotation vector."""
    return Rotation.from_rotvec(angle if np.ndim(angle) else (0, 0, angle))


class Solid(NamedTuple):
    """Sizes are halves. Capsules and cylinders lie along y, and a prism has its depth along z."""

    kind: str
    sizes: tuple
    at: tuple = (0, 0)
    angle: float = 0

    def scaled(self, factor):
        sizes = tuple(np.multiply(each, factor).tolist() for each in self.sizes)
        return self._replace(sizes=sizes, at=point(self.at) * factor)


def box(x, y=None, z=None, **pose):
    return Solid("box", ((x, y or x, z or min(x, y or x)),), **pose)


def ball(radius, **pose):
    return Solid("ball", (radius,), **pose)


def capsule(radius, half, **pose):
    return Solid("capsule", (radius, half), **pose)


def cylinder(radius, half, **pose):
    return Solid("cylinder", (radius, half), **pose)


def prism(corners, depth):
    return Solid("prism", (corners, depth))


@dataclass
class Part:
    solids: list
    position: np.ndarray
    rotation: Rotation
    velocity: np.ndarray
    spin: np.ndarray
    kind: str = "dynamic"  # or "static" or "kinematic"
    density: float = 1
    friction: float = 0.6
    restitution: float = 0


@dataclass
class Joint:
    kind: str  # "hinge", "ball", "slider" or "weld"
    a: int
    b: int | None
    anchor: np.ndarray
    axis: np.ndarray
    limits: tuple | None = None
    speed: float | None = None  # of a hinge's motor
    torque: float = 0


class Variant(NamedTuple):
    scale: float = 1
    density: float = 1
    offset: tuple = (0, 0, 0)
    rotation: tuple = (0, 0, 0)  # a rotation vector, which turns gravity too

    @staticmethod
    def random(seed, dim, scale):
        random, plane = np.random.default_rng(seed), np.arange(3) < dim
        rotation = random.normal(size=3) * (1 if dim == 3 else ~plane)
        offset = random.uniform(-1000, 1000, 3) * scale * plane
        return Variant(scale, 10 ** random.uniform(-3, 3), tuple(offset), tuple(rotation))


@dataclass
class Stage:
    dim: int
    gravity: np.ndarray = field(default_factory=lambda: point((0, -G)))
    parts: list = field(default_factory=list)
    joints: list = field(default_factory=list)

    def add(self, solids, position, angle=0, *, velocity=(0, 0), spin=0, **options):
        solids = [solids] if isinstance(solids, Solid) else solids
        spin = point(spin if np.ndim(spin) else (0, 0, spin))
        self.parts.append(
            Part(solids, point(position), turn(angle), point(velocity), spin, **options)
        )
        return len(self.parts) - 1

    def wall(self, solids, position, angle=0, **options):
        return self.add(solids, position, angle, kind="static", **options)

    def floor(self, slope=0, **options):
        """Its top passes through the origin."""
        return self.wall(box(100, 2, 100), turn(slope).apply((0, -2, 0)), slope, **options)

    def join(self, kind, a, b, anchor, axis=(0, 0, 1), **options):
        self.joints.append(Joint(kind, a, b, point(anchor), point(axis), **options))

    def varied(self, variant):
        scale, density, offset, rotation = variant
        turned, slower = turn(rotation), math.sqrt(scale)
        parts = [
            replace(
                part,
                solids=[each.scaled(scale) for each in part.solids],
                position=turned.apply(part.position) * scale + offset,
                rotation=turned * part.rotation,
                velocity=turned.apply(part.velocity) * slower,
                spin=turned.apply(part.spin) / slower,
                density=part.density * density,
            )
            for part in self.parts
        ]
        joints = [
            replace(
                joint,
                anchor=turned.apply(joint.anchor) * scale + offset,
                axis=turned.apply(joint.axis),
                speed=joint.speed and joint.speed / slower,
                torque=joint.torque * density * scale ** (self.dim + 1),
            )
            for joint in self.joints
        ]
        return Stage(self.dim, turned.apply(self.gravity), parts, joints)


class Run(NamedTuple):
    """Each array has a row for each frame, and in that one for each part."""

    stage: Stage
    times: np.ndarray
    positions: np.ndarray
    rotations: np.ndarray

    def moved(self, parts=slice(None)):
        """The farthest that any of these parts has been from where it began."""
        return np.linalg.norm(self.positions[:, parts] - self.positions[0, parts], axis=-1).max()

    def angles(self, part):
        """About z, counting whole turns."""
        return np.unwrap(np.arctan2(self.rotations[:, part, 1, 0], self.rotations[:, part, 0, 0]))

    def track(self, part, start):
        """The path of the part's point that began here."""
        if part is None:
            return start
        local = (point(start) - self.positions[0, part]) @ self.rotations[0, part]
        return self.positions[:, part] + self.rotations[:, part] @ local

    def gap(self):
        """The most that a joint has come apart."""
        joints = [each for each in self.stage.joints if each.kind != "slider"]
        gaps = (
            self.track(each.a, each.anchor) - self.track(each.b, each.anchor) for each in joints
        )
        return max(np.linalg.norm(each, axis=-1).max() for each in gaps)

    def rate(self, values):
        """Their mean rate of change over the last quarter of the run."""
        first = len(self.times) * 3 // 4
        return (values[-1] - values[first]) / (self.times[-1] - self.times[first])


class Scene(NamedTuple):
    build: Callable  # fills a `Stage`, and gives the function from a `Run` to its error
    seconds: float
    limit: float  # of the error
    lasts: bool  # a small variant has to hold for as many seconds, not for fewer


def scene(seconds, limit, dims=(2, 3), lasts=False):
    def register(build):
        for dim in dims:
            SCENES[build.__name__, dim] = Scene(build, seconds, limit, lasts)
        return build

    return register


class Result(NamedTuple):
    error: float
    energy_gain: float  # the largest rise, as a share of the energy at play. 0 if it is not known
    run: Run


def play(engine, name, dim, variant=Variant()):  # noqa: B008
    build, seconds, _, lasts = SCENES[name, dim]
    stage, slower = Stage(dim), math.sqrt(variant.scale)
    measure = build(stage)
    world = engine(stage.varied(variant))
    steps = round(seconds * (max(slower, 1) if lasts else slower) / DT)
    marks = np.unique(np.linspace(0, steps, FRAMES).round().astype(int))
    is_driven = any(each.speed for each in stage.joints)
    is_driven |= any(each.kind == "kinematic" for each in stage.parts)
    has_energy, poses, energies = hasattr(world, "energies") and not is_driven, [], []
    for count in np.diff(marks, prepend=0):
        world.step(count)
        poses.append(world.poses())
        energies += [world.energies()] if has_energy else []
    positions, rotations = map(np.array, zip(*poses, strict=True))
    back = turn(variant.rotation).inv().as_matrix()
    positions = (positions - variant.offset) @ back.T / variant.scale
    run, gain = Run(stage, marks * DT / slower, positions, back @ rotations), 0.0
    if has_energy:
        kinetic, potential, weight = np.transpose(energies)
        total = kinetic + potential
        at_play = (
            kinetic.max() + weight[0] * variant.scale / 2
        )  # and that to lift all by half a unit
        # Contacts and taut joints are stiff springs, which hold energy for a moment.
        frames = max(np.searchsorted(run.times, MOMENT), 2)
        recent = sliding_window_view(np.pad(total, (frames, 0), "edge"), frames + 1).max(axis=1)
        gain = (recent - np.minimum.accumulate(recent)).max() / at_play
    return Result(float(measure(run)), float(gain), run)
