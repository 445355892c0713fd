"""Shaders as people write them for Shadertoy and glslViewer."""

import datetime

import numpy as np
import pytest
from helpers import assert_close, sdfkit
from PIL import Image

import sdfkit as sk
from sdfkit.rendering import scene_files
from sdfkit.rendering.image import as_drawable

pytestmark = pytest.mark.usefixtures("gl")


def toy(body):
    return f"void mainImage(out vec4 c, in vec2 p) {{\n{body}\n}}\n"


@pytest.fixture
def draw(tmp_path):
    def draw(source, size=(4, 2), files=(), textures=None, **options):
        for name, text in {"main.glsl": source, **dict(files)}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        shader = sk.Shader.load(tmp_path / "main.glsl", textures=textures)
        return np.asarray(sk.render(shader, size=size, **options)) / 255

    return draw


GRADIENT = "vec4(gl_FragCoord.xy / u_resolution, u_time, 0.0)"
VIEWER = "uniform vec2 u_resolution;\nuniform float u_time;\n"


@pytest.mark.parametrize(
    "source",
    [
        toy("c = vec4(p / iResolution.xy, iTime, 0.0);"),
        toy("c = vec4(gl_FragCoord.xy / iResolution.xy, iGlobalTime * float(HW_PERFORMANCE), 0);"),
        "uniform vec3 iResolution;\n// void main() {}\n"
        + toy("c = vec4(p / iResolution.xy, iTime, 1);"),
        ("\ufeff// é\n" + toy("c = vec4(p / iResolution.xy, iTime, 0.0);")).replace("\n", "\r\n"),
        b"/* caf\xe9 #include <x> */" + toy("c = vec4(p / iResolution.xy, iTime, 0.0);").encode(),
        f"#ifdef GL_ES\nprecision mediump float;\n#endif\n{VIEWER}void main() {{ gl_FragColor = {GRADIENT}; }}",
        f"#version 100\n#extension GL_OES_standard_derivatives : enable\n{VIEWER}void main(void) {{ gl_FragData[0] = {GRADIENT}; }}",
        f"  #version 300 es\nprecision highp float;\n{VIEWER}out lowp vec4 o;\nvoid main() {{ o = {GRADIENT}; }}",
        f"#version 410 core\n{VIEWER}layout(location = 0) out vec4 o;\nvoid main() {{ o = {GRADIENT}; }}",
        "#version 120\nvarying vec2 v_texcoord; uniform float u_time;\nvoid main() { gl_FragColor = vec4(v_texcoord, u_time, 1); }",
    ],
)
def test_dialects_in_tiles(draw, source):
    x, y = np.meshgrid((np.arange(1100) + 0.5) / 1100, (np.arange(300)[::-1] + 0.5) / 300)
    assert_close(draw(source, (1100, 300), time=0.2), np.dstack([x, y, x * 0 + 0.2]), 0.6 / 255)


def test_every_uniform(draw):
    today = datetime.date.today()
    checks = [
        "iFrame == 120",
        "abs(iTimeDelta * iFrameRate - 1.0) < 1e-5",
        "iMouse == vec4(0)",
        "iSampleRate == 44100.0",
        "iResolution == vec3(4, 2, 1)",
        "iChannelTime[3] == 2.0",
        "iChannelResolution[1].x == 0.0",
        f"abs(iDate.x * 12.0 + iDate.y - {today.year * 12 + today.month - 1}.0) <= 1.0 && iDate.y < 12.0",
    ]
    assert (draw(toy(f"c = vec4({' && '.join(checks)});"), time=2) == 1).all()


def test_images_stand_upright(draw, tmp_path):
    picture = np.uint8([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 255)]])
    Image.fromarray(picture).save(tmp_path / "Wood.PNG")
    named = '#iChannel2 "file://Wood.PNG"\n' + toy(
        "c = texture(iChannel2, p / iChannelResolution[2].xy + 1.0);"
    )
    viewer = "uniform vec2 u_tex0Resolution;\nvoid main() { gl_FragColor = texture2D(u_tex0, gl_FragCoord.xy / u_tex0Resolution); }"
    assert_close(draw(named, (2, 2)), picture / 255)
    assert_close(draw("uniform sampler2D u_tex0; // Wood.PNG\n" + viewer, (2, 2)), picture / 255)
    assert_close(
        draw(
            "uniform sampler2D u_tex0;\n" + viewer,
            (2, 2),
            textures={"u_tex0": tmp_path / "Wood.PNG"},
        ),
        picture / 255,
    )


