"""What rays need to know of a user's formula, judged from samples around its shape."""

from typing import Any, NamedTuple

import numpy as np

from ..lang.scope import untraced
from .arguments import default_of
from .formula_bounds import FormulaAnalysis
from .node import VERY_SHALLOW

_SHALLOW_SHARE = 0.05  # of the samples: ridges and centres account for fewer


class FormulaKind(NamedTuple):
    is_unsigned: bool  # it is never negative, as with many fractals, and means where it is 0
    is_very_shallow: bool


@untraced()
def formula_kind(analysis: FormulaAnalysis, lipschitz: Any) -> FormulaKind:
    """The kind of field that the formula gives when divided by `lipschitz`."""
    if analysis.routine.captures:  # it reads values of the formula around it, which are not known
        return FormulaKind(False, False)
    values, slopes = analysis.samples(analysis.region({}), {})
    if not (values < 0).any():
        return FormulaKind(True, False)
    shallow_count = np.sum(slopes[values > 0] < default_of(lipschitz) / VERY_SHALLOW)
    return FormulaKind(False, bool(shallow_count > _SHALLOW_SHARE * np.sum(values > 0)))
