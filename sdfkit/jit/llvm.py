"""Compiles LLVM IR and keeps the machine code alive."""

import os
import threading
import weakref
from functools import cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm

_compiling = threading.RLock()
if hasattr(os, "register_at_fork"):  # a child must not inherit LLVM in the middle of a compile
    os.register_at_fork(
        before=_compiling.acquire,
        after_in_parent=_compiling.release,
        after_in_child=_compiling.release,
    )


class Target(NamedTuple):
    triple: str
    cpu: str
    features: str

    @property
    def vector_bits(self) -> int:
        """The width of a register."""
        features = self.features.split(",")
        return 512 if "+avx512f" in features else 256 if "+avx" in features else 128

    def machine(self) -> Any:
        target = llvm.Target.from_triple(self.triple)
        return target.create_target_machine(self.cpu, self.features, opt=2, jit=True)


@cache
def host() -> Target:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    features = llvm.get_host_cpu_features().flatten()
    return Target(llvm.get_process_triple(), llvm.get_host_cpu_name(), features)


class Library:
    """Machine code for one module, freed with this object.

    No optimizer runs, only the code generator: the graph is already folded, shared and vectorized.
    """

    def __init__(self, ir: str, target: Target) -> None:
        with _compiling:
            context = llvm.create_context()  # the shared one would keep every constant
            module = llvm.parse_assembly(ir, context)
            module.triple = target.triple
            self._engine = llvm.create_mcjit_compiler(module, target.machine())
            self._engine.finalize_object()
        weakref.finalize(self, _free, self._engine, context).atexit = False

    def address(self, name: str) -> int:
        return int(self._engine.get_function_address(name))


def _free(engine: Any, context: Any) -> None:
    """The garbage collector could take the two in the wrong order."""
    with _compiling:
        engine.close()
        context.close()
