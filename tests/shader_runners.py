"""Compiles and runs exported source: WGSL and HLSL on Vulkan through wgpu, and GLSL on OpenGL.

`draw` runs a few statements for each pixel, after a `ShaderSource`. `evaluate` uses that to call
one of its functions on arrays. Godot's language runs as the GLSL ES that it is a subset of.
"""

import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import sdfkit as sk
from sdfkit.backends.shader.dialects import DIALECTS
from sdfkit.backends.shader.expressions import ShaderExpr
from sdfkit.gl.context import renderer_name, with_context
from sdfkit.lang.types import Type, vector
from sdfkit.rendering.targets import FULLSCREEN_TRIANGLE

LANGUAGES = list(DIALECTS)

# Each calls the statements with `pixel`, whose y is up, and writes the four words that they return.
_GLSL_MAIN = """
uvec4 words_(vec2 pixel) {{ {statements} }}
out uvec4 target_;
void main() {{ target_ = words_(gl_FragCoord.xy); }}
"""
_MAINS = {
    "hlsl": """
uint4 main(float4 position : SV_Position) : SV_Target {{
    zero_ = uint(position.z);
    float2 pixel = float2(position.x, {height}.0 - position.y);
    {statements}
}}
""",
    "wgsl": """
@fragment fn main(@builtin(position) position: vec4f) -> @location(0) vec4u {{
    let pixel = vec2f(position.x, {height}.0 - position.y);
    {statements}
}}
""",
}
_ES_HEADER = "#version 300 es\nprecision highp float;\nprecision highp int;\n"
_GL_TRIANGLE = FULLSCREEN_TRIANGLE.partition("\n")[2]
_WGSL_TRIANGLE = """
@vertex fn main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i & 2u) * 2.0 - 1.0, 0.0, 1.0);
}
"""
_TO_BITS = {"hlsl": "asuint", "wgsl": "bitcast<{}>"}
_FROM_BITS = {"hlsl": "asfloat", "wgsl": "bitcast<f32>"}
_FIRST_HLSL_BINDING = 1  # the globals' buffer has 0


def require(language):
    """Skips the test if this machine cannot run the language."""
    if language in _MAINS:
        if language == "hlsl" and not shutil.which("glslangValidator"):
            pytest.skip("needs glslangValidator, from Debian's glslang-tools")
        if not device():
            pytest.skip("needs a Vulkan driver, such as Debian's mesa-vulkan-drivers")
        return
    try:
        renderer_name()
    except sk.GLError as error:
        pytest.skip(str(error))


@cache
def device():
    import wgpu
    from wgpu.backends.wgpu_native.extras import set_instance_extras

    set_instance_extras(backends=["Vulkan"])  # so that it leaves OpenGL's contexts alone
    found = [a for a in wgpu.gpu.enumerate_adapters_sync() if a.info["backend_type"] == "Vulkan"]
    return found[0].request_device_sync(required_features=["float32-filterable"]) if found else None


