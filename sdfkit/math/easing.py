"""Robert Penner's easing curves. Each runs from 0 at t = 0 to 1 at t = 1, and holds beyond."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from ..formula import Formula, function
from ..lang.hints import Floats
from .elementary import cos, exp2, minimum, sin, sqrt, where

Curve = Callable[[Floats], Floats]
Easing = Formula[[Floats], Any]

_OVERSHOOT = 1.70158  # Penner's constant, with which the back easing overshoots by 10%


def _family(
    name: str, curve: Curve, both_ends: Curve | None = None
) -> tuple[Easing, Easing, Easing]:
    """The in, out and in-out easings, all made from the `curve` that eases in.

    If `both_ends` is given, in-out uses that curve.
    """

    def easing(mode: str, doc: str, inner: Curve) -> Easing:
        def body(t: Floats) -> Floats:
            return where(t <= 0, 0, where(t >= 1, 1, inner(t)))

        body.__name__ = body.__qualname__ = f"ease_{mode}_{name}"
        body.__doc__ = f"The {name} easing, {doc}. It is 0 up to t = 0, and 1 from t = 1."
        return function(body)

    def in_out(t: Floats) -> Floats:
        half = (both_ends or curve)(2 * where(t < 0.5, t, 1 - t)) / 2
        return where(t < 0.5, half, 1 - half)

    return (
        easing("in", "at the start", curve),
        easing("out", "at the end", lambda t: 1 - curve(1 - t)),
        easing("in_out", "at both ends", in_out),
    )


def _back(overshoot: float, t: Floats) -> Floats:
    return t * t * (t + overshoot * (t - 1))


def _elastic(period: float, t: Floats) -> Floats:
    return exp2(10 * (t - 1)) * cos((t - 1) * (math.tau / period))


def _bounce(t: Floats) -> Floats:
    """Four parabolic arcs under one gravity, each half as long as the next."""
    time = 2.75 * (1 - t)
    lowest = time * time
    for middle, half_length in ((1.5, 0.5), (2.25, 0.25), (2.625, 0.125)):
        lowest = minimum(lowest, 1 + (time - middle) ** 2 - half_length**2)
    return 1 - lowest


ease_in_quad, ease_out_quad, ease_in_out_quad = _family("quad", lambda t: t**2)
ease_in_cubic, ease_out_cubic, ease_in_out_cubic = _family("cubic", lambda t: t**3)
ease_in_quart, ease_out_quart, ease_in_out_quart = _family("quart", lambda t: t**4)
ease_in_quint, ease_out_quint, ease_in_out_quint = _family("quint", lambda t: t**5)
ease_in_sine, ease_out_sine, ease_in_out_sine = _family(
    "sine", lambda t: 1 - sin((1 - t) * (math.pi / 2))
)
ease_in_expo, ease_out_expo, ease_in_out_expo = _family("expo", lambda t: exp2(10 * (t - 1)))
ease_in_circ, ease_out_circ, ease_in_out_circ = _family("circ", lambda t: 1 - sqrt(1 - t * t))
ease_in_back, ease_out_back, ease_in_out_back = _family(
    "back", partial(_back, _OVERSHOOT), partial(_back, 1.525 * _OVERSHOOT)
)
ease_in_elastic, ease_out_elastic, ease_in_out_elastic = _family(
    "elastic", partial(_elastic, 0.3), partial(_elastic, 0.45)
)
ease_in_bounce, ease_out_bounce, ease_in_out_bounce = _family("bounce", _bounce)