def test_buffers_feed_back_in_floats_and_share_common(draw):
    files = {
        "Common.glsl": "const float RATE = 100.0;",
        "a.glsl": '#iChannel0 "self"\n' + toy("c = texelFetch(iChannel0, ivec2(p), 0) - RATE;"),
    }
    source = '#iChannel1 "file://a.glsl"\n' + toy(
        "c = -texture(iChannel1, p / iResolution.xy) / RATE / 255.0;"
    )
    assert_close(draw(source, (1100, 3), files, time=1), 61 / 255)
    assert_close(
        draw(
            '#iChannel0 "self"\n' + toy("c = texture(iChannel0, vec2(0.5)) + 1.0 / 255.0;"),
            time=0.5,
        ),
        31 / 255,
    )


def test_a_common_file_that_a_shader_has_no_use_for_is_left_out(draw):
    own = "float shade() { return 1.0; }\n"
    assert (draw(own + toy("c = vec4(shade());"), files={"common.glsl": own}) == 1).all()


def test_nested_includes_and_the_library(draw):
    files = {
        "lib/a.glsl": '#include "b.glsl"\n#include <sdfkit/shapes_2d.glsl>\nfloat a() { return sd_rectangle(vec2(5), vec2(2, 1)); }',
        "lib/b.glsl": "#include <sdfkit/sdfkit.glsl>\nfloat b() { return remap(0.0, 1.0, 10.0, 20.0, 0.5); }",
    }
    source = (
        '#include "lib\\a.glsl"\n#include "lib/b.glsl"\n#if 0\n#include "absent.glsl"\n#endif\n'
    )
    assert_close(draw(source + toy("c = vec4(a() / b() * 0.6);"), files=files), 0.2)


def test_own_uniforms_are_params(draw, tmp_path):
    source = (
        "#iUniform float gain = 0.4 in { 0.0, 5.0 }\n#iUniform color3 tint = color3(1, 0.5, 0)\n"
    )
    source += "uniform bool on = true; uniform int count;\n" + toy(
        "c.rgb = on ? tint * gain : vec3(count) / 5.0;"
    )
    assert_close(draw(source)[0, 0], (0.4, 0.2, 0))
    assert_close(draw(source, params={"gain": 1, "tint": "blue"})[0, 0], (0, 0, 1))
    assert_close(draw(source, params={"on": False, "count": 3}), 0.6)
    params = as_drawable(sk.Shader.load(tmp_path / "main.glsl")).params
    assert (params["gain"].max, params["tint"].is_color) == (5, True)


@pytest.mark.parametrize(
    ("source", "files", "message"),
    [
        ("/* two\nlines */\n" + toy("c = nothing;"), {}, r"main.glsl, line 4: .*nothing"),
        (
            '#version 330\n#include "a.glsl"\n' + toy(""),
            {"a.glsl": "\n\nfloat f() { return 1.0 }"},
            r"a.glsl, line 3: ",
        ),
        (
            '#include "a.glsl"\n' + toy(""),
            {"a.glsl": '\n#include "main.glsl"'},
            r"a.glsl, line 2: .*cycle: main.glsl -> a.glsl -> main.glsl",
        ),
        (
            '\n#include "b.glsl"\n' + toy(""),
            {},
            "main.glsl, line 2: cannot find the include 'b.glsl'",
        ),
        (
            '#iChannel0 "file://no.png"\n' + toy(""),
            {},
            r"main.glsl, line 1: cannot read the texture .*no.png",
        ),
        (
            '#iChannel0 "file://a.png"\n' + toy(""),
            {"a.png": "text"},
            r"cannot read the texture .*a.png",
        ),
        ('#iChannel0 "https://example.invalid/a.png"\n' + toy(""), {}, "is not fetched"),
        (toy("c = texture(iChannel3, p);"), {}, "iChannel3 has no texture"),
        ("", {}, "must define mainImage or main"),
    ],
)
def test_errors_name_the_file_and_line(draw, source, files, message):
    with pytest.raises(sk.ShaderError, match=message):
        draw(source, files=files)


def test_an_absurd_size_leaves_no_file(tmp_path):
    (tmp_path / "a.frag").write_text('#iChannel0 "self"\n' + toy("c = texture(iChannel0, p);"))
    for size, message in (("60000x9", "textures end at"), ("999999x999999", "size must be")):
        result = sdfkit("render", "a.frag", "-o", "a.png", "--size", size, cwd=tmp_path)
        assert result.returncode == 1
        assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.frag"]


@pytest.mark.parametrize("name", ["blend-cut-mask", "bezier-lerps", "hyperbolic-tiling"])
def test_a_shadertoy_export_draws_the_same_picture(draw, validate_glsl, name):
    source = sdfkit("glsl", name, "--shadertoy").stdout
    validate_glsl("uniform float iTime; uniform vec3 iResolution;\n" + source, "300 es")
    expected = (
        np.asarray(sk.render(scene_files.load(scene_files.pieces()[name]), size=(160, 90))) / 255
    )
    assert abs(draw(source, (160, 90)) - expected).mean() < 1 / 255
