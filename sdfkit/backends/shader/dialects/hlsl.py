"""HLSL for shader model 4 and later, as both FXC and HLSL 2021 take it.

A matrix has the rows that it has in Python, so `m @ v` is `mul(m, v)`.
"""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import ClassVar

from ....lang.graph import ExprNode
from ....lang.inputs import Input
from ....lang.opcodes import Op
from ....lang.types import ScalarKind, Type, vector
from ..expressions import UNARY, ShaderExpr
from .dialect import Dialect, Exprs

_MOST_UNROLLED = 16  # iterations. FXC tries to unroll any loop of fixed length, for minutes


class HLSL(Dialect):
    extension = ".hlsl"
    indexes_rows = True
    y_is_up = False
    sampler_prefix = "sampler"  # by which Unity gives it the texture's own settings
    texture_types = "Texture2D", "SamplerState"
    lookups = "Sample", "SampleLevel", "SampleGrad"
    # From Microsoft's reference, with DXC's additions and what Unity and Unreal define.
    keywords = frozenset(
        """asm asm_fragment auto break case catch cbuffer centroid char class column_major compile
        compile_fragment const const_cast continue decl default defined delete discard do
        dynamic_cast else enum explicit export extern false for friend fxgroup globallycoherent goto
        groupshared if in indices inline inout interface layout line lineadj linear long main matrix
        mutable namespace new nointerpolation noperspective operator out packoffset pass payload
        pixelfragment pixelshader point precise primitives private protected public register
        reinterpret_cast return row_major sample sampler sampler_state shared short signed sizeof
        snorm stateblock stateblock_state static static_cast string struct switch tbuffer technique
        technique10 technique11 template texture this throw triangle triangleadj true try typedef
        typename typeof uniform union unorm unsigned using vector vertexfragment vertexshader
        vertices virtual void volatile while""".split()
    )
    # Engines define macros in capitals, such as PI.
    reserved_pattern = (
        r"(bool|u?int|dword|half|float|double|fixed|real|min1[026](float|u?int)|(u?int|float)\d+_t)"
        r"([1-4](x[1-4])?)?|(RW)?([Tt]exture|[Ss]ampler)([123]D|Cube|CUBE|RECT)\w*"
        r"|\w*Buffer|\w+(State|Shader|Stream|Patch)|Pass|Sampler|"
        r"Light|Material|Parameters|Primitive|View|Technique|Texture|(unity|gl)_\w*"
        r"|sampler\w+|[A-Z][A-Z0-9_]+"
    )
    builtins = frozenset(
        """abort abs acos acosh all and any asdouble asfloat asin asinh asint asuint atan atan2
        atanh ceil clamp clip cos cosh countbits cross ddx ddx_coarse ddx_fine ddy ddy_coarse
        ddy_fine degrees determinant distance dot dst errorf exp exp2 f16tof32 f32tof16 faceforward
        firstbithigh firstbitlow floor fma fmod frac frexp fwidth isfinite isinf isnan ldexp length
        lerp lit log log10 log2 mad max min modf msad4 mul noise normalize or pow printf radians rcp
        reflect refract reversebits round rsqrt saturate select sign sin sincos sinh smoothstep sqrt
        step tan tanh tex1D tex2D tex3D texCUBE transpose trunc""".split()
    )
    renamed: ClassVar[Mapping[str, str]] = {"fract": "frac", Op.DFDX: "ddx", Op.DFDY: "ddy"}
    vector_operands: ClassVar[Mapping[str, Container[int]]] = dict.fromkeys(
        (Op.SHIFT_LEFT, Op.SHIFT_RIGHT), (0,)
    )

    def type_name(self, type: Type) -> str:
        return type.kind + "x".join(map(str, type.shape))

    def table_texture_type(self, kind: ScalarKind) -> str:
        return f"Texture2D<{kind}4>"

    def global_constant(self, type: Type, name: str, value: str) -> str:
        return "static " + super().global_constant(type, name, value)

    def uniform(self, spec: Input, name: str) -> str:
        return super().uniform(spec, name).removeprefix("uniform ")

    def resource(self, type_name: str, name: str) -> str:
        return f"{type_name} {name};"

    def for_head(self, counter: str, count: ShaderExpr) -> str:
        is_short = count.text.isdigit() and int(count.text) <= _MOST_UNROLLED
        return ("" if is_short else "[loop] ") + super().for_head(counter, count)

    def return_struct(self, name: str, fields: Exprs, variable: Callable[[], str]) -> list[str]:
        result, listed = variable(), ", ".join(each.text for each in fields)
        return [self.variable(name, result, f"{{{listed}}}"), f"return {result};"]

    def float_from_bits(self, bits: ShaderExpr) -> ShaderExpr:
        return self.call("asfloat", [bits])

    def matrix(self, type: Type, rows: Sequence[Exprs]) -> ShaderExpr:
        return self.construct(type, [each for row in rows for each in row])

    def from_columns(self, type: Type, columns: Exprs) -> ShaderExpr:
        return self.call("transpose", [self.construct(type, columns)])

    def splat(self, type: Type, scalar: ShaderExpr) -> ShaderExpr:
        return ShaderExpr(f"({self.type_name(type)}){scalar.as_operand(UNARY)}", UNARY)

    def array(self, type: Type, listed: str) -> str:
        return f"{{{listed}}}"

    def texel(self, texture: ShaderExpr, x: ShaderExpr, y: ShaderExpr) -> ShaderExpr:
        place = self.construct(vector(3, "int"), [x, y, ShaderExpr("0")])
        return self.call(f"{texture.text}.Load", [place])

    def sample(self, texture: ShaderExpr, args: Exprs) -> ShaderExpr:
        name, sampler = self.texture_names(texture.text)
        return self.call(f"{name}.{self.lookups[len(args) - 1]}", [ShaderExpr(sampler), *args])

    def operation(self, node: ExprNode, args: Exprs) -> ShaderExpr:
        return self.call("mul", args) if node.op is Op.MATMUL else super().operation(node, args)

    def builtin(self, node: ExprNode, args: Exprs) -> ShaderExpr:
        code = super().builtin(node, args)
        gives_integers = node.routine.name == "sign"
        return self.construct(node.type, [code]) if gives_integers else code
