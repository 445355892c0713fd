"""`Value`: the tracer that a formula's body computes with. Each operator on it adds a node."""

from collections.abc import Callable, Iterator
from functools import partial
from types import ModuleType
from typing import Any, NoReturn, SupportsIndex, cast

import numpy as np
from numpy.typing import DTypeLike

from . import build
from .build import Operand
from .errors import formula_error
from .graph import ExprNode, NodeRef
from .opcodes import VARIABLE, Op
from .scope import ask_for_rewriting, capture_frame, why_not_rewritten
from .types import Type

_SWIZZLES = ("xyzw", "rgba")
_set_node = vars(NodeRef)["node"].__set__  # faster than going through `__setattr__`

Index = SupportsIndex | slice | tuple[SupportsIndex | slice, SupportsIndex | slice]
_Operator = Callable[["Value", Operand], "Value"]


def _operators(combine: Callable[[Operand, Operand], ExprNode]) -> tuple[_Operator, _Operator]:
    """The two methods of a binary operator, such as `__add__` and `__radd__`."""

    def forward(self: "Value", other: Operand) -> "Value":
        return Value(combine(self, other))

    def reflected(self: "Value", other: Operand) -> "Value":
        return Value(combine(other, self))

    return forward, reflected


def _raw(op: Op) -> tuple[_Operator, _Operator]:
    return _operators(partial(build.apply, op))


def _guarded() -> ModuleType:
    """`guarded.py`, imported late because its operators are formulas, which need `Value`."""
    from . import guarded

    return guarded


class Value(NodeRef):
    """A scalar, vector, matrix or table whose numbers are not known until the formula runs."""

    __slots__ = ()

    def __init__(self, node: ExprNode) -> None:
        _set_node(self, node)
        capture_frame()

    @property
    def type(self) -> Type:
        return self.node.type

    __add__, __radd__ = _raw(Op.ADD)
    __sub__, __rsub__ = _raw(Op.SUBTRACT)
    __mul__, __rmul__ = _raw(Op.MULTIPLY)
    __truediv__, __rtruediv__ = _raw(Op.DIVIDE)
    __and__, __rand__ = _raw(Op.AND)
    __or__, __ror__ = _raw(Op.OR)
    __xor__, __rxor__ = _raw(Op.XOR)
    __matmul__, __rmatmul__ = _operators(build.matmul)
    __floordiv__, __rfloordiv__ = _operators(lambda a, b: _guarded().floor_divide(a, b).node)
    __mod__, __rmod__ = _operators(lambda a, b: _guarded().remainder(a, b).node)
    __pow__, __rpow__ = _operators(lambda a, b: _guarded().power(a, b).node)
    __lshift__, __rlshift__ = _operators(lambda a, b: _guarded().shift_left(a, b).node)
    __rshift__, __rrshift__ = _operators(lambda a, b: _guarded().shift_right(a, b).node)
    __lt__ = _raw(Op.LESS)[0]
    __le__ = _raw(Op.LESS_EQUAL)[0]
    __gt__ = _raw(Op.GREATER)[0]
    __ge__ = _raw(Op.GREATER_EQUAL)[0]
    __hash__ = NodeRef.__hash__

    def __eq__(self, other: Operand) -> "Value":  # type: ignore[override]
        return Value(build.apply(Op.EQUAL, self, other))

    def __ne__(self, other: Operand) -> "Value":  # type: ignore[override]
        return Value(build.apply(Op.NOT_EQUAL, self, other))

    def __divmod__(self, other: Operand) -> tuple["Value", "Value"]:
        return self // other, self % other

    def __rdivmod__(self, other: Operand) -> tuple["Value", "Value"]:
        return self.__rfloordiv__(other), self.__rmod__(other)

    def __pos__(self) -> "Value":
        return self

    def __neg__(self) -> "Value":
        return Value(build.apply(Op.NEGATE, self))

    def __invert__(self) -> "Value":
        return Value(build.apply(Op.NOT, self))

    def __abs__(self) -> "Value":
        return self if self.type.kind == "uint" else Value(build.apply(Op.ABS, self))

    def __len__(self) -> int:
        if not (self.type.rows or self.type.shape):
            raise formula_error(self._no_components())
        return self.type.rows or self.type.shape[0]

    def __iter__(self) -> Iterator["Value"]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: Index) -> "Value":
        """A component or slice of a vector, a row of a table, or `m[row, column]` of a matrix."""
        if self.type.rows:
            if isinstance(index, int) and index < 0:
                index += len(self)
            return Value(build.read(self.node, cast("Operand", index)))
        span, parts = range(len(self)), index if isinstance(index, tuple) else (index,)
        for place, part in enumerate(parts):
            if isinstance(part, Value):
                fixed: Any = [(*parts[:place], k, *parts[place + 1 :]) for k in span]
                return _one_of([self[each if parts is index else each[0]] for each in fixed], part)
        if self.type.is_matrix:
            row, column = index if isinstance(index, tuple) else (index, slice(None))
            chosen = [r * len(span) + c for r in _chosen(span, row) for c in _chosen(span, column)]
            if isinstance(row, slice) and isinstance(column, slice):
                raise formula_error("take one row or one column of a matrix at a time")
            return Value(build.pick(self.node, chosen))
        if isinstance(index, tuple):
            raise formula_error("a formula sees one vector at a time: write p.x, not p[:, 0]")
        return Value(build.pick(self.node, _chosen(span, index)))

    def __getattr__(self, name: str) -> "Value":
        """A swizzle, such as `p.xz` or `color.bgr`, or the transpose `m.T`."""
        if name == "T":
            return Value(build.transpose(self.node))
        for letters in _SWIZZLES:
            if len(name) <= 4 and set(name) <= set(letters):
                if not self.type.is_vector:
                    raise formula_error(self._no_components())
                if not set(name) <= set(letters[: self.type.size]):
                    raise formula_error(f"a {self.type} has no .{name}")
                return Value(build.pick(self.node, [letters.index(each) for each in name]))
        raise AttributeError(f"a symbolic value has no attribute {name!r}")

    def __setattr__(self, name: str, value: object) -> None:
        if name != "node":
            if not set(name) <= set("xyzwrgba"):
                raise AttributeError(f"cannot set .{name}, which is no component of a {self.type}")
            self[name] = value
        _set_node(self, value)

    def __setitem__(self, index: object, value: object) -> NoReturn:
        raise formula_error(
            f"a component cannot be assigned {why_not_rewritten()}. "
            "Build a new value: sk.vec3(p.x, 0, p.z)"
        )

    def _no_components(self) -> str:
        advice = f". Annotate the argument, as in `{self.node.name}: sk.Vec3`"
        return f"a {self.type} has no components" + (advice if self.node.op is VARIABLE else "")

    def __bool__(self) -> bool:
        raise formula_error(
            f"Python cannot branch on a symbolic value {why_not_rewritten()}. Write "
            "sk.where(condition, a, b) for `if`, & | ~ for `and`, `or`, `not`, sk.loop for `while`"
        )

    def __float__(self) -> float:
        ask_for_rewriting()
        raise formula_error(
            "a symbolic value is not a Python number. Write sk.sin(x) for math.sin(x), and so on"
        )

    def __index__(self) -> int:
        raise formula_error(
            "a symbolic value is not a Python integer. Write sk.Table(rows)[i] for rows[i], "
            f"sk.to_int(x) for int(x), and sk.loop for range(n) {why_not_rewritten()}"
        )

    def __round__(self, digits: int | None = None) -> "Value":
        scale = 10.0 ** (digits or 0)
        return Value(build.apply(Op.ROUND, self * scale)) / scale

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NoReturn:
        raise formula_error(
            "NumPy cannot hold a symbolic value. Write sk.vec3(x, y, z) for np.array([x, y, z]), "
            "sk.length(v) for np.linalg.norm(v), and so on"
        )

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *operands: Operand, **keywords: object
    ) -> "Value":
        if ufunc in _REFLECTED and method == "__call__" and operands[-1] is self:
            return _REFLECTED[ufunc](self, operands[0])
        name = ufunc.__name__
        ours = name.replace("arc", "a").replace("absolute", "abs").replace("power", "pow")
        raise formula_error(f"NumPy cannot work on a symbolic value. Write sk.{ours} for np.{name}")

    def __format__(self, spec: str) -> str:
        if spec:
            raise formula_error(
                "a symbolic value has no digits to format, as a body runs before there are "
                "numbers. To see them write sk.debug(formula, *arguments)"
            )
        return repr(self)

    def __repr__(self) -> str:
        return f"<symbolic {self.type}>"


