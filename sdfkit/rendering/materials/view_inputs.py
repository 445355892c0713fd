"""The camera and the scene's measures, as a shader computes them from its size and the Params.

The camera stays where it is, as in a film, or else a Param that moves the subject would seem to do
nothing. The bounds follow the Params and the time. The ground follows the Params alone.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from ...lang.inputs import Settings
from ...math.elementary import maximum
from ...shape import Shape
from ..camera import Camera
from ..drawable import Size
from ..picture import Picture
from ..shading import uniforms
from .solid_measures import SolidMeasures

_EXTREME_ASPECT = 10**6  # at which only one side of the picture limits the framing


def view_inputs(
    picture: Picture,
    size: Size,
    settings: Settings,
    exported: Shape | None,
    constants: Collection[str],
) -> dict[str, Any]:
    """An array or an expression for each input of the view but its size, by name.

    At this size and these settings, they are what `render` uses. `exported` is the scene's solid as
    the shader has it, and `constants` names the Params that cannot change.
    """
    framing = picture.framing(None, size, settings)
    values = picture.values(framing, size, picture.default_samples, settings)
    found = {name: value for name, value in values.items() if uniforms.is_uniform(name)}
    del found[uniforms.SIZE.name]
    found[uniforms.OFFSET.name] = np.zeros(2)
    following = {uniforms.HALF_HEIGHT: _half_height(picture, size, settings, framing.camera)}
    if exported and exported.field.params:
        following |= SolidMeasures(picture.scene, exported, found, settings, constants).inputs()
    return found | {param.name: value for param, value in following.items()}


def _half_height(picture: Picture, size: Size, settings: Settings, framed: Camera) -> Any:
    """A camera that frames the scene by itself zooms, to keep it in a picture of any aspect."""
    camera = picture.scene.camera or Camera()
    if camera.eye is not None or camera.height is not None:
        return framed.half_height
    flat = replace(camera, orthographic=True)
    wide, tall = (
        picture.framing(flat, each, settings).camera.half_height
        for each in ((_EXTREME_ASPECT, 1), (1, _EXTREME_ASPECT))
    )
    half_sizes = np.array([tall / _EXTREME_ASPECT, wide])
    half_sizes *= framed.half_height / max(half_sizes * (size[1] / size[0], 1))
    half_width, half_height = half_sizes.astype(np.float32)
    return maximum(half_width * uniforms.SIZE.y / uniforms.SIZE.x, half_height)
