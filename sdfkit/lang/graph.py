"""The expression graph that tracing a formula gives.

A graph is acyclic and in static single assignment form: each node is one value, computed from
earlier nodes. Control flow is structured, as in JAX, so a call or a loop is a single node that
holds a graph of its own. `opcodes.py` lists the kinds of node.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from .opcodes import CALL, CONSTANT, INPUT, ITEM, LOOP, SAMPLE, VARIABLE, Op
from .types import BOOL, Type

if TYPE_CHECKING:
    from .inputs import Input, TextureInput

Payload: TypeAlias = "tuple[float, ...] | int | Input | Routine | Loop | None"

T = TypeVar("T")

_PIXEL_OPS = frozenset({Op.DFDX, Op.DFDY, SAMPLE})

_serials = count()


def next_serial() -> int:
    """A serial above that of every node so far, which tells older nodes from newer ones."""
    return next(_serials)


class ExprNode:
    """One operation of a graph, with its arguments and the type of its result.

    `payload` is what the opcode needs besides its arguments. `serial` grows with each new node,
    so sorting by it is a topological order. `name` is the Python variable that held the value,
    for readable GLSL. `varies` says whether the value depends on a variable.
    """

    __slots__ = ("args", "name", "op", "payload", "serial", "type", "varies")

    # Typed names for the payload. Each is valid for the opcodes beside it.
    numbers: tuple[float, ...]  # CONSTANT: the components, row by row
    trip_count: int | None  # VARIABLE: for the counter of a loop of fixed length, that length
    input: "Input"  # INPUT
    texture: "TextureInput"  # SAMPLE
    indices: tuple[int, ...]  # PICK: which components to take, counted row by row
    column: int  # WRITE, and READ of one number; a READ of a whole row has no payload
    routine: "Routine"  # CALL
    loop: "Loop"  # LOOP
    result_count: int  # INVOKE
    index: int  # ITEM: which result to take

    def __init__(
        self,
        op: Op,
        type: Type,
        args: tuple["ExprNode", ...] = (),
        payload: Payload = None,
        name: str = "",
    ) -> None:
        self.op, self.type, self.args = op, type, args
        self.payload, self.name = payload, name
        self.serial = next(_serials)
        self.varies: bool = op is VARIABLE
        for arg in args:  # a plain loop is the fastest way, and this runs for every node
            if arg.varies:
                self.varies = True
                break

    @property
    def reads_pixel(self) -> bool:
        """Whether it is a screen derivative, or a lookup whose mip level follows from those."""
        return self.op in _PIXEL_OPS and len(self.args) == 1

    def __reduce__(self) -> tuple[Any, ...]:
        # A serial means nothing in another process, so the copy takes a new one.
        return ExprNode, (self.op, self.type, self.args, self.payload, self.name)


# The typed names share the payload's slot, so they cost neither memory nor a property's call.
for _name in ExprNode.__annotations__:
    setattr(ExprNode, _name, vars(ExprNode)["payload"])


class NodeRef:
    """The base class of `Value`: a reference to a node, without the operators.

    A node cannot have the operators itself, since an overloaded `==` would make it unfit as a key.
    """

    __slots__ = ("node",)
    node: ExprNode


def variable(type: Type, name: str = "") -> ExprNode:
    return ExprNode(VARIABLE, type, name=name)


def reachable(roots: Iterable[ExprNode], stop: Callable[[ExprNode], bool]) -> list[ExprNode]:
    """The nodes that `roots` depend on, oldest first.

    The search includes a node for which `stop` is true, but does not follow its arguments.
    """
    seen = set(roots)
    pending = list(seen)
    while pending:
        node = pending.pop()
        if not stop(node):
            for arg in node.args:
                if arg not in seen:
                    seen.add(arg)
                    pending.append(arg)
    return sorted(seen, key=attrgetter("serial"))


class Graph:
    """Results computed from arguments. `nodes` lists the steps in topological order."""

    def __init__(self, arguments: Sequence[ExprNode], results: Sequence[ExprNode]) -> None:
        given = set(arguments)
        self.arguments = tuple(arguments)
        # `nodes` is assigned before `results`, so that pickle meets each node after its arguments
        # and does not recurse as deep as the graph.
        self.nodes = [node for node in reachable(results, given.__contains__) if node not in given]
        self.results = tuple(results)

    def all_nodes(self) -> Iterator[ExprNode]:
        """The graph's nodes and those inside its loops, but not those of its callees."""
        for node in self.nodes:
            yield node
            if node.op is LOOP:
                yield from node.loop.graph.all_nodes()

    @cached_property
    def inputs(self) -> tuple["Input", ...]:
        """The Params and tables that the graph reads, also in its loops and its callees."""
        found: dict[Input, None] = {}
        for node in self.nodes:
            if node.op is INPUT:
                found[node.input] = None
            elif node.op is CALL:
                found.update(dict.fromkeys(node.routine.graph.inputs))
            elif node.op is LOOP:
                found.update(dict.fromkeys(node.loop.graph.inputs))
            elif node.op is SAMPLE:
                found.update(dict.fromkeys(node.texture.lookup(node.args).graph.inputs))
        return tuple(found)

    @cached_property
    def pixel_nodes(self) -> tuple[ExprNode, ...]:
        """Its screen derivatives and texture lookups, also those in its loops and its callees."""
        found: dict[ExprNode, None] = {}
        for node in self.nodes:
            if node.op in _PIXEL_OPS:
                found[node] = None
            elif node.op is CALL:
                found.update(dict.fromkeys(node.routine.graph.pixel_nodes))
            elif node.op is LOOP:
                found.update(dict.fromkeys(node.loop.graph.pixel_nodes))
        return tuple(found)

    @property
    def reads_pixel(self) -> bool:
        return any(node.reads_pixel for node in self.pixel_nodes)


