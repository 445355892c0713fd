"""What the user has set in a window. It outlives every reload."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..lang.inputs import Input
from ..rendering.camera import Camera, MaybeNone
from ..rendering.drawable import View


@dataclass(slots=True)
class WindowState:
    # The Params that the user has set. All others follow their defaults in the scene's file.
    changed: dict[str, Any] = field(default_factory=dict)
    camera: Camera | MaybeNone = None  # None for a shader file
    time: float = 0.0
    paused: bool = False
    view: View = "shaded"
    shows_panel: bool = True
    shows_help: bool = False
    shows_probe: bool = False
    wants_screenshot: bool = False
    error: str = ""
    notice: str = ""  # a line of news in the panel
    frame_rate: float = 0.0  # 0 while the picture is at rest

    def value(self, param: Input) -> Any:
        """A Param's current value, as a number, a flag or a list."""
        return np.asarray(self.changed.get(param.name, param.default)).tolist()

    def changes_for(self, params: Mapping[str, Input]) -> dict[str, Any]:
        """The user's values that still fit one of these Params, by name and by shape."""
        return {
            name: value
            for name, value in self.changed.items()
            if name in params and np.shape(value) == params[name].type.shape
        }
