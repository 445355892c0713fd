"""What the user has set in a window. It outlives every reload."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..lang.inputs import Input


@dataclass
class State:
    changed: dict[str, Any] = field(default_factory=dict)  # other Params follow the file's defaults
    camera: Any = None
    time: float = 0.0
    paused: bool = False
    view: Any = "shaded"
    shows_panel: bool = True
    shows_help: bool = False
    wants_screenshot: bool = False
    error: str = ""
    notice: str = ""
    frame_rate: float = 0.0

    def value(self, spec: Input) -> Any:
        return np.asarray(self.changed.get(spec.name, spec.default)).tolist()

    def keep_only(self, params: Mapping[str, Input]) -> None:
        """Forget what no longer fits a Param."""
        self.changed = {
            name: value
            for name, value in self.changed.items()
            if name in params and np.shape(value) == params[name].type.shape
        }
