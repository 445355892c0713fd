"""Writes LLVM IR as text, with operators on vector registers."""

import struct
from collections.abc import Iterable, Sequence

import numpy as np

_INTRINSIC_SUFFIXES = {"float": "f32", "double": "f64"}


class IRWriter:
    """The text of one function, whose vectors all have `width` lanes."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.lines: list[str] = []
        self.allocations: list[str] = []  # they belong in the entry block, outside any loop
        self.declarations: set[str] = set()
        self.block = "entry"
        self._names = 0

    def fresh(self) -> str:
        """An unused name for a value or a basic block."""
        self._names += 1
        return f"v{self._names}"

    def emit(self, instruction: str) -> str:
        """Appends an instruction, and returns the name of its result."""
        name = "%" + self.fresh()
        self.lines.append(f"{name} = {instruction}")
        return name

    def allocate(self, type: str) -> str:
        """Reserves room on the stack, and returns its address."""
        name = "%" + self.fresh()
        self.allocations.append(f"{name} = alloca {type}, align 64")
        return name

    def function(self, signature: str, vector_bits: int) -> str:
        """The whole text of a module that holds this function."""
        return "\n".join(
            [
                f"define void {signature} #0 {{",
                "entry:",
                *self.allocations,
                *self.lines,
                "}",
                *sorted(self.declarations),
                # Without this, some x86 cores are given their vectors in halves.
                f'attributes #0 = {{ nounwind "min-legal-vector-width"="{vector_bits}" }}',
            ]
        )

    def start(self, block: str) -> None:
        """Begins a basic block."""
        self.lines.append(f"{block}:")
        self.block = block

    def close_loop(
        self,
        head: str,
        position: int,
        before: str,
        carried: Iterable[tuple["IRVector", "IRVector", "IRVector"]],
    ) -> None:
        """Jumps back to the block `head`, and inserts its phi nodes at line `position`.

        Each carried value is given as itself, its value on entry from `before`, and its next value.
        """
        self.lines.append(f"br label %{head}")
        self.lines[position:position] = [
            f"{now.name} = phi {now.type} [{first.name}, %{before}], [{next.name}, %{self.block}]"
            for now, first, next in carried
        ]

    def lanes(self, element: str, instruction: str) -> "IRVector":
        """Appends an instruction whose result is a vector of `element`."""
        return IRVector(self, element, self.emit(instruction))

    def constant(self, element: str, number: float) -> "IRVector":
        if element in _INTRINSIC_SUFFIXES:
            with np.errstate(over="ignore"):
                rounded = np.float32(number) if element == "float" else number
            text = "0x" + struct.pack(">d", rounded).hex()
        else:
            text = str(int(number))
        return IRVector(self, element, f"splat ({element} {text})")

    def lane_indices(self) -> "IRVector":
        indices = ", ".join(f"i32 {lane}" for lane in range(self.width))
        return IRVector(self, "i32", f"<{indices}>")

    def mask(self, bits: str) -> "IRVector":
        """The lanes whose bits are set in an integer of `width` bits."""
        return self.lanes("i1", f"bitcast i{self.width} {bits} to <{self.width} x i1>")

    def splat(self, element: str, scalar: str) -> "IRVector":
        """A vector with the value named `scalar` in every lane."""
        single = self.emit(f"insertelement <1 x {element}> poison, {element} {scalar}, i32 0")
        return IRVector(self, element, self.shuffle(element, 1, single, "poison", [0] * self.width))

    def shuffle(self, element: str, length: int, a: str, b: str, order: Sequence[int]) -> str:
        """Picks the lanes at `order` from `a` followed by `b`, two vectors of `length` lanes."""
        mask = ", ".join(f"i32 {index}" for index in order)
        type = f"<{length} x {element}>"
        return self.emit(f"shufflevector {type} {a}, {type} {b}, <{len(order)} x i32> <{mask}>")


class IRVector:
    """An LLVM vector value. Its operators emit instructions, and numbers become constants."""

    __slots__ = ("element", "name", "out", "type")

    def __init__(self, out: IRWriter, element: str, name: str) -> None:
        self.out, self.element, self.name = out, element, name
        self.type = f"<{out.width} x {element}>"

    def __str__(self) -> str:
        return f"{self.type} {self.name}"

    @property
    def is_float(self) -> bool:
        return self.element in _INTRINSIC_SUFFIXES

    def like(self, other: "IRVector | float") -> "IRVector":
        """`other` as a vector. A number becomes a constant of this vector's element type."""
        return other if isinstance(other, IRVector) else self.out.constant(self.element, other)

    def binary(self, instruction: str, other: "IRVector | float") -> "IRVector":
        return self.out.lanes(self.element, f"{instruction} {self}, {self.like(other).name}")

    def compare(self, predicate: str, other: "IRVector | float") -> "IRVector":
        instruction = "fcmp" if self.is_float else "icmp"
        return self.out.lanes("i1", f"{instruction} {predicate} {self}, {self.like(other).name}")

    def cast(self, instruction: str, element: str) -> "IRVector":
        if element == self.element:
            return self
        return self.out.lanes(element, f"{instruction} {self} to <{self.out.width} x {element}>")

    def intrinsic(self, name: str, *others: "IRVector | float") -> "IRVector":
        suffix = _INTRINSIC_SUFFIXES.get(self.element, self.element)
        function = f"{self.type} @llvm.{name}.v{self.out.width}{suffix}"
        self.out.declarations.add(
            f"declare {function}({', '.join([self.type] * (1 + len(others)))})"
        )
        operands = ", ".join(str(self.like(each)) for each in (self, *others))
        return self.out.lanes(self.element, f"call {function}({operands})")

    def select(self, if_true: "IRVector", if_false: "IRVector | float") -> "IRVector":
        return self.out.lanes(
            if_true.element, f"select {self}, {if_true}, {if_true.like(if_false)}"
        )

    def bits(self) -> str:
        """The name of an integer that has one bit for each lane of this mask."""
        return self.out.emit(f"bitcast {self} to i{self.out.width}")

    def any(self) -> str:
        """The name of a scalar that says whether any lane of this mask is set."""
        return self.out.emit(f"icmp ne i{self.out.width} {self.bits()}, 0")

    def first_set(self) -> str:
        """The name of the index of this mask's first set lane, or of its last lane if none is."""
        out, integer = self.out, f"i{self.out.width}"
        out.declarations.add(f"declare {integer} @llvm.cttz.{integer}({integer}, i1)")
        bits = out.emit(f"or {integer} {self.bits()}, {1 << out.width - 1}")
        count = out.emit(f"call {integer} @llvm.cttz.{integer}({integer} {bits}, i1 true)")
        return out.emit(f"zext {integer} {count} to i64")

    def lane(self, index: str | int) -> str:
        """The name of the scalar in one lane."""
        return self.out.emit(f"extractelement {self}, i64 {index}")

    def clamp(self, low: float, high: float) -> "IRVector":
        """Limits each lane to the range from `low` to `high`. NaN stays NaN."""
        raised = (self < low).select(self.like(low), self)
        return (raised > high).select(self.like(high), raised)

    def __add__(self, other: "IRVector | float") -> "IRVector":
        return self.binary("fadd" if self.is_float else "add", other)

    def __sub__(self, other: "IRVector | float") -> "IRVector":
        return self.binary("fsub" if self.is_float else "sub", other)

    def __mul__(self, other: "IRVector | float") -> "IRVector":
        return self.binary("fmul" if self.is_float else "mul", other)

    def __truediv__(self, other: "IRVector | float") -> "IRVector":
        return self.binary("fdiv", other)

    def __and__(self, other: "IRVector | float") -> "IRVector":
        return self.binary("and", other)

    def __lt__(self, other: "IRVector | float") -> "IRVector":
        return self.compare("olt" if self.is_float else "slt", other)

    def __gt__(self, other: "IRVector | float") -> "IRVector":
        return self.compare("ogt" if self.is_float else "sgt", other)

    def __neg__(self) -> "IRVector":
        return (
            self.out.lanes(self.element, f"fneg {self}") if self.is_float else self.like(0) - self
        )

    def __invert__(self) -> "IRVector":
        return self.binary("xor", -1)

    def __abs__(self) -> "IRVector":
        return self.intrinsic("fabs") if self.is_float else self.intrinsic("smax", -self)
