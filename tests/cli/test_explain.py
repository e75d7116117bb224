"""The breakdown and the estimate on made-up sessions, and the counts on real commands."""

import json
import os
import sys

import pytest

from support import journals
from support.runs import need_toggles
from support.workload_files import write_workload

TOGGLES = ("ssbd", "indirect-branch")


def side(label, *on):
    return {"label": label, "toggles": {name: {"requested": "on" if name in on else "off", "read_back": "on" if name in on else "off"}
                                        for name in TOGGLES}}


def write(mitibench, number, configurations, figures, activity=None, mark="", **machine):
    path = journals.write_session(mitibench.history, number, "x", figures, machine=machine)
    begin, *events = map(json.loads, path.read_text().splitlines())
    begin["configurations"] = configurations
    begin["plan"]["explain"] = activity is not None
    for workload in begin["workloads"]:
        workload["results"][0]["title"] = mark + workload["results"][0]["title"]
    counted = [{"event": "activity", "workload": 0, "activity": activity}] * bool(activity)
    path.write_text("".join(json.dumps(event) + "\n" for event in [begin, *counted, *events]))


def calibrate(mitibench, *also_on, **options):
    write(mitibench, 1, [side("off"), side("on", "indirect-branch", *also_on)],
          {"ctx-switch": (2000, 3000), "ctx-switch-heavy": (5000, 9000)}, **options)


def explained(mitibench, toggled_share=None, **options):
    """100 seconds become 105 with ssbd, 130 with indirect-branch, and 150 with both."""
    write(mitibench, 2, [side("all-off"), side("ssbd=on", "ssbd"), side("indirect-branch=on", "indirect-branch"), side("all-on", *TOGGLES)],
          {"job": (100, 105, 130, 150)},
          {"system_calls": None, "context_switches": 300000, "process_switches": 200000, "page_faults": 10, "elapsed": 1,
           "cpu_seconds": 2, "kernel_share": 0.4, "toggled_share": toggled_share}, **options)
    return mitibench.json("show", 2)["explanations"][0]


def forecast(explanation, toggle="indirect-branch"):
    return next(one for one in explanation["forecasts"] if one["toggle"] == toggle)


def test_the_parts_and_the_remainder_add_up(mitibench):
    explanation = explained(mitibench)
    assert explanation["largest"] == "indirect-branch"
    assert [part["cost_pct"] for part in explanation["parts"]] == pytest.approx([30, 5], abs=0.7)
    remainder = explanation["remainder"]
    assert remainder["cost_pct"] == pytest.approx(explanation["together"]["cost_pct"] - sum(part["cost_pct"] for part in explanation["parts"]))
    assert remainder["low_pct"] < 15 < remainder["high_pct"]


def test_the_waterfall_steps_on_and_states_the_trade(mitibench):
    explained(mitibench)
    shown = mitibench("show", 2).stdout
    bars = {line.split()[0]: line.partition("|")[2] for line in shown.splitlines() if "|" in line and "%" in line}
    assert list(bars) == ["indirect-branch", "ssbd", "remainder", "all"]
    assert bars["ssbd"].index("=") == len(bars["indirect-branch"]) and len(bars["remainder"]) == len(bars["all"])
    assert "CVE-2018-3639" in shown and "PR_SPEC_INDIRECT_BRANCH" in shown and "system calls unknown" in shown


def test_the_estimate_is_rate_times_cost_over_the_busy_cpus(mitibench):
    calibrate(mitibench)
    explanation = explained(mitibench)
    estimate = forecast(explanation)
    assert [estimate["low_pct"], estimate["high_pct"]] == pytest.approx([10, 40], rel=0.03)
    assert estimate["measured"]["cost_pct"] == pytest.approx(30, abs=0.7)
    assert "could not be counted" in forecast(explanation, "pti")["reason"]
    assert "ssbd" not in [one["toggle"] for one in explanation["forecasts"]]
    assert f"Estimate: indirect-branch +{estimate['low_pct']:.1f}%" in mitibench("show", 2).stdout


def test_the_estimate_leaves_out_switches_between_untoggled_processes(mitibench):
    calibrate(mitibench)
    estimate = forecast(explained(mitibench, toggled_share=0.25))
    assert [estimate["low_pct"], estimate["high_pct"]] == pytest.approx([2.5, 10], rel=0.03)


@pytest.mark.parametrize("also_on, options", [((), {"cpu": "Another"}), ((), {"mark": "[emulated] "}), (("ssbd",), {})])
def test_only_this_toggle_on_this_real_machine_calibrates(mitibench, also_on, options):
    calibrate(mitibench, *also_on, **options)
    estimate = forecast(explained(mitibench))
    assert estimate["low_pct"] is None and "run calibration --vary indirect-branch" in estimate["reason"]