# NumPy turns `array + value` into a call of the ufunc, which it hands to the value.
_REFLECTED: dict[np.ufunc, _Operator] = {
    np.add: Value.__radd__,
    np.subtract: Value.__rsub__,
    np.multiply: Value.__rmul__,
    np.divide: Value.__rtruediv__,
    np.power: Value.__rpow__,
    np.floor_divide: Value.__rfloordiv__,
    np.remainder: Value.__rmod__,
    np.matmul: Value.__rmatmul__,
    np.less: Value.__gt__,
    np.less_equal: Value.__ge__,
    np.greater: Value.__lt__,
    np.greater_equal: Value.__le__,
    np.equal: Value.__eq__,
    np.not_equal: Value.__ne__,
    np.bitwise_and: Value.__rand__,
    np.bitwise_or: lambda value, other: value | other,
    np.bitwise_xor: Value.__rxor__,
    np.left_shift: Value.__rlshift__,
    np.right_shift: Value.__rrshift__,
}


def _chosen(span: range, index: Any) -> range:
    """The positions in `span` that an integer or a slice selects."""
    return span[index] if isinstance(index, slice) else range(span[index], span[index] + 1)


def _one_of(options: list[Value], index: Value) -> Value:
    """The option at a symbolic index, which may be negative. Past either end it is the nearest."""
    number, result = Value(build.as_index(index, "an index")), options[0]
    if not (number.node.op is VARIABLE and number.node.trip_count):
        number = Value(build.select(number < 0, number + len(options), number))
    for k, option in enumerate(options[1:], 1):
        result = Value(build.select(number >= k, option, result))
    return result


def raw(op: Op, *operands: Operand) -> Value:
    """Applies an elementwise operation with no guard for its edge cases. See `operations.py`."""
    return Value(build.apply(op, *operands))


def as_value(thing: Operand) -> Value:
    """A number, a vector or a symbolic value, as a symbolic value."""
    return Value(build.as_node(thing))


def is_symbolic(thing: object) -> bool:
    """Whether `thing` is a symbolic value, or a tuple or list of up to four that holds one."""
    if isinstance(thing, tuple | list):
        return len(thing) <= 4 and any(map(is_symbolic, thing))
    return isinstance(thing, NodeRef)