def spirv(hlsl, entry="main", stage="frag"):
    """HLSL, compiled by glslang."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "shader.spv")
        command = [
            "glslangValidator",
            "--stdin",
            "-D",
            "-V",
            "-S",
            stage,
            "-e",
            entry,
            "-o",
            output,
        ]
        result = subprocess.run(command, input=hlsl, capture_output=True, text=True)
        assert result.returncode == 0, f"{result.stdout}\n{_numbered(hlsl)}"
        return output.read_bytes()


def _numbered(text):
    return "\n".join(f"{n:4} {line[:200]}" for n, line in enumerate(text.splitlines()[:400], 1))


def draw(language, source, statements, size, params=None, tables=None):
    """The vec4 that `statements` give at each `pixel`, as an array with the bottom row first.

    The statements end with `color = ...;`. `params` replace the defaults in `source.params`.
    """
    dialect = DIALECTS[language](None)
    zero = dialect.literal(vector(4), [0] * 4).text
    bits = _TO_BITS.get(language, "floatBitsToUint").format("vec4u")
    whole = f"{dialect.variable(vector(4), 'color', zero, True)} {statements} return {bits}(color);"
    return draw_words(language, source, whole, size, params, tables).view(np.float32)


def draw_words(language, source, statements, size, params=None, tables=None, declarations=""):
    """Like `draw`, for statements that return four unsigned integers."""
    require(language)
    main = _MAINS.get(language, _GLSL_MAIN).format(statements=statements, height=size[1])
    text = f"{source}\n{declarations}{main}"
    textures = source.tables | (tables or {})
    if language not in _MAINS:
        # Where the language has initial values, they are what is tested.
        given = (source.params if language == "glsl-es" else {}) | (params or {})
        return with_context(lambda gl: _on_gl(gl, language, text, size, given, textures, source))
    return _on_vulkan(language, text, size, source.params | (params or {}), textures, source)[::-1]


def _sampling(source, name):
    """Whether an image is filtered, and how it wraps, as its declaration says."""
    line = re.search(rf"^.*\b(sampler_?)?{name}\b.*(linear|nearest).*$", source, re.MULTILINE)[0]
    settings = line.rpartition(name)[2]
    is_repeated = "repeat" in settings and "disable" not in settings
    return "linear" in settings, "repeat" if is_repeated else re.findall("mirror|$", settings)[0]


def mipmaps(image, is_filtered):
    """The levels of an image, as floats. An odd side loses its last texel."""
    levels = [(image / 255 if image.dtype == np.uint8 else image).astype(np.float32)]
    while is_filtered and max(shape := levels[-1].shape[:2]) > 1:
        height, width = (max(side // 2, 1) for side in shape)
        even = levels[-1][: 2 * height, : 2 * width]
        levels.append(even.reshape(height, -1, width, even.shape[1] // width, 4).mean(axis=(1, 3)))
    return levels


def _on_gl(gl, language, text, size, params, tables, source):
    header = "#version 330 core\n" if language == "glsl" else _ES_HEADER
    if language == "godot":  # no hints, initial values as constants, and y down
        text = re.sub(r"^(uniform [\w ]+) : [^=;]+", r"\1", text, flags=re.MULTILINE)
        text = re.sub(r"^uniform (\w+ (\w+)) ?=", _godot_uniform(params), text, flags=re.MULTILINE)
        text = re.sub(r"\bdFdy\(", "(-1.0) * dFdy(", text)
    try:
        program = gl.program(vertex_shader=header + _GL_TRIANGLE, fragment_shader=header + text)
    except Exception as error:
        raise AssertionError(f"{error}\n{_numbered(header + text)}") from None
    for name, value in params.items():
        if program.get(name, None) is not None:
            program[name].value = np.ravel(value, "F").tolist() if np.ndim(value) else value
    textures = {}
    for name, texels in tables.items():
        height, width, channels = texels.shape
        format = texels.dtype.kind + "4"
        textures[name] = gl.texture((width, height), channels, texels.tobytes(), dtype=format)
        textures[name].filter = (gl.NEAREST, gl.NEAREST)
    for name, image in source.images.items():
        is_filtered, wrap = _sampling(source, name)
        assert wrap != "mirror", "moderngl cannot mirror a texture"
        [texels] = mipmaps(image if language == "godot" else image[::-1], False)
        texture = textures[name] = gl.texture(texels.shape[1::-1], 4, texels.tobytes(), dtype="f4")
        texture.repeat_x = texture.repeat_y = wrap == "repeat"
        texture.filter = (gl.NEAREST, gl.NEAREST)
        if is_filtered:
            texture.build_mipmaps()
    for unit, (name, texture) in enumerate(textures.items()):
        if program.get(name, None) is not None:
            program[name].value = unit
            texture.use(unit)
    target = gl.framebuffer([gl.renderbuffer(size, 4, dtype="u4")])
    target.use()
    gl.vertex_array(program, []).render(vertices=3)
    return np.frombuffer(target.read(components=4, dtype="u4"), np.uint32).reshape(*size[::-1], 4)


def _godot_uniform(params):
    return lambda m: f"uniform {m[1]}; //" if m[2] in params else f"const {m[1]} ="


def _uniform_buffer(language, params):
    """The Params laid out as a WGSL struct, as glslang does too. HLSL's matrices go by row."""
    words = []
    for value in map(np.asarray, params.values()):
        own = value.astype(np.uint32 if value.dtype == bool else np.float32).view(np.uint32)
        for column in np.atleast_2d(own if language == "hlsl" else own.T):
            alignment = 4 if len(column) == 3 else len(column)
            words += [0] * (-len(words) % alignment) + column.tolist()
        words += [0] * (own.shape == (3, 3))
    return np.array(words + [0] * (4 - len(words) % 4), np.uint32)


