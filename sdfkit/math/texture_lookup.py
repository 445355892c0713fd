"""Texture filtering as formulas, by the rules of the OpenGL specification.

So a lookup gives the same numbers on every back end, and has a derivative and an interval.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..lang.control import branch
from ..lang.graph import ExprNode, Graph, Routine, variable
from ..lang.hints import Float, Int, Vec, Vec2, Vec4
from ..lang.inputs import Input, Table, TextureFilter, TextureInput, TextureWrap
from ..lang.opcodes import Op
from ..lang.scalars import is_number
from ..lang.scope import run_body, untraced
from ..lang.types import Type, vector
from ..lang.value import Value, as_value, raw
from ..support.mipmaps import Border, Texels, mip_levels, with_bleed
from .color import linear_to_srgb, srgb_to_linear
from .construct import vec2, vec4
from .elementary import clamp, floor, maximum, minimum, saturate, to_float, to_int, where
from .vectors import dot

_MAX_INTERPRETED_TEXELS = 2**12  # a call in plain Python copies each table into lists


class FilteredTexture(TextureInput):
    """`given` has 1, 3 or 4 channels of uint8 or floats, and its bottom row first.

    With `is_color` they are sRGB and alpha. Mip levels are then means in linear light, weighted by
    alpha, and transparent texels take the colour of their neighbours.
    """

    def __init__(
        self, name: str, given: Texels, wrap: TextureWrap, filter: TextureFilter, is_color: bool
    ) -> None:
        self.name, self.type, self.wrap, self.filter = name, vector(4), wrap, filter
        self._given, self._is_color = given, is_color
        self.size = given.shape[1::-1]
        self._routines: dict[tuple[int, bool], Routine] = {}

    @property
    def params(self) -> Sequence[Input]:
        return ()

    @cached_property
    def default(self) -> Texels:  # type: ignore[override]
        return _as_rgba(self._full_size)

    def lookup(self, args: Sequence[ExprNode]) -> Routine:
        key = len(args), len(args) == 1 or is_number(args[-1], 0)
        if key not in self._routines:
            count, is_full_size = key
            filtered = self._at_level if count == 2 else self._over_footprint
            body: Callable[..., Vec4] = self._at_full_size if is_full_size else filtered
            variables = [variable(each.type) for each in args]
            result = run_body(body, [*map(Value, variables[:1] if is_full_size else variables)], {})
            graph = Graph(variables, [result.node])
            self._routines[key] = Routine(f"{self.name}_lookup", "", graph, (), None, False)
        return self._routines[key]

    @cached_property
    def _full_size(self) -> Texels:
        needs_bleed = (
            self.filter == "linear" and self._has_opacity and not self._given[..., 3].all()
        )
        return self._levels[0] if needs_bleed else self._given

    @property
    def _has_opacity(self) -> bool:
        return self._is_color and self._given.shape[2] == 4

    @cached_property
    @untraced()
    def _levels(self) -> list[Texels]:
        """All mip levels, in the type of the given texels."""
        levels = [self._given, *map(self._stored, mip_levels(self._given, self._averageable))]
        if self._has_opacity:
            border: Border = "wrap" if self.wrap == "repeat" else "edge"
            for index in reversed(range(len(levels) - 1)):
                levels[index] = with_bleed(levels[index], levels[index + 1], border)
        return levels

    def _averageable(self, stored: Texels) -> Texels:
        """Floats of which a mean is right: for colours, premultiplied linear light."""
        floats = stored * np.float32(1 / 255) if stored.dtype == np.uint8 else stored
        if not self._is_color:
            return floats
        light = _of_each(srgb_to_linear, floats)
        if self._has_opacity:
            light[..., 3] = 1
            light *= floats[..., 3:]
        return light

    def _stored(self, mean: Texels) -> Texels:
        """The inverse of `_averageable`."""
        if self._has_opacity:
            alpha = mean[..., 3:]
            mean = _of_each(linear_to_srgb, mean / np.where(alpha > 0, alpha, 1))
            mean[..., 3:] = alpha
        elif self._is_color:
            mean = _of_each(linear_to_srgb, mean)
        return np.rint(mean * 255).astype(np.uint8) if self._given.dtype == np.uint8 else mean

    @cached_property
    def _texels(self) -> Input:
        return _as_table(self.name, [self._full_size])

    @cached_property
    def _mipmaps(self) -> tuple[Input, Input]:
        """The texels of all levels, and for each level its first row, its width and its height."""
        levels = self._levels
        sizes = np.array([each.shape[1::-1] for each in levels], np.int32)
        counts = sizes.prod(axis=1)
        layout = np.column_stack([np.cumsum(counts) - counts, sizes]).astype(np.int32)
        return _as_table(f"{self.name}_mipmaps", levels), Table(layout).node.input

    def _at_full_size(self, uv: Vec2) -> Vec4:
        table, size = self._texels.read(), vec2(*self.size)
        if self.filter == "nearest":
            x, y = self._wrapped(floor(uv * size), size)
            return self._decoded(self._texel(table, y * self.size[0] + x))
        # Of a box, the cell at its middle is read. The rest differs by no more than the steepest
        # slope allows: `reach` is 0 for a point, and for a box the two terms widen the interval.
        at = uv * size - 0.5
        corner = floor(raw(Op.MIDPOINT, at))
        within = saturate(at - corner)
        beyond = maximum(abs(raw(Op.DETACH, at) - corner - 0.5) - 0.5, 0)
        low, high, steepest = self._extremes
        reach = (beyond.x + beyond.y) * steepest
        blend = self._bilinear(table, 0, size, corner, within)
        return self._decoded(clamp(blend + (reach - reach), low, high))

    def _at_level(self, uv: Vec2, level: Float) -> Vec4:
        table, layout = (each.read() for each in self._mipmaps)

        def at(index: Int) -> Vec:
            row = layout[index]
            size = to_float(row.yz)
            place = uv * size - 0.5
            corner = floor(place)
            return self._bilinear(table, row.x, size, corner, place - corner)

        level = clamp(level, 0, len(layout) - 1)
        index, share = to_int(level), level - floor(level)
        finer = at(index)
        return self._decoded(branch(share > 0, lambda: _blend(finer, at(index + 1), share), finer))

    def _over_footprint(self, uv: Vec2, dx: Vec2, dy: Vec2) -> Vec4:
        across, up = dx * self.size, dy * self.size
        squared = maximum(dot(across, across), dot(up, up))
        return self._at_level(uv, where(squared > 1, raw(Op.LOG2, squared) / 2, 0))

    def _bilinear(self, table: Value, first: Int, size: Vec2, corner: Vec2, within: Vec2) -> Vec:
        low, high = self._wrapped(corner, size), self._wrapped(corner + 1, size)
        columns, rows = (low.x, high.x), [first + y * to_int(size.x) for y in (low.y, high.y)]
        return bilinear(lambda x, y: self._texel(table, rows[y] + columns[x]), within)

    def _wrapped(self, whole: Vec2, size: Vec2) -> Vec:
        """The texel that stands at these whole coordinates."""
        if self.wrap != "clamp":
            period = size if self.wrap == "repeat" else 2 * size
            whole -= period * floor((whole + 0.5) / period)  # the half keeps rounding harmless
        if self.wrap == "mirror":
            whole = minimum(whole, 2 * size - 1 - whole)
        return to_int(minimum(maximum(whole, 0), size - 1))

    def _texel(self, table: Value, row: Int) -> Vec:
        """The stored channels as floats. Four bytes share a word, which one read fetches."""
        word = table[row]
        if word.type.kind == "float":
            return word
        shifts = range(0, 8 * self._given.shape[2], 8)
        channels = [to_float((word >> shift if shift else word) & 255) for shift in shifts]
        return as_value(channels) if len(channels) > 1 else channels[0]

    def _decoded(self, stored: Vec) -> Vec4:
        if self._given.dtype == np.uint8:
            stored = stored / 255
        if not stored.type.shape:
            return vec4(stored, stored, stored, 1)
        return vec4(stored, 1) if len(stored) == 3 else stored

    @cached_property
    def _extremes(self) -> list[Any]:
        """Each stored channel's least and greatest value, and its largest step between texels."""
        texels = self._full_size
        pairs = [(texels[1:], texels[:-1]), (texels[:, 1:], texels[:, :-1])]
        if self.wrap == "repeat":
            pairs += [(texels[:1], texels[-1:]), (texels[:, :1], texels[:, -1:])]
        steps = [np.maximum(a, b) - np.minimum(a, b) for a, b in pairs]
        steepest = np.max([each.max(0, initial=0).max(0, initial=0) for each in steps], axis=0)
        extremes = texels.min(0).min(0), texels.max(0).max(0), steepest  # an axis at a time is fast
        return [each.astype(float).squeeze().tolist() for each in extremes]


