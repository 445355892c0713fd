"""Sharing work between threads, and what errors and Ctrl-C leave behind."""

import copy
import gc
import pickle
import signal
import threading
import time
import weakref

import pytest

from sdfkit.support import threads
from sdfkit.support.interrupts import deliver_interrupts, interrupts_deferred
from sdfkit.support.jobs import Parcel
from sdfkit.support.threads import share, stop_if_abandoned


@pytest.fixture(autouse=True)
def _two_threads(monkeypatch):
    monkeypatch.setattr(
        threads, "ask_for_help", lambda task, _: threading.Thread(target=task).start()
    )


def on_two_threads(in_caller, in_helper):
    caller, both = threading.current_thread(), threading.Barrier(2, timeout=30)

    def work(_):
        both.wait()
        (in_caller if threading.current_thread() is caller else in_helper)()

    share(work, range(2))


def interrupt():
    raise KeyboardInterrupt


def test_each_item_is_done_once():
    done = []
    share(done.append, range(5000))
    assert sorted(done) == list(range(5000))


def test_ctrl_c_stops_the_helper_and_waits_for_it():
    stopped = []

    def long_item():
        try:
            for _ in range(3000):
                time.sleep(0.01)
                stop_if_abandoned()
        except BaseException:
            stopped.append(True)
            raise

    with pytest.raises(KeyboardInterrupt):
        on_two_threads(interrupt, long_item)
    assert stopped


def test_a_helpers_error_does_not_hide_ctrl_c():
    with pytest.raises(KeyboardInterrupt):
        on_two_threads(lambda: (time.sleep(0.05), interrupt()), lambda: 1 / 0)


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_leaves_no_reference_cycle(failing):
    class Failure(Exception):
        def __init__(self):
            errors.add(self)

    def fail():
        raise Failure

    errors = weakref.WeakSet()
    gc.disable()
    try:
        try:
            on_two_threads(*[(fail, list), (list, fail)][failing])
        except Failure:
            assert len(errors) == 1
        assert not errors
    finally:
        gc.enable()


def test_a_deferred_signal_comes_once_at_the_next_safe_point():
    events = []
    before = signal.signal(signal.SIGINT, handler := lambda *_: events.append("handled"))
    try:
        with interrupts_deferred():
            with interrupts_deferred():
                signal.raise_signal(signal.SIGINT)
            events.append("inner end")
            deliver_interrupts()
            deliver_interrupts()
            signal.raise_signal(signal.SIGINT)
            events.append("outer end")
        assert events == ["inner end", "handled", "outer end", "handled"]
        assert signal.getsignal(signal.SIGINT) is handler
    finally:
        signal.signal(signal.SIGINT, before)


class Content:
    pass


def test_a_worker_keeps_one_copy_of_a_parcel_and_the_content_is_untouched():
    def sent(content):
        return pickle.loads(pickle.dumps(Parcel.of(content))).content

    content = Content()
    assert sent(content) is sent(content) is not content
    assert sent(copy.copy(content)) is not sent(content)
    assert vars(content) == {}
    copies = [sent(Content()) for _ in range(3)]  # the originals are likely to share an address
    assert len(set(copies)) == 3
    alive = weakref.ref(content)
    del content
    assert alive() is None
