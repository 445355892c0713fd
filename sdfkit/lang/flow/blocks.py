"""A running function's variables, and the blocks of statements that are open in it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from ..graph import ExprNode, next_serial
from ..value import Value
from .choice import Unmerged, new_start
from .effects import regions
from .outcomes import RESULT, Exit, Jump, Outcomes, Side, Variables, followed


class Guard(NamedTuple):
    """Some paths have left a block. What follows `start` is for those that ended in `jump`."""

    outcomes: Outcomes
    jump: Jump
    start: ExprNode


class Block:
    """Statements that a jump leaves together: a function, an iteration, or a side of an `if`."""

    def __init__(self) -> None:
        self.guards: list[Guard] = []


class Activation:
    """One call of a rewritten function. `names` is a closure over all of its variables."""

    def __init__(self, names: Callable[[], Any]) -> None:
        self.cells = dict(zip(names.__code__.co_freevars, names.__closure__ or (), strict=True))
        self.globals = names.__globals__
        self.jump: Jump | None = None  # while it is set, statements are skipped
        self.result: Any = None
        self.unmerged: dict[str, Unmerged] = {}
        self.blocks: list[Block] = []
        self._start = next_serial()

    def variables(self) -> Variables:
        """The variables now. Their new nodes take their names, for readable shader source."""
        found: Variables = dict(self.unmerged)
        for name, cell in self.cells.items():
            with suppress(ValueError):  # it is not bound
                found[name] = value = cell.cell_contents
                if isinstance(value, Value) and value.node.serial > self._start:
                    value.node.name = value.node.name or name
        return found

    def restore(self, variables: Variables) -> None:
        self.unmerged = {}
        for name, cell in self.cells.items():
            cell.cell_contents = value = variables.get(name)
            if isinstance(value, Unmerged):
                self.unmerged[name] = value
            if name in self.unmerged or name not in variables:
                del cell.cell_contents

    @contextmanager
    def block(self, *older: object) -> Iterator[Block]:
        """A block under a symbolic condition is given the objects that it must not change."""
        depth = len(regions.roots)
        regions.roots += older
        self.blocks.append(block := Block())
        try:
            yield block
        finally:
            self.blocks.remove(block)
            del regions.roots[depth:]

    def outcomes(self, block: Block) -> Outcomes:
        """How a block has ended. This takes over the jump."""
        jump, self.jump = self.jump or Jump.NEXT, None
        variables = {RESULT: self.result} if jump is Jump.RETURN else self.variables()
        outcomes = {jump: Exit(True, variables)}
        for guard in reversed(block.guards):
            outcomes = followed(guard.outcomes, guard.jump, Side(guard.start, outcomes))
        return outcomes

    def resume(self, outcomes: Outcomes) -> None:
        """Goes on after a statement with these outcomes, on the paths that have not left."""
        jump = Jump.NEXT if Jump.NEXT in outcomes else next(iter(outcomes))
        self.jump = None if jump is Jump.NEXT else jump
        if jump is Jump.RETURN:
            self.result = outcomes[jump].variables[RESULT]
        else:
            self.restore(outcomes[jump].variables)
        if len(outcomes) > 1:
            self.blocks[-1].guards.append(Guard(outcomes, jump, new_start()))
            regions.roots.append([each for key, each in outcomes.items() if key is not jump])
