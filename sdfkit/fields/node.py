"""`Node`, the base of a shape's CSG tree, and ways to walk a tree without recursion."""

from collections.abc import Callable, Container, Generator, Iterator, Sequence
from copy import copy
from types import GeneratorType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from ..lang.hints import Float, Vec, Vec3
from ..lang.types import Type
from ..support.memo import Memoizing
from .arguments import describe, is_fixed, type_of
from .box import Box

if TYPE_CHECKING:
    from .sampler import Sampler

Quality = Literal["exact", "bound", "estimate"]
QUALITIES: tuple[Quality, ...] = ("exact", "bound", "estimate")

MAX_NODES = 2_000_000
LARGE_PARTS = 8  # from this many leaves on, a boolean is quicker to put on a tape than to trace
VERY_SHALLOW = 4  # a field this many times below the distance casts shadows of things not there
_MAX_NODES_IN_REPR = 60


class Sample(NamedTuple):
    """The distance and material at a symbolic point. What no node has set is None."""

    distance: Float
    color: Vec3 | None = None
    finish: Vec3 | None = None  # roughness, metal, emission

    def with_distance(self, distance: Float) -> "Sample":
        return self._replace(distance=distance)


# A node's methods do not call those of its children, since a deep tree would overflow the stack.
# They write `sample = yield child, point` or `box = yield child, level`, and `walk` runs them.
Sampling = Generator[tuple["Node", Any], Sample, Sample]
Bounding = Generator[tuple["Node", float], Box, Box]


class Node(Memoizing):
    """An immutable node. Its `arguments` are arrays, or symbolic values that depend on Params.

    A subclass defines two methods. `sample(p, *arguments)` gives its field, and receives symbolic
    values. `bounds(level, *arguments)` gives a box around the sublevel set {field <= level}, and
    receives numbers, or for an exported shader symbolic values, as `Box` explains.
    """

    name = ""  # of the function or method that makes it
    best_quality: Quality = "exact"  # the node's quality when all of its children are exact
    preserves_convexity = False  # whether the node is convex whenever its child is
    user_argument_count: int | None = None  # how many leading arguments the user gave; None is all
    table_arguments: Container[int] = ()  # the indices of the arguments that are tables
    has_color = False  # whether this node or one below it sets a colour
    has_finish = False  # whether this node or one below it sets roughness, metal and emission
    has_pattern = False  # whether paint here or below is a formula
    is_searched = False  # whether a search here or below gives the gradient, with no curvature
    reads_pixel = False  # whether paint here or below has screen derivatives or mipmaps
    is_flattenable = False  # whether a pruning tape absorbs the node, or treats it as a leaf
    has_safe_step = False  # whether it or one below it gives rays a step other than the distance
    has_thin_parts = False  # whether it may hold a sheet or a wire that has no inside, on purpose
    has_cuts = False  # whether its field may be 0 on a skin, which is no part of the solid
    width_arguments: Sequence[int] = ()  # the indices of the arguments that make it thin when 0
    thickening_argument: int | None = None  # the index of one that, above 0, leaves nothing thin
    is_shallow = False  # whether its field may be below the distance by a factor, as if stretched
    is_very_shallow = False  # whether that factor passes `VERY_SHALLOW`, or may
    keeps_slope = False  # whether it leaves a field as steep as it was, though not exact
    is_large = False  # whether this node or one below it is too large to be written out natively
    has_interval = False  # whether it defines `interval`, which bounds its field in a cube
    is_lipschitz = True  # whether its field is continuous, with a slope of at most 1
    is_measured = False  # whether a shader's field for it may be scaled otherwise; see `portable`
    reads_box = False  # whether its field depends on its child's box, as `corners_of` gives it
    has_rough_box = False  # whether its `bounds` are larger as expressions than as numbers
    last_bounds: tuple[float, Box] | None = None  # a level, and its `bounds` there
    last_finite_bounds: tuple[float, Box] | None = None

    dim: int
    quality: Quality
    is_convex: bool
    size: int  # the nodes of its tree, counting each use of a shared one
    parts: int  # the leaves that its pruning tape would have
    depends_on_params: bool  # whether its tree depends on a Param or on the time

    sample: Callable[..., Sample | Sampling]
    bounds: Callable[..., Box | Bounding]
    interval: Callable[..., Any]

    def __init__(self, children: Sequence["Node"], *arguments: Any) -> None:
        self.children, self.arguments = tuple(children), arguments
        self.size = 1 + sum(child.size for child in children)
        if self.size > MAX_NODES:
            raise ValueError(
                f"a shape has at most {MAX_NODES:,} nodes, counting each use of a part"
            )
        self.depends_on_params = not all(map(is_fixed, arguments)) or any(
            c.depends_on_params for c in children
        )
        self.parts = sum(child.parts for child in children) if self.is_flattenable else 1
        if any(not is_fixed(width) or is_zero(width) for width in self.widths):
            self.has_thin_parts = True
        if children:
            self.dim = children[0].dim
            qualities = [self.best_quality, *(child.quality for child in children)]
            self.quality = max(qualities, key=QUALITIES.index)
            self.is_convex = self.preserves_convexity and children[0].is_convex
            self.is_lipschitz &= self.quality != "estimate"
            self.is_shallow |= self.best_quality != "exact" and not self.keeps_slope
        for child in children:
            self.has_color |= child.has_color
            self.has_finish |= child.has_finish
            self.has_pattern |= child.has_pattern
            self.is_searched |= child.is_searched
            self.reads_pixel |= child.reads_pixel
            self.has_safe_step |= child.has_safe_step
            self.has_thin_parts |= child.has_thin_parts
            self.has_cuts |= child.has_cuts
            self.is_shallow |= child.is_shallow
            self.is_very_shallow |= child.is_very_shallow
            self.is_large |= child.is_large
            self.is_lipschitz &= child.is_lipschitz
        if self.depends_on_params:
            self.is_measured |= any(child.is_measured for child in children)
            if self.reads_box and not self.is_measured and self.child.depends_on_params:
                self.is_measured = has_rough_bounds(self)
        if self.has_thin_parts and self.thickening_argument is not None:
            growth = arguments[self.thickening_argument]
            self.has_thin_parts = not is_fixed(growth) or is_zero(growth)

    @property
    def child(self) -> "Node":
        return self.children[0]

    @property
    def widths(self) -> Sequence[Any]:
        """The sizes that must all be above 0, in every component, for it to have an inside."""
        return [self.arguments[index] for index in self.width_arguments]

    def with_children(self, children: Sequence["Node"]) -> Self:
        """A copy, for children that have the same solids and traits."""
        other = copy(self)
        other.children = tuple(children)
        other.last_bounds = other.last_finite_bounds = None
        return other

    def for_export(self) -> "Node":
        """A node for the same solid, all of whose arguments a shader can compute."""
        return self

    def portable(self) -> tuple["Node", Any]:
        """A node whose field `for_export` keeps, and by how much that may be too steep, or None.

        It is called on a copy, which it may change.
        """
        return self, None

    def array_length(self) -> tuple[int, int, str]:
        """How many items it has for a constant array, the most that drivers take, and of what."""
        return 0, 0, ""

    def thin_parts(self) -> "Node":
        """For a leaf that sets `has_thin_parts` itself: a node for those parts alone."""
        return self

    @property
    def structure_key(self) -> object:
        """A key for its code: nodes with equal keys differ only in arguments and children."""
        return type(self)

    @property
    def types(self) -> list[Type]:
        return [
            type_of(each, index in self.table_arguments)
            for index, each in enumerate(self.arguments)
        ]

    def sample_with(self, sampler: "Sampler", p: Vec, *arguments: Any) -> Sample | Sampling:
        """Calls `sample`. A node that samples its child inside a loop overrides this instead."""
        return self.sample(p, *arguments)

    def finite_bounds(self, level: float, *arguments: Any) -> Box | Bounding:
        """Like `bounds`, but it may leave out infinite parts. This is what a camera frames."""
        return self.bounds(level, *arguments)

    @property
    def user_arguments(self) -> tuple[Any, ...]:
        """The arguments as the user gave them."""
        return self.arguments[: self.user_argument_count]

    def describe(self, children: Sequence[str], arguments: Sequence[str]) -> str:
        """The Python source that makes it, given that of its children and arguments."""
        return f"{children[0]}.{self.name}({', '.join([*children[1:], *arguments])})"


