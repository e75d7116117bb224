"""The Top screen in a real terminal."""

import re
import time

from support.terminal import Pty, Tmux
from support.watched import perf_events, running, wakeups


def test_it_lists_filters_and_details_a_process(mitibench):
    with running("sh", "-c", "while :; do :; done", "\x1b[2Jmarked") as watched:
        tmux = Tmux(mitibench, "top")
        try:
            assert "[5 Top]" in tmux.expect("Ceiling")
            tmux.keys("/", f"^{watched.pid}$", "Enter")
            assert re.search(rf"^> +{watched.pid} +\d", tmux.expect("Filter: "), re.MULTILINE)
            tmux.keys("Enter")
            assert "?[2Jmarked" in tmux.expect("Controls:")
            tmux.keys("q", "/", "C-u", "Enter", "p", "v")
            assert "Paused" in tmux.expect("Procs")
        finally:
            tmux.close()


def test_nothing_is_sampled_and_nothing_wakes_behind_another_screen(mitibench):
    pty = Pty(mitibench, "top")
    pty.expect(b"Ceiling")
    pty.send(b"4")
    pty.expect(b"[4 Compare]")
    pty.settle()
    before = wakeups(pty.process.pid)
    time.sleep(1.2)
    assert (wakeups(pty.process.pid), perf_events(pty.process.pid)) == (before, 0)
    pty.send(b"q")
    assert pty.wait() == 0 and pty.is_restored()


def test_a_timed_run_is_left_alone(mitibench):
    mitibench("run", "--detach", "--rounds", 100, "--", "sleep", "1")
    try:
        deadline = time.monotonic() + 30
        while "is being timed" not in mitibench("top", "--for", "0.5s", status=(0, 1, 2)).stderr:
            assert time.monotonic() < deadline
        pty = Pty(mitibench, "top")
        pty.expect(b"being timed")
        assert perf_events(pty.process.pid) == 0
    finally:
        mitibench("stop", 1)
