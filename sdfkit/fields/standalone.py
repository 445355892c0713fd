"""A shape's field as exported source needs it: with nothing left for Python to do."""

from collections.abc import Callable

from .field import Field
from .node import Node, bottom_up


def check_fits_in_source(root: Node) -> None:
    """Refuses voxels and meshes whose tables a driver would take minutes over, as arrays."""
    for node in bottom_up(root):
        count, most, what = node.array_length()
        if count > most:
            raise ValueError(
                f"{count:,} {what} are too many for a shader's source, where the most is {most:,}. "
                "Use to_shader, which puts them in textures, or save_texture"
            )


def rewritten(root: Node, change: Callable[[Node], Node]) -> Node:
    """The tree with `change` applied to each node that depends on a Param, from the leaves up."""
    copies: dict[Node, Node] = {}
    for node in bottom_up(root, with_params=True):
        copies[node] = change(node.with_children([copies.get(c, c) for c in node.children]))
    return copies.get(root, root)


def standalone_field(root: Node) -> Field:
    """Every part is written out as code, with no tables to prune by.

    Its formulas still need a `Substitution` by `in_params`.
    """
    return Field(rewritten(root, lambda node: node.for_export()), many_parts=None)