def bilinear(texel: Callable[[int, int], Vec], within: Vec2) -> Vec:
    """Blends four texels, whose x and y are 0 or 1."""
    below, above = (_blend(texel(0, y), texel(1, y), within.x) for y in (0, 1))
    return _blend(below, above, within.y)


def _blend(a: Vec, b: Vec, share: Float) -> Vec:
    """Unlike `lerp`, it is exact between equal texels."""
    return a + (b - a) * share


def _of_each(formula: Any, numbers: Texels) -> Texels:
    return np.asarray(formula(numbers.ravel(), backend="native")).reshape(numbers.shape)


def _as_rgba(texels: Texels) -> Texels:
    channels = texels.shape[2]
    rgba = np.full((*texels.shape[:2], 4), 255 if texels.dtype == np.uint8 else 1, texels.dtype)
    rgba[..., : max(channels, 3)] = texels
    return rgba


def _as_table(name: str, levels: Sequence[Texels]) -> Input:
    """One row for each texel of each level."""
    if levels[0].dtype == np.uint8:
        words = [_as_rgba(each).view("<i4").ravel() for each in levels]
        rows = np.concatenate(words).astype(np.int32, copy=False)
        type = Type("int", (), len(rows))
    else:
        rows = np.concatenate([each.reshape(-1, each.shape[2]) for each in levels])
        type = vector(rows.shape[1])._replace(rows=len(rows))
    table = Input(name, type, rows.reshape(-1, *type.shape))
    table.is_heavy = len(rows) > _MAX_INTERPRETED_TEXELS
    return table
