import os
import shutil
import signal
import subprocess
import sys
import zlib
from collections import defaultdict
from functools import partial

import numpy as np
import pytest
import shader_runners
from exported_backend import make_kernel
from selenium import webdriver

import sdfkit as sk
from sdfkit.backends import feedback
from sdfkit.backends.native import NativeCode
from sdfkit.backends.runner import Runner
from sdfkit.gl.context import renderer_name

_BACKENDS = [None, "numpy", "native", "gl"]
_ROUTES = ["scalar", "numpy", "numpy32", "native", "native32", "gl"]
_EXPORTED = ["glsl-es", "hlsl", "wgsl"]
_EXPORTED_SUITES = ("lang", "math", "shapes")


def pytest_configure():
    """A shell's background job ignores Ctrl-C, and the tests that send one would never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("SDFKIT_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Windows has one desktop, so with `--dist loadgroup` one worker opens all windows.

    The gallery takes longest by far. It goes first, so that no worker waits for it at the end.
    """
    items.sort(key=lambda item: item.path.name != "test_gallery.py")
    for item in items:
        if "display" in item.fixturenames or "window.md" in item.name:
            item.add_marker(pytest.mark.xdist_group("desktop"))


@pytest.fixture(scope="session")
def gl():
    try:
        return renderer_name()
    except sk.GLError as error:
        pytest.skip(str(error))


def _with_gl_if_named(request):
    """The back end's name. An exported language takes the place of "gl", and goes by that name."""
    if request.param in shader_runners.LANGUAGES:
        shader_runners.require(request.param)
        monkeypatch = request.getfixturevalue("monkeypatch")
        monkeypatch.setattr(feedback, "make_kernel", partial(make_kernel, request.param))
        kernels = defaultdict(dict)  # by runner, since formulas outlive the test
        own = property(kernels.__getitem__, lambda runner, new: vars(runner).update(_kernels=new))
        monkeypatch.setattr(Runner, "_kernels", own, raising=False)
        return "gl"
    if request.param == "gl":
        request.getfixturevalue("gl")
    return request.param


def pytest_generate_tests(metafunc):
    """The suites of operations, helpers and shapes run in the exported languages too."""
    extra = _EXPORTED if metafunc.definition.path.parent.name in _EXPORTED_SUITES else []
    own = [mark.args[0] for mark in metafunc.definition.iter_markers("parametrize")]
    for name, choices in {"backend": _BACKENDS, "route": _ROUTES}.items():
        if name in metafunc.fixturenames and not any(name in names for names in own):
            metafunc.parametrize(name, [*choices, *extra], indirect=True)


@pytest.fixture
def backend(request):
    return _with_gl_if_named(request)


@pytest.fixture
def use_tier(monkeypatch):
    """A function that holds all native code to the tier "interpreted" or "compiled"."""

    def use(tier):
        is_compiled = {"interpreted": False, "compiled": True}[tier]
        library = NativeCode.compile if is_compiled else lambda _: None
        monkeypatch.setattr(NativeCode, "_compiled_library", library)
        monkeypatch.setattr(NativeCode, "charge", lambda *_: False)

    return use


@pytest.fixture(params=["interpreted", "compiled"])
def tier(request, use_tier):
    use_tier(request.param)
    return request.param


@pytest.fixture
def route(request, use_tier):
    """Every way to run a formula; see `helpers.run`.

    A test's two native routes take one tier each, and its name decides which takes which.
    """
    if request.param.startswith("native"):
        name = request.node.name.replace("native32", "native")
        is_odd = (zlib.crc32(name.encode()) + (request.param == "native32")) % 2
        use_tier("compiled" if is_odd else "interpreted")
    return _with_gl_if_named(request)


@pytest.fixture(params=["native", "gl"])
def render_backend(request):
    return _with_gl_if_named(request)


@pytest.fixture
def draw(gl, tmp_path):
    """A function that saves a shader beside other files, and gives its pixels from 0 to 1."""

    def draw(source, size=(4, 2), files=(), textures=None, name="main.glsl", **options):
        for file, text in {name: source, **dict(files)}.items():
            (tmp_path / file).parent.mkdir(exist_ok=True)
            (tmp_path / file).write_bytes(text if isinstance(text, bytes) else text.encode())
        shader = sk.Shader.load(tmp_path / name, textures=textures)
        return np.asarray(sk.render(shader, size=size, **options)) / 255

    return draw


def _program(name, package):
    return shutil.which(name) or pytest.skip(f"needs {name}, from Debian's {package}")


@pytest.fixture(scope="session")
def validate_glsl(tmp_path_factory):
    validator = _program("glslangValidator", "glslang-tools")
    path = tmp_path_factory.mktemp("glsl") / "test.frag"

    def validate(source, version="330 core"):
        path.write_text(f"#version {version}\nprecision highp float;\n{source}\nvoid main() {{}}\n")
        result = subprocess.run([validator, path], capture_output=True, text=True)
        assert result.returncode == 0, result.stdout

    return validate


@pytest.fixture(scope="session")
def display(gl):
    """The environment for programs that open a window on a private X server, or on Windows."""
    if sys.platform == "win32":
        yield dict(os.environ)
        return
    _program("xdotool", "xdotool")
    command = [
        _program("Xvfb", "xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1280x800x24",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        environment = {k: v for k, v in os.environ.items() if k != "WAYLAND_DISPLAY"}
        yield {**environment, "DISPLAY": f":{int(server.stdout.readline())}"}
        server.terminate()


@pytest.fixture(scope="session")
def browser():
    """Debian's Chromium, with WebGL 2 in software."""
    options = webdriver.ChromeOptions()
    options.binary_location = _program("chromium", "chromium")
    for flag in (
        "headless no-sandbox disable-dev-shm-usage disable-background-networking "
        "use-angle=swiftshader enable-unsafe-swiftshader window-size=1500,1000 "
        "force-prefers-reduced-motion"
    ).split():
        options.add_argument(f"--{flag}")
    service = webdriver.ChromeService(_program("chromedriver", "chromium-driver"))
    with webdriver.Chrome(options, service) as driver:
        yield driver
