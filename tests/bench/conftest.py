"""Each figure is printed beside its target, and a miss fails once the benchmark has given all its figures."""

import math
import os
import select
import subprocess
import sys
import time

import pytest

from support import paths

COMING_AND_GOING = """
import random, time
block = bytearray(16 << 20)
while True:
    end = time.monotonic() + random.uniform(0.05, 1)
    while time.monotonic() < end:
        bytes(block)
    time.sleep(random.uniform(0.05, 1))
"""


@pytest.fixture(params=["idle", "loaded"])
def machine(request):
    """When loaded, each CPU has a rival that works and rests by turns."""
    count = len(os.sched_getaffinity(0)) if request.param == "loaded" else 0
    rivals = [subprocess.Popen([sys.executable, "-c", COMING_AND_GOING]) for _ in range(count)]
    yield request.param
    for rival in rivals:
        rival.kill()
        rival.wait()


@pytest.fixture
def record(capsys):
    misses = []

    def figure(name, value, unit, least=-math.inf, most=math.inf):
        bounds = [f"{word} {bound:g}" for word, bound in (("at least", least), ("at most", most)) if math.isfinite(bound)]
        met = least <= value <= most
        with capsys.disabled():
            print(f"\n{name:<68} {value:9.3f} {unit:<4} {', '.join(bounds):<26}{'' if met else 'MISSED'}", end="")
        if not met:
            misses.append(name)

    yield figure
    assert not misses


@pytest.fixture(scope="session")
def planted():
    """The words of the planted command, sized to 12 ms."""
    program, steps = str(paths.BUILD / "tests" / "bench" / "planted"), 200_000_000
    before = os.times().children_user
    subprocess.run([program, str(steps)], check=True)
    return program, round(steps * 0.012 / (os.times().children_user - before))


@pytest.fixture
def toggle(mitibench):
    """ssbd, or seccomp on a machine that cannot switch that."""
    for one in mitibench.json("status")["toggles"]:
        if one["available"] and one["name"] in ("ssbd", "seccomp"):
            return one["name"]
    pytest.skip("neither ssbd nor seccomp can be switched here")


@pytest.fixture
def repaint():
    def milliseconds(pty, key):
        """From the key to the last byte that it makes the console write."""
        while select.select([pty.master], [], [], 0.05)[0]:
            os.read(pty.master, 65536)
        start = end = time.perf_counter()
        os.write(pty.master, key.encode())
        while select.select([pty.master], [], [], 0.05 if end > start else 2)[0]:
            os.read(pty.master, 65536)
            end = time.perf_counter()
        assert end > start, f"{key!r} changed nothing"
        return (end - start) * 1e3

    return milliseconds
