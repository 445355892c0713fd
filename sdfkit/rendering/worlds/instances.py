"""`Census`: a world at one moment, as the items of a crowd."""

from itertools import product
from typing import Any

import numpy as np

from ...fields.nodes.booleans import DEFAULT_FINISH
from ...kernels import Array, as_floats, as_vecs, padded
from ...kernels.bvh import build_bvh
from ...lang.inputs import Settings
from ...physics.simulation import Engine
from ...physics.storage.geometry import Core
from ...physics.storage.records import DYNAMIC
from ...shape import Shape
from ...support.colors import parse_color
from .instance_bvh import CAPSULE, FIRST_SHAPE, NODE, NUMBERS, PAINT, ROW, TAIL, TRIANGLE

SIGNS = np.array(list(product((-1, 1), repeat=3)))

_BODY_COLORS = ("#ef8a4c", "#f2c14e", "#58b09c", "#5b8fd9", "#d95d7a", "#9a7fd1")
_COLLIDER_COLOR, _SPRING_COLOR = "#c3c8d2", "#5a6273"
_FINITE = 1e5
_THINNEST = 0.004  # of the picture's radius, for what has no radius of its own


class Items:
    """Rows and paints in the order of drawing, with their boxes."""

    def __init__(self) -> None:
        self.parts: list[tuple[Array, Array, Array, Array]] = []

    def add(self, rows: Array, paints: Array, lo: Array, hi: Array) -> None:
        margin = (rows[:, TAIL + 1] + rows[:, TAIL + 2])[:, None]
        self.parts.append((rows, paints, lo - margin, hi + margin))

    def add_simplices(
        self, kind: int, corners: Array, radii: Any, colors: Any, normals: Any = 0
    ) -> None:
        """`corners` has 1 to 3 points in 3D for each."""
        rows = np.zeros((len(corners), ROW), np.float32)
        paints = np.zeros((len(corners), PAINT), np.float32)
        for k in range(3):
            rows[:, 4 * k : 4 * k + 3] = corners[:, min(k, corners.shape[1] - 1)]
        rows[:, TAIL], rows[:, TAIL + 1], rows[:, TAIL + 2] = kind, radii, np.multiply(radii, 0.5)
        paints[:, :9], paints[:, 9 : 9 + np.shape(colors)[-1]] = normals, colors
        self.add(rows, paints, corners.min(axis=1), corners.max(axis=1))

    def tables(self, toward: Array, reach: float, pixel: float) -> tuple[Array, ...]:
        empty = tuple(np.zeros((0, width), np.float32) for width in (ROW, PAINT, 3, 3))
        rows, paints, lo, hi = map(np.concatenate, zip(empty, *self.parts, strict=True))
        tree = build_bvh(as_vecs(lo), as_vecs(hi), tuple(toward))
        nodes = np.zeros((max(len(tree), 1), NODE), np.float32)
        nodes[: len(tree), :4], nodes[: len(tree), 4:] = tree["lo"], tree["hi"]
        nodes[: len(tree), 3], nodes[: len(tree), 7] = tree["after"], tree["item"]
        if not len(rows):
            rows, paints = np.zeros((1, ROW), np.float32), np.zeros((1, PAINT), np.float32)
        return nodes, rows, paints, np.array([len(tree), reach, pixel])


def kind_of(core: Core) -> Any:
    is_general = core.numbers and sum(each.size for each in core.numbers.values()) <= TAIL - NUMBERS
    return core.node.kind.formula if is_general else core.node.derived(Shape)  # type: ignore[attr-defined]


def kinds_of(engine: Engine) -> tuple[tuple[Any, ...], bool]:
    """And whether any has a finish."""
    forms = dict.fromkeys(each.form for each in engine.solids.entries.values() if each.is_visible)
    kinds = tuple(dict.fromkeys(kind_of(form.core) for form in forms))
    return kinds, any(form.shape.node.has_finish for form in forms)


