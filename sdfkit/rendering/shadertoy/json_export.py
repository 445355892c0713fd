"""Reads the JSON that Shadertoy exports, and that its API gives."""

import json
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from ...gl.source import ShaderError, split_lines
from ...support.files import note_use
from .directives import Binding
from .passes import (
    MAX_PASSES,
    Channel,
    CubeFiles,
    ImageFile,
    KeyStates,
    PassOutput,
    Sampling,
    ShaderPass,
    Source,
)
from .toy_passes import make_pass, preprocess_toy

_DRAWN = ("buffer", "cubemap", "image")  # the types of pass, in the order of drawing
# The ids of Buffers A to D and Cube A, in an export and in the API.
_BUFFER_IDS = {
    "4dXGR8": "Buffer A", "XsXGR8": "Buffer B", "4sXGR8": "Buffer C", "XdfGR8": "Buffer D",
    "257": "Buffer A", "258": "Buffer B", "259": "Buffer C", "260": "Buffer D",
    "4dX3Rr": "Cube A", "41": "Cube A",
}  # fmt: skip
# How the file names start of the four stock textures that Shadertoy loads with one channel.
_RED_ONLY = ("0a405623", "0c7bf5fe", "85a6d686", "ad56fba9")


def read_export(path: Path, textures: Mapping[str, Path], name: str | None) -> list[ShaderPass]:
    """The passes in the order of drawing. `name` chooses one shader of several."""
    note_use(path)
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ShaderError(f"{path} is not valid JSON: {error}") from None
    try:
        return _passes(path, _chosen(path, content, name)["renderpass"], textures)
    except (KeyError, TypeError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ShaderError(f"{path} is not a Shadertoy export: {cause}") from None


def _chosen(path: Path, content: Any, name: str | None) -> Any:
    listed = content if isinstance(content, list) else content.get("shaders", [content])
    shaders = [each.get("Shader", each) for each in listed]
    labels = [
        (each.get("info", {}).get("name"), each.get("info", {}).get("id")) for each in shaders
    ]
    found = [each for each, own in zip(shaders, labels, strict=True) if name in (None, *own)]
    if len(found) != 1:
        names = ", ".join(f"{title!r} ({id})" for title, id in labels[:20])
        raise ShaderError(
            f"{path} holds {len(found)} shaders{f' named {name!r}' if name else ''}. "
            f"Choose one by its name or id, with sk.Shader.load(path, name=...): {names}"
        )
    return found[0]


def _passes(path: Path, tabs: list[Any], textures: Mapping[str, Path]) -> list[ShaderPass]:
    drawn = sorted(
        (_DRAWN.index(tab["type"]), index, _tab_name(tab))
        for index, tab in enumerate(tabs)
        if tab["type"] in _DRAWN
    )
    names = [name for _, _, name in drawn]
    if "Image" not in names or len(names) > MAX_PASSES:
        raise ShaderError(f"{path}: a shader has an image pass, and at most {MAX_PASSES} in all")
    outputs = {str(o["id"]): name for _, i, name in drawn for o in tabs[i].get("outputs", ())}
    cubes = {"Cube A", *(name for kind, _, name in drawn if _DRAWN[kind] == "cubemap")}
    common = [t for t in tabs if t["type"] == "common"]
    passes = []
    for _, index, name in drawn:
        tab = tabs[index]
        lines = [
            line
            for each in (*common, tab)
            for line in split_lines("\n".join(each["code"].splitlines()), path, _tab_name(each))
        ]
        source = preprocess_toy(lines)
        entry, words = "mainCubemap" if name in cubes else "mainImage", source.words
        if entry not in words:
            raise ShaderError(f"{path}, {name}: the pass must define {entry}")
        given = textures if name == "Image" else {}
        channels = {sampler: Binding(file).channel() for sampler, file in given.items()}
        for each in tab.get("inputs", ()):
            if each["channel"] not in range(4):
                raise ShaderError(f"{path}, {name}: {each['channel']!r} is not a channel, 0 to 3")
            sampler = f"iChannel{each['channel']:.0f}"
            if sampler not in given and (sampler in words or _can_be_read(path, each)):
                where = lines[-1]._replace(number=1)
                if not (found := _source(path, each, _BUFFER_IDS | outputs)):
                    raise where.error(f"{sampler} is a {_kind(each)} input, which is not supported")
                channels[sampler] = Channel(found, _sampling(each), where)
        passes.append(make_pass(name, source, channels, entry, cube_passes=cubes))
    return passes


def _tab_name(tab: Any) -> str:
    """Old exports have other names, or none."""
    if tab["type"] in ("image", "common"):
        return tab["type"].capitalize()
    ids = [str(output["id"]) for output in tab.get("outputs", ())]
    return _BUFFER_IDS.get(ids[0] if ids else "") or tab["name"]


def _kind(given: Any) -> str:
    return given.get("ctype") or given["type"]


def _can_be_read(path: Path, given: Any) -> bool:
    """An input that is never sampled still has a resolution, but is no reason to refuse."""
    kind = _kind(given)
    return kind == "buffer" or (kind == "texture" and _media(path, given).is_file())


def _media(path: Path, given: Any) -> Path:
    """Where a texture's file must lie: beside the export, or under it as on the site."""
    name = PurePosixPath((given.get("src") or given["filepath"]).replace("\\", "/")).name
    nested = path.parent / "media" / "a" / name
    return nested if nested.is_file() else path.parent / name


def _source(path: Path, given: Any, pass_names: Mapping[str, str]) -> Source | None:
    kind, id = _kind(given), str(given.get("id"))
    if kind == "keyboard":
        return KeyStates(3)
    if kind == "buffer" or (kind == "cubemap" and _BUFFER_IDS.get(id) == "Cube A"):
        return PassOutput(pass_names.get(id, id))
    if kind not in ("texture", "cubemap"):
        return None
    file, is_flipped = _media(path, given), given.get("sampler", {}).get("vflip") in ("true", True)
    if kind == "texture":
        return ImageFile(file, is_flipped, file.name.startswith(_RED_ONLY))
    order = (0, 1, 3, 2, 4, 5) if is_flipped else range(6)  # the top then goes to the bottom
    faces = (file.with_stem(f"{file.stem}_{index}") if index else file for index in order)
    return CubeFiles(tuple(ImageFile(face, is_flipped) for face in faces))


def _sampling(given: Any) -> Sampling:
    sampler = given.get("sampler", {})
    filter = "nearest" if _kind(given) == "keyboard" else sampler.get("filter", "linear")
    smooth = "linear" if filter in ("linear", "mipmap") else "nearest"
    minified = "linearmipmaplinear" if filter == "mipmap" else smooth
    return Sampling(minified, smooth, sampler.get("wrap") != "clamp")
