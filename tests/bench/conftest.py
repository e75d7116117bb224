"""Each figure is printed beside its target, and a miss fails once the benchmark has given all its figures."""

import math
import subprocess
import time

import pytest

from support import paths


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
    start = time.perf_counter()
    subprocess.run([program, str(steps)], check=True)
    return program, str(round(steps * 0.012 / (time.perf_counter() - start)))
