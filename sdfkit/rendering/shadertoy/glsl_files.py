"""Reads the passes of a GLSL file: its own, and those of the files that it samples."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...gl.dialect import global_signatures
from ...gl.preprocessor import Preprocessed, preprocess
from ...gl.source import ShaderError, SourceLine, read_lines, text_of, words_of
from .directives import Binding, read_bindings
from .glsl_viewer import VIEWER_DEFINES, viewer_passes
from .passes import MAX_PASSES, Channel, PassOutput, ShaderPass
from .toy_passes import is_for_shadertoy, make_pass, preprocess_toy

_MAIN = re.compile(r"\bvoid\s+main\s*\(")


class _File(NamedTuple):
    lines: list[SourceLine]
    source: Preprocessed
    entry: str
    channels: dict[str, Channel]

    @property
    def sampled_passes(self) -> list[tuple[str, str, Channel]]:
        """For each sampler that reads a pass: its name, that of the pass, and the channel."""
        return [
            (sampler, channel.source.name, channel)
            for sampler, channel in self.channels.items()
            if isinstance(channel.source, PassOutput)
        ]


def read_glsl(path: Path, textures: Mapping[str, Path]) -> list[ShaderPass]:
    """The passes in the order of drawing, which ends with the picture's."""
    files = {str(path): _read(path, textures)}
    pending = files[str(path)].sampled_passes
    while pending:
        sampler, name, channel = pending.pop()
        if name not in files:
            if len(files) == MAX_PASSES:
                raise ShaderError(f"{path}: a shader has at most {MAX_PASSES} passes")
            try:
                files[name] = _read(Path(name), {})
            except OSError as error:
                problem = f"cannot read the texture {name} for {sampler}: {error.strerror}"
                raise channel.error(problem) from None
            pending += files[name].sampled_passes
    cubes = [name for name, file in files.items() if file.entry == "mainCubemap"]
    if str(path) in cubes:
        raise ShaderError(f"{path} draws a cube map: open a shader that samples it")

    def passes_of(name: str) -> list[ShaderPass]:
        lines, source, entry, channels = files[name]
        if entry == "main":
            return viewer_passes(name, lines, source, channels, cubes)
        return [make_pass(name, source, channels, entry, cube_passes=cubes)]

    return [each for name in _in_order(files, str(path)) for each in passes_of(name)]


def _in_order(files: Mapping[str, _File], last: str) -> list[str]:
    """Each pass after those that it reads. Those that read each other go by name, as A to D do."""

    def place(name: str) -> tuple[int, str]:
        reached = [name]  # a pass reaches more than any that it reads, unless that reads it too
        for each in reached:
            reached += {read for _, read, _ in files[each].sampled_passes} - {*reached, last}
        return len(reached), Path(name).name.casefold()

    return [*sorted(files.keys() - {last}, key=place), last]


def _read(path: Path, textures: Mapping[str, Path]) -> _File:
    lines = read_lines(path)
    source = _with_main(lines) or _with_common(lines, path)
    words, entry = source.words, "main"
    if not _MAIN.search(text_of(source.lines)):
        entry = "mainImage" if "mainImage" in words else "mainCubemap"
        if entry not in words:
            raise ShaderError(f"{path}: a shader must define mainImage or main")
    bindings = read_bindings(source, path)
    for sampler, file in textures.items():
        bindings[sampler] = replace(bindings.get(sampler, Binding()), target=file, origin=None)
    is_for_viewer = not is_for_shadertoy(source)
    channels = {name: each.channel(is_for_viewer=is_for_viewer) for name, each in bindings.items()}
    return _File(lines, source, entry, channels)


def _with_main(lines: list[SourceLine]) -> Preprocessed | None:
    """The shader as glslViewer reads it, if it then has a `main`."""
    text = text_of(lines)
    if re.search(r"\bmain(?:Image|Cubemap)\b", text) and not _MAIN.search(text):
        return None
    try:
        source = preprocess(lines, VIEWER_DEFINES)
    except ShaderError:
        if _MAIN.search(text):
            raise
        return None
    return source if _MAIN.search(text_of(source.lines)) else None


def _with_common(lines: list[SourceLine], path: Path) -> Preprocessed:
    """A Shadertoy pass, after the common.glsl beside it unless that belongs to other shaders."""
    common = next(path.parent.glob("[Cc][Oo][Mm][Mm][Oo][Nn].[Gg][Ll][Ss][Ll]"), path)
    if common == path:
        return preprocess_toy(lines)
    try:
        alone = preprocess_toy(lines)
    except ShaderError:  # it may lack a macro
        return preprocess_toy([*read_lines(common), *lines])
    if common in alone.files or not _belongs(read_lines(common), alone, words_of(lines)):
        return alone
    return preprocess_toy([*read_lines(common), *lines])


def _belongs(common_lines: list[SourceLine], alone: Preprocessed, written: set[str]) -> bool:
    """Whether a pass needs a name from the common file, or shares some without a clash."""
    common = preprocess_toy(common_lines)
    theirs, ours = global_signatures(common), global_signatures(alone)
    their_names, our_names = ({each.partition("(")[0] for each in s} for s in (theirs, ours))
    shared = (their_names | common.defined) & (written | alone.words)
    # A common file may well wrap mainImage in a macro.
    clashes = (theirs & ours) | (common.defined & our_names - {"mainImage"})
    return bool(shared - our_names - alone.defined or (shared and not clashes))
