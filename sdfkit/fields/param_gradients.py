"""A field's derivatives by Params."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ..formula import Formula, strict
from ..lang.graph import Routine
from ..lang.hints import Float, Vec
from ..lang.inputs import Input
from ..lang.types import vector
from ..math.jacobian import jacobian
from .field import Field
from .node import Node, Sample
from .pruning.pruned import MANY_PARTS, sample_pruned
from .sampler import Sampler

_PARTS_PER_COLUMN = 8  # at one point, a column of a tape costs about as much as so many parts


def gradient_by(field: Field, wrt: Input | Sequence[Input]) -> Formula[..., Any]:
    count = wrt.type.size if isinstance(wrt, Input) else sum(each.type.size for each in wrt)
    original = field.derived(_derivable_distance, count).evaluator.function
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
    """Written out, a boolean costs its parts, however many columns there are.

    On a tape, each column costs the parts that are near. It also costs Python the rows that move,
    whose number grows with that of the columns.
    """
    costs = _PARTS_PER_COLUMN * column_count, column_count**2 // _PARTS_PER_COLUMN
    return sample_pruned(max(MANY_PARTS, node.depends_on_params * max(costs)), sampler, node, p)
