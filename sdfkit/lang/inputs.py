"""Values that reach a formula from outside when it runs: Params, the time, and tables."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..support.colors import parse_color
from .graph import ExprNode
from .opcodes import INPUT
from .scope import untraced
from .types import DOUBLE, Kind, Type
from .value import Value

MAX_TABLE_ROWS = 2**24

Params = Mapping[str, Any]
Settings = Mapping[str, NDArray[Any]]  # Params that have been checked


class Input:
    """What an INPUT node stands for: a Param, or a table if its type has rows."""

    min: Any = None
    max: Any = None
    is_color = wheel = False
    drag: bool | None = None
    is_heavy = False  # loops over it may be far too long for Python

    def __init__(self, name: str, type: Type, default: NDArray[Any]) -> None:
        self.name, self.type, self.default = name, type, default
        default.flags.writeable = False

    def read(self) -> Value:
        """Its symbolic value."""
        return Value(ExprNode(INPUT, self.type, payload=self))

    @property
    def params(self) -> Iterable["Input"]:
        """The Params that decide its value."""
        return () if self.type.rows else (self,)

    def value(self, settings: Settings, elements: int = 0) -> NDArray[Any]:
        """`elements` says how much work it is about to serve."""
        return self.default if self.type.rows else settings.get(self.name, self.default)

    @property
    def slider_range(self) -> tuple[float, float]:
        """Where the Param gives none, one that has its default well inside."""
        if self.is_color or self.type.kind == "bool":
            return 0.0, 1.0
        reach = 2 * float(abs(self.default).max()) or 1.0
        is_signed = bool(self.type.shape) or self.default.min() < 0
        low = (-reach if is_signed else 0.0) if self.min is None else float(np.min(self.min))
        high = max(reach, low + reach) if self.max is None else float(np.max(self.max))
        return (min(low, high - reach) if self.min is None else low), high

    def check(self, value: Any) -> NDArray[Any]:
        """A new value for this Param, as an array."""
        if isinstance(value, str) and self.type.shape == (3,):
            return parse_color(value, f"Param {self.name!r}")
        array = np.asarray(value)
        fits = array.dtype.kind in "biuf" and array.shape in ((), self.type.shape)
        if not fits or not np.isfinite(array).all():
            raise ValueError(f"Param {self.name!r} takes a finite {self.type}, got {value!r}")
        return np.full(self.type.shape, array, self.type.dtype(DOUBLE))


class Derived(Input):
    """An input that Python computes from Params when it is needed, and again when they change."""

    def __init__(
        self, name: str, type: Type, compute: Callable[[Settings], Any], params: Iterable[Input]
    ) -> None:
        self.name, self.type, self._compute, self._params = name, type, compute, tuple(params)
        self._latest: tuple[Any, Any] = None, None

    @property
    def default(self) -> NDArray[Any]:  # type: ignore[override]
        return self.value({})

    @property
    def params(self) -> Iterable[Input]:
        return self._params

    def value(self, settings: Settings, elements: int = 0) -> NDArray[Any]:
        return self.computed(settings)

    def computed(self, settings: Settings) -> Any:
        key, latest = fingerprint(self._params, settings), self._latest
        if key != latest[0]:
            own = {each.name: settings[each.name] for each in self._params if each.name in settings}
            with untraced():
                latest = self._latest = key, self._compute(own)
        return latest[1]


def fingerprint(params: Iterable[Input], settings: Settings) -> list[Any]:
    """Equal for two settings just if they give these Params the same values."""
    return [each.value(settings).tolist() for each in params]


class Param(Value):
    """A named number, vector, colour or flag that can change without a recompile.

    It is usable wherever a number or vector is. Whatever evaluates or draws takes
    `params={name: value}`. `min` and `max` only set a slider's range. In the window, a
    `wheel` number follows the mouse wheel, and a `drag` point has a handle; a 2D one has by
    default.
    """

    __slots__ = ()

    def __init__(
        self,
        name: str,
        default: Any,
        *,
        min: Any = None,
        max: Any = None,
        drag: bool | None = None,
        wheel: bool = False,
    ) -> None:
        if not isinstance(name, str) or not name:
            raise ValueError(f"a Param's name must be a string that is not empty, got {name!r}")
        is_color = isinstance(default, str)
        array = parse_color(default, f"Param {name!r}") if is_color else np.array(default)
        if array.shape not in ((), (2,), (3,), (4,), (2, 2), (3, 3), (4, 4)):
            raise ValueError(f"Param {name!r} must be a number, a vector of 2 to 4, or a colour")
        if min is not None and max is not None and np.any(np.greater(min, max)):
            raise ValueError(f"Param {name!r} has min {min} above max {max}")
        type = Type("bool" if array.dtype == bool and not array.ndim else "float", array.shape)
        spec = Input(name, type, Input(name, type, array).check(array.tolist()))
        spec.min, spec.max, spec.is_color = min, max, is_color
        if (wheel and type != Type("float")) or (drag and type.shape not in ((2,), (3,))):
            raise ValueError(
                f"Param {name!r}: wheel is for a number, and drag for a 2D or 3D point"
            )
        spec.drag, spec.wheel = drag, wheel
        super().__init__(spec.read().node)

    @property
    def name(self) -> str:
        return str(self.node.input.name)

    @property
    def default(self) -> Any:
        return self.node.input.default.tolist()

    def __repr__(self) -> str:
        return f"Param({self.name!r}, {self.default!r})"


class Table(Value):
    """Rows of numbers or vectors that a formula can index with a symbolic integer.

    An index past either end gives the nearest row. int32 and uint32 arrays stay integers, and
    all else becomes float. The rows are copied.
    """

    __slots__ = ()

    def __init__(self, rows: ArrayLike) -> None:
        kinds: dict[str, Kind] = {"int32": "int", "uint32": "uint"}
        array = np.asarray(rows)
        if array.ndim == 0 or array.shape[1:] not in ((), (2,), (3,), (4,)):
            raise ValueError(f"rows must have shape (n,) or (n, 2 to 4), got {array.shape}")
        if not 0 < len(array) <= MAX_TABLE_ROWS:
            raise ValueError(f"a table has 1 to {MAX_TABLE_ROWS:,} rows, got {len(array):,}")
        type = Type(kinds.get(array.dtype.name, "float"), array.shape[1:], len(array))
        data = np.array(array, type.dtype(DOUBLE), order="C")
        super().__init__(Input("table", type, data).read().node)


time = Param("time", 0.0)
"""Seconds since the start. Whatever evaluates or draws takes `time=`."""


def params_by_name(inputs: Iterable[Input]) -> dict[str, Input]:
    """The Params among `inputs`. Two of one name are one Param, so they must agree."""
    found: dict[str, Input] = {}
    for each in (param for source in inputs for param in source.params):
        first = found.setdefault(each.name, each)
        if first is not each and not np.array_equal(first.default, each.default):
            raise ValueError(
                f"two Params are named {each.name!r}, with the defaults {first.default} and "
                f"{each.default}. Share one, or rename the other"
            )
    return found


def check_settings(known: Mapping[str, Input], params: Params | None, seconds: Any) -> Settings:
    """The values that a caller gave for Params and the time. An unknown name is an error."""
    given = dict(params or {}) if seconds is None else {"time": seconds, **(params or {})}
    for name, value in given.items():
        spec = known.get(name, time.node.input if name == "time" else None)
        if spec is None:
            names = ", ".join(map(repr, sorted(known))) or "none"
            raise ValueError(f"params: there is no Param named {name!r}. There are: {names}")
        given[name] = spec.check(value)
    return given
