import os
import subprocess
import sys

import numpy as np

# Relative and absolute error allowed for a short formula. GL's sin, exp and atan are good to about
# 1e-5, and a formula in float32 loses a few of its 7 digits.
TOLERANCES = {
    "scalar": 1e-12,
    "numpy": 1e-12,
    "native": 1e-12,
    "numpy32": 5e-6,
    "native32": 5e-6,
    "gl": 1e-4,
}

# As on a machine without GL or a display.
WITHOUT_GL = {
    **{k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")},
    "GLCONTEXT_LINUX_LIBEGL": "absent.so",
}


def run(route, formula, *batches, **options):
    """The formula on arrays whose first axis is the batch, by one route."""
    batches = [np.asarray(batch) for batch in batches]
    if route == "scalar":
        rows = [
            formula(*row, **options) for row in zip(*(b.tolist() for b in batches), strict=True)
        ]
        return (
            tuple(map(np.array, zip(*rows, strict=True)))
            if isinstance(rows[0], tuple)
            else np.array(rows)
        )
    if route.endswith("32"):
        batches = [b.astype(np.float32) if b.dtype.kind == "f" else b for b in batches]
    return formula(*batches, backend=route.removesuffix("32"), **options)


def assert_close(actual, expected, tolerance=1e-12):
    tolerance = TOLERANCES.get(tolerance, tolerance)
    assert not np.isnan(actual).any()
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


def uniform(low, high, *shape, seed=0):
    """Seeded numbers that float32 holds exactly, so that every route gets the same input."""
    return np.random.default_rng(seed).uniform(low, high, shape).astype(np.float32).astype(float)


def differences(field, points, step=1e-6):
    """The gradient by central differences."""
    steps = np.eye(points.shape[-1]) * step
    return np.stack([field(points + h) - field(points - h) for h in steps], axis=-1) / (2 * step)


def python(*args, **options):
    command = [sys.executable, *map(str, args)]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", timeout=300, **options
    )


def sdfkit(*args, **options):
    return python("-m", "sdfkit", *args, **options)
