"""A running function's variables, and the blocks of statements that are open in it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import CellType
from typing import Any, NamedTuple

from ..graph import ExprNode, next_serial
from ..value import Value
from .choice import ANY, Unmerged, new_start
from .effects import regions
from .outcomes import RESULT, Exit, Jump, Outcomes, Side, Variables, followed

# What follows a guard nests inside it. A longer run is merged into one, to keep graphs shallow.
_MOST_GUARDS = 12


class Guard(NamedTuple):
    """Some paths have left a block. What follows `start` is for those that ended in `jump`."""

    outcomes: Outcomes
    jump: Jump
    start: ExprNode


class OpenBlock:
    """Statements that a jump leaves together: a function, an iteration, or a side of an `if`."""

    def __init__(self) -> None:
        self.guards: list[Guard] = []


class Activation:
    """One call of a rewritten function.

    `names` is a closure over all the variables that it uses, and `own` are its local ones.
    """

    def __init__(self, names: Callable[[], Any], own: tuple[str, ...]) -> None:
        self.cells = dict(zip(names.__code__.co_freevars, names.__closure__ or (), strict=True))
        self.globals, self.own = names.__globals__, [name for name in own if name in self.cells]
        self.lasting = [name for name in self.cells if name not in own]  # they outlive a return
        self.records: dict[str, CellType] = {}
        self.jump: Jump | None = None  # while it is set, statements are skipped
        self.result: Any = None
        self.unmerged: dict[str, Unmerged] = {}
        self.unset_in_loops: set[str] = set()  # what the symbolic loops so far were first to set
        self.blocks: list[OpenBlock] = []
        self._start = next_serial()

    def keep_records(self) -> None:
        """For `debug`, gives each local a record: whether it has been set, and its last value."""
        for name in self.own:
            self.records[name] = self.cells[key := f"the last {name}"] = CellType((False, ANY))
            self.lasting.append(key)

    def last_records(self) -> dict[str, tuple[Any, Any]]:
        """Once the call is over. A variable whose paths left values of two types has none."""
        variables = self.variables()
        records = {name: variables.get(f"the last {name}") for name in self.records}
        return {name: each for name, each in records.items() if type(each) is tuple}

    def variables(self) -> Variables:
        """The variables now. Their new nodes take their names, for readable shader source."""
        found: Variables = dict(self.unmerged)
        for name, cell in self.cells.items():
            try:
                found[name] = value = cell.cell_contents
            except ValueError:  # it is not bound
                continue
            if isinstance(value, Value) and value.node.serial > self._start and name in self.own:
                value.node.name = value.node.name or name
            if name in self.records:
                self._record(self.records[name], value)
        return found

    @staticmethod
    def _record(record: CellType, value: Any) -> None:
        """An unchanged record stays the same object, so that no loop has to carry it."""
        with suppress(ValueError):  # it is unbound after paths that left values of two types
            is_set, last = record.cell_contents
            if is_set is True and last is value:
                return
        record.cell_contents = True, value

    def restore(self, variables: Variables) -> None:
        self.unmerged = {}
        for name, cell in self.cells.items():
            cell.cell_contents = value = variables.get(name)
            if isinstance(value, Unmerged):
                self.unmerged[name] = value
            if name in self.unmerged or name not in variables:
                del cell.cell_contents

    @contextmanager
    def block(self, *older: object) -> Iterator[OpenBlock]:
        """A block under a symbolic condition is given the objects that it must not change."""
        depth = len(regions.open)
        regions.open += [(self, each) for each in older]
        self.blocks.append(block := OpenBlock())
        try:
            yield block
        except BaseException:
            regions.cut_short += len(regions.open) > depth
            raise
        finally:
            self.blocks.remove(block)
            del regions.open[depth:]

    def outcomes(self, block: OpenBlock) -> Outcomes:
        """How a block has ended. This takes over the jump."""
        jump, self.jump = self.jump or Jump.NEXT, None
        variables = self.variables()
        if jump is Jump.RETURN:
            variables = {name: variables[name] for name in self.lasting if name in variables}
            variables[RESULT] = self.result
        outcomes = {jump: Exit(True, variables)}
        for guard in reversed(block.guards):
            outcomes = followed(guard.outcomes, guard.jump, Side(guard.start, outcomes))
        return outcomes

    def resume(self, outcomes: Outcomes) -> None:
        """Goes on after a statement with these outcomes, on the paths that have not left."""
        jump = Jump.NEXT if Jump.NEXT in outcomes else next(iter(outcomes))
        self.jump = None if jump is Jump.NEXT else jump
        self.result = outcomes[jump].variables.get(RESULT)
        # After a return, a closure may still read the locals. But they must not renew the records.
        is_kept = jump is Jump.RETURN and not self.records
        self.restore((self.variables() if is_kept else {}) | outcomes[jump].variables)
        if len(outcomes) == 1:
            return
        block = self.blocks[-1]
        block.guards.append(Guard(outcomes, jump, new_start()))
        regions.open.append((self, [each for key, each in outcomes.items() if key is not jump]))
        if len(block.guards) > _MOST_GUARDS:
            outcomes = self.outcomes(block)
            block.guards.clear()
            self.resume(outcomes)
