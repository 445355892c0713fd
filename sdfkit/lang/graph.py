"""The expression graph that tracing a formula gives. `opcodes.py` lists the kinds of node."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from .opcodes import CALL, CONSTANT, INPUT, ITEM, LOOP, VARIABLE, Op
from .types import BOOL, Type

if TYPE_CHECKING:
    from .inputs import Input

Payload: TypeAlias = "tuple[float, ...] | int | Input | Routine | Loop | None"

_serials = count()


def now() -> int:
    """A serial above that of every node so far."""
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
    indices: tuple[int, ...]  # PICK: which components to take, counted row by row
    column: int  # WRITE, and READ of one number; a READ of a whole row has no payload
    routine: "Routine"  # CALL
    loop: "Loop"  # LOOP
    index: int  # ITEM: which result to take
    attr: Any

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

    def __reduce__(self) -> tuple[Any, ...]:
        # A serial means nothing in another process, so the copy takes a new one.
        return ExprNode, (self.op, self.type, self.args, self.payload, self.name)


# The typed names share the payload's slot, so they cost neither memory nor a property's call.
for _name in ExprNode.__annotations__:
    setattr(ExprNode, _name, vars(ExprNode)["payload"])


class Symbol:
    """Holds a node. `Value` adds the operators, which would make nodes unfit as keys."""

    __slots__ = ("node",)
    node: ExprNode


def variable(type: Type, name: str = "") -> ExprNode:
    return ExprNode(VARIABLE, type, name=name)


def reachable(roots: Iterable[ExprNode], stop: Callable[[ExprNode], bool]) -> list[ExprNode]:
    """The nodes that `roots` depend on, in order of creation, not looking behind `stop` nodes."""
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
    """Results computed from arguments. `nodes` lists the steps between them, in order."""

    def __init__(self, arguments: Sequence[ExprNode], results: Sequence[ExprNode]) -> None:
        given = set(arguments)
        self.arguments = tuple(arguments)
        # Set before the results so that pickle meets every node after its arguments, and stays
        # flat.
        self.nodes = [node for node in reachable(results, given.__contains__) if node not in given]
        self.results = tuple(results)

    def all_nodes(self) -> Iterator[ExprNode]:
        """Its nodes, and those within its loops."""
        for node in self.nodes:
            yield node
            if node.op is LOOP:
                yield from node.loop.graph.all_nodes()

    @cached_property
    def inputs(self) -> tuple["Input", ...]:
        """The Params and tables that it reads, here or in what it calls."""
        found: dict[Input, None] = {}
        for node in self.nodes:
            if node.op is INPUT:
                found[node.input] = None
            elif node.op is CALL:
                found.update(dict.fromkeys(node.routine.graph.inputs))
            elif node.op is LOOP:
                found.update(dict.fromkeys(node.loop.graph.inputs))
        return tuple(found)


class Routine(NamedTuple):
    """A formula traced for certain types. Its last arguments are the values it `captures`."""

    name: str
    doc: str
    graph: Graph
    captures: tuple[ExprNode, ...]
    record: Any  # None for one result, else `tuple` or the NamedTuple class that holds them
    builtin: bool  # GLSL has a function of this name and meaning

    def pack(self, results: Sequence[Any]) -> Any:
        """The results in the form in which the formula's body returned them."""
        if self.record is None:
            return results[0]
        return tuple(results) if self.record is tuple else self.record(*results)


class Loop(NamedTuple):
    """One pass: from (counter, *state, *captures) to (stop before this pass, *next state)."""

    graph: Graph
    is_branch: bool  # it runs once or not at all

    @property
    def state(self) -> tuple[ExprNode, ...]:
        return self.graph.arguments[1 : len(self.graph.results)]

    def halves(self) -> tuple[list[ExprNode], list[ExprNode]]:
        """The steps that decide whether to stop, and the rest."""
        test = Graph(self.graph.arguments, self.graph.results[:1]).nodes
        in_test = set(test)
        return test, [node for node in self.graph.nodes if node not in in_test]


def close_loop(
    passes: ExprNode,
    initial: Sequence[ExprNode],
    variables: Sequence[ExprNode],
    results: Sequence[ExprNode],
    *,
    is_branch: bool = False,
) -> list[ExprNode]:
    """Tie a traced pass into a loop, and return the final state.

    `variables` are the counter and the state. What is older than the counter lies outside the loop.
    """

    def outside(node: ExprNode) -> bool:
        return node.serial < variables[0].serial and node.op is not CONSTANT

    captures = [node for node in reachable(results, outside) if outside(node)]
    loop = Loop(Graph([*variables, *captures], results), is_branch)
    node = ExprNode(LOOP, BOOL, (passes, *initial, *captures), loop)
    return [ExprNode(ITEM, first.type, (node,), index) for index, first in enumerate(initial)]
