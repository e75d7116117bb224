"""--fail-above passes only on evidence, and a run goes on until it has some."""

import json
import random

import pytest

from support.journals import write_boots, write_session
from support.runs import events, journal, printing, wait_for
from support.workload_files import ABSENT, write_workload

PASSED, ABOVE, CANNOT_TELL = 0, 3, 4


def scripted(mitibench, **series):
    """The arguments of a run in which each configuration prints its own figures, one a trial."""
    for name, figures in series.items():
        (mitibench.cwd / f"{name}.figures").write_text("".join(f"={figure}\n" for figure in figures))
    return ("--vary", "n=" + ",".join(series), *printing("echo >>{n}.count; sed -n $(wc -l <{n}.count)p {n}.figures"))


def noisy(middle, spread, seed, count=5000):
    generator = random.Random(seed)
    return [middle * (1 + generator.uniform(-spread, spread)) for _ in range(count)]


def rounds(report):
    return len(report["results"][0]["entries"][-1]["samples"])


@pytest.mark.parametrize("limit, status", [(11, PASSED), (10, CANNOT_TELL), (9, ABOVE)])
def test_the_whole_interval_decides(mitibench, limit, status):
    write_session(mitibench.history, 1, "ten", {"alu": (100, 110)}, rounds=40)
    mitibench("show", 1, "--fail-above", limit, status=status)


def test_an_inconclusive_cost_does_not_pass(mitibench):
    plan = scripted(mitibench, a=[100] * 9, b=[100, 204, 99, 205, 207, 98, 203, 206, 204])
    message = mitibench("run", "--rounds", 8, "--fail-above", 5, *plan, status=CANNOT_TELL).stderr
    assert "inconclusive" in message and "--budget" in message
    for hiding in ("--hide-noisy", "--remove-outliers"):
        assert "inconclusive" in mitibench("show", 1, "--fail-above", 5, hiding, status=CANNOT_TELL).stderr


def test_too_few_rounds_do_not_pass(mitibench):
    mitibench("run", "--rounds", 1, "--fail-above", 50, "--vary", "n=10,11", *printing("echo ={n}"), status=CANNOT_TELL)


def test_an_unfinished_session_does_not_pass(mitibench):
    write_session(mitibench.history, 1, "cut", {"alu": (100, 100)}, finished=0)
    assert "resume 1" in mitibench("show", 1, "--fail-above", 50, status=CANNOT_TELL).stderr
    mitibench("run", "--detach", "--rounds", 10000, "--vary", "none", *printing("sleep 0.01; echo =1000.$$"))
    wait_for(lambda: len(events(mitibench, "round", 2)) > 12)
    try:
        assert "still running" in mitibench("show", 2, "--fail-above", 50, status=CANNOT_TELL).stderr
    finally:
        mitibench("stop", 2)


def test_a_skipped_workload_does_not_pass(mitibench):
    path = write_session(mitibench.history, 1, "skip", {"alu": (100, 100)})
    mitibench("show", 1, "--fail-above", 50)
    path.write_text(path.read_text().replace('"done"', '"skipped"'))
    assert "alu was skipped" in mitibench("show", 1, "--fail-above", 50, status=CANNOT_TELL).stderr


def test_a_suite_with_a_workload_left_out_does_not_pass(mitibench):
    write_workload(mitibench, "here", suites=["both"])
    write_workload(mitibench, "away", suites=["both"], needs=[ABSENT])
    options = ("--vary", "none", "--rounds", 8, "--fail-above", 50)
    assert "away was left out" in mitibench("run", "both", *options, status=CANNOT_TELL).stderr
    mitibench("run", "here", *options)


def test_a_result_that_one_side_lacks_does_not_pass(mitibench):
    write_session(mitibench.history, 1, "old", {"alu": (100,), "syscall": (100,)})
    write_session(mitibench.history, 2, "new", {"alu": (100,)})
    assert "syscall" in mitibench("compare", 1, 2, "--fail-above", 50, status=CANNOT_TELL).stderr
    mitibench("compare", 1, 2, "--fail-above", 50, "--exclude", "syscall")


def test_separate_sessions_confirm_nothing_but_boots_do(mitibench):
    write_session(mitibench.history, 1, "old", {"alu": (100,)})
    write_session(mitibench.history, 2, "new", {"alu": (125,)})
    assert "two boots" in mitibench("compare", 1, 2, "--fail-above", 5, status=CANNOT_TELL).stderr
    write_boots(mitibench.history, 3, (100, 101, 99), (125, 124, 126))
    mitibench("show", 3, "--fail-above", 5, status=ABOVE)


@pytest.mark.parametrize("limit, status", [(30, PASSED), (20, CANNOT_TELL)])
def test_imported_means_are_judged_by_the_cost(mitibench, limit, status):
    (mitibench.cwd / "means.csv").write_text("test,off,on\nbuild (seconds),100,125\n")
    mitibench("show", "means.csv", "--direction", "lower", "--fail-above", limit, status=status)


def test_a_run_goes_on_past_its_usual_end_until_the_gate_is_decided(mitibench):
    plan = scripted(mitibench, a=[100] * 5000, b=noisy(150, 0.04, 1))
    usual = mitibench.json("run", *plan)
    assert usual["results"][0]["comparisons"][0]["low_pct"] < 48.5
    for name in "ab":
        (mitibench.cwd / f"{name}.count").unlink()
    assert rounds(mitibench.json("run", "--budget", "2m", "--fail-above", 48.5, *plan, status=ABOVE)) > rounds(usual)


def test_a_gate_outlasts_the_usual_round_limit(mitibench):
    plan = scripted(mitibench, a=[100] * 5000, b=[90, 120] * 160 + noisy(100, 0.001, 2))
    assert rounds(mitibench.json("run", "--budget", "2m", "--fail-above", 5, *plan)) > 300


def test_a_gate_follows_the_chosen_baseline(mitibench):
    plan = scripted(mitibench, a=noisy(50, 0.001, 3), b=[100] * 5000, c=[90, 120] * 15 + noisy(100, 0.001, 4))
    assert rounds(mitibench.json("run", "--budget", "2m", "--baseline", "n=b", "--fail-above", 5, *plan)) > 30


def test_an_undecided_workload_gets_the_time_that_later_ones_leave(mitibench):
    write_workload(mitibench, "unclear", seconds=0.001, parameters={"n": 1},
                   trial='echo >>"count$n"; echo =$((100 + (n - 1) * ($(wc -l <"count$n") % 2 * 40 - 20)))')
    write_workload(mitibench, "clear", seconds=0.001)
    mitibench("run", "unclear", "clear", "--vary", "n=1,2", "--budget", "3s", "--fail-above", 5, status=CANNOT_TELL)
    assert [event["workload"] for event in events(mitibench, "finish")] == [1, 0]


def test_resume_takes_a_gate(mitibench):
    mitibench("run", *scripted(mitibench, a=[100] * 5000, b=noisy(150, 0.04, 1)))
    lines = journal(mitibench).read_text().splitlines(keepends=True)
    journal(mitibench).write_text("".join(line for line in lines if json.loads(line)["event"] not in ("finish", "end")))
    mitibench("resume", 1, "--fail-above", 48.5, status=ABOVE)


def test_the_export_of_an_unfinished_session_does_not_pass(mitibench):
    write_session(mitibench.history, 1, "cut", {"alu": (100, 100)}, finished=0)
    mitibench("export", 1, "-o", "cut.json")
    mitibench("import", "cut.json")
    assert "alu was left out" in mitibench("show", 2, "--fail-above", 50, status=CANNOT_TELL).stderr
