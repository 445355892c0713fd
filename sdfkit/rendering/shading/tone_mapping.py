"""Brings linear light of any brightness into the range that a display can show."""

from ...formula import function
from ...lang.hints import Vec3
from ...math.elementary import where
from ...math.interpolation import lerp
from ...math.vectors import max_component

_SHOULDER = 0.75  # colours whose brightest channel is below this are left as they are


@function
def tone_map(light: Vec3) -> Vec3:
    """Leaves ordinary colours alone, and rolls brighter ones off toward white."""
    peak = max_component(light)
    headroom = 1 - _SHOULDER
    compressed = 1 - headroom * headroom / (peak - _SHOULDER + headroom)
    whiteness = 1 - 1 / (0.2 * (peak - compressed) + 1)
    return where(peak <= _SHOULDER, light, lerp(light * (compressed / peak), compressed, whiteness))
