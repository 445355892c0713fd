"""Numba's compiler, cut down to what kernels need.

Left to itself, Numba generates machine code for each helper, and compiles one anew for each
constant argument. It also runs passes for array expressions and closures, which kernels lack.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba import types
from numba.core import typed_passes, untyped_passes
from numba.core.compiler import CompilerBase
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.registry import CPUDispatcher

from .linking import FunctionLibrary

_OPTIONS = {
    "nopython": True,
    "_nrt": False,  # so Numba counts no references, which would cost more than most helpers do
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}


class KernelDispatcher(CPUDispatcher):  # type: ignore[misc]
    """Lowers a kernel, a subroutine or a helper, once for each list of argument types."""

    def __init__(self, function: Callable[..., Any], is_inlined: bool) -> None:
        super().__init__(function, {}, {**_OPTIONS, "forceinline": is_inlined}, _KernelCompiler)

    def add_overload(self, lowered: Any) -> None:
        """Numba would also enter it in the table for calls from Python."""
        self.overloads[tuple(lowered.signature.args)] = lowered

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """A constant argument counts as any number. LLVM folds it after inlining."""
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


@register_pass(mutates_CFG=True, analysis_only=False)
class _InferTypes(typed_passes.NopythonTypeInference):  # type: ignore[misc]
    """Numba's own pass would not let a helper return a slice, though kernels own no memory."""

    _name = "sdfkit_infer_types"

    def run_pass(self, state: Any) -> bool:
        contexts, signature = (state.typingctx, state.targetctx), (state.args, state.return_type)
        found = typed_passes.type_inference_stage(
            *contexts, state.func_ir, *signature, state.locals
        )
        state.typemap, state.return_type, state.calltypes, _ = found
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class _LowerToIR(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "sdfkit_lower_to_ir"

    def run_pass(self, state: Any) -> bool:
        name, is_inlined = state.func_id.func_qualname, state.flags.forceinline
        state.library = FunctionLibrary(state.targetctx.codegen(), name, is_inlined)
        state.flags.no_compile = True
        super().run_pass(state)
        state.library.finalize()
        # Callers look a function up by its entry point, which may be any object.
        state.cr = state.cr._replace(cfunc=object())
        state.targetctx.insert_user_function(state.cr.cfunc, state.cr.fndesc, [state.library])
        return True


_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    _InferTypes,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    _LowerToIR,
    typed_passes.NoPythonBackend,
)


class _KernelCompiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        manager = PassManager("kernel")
        for each in _PASSES:
            manager.add_pass(each)
        manager.finalize()
        return [manager]


_resolved_calls: dict[Any, tuple[Any, Any]] = {}  # each one's signature, and its implementation


@contextmanager
def calls_resolved_once() -> Iterator[None]:
    """Has Numba remember the signature of each operator and function, for given argument types.

    Otherwise it tries dozens of templates for every `+` and every index, in each round of type
    inference and again in lowering. The caller holds Numba's lock, so no other code is affected.
    """
    function_type: Any = types.BaseFunction
    resolve = function_type.get_call_type

    def remembered(function: Any, context: Any, args: Any, kws: Any) -> Any:
        call = function, tuple(args), tuple(kws.items())
        if call not in _resolved_calls:
            signature = resolve(function, context, args, kws)
            _resolved_calls[call] = signature, function.get_impl_key(signature)
        signature, implementation = _resolved_calls[call]
        function._impl_keys[signature.args] = implementation  # where lowering will look for it
        return signature

    function_type.get_call_type = remembered
    try:
        yield
    finally:
        function_type.get_call_type = resolve
