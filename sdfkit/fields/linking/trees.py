"""The procedures of a tree. Its nodes are traced, down to any large booleans, which are invoked."""

from collections.abc import Sequence
from functools import partial

from ...lang.hints import Float, Vec
from ...lang.procedures import invoke
from ..node import LARGE_PARTS, Node, Sample
from ..nodes.booleans import Boolean
from ..nodes.copies import Copies
from ..nodes.invoked import Invoked
from ..nodes.surface import Paint
from ..pruning.pruned import MANY_PARTS
from ..quantity import Quantity, floats_of, sample_by_procedure
from ..sampler import Sampler
from .procedures import PointProcedure, Procedure, ProcedureLookup
from .tapes import TapeProcedure


def tree_procedure(root: Node, quantity: Quantity, many_parts: int) -> Procedure:
    """Booleans of at least `many_parts` leaves come to be pruned."""
    while isinstance(root, Paint) and not quantity.is_material:
        root = root.child
    if _has_tape(root):
        return _tape_procedure(root, quantity, many_parts)
    sampler = native_sampler(quantity, many_parts)
    return PointProcedure(
        partial(floats_of, quantity, partial(sampler, root)), root.dim, quantity.with_pixel
    )


def native_sampler(quantity: Quantity, many_parts: int) -> Sampler:
    return Sampler(
        with_materials=quantity.is_material,
        with_pixel=quantity.with_pixel,
        safe_steps=quantity is Quantity.SAFE_STEP,
        with_gradient=quantity is Quantity.GRADIENT,
        is_native=True,
        prune=partial(_invoke, many_parts),
    )


def _has_tape(node: Node) -> bool:
    return node.parts >= LARGE_PARTS and isinstance(node, Boolean | Copies)


def _tape_procedure(node: Node, quantity: Quantity, many_parts: int) -> Procedure:
    return node.derived(TapeProcedure, quantity, _leaf_sampler, node.parts >= many_parts)


def _leaf_sampler(quantity: Quantity) -> Sampler:
    return native_sampler(quantity, MANY_PARTS)


def _invoke(many_parts: int, sampler: Sampler, node: Node, p: Vec) -> Sample | None:
    def floats(quantity: Quantity, point: Vec) -> Sequence[Float]:
        if isinstance(node, Invoked):
            procedures = [node.child.derived(tree_procedure, quantity, many_parts)]
        else:
            procedures = [_tape_procedure(node, quantity, many_parts)]
        table = ProcedureLookup(lambda _: procedures).read()
        return invoke(table, 0, quantity.arguments(point), quantity.size(node.dim))

    is_invoked = isinstance(node, Invoked) or _has_tape(node)
    return sample_by_procedure(sampler, node, p, floats) if is_invoked else None
