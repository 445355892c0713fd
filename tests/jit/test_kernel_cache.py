"""Kernels on disk, seen from fresh processes: never stale, and never a reason to fail."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numba
import pytest
from helpers import python

FILES = {
    "app/__init__.py": "",
    "app/tuning.py": "SCALE = 1000\n",
    "app/shared.py": """
from enum import IntEnum
from typing import NamedTuple
from sdfkit.kernels import Int32, Record, helper
from . import tuning
class Pair(NamedTuple):
    a: int; b: int
class Row(Record):
    c: Int32; d: Int32
class Mode(IntEnum):
    ON = 100
@helper
def offset(x=10000):
    return x + tuning.SCALE
""",
    "app/main.py": """
import numpy as np
from sdfkit.kernels import Rows, dtype_of, kernel
from .shared import Mode, Pair, Row, offset
@kernel
def total(pair: Pair, rows: Rows[Row]) -> int:
    return pair.a + rows[0].c + Mode.ON + offset()
@kernel
def seven() -> int:
    return 7
def run():
    print(total(Pair(1, 2), np.array([10, 20], np.int32).view(dtype_of(Row))), seven())
""",
}
RIGHT = "11111 7\n"


def run(folder, before="", **variables):
    """What the program prints, and whether it had to compile."""
    variables = {"SDFKIT_CACHE_DIR": "cache", "PYTHONDONTWRITEBYTECODE": "1", **variables}
    code = f"{before}\nimport app.main; app.main.run()"
    result = python("-c", code, cwd=folder, env={**os.environ, **variables})
    assert result.returncode == 0, result.stderr
    return result.stdout, "compiling" in result.stderr


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    (folder / "app").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with ThreadPoolExecutor() as pool:  # two processes fill the cache at once
        assert [output for output, _ in pool.map(run, [folder] * 2)] == [RIGHT] * 2
    return folder


@pytest.fixture
def warm(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


def test_a_copy_of_the_source_loads_the_same_entries(warm):
    assert run(warm) == (RIGHT, False)


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("shared", "a: int; b: int", "b: int; a: int", 11112),
        ("shared", "c: Int32; d: Int32", "d: Int32; c: Int32", 11121),
        ("shared", "ON = 100", "ON = 200", 11211),
        ("tuning", "1000", "2000", 12111),
        ("shared", "x=10000", "x=20000", 21111),
    ],
)
def test_an_edit_to_an_imported_file_is_seen(warm, file, old, new, expected):
    edit(warm / "app" / f"{file}.py", old, new)
    assert run(warm) == (f"{expected} 7\n", True)


def test_an_edit_after_the_import_does_not_save_old_code_as_new(warm):
    late_edit = "import app.main, pathlib; pathlib.Path('app/tuning.py').write_text('SCALE = 3000')"
    assert run(warm, late_edit)[0] == RIGHT
    assert run(warm)[0] == "13111 7\n"


def test_damaged_entries_heal(warm):
    first, second = (warm / "cache").iterdir()
    content = bytearray(second.read_bytes())
    first.write_bytes(content)
    content[len(content) // 2] ^= 1
    second.write_bytes(content)
    assert run(warm) == (RIGHT, True)
    assert run(warm) == (RIGHT, False)


@pytest.mark.parametrize(
    "difference",
    [
        "import os; os.environ['NUMBA_CPU_NAME'] = 'generic'",
        "import os; os.environ['NUMBA_OPT'] = '1'",
        "import numpy; numpy.__version__ += '.post1'",
        "import sys; sys.version += ' '",
    ],
)
def test_code_from_another_toolchain_is_not_loaded(warm, difference):
    assert run(warm, difference) == (RIGHT, True)


def test_code_from_another_numba_is_not_loaded(warm):
    shutil.copytree(
        Path(numba.__file__).parent, warm / "numba", ignore=shutil.ignore_patterns("tests", "cuda")
    )
    edit(warm / "numba/_version.py", numba.__version__, f"{numba.__version__}.post1")
    assert run(warm) == (RIGHT, True)


def test_loading_does_not_import_numba(warm):
    check = "import atexit, sys; atexit.register(lambda: print('numba' in sys.modules))"
    assert run(warm, check) == (f"{RIGHT}False\n", False)


@pytest.mark.parametrize(
    ("request_", "compiles_here"),
    [("prepare_kernels(app.main)", False), ("compile_together(app.main); app.main.seven()", True)],
)
def test_the_worker_compiles_kernels_ahead(warm, request_, compiles_here):
    code = f"""
import app.main
from sdfkit.jit import background, compiling
from sdfkit.kernels import compile_together, prepare_kernels
{request_}
background.wait_until_idle()
compiling.compile_kernel = None
"""
    assert run(warm, code, SDFKIT_CACHE_DIR="empty", SDFKIT_THREADS="2") == (RIGHT, compiles_here)
    assert run(warm, SDFKIT_CACHE_DIR="empty") == (RIGHT, False)


def test_a_worker_that_sees_other_source_is_not_believed(warm):
    code = """
import app.main, pathlib
from sdfkit.jit.background import wait_until_idle
from sdfkit.kernels import prepare_kernels
assert app.main.total._key and app.main.seven._key
pathlib.Path('app/tuning.py').write_text('SCALE = 3000')
prepare_kernels(app.main)
wait_until_idle()
"""
    assert run(warm, code, SDFKIT_CACHE_DIR="empty") == (RIGHT, True)


def test_a_full_disk_leaves_no_files(warm):
    pytest.importorskip("resource")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))"
    assert run(warm, limit, SDFKIT_CACHE_DIR="full") == (RIGHT, True)
    assert not list((warm / "full").iterdir())


def test_no_folder_can_be_made(warm):
    assert run(warm, SDFKIT_CACHE_DIR="app/main.py/cache") == (RIGHT, True)


def test_a_kernel_that_needs_numbas_runtime_loads(warm):
    declared = "import numba; api = numba.types.ExternalFunction('NRT_get_api', numba.intp())"
    edit(warm / "app/main.py", "import numpy as np", f"import numpy as np; {declared}")
    edit(warm / "app/main.py", "return pair.a", "return api() if pair.a < 0 else pair.a")
    assert [run(warm), run(warm)] == [(RIGHT, True), (RIGHT, False)]


def test_code_from_the_cache_calls_the_same_c_math_as_python(tmp_path):
    (tmp_path / "waves.py").write_text("""
import math
from sdfkit.kernels import kernel
@kernel
def wave(x: float) -> float:
    return math.sin(x) + math.atan2(x, 3.0) + math.exp(-x)
""")
    code = (
        "from waves import *; print(sum(wave(k / 99) != wave.function(k / 99) for k in range(999)))"
    )
    environment = {**os.environ, "SDFKIT_CACHE_DIR": "cache"}
    cold, warm = (python("-c", code, cwd=tmp_path, env=environment) for _ in range(2))
    assert cold.stdout == warm.stdout == "0\n" and "compiling" not in warm.stderr
