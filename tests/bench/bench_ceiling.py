"""The ceiling and the calibrated range, against savings that are measured by switching."""

import os
import shutil
from pathlib import Path

import pytest

from support import runs

# From no system calls to nothing else. None of them is a calibration loop. They were chosen before any was measured.
AWK = """awk 'BEGIN { for (i = 0; i < 5000; i++) { for (j = 0; j < 100; j++) s += j; print s > "/dev/null"; fflush("/dev/null") } }'"""
WORKLOADS = ("alu", "file-meta", "socket", "read-write", "-c", AWK, "--label", "awk",
             "-c", "dd if=/dev/zero of=/dev/null bs=1 count=20000", "--label", "dd")
CALL_LOOPS = ("syscall", "syscall-heavy")  # the least that calibrates a cost per entry, for guests that are slow
PATIENCE = 1800


def saving(cost_pct):
    """Extra time, as a share of the time with it."""
    return 100 * cost_pct / (100 + cost_pct)


def judge(record, toggle, in_force, costs, most_ratio=float("inf")):
    """Both are by workload."""
    assert len(in_force) == 6 and in_force.keys() == costs.keys()
    above = held = overlapping = widest = 0
    for workload, cost in costs.items():
        ceiling = in_force[workload]["saving_at_most_pct"]
        item = next(one for one in in_force[workload]["items"] if one["name"] == toggle)
        assert ceiling is not None, in_force[workload]["ceiling_basis"]
        assert item["low_pct"] is not None, item["basis"]
        measured, least, most = (saving(cost[key]) for key in ("cost_pct", "low_pct", "high_pct"))
        record(f"{workload[:10]}: ceiling {ceiling:.1f}, range {item['low_pct']:.2f} to {item['high_pct']:.2f}, saving [{least:.1f}, {most:.1f}]",
               measured, "%")
        above += least > ceiling
        held += item["low_pct"] <= measured <= item["high_pct"]
        overlapping += item["low_pct"] <= most and least <= item["high_pct"]
        widest = max(widest, item["high_pct"] / item["low_pct"])
    record(f"{toggle}: savings confirmed above their ceiling", above, "", most=0)
    record(f"{toggle}: savings within their range, of 6", held, "", least=5)
    record(f"{toggle}: savings whose interval meets their range", overlapping, "")
    record(f"{toggle}: ratio of a range's ends", widest, "x", most=most_ratio)
    record("load average", os.getloadavg()[0], "")


def by_workload(report, member):
    return {one["workload"]: member(one) for one in report["explanations"]}


def need_counts(mitibench):
    if mitibench.json("explain", "alu", "--rounds", 1)["explanations"][0]["activity"]["system_calls"] is None:
        pytest.skip("this user may not count system calls")


def test_the_ceiling_of_alu(mitibench, record):
    in_force = mitibench.json("explain", "alu", "--rounds", 1)["explanations"][0]["in_force"]
    if in_force["saving_at_most_pct"] is None:
        pytest.skip(in_force["ceiling_basis"])
    record("the ceiling of alu", in_force["saving_at_most_pct"], "%", most=2)


def test_the_ceiling_holds_for_seccomp(mitibench, record):
    runs.need_toggles(mitibench, "seccomp")
    need_counts(mitibench)
    mitibench("run", "calibration", "--vary", "seccomp", "--rounds", 200, timeout=PATIENCE)
    counted = mitibench.json("explain", *WORKLOADS, "--set", "seccomp=on", "--rounds", 1, timeout=PATIENCE)
    switched = mitibench.json("explain", *WORKLOADS, "--each", "seccomp", "--rounds", 200, timeout=PATIENCE)
    judge(record, "seccomp", by_workload(counted, lambda one: one["in_force"]), by_workload(switched, lambda one: one["parts"][0]), most_ratio=4)


def test_the_ceiling_holds_for_pti_in_a_guest(mitibench, record):
    """Where the guest is emulated, this tests only the method."""
    kit = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "mitibench" / "guest"
    if not kit.is_dir():
        pytest.skip("run `mitibench setup guest` first")
    shutil.copytree(kit, Path(mitibench.env["XDG_CACHE_HOME"]) / "mitibench" / "guest")
    mitibench("run", *CALL_LOOPS, "--vary", "pti", "--via", "guest", timeout=PATIENCE)
    report = mitibench.json("explain", *WORKLOADS, "--each", "pti", "--via", "guest", "--rounds", 3, timeout=PATIENCE)
    mark = "[emulated] " * report["explanations"][0]["emulated"]
    judge(lambda name, *figure, **bounds: record(mark + name, *figure, **bounds), "pti",
          by_workload(report, lambda one: one["in_force"]), by_workload(report, lambda one: one["parts"][0]))