def _on_vulkan(language, text, size, params, tables, source):
    gpu = device()
    if language == "hlsl":
        pattern, bindings = r"^(Texture2D(?:<\w+>)?|SamplerState) (\w+);", {}

        def bind(match):
            bindings[match[2]] = len(bindings) + _FIRST_HLSL_BINDING
            return f"[[vk::binding({bindings[match[2]]})]] {match[0]}"

        # wgpu refuses SPIR-V that has an infinite constant, so the compiler must not fold one.
        # It also ignores the decoration by which glslang stores a matrix by column.
        header = "#pragma pack_matrix(row_major)\nstatic uint zero_;\n"
        text = header + text.replace("asfloat(0x", "asfloat(zero_ + 0x")
        code = spirv(re.sub(pattern, bind, text, flags=re.MULTILINE))
    else:
        code = text
        bindings = {name: int(n) for n, name in re.findall(r"@binding\((\d+)\) var (\w+)", text)}
    entries = []  # (binding, layout, resource)
    if params:
        buffer = gpu.create_buffer_with_data(
            data=_uniform_buffer(language, params), usage="UNIFORM"
        )
        entries.append((0, {"buffer": {}}, {"buffer": buffer}))
    for name, texels in tables.items():
        kind = {"f": "float", "i": "sint", "u": "uint"}[texels.dtype.kind]
        entries.append(
            (bindings[name], {"texture": {"sample_type": kind}}, texture_view([texels], kind))
        )
    for name, image in source.images.items():
        is_filtered, wrap = _sampling(source, name)
        filter = "linear" if is_filtered else "nearest"
        mode = {"repeat": "repeat", "mirror": "mirror-repeat", "": "clamp-to-edge"}[wrap]
        sampler = gpu.create_sampler(
            address_mode_u=mode, address_mode_v=mode,
            mag_filter=filter, min_filter=filter, mipmap_filter=filter,
        )  # fmt: skip
        levels = mipmaps(image[::-1] if language == "hlsl" else image, is_filtered)  # as Unity
        entries.append((bindings[name], {"texture": {}}, texture_view(levels, "float")))
        entries.append((bindings[name] + 1, {"sampler": {}}, sampler))
    return _render(code, entries, size)


def texture_view(levels, kind):
    height, width, channels = levels[0].shape
    texture = device().create_texture(
        size=(width, height, 1),
        format=f"{'rgba'[:channels]}32{kind}",
        mip_level_count=len(levels),
        usage="TEXTURE_BINDING|COPY_DST",
    )
    for level, texels in enumerate(map(np.ascontiguousarray, levels)):
        place, layout = (
            {"texture": texture, "mip_level": level},
            {"bytes_per_row": texels[0].nbytes},
        )
        device().queue.write_texture(place, texels, layout, (*texels.shape[1::-1], 1))
    return texture.create_view()


@cache
def _triangle():
    return {"module": device().create_shader_module(code=_WGSL_TRIANGLE), "entry_point": "main"}


def _render(code, entries, size):
    gpu, format = device(), "rgba32uint"
    layout = gpu.create_bind_group_layout(
        entries=[{"binding": n, "visibility": "FRAGMENT", **kind} for n, kind, _ in entries]
    )
    resources = [{"binding": n, "resource": resource} for n, _, resource in entries]
    module = gpu.create_shader_module(code=code)
    pipeline = gpu.create_render_pipeline(
        layout=gpu.create_pipeline_layout(bind_group_layouts=[layout]),
        vertex=_triangle(),
        fragment={"module": module, "entry_point": "main", "targets": [{"format": format}]},
    )
    return draw_triangle(
        pipeline, gpu.create_bind_group(layout=layout, entries=resources), format, size
    )


def draw_triangle(pipeline, bind_group, format, size):
    """The four words of each pixel, with the top row first."""
    gpu = device()
    target = gpu.create_texture(size=(*size, 1), format=format, usage="RENDER_ATTACHMENT|COPY_SRC")
    encoder = gpu.create_command_encoder()
    attachment = {"view": target.create_view(), "load_op": "clear", "store_op": "store"}
    render_pass = encoder.begin_render_pass(color_attachments=[attachment])
    render_pass.set_pipeline(pipeline)
    render_pass.set_bind_group(0, bind_group)
    render_pass.draw(3)
    render_pass.end()
    gpu.queue.submit([encoder.finish()])
    words = gpu.queue.read_texture({"texture": target}, {"bytes_per_row": size[0] * 16}, (*size, 1))
    return np.frombuffer(words, np.uint32).reshape(*size[::-1], 4)


_WIDTH = 256  # elements in a row of the picture that `evaluate` draws


