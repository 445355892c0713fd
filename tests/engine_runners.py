"""Draws the files that `sdfkit export` writes, as each engine would, on Mesa.

GLSL and WGSL run as they are, bound by their manifest. The engines' own includes and built-in
variables are replaced by a few lines here. Pictures are floats from 0 to 1, with the top row first.
"""

import json
import re
from pathlib import Path

import numpy as np
import shader_runners
from PIL import Image

from sdfkit.backends.shader.source import ShaderSource
from sdfkit.gl.context import with_context

SUFFIXES = {
    "glsl": ".glsl", "glsl-es": ".essl", "wgsl": ".wgsl", "bevy": ".wgsl", "hlsl": ".shader",
    "godot": ".gdshader", "godot-3d": ".gdshader",
}  # fmt: skip
_GL_TRIANGLE = """
out vec2 vUv;
void main() {
    vUv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(vUv * 2.0 - 1.0, 0, 1);
}"""
_BEVY_MESH = """
struct Mesh {
    @builtin(position) position: vec4f, @location(0) world_position: vec4f,
    @location(1) world_normal: vec3f, @location(2) uv: vec2f,
}
@vertex fn vertex(@builtin(vertex_index) i: u32) -> Mesh {
    let at = vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i & 2u) * 2.0 - 1.0, 0.0, 1.0);
    return Mesh(at, at, at.xyz, at.xy * vec2f(0.5, -0.5) + 0.5);
}"""
_UNITY_INCLUDE = """
static const float4 _Time = float4(0.05, 1, 2, 3) * {time};
float4 UnityObjectToClipPos(float4 position) {{ return position; }}
"""
_FORMAT = re.compile(r"(RGBA|RG|R)32(F|I|UI)")


def draw(language, source, folder, size, time=0.0, params=None, is_linear=False):
    """Saves a shader and draws it. `params` go by sdfkit's names for the uniforms."""
    path, params = Path(folder, "drawn" + SUFFIXES[language]), params or {}
    source.save(path)
    if language == "hlsl":
        return _as_unity(source, size, time, params, is_linear)
    if language.startswith("godot"):
        return _as_godot(source, size, time, params, is_linear)
    shader_runners.require("glsl" if language.startswith("glsl") else "wgsl")
    text, manifest = path.read_text(), json.loads(Path(f"{path}.json").read_text())
    given = {"time": time, **params}
    assert params.keys() <= manifest["params"].keys()
    for name, each in manifest["params"].items():
        each["value"] = np.ravel(given.get(name, each["default"]), "F")
    for each in manifest["textures"].values():
        each["texels"] = _texels(path.with_name(each["file"]), each)
    if language.startswith("glsl"):
        return with_context(lambda gl: _on_gl(gl, text, manifest, size))
    if language == "bevy":
        text = text.replace("#{MATERIAL_BIND_GROUP}", "0") + _BEVY_MESH
    return _on_webgpu(text, manifest, size)


def _texels(file, described):
    if described["format"] == "RGBA8":
        return np.asarray(Image.open(file))
    kind = _FORMAT.fullmatch(described["format"])[2][0].lower()
    return np.fromfile(file, f"<{kind}4").reshape(*described["size"][::-1], -1)


def _on_gl(gl, text, manifest, size):
    program = gl.program(text.partition("\n")[0] + _GL_TRIANGLE, text)
    for name, each in manifest["params"].items():
        if name in program:
            program[name].value = (
                each["value"].tolist() if each["value"].size > 1 else each["value"].item()
            )
    for unit, (name, each) in enumerate(manifest["textures"].items()):
        texels = each["texels"][::-1] if "filter" in each else each["texels"]
        dtype = "f1" if texels.itemsize == 1 else f"{texels.dtype.kind}4"
        texture = gl.texture(each["size"], texels.shape[2], texels.tobytes(), dtype=dtype)
        texture.repeat_x = texture.repeat_y = each.get("wrap") == "repeat"
        texture.filter = (gl.NEAREST, gl.NEAREST)
        if each.get("filter") == "linear":
            texture.build_mipmaps()
        each["texture"], program[name].value = texture, unit
    for unit, each in enumerate(manifest["textures"].values()):
        each["texture"].use(unit)
    target = gl.framebuffer([gl.renderbuffer(size, 4, dtype="f4")])
    target.use()
    gl.vertex_array(program, []).render(vertices=3)
    return np.frombuffer(target.read(components=4, dtype="f4"), "f4").reshape(*size[::-1], 4)[::-1]


