"""Blends a texture's texels in the shader, where it may shape a solid.

A sampler blends with weights of 8 bits, and may round its result too. The steps that this leaves in
a height map would show as speckles in the normals.
"""

import numpy as np

from ...lang.graph import ExprNode, Routine
from ...lang.opcodes import SAMPLE
from ...lang.rewriting import GraphRewriter, copied
from ...lang.scalars import is_number
from ...lang.value import Value
from ...math.elementary import floor
from ...math.texture_lookup import bilinear


def with_exact_blends(routine: Routine) -> Routine:
    """Each lookup at full size, as are those of a distance, reads the centres of four texels."""

    def rule(node: ExprNode, args: list[ExprNode]) -> list[ExprNode] | None:
        is_full_size = node.op is SAMPLE and len(args) == 2 and is_number(args[1], 0)
        if not is_full_size or node.texture.filter == "nearest":
            return None
        size = np.array(node.texture.size, float)
        place = Value(args[0]) * size - 0.5
        corner = floor(place)

        def texel(x: int, y: int) -> Value:
            center = corner + np.array([x + 0.5, y + 0.5])
            return Value(copied(node, [(center / size).node, args[1]]))

        return [bilinear(texel, place - corner).node]

    return GraphRewriter(lambda graph: bool(graph.pixel_nodes), rule).routine(routine)
