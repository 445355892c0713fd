"""Reads the values of command-line options."""

import re
from pathlib import Path
from typing import Any

# What `sdfkit export` writes, with the other names that each goes by and the suffixes of its files.
TARGETS = {
    "hlsl": "unity .shader .hlsl",
    "godot": ".gdshader",
    "godot-3d": "",
    "wgsl": "webgpu .wgsl",
    "bevy": "",
    "glsl-es": "webgl three three.js threejs .essl",
    "glsl": "opengl .glsl .frag .fs",
}


def parse_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d+)\s*[xX\u00d7,]\s*(\d+)\s*", text)
    if not match:
        raise ValueError(f"--size must be like 960x540, got {text!r}")
    return int(match[1]), int(match[2])


def parse_assignments(option: str, assignments: tuple[str, ...]) -> dict[str, str]:
    """The NAME=VALUE pairs that were given for an option."""
    pairs = [text.partition("=") for text in assignments]
    if not all(name.strip() and value.strip() for name, _, value in pairs):
        raise ValueError(f"{option} takes NAME=VALUE, got {' '.join(assignments)!r}")
    return {name.strip(): value.strip() for name, _, value in pairs}


def parse_params(assignments: tuple[str, ...]) -> dict[str, bool | float | list[float] | str]:
    return {
        name: _parse_value(text) for name, text in parse_assignments("--set", assignments).items()
    }


def _parse_value(text: str) -> bool | float | list[float] | str:
    """A flag, a number, or numbers with commas. Other text is kept, since it may be a colour."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        numbers = [float(part) for part in text.strip("()[]").split(",")]
    except ValueError:
        return text
    return numbers if len(numbers) > 1 else numbers[0]


def parse_target(name: str | None, output: Path | None) -> Any:
    """The target that `--to` names, or else that the output's suffix stands for."""
    wanted = name.strip() if name is not None else output.suffix if output else ""
    for target, others in TARGETS.items():
        if wanted.lower().replace("_", "-") in (target, *others.split()):
            return target
    choices = ", ".join(TARGETS)
    if name is None:
        raise ValueError(f"give --to with one of {choices}, or -o with a name such as hud.gdshader")
    raise ValueError(f"--to must be one of {choices}, got {name!r}")


def parse_bounds(text: str | None) -> tuple[list[float], list[float]] | None:
    """The lowest and the highest corner of a box."""
    if text is None:
        return None
    numbers = _parse_value(text)
    if not (isinstance(numbers, list) and len(numbers) in (2, 4, 6)):
        raise ValueError(f"--bounds must be two corners, like -1,-1,-1,1,1,1, got {text!r}")
    return numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]
