"""Loading meshes and pictures from files, small and large.

It uses only the public interface, so an older checkout on PYTHONPATH gives figures to compare.
"""

import tempfile
import warnings
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageDraw

import sdfkit as sk

from .basics import peak_megabytes
from .meshes_in import scan
from .timing import duration, in_new_process, row, seconds

MESH_FORMATS = {  # a name, and trimesh's options for writing it
    "binary.stl": {},
    "text.stl": {"file_type": "stl_ascii"},
    "mesh.obj": {},
    "binary.ply": {},
    "text.ply": {"encoding": "ascii"},
    "mesh.off": {},
    "mesh.glb": {},
}


def logo(width):
    """Rings with smooth edges."""
    image = Image.new("L", (2 * width, 3 * width // 2), 255)
    for k in range(1, 7):
        box = np.array([3 + k, k, 21 - k, 18 - k]) * width / 12
        ImageDraw.Draw(image).ellipse(box.tolist(), 255 * (1 - k % 2))
    return image.reduce(2)


def photograph(width):
    """Soft patches of every grey under grain, from a camera held on its side."""
    random, size = np.random.default_rng(0), (width, 3 * width // 4)
    patches = Image.fromarray(random.integers(0, 256, (12, 16, 3), np.uint8))
    image = Image.blend(patches.resize(size), Image.effect_noise(size, 60).convert("RGB"), 0.2)
    image.getexif()[ExifTags.Base.Orientation] = 6
    return image


def load(loader, path):
    """The first call's time, the best of the next, and the peak of memory."""
    warnings.simplefilter("ignore", UserWarning)
    first = seconds(lambda: getattr(sk, loader)(path))
    later = [seconds(lambda: getattr(sk, loader)(path)) for _ in range(5 if first < 2 else 1)]
    return first, min(later), peak_megabytes()


def report(work, loader, path):
    try:
        first, later, peak = in_new_process(load, loader, path)
    except ValueError:
        return row(work, "refused")
    return row(work, f"first {duration(first)}, then {duration(later)}, {peak:.0f} MB")


def run():
    import trimesh

    with tempfile.TemporaryDirectory() as folder:
        for level in (2, 7):
            mesh = trimesh.Trimesh(*scan(level), process=False)
            for name, options in MESH_FORMATS.items():
                mesh.export(path := Path(folder, name), **options)
                report(f"{len(mesh.faces):,} triangles from {name}", "load_mesh", path)
        for width in (128, 4000, 6400):
            for make, suffix in ((logo, "png"), (photograph, "jpg")):
                image = make(width)
                image.save(path := Path(folder, f"picture.{suffix}"), exif=image.getexif())
                report(f"a {make.__name__} of {width:,} x {image.height:,}", "load_image", path)
