"""Shaders as people write them for Shadertoy and glslViewer."""

import datetime

import numpy as np
import pytest
from helpers import assert_close, sdfkit
from PIL import Image
from shader_files import assert_color, toy

import sdfkit as sk
from sdfkit.rendering import scene_files
from sdfkit.rendering.image import as_drawable

pytestmark = pytest.mark.usefixtures("gl")


GRADIENT = "vec4(gl_FragCoord.xy / u_resolution, u_time, 1.0)"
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
        ('#iChannel0 "file://a.mp3"\n' + toy(""), {}, "line 1: a.mp3: there is no sound input"),
        ('#iChannel0 "self"\n#iChannel0::WrapMode "Mirror"\n' + toy(""), {}, "line 2: .*Mirror"),
        (toy("c = texture(iChannel1, vec3(p, 1));"), {}, "If iChannel1 is a cube map"),
        ("#iFirstPersonControls\n" + toy(""), {}, "#iFirstPersonControls is not supported"),
        ("#define F(a) a\n\n" + toy("c = F(1,\n2);"), {}, "line 4: F takes 1 arguments, got 2"),
        ("#define A \\\n 1\n" + toy("c = vec4(A);\nc = B;"), {}, "line 5: .*B"),
        ("\n#if 1\n" + toy(""), {}, "line 2: this #if has no #endif"),
        ("#if 1.5 > 1\n#endif\n" + toy(""), {}, "line 1: #if 1.5 > 1: expected an integer"),
        ("#ifndef N\n#error set N\n#endif\n" + toy(""), {}, "line 2: #error set N"),
        (toy("").encode("utf-16"), {}, "UTF-16"),
        (toy("{" * 5000 + "}" * 5000), {}, "nest too deeply"),
        ("#define D(a) a a\n" + toy("D(" * 40 + "1" + ")" * 40), {}, "macros expand to more than"),
        ("", {}, "must define mainImage or main"),
    ],
)
def test_errors_name_the_file_and_line(draw, source, files, message):
    with pytest.raises(sk.ShaderError, match=message):
        draw(source, files=files)


def test_a_channel_with_no_texture_reads_black_with_a_notice(draw, tmp_path):
    assert_color(draw(toy("c = vec4(0.4 + texture(iChannel3, p).ra * 0.2, 0, 1);")), (0.4, 0.6, 0))
    result = sdfkit("render", "main.glsl", "-o", "a.png", cwd=tmp_path)
    assert (result.returncode, result.stderr.count("iChannel3 has no texture")) == (0, 1)


@pytest.mark.parametrize(
    ("common", "body", "own"),
    [
        ("float[] levels = float[](0.2, 1.0);", "levels[0]", ""),
        ("  const float a = 1.0,\n  b = 0.2;", "b", ""),
        ("#define LEVEL 0.2", "LEVEL", "#ifndef LEVEL\n#define LEVEL 1.0\n#endif\n"),
        ("#define ON", "LEVEL", "#ifdef ON\n#define LEVEL 0.2\n#else\n#error no\n#endif\n"),
        ("float f(int a) { return 0.2; }", "f(1)", "float f(float a) { return 1.0; }\n"),
        ("#define V 1.0", "V", "const float V = 0.2;\n"),  # this one is for other shaders
    ],
)
def test_common_goes_first_if_it_belongs(draw, common, body, own):
    assert_close(draw(own + toy(f"c = vec4({body});"), files={"common.glsl": common}), 0.2)


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_passes_that_read_each_other_run_in_the_order_of_their_names(draw, names):
    count = toy("c = texelFetch(iChannel0, ivec2(0), 0) + 1.0;")
    files = {f"{x}.glsl": f'#iChannel0 "file://{y}.glsl"\n{count}' for x, y in ("ab", "ba")}
    source = "".join(f'#iChannel{"ab".index(x)} "file://{x}.glsl"\n' for x in names)
    source += toy("c = vec4(texture(iChannel0, p).r, texture(iChannel1, p).r, 0, 1) / 255.0;")
    assert_color(draw(source, files=files, time=2 / 60) * 255, (5, 6, 0))


def test_each_channel_has_its_own_sampling(draw):
    source = """#iChannel0::MinFilter "LinearMipMapLinear"
        #iChannel0 "file://half.glsl"
        #iChannel1 "file://half.glsl"
        """ + toy(
        "c.r = textureLod(iChannel0, vec2(.1), 9.).r; c.g = textureLod(iChannel1, vec2(.9), 9.).r;"
    )
    files = {"half.glsl": toy("c = vec4(0.8 * step(8.0, p.x));")}
    assert_color(draw(source, (16, 16), files), (0.4, 0.8, 0))


def test_a_still_does_not_depend_on_those_before_it(tmp_path):
    (tmp_path / "a.glsl").write_text(
        '#StrictCompatibility\n#iChannel0 "file://self"\n#iUniform float rate = 1.0\n'
        + toy("c = texelFetch(iChannel0, ivec2(p), 0) + rate / 255.0;")
    )
    shader = sk.Shader.load(tmp_path / "a.glsl")
    for frame, params in [(9, {}), (9, {"rate": 3}), (19, {"rate": 2}), (29, {}), (4, {})]:
        image = sk.render(shader, size=(2, 2), time=frame / 60, params=params)
        assert image.getpixel((0, 0))[0] == (frame + 1) * params.get("rate", 1)


def test_discarded_pixels_are_black(draw):
    draw(toy("c = vec4(1);"))
    assert_close(draw(toy("c = vec4(1); if (p.x > 2.0) discard;"))[0, :, 0], (1, 1, 0, 0))


def test_a_shader_with_loops_may_discard(draw):
    body = "for (int i; i < 5 + iFrame; i++) c += 0.2; if (p.x > 2.0) discard; else c.a = 1.0;"
    assert_close(draw(toy(body))[0, :, 0], (1, 1, 0, 0))


@pytest.mark.parametrize(("clock", "level"), [("u_time", 0.4), ("iTime", 1)])
def test_alpha_counts_as_in_the_tool_that_the_file_is_for(draw, clock, level):
    source = (
        f"uniform float {clock}; void main() {{ gl_FragColor = vec4(1, 1, 1, 0.4 + {clock}); }}"
    )
    assert_close(draw(source), level)


def test_a_buffer_keeps_the_pixels_that_it_discards(draw):
    source = "#iChannel0 file://a.glsl\n" + toy("c = texture(iChannel0, p);")
    files = {"a.glsl": toy("if (iFrame > 3) discard; c = vec4(0.2);")}
    assert_close(draw(source, files=files, time=1), 0.2)


def test_a_buffer_that_is_not_sampled_has_a_resolution(draw):
    source = "#iChannel0 file://a.glsl\n" + toy("c.rgb = iChannelResolution[0] / iResolution;")
    assert_close(draw(source, files={"a.glsl": toy("c = vec4(0);")}), 1)


def test_main_image_may_be_a_macro(draw):
    assert_close(draw("#define mainImage(O, U) U /= U * 5.; O += U.x"), 0.2)


@pytest.mark.parametrize("end", ["", "if (n != 35000) discard;", "if (p.x < 0.0) discard;"])
def test_a_loop_that_the_driver_cuts_short_is_not_passed_off_as_whole(draw, end):
    loop = "int n; for (int i; i < 70000 + iFrame; i++) n += i & 1;"
    source = toy(f"{loop} c = vec4(n == 35000); {end}")
    try:
        assert (draw(source) == 1).all()
    except sk.ShaderError as error:
        assert "cut a long loop short" in str(error)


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