def test_emulated_rates_give_no_estimate(mitibench):
    calibrate(mitibench)
    assert "emulated" in forecast(explained(mitibench, mark="[emulated] "))["reason"]


def activity(mitibench, *command):
    return mitibench.json("explain", "--rounds", 1, "--", *command)["explanations"][0]["activity"]


def test_system_calls_are_counted_in_the_whole_tree(mitibench):
    copy = "dd if=/dev/zero of=/dev/null bs=1 count=10000"
    calls = activity(mitibench, "sh", "-c", f"{copy} & {copy}; wait")["system_calls"]
    if calls is None:
        pytest.skip("this user may not count system calls")
    assert calls == pytest.approx(40000, rel=0.05)


def test_a_server_and_its_client_are_both_counted_after_other_steps(mitibench):
    copy = "dd if=/dev/zero of=/dev/null bs=1 count=10000"
    write_workload(mitibench, before="rm -f ask done; mkfifo ask done", trial=f"echo >ask; read x <done; {copy}; echo =7",
                   server={"start": f"read x <ask; {copy}; echo >done; exec sleep 99", "ready": "true"})
    calls = mitibench.json("explain", "mine", "--rounds", 1)["explanations"][0]["activity"]["system_calls"]
    if calls is None:
        pytest.skip("this user may not count system calls")
    assert calls == pytest.approx(40000, rel=0.05)


@pytest.mark.parametrize("side", ["server", "client"])
@pytest.mark.long
def test_the_switches_among_a_servers_workers_are_the_servers(mitibench, side):
    need_toggles(mitibench, "seccomp")
    workers = """import os
open("ask").read()
(a, b), (c, d) = os.pipe(), os.pipe()
is_first = os.fork()
for _ in range(2000):
    (os.write(b, b"x"), os.read(c, 1)) if is_first else (os.read(a, 1), os.write(d, b"x"))"""
    write_workload(mitibench, before="rm -f ask done; mkfifo ask done", trial="echo >ask; read x <done; echo =7",
                   server={"start": f"'{sys.executable}' -ISc '{workers}'; echo >done; exec sleep 99", "ready": "true"})
    report = mitibench.json("explain", "mine", "--each", "seccomp", "--toggle-on", side, "--cpu", min(os.sched_getaffinity(0)), "--rounds", 1)
    share = report["explanations"][0]["activity"]["toggled_share"]
    if report["explanations"][0]["activity"]["process_switches"] is None:
        pytest.skip("this user may not follow context switches")
    assert share == pytest.approx(1 if side == "server" else 0, abs=0.05)


def test_switches_are_counted(mitibench):
    counted = activity(mitibench, sys.executable, "-IS", "-c", "import time\nfor _ in range(3000): time.sleep(1e-5)")
    assert counted["context_switches"] == pytest.approx(3000, rel=0.05)
    assert counted["process_switches"] is None or counted["process_switches"] < 30


@pytest.mark.long
def test_only_switches_between_processes_count_as_such(mitibench):
    between, within = (one["activity"] for one in mitibench.json("explain", "ctx-switch", "thread-switch", "--rounds", 1)["explanations"])
    if between["process_switches"] is None:
        pytest.skip("this user may not follow context switches")
    assert between["process_switches"] > 0.9 * between["context_switches"]
    assert within["process_switches"] < 0.1 * within["context_switches"]


@pytest.mark.parametrize("workload, toggle", [("ctx-switch", "indirect-branch"), ("store-load", "ssbd"), ("indirect-call", "user-retpoline")])
@pytest.mark.long
def test_it_names_the_toggle_that_a_loop_reacts_to(mitibench, workload, toggle):
    need_toggles(mitibench, toggle)
    report = mitibench.json("explain", workload, "--rounds", 25, "--metric", "cpu")
    if any(warning.startswith(f"{toggle} was accepted by the kernel, with no effect") for warning in report["warnings"]):
        pytest.skip(f"this machine accepts {toggle} and shows no effect; `make bench` holds the loops to their costs")
    assert report["explanations"][0]["largest"] == toggle


def test_it_takes_each_and_refuses_vary(mitibench):
    need_toggles(mitibench, "seccomp", "user-retpoline")
    shown = mitibench("explain", "alu", "--each", "seccomp,user-retpoline", "--dry-run").stdout
    assert all(label in shown for label in ("all-off", "seccomp=on", "user-retpoline=on", "all-on"))
    assert "--each" in mitibench("explain", "alu", "--vary", "seccomp", status=2).stderr
