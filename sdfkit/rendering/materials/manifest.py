"""What a program must bind to a shader whose language has no material properties."""

import json
from pathlib import Path
from typing import Any, Self

from ...backends.shader.dialects.wgsl import WGSL
from ...backends.shader.module import ShaderModule
from ...backends.shader.source import ShaderSource, describe_texels
from ...lang.inputs import Input, TextureInput
from ...lang.types import Type
from ...support.files import PathLike, replacing

_WORD = 4  # bytes
_BUFFER_ALIGNMENT = 16


class DescribedSource(ShaderSource):
    """A shader with a `manifest` of its uniforms and textures, which is saved beside it as JSON."""

    manifest: dict[str, Any]

    @classmethod
    def of(cls, source: ShaderSource, module: ShaderModule) -> Self:
        described = cls(source, source.params, source.tables, source.images)
        described.manifest = _manifest(module, source)
        return described

    def save(self, path: PathLike) -> list[Path]:
        """Also writes the manifest: for `hud.wgsl`, to `hud.wgsl.json`."""
        beside = Path(f"{path}.json")
        with replacing(beside) as draft:
            files = super().save(path)
            textures = {
                name: {"file": file.name, **self.manifest["textures"][name]}
                for name, file in zip(self.tables | self.images, files[1:], strict=True)
            }
            draft.write_text(json.dumps(self.manifest | {"textures": textures}, indent=2) + "\n")
        return [*files, beside]


def _manifest(module: ShaderModule, source: ShaderSource) -> dict[str, Any]:
    """The uniforms and the textures as JSON data, by their names in the source."""
    params: dict[str, Any] = {}
    textures: dict[str, Any] = {}
    is_wgsl, offset, binding = isinstance(module.dialect, WGSL), 0, 1
    for spec, name in module.uniforms.items():
        if name in source.params:
            params[name] = _param(spec)
            if is_wgsl:
                params[name]["offset"], offset = _placed(spec.type, offset)
            if is_wgsl and spec.type.is_matrix:
                params[name]["column_stride"] = _alignment(spec.type.shape[0])
            continue
        texels, is_image = (source.tables | source.images)[name], isinstance(spec, TextureInput)
        format = "RGBA8" if texels.itemsize == 1 else describe_texels(texels).split()[-1]
        textures[name] = {"size": texels.shape[1::-1], "format": format}
        if isinstance(spec, TextureInput):
            textures[name] |= {"filter": spec.filter, "wrap": spec.wrap}
        if is_wgsl:  # an image's sampler has the binding after its own
            textures[name]["binding"], binding = binding, binding + 1 + is_image
    buffer = {"buffer_size": _aligned(offset, _BUFFER_ALIGNMENT)} if is_wgsl else {}
    return {"params": params, **buffer, "textures": textures}


def _param(spec: Input) -> dict[str, Any]:
    """A matrix's numbers go column by column, as the graphics APIs take them."""
    default = spec.default.T.ravel() if spec.type.is_matrix else spec.default
    fields = {"type": "color" if spec.is_color else str(spec.type), "default": default.tolist()}
    if spec.min is not None or spec.max is not None:
        fields["min"], fields["max"] = spec.slider_range
    return fields


def _placed(type: Type, offset: int) -> tuple[int, int]:
    """Where a field of a WGSL uniform buffer starts and ends."""
    length = type.shape[0] if type.shape else 1
    alignment = _alignment(length)
    start = _aligned(offset, alignment)
    return start, start + (alignment * length if type.is_matrix else _WORD * length)


def _alignment(length: int) -> int:
    """That of a vector or a matrix's column, in bytes. A vec3 is aligned as a vec4 is."""
    return _WORD * (4 if length == 3 else length)


def _aligned(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment
