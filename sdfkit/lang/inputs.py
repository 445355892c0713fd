"""Values that reach a formula from outside when it runs: Params, tables and textures."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..support.colors import parse_color
from ..support.memo import Latest
from ..support.pyglm import as_array
from .graph import ExprNode, Routine
from .opcodes import INPUT
from .scope import untraced
from .types import DOUBLE, FLOAT, ScalarKind, Type
from .value import Value

MAX_TABLE_ROWS = 2**24  # float32 holds every row number up to here exactly

_TABLES_OF_A_LARGE_SHAPE = (
    "a formula calls a shape of many parts, whose tables Python builds for each value. "
    "Export the shape itself, or draw it as a layer"
)

Params = Mapping[str, Any]  # what a caller passes as `params=`: values by Param name
Settings = Mapping[str, NDArray[Any]]  # the same values, once `check_settings` has made them arrays

TextureWrap = Literal["repeat", "clamp", "mirror"]
TextureFilter = Literal["linear", "nearest"]


class Input:
    """The payload of an INPUT node: a Param, or a table if its type has rows.

    An input is to a formula what a uniform is to a shader: its value can change without a
    recompile.
    """

    # How the window presents a Param. See `Param`.
    min: ArrayLike | None = None
    max: ArrayLike | None = None
    is_color = wheel = False
    drag: bool | None = None

    is_from_viewer = False  # it is `resolution` or `mouse`, and not a user's Param of that name
    is_heavy = False  # it is so large, or read in such long loops, that formulas need native code

    def __init__(self, name: str, type: Type, default: NDArray[Any]) -> None:
        self.name, self.type, self.default = name, type, default
        default.flags.writeable = False

    def read(self) -> Value:
        """A symbolic value that reads this input."""
        return Value(ExprNode(INPUT, self.type, payload=self))

    @property
    def params(self) -> Iterable["Input"]:
        """The Params that this input's value depends on. A Param depends on itself."""
        return () if self.type.rows else (self,)

    def value(self, settings: Settings, elements: int = 0) -> NDArray[Any]:
        """The input's value under `settings`.

        `elements` estimates how many evaluations are about to read it, so that an acceleration
        structure can grow in step with the work.
        """
        return self.default if self.type.rows else settings.get(self.name, self.default)

    @property
    def is_control(self) -> bool:
        """Whether this Param is the user's to set, unlike the time, the resolution or the mouse."""
        return self.name != "time" and not self.is_from_viewer

    @property
    def slider_range(self) -> tuple[float, float]:
        """The Param's `min` and `max`. A missing one is chosen to leave the default well inside."""
        if self.is_color or self.type.kind == "bool":
            return 0.0, 1.0
        extent = 2 * float(abs(self.default).max()) or 1.0
        is_signed = bool(self.type.shape) or self.default.min() < 0
        low = (-extent if is_signed else 0.0) if self.min is None else float(np.min(self.min))
        high = max(extent, low + extent) if self.max is None else float(np.max(self.max))
        return (min(low, high - extent) if self.min is None else low), high

    def check(self, value: ArrayLike) -> NDArray[Any]:
        """Validates a new value for this Param, and returns it as an array of the Param's type."""
        if isinstance(value, float) and self.type == FLOAT and math.isfinite(value):
            return np.array(value)  # an optimizer sets many of these for each call
        if isinstance(value, str) and self.type.shape == (3,):
            return parse_color(value, f"Param {self.name!r}")
        array = as_array(value, f"Param {self.name!r}")
        fits = array.dtype.kind in "biuf" and array.shape in ((), self.type.shape)
        if not fits or not np.isfinite(array).all():
            raise ValueError(f"Param {self.name!r} takes a finite {self.type}, got {value!r}")
        return np.full(self.type.shape, array, self.type.dtype(DOUBLE))


class SuppliedInput(Input):
    """An input that the library itself puts into the settings, under the input's name."""

    def __init__(self, name: str, type: Type) -> None:
        self.name, self.type = name, type

    @property
    def params(self) -> Iterable[Input]:
        return ()

    def value(self, settings: Settings, elements: int = 0) -> NDArray[Any]:
        return settings[self.name]


class DerivedInput(Input):
    """An input that Python computes from Params: on first use, and whenever they change.

    `written` gives what an exported shader computes instead, or else the reason that it cannot.
    """

    def __init__(
        self,
        name: str,
        type: Type,
        compute: Callable[[Settings], Any],
        params: Iterable[Input],
        written: Callable[[], Any] | str = _TABLES_OF_A_LARGE_SHAPE,
    ) -> None:
        self.name, self.type, self._compute, self._params = name, type, compute, tuple(params)
        self._written = written
        self._latest: Latest[Any] = Latest()

    @property
    def default(self) -> NDArray[Any]:  # type: ignore[override]
        return self.value({})

    @property
    def params(self) -> Iterable[Input]:
        return self._params

    def value(self, settings: Settings, elements: int = 0) -> NDArray[Any]:
        return self.computed(settings)

    def expression(self) -> Any:
        """Its value as an expression in its Params. An error names them if there is none."""
        with untraced():
            written = self._written if isinstance(self._written, str) else self._written()
        if isinstance(written, str):
            names = ", ".join(repr(each.name) for each in self._params)
            noun = "Param" if len(self._params) == 1 else "Params"
            raise ValueError(f"a shader cannot follow the {noun} {names}: {written}")
        return written

    def computed(self, settings: Settings) -> Any:
        """The result of `compute`, which runs again only if one of its Params has changed."""
        return self._latest.get(fingerprint(self._params, settings), lambda: self._run(settings))

    def _run(self, settings: Settings) -> Any:
        own = {each.name: settings[each.name] for each in self._params if each.name in settings}
        with untraced():
            return self._compute(own)


