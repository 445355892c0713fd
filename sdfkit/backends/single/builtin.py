"""Makes the built-in functions through which Python calls the marshaller."""

import ctypes
import hashlib
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ...jit.compilation import compilation
from ...jit.llvm import Library
from ...lang.errors import raise_endless_loop
from ...lang.function import Parameter
from ...lang.types import DOUBLE
from ..native.closure import Closure, address_of
from ..program import Program, cast_input
from .descriptors import CallHeader, Descriptor, describe_form, describe_signature
from .marshaller import write_marshaller
from .one_lane import write_one_lane
from .route import ArgumentRule, CallingForm, Route, fits_marshaller
from .runtime import inherit_vectorcall, symbol_table

_CALLING_CONVENTION = 0x82  # METH_FASTCALL | METH_KEYWORDS
_NAME = np.frombuffer(b"short_route\0", np.uint8)


class _CodeRequest:
    """Code that is compiled in the background, from the moment that this is made."""

    def __init__(self, ir: str) -> None:
        self._ir, self._compilation = ir, compilation(hashlib.sha256(ir.encode()).digest())
        self.library()

    def library(self, *, wait: bool = False) -> Library | None:
        if wait:
            return self._compilation.wait(lambda: self._ir)
        if self._compilation.library is None:
            self._compilation.start(lambda: self._ir)  # a forked child has to ask again
        return self._compilation.library


@cache
def _marshaller() -> _CodeRequest | None:
    return None if symbol_table() is None else _CodeRequest(write_marshaller())


def is_ready(*, wait: bool = False) -> bool:
    """Whether the marshaller is compiled. The first call starts that, if it can run here."""
    marshaller = _marshaller()
    return bool(marshaller and marshaller.library(wait=wait))


class _Entry:
    """The entry point of the marshaller, which must be ready, as a `PyMethodDef`."""

    def __init__(self) -> None:
        marshaller, symbols = _marshaller(), symbol_table()
        library = marshaller and marshaller.library()
        assert library and symbols is not None
        words = [address_of(_NAME), library.address("entry"), _CALLING_CONVENTION, 0]
        self._method = Descriptor([words], (_NAME, library, symbols))
        inherit_vectorcall()
        self._symbols = address_of(symbols)
        prototype = ctypes.PYFUNCTYPE(
            ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
        )
        self._new_function = prototype(("PyCFunction_NewEx", ctypes.pythonapi))

    def bind(
        self,
        form: Descriptor,
        routes: Sequence[tuple[Descriptor, Closure]],
        fallback: Callable[..., Any],
        *,
        keeps_gil: bool,
    ) -> Callable[..., Any]:
        header = CallHeader(self._symbols, id(fallback), keeps_gil, form.address, len(routes))
        words = np.array([*header, *[each.address for route in routes for each in route]], np.int64)
        # CPython reads the method's words until the function is gone, even in a collected cycle.
        owners = words, self._method.words, self._method, form, routes, fallback
        return self._new_function(self._method.address, owners, None)


_entry = cache(_Entry)


class OneLaneCode:
    """A route's native code, for the defaults of its Params."""

    def __init__(self, route: Route) -> None:
        self._program = route.program
        self._signature = describe_signature(route.program, route.rules)
        self._request = _CodeRequest(write_one_lane(route.program)) if _marshaller() else None

    def bind(self, *, wait: bool = False) -> tuple[Descriptor, Closure] | None:
        """What `bind_routes` takes, or None while the compiler is still at work."""
        library = self._request and is_ready(wait=wait) and self._request.library(wait=wait)
        symbols = symbol_table()
        if not library or symbols is None:
            return None
        inputs = [cast_input(each, each.value({}), DOUBLE) for each in self._program.inputs]
        raisers = [partial(raise_endless_loop, loop.source) for loop in self._program.watched_loops]
        parts = [symbols, *inputs, np.array([*map(id, raisers)], np.int64)]
        closure = Closure.of(parts, entry=library.address("entry"))
        return self._signature, closure.holding((library, raisers))


def bind_routes(
    form: CallingForm, routes: Sequence[tuple[Descriptor, Closure]], fallback: Callable[..., Any]
) -> Callable[..., Any]:
    return _entry().bind(describe_form(form), routes, fallback, keeps_gil=True)


class _Described(NamedTuple):
    form: Descriptor
    signature: Descriptor


_described: WeakKeyDictionary[Program, _Described] = WeakKeyDictionary()


def _refuse(*arguments: object) -> None:
    return None


def bind_single(
    program: Program, parameters: Sequence[Parameter], closure: Closure
) -> Callable[..., Any]:
    """A function that runs the closure of a double-precision kernel on one element.

    It takes one positional argument for each parameter, and releases the GIL for the call. It
    returns None unless they are plain single values of the program's own types, and also while a
    formula is being traced, and until the marshaller has been compiled.
    """
    described = _described.get(program)
    if described is None:
        if not fits_marshaller(program):
            return _refuse
        form = CallingForm(len(parameters))
        rules = [ArgumentRule(each.hint.minimum) for each in parameters]
        described = _Described(describe_form(form), describe_signature(program, rules))
        _described[program] = described

    def bind() -> Callable[..., Any]:
        routes = ((described.signature, closure),)
        return _entry().bind(described.form, routes, _refuse, keeps_gil=False)

    if is_ready():
        return bind()
    bind_once = cache(bind)
    return lambda *arguments: bind_once()(*arguments) if is_ready() else None
