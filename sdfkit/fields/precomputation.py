"""`Precomputation`: several arguments of a node that Python computes together."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from ..lang.inputs import DerivedInput, Input, Settings, Table
from ..lang.tables import table_type
from ..lang.types import FLOAT
from ..lang.value import Value
from .arguments import precomputed


class Precomputation(DerivedInput):
    """`compute` gives a named tuple of arrays: once, and again whenever a Param changes.

    `written` gives such a tuple of expressions, or the reason that there is none.
    """

    def __init__(
        self,
        compute: Callable[[Settings], Any],
        params: Collection[Input],
        written: Callable[[], Any] | str,
    ) -> None:
        super().__init__("precomputation", FLOAT, compute, params, written)

    def _written_part(self, name: str) -> Any:
        return getattr(self.expression(), name)

    def _part(self, name: str, settings: Settings) -> Any:
        return getattr(self.computed(settings), name)

    def argument(self, name: str) -> Any:
        """One field of the result, as an argument for a node."""
        written = partial(self._written_part, name)
        return precomputed(name, partial(self._part, name), self._params, written)

    def table(self, name: str) -> Value:
        """One field of the result, as a table whose length may change with the Params."""
        rows = self._part(name, {})
        if not self._params:
            return Table(rows)
        type = table_type(rows.shape[1])
        written = partial(self._written_part, name)
        return DerivedInput(name, type, partial(self._part, name), self._params, written).read()
