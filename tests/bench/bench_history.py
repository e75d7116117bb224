"""A large history, on the command line and in the console."""

import statistics
import subprocess
import time

import pytest

from support import journals
from support.terminal import Pty


def fill(mitibench, count):
    text = journals.write_session(mitibench.history, 1, "NAME", {"syscall": (212, 231), "alu": (1.25, 1.25)}).read_text()
    for number in range(1, count + 1):
        (mitibench.history / "sessions" / f"{number}.jsonl").write_text(text.replace("NAME", f"session-{number}"))


def list_milliseconds(mitibench):
    start = time.perf_counter()
    subprocess.run([mitibench.path, "history"], env=mitibench.env, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - start) * 1e3


@pytest.mark.parametrize("count, most", [(1000, 20), (10000, 200)])
def test_listing(mitibench, record, count, most):
    fill(mitibench, count)
    record(f"history of {count} sessions, the first time", list_milliseconds(mitibench), "ms")
    record(f"history of {count} sessions, median of 11", statistics.median(list_milliseconds(mitibench) for _ in range(11)), "ms", most=most)


def test_keys(mitibench, record, repaint):
    fill(mitibench, 10000)
    mitibench("history")
    pty = Pty(mitibench)
    pty.expect(b"Quit")
    for name, keys in {"opening the list": "31" * 7 + "3", "moving": "jjGgjj\x06\x06\x02", "sorting": "ssssssss", "filtering": "/sion-9\x7f\x7f\r"}.items():
        times = [repaint(pty, key) for key in keys][::2 if name.startswith("opening") else 1]
        record(f"key to repaint among 10,000 sessions, {name}, 3rd quartile", statistics.quantiles(times, n=4)[2], "ms", most=16)
