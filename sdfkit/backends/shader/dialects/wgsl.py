"""WGSL, for WebGPU. It converts nothing implicitly, and has no overloads."""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import ClassVar

import numpy as np

from ....lang.graph import ExprNode
from ....lang.inputs import Input
from ....lang.opcodes import SELECT, Op
from ....lang.operations import OPERATIONS
from ....lang.types import BOOL, UINT, ScalarKind, Type, vector
from ..expressions import ATOM, SYMBOLS, ShaderExpr, infix, prefix
from .dialect import Dialect, Exprs

_SCALARS = {"float": "f32", "int": "i32", "uint": "u32", "bool": "bool"}
_SHIFTS = (Op.SHIFT_LEFT, Op.SHIFT_RIGHT)
_COMPARISONS = [op for op, spec in OPERATIONS.items() if spec.is_comparison]
_LARGEST_FLOAT = float(np.finfo(np.float32).max)


class WGSL(Dialect):
    """Params are the fields of one uniform buffer. It and the textures share a bind group."""

    extension = ".wgsl"
    has_overloads = has_matrix_arithmetic = has_mutable_parameters = False
    has_vector_logic = True
    y_is_up = v_is_up = False
    sampler_prefix = "sampler_"
    texture_types = "texture_2d<f32>", "sampler"
    lookups = "textureSample", "textureSampleLevel", "textureSampleGrad"
    selectable_kinds = ("float", "int", "uint", "bool")
    # From the specification: keywords, reserved words, and the names of types.
    keywords = frozenset(
        """NULL Self abstract active alias alignas alignof array as asm asm_fragment async atomic
        attribute auto await become binding_array bool break case cast catch class co_await
        co_return co_yield coherent column_major common compile compile_fragment concept const
        const_assert const_cast consteval constexpr constinit continue continuing crate debugger
        decltype default delete demote demote_to_helper diagnostic discard do dynamic_cast else
        enable enum explicit export extends extern external fallthrough false filter final finally
        fn for friend from fxgroup get goto groupshared highp if impl implements import inline
        instanceof interface layout let loop lowp macro macro_rules main match mediump meta mod
        module move mut mutable namespace new nil noexcept noinline nointerpolation non_coherent
        noncoherent noperspective null nullptr of operator override package packoffset partition
        pass patch pixelfragment precise precision premerge priv protected ptr pub public readonly
        ref regardless register reinterpret_cast require requires resource restrict return sampler
        sampler_comparison self set shared sizeof smooth snorm static static_assert static_cast std
        struct subroutine super switch target template this thread_local throw trait true try type
        typedef typeid typename typeof union unless unorm unsafe unsized use using var varying
        virtual volatile wgsl where while with writeonly yield""".split()
    )
    reserved_pattern = (
        r"[fiu](16|32|64)|(vec[234]|mat[234]x[234])[fhiu]?|sampler_\w+"
        r"|texture_([123]d|cube|depth|storage|multisampled|external)\w*"
    )
    # Address spaces and access modes are ordinary names too, which a global would hide.
    builtins = frozenset(
        """abs acos acosh all any arrayLength asin asinh atan atan2 atanh bitcast ceil clamp cos
        cosh cross degrees determinant distance dot dpdx dpdy exp exp2 faceForward floor fma fract
        frexp function fwidth inverseSqrt ldexp length log log2 max min mix modf normalize pow
        private radians read read_write reflect refract round saturate select sign sin sinh
        smoothstep sqrt step storage tan tanh textureDimensions textureLoad textureSample
        textureSampleGrad textureSampleLevel transpose trunc uniform workgroup write""".split()
    )
    renamed: ClassVar[Mapping[str, str]] = {Op.DFDX: "dpdx", Op.DFDY: "dpdy"}
    vector_operands: ClassVar[Mapping[str, Container[int]]] = dict.fromkeys(
        (*_SHIFTS, *_COMPARISONS, *"and or xor min max pow atan2 clamp step".split()), (0, 1, 2)
    )

    group: int | str = 0
    next_binding = 1  # the uniform buffer has 0

    def type_name(self, type: Type) -> str:
        if type.rows:
            return f"array<{self.type_name(type.row)}, {type.rows}>"
        if not type.shape:
            return _SCALARS[type.kind]
        name = ("mat" if type.is_matrix else "vec") + "x".join(map(str, type.shape))
        return name + ("<bool>" if type.kind == "bool" else type.kind[0])

    def table_texture_type(self, kind: ScalarKind) -> str:
        return f"texture_2d<{_SCALARS[kind]}>"

    def typed(self, type: Type | str, name: str) -> str:
        return f"{name}: {type if isinstance(type, str) else self.type_name(type)}"

    def variable(self, type: Type | str, name: str, value: str, is_mutable: bool = False) -> str:
        return f"{'var' if is_mutable else 'let'} {name} = {value};"

    def uniforms(self, inputs: Mapping[str, Input], block: str) -> list[str]:
        fields = [
            f"    {self.typed(UINT if spec.type == BOOL else spec.type, name)},"
            + self.default_note(spec)
            for name, spec in inputs.items()
        ]
        struct = f"{block[0].upper()}{block[1:]}_"
        variable = f"@group({self.group}) @binding(0) var<uniform> {block}: {struct};"
        return [f"struct {struct} {{", *fields, "}", variable]

    def uniform_value(self, type: Type, name: str, block: Callable[[], str]) -> ShaderExpr:
        field = ShaderExpr(f"{block()}.{name}")
        return self.construct(type, [field]) if type == BOOL else field  # a buffer holds no bool

    def resource(self, type_name: str, name: str) -> str:
        binding, self.next_binding = self.next_binding, self.next_binding + 1
        return f"@group({self.group}) @binding({binding}) var {name}: {type_name};"

    def struct(self, name: str, fields: Mapping[str, Type]) -> str:
        listed = "".join(f"    {self.typed(type, field)},\n" for field, type in fields.items())
        return f"struct {name} {{\n{listed}}}"

    def signature(self, result: str, name: str, parameters: Sequence[str]) -> str:
        return f"fn {name}({', '.join(parameters)}) -> {result}"

    def if_head(self, condition: ShaderExpr) -> str:
        return f"if {condition.text}"

    def guard(self, condition: ShaderExpr, statement: str) -> str:
        return super().guard(condition, f"{{ {statement} }}")

    def global_literal(self, type: Type, components: Sequence[float]) -> str:
        """A constant cannot be infinite, so it is the largest float."""
        if type.kind == "float":
            if np.isnan(components).any():
                raise ValueError("a table holds NaN, and a constant in WGSL cannot")
            components = np.clip(components, -_LARGEST_FLOAT, _LARGEST_FLOAT).tolist()
        return super().global_literal(type, components)

    def number(self, kind: ScalarKind, number: float) -> ShaderExpr:
        """The shortest decimal for the largest float lies above it, and would be refused."""
        code = super().number(kind, number)
        return code._replace(text=code.text.replace("3.4028235e38", "3.4028234e38"))

    def float_from_bits(self, bits: ShaderExpr) -> ShaderExpr:
        def write(name: str) -> str:
            return (
                "// A constant expression may not be infinite or NaN, but a call's result may.\n"
                f"fn {name}(bits: u32) -> f32 {{\n    return bitcast<f32>(bits);\n}}"
            )

        return self.call(self.define("float_from_bits", write), [bits])

    def call(self, name: str, args: Exprs) -> ShaderExpr:
        """In `f(a < b, c > d)`, the parser would take `<b, c>` for a template's arguments."""
        enclosed = [
            ShaderExpr(arg.as_operand(ATOM))
            if " < " in arg.text and any(" >" in later.text for later in args[index + 1 :])
            else arg
            for index, arg in enumerate(args)
        ]
        return super().call(name, enclosed)

    def array(self, type: Type, listed: str) -> str:
        return f"{self.type_name(type)}({listed})"

    def texel(self, texture: ShaderExpr, x: ShaderExpr, y: ShaderExpr) -> ShaderExpr:
        place = self.construct(vector(2, "int"), [x, y])
        return self.call("textureLoad", [texture, place, ShaderExpr("0")])

    def operation(self, node: ExprNode, args: Exprs) -> ShaderExpr:
        op, type = node.op, node.type
        if op is SELECT:
            return self.call("select", args[::-1])
        if op is Op.NEGATE and type.kind == "uint":  # it has no minus sign
            return infix(prefix("~", args[0]), "+", ShaderExpr("1u"))
        if op in _SHIFTS and type.kind == "int":
            value = self.construct(type, args[:1]) if node.args[0].op is Op.CONSTANT else args[0]
            return infix(value, SYMBOLS[op], self.construct(type._replace(kind="uint"), args[1:]))
        if op in (Op.AND, Op.OR) and type.shape:
            return infix(args[0], SYMBOLS[op], args[1])
        return super().operation(node, args)
