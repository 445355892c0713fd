"""GLSL 330 and GLSL ES 3.00."""

from collections.abc import Container, Mapping
from typing import ClassVar

from ....lang.graph import ExprNode
from ....lang.inputs import Input
from ....lang.opcodes import SELECT, Op
from ....lang.types import ScalarKind, Type, vector
from ..expressions import ShaderExpr
from .dialect import Dialect, Exprs

_VECTOR_COMPARISONS = {
    Op.LESS: "lessThan", Op.LESS_EQUAL: "lessThanEqual", Op.GREATER: "greaterThan",
    Op.GREATER_EQUAL: "greaterThanEqual", Op.EQUAL: "equal", Op.NOT_EQUAL: "notEqual",
}  # fmt: skip
_SAMPLER_PREFIXES = {"float": "", "int": "i", "uint": "u"}


class GLSL(Dialect):
    """GLSL 330. All of it but a uniform's initial value is valid as GLSL ES too."""

    extension = ".glsl"
    texture_types: ClassVar[tuple[str, ...]] = ("sampler2D",)
    lookups = "texture", "textureLod", "textureGrad"
    selectable_kinds = ("float",)
    # From the GLSL 4.60 and GLSL ES 3.00 specifications: keywords, and words kept for the future.
    keywords = frozenset(
        """active asm atomic_uint attribute bool break buffer case cast centroid class coherent
        common const continue default defined discard do double else enum extern external false
        filter fixed flat float for goto half highp if in inline inout input int interface invariant
        layout long lowp main mediump namespace noinline noperspective out output packed partition
        patch precise precision public readonly resource restrict return row_major sample sampler
        shared short sizeof smooth static struct subroutine superp switch template this true typedef
        uint uniform union unsigned using varying void volatile while writeonly""".split()
    )
    reserved_pattern = (
        r"[biudhf]?vec[234]|d?mat[234](x[234])?|[iu]?(sampler|image|texture)([123]D|Cube|Buffer)\w*"
        r"|(gl|GL|webgl)_\w*"
    )
    builtins = frozenset(
        """abs acos acosh all any asin asinh atan atanh barrier bitCount ceil clamp cos cosh cross
        dFdx dFdy degrees determinant distance dot equal exp exp2 faceforward floatBitsToInt
        floatBitsToUint floor fma fract frexp ftransform fwidth greaterThan greaterThanEqual
        intBitsToFloat inverse inversesqrt isinf isnan ldexp length lessThan lessThanEqual log log2
        matrixCompMult max min mix mod modf noise1 noise2 noise3 noise4 normalize not notEqual
        outerProduct pow radians reflect refract round roundEven sign sin sinh smoothstep sqrt step
        tan tanh texelFetch texture textureGrad textureLod textureProj textureSize transpose trunc
        uintBitsToFloat""".split()
    )
    renamed: ClassVar[Mapping[str, str]] = {
        Op.ROUND: "roundEven",
        Op.ATAN2: "atan",
        Op.DFDX: "dFdx",
        Op.DFDY: "dFdy",
    }
    vector_operands: ClassVar[Mapping[str, Container[int]]] = {
        **dict.fromkeys((Op.SHIFT_LEFT, Op.SHIFT_RIGHT, Op.MIN, Op.MAX), (0,)),
        **dict.fromkeys((Op.POW, Op.ATAN2, *_VECTOR_COMPARISONS), (0, 1)),
    }

    def type_name(self, type: Type) -> str:
        return str(type)

    def table_texture_type(self, kind: ScalarKind) -> str:
        return f"{_SAMPLER_PREFIXES[kind]}sampler2D"

    def uniform(self, spec: Input, name: str) -> str:
        return f"uniform {self.typed(spec.type, name)} = {self.default(spec)};"

    def float_from_bits(self, bits: ShaderExpr) -> ShaderExpr:
        return self.call("uintBitsToFloat", [bits])

    def texel(self, texture: ShaderExpr, x: ShaderExpr, y: ShaderExpr) -> ShaderExpr:
        place = self.construct(vector(2, "int"), [x, y])
        return self.call("texelFetch", [texture, place, ShaderExpr("0")])

    def operation(self, node: ExprNode, args: Exprs) -> ShaderExpr:
        if node.op is SELECT and node.args[0].type.shape:
            return self.call("mix", args[::-1])
        if node.type.kind == "bool" and node.type.shape and node.op is not SELECT:
            return self.call("not" if node.op is Op.NOT else _VECTOR_COMPARISONS[node.op], args)
        return super().operation(node, args)


class GLSLES(GLSL):
    """GLSL ES 3.00, for WebGL 2. A uniform has no initial value, and a sampler few bits."""

    texture_types = ("highp sampler2D",)

    def table_texture_type(self, kind: ScalarKind) -> str:
        return f"highp {super().table_texture_type(kind)}"

    def uniform(self, spec: Input, name: str) -> str:
        return Dialect.uniform(self, spec, name)
