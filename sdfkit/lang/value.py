"""The symbolic value that a formula's body computes with."""

from collections.abc import Callable, Iterator
from typing import Any

from . import build
from .errors import formula_error
from .graph import ExprNode, Symbol
from .opcodes import VARIABLE, Op
from .scope import find_frame
from .types import Type

_SWIZZLES = ("xyzw", "rgba")

# NumPy hands `array + value` to the value, under the name of the ufunc.
_REFLECTED = {
    "add": "radd", "subtract": "rsub", "multiply": "rmul", "divide": "rtruediv", "power": "rpow",
    "floor_divide": "rfloordiv", "remainder": "rmod", "matmul": "rmatmul", "less": "gt",
    "less_equal": "ge", "greater": "lt", "greater_equal": "le", "equal": "eq", "not_equal": "ne",
    "bitwise_and": "rand", "bitwise_or": "ror", "bitwise_xor": "rxor",
    "left_shift": "rlshift", "right_shift": "rrshift",
}  # fmt: skip

_Operator = Callable[["Value", Any], "Value"]


def _operators(combine: Callable[[Any, Any], ExprNode]) -> tuple[_Operator, _Operator]:
    """A binary operator, and the same with its sides swapped."""
    return (lambda a, b: Value(combine(a, b))), (lambda a, b: Value(combine(b, a)))


def _raw(op: Op) -> tuple[_Operator, _Operator]:
    return _operators(lambda a, b: build.apply(op, a, b))


def _guarded(name: str) -> tuple[_Operator, _Operator]:
    def combine(a: Any, b: Any) -> ExprNode:
        from . import guarded  # those are formulas, which in turn need Value

        return build.as_node(getattr(guarded, name)(a, b))

    return _operators(combine)


class Value(Symbol):
    """A scalar, vector, matrix or table whose numbers are not known until the formula runs."""

    __slots__ = ()

    def __init__(self, node: ExprNode) -> None:
        self.node = node
        find_frame()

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
    __floordiv__, __rfloordiv__ = _guarded("floor_divide")
    __mod__, __rmod__ = _guarded("remainder")
    __pow__, __rpow__ = _guarded("power")
    __lshift__, __rlshift__ = _guarded("shift_left")
    __rshift__, __rrshift__ = _guarded("shift_right")
    __lt__ = _raw(Op.LESS)[0]
    __le__ = _raw(Op.LESS_EQUAL)[0]
    __gt__ = _raw(Op.GREATER)[0]
    __ge__ = _raw(Op.GREATER_EQUAL)[0]
    __hash__ = Symbol.__hash__

    def __eq__(self, other: object) -> "Value":  # type: ignore[override]
        return Value(build.apply(Op.EQUAL, self, other))

    def __ne__(self, other: object) -> "Value":  # type: ignore[override]
        return Value(build.apply(Op.NOT_EQUAL, self, other))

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

    def __getitem__(self, index: Any) -> "Value":
        """A component or slice of a vector, a row of a table, or `m[row, column]` of a matrix."""
        if self.type.rows:
            from_end = isinstance(index, int) and index < 0
            return Value(build.read(self.node, index + len(self) if from_end else index))
        span = range(len(self))
        if self.type.is_matrix:
            row, column = index if isinstance(index, tuple) else (index, slice(None))
            chosen = [r * len(span) + c for r in _chosen(span, row) for c in _chosen(span, column)]
            if isinstance(row, slice) and isinstance(column, slice):
                raise formula_error("take one row or one column of a matrix at a time")
            return Value(build.pick(self.node, chosen))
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

    def __setitem__(self, index: Any, value: Any) -> None:
        raise formula_error("values cannot be changed. Build a new one: sk.vec3(p.x, 0, p.z)")

    def _no_components(self) -> str:
        advice = f". Annotate the argument, as in `{self.node.name}: sk.Vec3`"
        return f"a {self.type} has no components" + (advice if self.node.op is VARIABLE else "")

    def __bool__(self) -> bool:
        raise formula_error(
            "Python cannot branch on a symbolic value. Write sk.where(condition, a, b) for `if`, "
            "& | ~ for `and`, `or`, `not`, sk.min and sk.max for min and max, sk.loop for `while`"
        )

    def __float__(self) -> float:
        raise formula_error(
            "a symbolic value is not a Python number. Write sk.sin(x) for math.sin(x), and so on"
        )

    def __index__(self) -> int:
        raise formula_error(
            "a symbolic value is not a Python integer. Write sk.loop for range(n), "
            "sk.to_int(x) for int(x), and sk.Table(rows)[i] for rows[i]"
        )

    def __round__(self, digits: int | None = None) -> "Value":
        scale = 10.0 ** (digits or 0)
        return Value(build.apply(Op.ROUND, self * scale)) / scale

    def __array__(self, *args: Any, **keywords: Any) -> Any:
        raise formula_error(
            "NumPy cannot hold a symbolic value. Write sk.vec3(x, y, z) for np.array([x, y, z]), "
            "sk.length(v) for np.linalg.norm(v), and so on"
        )

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any, **keywords: Any) -> Any:
        name = ufunc.__name__
        if name in _REFLECTED and method == "__call__" and operands[-1] is self:
            return getattr(self, f"__{_REFLECTED[name]}__")(operands[0])
        ours = name.replace("arc", "a").replace("absolute", "abs").replace("power", "pow")
        raise formula_error(f"NumPy cannot work on a symbolic value. Write sk.{ours} for np.{name}")

    def __repr__(self) -> str:
        return f"<symbolic {self.type}>"


def _chosen(span: range, index: Any) -> range:
    return span[index] if isinstance(index, slice) else range(span[index], span[index] + 1)


def raw(op: Op, *operands: Any) -> Value:
    """One of the unguarded elementwise operations."""
    return Value(build.apply(op, *operands))


def as_value(thing: Any) -> Value:
    return Value(build.as_node(thing))


def is_symbolic(thing: Any) -> bool:
    """Whether it is a symbolic value, or a short tuple or list that holds one."""
    if isinstance(thing, tuple | list):
        return len(thing) <= 4 and any(map(is_symbolic, thing))
    return isinstance(thing, Symbol)