class TextureInput(Input, ABC):
    """The payload of a SAMPLE node, which a shader declares as a sampler.

    `default` has the shape (height, width, 4), with the bottom row first, and is uint8 or float.
    Alpha is straight, and a lookup gives the stored numbers, with no decoding of sRGB. A "linear"
    filter is trilinear, and a "nearest" one has no mipmaps.
    """

    wrap: TextureWrap
    filter: TextureFilter
    size: tuple[int, int]  # the width and the height, in texels

    @abstractmethod
    def lookup(self, args: Sequence[ExprNode]) -> Routine:
        """What a SAMPLE node with these arguments computes, as reads of tables."""


def fingerprint(params: Iterable[Input], settings: Settings) -> list[Any]:
    """A cache key that is equal for two settings only if they give `params` the same values."""
    return [each.value(settings).tolist() for each in params]


class Param(Value):
    """A named number, vector, colour or flag that can change without a recompile.

    It is usable wherever a number or vector is. Whatever evaluates or draws takes new values in
    `params={name: value}`. `min` and `max` only set a slider's range. In the window, a number with
    `wheel=True` follows the mouse wheel, and a point with `drag=True` has a handle. A 2D point has
    a handle unless `drag=False`.
    """

    __slots__ = ()

    def __init__(
        self,
        name: str,
        default: ArrayLike | str,
        *,
        min: ArrayLike | None = None,
        max: ArrayLike | None = None,
        drag: bool | None = None,
        wheel: bool = False,
    ) -> None:
        if not isinstance(name, str) or not name:
            raise ValueError(f"a Param's name must be a string that is not empty, got {name!r}")
        is_color = isinstance(default, str)
        array = parse_color(default, f"Param {name!r}") if is_color else as_array(default).copy()
        if array.shape not in ((), (2,), (3,), (4,), (2, 2), (3, 3), (4, 4)):
            raise ValueError(f"Param {name!r} must be a number, a vector of 2 to 4, or a colour")
        if min is not None and max is not None and np.any(np.greater(min, max)):
            raise ValueError(f"Param {name!r} has min {min!s} above max {max!s}")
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
        kinds: dict[str, ScalarKind] = {"int32": "int", "uint32": "uint"}
        array = as_array(rows, "a Table")
        if array.ndim == 0 or array.shape[1:] not in ((), (2,), (3,), (4,)):
            raise ValueError(f"rows must have shape (n,) or (n, 2 to 4), got {array.shape}")
        if not 0 < len(array) <= MAX_TABLE_ROWS:
            raise ValueError(f"a table has 1 to {MAX_TABLE_ROWS:,} rows, got {len(array):,}")
        type = Type(kinds.get(array.dtype.name, "float"), array.shape[1:], len(array))
        data = np.array(array, type.dtype(DOUBLE), order="C")
        super().__init__(Input("table", type, data).read().node)


time = Param("time", 0.0)
"""Seconds since the start. Whatever evaluates or draws takes `time=`."""

resolution = Param("resolution", (960, 540), drag=False)
"""The width and the height of the picture, in pixels."""

mouse = Param("mouse", (0, 0), drag=False)
"""The point under the cursor, in the units of a pixel formula's argument."""

resolution.node.input.is_from_viewer = mouse.node.input.is_from_viewer = True


def params_by_name(inputs: Iterable[Input]) -> dict[str, Input]:
    """The Params that `inputs` depend on.

    Two with one name count as one Param, so their defaults must agree.
    """
    found: dict[str, Input] = {}
    for each in (param for source in inputs for param in source.params):
        first = found.setdefault(each.name, each)
        if first is not each and not np.array_equal(first.default, each.default):
            raise ValueError(
                f"two Params are named {each.name!r}, with the defaults {first.default} and "
                f"{each.default}. Share one, or rename the other"
            )
    return found


def check_settings(
    known: Mapping[str, Input], params: Params | None, seconds: ArrayLike | None
) -> Settings:
    """Validates the `params=` and `time=` that a caller gave. An unknown name is an error."""
    given = dict(params or {}) if seconds is None else {"time": seconds, **(params or {})}
    for name, value in given.items():
        spec = known.get(name, time.node.input if name == "time" else None)
        if spec is None:
            names = ", ".join(map(repr, sorted(known))) or "none"
            raise ValueError(f"params: there is no Param named {name!r}. There are: {names}")
        given[name] = spec.check(value)
    return given
