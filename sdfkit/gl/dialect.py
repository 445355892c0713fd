"""Turns a fragment shader as people write them, for WebGL or an old desktop, into core GLSL."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from .preprocessor import Preprocessed
from .program import LOOP_CHECK
from .source import ShaderError, SourceLine, text_of, with_text
from .zeroing import Zeroed, zero_variables

Blend = Literal["float", "clamped"]  # GL clamps a colour before it blends into 8 bits

RENAMED = "sk_user_"  # goes before a name of the user's that core GLSL has taken

_PACKING = [
    f"{verb}{kind}2x16" for verb in ("pack", "unpack") for kind in ("Unorm", "Snorm", "Half")
]
_REPLACEMENTS = {
    "gl_FragCoord": "(gl_FragCoord + vec4(sk_offset_, 0, 0))",  # a picture is drawn in tiles
    "gl_FragColor": "sk_color_",
    "main": "sk_main_",
    "varying": "in",
    **dict.fromkeys(("lowp", "mediump", "highp"), ""),
    **{name: f"sk_{name}_" for name in _PACKING},
    **{f"noise{size}": f"{RENAMED}noise{size}" for size in range(1, 5)},
    **{
        f"texture{kind}{how}{suffix}": f"texture{how}"
        for kind in ("2D", "3D", "Cube")
        for how in ("", "Lod", "Grad", "Proj", "ProjLod", "ProjGrad")
        for suffix in ("", "EXT")
    },
}
# Reserved by core GLSL or by some driver, but free in GLSL ES 1.00 or 3.00.
_RESERVED = (
    "packed row_major smooth flat centroid noperspective layout common partition active filter "
    "superp sample patch subroutine precise shared buffer resource coherent restrict readonly "
    "writeonly"
).split()
_CHECKED_DISCARD = """uniform bool sk_is_checking_;
void sk_discard_() { if (!sk_is_checking_ || sk_loops_finished_()) discard; }"""
_LAYOUT = r"\blayout\s*\([^()]*\)"
_REMOVED = re.compile(r"\bprecision\b[^;\n]*;")
_FRAGMENT_DATA = re.compile(r"\bgl_FragData\s*\[\s*0\s*\]")


class CoreShader(NamedTuple):
    lines: list[SourceLine]  # all but `#version`
    version: int
    words: set[str]  # all that the user's code mentions
    inputs: list[str]  # the varyings that it reads


def global_signatures(source: Preprocessed) -> set[str]:
    """The names that a shader declares. A function's has the types of its parameters too."""
    return _rewritten(source.lines, source.words).signatures if source.lines else set()


def to_core(
    source: Preprocessed,
    uniforms: Mapping[str, str],
    header: Sequence[str],
    entry: str | None,
    *,
    blend: Blend | None,
) -> CoreShader:
    """`uniforms` has the types of those that the shader may use without declaring them.

    `header` goes first. `entry` is code that sets `sk_color_`, in a shader with no `main`.

    The shader takes `sk_offset_`, its tile's place in the picture. One with a `blend` is laid over
    black while `sk_blend_` is set. One that has no `discard` discards the pixels whose loops the
    driver cut short. Any other keeps just those, while `sk_is_checking_` is set.
    """
    words = source.words
    zeroed = _rewritten(source.lines, words)
    first, last = source.lines[0], source.lines[-1]
    prologue = ["uniform vec2 sk_offset_;", "uniform bool sk_blend_;", LOOP_CHECK, *header]
    undeclared = sorted(words.intersection(uniforms) - zeroed.signatures)
    prologue += [f"uniform {uniforms[name]} {name};" for name in undeclared]
    if entry or not zeroed.outputs:
        prologue.append("out vec4 sk_color_;")
        zeroed.startup.append("sk_color_ = vec4(0);")
    if not words.isdisjoint(_PACKING):
        prologue.append(Path(__file__).with_name("packing.glsl").read_text())
    code, check = zeroed.code, ""
    if not words.isdisjoint(("for", "while")):
        check = "if (!sk_loops_finished_()) discard;"
        if "discard" in words:
            prologue.append(_CHECKED_DISCARD)
            code = re.sub(r"\bdiscard\b", "sk_discard_()", code)
            check = "if (sk_is_checking_) sk_discard_();"
    color = next(iter(zeroed.outputs), "sk_color_")
    main = [
        "void main() {",
        *zeroed.startup,
        entry or "sk_main_();",
        f"{color} = clamp({color}, 0.0, 1.0);" * (blend == "clamped"),
        f"if (sk_blend_) {color} *= clamp({color}.a, 0.0, 1.0);" * bool(blend),
        check,
        "}",
    ]
    lines = [
        *source.extensions,
        *(first._replace(code=code) for code in "\n".join(prologue).split("\n")),
        *with_text(source.lines, code),
        *(last._replace(code=code) for code in "\n".join(main).split("\n")),
    ]
    inputs = [name for name in zeroed.inputs if len(re.findall(rf"\b{name}\b", zeroed.code)) > 1]
    return CoreShader(lines, source.version, words, inputs)


def _rewritten(lines: list[SourceLine], words: set[str]) -> Zeroed:
    code = _REMOVED.sub("", text_of(lines)) if "precision" in words else text_of(lines)
    if "gl_FragData" in words:
        code = _FRAGMENT_DATA.sub(lambda found: "sk_color_" + "\n" * found[0].count("\n"), code)
    if "texture" in words:  # as a variable, it would hide the function
        code = re.sub(r"\btexture\b(?!\s*\()", f"{RENAMED}texture", code)
    replacements = {word: _REPLACEMENTS[word] for word in words & _REPLACEMENTS.keys()}
    for word in words.intersection(_RESERVED):
        if re.search(rf"\b{word}\b(?!\s+\w)", re.sub(_LAYOUT, "", code)):  # so it is no qualifier
            replacements[word] = RENAMED + word
    for word in words.intersection((*_PACKING, "uint")):
        if re.search(rf"\b(?:u?int|float|vec[234])\s+{word}\b", code):  # the shader has its own
            replacements[word] = RENAMED + word
    if replacements:
        pattern = rf"{_LAYOUT}|\b(?:{'|'.join(replacements)})\b"
        code = re.sub(pattern, lambda found: replacements.get(found[0], found[0]), code)
    try:
        return zero_variables(code)
    except ValueError as error:
        raise ShaderError(f"{lines[-1].file}: {error}") from None
