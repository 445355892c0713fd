"""Compiles LLVM IR to machine code, and frees that code when it is no longer used."""

import weakref
from functools import cache
from typing import Any, NamedTuple

from .lock import cancellation_point, compiler_lock

with compiler_lock():
    import llvmlite.binding as llvm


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
        features = llvm.get_host_cpu_features().flatten()
        return Target(llvm.get_process_triple(), llvm.get_host_cpu_name(), features)


# Each library's LLVM objects, in the order of their making. They are held here because the garbage
# collector finalizes a cycle in any order, and a module freed after its context is a segfault.
_llvm_objects: dict["weakref.ref[Library]", list[Any]] = {}
_dropped: list["weakref.ref[Library]"] = []


class Library:
    """The machine code of one module. It is freed by the first compile after this object dies.

    No optimizer runs, only the code generator: the graph is already folded, shared and vectorized.
    """

    def __init__(self, ir: str, target: Target) -> None:
        self._addresses: dict[str, int] = {}
        with compiler_lock():
            _free_dropped()
            # The callback is not Python code, in which Ctrl-C could be raised and then ignored.
            owned = _llvm_objects[weakref.ref(self, _dropped.append)] = []
            owned.append(context := llvm.create_context())  # the global one never frees a constant
            owned.append(module := llvm.parse_assembly(ir, context))
            module.triple = target.triple
            owned.append(machine := target.machine())
            owned.append(engine := llvm.create_mcjit_compiler(module, machine))
            cancellation_point()
            engine.finalize_object()
            self._engine = engine

    def address(self, name: str) -> int:
        """The address of a function, valid for as long as this object lives."""
        if name not in self._addresses:
            with compiler_lock():
                self._addresses[name] = int(self._engine.get_function_address(name))
        return self._addresses[name]


def _free_dropped() -> None:
    while _dropped:
        for each in reversed(_llvm_objects.pop(_dropped.pop())):
            each.close()
