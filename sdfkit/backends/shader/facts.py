"""What follows for other conditions, once it is known whether one holds."""

from collections.abc import Mapping
from typing import Any

from ...lang.graph import ExprNode
from ...lang.opcodes import Op

DEPTH = 4  # how far a rule looks into an expression, which keeps its time bounded
_OPPOSITES = {
    Op.EQUAL: Op.NOT_EQUAL, Op.NOT_EQUAL: Op.EQUAL, Op.LESS: Op.GREATER_EQUAL,
    Op.GREATER_EQUAL: Op.LESS, Op.GREATER: Op.LESS_EQUAL, Op.LESS_EQUAL: Op.GREATER,
}  # fmt: skip

Facts = Mapping[Any, bool]  # by node, or by an opcode and its operands


def opposite(node: ExprNode) -> Op | None:
    """The comparison that holds exactly where this one fails. With NaN, `<` has none."""
    is_ordered = node.op in _OPPOSITES and node.args[0].type.kind != "float"
    return _OPPOSITES[node.op] if is_ordered or node.op in (Op.EQUAL, Op.NOT_EQUAL) else None


def facts_of(condition: ExprNode, truth: bool, depth: int = DEPTH) -> dict[ExprNode, bool]:
    """The conditions whose truth follows from that of this one."""
    facts = {condition: truth}
    if depth and condition.op in (Op.NOT, Op.AND if truth else Op.OR):
        for arg in condition.args:
            facts |= facts_of(arg, truth != (condition.op is Op.NOT), depth - 1)
    return facts


def with_opposites(facts: Mapping[ExprNode, bool]) -> Facts:
    """The same, and for `a == b` also what it says of `a != b`."""
    return {**facts, **{(opposite(each), each.args): not truth for each, truth in facts.items()}}


def known_truth(node: ExprNode, facts: Facts, depth: int = DEPTH) -> bool | None:
    """Whether a condition holds, or None if the facts leave that open."""
    known = facts.get(node, facts.get((node.op, node.args)))
    if known is not None or not depth or node.op not in (Op.NOT, Op.AND, Op.OR):
        return known
    terms = [known_truth(arg, facts, depth - 1) for arg in node.args]
    if node.op is Op.NOT:
        return None if terms[0] is None else not terms[0]
    decisive = node.op is Op.OR
    return decisive if decisive in terms else None if None in terms else not decisive
