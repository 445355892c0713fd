"""Any sdfkit formula as a JAX function, operation for operation."""

import jax
import jax.numpy as jnp
import numpy as np

from sdfkit.lang.flatten import flatten
from sdfkit.lang.opcodes import Op
from sdfkit.lang.operations import OPERATIONS
from sdfkit.lang.types import SINGLE


def _run(graph, arguments):
    values = dict(zip(graph.arguments, arguments, strict=True))
    for node in graph.nodes:
        args, dtype = [values[arg] for arg in node.args], node.type.dtype(SINGLE)
        match node.op:
            case Op.CONSTANT:
                values[node] = jnp.asarray(node.numbers[0], dtype)
            case Op.CONVERT:
                values[node] = args[0].astype(dtype)
            case Op.READ:
                values[node] = args[0][args[1], node.column]
            case Op.ITEM:
                values[node] = args[0][node.index]
            case Op.LOOP:
                values[node] = _loop(node.loop, *args)
            case _:
                values[node] = getattr(jnp, OPERATIONS[node.op].numpy.__name__)(*args)
    return [values[result] for result in graph.results]


def _loop(loop, passes, *operands):
    state, captures = operands[: len(loop.state)], operands[len(loop.state) :]

    def goes_on(carried):
        return (carried[0] < passes) & ~_run(loop.graph, [*carried, *captures])[0]

    def step(carried):
        return (carried[0] + 1, *_run(loop.graph, [*carried, *captures])[1:])

    return jax.lax.while_loop(goes_on, step, (np.int32(0), *state))[1:]


def jit(routine, varying):
    """It takes and gives the arrays that sdfkit does."""
    graph, flat = routine.graph, flatten(routine.graph)

    def one(*arguments):
        pairs = zip(arguments, graph.arguments, strict=True)
        scalars = iter(
            _run(flat, [x for a, node in pairs for x in ([a] if node.type.rows else a.ravel())])
        )
        types = [node.type for node in graph.results]
        return [jnp.stack([next(scalars) for _ in range(t.size)]).reshape(t.shape) for t in types]

    return jax.jit(jax.vmap(one, [0 if varies else None for varies in varying]))