def evaluate(language, source, name, arguments, results, params=None, tables=None):
    """Calls the function `name` for each element of a batch, and returns a list of its results.

    `arguments` are pairs of a Type and an array whose first axis is the batch, or text to pass as
    it is. `results` is a Type, or for a struct its name and a dict of its fields' Types.
    """
    dialect = DIALECTS[language](None)
    arrays = [_to_words(*each) for each in arguments if not isinstance(each, str)]
    words = np.concatenate([*arrays, np.zeros((len(arrays[0]) if arrays else 1, 1), "u4")], axis=1)
    count, inputs = words.shape
    rows, reads = -(-count // _WIDTH), iter(range(inputs))
    padded = words[np.minimum(np.arange(rows * _WIDTH), count - 1)].reshape(rows, _WIDTH, inputs)
    texels = padded.transpose(2, 0, 1).reshape(-1, _WIDTH, 1)[:, : min(count, _WIDTH)]

    # Row y of the picture holds the words from 4 * (y // rows) on, for row y % rows of the batch.
    integer = dialect.type_name(Type("int"))
    lines = [
        dialect.variable(Type("int"), "x_", f"{integer}(pixel.x)"),
        dialect.variable(Type("int"), "part_", f"{integer}(pixel.y) / {rows}"),
        dialect.variable(Type("int"), "y_", f"{integer}(pixel.y) - part_ * {rows}"),
    ]

    def read():
        place = map(ShaderExpr, ("words_in_", "x_", f"y_ + {next(reads) * rows}"))
        return dialect.texel(*place).text + ".x"

    values = [a if isinstance(a, str) else _from_text(language, a[0], read) for a in arguments]
    type, fields = (results, None) if isinstance(results, Type) else results
    lines.append(dialect.variable(type, "result_", f"{name}({', '.join(values)})"))
    parts = {f"result_.{field}": t for field, t in fields.items()} if fields else {"result_": type}
    outputs = [each for text, t in parts.items() for each in _to_text(language, t, text)]
    outputs += ["0u"] * (-len(outputs) % 4)
    four = dialect.type_name(vector(4, "uint"))
    for part in range(len(outputs) // 4):
        listed = ", ".join(outputs[4 * part : 4 * part + 4])
        lines.append(f"if (part_ == {part}) {{ return {four}({listed}); }}")
    lines.append(f"return {four}(0u, 0u, 0u, 0u);")

    dialect.next_binding = 99
    declaration = dialect.resource(_word_texture(dialect), "words_in_")
    size, tables = (
        (texels.shape[1], rows * len(outputs) // 4),
        {"words_in_": texels, **(tables or {})},
    )
    picture = draw_words(language, source, "\n".join(lines), size, params, tables, declaration)
    flat = picture.reshape(len(outputs) // 4, -1, 4).transpose(1, 0, 2).reshape(-1, len(outputs))
    ends = np.cumsum([t.size for t in parts.values()])
    columns = np.split(flat[:count], ends, axis=1)
    return [_from_words(t, each) for t, each in zip(parts.values(), columns, strict=False)]


def _word_texture(dialect):
    is_godot = not dialect.has_integer_textures
    return "highp usampler2D" if is_godot else dialect.table_texture_type("uint")


def _to_words(type, array):
    values = np.asarray(array, type.dtype(np.dtype("f4"))).reshape(len(array), -1)
    return values.astype("u4") if type.kind == "bool" else values.view("u4")


def _from_words(type, words):
    words = np.ascontiguousarray(words).reshape(-1, *type.shape)
    return words != 0 if type.kind == "bool" else words.view(type.dtype(np.dtype("f4")))


def _from_text(language, type, read):
    """A value made of words, row by row. Only HLSL lists a matrix in that order."""
    dialect = DIALECTS[language](None)
    from_bits = _FROM_BITS.get(language, "uintBitsToFloat")
    convert = from_bits if type.kind == "float" else dialect.type_name(type.scalar)
    scalars = np.array([f"{convert}({read()})" for _ in range(type.size)]).reshape(type.shape)
    listed = ", ".join(scalars.ravel("C" if language == "hlsl" else "F"))
    return f"{dialect.type_name(type)}({listed})" if type.shape else listed


def _to_text(language, type, value):
    """The words of a value, row by row."""
    to_bits = _TO_BITS.get(language, "floatBitsToUint").format("u32")
    convert = to_bits if type.kind == "float" else "u32" if language == "wgsl" else "uint"
    order = 1 if language == "hlsl" else -1
    places = ("".join(f"[{i}]" for i in index[::order]) for index in np.ndindex(type.shape))
    return [f"{convert}({value}{place})" for place in places]
