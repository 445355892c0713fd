"""Makes Python's names and users' text safe to write into GLSL.

No name made here ends with an underscore. Such names are reserved for the shader code that wraps a
formula, so the two never clash.
"""

import re
import unicodedata
from collections.abc import Container

# From the GLSL 4.60 and GLSL ES 3.00 specifications: keywords, and words kept for the future.
_KEYWORDS = frozenset(
    """active asm atomic_uint attribute bool break buffer case cast centroid class coherent common
    const continue default defined discard do double else enum extern external false filter fixed
    flat float for goto half highp if in inline inout input int interface invariant layout long lowp
    main mediump namespace noinline noperspective out output packed partition patch precise
    precision public readonly resource restrict return row_major sample shared short sizeof smooth
    static struct subroutine superp switch template this true typedef uint uniform union unsigned
    using varying
    void volatile while writeonly""".split()
)
_TYPE_NAME = re.compile(
    r"[biudhf]?vec[234]|d?mat[234](x[234])?|[iu]?(sampler|image|texture)([123]D|Cube|Buffer)\w*"
)
_BUILTINS = frozenset(
    """abs acos acosh all any asin asinh atan atanh barrier ceil clamp cos cosh cross dFdx dFdy
    degrees determinant distance dot equal exp exp2 faceforward floatBitsToInt floatBitsToUint floor
    fma fract frexp ftransform fwidth greaterThan greaterThanEqual intBitsToFloat inverse
    inversesqrt isinf isnan ldexp length lessThan lessThanEqual log log2 matrixCompMult max min mix
    mod modf noise1 noise2 noise3 noise4 normalize not notEqual outerProduct pow radians reflect
    refract round roundEven sign sin sinh smoothstep sqrt step tan tanh texelFetch texture
    textureGrad textureLod
    textureProj textureSize transpose trunc uintBitsToFloat""".split()
)


def local_name(text: str) -> str:
    """An identifier that reads like `text`, and is no keyword."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = "_".join(re.findall("[A-Za-z0-9]+", plain))[:200] or "value"
    is_reserved = name in _KEYWORDS or _TYPE_NAME.fullmatch(name) or re.match(r"\d|gl_|GL_", name)
    return f"sk_{name}" if is_reserved else name


def global_name(text: str) -> str:
    """Like `local_name`, but it also avoids GLSL's built-in functions.

    On Mesa, a new overload of a built-in hides all its others.
    """
    name = local_name(text)
    return f"sk_{name}" if name in _BUILTINS else name


def unused(name: str, taken: Container[str], start: int = 2) -> str:
    """`name`, with the lowest number from `start` appended if the name is `taken`."""
    candidate = name
    while candidate in taken:
        candidate, start = f"{name}{start}", start + 1
    return candidate


def comment(text: str) -> list[str]:
    """`text` as GLSL comment lines.

    GLSL takes only ASCII, and a trailing backslash would continue the line.
    """
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    lines = (re.sub(r"[^ -~]", " ", line) for line in plain.splitlines())
    # moderngl expands #include even inside a comment.
    return [f"// {line}".replace("#include", "include").rstrip("\\ ") for line in lines]
