"""Estimates against measurements, for workloads that did not calibrate them. All share one CPU, as the loops do."""

import os

import pytest

from support import runs
from support.users import mitibench_as

WORKLOADS = [["redis/get", "--set", "pipeline=1", "--set", "clients=1", "--set", "requests=10000"], ["socket"], ["sysv-msg"],
             ["pgbench/single-read-only"], ["hackbench/process-2"]]
FURTHER_WORKLOADS = [["nginx", "--set", "clients=1"], ["netperf/tcp-rr"], ["stress-ng/switch"]]


@pytest.fixture
def mitibench():
    with mitibench_as() as program:
        yield program


def test_the_range_holds_the_measurement(mitibench, record):
    switched = "indirect-branch"
    runs.need_toggles(mitibench, switched)
    ready = {item["name"] for item in mitibench.json("list") if item["available"]}
    if not {words[0] for words in WORKLOADS + FURTHER_WORKLOADS} <= ready:
        pytest.skip("run `mitibench setup redis pgbench hackbench nginx netperf stress-ng` first")
    mitibench("run", "calibration", "--vary", switched)
    held, widest = [], 0
    for words in WORKLOADS + FURTHER_WORKLOADS:
        explanation = mitibench.json("explain", *words, "--each", switched, "--cpu", max(os.sched_getaffinity(0)), "--budget", "20s")["explanations"][0]
        forecast = next(one for one in explanation["forecasts"] if one["toggle"] == switched)
        assert forecast["reason"] is None
        measured = forecast["measured"]
        record(f"{switched}, {words[0]}: estimate {forecast['low_pct']:.1f} to {forecast['high_pct']:.1f}; measured {measured['verdict']}", measured["cost_pct"], "%")
        held.append(forecast["low_pct"] <= measured["cost_pct"] <= forecast["high_pct"])
        widest = max(widest, forecast["high_pct"] / forecast["low_pct"])
    record(f"{switched}: measurements within the range, of the first 5", sum(held[:5]), "", least=4)
    record(f"{switched}: of the further 3", sum(held[5:]), "")
    record(f"{switched}: ratio of the range's ends", widest, "x", most=5)
