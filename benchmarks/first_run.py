"""The README's example as a new user runs it, against the release that SDFKIT_BASELINE names.

Each run is a new process, timed from its start to its exit. The first has an empty disk cache.
"""

import compileall
import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from .timing import compare, row, seconds

ROOT = Path(__file__).parents[1]


def run_example(root, folder):
    example = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[0]
    caches = dict.fromkeys(("SDFKIT_CACHE_DIR", "NUMBA_CACHE_DIR"), os.path.join(folder, "cache"))
    variables = {"PYTHONPATH": str(root), **caches}
    subprocess.run(
        [sys.executable, "-c", example],
        cwd=folder,
        env={**os.environ, **variables},
        capture_output=True,
        check=True,
    )


def run(warm_rounds=5):
    if not os.environ.get("SDFKIT_BASELINE"):
        row("the README's example", "set SDFKIT_BASELINE to a checkout of 5c47aeb")
        return
    roots = ROOT, Path(os.environ["SDFKIT_BASELINE"]).absolute()
    for root in roots:
        compileall.compile_dir(root / "sdfkit", quiet=1)  # as installing does
    with TemporaryDirectory() as ours, TemporaryDirectory() as theirs:
        works = [partial(run_example, *each) for each in zip(roots, (ours, theirs), strict=True)]
        cold, *warm = [[seconds(work) for work in works] for _ in range(1 + warm_rounds)]
    for label, (time, baseline), goal in (
        ("on a cold cache", cold, 3),
        ("the second time", warm[0], 2),
        ("on a warm cache", map(min, zip(*warm, strict=True)), 2),
    ):
        compare(f"the README's example, {label}", time, "5c47aeb", baseline, goal)
