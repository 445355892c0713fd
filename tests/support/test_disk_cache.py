"""The cache gives back what was stored or nothing, whatever happens to its files."""

import os
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from sdfkit.support import disk_cache
from sdfkit.support.disk_cache import DiskCache, user_cache

VALUE = bytes(range(40))


def test_no_damaged_entry_is_read_and_each_heals(tmp_path):
    cache = DiskCache([tmp_path])
    assert cache.get(b"key") is None
    assert cache.put(b"key", VALUE)
    [file] = tmp_path.iterdir()
    whole = file.read_bytes()
    cut = [whole[:k] for k in range(len(whole))]
    flipped = [whole[:k] + bytes([whole[k] ^ 4]) + whole[k + 1 :] for k in range(len(whole))]
    for damaged in (*cut, *flipped, whole + b"\0"):
        file.write_bytes(damaged)
        assert cache.get(b"key") is None
        cache.put(b"key", VALUE)
        assert cache.get(b"key") == VALUE


def test_an_entry_under_another_name_is_not_read(tmp_path):
    cache = DiskCache([tmp_path])
    cache.put(b"a", b"first")
    cache.put(b"b", b"second")
    one, other = tmp_path.iterdir()
    one.replace(other)
    assert (cache.get(b"a"), cache.get(b"b")) == (None, None)


def test_a_folder_that_cannot_be_made_is_passed_over(tmp_path):
    (tmp_path / "file").touch()
    blocked = tmp_path / "file" / "cache"
    assert not DiskCache([blocked]).put(b"key", VALUE)
    assert DiskCache([blocked]).get(b"key") is None
    both = DiskCache([blocked, tmp_path / "spare"])
    assert both.put(b"key", VALUE)
    assert both.get(b"key") == VALUE


def test_only_the_least_recently_used_entries_are_deleted(tmp_path):
    cache, notes = DiskCache([tmp_path], max_bytes=3500), tmp_path / "notes.txt"
    notes.write_bytes(bytes(9000))
    for key in (b"a", b"b", b"c"):
        cache.put(key, bytes(1000))
        for file in tmp_path.iterdir():  # a minute passes
            os.utime(file, (0, file.stat().st_mtime - 60))
    cache.get(b"a")
    cache.put(b"d", bytes(1000))
    assert [key for key in (b"a", b"b", b"c", b"d") if cache.get(key)] == [b"a", b"c", b"d"]
    assert notes.exists()


def test_readers_see_whole_values_while_others_write(tmp_path):
    def write_and_read(number):
        DiskCache([tmp_path]).put(b"key", bytes([number]) * 100_000)
        return DiskCache([tmp_path]).get(b"key")

    with ThreadPoolExecutor(4) as pool:
        values = list(pool.map(write_and_read, range(60)))
    if sys.platform == "win32":  # which opens no file while it is being replaced, so that is a miss
        values = [value for value in values if value is not None]
    assert values and all(value == value[:1] * 100_000 for value in values)
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("variable", ["SDFKIT_CACHE_DIR", "NUMBA_CACHE_DIR"])
def test_the_environment_names_the_folder(monkeypatch, tmp_path, variable):
    monkeypatch.delenv("SDFKIT_CACHE_DIR", raising=False)
    monkeypatch.setenv(variable, str(tmp_path))
    user_cache().put(b"key", VALUE)
    assert len(list(tmp_path.rglob("*.entry"))) == 1


def test_many_small_writes_seldom_measure_the_folder_and_stay_bounded(monkeypatch, tmp_path):
    scans, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda folder: scans.append(folder) or scandir(folder))
    monkeypatch.setattr(disk_cache, "_chance", random.Random(0))
    for number in range(2500):
        DiskCache([tmp_path], max_bytes=200_000).put(b"%d" % number, bytes(68))
    assert len(scans) < 250
    assert 150_000 < sum(file.stat().st_size for file in tmp_path.iterdir()) <= 200_000
