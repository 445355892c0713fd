"""The formula that finds which entries of a list matter in a cell.

A pass forward notes the interval of each join's two operands. A pass backward carries a window:
only where the running value lies within it can the result tell. An operand that is k or more
beyond the running value, or beyond the window, changes nothing, and is dropped. Once the running
value itself lies beyond the window, all that came before it is dropped. The order is kept.

Parts that come ever nearer, as beads along a string do, widen the window without end. But a smooth
join forgets: while the running value falls by k, an error in it shrinks at least elevenfold. So
the window stops ten k above any operand, beyond which less than k * 1e-10 would get through.
"""

from collections.abc import Sequence
from typing import Any

from ...lang.function import Function
from ...lang.graph import Routine
from ...lang.hints import Float, Int, Vec2
from ...lang.tables import after, column, store, table_type
from ...lang.types import FLOAT, INT, vector
from ...lang.value import as_value
from ...math.construct import vec2
from ...math.elementary import maximum, minimum, sqrt, to_int, where
from ..nodes.booleans import JOINS
from ..sampler import NOWHERE
from .interpreter import Entry, Machine, Step

_MEMORY = 10
_OPEN, _DEAD = (-NOWHERE, NOWHERE), (1, -1)


def _toward_min(entry: Entry, ends: Vec2) -> Vec2:
    """An interval as a max sees it when written as a min, or back again."""
    return where(entry.polarity < 0, -ends.yx, ends)


def _ceiling(entry: Entry, window: Vec2, operand: Vec2) -> Float:
    """The running value from which on the join gives the same, as seen through the window."""
    gap = operand.x - window.y
    is_smooth = entry.style == JOINS.index("smooth")
    # Solve join(running, operand.x) = window.y. No style dips below the chamfer.
    lift = where(is_smooth, gap + entry.k - 2 * sqrt(entry.k * gap), entry.k - gap)
    return minimum(operand.y + entry.k, where(gap > 0, window.y + lift, NOWHERE))


def shortener(machine: Machine, sampler: Any) -> Routine:
    """For each cell: how many entries stay, which it leaves at the end of its part of `kept`."""

    def shorten(
        center: Any,
        half: Float,
        start: Int,
        count: Int,
        place: Int,
        widest_k: Float,
        words: Any,
        rows: Any,
        notes: Any,
        kept: Any,
    ) -> Any:
        def entry_at(i: Int) -> Entry:
            return machine.entry(words, rows, start, count, i)

        def note(i: Int, running: Vec2, operand: Vec2) -> Vec2:
            stored = [
                store(notes, place + i, at, end) for at, end in enumerate((*running, *operand))
            ]
            return vec2(after(stored[0], *stored[2:]), stored[1])

        ends = machine.span(sampler, center, as_value([half] * machine.dim), entry_at, count, note)

        def step(back: Int, top: Sequence[Any], under: Sequence[Any]) -> Step:
            i = maximum(count - 1 - back, 0)
            entry, (window, total, limits) = entry_at(i), top
            noted = [column(notes, place + i, at) for at in range(4)]
            running, operand, seen = (
                _toward_min(entry, vec2(each)) for each in (noted[:2], noted[2:], window)
            )
            is_alive = window.x <= window.y
            reach = minimum(running.y, seen.y) + entry.k
            matters = is_alive & (entry.is_first | (operand.x < reach))
            # What a plain cutter cuts shows its colour, however far off it is in value.
            shows_through = entry.keeps[0] | entry.keeps[1]
            ceiling = _ceiling(entry, seen, operand)
            floor, limit = _toward_min(entry, limits)
            if machine.is_all_smooth:
                ceiling = minimum(ceiling, limit)
                limit = minimum(limit, operand.y + (_MEMORY + 1) * widest_k)
            limits = where(shows_through, _OPEN, _toward_min(entry, vec2(floor, limit)))
            cuts = matters & ~shows_through & (running.x >= ceiling)
            narrowed = where(
                shows_through, _OPEN, _toward_min(entry, vec2(minimum(seen.x, ceiling), ceiling))
            )
            earlier = where(cuts, _DEAD, where(matters, narrowed, window))
            inner = where(matters, _toward_min(entry, vec2(minimum(seen.x, reach), reach)), _DEAD)
            stays = matters & ~(entry.is_close & cuts)
            word = entry.index * 2 + to_int(entry.is_first | cuts)
            following = after(
                total, store(kept, place + count - 1 - total, 0, word, when=stays)
            ) + to_int(stays)
            window = where(entry.is_first, under[0], where(entry.is_close, inner, earlier))
            kept_limits = where(entry.is_first, under[2], where(entry.is_close, _OPEN, limits))
            return Step(
                [window, following, kept_limits],
                entry.is_close,
                [earlier, total, limits],
                entry.is_first,
            )

        _, total, _ = machine.run(after(count, ends.x, ends.y), [_OPEN, to_int(0), _OPEN], step)
        return total, ends

    floats, ints = table_type(machine.geometry.width), table_type(1, "int")
    types = (vector(machine.dim), FLOAT, INT, INT, INT, FLOAT, ints, floats, table_type(4), ints)
    return Function(shorten).trace(types)
