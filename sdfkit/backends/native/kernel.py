"""Writes a whole kernel in LLVM IR: the loop over a batch, around the lowered graph.

The arrays hold one element after another (array of structures). Each iteration loads as many
elements as a vector has lanes, shuffles them into one vector for each component (structure of
arrays), computes, and shuffles the results back. A last, partial vector is copied through scratch
space on the stack, so that no array is accessed past its end.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...jit.llvm import Target
from ...lang.graph import ExprNode
from ...lang.types import Type
from ..batch import CACHE_LINE
from ..program import Program
from .closure import FIRST_INPUT_WORD
from .ir import IRVector
from .lowering import Lowering

_COPY = "@llvm.memcpy.p0.p0.i64"
_PREFETCH_BYTES = 4096  # the processor's own prefetcher stops at the end of a page


class _Stream(NamedTuple):
    """An array that is read or written one vector of elements at a time."""

    type: Type
    nodes: Sequence[ExprNode]
    address: str
    element: str  # as stored: a bool takes a byte
    stride: int  # bytes from one element of the batch to the next
    scratch: str  # room on the stack, for the last elements when they do not fill a vector


def write_kernel(
    program: Program, precision: np.dtype[Any], varying: Sequence[bool], target: Target
) -> str:
    """IR for `void entry(ptr closure, ptr *streams, int64 first, int64 end)`.

    It computes that range of elements. The streams are the arguments and then the outputs, and
    `varying` says which arguments have a value for each element.
    """
    lowering = Lowering(target, precision)
    _KernelWriter(lowering, program, precision).write(varying)
    lowering.out.declarations |= {
        "declare void @llvm.prefetch.p0(ptr, i32, i32, i32)",
        f"declare void {_COPY}(ptr, ptr, i64, i1)",
    }
    signature = "@entry(ptr %closure, ptr %streams, i64 %first, i64 %end)"
    return lowering.out.function(signature, target.vector_bits)


def load_inputs(lowering: Lowering, program: Program) -> None:
    """Defines the program's inputs and its alarm, from the addresses in `%closure`."""
    out, count = lowering.out, len(program.routine.graph.arguments)

    def address(index: int) -> str:
        slot = out.emit(f"getelementptr ptr, ptr %closure, i32 {FIRST_INPUT_WORD + index}")
        return out.emit(f"load ptr, ptr {slot}")

    for index, (type, nodes) in enumerate(program.operands[count:]):
        lowering.load_uniform(type, nodes, address(index))
    if program.watched_loops:
        lowering.watch(program.watched_loops, address(len(program.inputs)))


