"""The opcodes and payloads of the expression graph."""

import pickle

import sdfkit as sk
from sdfkit.lang import tables
from sdfkit.lang.flatten import flatten
from sdfkit.lang.function import FormulaTracer
from sdfkit.lang.graph import Loop, Routine
from sdfkit.lang.inputs import Input
from sdfkit.lang.opcodes import Op
from sdfkit.lang.operations import OPERATIONS
from sdfkit.lang.procedures import invoke
from sdfkit.lang.subgroup import first_lane, lane_index, subgroup_min
from sdfkit.lang.types import INT, vector

ROWS = sk.Table([(1, 2), (3, 4), (5, 6)])
IMAGE = sk.Texture([[0.0, 1.0]])

PAYLOAD_TYPES = {
    Op.CONSTANT: tuple,
    Op.INPUT: Input,
    Op.PICK: tuple,
    Op.READ: int | None,
    Op.WRITE: int,
    Op.CALL: Routine,
    Op.LOOP: Loop,
    Op.INVOKE: int,
    Op.ITEM: int,
    Op.SAMPLE: Input,
}


def every_structural_opcode(p, row, scratch):
    total = sk.loop(3, lambda i, total: total + ROWS[i] * sk.to_float(i), sk.vec2(p.x, 1))
    turned = sk.rotation_2d(sk.time) @ total
    turned += IMAGE(sk.dfdx(p.xy) + sk.dfdy(p.xy)).xy
    across = subgroup_min(turned.y) + first_lane(lane_index())
    [invoked] = invoke(scratch, row, [across], 1)
    return tables.after(invoked, tables.store(scratch, row, 0, turned.x))


def traced():
    return (
        FormulaTracer(every_structural_opcode).trace((vector(3), INT, tables.table_type(1))).graph
    )


def test_each_opcode_has_the_payload_that_it_declares():
    graph = traced()
    nodes = [*graph.all_nodes(), *flatten(graph).all_nodes()]
    assert {node.op for node in (*nodes, *graph.arguments)} >= set(Op) - set(OPERATIONS)
    for node in nodes:
        assert isinstance(node.payload, PAYLOAD_TYPES.get(node.op, type(None))), node.op


def test_a_pickled_graph_keeps_its_opcodes_as_members_of_the_enum():
    graph = traced()
    copy = pickle.loads(pickle.dumps(graph))
    assert all(a.op is b.op for a, b in zip(graph.all_nodes(), copy.all_nodes(), strict=True))
    [loop] = (node.loop for node in copy.nodes if node.op is Op.LOOP)
    assert loop.graph.arguments[0].trip_count == 3
