"""The uniforms that Shadertoy and glslViewer give to every shader."""

from datetime import datetime
from typing import Any

from ...lang.inputs import Settings
from ..drawable import Size

# The keys of the settings from which they are made, besides "time".
FRAME = "view.frame"  # the number of frames since time 0
FRAME_TIME = "view.delta"  # the seconds since the last frame
MOUSE = "view.mouse"  # Shadertoy's iMouse
CURSOR = "view.cursor"  # in pixels from the bottom left, whether or not a button is down

# A shader that uses one of these is animated.
CLOCK_UNIFORMS = frozenset(
    "iTime iGlobalTime iTimeDelta iFrame iDate iChannelTime u_time u_delta u_frame u_date".split()
)


def standard_uniforms(values: Settings, size: Size, frames_ago: int) -> dict[str, Any]:
    """Their values by name, for a frame this long before the one that `values` describes."""
    delta = float(values.get(FRAME_TIME, 1))
    seconds, frame = values.get("time", 0) - frames_ago * delta, values.get(FRAME, 0) - frames_ago
    now = datetime.now()
    time_of_day = (now - now.replace(hour=0, minute=0, second=0, microsecond=0)).total_seconds()
    return {
        **dict.fromkeys(("iTime", "iGlobalTime", "iChannelTime", "u_time"), seconds),
        **dict.fromkeys(("iResolution", "u_resolution"), (*size, 1)),
        **dict.fromkeys(("iTimeDelta", "u_delta"), delta),
        **dict.fromkeys(("iFrame", "u_frame"), frame),
        **dict.fromkeys(("iDate", "u_date"), (now.year, now.month - 1, now.day, time_of_day)),
        "iFrameRate": 1 / max(delta, 1e-6),
        "iSampleRate": 44100,
        "iMouse": values.get(MOUSE, 0),
        "u_mouse": values.get(CURSOR, 0),
    }
