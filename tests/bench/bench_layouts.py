"""Builds that differ only in the placement of their code are seldom called different."""

import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")

RUNS = 20


def test_placement_alone(mitibench, record):
    source = mitibench.cwd / "source"
    source.mkdir()
    shutil.copy(Path(__file__).with_name("placed.c"), source)
    costs = []
    for run in range(RUNS):
        # Other flags are other builds, so no run repeats the cached layouts of an earlier one.
        report = mitibench.json("run", "--source", source, "--build", "cc -O2 -o placed placed.c", "--cflags", "-DPADDING={bytes}",
                                "--vary", f"bytes={16 + run},{200 + 7 * run}", "--", "./placed")
        costs += report["results"][0]["comparisons"]
    assert [cost["design"] for cost in costs] == ["layouts"] * RUNS
    record(f"builds that differ only in placement, called different in {RUNS} runs",
           sum(cost["verdict"] in ("costs", "saves") for cost in costs), "", most=3)
    record("their largest change", max(abs(cost["cost_pct"]) for cost in costs), "%")