class _KernelWriter:
    def __init__(self, lowering: Lowering, program: Program, precision: np.dtype[Any]) -> None:
        self.out, self.lowering = lowering.out, lowering
        self.program, self.precision = program, precision
        self.arrays = 0

    def write(self, varying: Sequence[bool]) -> None:
        out, lowering, graph = self.out, self.lowering, self.program.flat
        results, sources = iter(graph.results), []
        for (type, nodes), varies in zip(self.program.operands, varying, strict=False):
            stream = self.open(type, nodes)
            if varies:
                sources.append(stream)
            else:
                lowering.load_uniform(type, nodes, stream.address)
        load_inputs(lowering, self.program)
        sinks = [
            self.open(t, [next(results) for _ in range(t.size)]) for t in self.program.result_types
        ]

        # Whatever depends only on uniform operands is hoisted out of the loop over elements.
        invariant, all_lanes = set(lowering.uniform), out.constant("i1", 1)
        for node in graph.nodes:
            if invariant.issuperset(node.args):
                invariant.add(node)
        lowering.write([node for node in graph.nodes if node in invariant], all_lanes)

        before = out.block
        out.lines.append("br label %next")
        out.start("next")
        out.lines += [
            f"%done = phi i64 [%first, %{before}], [%advanced, %store.end]",
            "%left = sub i64 %end, %done",
            f"%short = icmp ult i64 %left, {out.width}",
        ]
        addresses = [self.locate(stream) for stream in sources]
        self.copy_if_short(
            "load", [(s, s.scratch, at) for s, (at, _) in zip(sources, addresses, strict=True)]
        )
        for stream, (_, address) in zip(sources, addresses, strict=True):
            self.load(stream, address)
        filled = out.emit(f"select i1 %short, i64 %left, i64 {out.width}")
        active = out.lane_indices() < out.splat("i32", out.emit(f"trunc i64 {filled} to i32"))
        lowering.write([node for node in graph.nodes if node not in invariant], active)
        addresses = [self.locate(stream) for stream in sinks]
        for stream, (_, address) in zip(sinks, addresses, strict=True):
            self.store(stream, address)
        self.copy_if_short(
            "store", [(s, at, s.scratch) for s, (at, _) in zip(sinks, addresses, strict=True)]
        )
        out.lines += [
            f"%advanced = add i64 %done, {out.width}",
            "%more = icmp ult i64 %advanced, %end",
            "br i1 %more, label %next, label %exit",
            "exit:",
            "ret void",
        ]

    def open(self, type: Type, nodes: Sequence[ExprNode]) -> _Stream:
        """The stream for the next address in `%streams`, whose components are `nodes`."""
        out = self.out
        element = self.lowering.stored_element(type)
        slot = out.emit(f"getelementptr ptr, ptr %streams, i32 {self.arrays}")
        self.arrays += 1
        scratch = out.allocate(f"[{out.width * type.size} x {element}]")
        stride = type.size * type.dtype(self.precision).itemsize
        return _Stream(type, nodes, out.emit(f"load ptr, ptr {slot}"), element, stride, scratch)

    def locate(self, stream: _Stream) -> tuple[str, str]:
        """The address of the current elements in the array, and the address to load or store at.

        The second is the scratch space if the elements do not fill a vector.
        """
        offset = self.out.emit(f"mul i64 %done, {stream.stride}")
        address = self.out.emit(f"getelementptr i8, ptr {stream.address}, i64 {offset}")
        return address, self.out.emit(f"select i1 %short, ptr {stream.scratch}, ptr {address}")

    def copy_if_short(self, label: str, copies: Sequence[tuple[_Stream, str, str]]) -> None:
        """Does each (stream, target, source) copy, but only for a last, partial vector."""
        out = self.out
        rarely = '!prof !{!"branch_weights", i32 1, i32 999}'
        out.lines.append(f"br i1 %short, label %{label}.short, label %{label}.end, {rarely}")
        out.start(f"{label}.short")
        for stream, target, source in copies:
            if target == stream.scratch:
                whole = f"<{out.width * stream.type.size} x {stream.element}>"
                out.lines.append(f"store {whole} zeroinitializer, ptr {target}, align 1")
            size = out.emit(f"mul i64 %left, {stream.stride}")
            out.lines.append(f"call void {_COPY}(ptr {target}, ptr {source}, i64 {size}, i1 false)")
        out.lines.append(f"br label %{label}.end")
        out.start(f"{label}.end")

    def load(self, stream: _Stream, address: str) -> None:
        out, size = self.out, stream.type.size
        length = out.width * size
        for line in range(0, out.width * stream.stride, CACHE_LINE):
            ahead = out.emit(f"getelementptr i8, ptr {address}, i32 {_PREFETCH_BYTES + line}")
            out.lines.append(f"call void @llvm.prefetch.p0(ptr {ahead}, i32 0, i32 3, i32 1)")
        interleaved = out.emit(f"load <{length} x {stream.element}>, ptr {address}, align 1")
        for index, node in enumerate(stream.nodes):
            name = out.shuffle(
                stream.element, length, interleaved, "poison", range(index, length, size)
            )
            self.lowering.define(node, IRVector(out, stream.element, name))

    def store(self, stream: _Stream, address: str) -> None:
        out, size, element = self.out, stream.type.size, stream.element
        parts = [self.lowering.values[node].cast("zext", element).name for node in stream.nodes]
        length = out.width
        while len(parts) > 1:  # a shuffle takes two vectors, so join them pair by pair
            pairs = zip(parts[::2], [*parts[1::2], "poison"], strict=False)
            parts = [out.shuffle(element, length, a, b, range(2 * length)) for a, b in pairs]
            length *= 2
        order = [part * out.width + lane for lane in range(out.width) for part in range(size)]
        interleaved = out.shuffle(element, length, parts[0], "poison", order)
        out.lines.append(f"store <{len(order)} x {element}> {interleaved}, ptr {address}, align 1")
