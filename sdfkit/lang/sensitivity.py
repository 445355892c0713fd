"""Derivatives by Params. Each component of each Param is one *column* of the Jacobian.

A formula may also read inputs that Python derives from Params, such as the box around a twisted
shape or the table of a large union. Python's part is not traced, so those inputs are differenced.
That is done once for each set of values of the Params, and never for each point.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from . import build
from .adjoint import Dependence, ReverseMode
from .aliases import FloatArray
from .errors import formula_error
from .flatten import flatten
from .function import FormulaTracer
from .graph import ExprNode, Graph, Routine
from .inputs import DerivedInput, Input, Settings, params_by_name
from .opcodes import CALL, Op
from .rewriting import GraphRewriter
from .types import FLOAT, Type

_STEP = 6e-6  # of a Param's size: the cube root of float64's precision, best for a difference
_SMALLEST_SIZE = 0.01  # a Param nearer to 0 steps as one of this size, so that rounding stays small
_SMOOTH = 1e-3  # slopes before and after a value that differ by more than this share have a break


class JacobianColumn(NamedTuple):
    param: Input
    component: int


class Sensitivity(NamedTuple):
    type: Type  # of the formula's result
    rows: list[list[ExprNode]]  # for each component of that, its derivative by each column
    inputs: Sequence[Input]  # all that the formula reads


def sensitivity(owner: str, compute: Callable[[], Any], wrt: Sequence[Input]) -> Sensitivity:
    """The derivatives of `compute()` by these Params, as nodes of the enclosing trace."""
    columns = [JacobianColumn(each, k) for each in wrt for k in range(each.type.size)]
    routine = FormulaTracer(lambda: compute()).trace(())
    type = routine.graph.results[0].type
    if routine.record or type.kind != "float" or type.is_matrix or type.rows:
        raise formula_error(f"{owner}: this needs a formula that gives one float or one vector")
    graph = _derivable(routine, len(columns)).graph
    _check_known(owner, wrt, graph, routine.captures)
    flat, dependence = flatten(graph), Dependence()
    leaves: list[tuple[Input | None, ExprNode]]
    leaves = [(None, node) for each in routine.captures for node in build.components(each)]
    leaves += [(each, node) for each in graph.inputs for node in build.components(each.read().node)]
    needed = dependence.needed(flat, flat.results)
    used = {
        spec: None
        for (spec, _), argument in zip(leaves, flat.arguments, strict=True)
        if spec and argument in needed and spec.type.kind == "float"
    }
    seeds = _seeds(list(used), columns)
    tangents = [next(seeds[spec]) if spec and spec in used else {} for spec, _ in leaves]
    nodes = [node for _, node in leaves]
    _check_reached(owner, columns, {index for each in tangents for index in each})
    mode = ReverseMode(dependence, dict(zip(nodes, tangents, strict=True)))
    _, derivatives = mode.run(flat, nodes, list(map(bool, tangents)), flat.results)
    by_argument = dict(zip(flat.arguments, tangents, strict=True))
    rows = []
    for partials in derivatives:
        terms = defaultdict(list)
        for source, slope in partials.items():
            if isinstance(source, int):
                terms[source].append(slope)
                continue
            for index, tangent in by_argument[source].items():
                terms[index].append(mode.emit(Op.MULTIPLY, slope, tangent))
        rows.append([mode.sum(terms[index]) for index in range(len(columns))])
    return Sensitivity(type, rows, graph.inputs)


def _check_known(
    owner: str, wrt: Sequence[Input], graph: Graph, captures: Sequence[ExprNode]
) -> None:
    known, outer = params_by_name(graph.inputs), params_by_name(Graph([], captures).inputs)
    for each in wrt:
        if each.name in outer:
            raise formula_error(
                f"{owner}: the Param {each.name!r} acts through a value of the enclosing formula. "
                "Compute that value inside the function"
            )
        if each.name not in known:
            names = ", ".join(map(repr, sorted(known))) or "none"
            raise ValueError(f"{owner}: it reads no Param named {each.name!r}. It reads: {names}")
    params_by_name([*wrt, *known.values()])  # refuses another Param of the same name


def _check_reached(owner: str, columns: Sequence[JacobianColumn], reached: set[int]) -> None:
    found = {columns[index].param for index in reached}
    for param, _ in columns:
        if param not in found:
            raise ValueError(
                f"{owner}: there is no derivative by the Param {param.name!r}. It acts only "
                "through a comparison, a rounding, sk.detach or a material"
            )


def _derivable(routine: Routine, column_count: int) -> Routine:
    """Replaces each callee that has a form for derivatives by Params with that form."""

    def has_form(node: ExprNode) -> bool:
        return node.op is CALL and bool(node.routine.derivable) and not node.routine.captures

    @cache
    def concerns(graph: Graph) -> bool:
        calls = [node for node in graph.all_nodes() if node.op is CALL]
        return any(has_form(node) or concerns(node.routine.graph) for node in calls)

    def rule(node: ExprNode, args: list[ExprNode]) -> list[ExprNode] | None:
        if not (has_form(node) and node.routine.derivable):
            return None
        callee = rewriter.routine(node.routine.derivable(column_count))
        return [ExprNode(CALL, node.type, tuple(args), callee)]

    rewriter = GraphRewriter(concerns, rule)
    return rewriter.routine(routine)


def _seeds(
    inputs: Sequence[Input], columns: Sequence[JacobianColumn]
) -> dict[Input, Iterator[dict[int, ExprNode]]]:
    """For each scalar of each input, or for a whole table, its derivative by each column."""
    indices = defaultdict(list)
    for index, column in enumerate(columns):
        indices[column.param.name].append(index)
    derived = {
        each: [index for param in each.params for index in indices[param.name]]
        for each in inputs
        if isinstance(each, DerivedInput)
    }
    params = params_by_name(derived).values()
    slopes = DerivedInput("slopes", FLOAT, partial(_differences, derived, columns), params)
    one = build.constant(FLOAT, [1])

    def of_input(spec: Input) -> Iterator[dict[int, ExprNode]]:
        parts = {
            index: build.components(_SlopeInput(slopes, spec, index).read().node)
            for index in derived.get(spec, ())  # type: ignore[call-overload]
        }
        own = indices[spec.name] if spec in spec.params else []
        for k in range(1 if spec.type.rows else spec.type.size):
            yield {own[k]: one} if own else {index: each[k] for index, each in parts.items()}

    return {each: of_input(each) for each in inputs}


class _SlopeInput(DerivedInput):
    """The derivative of a derived input by one column."""

    def __init__(self, slopes: DerivedInput, of: Input, index: int) -> None:
        reason = "its derivative needs numbers that Python computes"
        super().__init__(f"{of.name}_slope", of.type, slopes.computed, slopes.params, reason)
        self._key, self.is_heavy = (of, index), of.is_heavy

    def value(self, settings: Settings, elements: int = 0) -> FloatArray:
        return self._compute(settings)[self._key]  # `slopes` holds the cache


def _differences(
    derived: Mapping[DerivedInput, Sequence[int]],
    columns: Sequence[JacobianColumn],
    settings: Settings,
) -> dict[tuple[Input, int], FloatArray]:
    """The slope of each input by each of its columns.

    All are read at one setting before the next, since they share caches of the latest.
    """
    middles: dict[Input, FloatArray] = {each: each.value(settings) for each in derived}
    readers: dict[int, list[Input]] = defaultdict(list)
    for each, indices in derived.items():
        for index in indices:
            readers[index].append(each)
    slopes: dict[tuple[Input, int], FloatArray] = {}
    for index, inputs in readers.items():
        own = {each: middles[each] for each in inputs}
        found = _by_column(own, columns[index], settings)
        slopes |= {(each, index): slope for each, slope in found.items()}
    return slopes


def _by_column(
    middles: Mapping[Input, FloatArray], column: JacobianColumn, settings: Settings
) -> dict[Input, FloatArray]:
    """Central differences. Where there is a kink or a jump, the gentlest slope nearby.

    What Python searches for can jump, even on both sides of a value at which two choices tie.
    """
    param, component = column
    step = _STEP * max(abs(param.value(settings).flat[component]), _SMALLEST_SIZE)
    samples = {each: {0: middle} for each, middle in middles.items()}

    def sample(*counts: int) -> None:
        for count in counts:
            moved = param.value(settings).copy()
            moved.flat[component] += count * step
            for each, own in samples.items():
                value = each.value({**settings, param.name: moved})
                if value.shape == own[0].shape:
                    own[count] = value

    def slopes(each: Input) -> FloatArray:
        own = samples[each]
        return np.array([own[k + 1] - own[k] for k in sorted(own) if k + 1 in own]) / step

    def is_smooth(found: FloatArray) -> bool:
        return len(found) == 2 and np.ptp(found, axis=0).max() <= _SMOOTH * abs(found).max()

    sample(-1, 1)
    first = {each: slopes(each) for each in samples}
    result = {each: found.mean(axis=0) for each, found in first.items() if is_smooth(found)}
    samples = {each: own for each, own in samples.items() if each not in result}
    sample(-2, 2)
    for each in samples:
        if not len(found := slopes(each)):
            raise ValueError(
                f"there is no derivative by the Param {param.name!r} at "
                f"{param.value(settings).tolist()}: the shape's {each.name} jumps there"
            )
        result[each] = np.take_along_axis(found, abs(found).argmin(axis=0)[None], axis=0)[0]
    return {each: np.asarray(slope) for each, slope in result.items()}
