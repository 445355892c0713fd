"""The uniforms that Shadertoy and glslViewer give to every shader."""

import math
from datetime import datetime
from typing import Any

import numpy as np

from ...lang.inputs import Settings
from ...math.projection import look_at, perspective
from ..camera import Camera
from ..drawable import Size

# The keys of the settings from which they are made, besides "time".
FRAME = "view.frame"  # the number of frames since time 0
FRAME_TIME = "view.delta"  # the seconds since the last frame
DATE = "view.date"  # Shadertoy's iDate
MOUSE = "view.mouse"  # Shadertoy's iMouse
CURSOR = "view.cursor"  # in pixels from the bottom left, whether or not a button is down
KEYBOARD = "view.keyboard"  # `Keyboard.states`
IS_LIVE = "view.live"  # buffers carry on when other settings change, as they do in a window

# A shader that uses one of these is animated.
CLOCK_UNIFORMS = frozenset(
    "iTime iGlobalTime iTimeDelta iFrame iDate iChannelTime u_time u_delta u_frame u_date".split()
)
# One that uses one of these has a camera.
CAMERA_UNIFORMS = frozenset(
    "u_camera u_cameraDistance u_inverseViewMatrix u_inverseProjectionMatrix".split()
)
VIEWER_CAMERA = Camera((0, 0, 2), fov=45 % math.tau)  # glslViewer takes its 45 as radians
_NEAR, _FAR = 0.01, 1000

# glslViewer's values for what only its console changes. Here they are Params with these defaults.
_EXPOSURE = 1 / (1.2 * 16**2 * 125)
VIEWER_DEFAULTS = {
    "u_light": (0, 1000, 1000), "u_lightColor": (1, 1, 1), "u_lightIntensity": 1,
    "u_cameraNearClip": _NEAR, "u_cameraFarClip": _FAR, "u_cameraAperture": 16,
    "u_cameraShutterSpeed": 1 / 125, "u_cameraSensitivity": 100, "u_cameraExposure": _EXPOSURE,
    "u_cameraEv100": math.log2(16**2 * 125), "u_iblLuminance": 30_000 * _EXPOSURE,
    "u_model": (1, 1, 1), "u_pixelDensity": 1, "u_play": 1,
}  # fmt: skip
_MODEL_MATRICES = "u_modelMatrix u_viewMatrix u_projectionMatrix u_modelViewProjectionMatrix"
_CONSTANTS = {
    "iSampleRate": 44100,
    "u_view2d": np.eye(3),
    **dict.fromkeys(_MODEL_MATRICES.split(), np.eye(4)),  # as they are with no model
    "iViewMatrix": np.eye(4),
}


def date_now() -> tuple[float, ...]:
    now = datetime.now()
    time_of_day = (now - now.replace(hour=0, minute=0, second=0, microsecond=0)).total_seconds()
    return now.year, now.month - 1, now.day, time_of_day


def camera_uniforms(camera: Camera, size: Size) -> Settings:
    """Matrices are transposed, since GL takes them by column."""
    view = look_at(camera.eye, camera.target, up=camera.up)
    projection = perspective(camera.fov, size[0] / size[1], _NEAR, _FAR)
    return {
        "u_camera": camera.eye,
        "u_cameraDistance": np.array(camera.distance),
        "u_inverseViewMatrix": np.linalg.inv(view).T,
        "u_inverseProjectionMatrix": np.linalg.inv(projection).T,
    }


def standard_uniforms(values: Settings, size: Size, frames_ago: int) -> dict[str, Any]:
    """Their values by name, for a frame this long before the one that `values` describes."""
    delta = float(values.get(FRAME_TIME, 1))
    seconds, frame = values.get("time", 0) - frames_ago * delta, values.get(FRAME, 0) - frames_ago
    return {
        **_CONSTANTS,
        **dict.fromkeys(("iTime", "iGlobalTime", "iChannelTime", "u_time"), seconds),
        **dict.fromkeys(("iResolution", "u_resolution"), (*size, 1)),
        **dict.fromkeys(("iTimeDelta", "u_delta"), delta),
        **dict.fromkeys(("iFrame", "u_frame"), frame),
        **dict.fromkeys(("iDate", "u_date"), values.get(DATE, 0)),
        "iFrameRate": 1 / max(delta, 1e-6),
        "iMouse": values.get(MOUSE, 0),
        "u_mouse": values.get(CURSOR, 0),
        "u_resolutionChange": frame == 0,
    }
