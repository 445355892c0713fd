"""A solid's shape, less its outer placements and paint. Like shapes share one, and its code."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any, cast
from weakref import WeakValueDictionary

import numpy as np

from ...fields.arguments import is_fixed, type_of
from ...fields.field import Field
from ...fields.node import Node, bottom_up
from ...fields.nodes.placement import Rotate, Translate
from ...fields.nodes.primitive import KINDS, Primitive
from ...fields.nodes.surface import Color, Finish
from ...kernels import Array
from ...lang.inputs import Input, Settings
from .records import BALL, BOX, FIELD

_VAST = 1e6  # half the size of the box that stands for a plane
_cores: WeakValueDictionary[Any, "Core"] = WeakValueDictionary()


class Core:
    """`node` is the shape. `field` is the same, with a primitive's numbers as Params."""

    def __init__(self, node: Node) -> None:
        self.node, self.dim = node, node.dim
        self.kept: dict[Any, Any] = {}
        self.numbers: Settings = {}
        if isinstance(node, Primitive) and _is_plain(node):
            self.field = _general(
                cast("Any", node.kind.formula), node.quality, tuple(map(type_of, node.arguments))
            )
            self.numbers = {f"core.{k}": each for k, each in enumerate(node.arguments)}
        else:
            self.field = Field(node)

    @staticmethod
    def of(node: Node) -> "Core":
        return node.derived(_shared)

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_nodes, (list(bottom_up(self.node)),)

    def __deepcopy__(self, _: Any) -> "Core":
        return self

    def settings(self, of_world: Settings) -> Settings:
        return self.numbers or self.field.own(of_world)

    @cached_property
    def form(self) -> int:
        name, arguments = self.node.name, self.node.arguments
        if self.numbers and name in ("sphere", "circle"):
            return BALL
        is_sharp = name in ("box", "rectangle") and self.numbers and not arguments[-1]
        return BOX if is_sharp or self.is_plane else FIELD

    @property
    def is_plane(self) -> bool:
        return bool(self.numbers) and self.node.name in ("plane", "half_plane")

    def box(self, settings: Settings) -> tuple[Array, Array]:
        """Its centre and half size, which are finite."""
        if self.is_plane:
            return np.eye(self.dim)[1] * -_VAST, np.full(self.dim, _VAST)
        box = self.field.bounds(self.settings(settings))
        lo, hi = np.clip([box.lo, box.hi], -1e3 * _VAST, 1e3 * _VAST) * (not box.is_empty)
        return (lo + hi) / 2, (hi - lo) / 2


def _shared(node: Node) -> Core:
    key = _structure(node)
    core = _cores[key] = _cores.get(key) or Core(node)
    return core


def _from_nodes(nodes: Sequence[Node]) -> Core:
    return Core.of(nodes[-1])


def _is_plain(node: Primitive) -> bool:
    return not node.is_live and not node.tables and all(a.dtype == float for a in node.arguments)


@cache
def _general(formula: Any, quality: Any, types: tuple[Any, ...]) -> Field:
    inputs = (Input(f"core.{k}", type, np.ones(type.shape)) for k, type in enumerate(types))
    node = Primitive(KINDS[formula], *(each.read() for each in inputs))
    node.quality = quality
    return Field(node)


def _structure(root: Node) -> Any:
    """Equal for trees that were built in the same way. A large or live tree is only itself."""
    if root.is_live or root.size > 256:
        return object()
    return tuple(
        (
            id(node) if node.recipe is node else node.recipe,
            len(node.children),
            *(np.asarray(each).tobytes() for each in node.arguments),
        )
        for node in _every_use(root)
    )


def _every_use(root: Node) -> list[Node]:
    nodes = [root]
    for node in nodes:
        nodes += node.children
    return nodes


def peeled(root: Node, follows_params: bool) -> tuple[Node, list[Node], list[Node]]:
    """The core's node; the placements above it; and the plain paint, the outermost first."""
    node, placements, paints = root, list[Node](), list[Node]()
    while isinstance(node, Translate | Rotate | Color | Finish):
        is_paint = isinstance(node, Color | Finish)
        if not is_fixed(node.arguments[0]) and (is_paint or not follows_params):
            break
        (paints if is_paint else placements).append(node)
        node = node.child
    if isinstance(node, Primitive) and not node.is_live:
        zero, arguments = np.zeros(node.dim), node.arguments
        if node.name == "rectangle":
            half, center, angle, corner_radius = arguments
            node = Primitive(node.kind, half, zero, np.array(0.0), corner_radius)
            placements += [Translate([node], center), Rotate(node, angle)]
        elif node.name in ("plane", "half_plane"):
            up = np.eye(node.dim)[1]
            normal = arguments[0] / size if (size := np.linalg.norm(arguments[0])) else up
            node = Primitive(node.kind, up, np.array(0.0))
            placements += [Translate([node], normal * arguments[1]), _raising(node, normal)]
    return node, placements, paints


def _raising(node: Node, normal: Array) -> Rotate:
    """Turns +y to the normal."""
    if node.dim == 2:
        return Rotate(node, np.arctan2(-normal[0], normal[1]))
    across = np.array([normal[2], 0, -normal[0]])
    angle = np.arctan2(np.linalg.norm(across), normal[1])
    return Rotate(node, angle, across if across.any() else np.array([1.0, 0, 0]))
