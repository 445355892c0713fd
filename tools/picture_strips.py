"""Draws the strips of gallery pieces in the README and the manual."""

from collections.abc import Iterator
from pathlib import Path

from PIL import Image

import sdfkit as sk
from sdfkit.rendering import scene_files

from . import ROOT

STRIPS = {
    "banner": ["ten-thousand", "cloth", "water-depth", "stack-3d"],
    "physics": ["particle-rain", "soft-body", "ragdoll", "conveyor"],
    "assets": ["lettering", "mesh-collider"],
}
WIDTH, HEIGHT = 400, 260  # pixels, of one piece


def pictures() -> Iterator[tuple[Path, Image.Image]]:
    for title, names in STRIPS.items():
        strip = Image.new("RGB", (WIDTH * len(names), HEIGHT))
        for place, name in enumerate(names):
            piece = scene_files.names_in(scene_files.locate(name))
            picture = sk.render(
                piece["scene"], size=(WIDTH, HEIGHT), time=piece.get("moment", 0), samples=16
            )
            strip.paste(picture, (WIDTH * place, 0))
        yield ROOT / "docs" / "pictures" / f"{title}.webp", strip
