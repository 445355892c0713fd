"""Loading SVG drawings. An older checkout on PYTHONPATH gives figures to compare."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import sdfkit as sk

from .timing import duration, row, seconds

PEN = 'fill="none" stroke="red" stroke-linecap="round" stroke-linejoin="round"'


def drawings() -> dict[str, str]:
    """The body of each drawing, for a page of 400 by 400."""
    places = np.random.default_rng(0).uniform(10, 390, (2000, 2)).round(2)
    icon = '<path d="M40 200C40 20 360 20 360 200L200 380Z"/><circle cx="50" cy="50" r="30"/>'
    return {
        "a filled icon, first in the process": icon,
        "a filled icon": icon + "<g/>",
        "a stroked icon": f'<g {PEN} stroke-width="20">{icon}</g>',
        "2,000 filled paths": "".join(f'<path d="M{x} {y}c2-3 5-3 6 0l-3 4z"/>' for x, y in places),
        "2,000 stroked paths": "".join(f'<path {PEN} d="M{x} {y}q3-4 6 0"/>' for x, y in places),
    }


def run():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.svg")
        for name, body in drawings().items():
            path.write_text(f'<svg viewBox="0 0 400 400">{body}</svg>')
            rounds = 1 if "first" in name else 3
            best = min(seconds(partial(sk.load_svg, path)) for _ in range(rounds))
            row(f"SVG: {name}", duration(best))
