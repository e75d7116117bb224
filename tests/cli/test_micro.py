"""The program of built-in loops: its output, its refusals, and what it leaves behind."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

MICRO = Path(os.environ["MITIBENCH_BUILD"]) / "mitibench-micro"
HEADER = Path(__file__).resolve().parents[2] / "include/mitibench/micro.h"
LOOPS = re.findall(r'X\(\w+, "([\w-]+)"', HEADER.read_text())


def micro(*arguments):
    return subprocess.run([MICRO, *arguments], capture_output=True, text=True, timeout=60, check=False)


@pytest.mark.parametrize("loop", LOOPS)
def test_loop_calibrates_runs_and_leaves_no_file(loop, tmp_path):
    count, unit = micro(loop, "calibrate", "2", tmp_path).stdout.split()
    assert unit == "iterations"
    for clock in ("elapsed", "cpu"):
        figure, unit = micro(loop, count, clock, tmp_path).stdout.split()
        assert float(figure) > 0 and unit == "ns"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("", "give LOOP"),
        ("nothing 1 cpu", "no such loop"),
        ("alu 0 cpu", "ITERATIONS"),
        ("alu -1 cpu", "ITERATIONS"),
        ("alu 99999999999999999999 cpu", "ITERATIONS"),
        ("alu 1 wall", "clock"),
        ("alu calibrate soon", "MILLISECONDS"),
        ("file-meta 1 cpu /dev/null", "folder"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    result = micro(*arguments.split())
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr


def children(pid):
    listing = Path(f"/proc/{pid}/task/{pid}/children")
    return [int(word) for word in listing.read_text().split()]


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="the kernel lists no children")
@pytest.mark.parametrize("loop", ["ctx-switch", "sysv-msg", "socket"])
@pytest.mark.parametrize("victim", ["main", "partner"])
def test_a_death_ends_both_processes(loop, victim):
    process = subprocess.Popen([MICRO, loop, "1000000000", "elapsed"], stderr=subprocess.PIPE, text=True)
    try:
        deadline = time.monotonic() + 30
        # A queue's keeper only sleeps; the partner is the child that has begun to answer.
        while not (partners := [pid for pid in children(process.pid) if has_switched(pid)]):
            assert time.monotonic() < deadline
            time.sleep(0.005)
        os.kill(process.pid if victim == "main" else partners[0], signal.SIGKILL)
        # The pipe closes only when every process that holds it has gone.
        _, errors = process.communicate(timeout=30)
    finally:
        process.kill()
    assert process.returncode == (-signal.SIGKILL if victim == "main" else 1)
    assert ("partner" in errors) == (victim == "partner")


def has_switched(pid):
    counts = re.findall(r"ctxt_switches:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return sum(map(int, counts)) > 100
