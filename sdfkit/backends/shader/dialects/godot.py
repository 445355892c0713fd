"""Godot 4's shading language: GLSL ES, as far as Godot's own parser takes it."""

from collections.abc import Sequence

import numpy as np

from ....lang.inputs import Input, TextureInput
from ....lang.types import FLOAT, ScalarKind, Type, vector
from ..expressions import ShaderExpr
from .dialect import Exprs
from .glsl import GLSL

_DECIMALS = 14  # with which Godot writes a literal into its GLSL; a tiny float needs more


class Godot(GLSL):
    extension = ".gdshaderinc"
    has_overloads = False  # before Godot 4.4
    has_integer_textures = False  # an Image has no such format
    has_matrix_arithmetic = False
    allows_shadowing = has_mirrored_wrap = y_is_up = v_is_up = False
    keywords = GLSL.keywords | frozenset(
        """fog fragment global group_uniforms instance instance_index light process render_mode
        repeat_disable repeat_enable shader_type sky source_color start stencil_mode
        color_conversion_disabled vertex""".split()
    )
    # Built-in variables, such as UV, TIME and E, are in capitals.
    reserved_pattern = (
        GLSL.reserved_pattern + r"|(hint|filter)_\w+|samplerExternalOES|E|[A-Z][A-Z0-9_]+"
    )
    builtins = GLSL.builtins | frozenset(
        """bitfieldExtract bitfieldInsert bitfieldReverse findLSB findMSB screen_uv_to_sdf
        sdf_to_screen_uv texture_sdf texture_sdf_normal emit_subparticle""".split()
    )

    def uniform(self, spec: Input, name: str) -> str:
        hint = ""
        if spec.type == FLOAT and (spec.min is not None or spec.max is not None):
            limits = (self.global_literal(FLOAT, [each]) for each in spec.slider_range)
            hint = f" : hint_range({', '.join(limits)})"
        return f"uniform {self.typed(spec.type, name)}{hint} = {self.default(spec)};"

    def texture(self, spec: TextureInput, name: str) -> list[str]:
        filter = "filter_linear_mipmap" if spec.filter == "linear" else "filter_nearest"
        wrap = "repeat_enable" if spec.wrap == "repeat" else "repeat_disable"
        return [f"uniform sampler2D {name} : {filter}, {wrap};"]

    def table_texture_type(self, kind: ScalarKind) -> str:
        return "highp sampler2D"

    def has_literal(self, number: float) -> bool:
        return super().has_literal(number) and np.float32(round(number, _DECIMALS)) == number

    def global_literal(self, type: Type, components: Sequence[float]) -> str:
        plain = GLSL(self.define)
        return self._assemble(type, [plain.number(type.kind, each) for each in components]).text

    def matrix(self, type: Type, rows: Sequence[Exprs]) -> ShaderExpr:
        columns = [self.construct(vector(len(rows)), each) for each in zip(*rows, strict=True)]
        return self.from_columns(type, columns)
