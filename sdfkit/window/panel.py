"""Lays out the window's widgets: the panel, the handles of draggable points, and any error."""

from collections.abc import Mapping, Sequence
from typing import Any

from slimgui import imgui

from ..lang.inputs import Input
from ..rendering.drawable import Drawable
from .state import WindowState

HELP = """\
drag        orbit, or pan in 2D
right-drag  pan
wheel       zoom (Ctrl if it is bound)
Space       pause
Backspace   back to time 0
V           next view
R           reset the camera
P           probe the pixel under the cursor
S           save a PNG
Tab         hide this panel
Esc         close"""

_MARGIN, _ITEM_WIDTH = 8, 150
_PANEL_FLAGS = imgui.WindowFlags.ALWAYS_AUTO_RESIZE | imgui.WindowFlags.NO_FOCUS_ON_APPEARING
_TEXT, _NAN_TEXT = (1, 1, 1, 1), (1, 0.45, 1, 1)
_WHITE, _BLACK = 0xFFFFFFFF, 0xA0000000


def lay_out(state: WindowState, drawable: Drawable, handles: Sequence[tuple[float, float]]) -> None:
    if state.shows_panel:
        for position in handles:
            imgui.get_background_draw_list().add_circle(position, 8, _BLACK, thickness=4)
            imgui.get_background_draw_list().add_circle(position, 8, _WHITE, thickness=2)
        _lay_out_controls(state, drawable)
    if state.error:
        _lay_out_error(state.error)


def _lay_out_controls(state: WindowState, drawable: Drawable) -> None:
    imgui.set_next_window_pos((_MARGIN, _MARGIN), imgui.Cond.ONCE)
    imgui.set_next_window_bg_alpha(0.82)
    rate = f"{state.frame_rate:.0f} fps" if state.frame_rate else "at rest"
    if imgui.begin(f"{rate}###panel", flags=_PANEL_FLAGS)[0]:
        imgui.push_item_width(_ITEM_WIDTH)
        for index, param in enumerate(drawable.params.values()):
            if param.is_control and not param.type.is_matrix:
                imgui.push_id(index)
                has_changed, value = _param_widget(param, state.value(param))
                if has_changed:
                    state.changed[param.name] = value
                imgui.pop_id()
        if drawable.is_animated:
            is_scrubbed, time = imgui.drag_float("##time", state.time, 0.02, format="%.2f s")
            if is_scrubbed:
                state.time, state.paused = time, True
            imgui.same_line()
            state.paused = imgui.checkbox("pause", state.paused)[1]
        if len(drawable.views) > 1:
            state.view = drawable.views[
                imgui.combo("view", drawable.views.index(state.view), drawable.views)[1]
            ]
        state.wants_screenshot |= imgui.button("save PNG")
        imgui.same_line()
        state.shows_help = imgui.checkbox("keys", state.shows_help)[1]
        if drawable.has_camera:
            imgui.same_line()
            state.shows_probe = imgui.checkbox("probe", state.shows_probe)[1]
        for text in (HELP * state.shows_help, state.notice):
            if text:
                imgui.text(text)
        imgui.pop_item_width()
    imgui.end()


def _param_widget(param: Input, value: Any) -> tuple[bool, Any]:
    """Returns whether the user changed the value, and the value."""
    label = param.name.replace("##", "# #")  # Dear ImGui hides what follows ## in a label
    if param.type.kind == "bool":
        return imgui.checkbox(label, value)
    if param.is_color:
        return imgui.color_edit3(label, value)
    sliders: list[Any] = [
        imgui.slider_float,
        imgui.slider_float2,
        imgui.slider_float3,
        imgui.slider_float4,
    ]
    return sliders[param.type.size - 1](label, value, *param.slider_range, "%.3g")


def lay_out_probe(sections: Mapping[str, Mapping[str, str]]) -> None:
    """A tooltip, which Dear ImGui keeps beside the cursor and within the window."""
    width = max((len(name) for rows in sections.values() for name in rows), default=0)
    if not imgui.get_io().want_capture_mouse and imgui.begin_tooltip():
        for title, rows in sections.items():
            imgui.text_disabled(title)
            for name, text in rows.items():
                imgui.text_colored(
                    _NAN_TEXT if "nan" in text else _TEXT, f" {name:{width}}  {text}"
                )
        imgui.end_tooltip()


def _lay_out_error(message: str) -> None:
    width, height = imgui.get_io().display_size
    imgui.set_next_window_pos((_MARGIN, height - _MARGIN), pivot=(0, 1))
    imgui.set_next_window_size((width - 2 * _MARGIN, 0))
    imgui.push_style_color(imgui.Col.WINDOW_BG, (0.45, 0.05, 0.08, 0.94))
    imgui.begin("error", flags=imgui.WindowFlags.NO_DECORATION | imgui.WindowFlags.NO_INPUTS)
    imgui.text_wrapped(message)
    imgui.end()
    imgui.pop_style_color()
