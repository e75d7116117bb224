"""A stall of half a trial, in a tenth of one arm's trials, is reported; the machine's own stalls are not."""

import os

RUNS = int(os.environ.get("MITIBENCH_STALL_RUNS", "20"))


def reported(mitibench, planted, one_in):
    program, steps = planted
    report = mitibench.json("run", "--vary", f"stall=0,{one_in}", "--", program, steps, "stall", "{stall}")
    return "mean_cost_pct" in report["results"][0]["comparisons"][0]


def test_a_planted_stall_is_reported(mitibench, record, planted):
    found = sum(reported(mitibench, planted, "10") for _ in range(RUNS))
    record(f"a 50% stall in a tenth of the trials, reported, of {RUNS} runs", 100 * found / RUNS, "%", least=90)


def test_equal_arms_are_not_said_to_stall(mitibench, record, planted):
    found = sum(reported(mitibench, planted, "00") for _ in range(RUNS))
    record(f"no stall, but one reported, of {RUNS} runs", 100 * found / RUNS, "%", most=15)
