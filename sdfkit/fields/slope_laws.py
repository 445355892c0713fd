"""How a measured slope depends on Params, as a law that Python and a shader can both compute.

A slope is measured from thousands of samples, which a shader cannot repeat. But it mostly goes as a
power of each Param: the first of an amplitude or a frequency, and none of a phase or a position.
So it is measured at multiples of each Param's default, and the law is

    slope = slope at the defaults * product of max(r ** a, r ** b), where r = |Param / default|

with the exponents that cover the slopes found above and below the default. For a sum of products
of powers, that is an upper bound. Where a Param acts on one term of a sum, as the amplitude of a
warp does, its factor leaves out the share that the other terms have.

A flag, and a default of 0, have no multiples. As those leave their defaults, the first factor moves
to the slope at the *reference*, where they are at work. The time is fixed at its steepest moment.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from ..lang.inputs import Input, Settings
from ..math.elementary import maximum, minimum, saturate, where
from .arguments import precomputed
from .box import surely
from .formula_bounds import rounded_up

SLOPE_GROWS = (
    "a smooth join, a formula or the like reads the values of a displace, warp or field whose "
    "slope grows without end or has a spike, which Python must search for each setting. Give that "
    "shape lipschitz="
)

_MULTIPLES = (1 / 16, 1 / 4, 4, 16)
_SECONDS = (0, 0.4, 1.1, 2.6, 5.3, 17, 59)  # spread over the phases of quick and slow motions
_LUCK = 0.15  # an exponent may be this far off, since samples miss the steepest place
_ROUNDING = rounded_up(1.01)  # the most by which a measured slope was rounded up
_SMALLEST_RATIO = 1e-3  # keeps a slope finite and above 0 where a Param passes through 0

_Index = tuple[int, ...]


class _Power(NamedTuple):
    """How one component of a Param acts on the part of the slope that lies above `floor`."""

    below: float
    above: float
    floor: float

    @classmethod
    def covering(cls, base: float, slopes: Sequence[float], floor: float) -> "_Power":
        """From the slopes at `_MULTIPLES`. Exponents are rounded to halves, to the safe side."""
        gains = [max((each - floor) / (base - floor), _SMALLEST_RATIO) for each in slopes]
        found = [*map(math.log, gains, _MULTIPLES)]
        below = math.floor(2 * (min(found[:2]) + _LUCK)) / 2
        above = math.ceil(2 * (max(found[2:]) - _LUCK)) / 2
        if below != above or floor:  # a sum, whose other terms keep the slope from falling
            below, above = min(below, 0), max(above, 0)
        return cls(below, above, floor)

    def applied(self, slope: Any, size: Any) -> Any:
        """The slope with the Param at this multiple of its reference."""
        if not (self.below or self.above):
            return slope
        exponents = {self.below, self.above}
        factor = reduce(maximum, [size if e == 1 else size**e if e else 1.0 for e in exponents])
        if not self.floor:
            return slope * factor
        return maximum(slope, self.floor + (slope - self.floor) * factor)


def without_law(slope: Any) -> Any:
    """The argument for a measured slope, but such that an export is refused."""
    source = slope.node.input
    return precomputed("slope", source.value, source.params, SLOPE_GROWS)


class SlopeLaw:
    """The law for `measure(settings)`, a slope that depends on these Params.

    It measures only what is asked for, so a Param that stays at its default costs nothing.
    """

    def __init__(
        self, measure: Callable[[Settings], Any], params: Iterable[Input], at_defaults: Any
    ) -> None:
        self._measure, self._params = measure, list(params)
        self._slopes = {self._key({}): float(at_defaults)}

    def argument(self) -> Any:
        """The slope, as the argument of a node."""
        return precomputed("slope", self._number, self._params, self.expression)

    def expression(self) -> Any:
        return self._evaluate(Input.read)

    def _number(self, settings: Settings) -> Any:
        return np.array(self._evaluate(lambda each: each.value(settings)), float)

    @cached_property
    def reference(self) -> Settings:
        """The defaults, but that a 0 is well within its range, and flags and the time are steep."""
        reference = {
            each.name: np.where(
                each.default == 0, max(each.slider_range, key=abs) / 2, each.default
            )
            for each in self._params
            if each.type.kind == "float" and each.name != "time"
        }
        for name in [each.name for each in self._params if each.name not in reference]:
            cases = map(np.asarray, _SECONDS if name == "time" else (False, True))
            slopes = [(self._slope(reference | {name: each}), each) for each in cases]
            reference[name] = max(slopes, key=lambda each: each[0])[1]
        return reference

    def _key(self, settings: Settings) -> tuple[float, ...]:
        return tuple(x for each in self._params for x in each.value(settings).ravel().tolist())

    @property
    def has_other_reference(self) -> bool:
        return self._key(self.reference) != self._key({})

    def _slope(self, settings: Settings) -> float:
        key = self._key(settings)
        if key not in self._slopes:
            self._slopes[key] = 0.0
            with suppress(ValueError):  # the formula has no value there
                self._slopes[key] = float(self._measure(settings))
        return self._slopes[key]

    def _evaluate(self, read: Callable[[Input], Any]) -> Any:
        """`read` gives a Param's array, or its symbolic value."""
        shares, factors, powers, start = [], [], [], {}
        for param in self._params:
            if param.name == "time":
                start["time"] = self.reference["time"]
            elif param.type.kind == "bool":
                shares.append(where(read(param), *((0.0, 1.0) if param.default else (1.0, 0.0))))
            else:
                for index in np.ndindex(param.type.shape):
                    part = read(param)
                    part = part[index if len(index) > 1 else index[0]] if index else part
                    if surely(part == param.default[index]):
                        continue
                    ratio = part / float(self.reference[param.name][index])
                    if param.default[index] == 0:
                        shares.append(minimum(abs(ratio), 1.0))
                    size = maximum(abs(ratio), _SMALLEST_RATIO if param.default[index] else 1.0)
                    powers.append((self._power(param, index), size))
                    if not surely(ratio >= 0):
                        factors.append(self._factor_for_sign(param, index, ratio))
        slope: Any = self._slope(start)
        if shares and (rise := self._slope(self.reference) - slope) > 0:
            slope = slope + rise * reduce(maximum, shares)
        for power, size in sorted(powers, key=lambda each: not each[0].floor):  # sums come first
            slope = power.applied(slope, size)
        return math.prod(factors, start=slope)

    def _power(self, param: Input, index: _Index) -> _Power:
        """With a floor or without, whichever overestimates less."""
        if not (base := self._slope(self.reference)):
            return _Power(0, 0, 0)
        slopes = [self._slope_at(param, index, each) for each in _MULTIPLES]
        floor = min(base, *slopes) / _ROUNDING
        powers = [_Power.covering(base, slopes, each) for each in (0, floor)]
        return min(powers, key=lambda power: math.prod(power.applied(base, m) for m in _MULTIPLES))

    def _factor_for_sign(self, param: Input, index: _Index, ratio: Any) -> Any:
        """It sets in as the Param passes 0, if the slope is steeper beyond."""
        base, opposite = self._slope(self.reference), self._slope_at(param, index, -1)
        if not base or opposite / base < 4**_LUCK:
            return 1.0
        return 1 + (rounded_up(opposite / base) - 1) * saturate(-ratio / _MULTIPLES[0])

    def _slope_at(self, param: Input, index: _Index, multiple: float) -> float:
        """With one component at this multiple of its reference."""
        value = self.reference[param.name].copy()
        value[index] *= multiple
        return self._slope({**self.reference, param.name: value})
