"""What all nodes of a shape's tree share, and how a tree is walked without recursion."""

from collections.abc import Callable, Container, Generator, Iterator, Sequence
from types import GeneratorType
from typing import Any, Literal, NamedTuple

from ..lang.inputs import Input
from ..lang.value import Value
from .box import Box
from .values import describe

Quality = Literal["exact", "bound", "estimate"]
QUALITIES: tuple[Quality, ...] = ("exact", "bound", "estimate")

MAX_NODES = 2_000_000
_NODES_IN_A_REPR = 60


class Sample(NamedTuple):
    """The field at a symbolic point. What is None has not been set by any node below."""

    distance: Value
    color: Any = None
    finish: Any = None  # roughness, metal, emission

    def at(self, distance: Any) -> "Sample":
        return self._replace(distance=distance)


# A node asks for a child's answer with `answer = yield child, question`.
Sampling = Generator[tuple["Node", Any], Sample, Sample]
Bounding = Generator[tuple["Node", float], Box, Box]


class Node:
    """An immutable node. Its `arguments` are arrays, or symbolic values that depend on Params.

    `sample(p, *arguments)` gives its field, and receives symbolic values. `bounds(level,
    *arguments)` gives a box around {field <= level}, and receives numbers.
    """

    name = ""
    at_best: Quality = "exact"  # its quality, if its children are exact
    keeps_convex = False
    tables: Container[int] = ()  # which of its arguments are tables
    inputs: Sequence[Input] = ()  # the Params that it reads other than through its arguments
    sample: Callable[..., Sample | Sampling]
    bounds: Callable[..., Box | Bounding]

    def __init__(self, children: Sequence["Node"], *arguments: Any) -> None:
        self.children, self.arguments = tuple(children), arguments
        self.size: int = 1 + sum(child.size for child in children)
        if self.size > MAX_NODES:
            raise ValueError(
                f"a shape has at most {MAX_NODES:,} nodes, counting each use of a part"
            )
        if children:
            self.dim: int = children[0].dim
            qualities = [self.at_best, *(child.quality for child in children)]
            self.quality: Quality = max(qualities, key=QUALITIES.index)
            self.is_convex: bool = self.keeps_convex and children[0].is_convex

    @property
    def child(self) -> "Node":
        return self.children[0]

    def finite_bounds(self, level: float, *arguments: Any) -> Box | Bounding:
        """Like `bounds`, but it may leave out infinite parts. This is what a camera frames."""
        return self.bounds(level, *arguments)

    @property
    def shown(self) -> tuple[Any, ...]:
        """The arguments as the user gave them."""
        return self.arguments

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        """The Python that makes it, given that of its parts."""
        return f"{children[0]}.{self.name}({', '.join(arguments)})"


def walk(visit: Callable[[Node, Any], Any], root: Node, question: Any) -> Any:
    """The root's answer. `visit` gives a node's answer, or a generator that asks for others'."""
    stack: list[Any] = []
    answer = visit(root, question)
    while True:
        if isinstance(answer, GeneratorType):
            stack.append(answer)
            answer = None
        if not stack:
            return answer
        try:
            request = stack[-1].send(answer)
        except StopIteration as finished:
            stack.pop()
            answer = finished.value
        else:
            answer = visit(*request)


def bottom_up(root: Node) -> Iterator[Node]:
    """Each node of the tree once, after its children."""
    seen: set[Node] = set()
    pending = [(root, False)]
    while pending:
        node, is_ready = pending.pop()
        if is_ready:
            yield node
        elif node not in seen:
            seen.add(node)
            pending.append((node, True))
            pending += [(child, False) for child in reversed(node.children)]


def describe_tree(root: Node) -> str:
    if root.size > _NODES_IN_A_REPR:
        return f"<{root.dim}D {root.name} of {root.size:,} nodes>"
    return root.describe([*map(describe_tree, root.children)], [*map(describe, root.shown)])