def is_zero(width: Any) -> bool:
    """Whether a fixed size, or a component of it, is 0 or less."""
    # Plain Python is several times as quick as NumPy on so few numbers.
    return bool(min(width.tolist()) <= 0 if width.ndim else float(width) <= 0)


def walk(visit: Callable[[Node, Any], Any], root: Node, argument: Any) -> Any:
    """Evaluates `visit(root, argument)` as a recursion would, but on a stack of its own.

    `visit` returns a result, or a generator that yields (node, argument) and is sent that result.
    """
    stack: list[Any] = []
    result = visit(root, argument)
    while True:
        if isinstance(result, GeneratorType):
            stack.append(result)
            result = None
        if not stack:
            return result
        try:
            request = stack[-1].send(result)
        except StopIteration as finished:
            stack.pop()
            result = finished.value
        else:
            result = visit(*request)


def bottom_up(root: Node, *, with_params: bool = False) -> Iterator[Node]:
    """Each node of the tree once, after its children. `with_params` leaves out fixed subtrees."""
    seen: set[Node] = set()
    pending = [(root, False)]
    while pending:
        node, is_ready = pending.pop()
        if is_ready:
            yield node
        elif node not in seen and (node.depends_on_params or not with_params):
            seen.add(node)
            pending.append((node, True))
            pending += [(child, False) for child in reversed(node.children)]


def has_rough_bounds(root: Node) -> bool:
    """Whether a shader's box for a tree may be larger than Python's.

    A cut may leave an empty box, which only numbers can tell.
    """
    return root.has_cuts or any(node.has_rough_box for node in bottom_up(root))


def describe_tree(root: Node) -> str:
    if root.size > _MAX_NODES_IN_REPR:
        return f"<{root.dim}D {root.name} of {root.size:,} nodes>"
    return root.describe(
        [*map(describe_tree, root.children)], [*map(describe, root.user_arguments)]
    )