def _on_webgpu(text, manifest, size):
    gpu, words = shader_runners.device(), np.zeros(manifest["buffer_size"] // 4, "f4")
    for each in manifest["params"].values():
        value = each["value"]
        if "column_stride" in each:
            side = int(each["type"][-1])
            padding = each["column_stride"] // 4 - side
            value = np.pad(value.reshape(side, side), [(0, 0), (0, padding)]).ravel()
        view = words.view("u4") if each["type"] == "bool" else words
        view[each["offset"] // 4 :][: len(value)] = value
    resources = {0: {"buffer": gpu.create_buffer_with_data(data=words, usage="UNIFORM")}}
    for each in manifest["textures"].values():
        kind = {"f": "float", "i": "sint", "u": "uint"}[each["texels"].dtype.kind]
        if "filter" not in each:
            resources[each["binding"]] = shader_runners.texture_view([each["texels"]], kind)
            continue
        levels = shader_runners.mipmaps(each["texels"], False)
        resources[each["binding"]] = shader_runners.texture_view(levels, "float")
        resources[each["binding"] + 1] = gpu.create_sampler(
            mag_filter=each["filter"], min_filter=each["filter"]
        )
    module, format = gpu.create_shader_module(code=text), "rgba32float"
    pipeline = gpu.create_render_pipeline(
        layout="auto",
        vertex={"module": module, "entry_point": "vertex"},
        fragment={"module": module, "entry_point": "fragment", "targets": [{"format": format}]},
    )
    entries = [{"binding": n, "resource": each} for n, each in resources.items()]
    group = gpu.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
    return shader_runners.draw_triangle(pipeline, group, format, size).view("f4")


def unity_properties(source):
    """The type and the default of each number in the Properties block."""
    pattern = (
        r'^ +(?:\[\w+\] )?(_\w+) \("[^"]*", (Float|Range|Vector|Color)[^=]*= \(?([-\d., ]+)\)?$'
    )
    found = re.findall(pattern, source, re.MULTILINE)
    return {name: (kind, np.array(text.split(","), float)) for name, kind, text in found}


def _to_linear(color):
    color = np.asarray(color)
    return np.where(color <= 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4)


def _as_unity(source, size, time, params, is_linear):
    include = _UNITY_INCLUDE.format(time=time) + "#define UNITY_COLORSPACE_GAMMA" * (not is_linear)
    code = source.partition("CGPROGRAM")[2].partition("ENDCG")[0]
    code = code.replace('#include "UnityCG.cginc"', include)
    shader_runners.require("hlsl")
    shader_runners.spirv(code, "vertex_", "vert")
    given = {"_" + name.title().replace("_", ""): value for name, value in params.items()}
    values, properties = {}, unity_properties(source)
    assert given.keys() <= properties.keys() == source.params.keys()
    for name, declared in source.params.items():
        kind, default = properties[name]
        value = np.ravel(given.get(name, default[: np.size(declared)])).astype(float)
        values[name] = _to_linear(value) if kind == "Color" and is_linear else value
    call = f"Corner_ corner = {{position, pixel / float2{size}}}; color = fragment_(corner);"
    plain = ShaderSource(code.replace(") : SV_Target", ")"), values, source.tables, source.images)
    return shader_runners.draw("hlsl", plain, call, size)[::-1]


def _as_godot(source, size, time, params, is_linear):
    built_in = f"""const float TIME = {float(time)};
        const bool OUTPUT_IS_SRGB = {str(not is_linear).lower()};
        vec2 UV; vec4 COLOR; vec3 ALBEDO; float ALPHA = 1.0;\n"""
    code = built_in + re.sub(r"^(shader_type|render_mode) .*", "", source, flags=re.MULTILINE)
    for name in re.findall(r"uniform vec3 (\w+) : source_color", source) if is_linear else ():
        params = params | {name: _to_linear(params.get(name, source.params[name]))}
    result = "COLOR" if "canvas_item" in source else "vec4(ALBEDO, ALPHA)"
    call = f"UV = pixel / vec2{size}; UV.y = 1.0 - UV.y; fragment(); color = {result};"
    plain = ShaderSource(code, source.params, source.tables, source.images)
    return shader_runners.draw("godot", plain, call, size, params)[::-1]