class Census:
    """`blend` says how far through the last step it is taken. It holds nothing but arrays."""

    def __init__(self, engine: Engine, blend: float, settings: Settings) -> None:
        particles, constraints = engine.particles, engine.constraints
        now, before = (as_floats(each)[:, :3] for each in (particles.positions, particles.previous))
        self.dim, self.points = engine.dim, before + (now - before) * blend
        self.radii = particles.traits["radius"].copy()
        self.colors = np.column_stack([particles.traits[name] for name in ("red", "green", "blue")])
        self.sticks = np.concatenate(
            [np.zeros((0, 2), int), *(e.ends for e in constraints.links.values() if e.visible)]
        )
        self.faces = np.concatenate(
            [np.zeros((0, 3), int), *(faces for faces, _ in constraints.faces.values())]
        )
        self.is_ball = np.ones(len(now), bool)
        self.is_ball[self.faces] = False
        for each in constraints.links.values():  # and so the inside of a soft body
            self.is_ball[each.ends] &= each.visible or not len(self.faces)
        axes, positions = engine.solids.poses(blend)
        self._take_solids(engine, axes, positions, settings)
        springs = [np.zeros((0, 2, 3))]
        for equations in constraints.equations.values():
            if equations.is_visible:
                solids = equations.anchors["solid"]
                arms = (equations.anchors["point"] - engine.solids.table["center"][solids])[:, :3]
                sites = positions[solids] + np.einsum("nij,nj->ni", axes[solids], arms)
                springs.append(np.vstack([self.points, sites[::-1]])[equations.ends])
        self.springs = np.concatenate(springs)

    def _take_solids(
        self, engine: Engine, axes: Array, positions: Array, settings: Settings
    ) -> None:
        entries = {index: each for index, each in engine.solids.entries.items() if each.is_visible}
        ids, kinds, known = np.array(list(entries), int), kinds_of(engine)[0], dict[Any, Array]()
        for form in dict.fromkeys(each.form for each in entries.values()):
            row, kind = np.full(ROW + PAINT + 6, 0.0), kind_of(form.core)
            own: Any = [] if isinstance(kind, Shape) else np.hstack(form.core.node.arguments)
            row[NUMBERS : NUMBERS + len(own)], row[TAIL] = own, FIRST_SHAPE + kinds.index(kind)
            row[TAIL + 3], row[ROW + 9 : ROW + 12] = True in form.paint, form.paint.get(True, 0)
            row[ROW : ROW + 3] = form.paint.get(False, DEFAULT_FINISH)
            row[-6:] = padded(form.core.box(settings))[:, :3].ravel()
            known[form] = row
        whole = np.array([known[each.form] for each in entries.values()]).reshape(
            -1, ROW + PAINT + 6
        )
        self.rows, self.paints, center, half = np.hsplit(whole, [ROW, ROW + PAINT, ROW + PAINT + 3])
        table, axes = engine.solids.table[["center", "kind"]][ids], axes[ids]
        origins = positions[ids] - np.einsum("nij,nj->ni", axes, table["center"][:, :3])
        to_local = np.concatenate([axes, -np.einsum("ni,nij->nj", origins, axes)[:, None]], axis=1)
        self.rows[:, :12] = to_local.swapaxes(1, 2).reshape(-1, 12)
        palette = np.array([parse_color(each) for each in (*_BODY_COLORS, _COLLIDER_COLOR)])
        usual = palette[np.where(table["kind"] == DYNAMIC, ids % len(_BODY_COLORS), -1)]
        self.paints[:, 9:12] = np.where(
            self.rows[:, TAIL + 3, None] > 0, self.paints[:, 9:12], usual
        )
        self.corners = origins[:, None] + np.einsum(
            "nij,nkj->nki", axes, center[:, None] + SIGNS * half[:, None]
        )
        self._half, self._origins = half, origins

    @property
    def outline(self) -> Array:
        """Points to frame: of all that is finite, and of the planes just beside that."""
        is_finite = self._half.max(axis=1, initial=0) < _FINITE
        pad = self.radii.max(initial=0) * (np.arange(3) < self.dim)
        points = np.vstack(
            [self.points - pad, self.points + pad, *self.corners[is_finite], *self.springs]
        )
        if not len(points):
            return SIGNS * (np.arange(3) < self.dim)
        is_plane = ~is_finite & (
            self._half.min(axis=1, initial=np.inf, where=np.arange(3) < self.dim) >= _FINITE
        )
        middle, normals = points.mean(axis=0), self.rows[is_plane, 4:7]
        feet = middle - normals * ((middle - self._origins[is_plane]) * normals).sum(
            axis=1, keepdims=True
        )
        points = np.vstack([points, feet])
        return (
            points
            if np.ptp(points, axis=0).max() > 1e-9
            else points[0] + SIGNS * (np.arange(3) < self.dim)
        )

    def items(self, scale: float) -> Items:
        """`scale` is the radius of the picture."""
        items, thinnest = Items(), _THINNEST * scale
        self.rows[:, TAIL + 2] = (
            0.35 * np.minimum(np.linalg.norm(self._half, axis=1), scale) * (self.dim == 3)
        )
        items.add(
            self.rows.astype(np.float32),
            self.paints.astype(np.float32),
            self.corners.min(axis=1),
            self.corners.max(axis=1),
        )
        if len(self.faces):
            corners, normals = self.points[self.faces], np.zeros_like(self.points)
            across = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
            for k in range(3):
                normals[:, k] = np.bincount(
                    self.faces.ravel(), across[:, k].repeat(3), len(normals)
                )
            normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
            radii = np.maximum(self.radii[self.faces].min(axis=1), thinnest / 2)
            items.add_simplices(
                TRIANGLE,
                corners,
                radii,
                self.colors[self.faces].reshape(-1, 9),
                normals[self.faces].reshape(-1, 9),
            )
        items.add_simplices(CAPSULE, self.springs, thinnest, parse_color(_SPRING_COLOR))
        radii = np.maximum(0.6 * self.radii[self.sticks].min(axis=1), thinnest)
        items.add_simplices(
            CAPSULE, self.points[self.sticks], radii, self.colors[self.sticks].mean(axis=1) * 0.9
        )
        radii = np.where(self.radii > 0, self.radii, 2 * thinnest)[self.is_ball]
        items.add_simplices(
            CAPSULE, self.points[self.is_ball, None], radii, self.colors[self.is_ball]
        )
        return items
