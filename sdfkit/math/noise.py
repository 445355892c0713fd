"""Hashes, which are the same to the bit on every back end, and the noise built on them."""

from collections.abc import Callable

from ..formula import function
from ..lang.control import loop
from ..lang.hints import Count, Float, Int, IVec2, IVec3, UInt, Vec
from ..lang.value import as_value
from .elementary import clamp, floor, minimum, safe_divide, to_float, to_int, to_uint
from .interpolation import lerp
from .vectors import dot

_PERIOD = 2**24  # cells after which noise repeats; float32 cannot tell neighbours apart beyond it
MAX_OCTAVES = 32


@function
def hash_uint(x: UInt) -> UInt:
    """Scrambles 32 bits, one to one, with Chris Wellons's lowbias32 constants."""
    seeded = x + 0x9E3779B9  # without an offset, 0 would hash to 0
    once = (seeded ^ seeded >> 16) * 0x7FEB352D
    twice = (once ^ once >> 15) * 0x846CA68B
    return twice ^ twice >> 16


def _hash_all(cell: Vec) -> UInt:
    first, *rest = to_uint(cell)
    total = hash_uint(first)
    for each in rest:
        total = hash_uint(total ^ each)
    return total


@function
def hash_2d(cell: IVec2) -> UInt:
    """32 pseudorandom bits for a cell of a 2D grid."""
    return _hash_all(cell)


@function
def hash_3d(cell: IVec3) -> UInt:
    """32 pseudorandom bits for a cell of a 3D grid."""
    return _hash_all(cell)


@function
def hash_to_float(bits: UInt) -> Float:
    """A number from 0 up to 1, from the top 24 bits. It is exact in float32."""
    return to_float(to_int(bits >> 8)) * 2.0**-24


def _blend_corners(p: Vec, at_corner: Callable[[UInt, Vec], Float]) -> Float:
    """Interpolates `at_corner(hash, offset from the corner)` over the corners of p's cell.

    The weights follow Perlin's quintic fade curve, so the second derivative is continuous.
    """
    within = p - floor(p)
    cell = to_uint(to_int(floor(p) - floor(p / _PERIOD) * _PERIOD))
    eased = within**3 * (10 + within * (6 * within - 15))

    def blend(bits: UInt, corner: tuple[int, ...]) -> Float:
        axis = len(corner)
        if axis == len(p):
            return at_corner(bits, within - corner)
        ends = (
            blend(hash_uint(bits ^ (cell[axis] + side & _PERIOD - 1)), (*corner, side))
            for side in (0, 1)
        )
        return lerp(*ends, eased[axis])

    return blend(0, ())


def _in_range(noise: Float) -> Float:
    """It is there already, but interval arithmetic could not tell without the clamp."""
    return clamp(noise, -1, 1)


@function
def value_noise(p: Vec) -> Float:
    """Smooth noise from -1 to 1, with a random value at each integer lattice point."""
    return _in_range(2 * _blend_corners(p, lambda bits, _: hash_to_float(bits)) - 1)


@function
def gradient_noise(p: Vec) -> Float:
    """Smooth noise from -1 to 1, after Perlin.

    At each integer lattice point it is 0, with a random gradient.
    """

    def slope(bits: UInt, offset: Vec) -> Float:
        parts = as_value([to_int(bits >> 8 * axis & 255) for axis in range(len(p))])
        return dot(parts / 127.5 - 1, offset)

    return _in_range(_blend_corners(p, slope) * (2 / len(p)))


@function
def fbm(p: Vec, *, octaves: Count = 5, lacunarity: Float = 2, gain: Float = 0.5) -> Float:
    """Fractal Brownian motion from -1 to 1: a sum of at most 32 octaves of gradient noise.

    Each octave multiplies the frequency by lacunarity, and the amplitude by gain.
    """

    def add_octave(
        i: Int, total: Float, weights: Float, frequency: Float, weight: Float
    ) -> tuple[Float, Float, Float, Float]:
        octave = gradient_noise(p * frequency + 17.31 * i)  # shifted, so that no zeros line up
        finer, weaker = clamp(frequency * lacunarity, -1e9, 1e9), clamp(weight * gain, -1e9, 1e9)
        return total + weight * octave, weights + abs(weight), finer, weaker

    total, weights, _, _ = loop(minimum(octaves, MAX_OCTAVES), add_octave, 0, 0, 1, 1)
    return safe_divide(total, weights)
