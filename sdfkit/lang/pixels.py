"""Resolves the operations that read the pixel: screen derivatives and mipmapped lookups.

A picture knows how its point changes from pixel to pixel, and so computes them exactly. A function
that is exported alone does not, and asks the hardware, as `hardware.py` arranges. Anywhere else
there is no pixel.
"""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

from . import build
from .derivative import Dual
from .differentials import PixelDifferentiator, constant
from .errors import formula_error
from .function import FormulaTracer
from .graph import ExprNode, Graph, Routine, variable
from .inputs import resolution
from .opcodes import CALL, READ, SAMPLE, Op
from .rewriting import GraphRewriter, copied
from .types import FLOAT, INT, Type
from .value import Value, as_value, raw

_reads_pixel = attrgetter("reads_pixel")


def screen_derivative(op: Op, x: build.Operand) -> Value:
    """DFDX or DFDY of a value. The hardware takes a matrix or a table in parts."""
    node = build.convert(build.as_node(x), "float")
    type = node.type
    if type.rows:
        rows = [build.constant(INT, [row]) for row in range(type.rows)]
        parts = [ExprNode(READ, type.row, (node, row)) for row in rows]
    elif type.is_matrix:
        parts = [Value(node)[:, column].node for column in range(type.shape[0])]
    else:
        return Value(ExprNode(op, type, (node,)))
    changes = tuple(screen_derivative(op, part).node for part in parts)
    return Value(ExprNode(Op.CONSTRUCT, type, changes))


def with_footprint(p: Value) -> list[Value]:
    """The components of a point and of its two screen derivatives, to pass to a procedure."""
    return [*p, *screen_derivative(Op.DFDX, p), *screen_derivative(Op.DFDY, p)]


def split_footprint(floats: Sequence[Value]) -> list[Value]:
    """The point and its two screen derivatives, from the floats of `with_footprint`."""
    dim = len(floats) // 3
    return [as_value(floats[start : start + dim]) for start in range(0, 3 * dim, dim)]


def reads_pixel(formula: Callable[[Any], Any], type: Type) -> bool:
    """Whether a formula of one argument has screen derivatives or mipmapped lookups."""
    return FormulaTracer(lambda p: formula(p)).trace((type,)).graph.reads_pixel


def at_pixel(
    formula: Callable[[Any], Any], p: build.Operand, dx: build.Operand, dy: build.Operand
) -> Any:
    """`formula(p)`, where p changes by `dx` and `dy` from one pixel to the next."""
    point = build.as_node(p)
    name = getattr(formula, "__name__", "")
    routine = FormulaTracer(lambda p: formula(p), name=name).trace((point.type,))
    return routine.pack([*map(Value, _call_at_pixel(routine, [point], dx, dy))])


def _call_at_pixel(
    routine: Routine, args: Sequence[ExprNode], *steps: build.Operand
) -> list[ExprNode]:
    """The results of a call whose first argument changes by `steps`."""
    point, *others = *args, *routine.captures
    seeded = Dual(point, tuple(build.coerce(each, point.type, "a step") for each in steps))
    return [
        each.value for each in PixelDifferentiator().call(routine, [seeded, *map(constant, others)])
    ]


def as_pixel_formula(routine: Routine, pixel: build.Operand | None = None) -> Routine:
    """A routine whose first argument is the point of a picture, with pixels of this width.

    By default that picture has `resolution` pixels, and its shorter side spans -1 to 1.
    """
    if not routine.graph.reads_pixel:
        return routine
    width = 2 / raw(Op.MIN, resolution.x, resolution.y) if pixel is None else pixel
    variables = [variable(each.type, each.name) for each in routine.graph.arguments]
    results = _call_at_pixel(routine, variables, (width, 0), (0, width))
    return routine._replace(graph=Graph(variables, results))


def without_mipmaps(routine: Routine) -> Routine:
    """The routine with its textures read at full size, unless it names a level."""

    def rule(node: ExprNode, args: list[ExprNode]) -> list[ExprNode] | None:
        is_mipmapped = node.op is SAMPLE and node.reads_pixel
        return [copied(node, [*args, build.constant(FLOAT, [0])])] if is_mipmapped else None

    return GraphRewriter(_reads_pixel, rule).routine(routine)


def without_pixel(routine: Routine, place: str = "this call") -> Routine:
    """The routine for a place that has no pixel, where a screen derivative is an error."""
    routine = without_mipmaps(routine)
    if routine.graph.reads_pixel:
        raise formula_error(
            f"fwidth, dfdx and dfdy need a pixel, and {place} has none. They work in pixel "
            "formulas and in paint. For a slope, write sk.gradient"
        )
    return routine


def without_samplers(routine: Routine) -> Routine:
    """The routine with its textures filtered by formulas, so that every back end agrees."""

    def rule(node: ExprNode, args: list[ExprNode]) -> list[ExprNode] | None:
        if node.op is not SAMPLE:
            return None
        return [ExprNode(CALL, node.type, tuple(args), node.texture.lookup(args))]

    return GraphRewriter(lambda graph: bool(graph.pixel_nodes), rule).routine(routine)
