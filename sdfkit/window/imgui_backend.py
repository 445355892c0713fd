"""Connects Dear ImGui to a display: events go in, and triangles come out through moderngl."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from slimgui import imgui

from .display import Display
from .events import EventKind, InputEvent, Modifiers, MouseButton

_VERTEX_SHADER = """#version 330 core
uniform vec2 size;
in vec2 position, texcoord;
in vec4 tint;
out vec2 uv;
out vec4 shade;
void main() {
    uv = texcoord;
    shade = tint;
    gl_Position = vec4((position / size * 2.0 - 1.0) * vec2(1, -1), 0, 1);
}
"""
_FRAGMENT_SHADER = """#version 330 core
uniform sampler2D atlas;
in vec2 uv;
in vec4 shade;
out vec4 color;
void main() { color = shade * texture(atlas, uv); }
"""
# The keys that a text field needs, by their names in glfw and in Dear ImGui.
_EDITING_KEYS = {
    "BACKSPACE": "BACKSPACE", "DELETE": "DELETE", "ENTER": "ENTER", "KP_ENTER": "KEYPAD_ENTER",
    "ESCAPE": "ESCAPE", "LEFT": "LEFT_ARROW", "RIGHT": "RIGHT_ARROW", "HOME": "HOME", "END": "END",
    "A": "A", "C": "C", "V": "V", "X": "X", "Y": "Y", "Z": "Z",
}  # fmt: skip
# These are the physical keys. On a Mac, Dear ImGui itself gives Cmd the role of Ctrl.
_MODIFIER_KEYS = {
    Modifiers.SHIFT: imgui.Key.MOD_SHIFT,
    Modifiers.CONTROL: imgui.Key.MOD_CTRL,
    Modifiers.ALT: imgui.Key.MOD_ALT,
    Modifiers.SUPER: imgui.Key.MOD_SUPER,
}


class ImGuiBackend:
    def __init__(self, display: Display) -> None:
        self.display, self._imgui = display, imgui.create_context()
        imgui.set_current_context(self._imgui)
        self.io = imgui.get_io()
        self.io.ini_filename = None
        self.io.backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES
        style = imgui.get_style()
        style.window_rounding, style.frame_rounding, style.grab_rounding = 6, 3, 3
        gl = display.context
        self._program: Any = gl.program(
            vertex_shader=_VERTEX_SHADER, fragment_shader=_FRAGMENT_SHADER
        )
        self._textures: dict[int, Any] = {}
        self._texture_ids = count(1)
        self._keys = {
            getattr(display.glfw, f"KEY_{glfw_name}"): getattr(imgui.Key, f"KEY_{imgui_name}")
            for glfw_name, imgui_name in _EDITING_KEYS.items()
        }

    def feed(self, event: InputEvent) -> bool:
        """Pass an event to Dear ImGui, and return whether it was meant for the panel."""
        io, scale, (x, y) = self.io, self.display.scale, event.cursor
        for modifier, key in _MODIFIER_KEYS.items():
            io.add_key_event(key, modifier in event.modifiers)
        match event.kind:
            case EventKind.MOUSE_MOVE:
                io.add_mouse_pos_event(x / scale, y / scale)
            case EventKind.MOUSE_DOWN | EventKind.MOUSE_UP:
                io.add_mouse_pos_event(x / scale, y / scale)
                if event.button <= MouseButton.MIDDLE:
                    io.add_mouse_button_event(event.button, event.kind is EventKind.MOUSE_DOWN)
            case EventKind.SCROLL:
                io.add_mouse_wheel_event(0, event.notches)
            case EventKind.TEXT:
                io.add_input_character(event.codepoint)
            case EventKind.KEY_DOWN | EventKind.KEY_UP:
                if event.key in self._keys:
                    io.add_key_event(self._keys[event.key], event.kind is EventKind.KEY_DOWN)
                return io.want_text_input
        return io.want_capture_mouse

    @contextmanager
    def frame(self, seconds: float) -> Iterator[None]:
        """Widgets are laid out inside this block. `seconds` have passed since the last one."""
        imgui.set_current_context(self._imgui)
        scale = self.display.scale
        self.io.display_size = (self.display.size[0] / scale, self.display.size[1] / scale)
        self.io.display_framebuffer_scale = (scale, scale)
        self.io.delta_time = max(seconds, 1e-4)
        imgui.new_frame()  # type: ignore[no-untyped-call]
        try:
            yield
        finally:
            imgui.render()
            for texture in imgui.get_draw_data().textures or ():
                self._sync_texture(texture)

    def draw(self) -> None:
        """Draw the last frame's widgets onto the screen, which must be the framebuffer in use."""
        gl, scale, height = self.display.context, self.display.scale, self.display.size[1]
        self._program["size"] = self.io.display_size
        gl.enable(gl.BLEND)
        for draw_list in imgui.get_draw_data().commands_lists:
            vertices = gl.buffer(
                ctypes.string_at(
                    draw_list.vtx_buffer_data, draw_list.vtx_buffer_size * imgui.VERTEX_SIZE
                )
            )
            indices = gl.buffer(
                ctypes.string_at(
                    draw_list.idx_buffer_data, draw_list.idx_buffer_size * imgui.INDEX_SIZE
                )
            )
            layout = [(vertices, "2f 2f 4f1", "position", "texcoord", "tint")]
            triangles = gl.vertex_array(self._program, layout, indices, imgui.INDEX_SIZE)
            for command in draw_list.commands:
                left, top, right, bottom = (int(edge * scale) for edge in command.clip_rect)
                gl.screen.scissor = (
                    left,
                    height - bottom,
                    max(right - left, 0),
                    max(bottom - top, 0),
                )
                self._textures[command.tex_ref.get_tex_id()].use(0)
                triangles.render(vertices=command.elem_count, first=command.idx_offset)
        gl.disable(gl.BLEND)

    def _sync_texture(self, texture: Any) -> None:
        """Create, update or free a texture, as Dear ImGui asks."""
        status = imgui.TextureStatus
        if texture.status in (status.WANT_CREATE, status.WANT_UPDATES):
            texture.set_tex_id(texture.get_tex_id() or next(self._texture_ids))
            size = texture.width, texture.height
            self._textures[texture.get_tex_id()] = self.display.context.texture(
                size, 4, texture.get_pixels()
            )
            texture.set_status(status.OK)
        elif texture.status == status.WANT_DESTROY and texture.unused_frames:
            del self._textures[texture.get_tex_id()]
            texture.set_tex_id(0)
            texture.set_status(status.DESTROYED)

    def close(self) -> None:
        imgui.destroy_context(self._imgui)
