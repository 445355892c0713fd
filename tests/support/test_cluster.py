"""Frames, tiles and blocks on a real Dask cluster, on loopback."""

import os
import tracemalloc
from concurrent.futures import Executor, ThreadPoolExecutor

import dask
import numpy as np
import psutil
import pytest
from distributed import Client, Future, LocalCluster
from helpers import sdfkit

import sdfkit as sk
from sdfkit.support.jobs import in_order

SHAPE = sk.union(sk.box(0.6).rotate(sk.time, (0, 1, 0)), sk.torus(0.8, 0.1).color("teal"), k=0.1)


@pytest.fixture(scope="module")
def client():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        # By default a worker is given up after 15 s, and a busy machine restarts it more slowly.
        dask.config.set({"distributed.deploy.lost-worker-timeout": "300s"}),
        LocalCluster(n_workers=2, silence_logs=60, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


class Unlucky(Executor):
    """A worker is killed while the first pieces are under way."""

    def __init__(self, client):
        client.wait_for_workers(2, timeout=300)
        self.inner, self.count = client.get_executor(pure=False), 0
        self.victim = min(client.run(os.getpid).values())

    def submit(self, *job):
        future, self.count = self.inner.submit(*job), self.count + 1
        if self.count == 2:
            future.add_done_callback(lambda _: psutil.Process(self.victim).kill())
        return future


def film(folder, executor):
    sk.animate(SHAPE, folder / "a.apng", seconds=2, fps=20, size=(96, 64), executor=executor)
    return (folder / "a.apng").read_bytes()


def picture(folder, executor):
    return sk.render(SHAPE, size=(1100, 1200), samples=1, executor=executor).tobytes()


def mesh(folder, executor):
    found = SHAPE.mesh(resolution=500, executor=executor)
    return found.vertices.tobytes() + found.faces.tobytes()


@pytest.mark.parametrize("job", [film, picture, mesh])
def test_the_result_is_the_local_one_though_a_worker_dies(client, tmp_path, job):
    executor = Unlucky(client)
    assert (job(tmp_path, executor) == job(tmp_path, None)) is True
    assert executor.count > 2
    assert executor.victim not in client.run(os.getpid, on_error="ignore").values()


@pytest.mark.parametrize("piece", [1, (1, 2), (1, 2, 3)])
def test_a_worker_may_die_just_as_its_result_arrives(client, monkeypatch, piece):
    fetch = Future._result

    async def fetch_and_lose(future, **options):
        monkeypatch.undo()
        result = await fetch(future, **options)
        future._state.lose()
        return result

    monkeypatch.setattr(Future, "_result", fetch_and_lose)
    assert list(in_order(client.get_executor(pure=False), lambda x: x, [piece])) == [piece]


def test_an_error_in_the_work_is_raised_and_not_tried_again(client, tmp_path):
    def fail(path):
        with path.open("a") as file:
            file.write("tried")
        raise TypeError("in the work")

    with pytest.raises(TypeError, match="in the work"):
        list(in_order(client.get_executor(pure=False), fail, [tmp_path / "log"]))
    assert (tmp_path / "log").read_text() == "tried"


@pytest.mark.parametrize("job", [film, picture, mesh])
def test_threads_are_an_executor_too(tmp_path, job):
    with ThreadPoolExecutor(3) as executor:
        assert (job(tmp_path, executor) == job(tmp_path, None)) is True


def test_memory_does_not_grow_with_the_frames(client, tmp_path):
    peaks = []
    for count in (40, 400):
        tracemalloc.start()
        options = {"size": (320, 240), "executor": client.get_executor(pure=False)}
        sk.animate(
            sk.circle(sk.time), tmp_path / "f%03d.png", seconds=count, fps=1, time=1, **options
        )
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 0.25 * 360 * 320 * 240 * 3


@pytest.mark.parametrize(
    "command",
    [
        ["render", "scene.py", "--size", "64x600", "-o", "a.png"],
        ["render", "rainbow-pulse", "--size", "32x32", "--seconds", "0.2", "-o", "a.gif"],
        ["mesh", "scene.py", "--resolution", "30", "-o", "a.stl"],
    ],
)
def test_the_commands(client, tmp_path, command):
    source = "import sdfkit as sk\nscene = sk.sphere(1).displace(lambda p: 0.1 * sk.sin(5 * p.x))"
    (tmp_path / "scene.py").write_text(source)
    outputs = []
    for more in ([], ["--scheduler", client.scheduler.address]):
        result = sdfkit(*command, *more, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        outputs.append(np.fromfile(tmp_path / command[-1], np.uint8))
    np.testing.assert_array_equal(*outputs)
