"""Known costs are found, and soon. The thresholds suit an x86 CPU whose kernel switches SSBD and IBPB."""

import time

import pytest

from support import runs


def timed(mitibench, *args):
    start = time.perf_counter()
    report = mitibench.json("run", *args)
    return report["results"][0]["comparisons"], time.perf_counter() - start


@pytest.mark.parametrize("workload, toggle, least", [("store-load", "ssbd", 50), ("ctx-switch", "indirect-branch", 25), ("indirect-call", "user-retpoline", 100)])
def test_canaries_react(mitibench, record, workload, toggle, least):
    runs.need_toggles(mitibench, toggle)
    results = [timed(mitibench, workload, "--vary", toggle) for _ in range(9)]
    assert {comparisons[0]["verdict"] for comparisons, _ in results} == {"costs"}
    record(f"{workload} under {toggle}, lowest of 9", min(comparisons[0]["cost_pct"] for comparisons, _ in results), "%", least=least)
    record(f"{workload} under {toggle}, longest of 9", max(seconds for _, seconds in results), "s", most=2)


def test_the_control_stays_flat(mitibench, record):
    toggles = [toggle["name"] for toggle in mitibench.json("status")["toggles"] if toggle["available"] and (toggle["kind"] == "process" or toggle["name"] == "user-retpoline")]
    comparisons, _ = timed(mitibench, "alu", "--each", ",".join(toggles))
    record("alu, largest change under any toggle", max(abs(comparison["cost_pct"]) for comparison in comparisons), "%", most=5)
