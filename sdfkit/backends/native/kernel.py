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
from ...lang.types import SINGLE, Type
from ..batch import CACHE_LINE
from ..program import Program
from .ir import IRVector, IRWriter
from .lowering import Lowering

_COPY = "@llvm.memcpy.p0.p0.i64"
_PREFETCH_BYTES = 4096  # the processor's own prefetcher stops at the end of a page
_REGISTERS = 2  # per value; two independent dependency chains hide the instructions' latency

# The entry point that each thread runs. It claims chunks with an atomic counter until none is left,
# spins up to `spins` times for the other threads, and returns how many elements are finished. After
# `turns` chunks it returns -1 instead, so that the calling thread can notice Ctrl-C.
_SCHEDULER = """
declare i64 @llvm.smax.i64(i64, i64)
declare i64 @llvm.smin.i64(i64, i64)
define i64 @kernel(ptr %job, i64 %turns, i64 %spins) nounwind {
entry:
  %finished.at = getelementptr i64, ptr %job, i32 1
  %count.at = getelementptr i64, ptr %job, i32 2
  %chunk.at = getelementptr i64, ptr %job, i32 3
  %arrays = getelementptr i64, ptr %job, i32 4
  %chunk = load i64, ptr %chunk.at
  br label %take
take:
  %turn = phi i64 [1, %entry], [%turn.next, %work]
  %count = load atomic i64, ptr %count.at monotonic, align 8
  %taken = atomicrmw add ptr %job, i64 %chunk monotonic
  %some = icmp slt i64 %taken, %count
  br i1 %some, label %work, label %wait
work:
  %beyond = add i64 %taken, %chunk
  %first = call i64 @llvm.smax.i64(i64 %taken, i64 0)
  %end = call i64 @llvm.smin.i64(i64 %beyond, i64 %count)
  %size = sub i64 %end, %first
  call void @run(ptr %arrays, i64 %first, i64 %end)
  atomicrmw add ptr %finished.at, i64 %size release
  %turn.next = add i64 %turn, 1
  %tired = icmp eq i64 %turn, %turns
  br i1 %tired, label %pause, label %take
pause:
  ret i64 -1
wait:
  %spun = phi i64 [0, %take], [%spun.more, %wait]
  %spun.more = add i64 %spun, 1
  %finished = load atomic i64, ptr %finished.at acquire, align 8
  %busy = icmp slt i64 %finished, %count
  %patient = icmp slt i64 %spun, %spins
  %again = and i1 %busy, %patient
  br i1 %again, label %wait, label %exit
exit:
  ret i64 %finished
}"""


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
    """IR for `int64 kernel(int64 *job, int64 turns, int64 spins)`, which many threads can share.

    The job is (taken, finished, count, chunk, *addresses of the operands and the outputs), where
    the first four count elements. If `taken` starts below 0, the first chunk is that much shorter,
    which lets the others start on a cache line.

    The module also has `void batch(ptr *streams, ptr *inputs, int64 count)`, for other native code
    to call on one thread. Its streams are the arguments and then the outputs.
    """
    out = IRWriter(_REGISTERS * target.vector_bits // (8 * precision.itemsize))
    _KernelWriter(out, program, precision).write(varying)
    return "\n".join(
        [
            _SCHEDULER,
            _batch_entry(program),
            "define private void @run(ptr %arrays, i64 %first, i64 %end) noinline #0 {",
            "entry:",
            *out.lines,
            "}",
            *sorted(out.declarations),
            "declare void @llvm.prefetch.p0(ptr, i32, i32, i32)",
            f"declare void {_COPY}(ptr, ptr, i64, i1)",
            # Without this, some x86 cores are given their vectors in halves.
            f'attributes #0 = {{ nounwind "min-legal-vector-width"="{target.vector_bits}" }}',
        ]
    )


def _batch_entry(program: Program) -> str:
    """IR for `batch`, which joins its two lists of addresses in the order that `run` takes."""
    arguments, inputs = len(program.routine.graph.arguments), len(program.inputs)
    results = len(program.result_types)
    runs = (  # copies of pointers: (index in %all, source array, index in that array, count)
        (0, "streams", 0, arguments),
        (arguments, "inputs", 0, inputs),
        (arguments + inputs, "streams", arguments, results),
    )
    lines = [
        "define void @batch(ptr %streams, ptr %inputs, i64 %count) nounwind {",
        f"%all = alloca ptr, i32 {arguments + inputs + results}",
    ]
    for k, (target, source, start, count) in enumerate(runs):
        lines += [
            f"%to{k} = getelementptr ptr, ptr %all, i32 {target}",
            f"%from{k} = getelementptr ptr, ptr %{source}, i32 {start}",
            f"call void {_COPY}(ptr %to{k}, ptr %from{k}, i64 {8 * count}, i1 false)",
        ]
    return "\n".join([*lines, "call void @run(ptr %all, i64 0, i64 %count)", "ret void", "}"])


class _KernelWriter:
    """Writes the body of `run(arrays, first, end)`, which computes one range of elements."""

    def __init__(self, out: IRWriter, program: Program, precision: np.dtype[Any]) -> None:
        self.out, self.program, self.precision = out, program, precision
        self.lowering = Lowering(out, "float" if precision == SINGLE else "double")
        self.arrays = 0

    def write(self, varying: Sequence[bool]) -> None:
        out, lowering, graph = self.out, self.lowering, self.program.flat
        arguments, results = iter(graph.arguments), iter(graph.results)
        sources = []
        for type, varies in zip(self.program.operand_types, varying, strict=True):
            stream = self.open(
                type, [next(arguments) for _ in range(1 if type.rows else type.size)]
            )
            if varies:
                sources.append(stream)
            else:
                self.load_uniform(stream)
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
        lowering.write([node for node in graph.nodes if node not in invariant], all_lanes)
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
        """The stream for the next address in `%arrays`, whose components are `nodes`."""
        out = self.out
        element = "i8" if type.kind == "bool" else self.lowering.elements[type.kind]
        slot = out.emit(f"getelementptr ptr, ptr %arrays, i32 {self.arrays}")
        self.arrays += 1
        scratch = out.emit(f"alloca [{out.width * type.size} x {element}]")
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

    def load_uniform(self, stream: _Stream) -> None:
        out, element = self.out, stream.element
        self.lowering.uniform.update(stream.nodes)
        if stream.type.rows:
            self.lowering.values[stream.nodes[0]] = stream.address
            return
        for index, node in enumerate(stream.nodes):
            address = out.emit(f"getelementptr {element}, ptr {stream.address}, i32 {index}")
            self.define(
                node, out.splat(element, out.emit(f"load {element}, ptr {address}, align 1"))
            )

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
            self.define(node, IRVector(out, stream.element, name))

    def define(self, node: ExprNode, stored: IRVector) -> None:
        self.lowering.values[node] = stored.compare("ne", 0) if stored.element == "i8" else stored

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
