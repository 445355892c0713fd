"""The GL back end: a vertex shader runs the formula, and transform feedback returns the results.

Each element of the batch is one vertex, and the varying operands are its attributes.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..gl import program as gl
from ..gl.context import with_context
from ..gl.watchdog import timed_batches
from ..lang.types import BOOL, Type
from .program import Array, Kernel, Program
from .shader.module import HostedModule

if TYPE_CHECKING:
    import moderngl

_FIRST_BATCH = 1024  # a GPU runs so many side by side, in the time of one
_MAX_SLOTS = 15  # of the 16 output vectors that GL promises; one more says whether loops finished


def make_kernel(program: Program, precision: np.dtype[Any], varying: Sequence[bool]) -> Kernel:
    """Results that do not fit in one shader's outputs are spread over several shaders."""
    widest = max(type.shape[0] if type.is_matrix else 1 for type in program.result_types)
    count, step = len(program.result_types), _MAX_SLOTS // widest
    spans = [slice(start, start + step) for start in range(0, count, step)]
    kernels = [_kernel_for(program, varying, span) for span in spans]

    def kernel(operands: Sequence[Array], outputs: Sequence[Array], count: int) -> None:
        for each, span in zip(kernels, spans, strict=True):
            each(operands, outputs[span], count)

    return kernel


def _kernel_for(program: Program, varying: Sequence[bool], span: slice) -> Kernel:
    module = HostedModule()
    source = _vertex_shader(module, program, varying, span)
    types = [*program.result_types[span], BOOL]  # the last says whether every loop finished
    record = np.dtype([(f"sk_out{i}_", gl.gl_dtype(t), t.shape) for i, t in enumerate(types)])
    shader = with_context(
        lambda context: gl.GLProgram(
            context, module.uniforms, vertex_shader=source, varyings=record.names
        )
    )
    arity = len(program.routine.graph.arguments)

    def kernel(operands: Sequence[Array], outputs: Sequence[Array], count: int) -> None:
        def run(context: "moderngl.Context") -> bytes:
            attributes = [(context.buffer(np.ones(count, np.float32)), "1f4", "sk_one_")]
            for index, type in enumerate(program.operand_types[:arity]):
                name = f"sk_in{index}_"
                if not varying[index]:
                    shader.set(name, type, operands[index])
                elif shader.gl.get(name, None) is not None:
                    values = gl.as_gl(operands[index], type)
                    attributes.append(
                        (context.buffer(values), f"{type.size}{values.dtype.kind}4", name)
                    )
            shader.bind(program.inputs, operands[arity:])
            results = context.buffer(reserve=count * record.itemsize)
            target = context.simple_framebuffer((1, 1))  # nothing is drawn, but GL wants one bound
            target.use()
            points = context.vertex_array(shader.gl, attributes)
            for start, stop, _ in timed_batches(context, count, _FIRST_BATCH):
                offset = start * record.itemsize
                points.transform(results, context.POINTS, stop - start, start, buffer_offset=offset)
            return results.read()

        rows = np.frombuffer(with_context(run), record)
        if not rows[f"sk_out{len(outputs)}_"].all():
            raise gl.LoopLimitError
        for index, (output, type) in enumerate(zip(outputs, types, strict=False)):
            output[...] = gl.as_gl(rows[f"sk_out{index}_"], type).reshape(output.shape)

    return kernel


def _interface_type(type: Type) -> Type:
    """The type in which a value enters or leaves a shader. A bool travels as an int."""
    return type._replace(kind="int") if type.kind == "bool" else type


def _vertex_shader(
    module: HostedModule, program: Program, varying: Sequence[bool], span: slice
) -> str:
    routine = program.routine
    name = module.function(routine, is_root=True)
    # Apple's driver is reported to give zeros for a shader that reads no attribute.
    declarations, arguments = ["in float sk_one_;"], []
    for index, (node, varies) in enumerate(zip(routine.graph.arguments, varying, strict=False)):
        storage = "in" if varies else "uniform"
        passed = module.parameter_type(_interface_type(node.type))
        declarations.append(f"{storage} {module.dialect.typed(passed, f'sk_in{index}_')};")
        arguments.append(
            f"{node.type}(sk_in{index}_)" if node.type.kind == "bool" else f"sk_in{index}_"
        )
    results = [f"sk_result_.{field}" for field in module.record_fields(routine)] or ["sk_result_"]
    statements = [f"{module.result_name(routine)} sk_result_ = {name}({', '.join(arguments)});"]
    is_complete = f"{module.is_finished} && sk_one_ == 1.0"
    outputs = zip([*program.result_types[span], BOOL], [*results[span], is_complete], strict=True)
    for index, (type, result) in enumerate(outputs):
        declarations.append(f"flat out {_interface_type(type)} sk_out{index}_;")
        statements.append(f"sk_out{index}_ = {_interface_type(type)}({result});")
    parts = ["#version 330 core", module.text(), *declarations]
    return "\n".join([*parts, "void main() {", *statements, "}"])
