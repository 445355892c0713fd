"""How long `load_svg` takes: `python benchmarks/drawings.py`."""

import tempfile
import time
from pathlib import Path

import numpy as np

import sdfkit as sk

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


def main() -> None:
    """Prints the time of each drawing."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.svg")
        for name, body in drawings().items():
            path.write_text(f'<svg viewBox="0 0 400 400">{body}</svg>')
            start, start_cpu = time.perf_counter(), time.process_time()
            sk.load_svg(path)
            wall, cpu = time.perf_counter() - start, time.process_time() - start_cpu
            print(f"{name:40}{1000 * wall:8.0f} ms, {1000 * cpu:.0f} ms of CPU")


if __name__ == "__main__":
    main()
