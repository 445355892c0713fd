"""Screen derivatives: how a value changes from one pixel to the next."""

from functools import partial

from ..formula import define
from ..lang.hints import Floats
from ..lang.opcodes import Op
from ..lang.pixels import screen_derivative


@partial(define, inline=True)
def dfdx(x: Floats) -> Floats:
    """The change of x from one pixel to the next on the right."""
    return screen_derivative(Op.DFDX, x)


@partial(define, inline=True)
def dfdy(x: Floats) -> Floats:
    """The change of x from one pixel to the next above."""
    return screen_derivative(Op.DFDY, x)


@partial(define, builtin=True)
def fwidth(x: Floats) -> Floats:
    """abs(dfdx(x)) + abs(dfdy(x)): the range of x within one pixel."""
    return abs(dfdx(x)) + abs(dfdy(x))