class Routine(NamedTuple):
    """A formula traced for one set of argument types, like a jaxpr in JAX.

    `captures` are the nodes of an enclosing formula that it uses. They are the last arguments of
    its graph.
    """

    name: str
    doc: str
    graph: Graph
    captures: tuple[ExprNode, ...]
    record: type | None  # None for one result, else `tuple` or the NamedTuple that holds them
    builtin: bool  # shading languages have a function of this name and meaning
    generic_types: tuple[Type, ...] = ()  # what each family of hints stands for, if not a float
    is_strict: bool = False  # a NaN in any argument voids its results, as `nan.py` explains
    # Gives a routine with the same value that suits a derivative by so many components of Params.
    derivable: "Callable[[int], Routine] | None" = None

    def pack(self, results: Sequence[Any]) -> Any:
        """The results in the form in which the formula's body returned them."""
        if self.record is None:
            return results[0]
        return tuple(results) if self.record is tuple else self.record(*results)


class Loop(NamedTuple):
    """The body of a counted loop with an early exit.

    Its graph maps (counter, *state, *captures) to (stop, *next state). If `stop` is true, the loop
    ends with the state as it was before this iteration.
    """

    graph: Graph
    is_branch: bool = False  # the trip count is 0 or 1, and `stop` is false
    is_while: bool = False  # the trip count is only a limit, which it is an error to reach
    source: str = ""  # the user's file and line, if it comes from Python's own control flow

    @property
    def kind(self) -> tuple[bool, bool, str]:
        """All fields but the graph, which a transformed loop keeps."""
        return self[1:]

    @property
    def counter(self) -> ExprNode:
        return self.graph.arguments[0]

    @property
    def state(self) -> tuple[ExprNode, ...]:
        return self.graph.arguments[1 : len(self.graph.results)]

    @property
    def stop(self) -> ExprNode:
        return self.graph.results[0]

    @property
    def next_state(self) -> tuple[ExprNode, ...]:
        return self.graph.results[1:]

    def split_args(self, args: Sequence[T]) -> tuple[T, Sequence[T], Sequence[T]]:
        """Splits the LOOP node's arguments into the trip count, initial state and captures."""
        end = len(self.graph.results)
        return args[0], args[1:end], args[end:]

    def test_and_update(self) -> tuple[list[ExprNode], list[ExprNode]]:
        """The nodes that compute `stop`, and the other nodes, which compute the next state."""
        test = Graph(self.graph.arguments, [self.stop]).nodes
        in_test = set(test)
        return test, [node for node in self.graph.nodes if node not in in_test]


def make_loop(
    trip_count: ExprNode,
    initial: Sequence[ExprNode],
    variables: Sequence[ExprNode],
    results: Sequence[ExprNode],
    is_branch: bool = False,
    is_while: bool = False,
    source: str = "",
    *,
    hoisted: Container[ExprNode] = (),
) -> list[ExprNode]:
    """Makes a LOOP node from one traced iteration, and returns the nodes of its final state.

    `variables` are the counter and the state, and `results` are `stop` and the next state. Nodes
    older than the counter were computed before the loop, so the loop captures them, and those in
    `hoisted` too. The other arguments are the further fields of `Loop`.
    """

    def is_captured(node: ExprNode) -> bool:
        return (node.serial < variables[0].serial or node in hoisted) and node.op is not CONSTANT

    captures = [node for node in reachable(results, is_captured) if is_captured(node)]
    loop = Loop(Graph([*variables, *captures], results), is_branch, is_while, source)
    node = ExprNode(LOOP, BOOL, (trip_count, *initial, *captures), loop)
    return [ExprNode(ITEM, first.type, (node,), index) for index, first in enumerate(initial)]
