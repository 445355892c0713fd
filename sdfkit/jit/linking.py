"""`FunctionLibrary`: optimizes a kernel's functions from the bottom up, and links them as one.

A helper is optimized before it is inlined, and then again with each caller. A subroutine is
optimized only once, along with the whole kernel. Only the whole gets machine code.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core import cgutils
from numba.core.codegen import JITCodeLibrary

from .lock import cancellation_point


class FunctionLibrary(JITCodeLibrary):  # type: ignore[misc]
    """What Numba lowers one function into, in place of its own kind of library."""

    def __init__(self, codegen: Any, name: str, is_inlined: bool) -> None:
        super().__init__(codegen, name)
        self._is_inlined = is_inlined
        self._subroutines: dict[FunctionLibrary, None] = {}  # all that it reaches, in order

    def add_ir_module(self, module: Any) -> None:
        if not self._is_inlined:
            [function] = (each for each in module.functions if not each.is_declaration)
            function.attributes.add("noinline")
        self._module = llvm.parse_assembly(cgutils.normalize_ir_text(str(module)))

    def finalize(self) -> None:
        module = self._module
        for function in module.functions:
            if not function.is_declaration:
                passes = self.codegen._pass_builder()
                passes.getFunctionPassManager().run(function, passes)
        for called in dict.fromkeys(self._linking_libraries):
            if not isinstance(called, FunctionLibrary):
                module.link_in(called._get_module_for_linking(), preserve=True)
                continue
            self._subroutines |= called._subroutines
            if called._is_inlined:
                module.link_in(called._module, preserve=True)
            else:
                self._subroutines[called] = None
        if self._is_inlined:
            self._optimize(module)
            _set_linkage(module, "linkonce_odr")  # since two callers may both bring a copy
        self._finalized = True

    def link_kernel(self, module: Any) -> None:
        """Adds this function and all that it needs to its entry point's module, and optimizes."""
        for each in (self, *self._subroutines):
            module.link_in(each._module, preserve=True)
        _set_linkage(module, "internal")
        module.get_function("entry").linkage = "external"
        cancellation_point()
        self._optimize(module)

    def _optimize(self, module: Any) -> None:
        """Numba's two rounds: one that inlines, and a full one."""
        for options in ({"cost": "cheap", "opt": 0, "loop_vectorize": False}, {}):
            manager, passes = self.codegen._module_pass_manager(**options)
            manager.run(module, passes)


def symbols_of(module: Any) -> list[Any]:
    return [*module.functions, *module.global_variables]


def _set_linkage(module: Any, linkage: str) -> None:
    for each in symbols_of(module):
        if not each.is_declaration and each.linkage != llvm.Linkage.internal:
            each.linkage = linkage
