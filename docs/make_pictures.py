"""Draws the strips of gallery pieces in the README and the manual."""

from pathlib import Path

from PIL import Image

import sdfkit as sk
from sdfkit import scenes

STRIPS = {
    "banner": ["ten-thousand", "cloth", "water-depth", "stack-3d"],
    "physics": ["particle-rain", "soft-body", "ragdoll", "conveyor"],
    "assets": ["lettering", "mesh-collider"],
}
WIDTH, HEIGHT = 400, 260

for title, names in STRIPS.items():
    strip = Image.new("RGB", (WIDTH * len(names), HEIGHT))
    for place, name in enumerate(names):
        piece = scenes.names_in(scenes.locate(name))
        picture = sk.render(
            piece["scene"], size=(WIDTH, HEIGHT), time=piece.get("moment", 0), samples=16
        )
        strip.paste(picture, (WIDTH * place, 0))
    strip.save(Path(__file__).parent / "pictures" / f"{title}.webp", quality=85)
