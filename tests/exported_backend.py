"""Stands in for the GL back end, so that any test of that also runs the exported languages."""

import numpy as np
from shader_runners import evaluate

from sdfkit.backends.shader.module import ShaderModule
from sdfkit.backends.shader.source import ShaderSource, table_texels
from sdfkit.lang.function import call
from sdfkit.lang.graph import Graph, variable
from sdfkit.lang.inputs import Input


def make_kernel(language, program, precision, varying):
    """Like `feedback.make_kernel`. Each call writes new source, for the values that it gets."""
    own = program.routine.graph.arguments

    def kernel(operands, outputs, count):
        module = ShaderModule(language)
        values = dict(zip(program.inputs, operands[len(own) :], strict=True))
        arguments, variables, passed = [], [], []
        for node, operand, varies in zip(own, operands, varying, strict=False):
            if node.type.rows:
                passed.append(Input("rows", node.type, operand.copy()).read().node)
                continue
            batch = operand.reshape(count if varies else 1, *node.type.shape)
            arguments.append((node.type, np.broadcast_to(batch, (count, *node.type.shape))))
            variables.append(variable(node.type, node.name))
            passed.append(variables[-1])
        routine = program.routine
        if len(variables) < len(own):  # a table is an argument
            result = call(routine, passed)
            nodes = [each.node for each in (result if routine.record else [result])]
            routine = routine._replace(name="with_tables", graph=Graph(variables, nodes))
        name = module.function(routine, is_root=True)
        params, tables = {}, {}
        for spec, uniform in module.uniforms.items():
            value = values.get(spec)
            value = spec.default if value is None else value
            if spec.type.rows:
                tables[uniform] = table_texels(Input(uniform, spec.type, value.view()))
            else:
                params[uniform] = value.reshape(spec.type.shape).tolist()
        results = program.result_types[0]
        if routine.record:
            fields = zip(module.record_fields(routine), program.result_types, strict=True)
            results = module.result_name(routine), dict(fields)
        source = ShaderSource(module.text(), params, tables, {})
        found = evaluate(language, source, name, arguments, results, params)
        for output, result in zip(outputs, found, strict=True):
            output[...] = result.reshape(output.shape)

    return kernel
