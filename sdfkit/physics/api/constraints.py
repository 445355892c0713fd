"""The methods of a world that tie particles together, or to bodies."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from ...formula import as_formula
from ...kernels import Array, allocate
from ...lang.types import FLOAT, vector
from ...shape import Shape, field_of
from ..constraints import builtin
from ..constraints.constraint_set import Links
from ..constraints.formula import MAX_POINTS, Anchor, Equations, Law
from ..simulation import Engine
from .body import Body, BodyPoint
from .handles import Constraint
from .validation import Checker

if TYPE_CHECKING:
    from ..world import World


class Linking:
    """`compliance` is the inverse of a stiffness, so 0 is rigid. `damping` is a force for each
    unit of speed, and acts where there is compliance. Each may be given once, or for each row.
    """

    engine: Engine
    dim: int

    def add_sticks(
        self,
        pairs: Any,
        *,
        rest_length: Any = None,
        compliance: Any = 0,
        damping: Any = 0,
        collide: bool = True,
        visible: bool = True,
    ) -> Constraint:
        """Keeps pairs of particles, or of `Body.point`s, at a distance: left out, the present one.

        With `collide`, a stick meets solids along its length, as thick as its thinner particle.
        """
        check = Checker("add_sticks", self.dim)
        length = ("rest_length", rest_length)
        return self._add_links(check, pairs, length, length, compliance, damping, collide, visible)

    def add_ranges(
        self,
        pairs: Any,
        *,
        min_length: Any = 0,
        max_length: Any = None,
        compliance: Any = 0,
        damping: Any = 0,
        collide: bool = True,
        visible: bool = True,
    ) -> Constraint:
        """Like sticks, but slack between two lengths. As it stands, each pair is tied by a rope."""
        check = Checker("add_ranges", self.dim)
        lengths = ("min_length", min_length), ("max_length", max_length)
        return self._add_links(check, pairs, *lengths, compliance, damping, collide, visible)

    def add_spring(
        self, a: Any, b: Any, *, stiffness: float, damping: float = 0, rest_length: Any = None
    ) -> Constraint:
        """Between two ends: each a particle, a `Body.point`, a body's centre, or a fixed place."""
        check = Checker("add_spring", self.dim)
        compliance = 1 / check.real("stiffness", stiffness, positive=True)
        length = ("rest_length", rest_length)
        ends = [
            end
            if isinstance(end, Body | BodyPoint) or not np.ndim(end)
            else _Fixed(check.vector("an end", end))
            for end in (a, b)
        ]
        return self._add_links(check, [ends], length, length, compliance, damping, False, True)

    def add_angles(self, triples: Any, *, angle: Any = None, **options: Any) -> Constraint:
        """Keeps how far each path a-b-c turns at b: 0 is straight.

        For options see `add_equations`.
        """
        return self._add_law("add_angles", builtin.turn, triples, equals=angle, **options)

    def add_bending(self, quads: Any, *, angle: Any = None, **options: Any) -> Constraint:
        """Keeps the fold of the triangles a-b-c and b-a-d about their edge: 0 is flat. For 3D."""
        return self._add_law("add_bending", builtin.fold, quads, equals=angle, **options)

    def add_areas(self, triangles: Any, *, area: Any = None, **options: Any) -> Constraint:
        return self._add_law("add_areas", builtin.area, triangles, equals=area, **options)

    def add_volumes(self, tetrahedra: Any, *, volume: Any = None, **options: Any) -> Constraint:
        return self._add_law("add_volumes", builtin.volume, tetrahedra, equals=volume, **options)

    def keep_on_surface(self, ids: Any, shape: Shape, **options: Any) -> Constraint:
        """Lets particles slide on a shape, and never leave it."""
        return self._add_law(
            "keep_on_surface", field_of("keep_on_surface", shape).distance, ids, **options
        )

    def add_equations(
        self,
        formula: Callable[..., Any],
        ids: Any,
        *arguments: Any,
        equals: Any = 0,
        at_least: Any = None,
        at_most: Any = None,
        compliance: Any = 0,
        damping: Any = 0,
    ) -> Constraint:
        """Holds `formula(*points, *arguments)` at a value, for each row of particles or points.

        With `equals=None` that is its present value. `at_least` and `at_most` make it a range.
        Each argument is a number, or one for each row. The formula is differentiated for you.
        """
        limits = {"equals": equals, "at_least": at_least, "at_most": at_most}
        return self._add_law(
            "add_equations",
            formula,
            ids,
            *arguments,
            **limits,
            compliance=compliance,
            damping=damping,
        )

    def add_faces(self, triangles: Any, *, collide: bool = True) -> Constraint:
        """Triangles of particles that are drawn, and that meet solids all over.

        They hold nothing.
        """
        faces = Checker("add_faces", self.dim).ids(
            "triangles", triangles, len(self.engine.particles), 3
        )
        return self._store(self.engine.constraints.faces, (faces, collide))

    def _store(self, kind: dict[int, Any], value: Any) -> Constraint:
        key = self.engine.constraints.next_key()
        kind[key], self.engine.is_rewired = value, True
        return Constraint(cast("World", self), key)

    def _ends(self, check: Checker, given: Any, width: int) -> tuple[Array, Array, Array]:
        """The rows of ends, their anchors, and their positions."""
        sites: list[Any] = []

        def numbered(item: Any) -> Any:
            if isinstance(item, Body | BodyPoint | _Fixed):
                sites.append(item.point(item.center_of_mass) if isinstance(item, Body) else item)
                return len(self.engine.particles) + len(sites) - 1
            if isinstance(item, list | tuple):
                return [numbered(each) for each in item]
            return check.ids("ids", item, len(self.engine.particles)).tolist()

        if isinstance(given, list | tuple | Body) and _has_sites(given):
            given = numbered(given)
        count, anchors = len(self.engine.particles), allocate(Anchor, len(sites))
        ends = check.ids("ids", given, count + len(sites), width)
        for anchor, site in zip(anchors, sites, strict=True):
            if isinstance(site, _Fixed):
                anchor["point"][: self.dim] = site.position
            elif site.body.world is not self:
                raise check.fail("a body belongs to another world")
            else:
                anchor["point"], anchor["solid"] = site.local, site.body.id
        places = self.engine.particles.view("positions")
        if sites:
            places = np.vstack([places, *(site.position for site in sites)])
        return np.where(ends < count, ends, count - 1 - ends), anchors, places[ends]

    def _add_links(
        self,
        check: Checker,
        pairs: Any,
        least: tuple[str, Any],
        most: tuple[str, Any],
        compliance: Any,
        damping: Any,
        collide: bool,
        visible: bool,
    ) -> Constraint:
        ends, anchors, places = self._ends(check, pairs, 2)
        now = np.linalg.norm(places[:, 1] - places[:, 0], axis=1)
        low, high = (
            now
            if given is None
            else check.reals(name, given, now.shape, least=0, endless=name == "max_length")
            for name, given in (least, most)
        )
        if (low > high).any():
            raise check.fail("min_length must not be above max_length")
        if len(anchors):
            if any((row < 0).all() and np.ptp(anchors["solid"][-1 - row]) == 0 for row in ends):
                raise check.fail("both ends are on one body")
            limits = {
                "at_least": low,
                "at_most": high,
                "compliance": compliance,
                "damping": damping,
            }
            return self._add_law(check.owner, builtin.separation, pairs, visible=visible, **limits)
        materials = np.column_stack(_materials(check, compliance, damping, len(ends)))
        links = Links(ends, np.column_stack([low, high]), materials, collide, visible)
        return self._store(self.engine.constraints.links, links)

    def _add_law(
        self,
        owner: str,
        formula: Callable[..., Any],
        ids: Any,
        *arguments: Any,
        equals: Any = 0,
        at_least: Any = None,
        at_most: Any = None,
        compliance: Any = 0,
        damping: Any = 0,
        visible: bool = False,
    ) -> Constraint:
        check, function = Checker(owner, self.dim), as_formula(formula).evaluator.function
        arity = len(function.parameters) - len(arguments)
        wanted = {
            each.hint.type.shape
            for each in function.parameters[:arity]
            if each.hint.family == "fixed"
        }
        if not 0 < arity <= MAX_POINTS or wanted - {(self.dim,)}:
            raise check.fail(
                f"{function.name} must take 1 to {MAX_POINTS} points in {self.dim}D, "
                f"and then the {len(arguments)} arguments that were given"
            )
        routine = function.trace_exactly((vector(self.dim),) * arity + (FLOAT,) * len(arguments))
        if routine.record or routine.graph.results[0].type != FLOAT:
            raise check.fail(f"{function.name} must give one number")
        ends, anchors, places = self._ends(check, ids, arity)
        count = (len(ends),)
        numbers = np.reshape(
            [check.reals("an argument", each, count) for each in arguments],
            (len(arguments), *count),
        )
        added = Equations(Law.of(routine, arity), ends, anchors, numbers.T)
        added.is_visible, fields = visible, added.equations
        widths = np.linalg.norm(places - places[:, :1], axis=2).max(axis=1)
        fields["width"] = np.where(widths > 0, widths, 1)
        fields["compliance"], fields["damping"] = _materials(check, compliance, damping, len(ends))
        if at_least is not None or at_most is not None:
            fields["low"] = check.reals(
                "at_least", -math.inf if at_least is None else at_least, count, endless=True
            )
            fields["high"] = check.reals(
                "at_most", math.inf if at_most is None else at_most, count, endless=True
            )
            if (fields["low"] > fields["high"]).any():
                raise check.fail("at_least must not be above at_most")
        else:
            if equals is None:
                added.bind(self.engine.settings(self.engine.time))
                equals = added.values(self.engine.movers)
            fields["low"] = fields["high"] = check.reals("its value", equals, count)
        return self._store(self.engine.constraints.equations, added)


class _Fixed:
    """A place in the world."""

    def __init__(self, position: Array) -> None:
        self.position = position


def _has_sites(given: Any) -> bool:
    if isinstance(given, Body | BodyPoint | _Fixed):
        return True
    return isinstance(given, list | tuple) and any(map(_has_sites, given))


def _materials(check: Checker, compliance: Any, damping: Any, count: int) -> list[Array]:
    given = {"compliance": compliance, "damping": damping}
    return [check.reals(name, value, (count,), least=0) for name, value in given.items()]
