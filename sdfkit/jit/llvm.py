"""Compiles LLVM IR to machine code, and frees that code when it is no longer used."""

import ctypes
import sys
import weakref
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

from .lock import cancellation_point, compiler_lock

with compiler_lock():
    import llvmlite
    import llvmlite.binding as llvm

COMPILER_VERSION = llvmlite.__version__, llvm.llvm_version_info
_C_MATH = """acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor
fmod hypot log log10 log1p log2 pow round sin sinh sqrt tan tanh trunc""".split()


class Target(NamedTuple):
    """A processor to compile for, in LLVM's terms."""

    triple: str
    cpu: str
    features: str

    @property
    def vector_bits(self) -> int:
        """The width of its widest SIMD registers."""
        features = self.features.split(",")
        return 512 if "+avx512f" in features else 256 if "+avx" in features else 128

    def machine(self) -> Any:
        target = llvm.Target.from_triple(self.triple)
        return target.create_target_machine(self.cpu, self.features, opt=2, jit=True)


@cache
def host() -> Target:
    """The processor that this program runs on."""
    with compiler_lock():
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        _choose_c_math()
        features = llvm.get_host_cpu_features().flatten()
        return Target(llvm.get_process_triple(), llvm.get_host_cpu_name(), features)


def _choose_c_math() -> None:
    """Links to Python's C runtime, as Numba does once it is imported.

    On Windows, LLVM would else find the old msvcrt, which rounds otherwise. A run would then depend
    on whether its code came from the cache.
    """
    if sys.platform == "win32":
        runtime = ctypes.CDLL("ucrtbase")
        for name in (name + precision for name in _C_MATH for precision in ("", "f")):
            if function := getattr(runtime, name, None):
                llvm.add_symbol(name, ctypes.cast(function, ctypes.c_void_p).value)


def compile_ir(ir: str, target: Target) -> bytes:
    """Runs only the code generator, since the graph is already folded, shared and vectorized."""
    host()  # initializes LLVM
    with compiler_lock():  # also while the callee's locals are finalized
        return _parse_and_emit(ir, target)


def _parse_and_emit(ir: str, target: Target) -> bytes:
    # The context is a new one because the global one never frees a constant.
    with (
        llvm.create_context() as context,
        llvm.parse_assembly(ir, context) as module,
        target.machine() as machine,
    ):
        module.triple = target.triple
        cancellation_point()
        return emit_object(module, machine)


def emit_object(module: Any, machine: Any) -> bytes:
    """Object code for `Library`: a line that names the exported functions, and an object file."""
    module.verify()  # the code generator aborts the process on what this only reports
    names = [
        function.name
        for function in module.functions
        if not function.is_declaration and function.linkage == llvm.Linkage.external
    ]
    return " ".join(names).encode() + b"\n" + machine.emit_object(module)


# Each library's LLVM objects, in the order of their making. They are held here because the garbage
# collector finalizes a cycle in any order, and a module freed after its context is a segfault.
_llvm_objects: dict["weakref.ref[Library]", list[Any]] = {}
_dropped: list["weakref.ref[Library]"] = []


class MissingSymbol(LookupError):
    """Object code needs a function that the process does not have."""


class _MethodDefinition(ctypes.Structure):
    """CPython's `PyMethodDef`."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


_METH_FASTCALL = 0x80
_new_builtin = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.POINTER(_MethodDefinition), ctypes.py_object, ctypes.py_object
)(("PyCFunction_NewEx", ctypes.pythonapi))


class Library:
    """Object code that is ready to run. It is freed by the first load after this object dies."""

    def __init__(self, object_code: bytes, imports: Iterable[str] = ()) -> None:
        names, _, object_file = object_code.partition(b"\n")
        with compiler_lock():
            _free_dropped()
            # The callback is not Python code, in which Ctrl-C could be raised and then ignored.
            owned = _llvm_objects[weakref.ref(self, _dropped.append)] = []
            owned.append(context := llvm.create_context())
            owned.append(module := llvm.parse_assembly("", context))
            module.triple = host().triple
            owned.append(machine := host().machine())
            owned.append(engine := llvm.create_mcjit_compiler(module, machine))
            for name in imports:  # LLVM would abort the process
                if not llvm.address_of_symbol(name):
                    raise MissingSymbol(name)
            engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
            # A lookup also links the object. `finalize_object` would compile the empty module too.
            self._addresses: dict[str, int] = {
                name: engine.get_function_address(name) for name in names.decode().split()
            }

    def address(self, name: str) -> int:
        """The address of an exported function, valid for as long as this object lives."""
        return self._addresses[name]

    def builtin(self, name: str, first_argument: object) -> Callable[..., Any]:
        """An exported METH_FASTCALL function, for Python to call while this object lives."""
        definition = _MethodDefinition(name.encode(), self.address(name), _METH_FASTCALL)
        # CPython does not copy the definition, so it goes where a built-in keeps its module's name.
        return _new_builtin(definition, first_argument, definition)


def _free_dropped() -> None:
    while _dropped:
        for each in reversed(_llvm_objects.pop(_dropped.pop())):
            each.close()
