"""The kinds of input that a whole shader has, besides Params, tables and textures."""

from ...fields.arguments import Expressions
from ...lang.inputs import DerivedInput, Input, params_by_name
from ...lang.substitution import as_routine
from ...lang.types import Type
from ...lang.value import Value


class Hoisted(DerivedInput):
    """An expression in Params that is computed once for a pixel, and not at each step of a ray."""

    def __init__(self, name: str, value: Value) -> None:
        expressions = Expressions([value])
        params = params_by_name(expressions.inputs).values()
        super().__init__(name, value.type, lambda s: expressions.compute(s)[value.node], params)
        self.routine = as_routine(value, f"compute_{name}")


class NamedConstant(Input):
    """A number that the shader declares once, by its name."""

    @property
    def params(self) -> tuple[()]:
        return ()


class HostValue(Input):
    """What an engine supplies, such as its clock. `code` is an expression in its language.

    Unless it `is_global`, that is valid only in the entry point.
    """

    def __init__(self, name: str, type: Type, code: str, *, is_global: bool = True) -> None:
        self.name, self.type, self.code, self.is_global = name, type, code, is_global

    @property
    def params(self) -> tuple[()]:
        return ()
