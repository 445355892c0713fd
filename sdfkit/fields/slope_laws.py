"""How a measured slope depends on Params, as an expression that a shader can compute.

A slope is measured from thousands of samples, which a shader cannot repeat. But it mostly goes as a
power of each Param: the first of an amplitude or a frequency, and none of a phase or a position.
So it is measured at multiples of each Param's default, and the law is

    slope = slope at the defaults * product of max(r ** a, r ** b), where r = |Param / default|

with the exponents that cover the slopes found above and below the default. For a sum of products
of powers, that is an upper bound. The slope only scales a field, so the solid never depends on it.
"""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import numpy as np

from ..lang.inputs import Input, Settings
from ..lang.value import Value
from ..math.elementary import maximum
from .formula_bounds import rounded_up

SLOPE_GROWS = (
    "a formula calls a shape whose slope grows without end, so that Python finds a region for each "
    "value. Give that shape lipschitz=, or export it by itself"
)

_MULTIPLES = (1 / 16, 1 / 4, 4, 16)
_SECONDS = (0.4, 1.1, 2.6, 5.3, 17, 59)  # spread over the phases of quick and slow motions
_LUCK = 0.15  # an exponent may be this far off, since samples miss the steepest place
_SMALLEST_RATIO = 1e-3  # keeps a slope finite and above 0 where a Param passes through 0


def reference_settings(params: Iterable[Input]) -> Settings:
    """The defaults, but for those that are 0 and so have no multiples."""
    return {
        each.name: np.where(each.default == 0, max(each.slider_range, key=abs) / 2, each.default)
        for each in params
        if each.type.kind == "float"
    }


def slope_law(measure: Callable[[Settings], Any], params: Iterable[Input]) -> Any:
    """An expression for `measure(settings)`, which gives a slope that depends on these Params."""
    params = list(params)
    reference = dict(reference_settings(params))

    def slope_with(name: str, value: Any) -> float:
        with suppress(ValueError):  # the formula has no value there
            return float(measure({**reference, name: np.asarray(value)}))
        return 0.0

    # A flag or the time has no scale. The law starts from its steepest case.
    for each in params:
        cases = (0.0, *_SECONDS) if each.name == "time" else (False, True)
        if each.name == "time" or each.type.kind == "bool":
            slopes = [slope_with(each.name, case) for case in cases]
            reference[each.name] = np.asarray(cases[np.argmax(slopes)])
    law: Any = (base := float(measure(reference)))
    for each in params:
        if each.name == "time" or each.type.kind == "bool" or not base:
            continue
        for index in np.ndindex(each.type.shape):
            unit, exponents = reference[each.name][index], []
            for multiple in _MULTIPLES:
                value = reference[each.name].copy()
                value[index] *= multiple
                ratio = max(slope_with(each.name, value) / base, _SMALLEST_RATIO)
                exponents.append(math.log(ratio, multiple))
            part = each.read()[index if len(index) > 1 else index[0]] if index else each.read()
            law = _times_power(law, part, float(unit), min(exponents[:2]), max(exponents[2:]))
            if each.slider_range[0] * unit < 0 or each.slider_range[1] * unit < 0:
                value[index] = -unit
                excess = slope_with(each.name, value) / base
                law = law * rounded_up(excess) if excess > 4**_LUCK else law
    return law


def _times_power(law: Any, param: Value, unit: float, below: float, above: float) -> Any:
    """The law with a factor for one Param. Exponents are rounded to halves, to the safe side."""
    below, above = math.floor(2 * (below + _LUCK)) / 2, math.ceil(2 * (above - _LUCK)) / 2
    if below != above:  # a sum, whose other terms keep the slope from falling
        below, above = min(below, 0), max(above, 0)
    if not (below or above):
        return law
    ratio = maximum(abs(param) / abs(unit), _SMALLEST_RATIO)
    powers = [ratio if each == 1 else ratio**each if each else 1 for each in {below, above}]
    return law * (maximum(*powers) if len(powers) > 1 else powers[0])
