"""Shadertoy's JSON, as the site exports it and as its API gives it."""

import json
import pickle

import numpy as np
import pytest
from helpers import assert_close, sdfkit
from shader_files import assert_color, png, toy

import sdfkit as sk

A, B, CUBE = "4dXGR8", "XsXGR8", "4dX3Rr"


def given(channel, kind, id="x", file="/media/a/x.png", **sampler):
    sampler = {"filter": "nearest", "wrap": "clamp", "vflip": "true", **sampler}
    return {"channel": channel, "type": kind, "id": id, "filepath": file, "sampler": sampler}


def tab(kind, code, *inputs, output=None):
    outputs = [{"channel": 0, "id": output}] if output else []
    return {"type": kind, "name": "", "code": code, "inputs": inputs, "outputs": outputs}


def export(*tabs, name="Test"):
    return {"ver": "0.1", "info": {"id": name.lower(), "name": name}, "renderpass": tabs}


def as_api(shader):
    text = json.dumps({"Shader": shader}).replace(f'"{A}"', "257").replace(f'"{B}"', "258")
    return text.replace('"type": "buffer", "id"', '"ctype": "buffer", "id"').replace(
        "filepath", "src"
    )


@pytest.mark.parametrize(
    "saved",
    [json.dumps, as_api, lambda s: json.dumps([s]), lambda s: json.dumps({"shaders": [s]}).encode("utf-16")],
)  # fmt: skip
def test_buffers_run_from_a_to_d_after_common(draw, saved):
    shader = export(
        tab("image", toy("c = vec4(READ(0), READ(2), 0, 1) / 255.;"), given(0, "buffer", A), given(2, "buffer", B), given(3, "music")),
        tab("buffer", toy("c += READ(1);"), given(1, "buffer", B), output=A),
        tab("buffer", toy("c += float(iFrame) + 10.;"), output=B),
        tab("sound", "vec2 mainSound(int n, float t) { return vec2(0); }"),
        tab("common", "#define READ(n) \\\r\n texelFetch(iChannel##n, ivec2(p), 0).r\r\n"),
    )  # fmt: skip
    assert_color(draw(saved(shader), name="a.JSON", time=5 / 60) * 255, (14, 15, 0))


def test_a_texture_may_be_given_from_outside(draw, tmp_path):
    shader = export(tab("image", toy("c = texture(iChannel1, p);"), given(1, "texture")))
    files, textures = {"a.png": png(np.full((1, 1, 3), 51))}, {"iChannel1": tmp_path / "a.png"}
    assert_close(draw(json.dumps(shader), files=files, textures=textures, name="a.json"), 0.2)


@pytest.mark.parametrize("vflip", ["true", "false"])
def test_textures_lie_beside_the_export(draw, vflip):
    picture = np.random.default_rng(0).integers(0, 256, (2, 4, 3))
    code = toy("c = texture(iChannel1, p / iChannelResolution[1].xy + 1.);")
    shader = export(tab("image", code, given(1, "texture", vflip=vflip, wrap="repeat")))
    image = draw(json.dumps(shader), files={"x.png": png(picture)}, name="a.json")
    assert_close(image * 255, picture if vflip == "true" else picture[::-1], 1e-3)


def test_a_cube_map_has_numbered_faces(draw):
    files = {f"x{f'_{k}' if k else ''}.png": png([[[10 * k] * 3]]) for k in range(6)}
    code = toy(
        "vec3 d; d[int(p.x) / 2] = 1. - 2. * float(int(p.x) % 2); c = texture(iChannel0, d);"
    )
    shader = export(tab("image", code, given(0, "cubemap", vflip="false")))
    assert_close(
        draw(json.dumps(shader), (6, 1), files, name="a.json")[0, :, 0] * 255,
        range(0, 60, 10),
        1e-3,
    )


def test_cube_a_holds_what_it_drew_in_each_direction(draw):
    cube = "void mainCubemap(out vec4 c, vec2 p, vec3 origin, vec3 ray) { c.rgb = ray; }"
    direction = "vec2 a = p / 32. * vec2(6.283, 3.1416); vec3 d = vec3(cos(a.x) * sin(a.y), cos(a.y), sin(a.x) * sin(a.y));"
    image = tab(
        "image",
        toy(direction + "c.rgb = abs(texture(iChannel0, d).rgb - d) + .2;"),
        given(0, "cubemap", CUBE),
    )
    shader = export(image, tab("cubemap", cube, output=CUBE))
    assert_close(draw(json.dumps(shader), (32, 32), name="a.json"), 0.2, 1.01 / 255)


def test_one_of_several_is_chosen_by_name(gl, tmp_path):
    shaders = [export(tab("image", toy(f"c += {k}.;")), name=f"No {k}") for k in range(2)]
    (tmp_path / "a.json").write_text(json.dumps({"shaders": shaders}))
    result = sdfkit("render", "a.json", "-o", "a.png", cwd=tmp_path)
    assert result.returncode == 1 and "'No 0' (no 0), 'No 1'" in result.stderr
    shader = pickle.loads(pickle.dumps(sk.Shader.load(tmp_path / "a.json", name="No 1")))
    assert sk.render(shader, size=(1, 1)).getpixel((0, 0)) == (255, 255, 255)


SAMPLES = toy("c = texture(iChannel0, p);")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        *((export(tab("image", SAMPLES, given(0, kind))), f"iChannel0 is a {kind} input") for kind in ("music", "video", "webcam", "volume")),
        (export(tab("image", SAMPLES, given(0, "texture"))), r"cannot read the texture .*x\.png"),
        (export(tab("image", toy("")), tab("buffer", "\n" + toy("c = z;"), output=B)), "a.json, Buffer B, line 3: .*z"),
        *((export(tab("image", SAMPLES, given(bad, "keyboard"))), "not a channel") for bad in (None, 4, 0.5)),
        (export(tab("sound", "")), "has an image pass"),
        ({"name": "a package"}, "not a Shadertoy export: it lacks 'renderpass'"),
    ],
)  # fmt: skip
def test_what_cannot_be_drawn_is_named(draw, content, message):
    with pytest.raises(sk.ShaderError, match=message):
        draw(json.dumps(content), name="a.json")
