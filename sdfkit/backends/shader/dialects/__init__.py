"""The shading languages. `Dialect` writes what they share, and each subclass the rest."""

from typing import Literal

from .dialect import Dialect
from .glsl import GLSL, GLSLES
from .godot import Godot
from .hlsl import HLSL
from .wgsl import WGSL

Language = Literal["glsl", "glsl-es", "hlsl", "wgsl", "godot"]

DIALECTS: dict[Language, type[Dialect]] = {
    "glsl": GLSL,
    "glsl-es": GLSLES,
    "hlsl": HLSL,
    "wgsl": WGSL,
    "godot": Godot,
}
