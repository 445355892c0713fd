"""A shape's field as exported source needs it: with nothing left for Python to do."""

from collections.abc import Callable

from .field import Field
from .node import Node, bottom_up
from .nodes.sampled import Voxels
from .nodes.triangles import Triangles

# Drivers take minutes over a longer constant array.
_MAX_SAMPLES, _MAX_TRIANGLES = 2**12, 2**9


def check_fits_in_source(root: Node) -> None:
    """Refuses voxels and meshes whose tables are too long to write as constant arrays."""
    for node in bottom_up(root):
        if isinstance(node, Voxels):
            count, most, what = node.values.size, _MAX_SAMPLES, "samples"
        elif isinstance(node, Triangles):
            count, most, what = len(node.mesh.min_cosines), _MAX_TRIANGLES, "triangles"
        else:
            continue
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
