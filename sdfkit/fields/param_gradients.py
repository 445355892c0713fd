"""A field's derivatives by Params."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..formula import Formula, strict
from ..lang.graph import Routine
from ..lang.hints import Float, Vec
from ..lang.inputs import Input
from ..lang.scope import is_tracing
from ..lang.types import vector
from ..lang.value import is_symbolic
from ..math.jacobian import jacobian
from .field import Field
from .node import Node, Sample, bottom_up
from .nodes.booleans import Boolean
from .nodes.copies import Copies
from .pruning.pruned import MANY_PARTS, sample_pruned
from .sampler import Sampler

_PARTS_PER_COLUMN = 8  # at one point, a column of a tape costs about as much as so many parts
_COLUMNS_PER_PASS = 8  # of a tape; each adds a table's reads to its loop, which is slow to compile


def gradient_by(field: Field, wrt: Input | Sequence[Input]) -> Callable[..., Any]:
    """What `Shape.gradient` calls. Many columns of a tape are computed in several passes."""
    whole, count = _formula(field, wrt), _column_count(wrt)
    is_on_tape = any(
        isinstance(node, Boolean | Copies) and node.parts >= _parts_for_tape(count)
        for node in bottom_up(field.root, with_params=True)
    )
    if isinstance(wrt, Input) or count <= _COLUMNS_PER_PASS or not is_on_tape:
        return whole
    groups: list[list[Input]] = []
    for param in wrt:
        if not groups or _column_count([*groups[-1], param]) > _COLUMNS_PER_PASS:
            groups.append([])
        groups[-1].append(param)
    passes = [_formula(field, each) for each in groups]

    def in_passes(points: Any, **options: Any) -> Any:
        if is_tracing() or is_symbolic(points):
            return whole(points, **options)
        return np.concatenate([each(points, **options) for each in passes], axis=-1)

    return in_passes


def _column_count(wrt: Input | Sequence[Input]) -> int:
    return wrt.type.size if isinstance(wrt, Input) else sum(each.type.size for each in wrt)


def _formula(field: Field, wrt: Input | Sequence[Input]) -> Formula[..., Any]:
    original = field.derived(_derivable_distance, _column_count(wrt)).evaluator.function
    name = f"gradient of a {field.dim}D shape"
    return strict(jacobian(original, wrt, name, field.params.values))


def derivable_routine(field: Field, column_count: int) -> Routine:
    formula = field.derived(_derivable_distance, column_count)
    return formula.evaluator.function.trace((vector(field.dim),))


def _derivable_distance(field: Field, column_count: int) -> Formula[..., Any]:
    prune = (
        partial(_prune_if_cheaper, column_count)
        if field.many_parts and not field.is_in_formula
        else None
    )

    def scene(points: Vec) -> Float:
        return Sampler(by_params=True, prune=prune)(field.root, points).distance

    return field.formula(scene)


def _prune_if_cheaper(column_count: int, sampler: Sampler, node: Node, p: Vec) -> Sample | None:
    many_parts = _parts_for_tape(column_count) if node.depends_on_params else MANY_PARTS
    return sample_pruned(many_parts, sampler, node, p)


def _parts_for_tape(column_count: int) -> int:
    """From how many parts on a boolean that Params move is cheaper on a tape.

    Written out, it costs its parts, however many columns there are. On a tape, each column costs
    the parts that are near. It also costs Python the rows that move, which grow with the columns.
    """
    return max(MANY_PARTS, _PARTS_PER_COLUMN * column_count, column_count**2 // _PARTS_PER_COLUMN)
