"""The expression graph that tracing a formula gives.

Beside the elementwise operations of `operations.py`, a node's `op` is one of:

    constant    attr holds the components, row by row
    variable    an argument, a loop's counter or a loop's state
    input       attr is the `Input` that supplies it when the formula runs
    construct   a vector from parts, a matrix from columns, or a table from rows
    pick        attr holds the flat indices of the components to take
    matmul      a matrix product
    read        a row of the table args[0]; once flattened, its component number attr
    write       sets component attr of row args[1] of the table args[0], if args[2], to args[3]
    after       args[0], once the other arguments have been computed
    call        attr is the `Routine`
    loop        attr is the `Loop`; args are the count, the first state, then the captures
    item        result number attr of a loop, or of a call with several results
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from operator import attrgetter
from typing import Any, NamedTuple

from .types import BOOL, Type

_serials = count()


def now() -> int:
    """A serial above that of every node so far."""
    return next(_serials)


class ExprNode:
    """One operation. Serials grow with time, so they order every node after its arguments."""

    __slots__ = ("args", "attr", "name", "op", "serial", "type", "varies")

    def __init__(
        self,
        op: str,
        type: Type,
        args: tuple["ExprNode", ...] = (),
        attr: Any = None,
        name: str = "",
    ) -> None:
        self.op, self.type, self.args, self.attr, self.name = op, type, args, attr, name
        self.serial = next(_serials)
        self.varies: bool = op == "variable" or True in [arg.varies for arg in args]

    def __reduce__(self) -> tuple[Any, ...]:
        # A serial means nothing in another process, so the copy takes a new one.
        return ExprNode, (self.op, self.type, self.args, self.attr, self.name)


class Symbol:
    """Holds a node. `Value` adds the operators, which would make nodes unfit as keys."""

    __slots__ = ("node",)
    node: ExprNode


def variable(type: Type, name: str = "") -> ExprNode:
    return ExprNode("variable", type, name=name)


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
            if node.op == "loop":
                yield from node.attr.graph.all_nodes()

    @cached_property
    def inputs(self) -> tuple[Any, ...]:
        """The Params and tables that it reads, here or in what it calls."""
        found: dict[Any, None] = {}
        for node in self.nodes:
            if node.op == "input":
                found[node.attr] = None
            elif node.op in ("call", "loop"):
                found.update(dict.fromkeys(node.attr.graph.inputs))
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
        return node.serial < variables[0].serial and node.op != "constant"

    captures = [node for node in reachable(results, outside) if outside(node)]
    loop = Loop(Graph([*variables, *captures], results), is_branch)
    node = ExprNode("loop", BOOL, (passes, *initial, *captures), loop)
    return [ExprNode("item", first.type, (node,), index) for index, first in enumerate(initial)]
