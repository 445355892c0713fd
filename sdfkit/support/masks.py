"""Refuses NumPy's masked values, whose hidden numbers `np.asarray` would expose."""

import sys
from itertools import chain
from typing import Any


def is_masked_array(thing: object) -> bool:
    masked = sys.modules.get("numpy.ma")  # no such array exists before that has been imported
    return isinstance(thing, getattr(masked, "MaskedArray", ()))


class MaskedError(ValueError):
    """An argument has masked values."""


def refuse_masked(given: object, axes: int, what: str) -> None:
    """Raises if an array with so many axes, or a row in nested lists, has a masked value.

    A lone masked number in a list needs no check: NumPy warns of it, and makes it NaN.
    """
    masked: Any = sys.modules.get("numpy.ma")
    if not hasattr(masked, "is_masked") or (axes < 2 and not isinstance(given, masked.MaskedArray)):
        return
    level = [given]
    for depth in range(max(axes, 1)):
        if depth:
            level = [*chain.from_iterable(each for each in level if isinstance(each, tuple | list))]
        has_any = any(issubclass(each, masked.MaskedArray) for each in set(map(type, level)))
        if has_any and any(map(masked.is_masked, level)):
            raise MaskedError(
                f"{what} has masked values, and sdfkit does not carry masks. Select the others, "
                "or replace them with .filled(value)"
            )
