"""What the shading languages share, which is mostly C."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Mapping, Sequence
from typing import ClassVar

import numpy as np

from ....lang.graph import ExprNode
from ....lang.inputs import Input, TextureInput
from ....lang.opcodes import CONSTANT, PICK, SELECT, Op
from ....lang.types import INT, ScalarKind, Type
from ..expressions import (
    ATOM,
    SYMBOLS,
    UNARY,
    Precedence,
    ShaderExpr,
    call,
    infix,
    prefix,
    swizzle,
)
from ..names import identifier

Exprs = Sequence[ShaderExpr]

_LOGICAL = {Op.AND: "&&", Op.OR: "||", Op.XOR: "!="}
_LINE_LENGTH = 100  # of a table's rows
_SMALLEST_MASK = 2**16 - 1  # unsigned numbers from here on are mostly bit patterns


class Dialect(ABC):
    """One shading language's spelling of names, types, expressions and statements.

    `define(name, write)` adds the function `write(unique_name)` to the source once, and returns
    the name to call it by.
    """

    extension: ClassVar[str]
    has_overloads: ClassVar[bool] = True
    has_integer_textures: ClassVar[bool] = True
    has_vector_logic: ClassVar[bool] = False  # `and` and `or` for each component
    has_matrix_arithmetic: ClassVar[bool] = True  # beyond sums, products and scaling
    has_mutable_parameters: ClassVar[bool] = True
    allows_shadowing: ClassVar[bool] = True  # of a global variable by a local one
    indexes_rows: ClassVar[bool] = False  # whether m[i] is a row, and not a column
    selectable_kinds: ClassVar[Container[ScalarKind]] = ()  # that a vector of bool can choose among

    # An engine may differ from its language's custom in these, so they can be set on an instance.
    y_is_up = True  # on the screen
    v_is_up = True  # in a texture

    has_mirrored_wrap: ClassVar[bool] = True
    sampler_prefix: ClassVar[str] = ""  # for a sampler's name, if that is apart from its texture
    texture_types: ClassVar[tuple[str, ...]]  # of a filtered texture, then of its sampler if any
    lookups: ClassVar[tuple[str, str, str]]  # the plain one, at a mip level, and with gradients

    keywords: ClassVar[frozenset[str]]
    reserved_pattern: ClassVar[str]  # a regular expression for types and for families of names
    builtins: ClassVar[frozenset[str]]
    renamed: ClassVar[Mapping[str, str]] = {}  # by opcode, or by the name of a built-in formula
    # The positions at which a function or an operator refuses a scalar beside a vector.
    vector_operands: ClassVar[Mapping[str, Container[int]]] = {}

    def __init__(self, define: Callable[[str, Callable[[str], str]], str]) -> None:
        self.define = define

    # Names.

    def local_name(self, text: str) -> str:
        """An identifier that reads like `text`, and is not reserved."""
        name = identifier(text)
        is_reserved = name in self.keywords or re.fullmatch(self.reserved_pattern, name)
        return f"sk_{name}" if is_reserved or name[0].isdigit() else name

    def global_name(self, text: str) -> str:
        """Like `local_name`, but it also avoids built-in functions, which it would hide."""
        name = self.local_name(text)
        return f"sk_{name}" if name in self.builtins else name

    def unused(self, name: str, taken: Container[str], start: int = 2) -> str:
        """`name`, with the lowest number from `start` appended if the name is `taken`."""
        candidate = name
        while candidate in taken or candidate != self.local_name(candidate):
            separator = "_" if name[-1].isdigit() or candidate not in taken else ""
            candidate, start = f"{name}{separator}{start}", start + 1
        return candidate

    # Types and declarations.

    @abstractmethod
    def type_name(self, type: Type) -> str:
        """The name of a scalar, vector or matrix type."""

    @abstractmethod
    def table_texture_type(self, kind: ScalarKind) -> str:
        """The type of a texture whose texels are read whole, without filtering."""

    def typed(self, type: Type | str, name: str) -> str:
        """A name with its type, as in a list of parameters."""
        if isinstance(type, str):
            return f"{type} {name}"
        return f"{self.type_name(type.row)} {name}" + (f"[{type.rows}]" if type.rows else "")

    def variable(self, type: Type | str, name: str, value: str, is_mutable: bool = False) -> str:
        return f"{self.typed(type, name)} = {value};"

    def global_constant(self, type: Type, name: str, value: str) -> str:
        return f"const {self.typed(type, name)} = {value};"

    def constant_table(self, row: Type, name: str, rows: Sequence[Sequence[float]]) -> str:
        lines = [""]
        for numbers in rows:
            text = self.global_literal(row, numbers)
            if lines[-1] and len(lines[-1]) + len(text) + 2 > _LINE_LENGTH:
                lines.append("")
            lines[-1] += f" {text}," if lines[-1] else f"    {text},"
        type, listed = row._replace(rows=len(rows)), "\n".join(lines).removesuffix(",")
        return self.global_constant(type, name, self.array(type, f"\n{listed}\n"))

    def uniforms(self, inputs: Mapping[str, Input], block: str) -> list[str]:
        """The declarations of Params, by name. `block` names their buffer, if they need one."""
        return [self.uniform(spec, name) for name, spec in inputs.items()]

    def uniform(self, spec: Input, name: str) -> str:
        return f"uniform {self.typed(spec.type, name)};{self.default_note(spec)}"

    def uniform_value(self, type: Type, name: str, block: Callable[[], str]) -> ShaderExpr:
        return ShaderExpr(name)

    def default_note(self, spec: Input) -> str:
        return f"  // default: {self.default(spec)}"

    def default(self, spec: Input) -> str:
        return self.global_literal(spec.type, spec.default.ravel().tolist())

    def resource(self, type_name: str, name: str) -> str:
        """The declaration of a texture or a sampler."""
        return f"uniform {type_name} {name};"

    def texture_names(self, name: str) -> list[str]:
        """The names that go with `texture_types`."""
        return [name, self.sampler_prefix + name][: len(self.texture_types)]

    def texture(self, spec: TextureInput, name: str) -> list[str]:
        parts = zip(self.texture_types, self.texture_names(name), strict=True)
        lines = [self.resource(*part) for part in parts]
        mipmaps = "with" if spec.filter == "linear" else "no"
        return [*lines[:-1], f"{lines[-1]}  // {spec.filter}, {mipmaps} mipmaps, {spec.wrap}"]

    def struct(self, name: str, fields: Mapping[str, Type]) -> str:
        listed = "".join(f"    {self.typed(type, field)};\n" for field, type in fields.items())
        return f"struct {name} {{\n{listed}}};"

    def signature(self, result: str, name: str, parameters: Sequence[str]) -> str:
        return f"{result} {name}({', '.join(parameters)})"

    # Statements.

    def if_head(self, condition: ShaderExpr) -> str:
        return f"if ({condition.text})"

    def guard(self, condition: ShaderExpr, statement: str) -> str:
        """An `if` on one line."""
        return f"{self.if_head(condition)} {statement}"

    def for_head(self, counter: str, count: ShaderExpr) -> str:
        test = infix(ShaderExpr(counter), "<", count).text
        return f"for ({self.variable(INT, counter, '0', True)} {test}; {counter}++)"

    def return_struct(self, name: str, fields: Exprs, variable: Callable[[], str]) -> list[str]:
        return [f"return {self.call(name, fields).text};"]

    # Literals.

    def literal(self, type: Type, components: Sequence[float]) -> ShaderExpr:
        """A constant, from its components row by row."""
        return self._assemble(type, [self.number(type.kind, each) for each in components])

    def global_literal(self, type: Type, components: Sequence[float]) -> str:
        """Like `literal`, for the value of a global, where some languages allow no calls."""
        return self.literal(type, components).text

    def _assemble(self, type: Type, numbers: Exprs) -> ShaderExpr:
        if type.is_matrix:
            size = type.shape[0]
            return self.matrix(type, [numbers[row * size :][:size] for row in range(size)])
        if not type.shape:
            return numbers[0]
        is_uniform = len(set(numbers)) == 1
        return self.splat(type, numbers[0]) if is_uniform else self.construct(type, numbers)

    def number(self, kind: ScalarKind, number: float) -> ShaderExpr:
        if kind == "float":
            with np.errstate(over="ignore"):
                single = np.float32(number)
            if not self.has_literal(float(single)):
                return self.float_from_bits(ShaderExpr(f"0x{single.view(np.uint32):08X}u"))
            is_plain = single == 0 or 1e-4 <= abs(float(single)) < 1e9
            text = (
                np.format_float_positional(single, trim="0")
                if is_plain
                else np.format_float_scientific(single, trim="-", exp_digits=1).replace("+", "")
            )
        elif kind == "int" and number == -(2**31):  # the literal without its sign would overflow
            return infix(self.number(kind, number + 1), "-", ShaderExpr("1"))
        elif kind == "uint":
            text = f"0x{int(number):X}u" if number >= _SMALLEST_MASK else f"{number}u"
        else:
            text = str(number).lower()
        return ShaderExpr(text, UNARY if text.startswith("-") else ATOM)

    def has_literal(self, number: float) -> bool:
        return math.isfinite(number)

    @abstractmethod
    def float_from_bits(self, bits: ShaderExpr) -> ShaderExpr: ...

    def matrix(self, type: Type, rows: Sequence[Exprs]) -> ShaderExpr:
        """A matrix from its scalars."""
        return self.construct(type, [each for column in zip(*rows, strict=True) for each in column])

    # Expressions.

    def call(self, name: str, args: Exprs) -> ShaderExpr:
        return call(name, args)

    def construct(self, type: Type, parts: Exprs) -> ShaderExpr:
        return self.call(self.type_name(type), parts)

    def splat(self, type: Type, scalar: ShaderExpr) -> ShaderExpr:
        return self.construct(type, [scalar])

    def from_columns(self, type: Type, columns: Exprs) -> ShaderExpr:
        return self.construct(type, columns)

    def array(self, type: Type, listed: str) -> str:
        return f"{self.type_name(type.row)}[{type.rows}]({listed})"

    @abstractmethod
    def texel(self, texture: ShaderExpr, x: ShaderExpr, y: ShaderExpr) -> ShaderExpr: ...

    def sample(self, texture: ShaderExpr, args: Exprs) -> ShaderExpr:
        resources = map(ShaderExpr, self.texture_names(texture.text))
        return self.call(self.lookups[len(args) - 1], [*resources, *args])

    def expression(self, node: ExprNode, args: Exprs) -> ShaderExpr:
        """The expression for a constant, a vector's or a matrix's parts, or an operation."""
        op, type = node.op, node.type
        if op is CONSTANT:
            return self.literal(type, node.numbers)
        if op is PICK:
            return self._pick(node, args[0])
        if op is Op.CONVERT:
            return self.construct(type, args)
        if op is not Op.CONSTRUCT:
            return self.operation(node, self.broadcast(op, node, args))
        if type.rows:
            return ShaderExpr(self.array(type, ", ".join(arg.text for arg in args)))
        if type.is_matrix:
            return self.from_columns(type, args)
        return self.splat(type, args[0]) if len(args) == 1 else self.construct(type, args)

    def operation(self, node: ExprNode, args: Exprs) -> ShaderExpr:
        op, is_logic = node.op, node.type.kind == "bool"
        if op is SELECT:
            test, if_true, if_false = (arg.as_operand(Precedence.LOGICAL) for arg in args)
            return ShaderExpr(f"{test} ? {if_true} : {if_false}", Precedence.CONDITIONAL)
        if op in (Op.NEGATE, Op.NOT):
            return prefix("-" if op is Op.NEGATE else "!" if is_logic else "~", args[0])
        if op in SYMBOLS:
            return infix(args[0], (is_logic and _LOGICAL.get(op)) or SYMBOLS[op], args[1])
        return self.call(self.renamed.get(op, op), args)

    def builtin(self, node: ExprNode, args: Exprs) -> ShaderExpr:
        """A call of a formula that the language has built in."""
        name = node.routine.name
        return self.call(self.renamed.get(name, name), self.broadcast(name, node, args))

    def broadcast(self, name: str, node: ExprNode, args: Exprs) -> Exprs:
        """The operands, with a vector in place of each scalar that the language would refuse."""
        positions, shape = self.vector_operands.get(name, ()), node.type.shape
        return [
            self.splat(Type(arg.type.kind, shape), code)
            if position in positions and arg.type.shape != shape
            else code
            for position, (arg, code) in enumerate(zip(node.args, args, strict=True))
        ]

    def _pick(self, node: ExprNode, source: ShaderExpr) -> ShaderExpr:
        """A matrix's parts are in one row or column, whichever is indexed first. See `lowering`."""
        type = node.args[0].type
        if type.is_vector:
            return source.part(swizzle(node.indices))
        if node.type.is_matrix:
            return self.call("transpose", [source])
        lines, places = zip(*(self.cell(type, index) for index in node.indices), strict=True)
        line = source.part(f"[{lines[0]}]")
        if len(places) == 1:
            return line.part(f"[{places[0]}]")
        is_whole = places == tuple(range(type.shape[0]))
        return line if is_whole else line.part(swizzle(places))

    def cell(self, matrix: Type, index: int) -> tuple[int, int]:
        """The two subscripts of a matrix's component, which is counted row by row."""
        row, column = divmod(index, matrix.shape[0])
        return (row, column) if self.indexes_rows else (column, row)
