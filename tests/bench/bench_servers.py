"""Budgets and false alarms with real servers."""

import time

import pytest

from support.users import mitibench_as


@pytest.fixture
def mitibench():
    with mitibench_as() as program:
        yield program


@pytest.fixture(autouse=True)
def servers(mitibench):
    if not {"redis/get", "nginx"} <= {item["name"] for item in mitibench.json("list") if item["available"]}:
        pytest.skip("run `mitibench setup redis nginx` first")


def test_a_budget_holds(mitibench, record):
    switched = next(one["name"] for one in mitibench.json("status")["toggles"] if one["available"] and one["name"] in ("indirect-branch", "seccomp"))
    start = time.perf_counter()
    report = mitibench.json("run", "redis/get", "nginx", "--vary", switched, "--budget", "120s", timeout=200)
    record(f"redis/get and nginx under {switched}, in a budget of 120 s", time.perf_counter() - start, "s", most=120)
    record("of which with an interval", sum(one["comparisons"][0]["low_pct"] is not None for one in report["results"] if not one["secondary"]), "", least=2)


def test_false_alarms(mitibench, record):
    verdicts = [mitibench.json("run", "redis/get", "--vary", "none")["overall"][0]["verdict"] for _ in range(20)]
    record("redis/get against itself called different, of 20", verdicts.count("costs") + verdicts.count("saves"), "", most=3)
