"""What all nodes of a shape's tree share, and how a tree is walked without recursion."""

from collections.abc import Callable, Container, Generator, Iterator, Sequence
from types import GeneratorType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ..lang.hints import Float, Vec, Vec2
from ..lang.types import Type
from ..math.construct import vec2
from ..support.memo import Memoizing
from .arguments import describe, is_fixed, type_of
from .box import FAR, Box

if TYPE_CHECKING:
    from .sampler import Sampler

Quality = Literal["exact", "bound", "estimate"]
QUALITIES: tuple[Quality, ...] = ("exact", "bound", "estimate")

MAX_NODES = 2_000_000
_NODES_IN_A_REPR = 60


class Sample(NamedTuple):
    """The field at a symbolic point. What is None has not been set by any node below."""

    distance: Float
    color: Any = None
    finish: Any = None  # roughness, metal, emission

    def at(self, distance: Any) -> "Sample":
        return self._replace(distance=distance)


# A node asks for a child's answer with `answer = yield child, question`.
Sampling = Generator[tuple["Node", Any], Sample, Sample]
Bounding = Generator[tuple["Node", float], Box, Box]


class Node(Memoizing):
    """An immutable node. Its `arguments` are arrays, or symbolic values that depend on Params.

    `sample(p, *arguments)` gives its field, and receives symbolic values. `bounds(level,
    *arguments)` gives a box around {field <= level}, and receives numbers.
    """

    name = ""
    at_best: Quality = "exact"  # its quality, if its children are exact
    keeps_convex = False
    shows: int | None = None  # how many of its arguments the user gave
    tables: Container[int] = ()  # which of its arguments are tables
    has_color = has_finish = False  # whether it or a node below sets these
    passes_parts = False  # pruning looks through it, and counts the parts below
    affine: Callable[[Any], tuple[Any, float]]  # to the child's space; and the scale of distances
    has_guard = False  # it gives a guarded sampler something other than its distance
    is_lipschitz = True  # its slope is at most 1 everywhere, and it has no jumps
    sample: Callable[..., Sample | Sampling]
    bounds: Callable[..., Box | Bounding]

    def __init__(self, children: Sequence["Node"], *arguments: Any) -> None:
        self.children, self.arguments = tuple(children), arguments
        self.size: int = 1 + sum(child.size for child in children)
        if self.size > MAX_NODES:
            raise ValueError(
                f"a shape has at most {MAX_NODES:,} nodes, counting each use of a part"
            )
        self.is_live: bool = not all(map(is_fixed, arguments)) or any(c.is_live for c in children)
        self.parts: int = sum(child.parts for child in children) if self.passes_parts else 1
        if children:
            self.dim: int = children[0].dim
            qualities = [self.at_best, *(child.quality for child in children)]
            self.quality: Quality = max(qualities, key=QUALITIES.index)
            self.is_convex: bool = self.keeps_convex and children[0].is_convex
            self.has_color |= any(child.has_color for child in children)
            self.has_finish |= any(child.has_finish for child in children)
            self.is_lipschitz &= self.quality != "estimate" and all(
                child.is_lipschitz for child in children
            )

    @property
    def child(self) -> "Node":
        return self.children[0]

    @property
    def recipe(self) -> Any:
        """Nodes with equal recipes differ only in their arguments and children."""
        return type(self)

    @property
    def types(self) -> list[Type]:
        return [type_of(each, index in self.tables) for index, each in enumerate(self.arguments)]

    def span(self, sampler: "Sampler", center: Vec, half: Vec) -> Vec2:
        """An interval for its field in a box.

        If it is Lipschitz, the caller adds the box's radius.
        """
        return (
            vec2(sampler(self, center).distance)
            if self.is_lipschitz
            else vec2(-FAR * FAR, FAR * FAR)
        )

    def sample_with(self, sampler: "Sampler", p: Vec, *arguments: Any) -> Sample | Sampling:
        """`sample`, for a node that has to run the sampler itself, as inside a loop."""
        return self.sample(p, *arguments)

    def finite_bounds(self, level: float, *arguments: Any) -> Box | Bounding:
        """Like `bounds`, but it may leave out infinite parts. This is what a camera frames."""
        return self.bounds(level, *arguments)

    @property
    def shown(self) -> tuple[Any, ...]:
        """The arguments as the user gave them."""
        return self.arguments[: self.shows]

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        """The Python that makes it, given that of its parts."""
        return f"{children[0]}.{self.name}({', '.join([*children[1:], *arguments])})"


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
