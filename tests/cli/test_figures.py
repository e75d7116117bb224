"""Each figure of a workload keeps one scale, is lost alone, and counts for the 5% and for the gate."""

import json
import signal

import pytest

from support.runs import events, wait_for
from support.workload_files import write_workload

MAIN = {"pattern": r"main (\S+)", "unit": "ms", "direction": "lower"}
PLAIN = {"pattern": r"p99 ([\d.]+)", "direction": "lower", "description": "p99"}
CAPTURED = {**PLAIN, "pattern": r"p99 ([\d.]+) ?(?<unit>\S*)"}


def write(mitibench, script, further=PLAIN):
    """The script has its arm, a or b, in $arm, and the number of that arm's trial in $n; the warm-up is 1."""
    count = f"{mitibench.cwd}/count-$arm"
    write_workload(mitibench, trial=f"arm=$side; echo >> {count}; n=$(wc -l < {count}); {script}",
                   parameters={"side": "a"}, figures=[MAIN, further])


def run(mitibench, script, *options, further=PLAIN, status=0):
    write(mitibench, script, further)
    return mitibench.json("run", "mine", "--vary", "side=a,b", *options, status=status)


def by_arm(a, b):
    return f"if [ $arm = a ]; then echo p99 {a}; else echo p99 {b}; fi"


@pytest.mark.parametrize("a, b, unit, values", [
    ("980us", "1.02ms", "seconds", [980e-6, 1.02e-3]),
    ("980", "45.1k", "", [980, 45100]),
    ("45.1k", "980", "", [45100, 980]),
    ("1.5GiB", "900 KiB", "B", [1.5 * 2**30, 900 * 2**10]),
    ("2 kops/s", "60 ops/min", "ops/s", [2000, 1]),
    ("900 ns/op", "1.1 us/op", "s/op", [900e-9, 1.1e-6]),
    ("1 file", "2 files", "file", [1, 2]),
])
def test_a_captured_unit_gives_one_scale(mitibench, a, b, unit, values):
    result = run(mitibench, f"echo main 5; {by_arm(a, b)}", "--rounds", 1, further=CAPTURED)["results"][1]
    assert result["unit"] == unit and [entry["value"] for entry in result["entries"]] == pytest.approx(values)


@pytest.mark.parametrize("unit, values, has_note", [("MiB/s", [0.5, 12.3], False), ("MB/s", [0.512, 12.3], True)])
def test_a_binary_unit_makes_the_prefixes_binary(mitibench, unit, values, has_note):
    report = run(mitibench, f"echo main 5; {by_arm('512KB', '12.3MB')}", "--rounds", 1, further={**CAPTURED, "unit": unit})
    assert [entry["value"] for entry in report["results"][1]["entries"]] == pytest.approx(values)
    assert ("powers of 1,000" in json.dumps(report)) == has_note


@pytest.mark.parametrize("a, b, changes", [("980us", "1.02ms", True), ("980", "1.1k", True), ("900 KB", "1 MB", True),
                                           ("1 file", "2 files", False), ("1 sec", "2 secs", False), ("1 ok", "2", False)])
def test_a_unit_that_is_not_captured_must_not_change(mitibench, a, b, changes):
    main, further = run(mitibench, f"echo main 5; {by_arm(a, b)}", "--rounds", 2, status=int(changes))["results"]
    assert ("(?<unit>" in (further["entries"][1].get("error") or "")) == changes
    assert [entry["samples"] for entry in main["entries"]] == [[5, 5], [5, 5]]


def test_the_main_figure_s_unit_must_not_change(mitibench):
    report = mitibench.json("run", "--vary", "n=980 us,1.02 ms", "--pattern", r"([\d.]+)", "--lower-is-better", "--", "echo", "{n}", status=1)
    assert "from 'us' to 'ms'" in report["results"][0]["entries"][1]["error"]


@pytest.mark.parametrize("further", [PLAIN, CAPTURED])
def test_the_scale_outlasts_a_resume(mitibench, further):
    held = mitibench.cwd / "held"
    write(mitibench, f"[ $n = 3 ] && touch {held} && sleep 60; echo main 5; [ $n -lt 3 ] && echo p99 900 kW || echo p99 2 MW", further)
    front = mitibench.start("run", "mine", "--rounds", 2)
    wait_for(held.exists)
    front.send_signal(signal.SIGINT)
    front.wait(30)
    entry = mitibench.json("resume", 1, status=0 if further is CAPTURED else 1)["results"][1]["entries"][0]
    assert entry["samples"] == [900, 2000] if further is CAPTURED else "from 'kW' to 'MW'" in entry["error"]


@pytest.mark.parametrize("lost, kept", [("main", "p99"), ("p99", "main")])
def test_a_missing_figure_is_lost_alone(mitibench, lost, kept):
    report = run(mitibench, f"echo {kept} 5; [ $arm$n = b1 -o $arm$n = b3 ] || echo {lost} 7", "--rounds", 4)
    results = dict(zip(("main", "p99"), report["results"]))
    assert [len(entry["samples"]) for entry in results[kept]["entries"]] == [4, 4]
    assert [(len(entry["samples"]), entry.get("missing")) for entry in results[lost]["entries"]] == [(4, None), (3, 1)]
    assert "missing from 1 of 4 trials in side=b: its output has no match" in " ".join(mitibench("show", 1).stdout.split())


def test_a_main_figure_that_is_never_there_fails_early(mitibench):
    report = run(mitibench, "echo p99 5", "--rounds", 50, status=1)
    assert "no match for the pattern 'main" in json.dumps(report) and len(events(mitibench, "trial")) <= 4


def test_a_further_figure_that_is_never_there_fails_alone(mitibench):
    main, further = run(mitibench, "echo main 5", "--rounds", 4, status=1)["results"]
    assert [len(entry["samples"]) for entry in main["entries"]] == [4, 4]
    assert all("no match for the pattern 'p99" in entry["error"] for entry in further["entries"])


def test_every_figure_shares_the_false_alarms(mitibench):
    run(mitibench, "echo main 5; echo p99 5", "--rounds", 1)
    assert events(mitibench, "begin")[0]["comparisons"] == 2


@pytest.mark.parametrize("a, b, status", [
    ("100.$n", "150.$n", 3),
    ("100.$n", "101.$n", 0),
    (100, 200, 3),
    (0, 0, 0),
    (10, 11, 0),
    (10, "$((10 + n % 2))", 0),
    ("$((n == 4 ? 0 : 100))", "150.$n", 3),
])
def test_a_further_figure_counts_for_the_gate(mitibench, a, b, status):
    run(mitibench, f"echo main 5; {by_arm(a, b)}", "--fail-above", 5, status=status)
    assert len(events(mitibench, "round")) < 40


def test_a_gate_waits_for_every_figure(mitibench):
    run(mitibench, f"echo main 5; {by_arm(100, '$((n < 12 && n % 2 ? 90 : 150))')}", "--fail-above", 5, status=3)
    assert len(events(mitibench, "round")) > 12


def test_uneven_losses_keep_a_gate_from_passing(mitibench):
    write(mitibench, "echo main 5; [ $arm$((n % 3)) = b0 ] || echo p99 5")
    assert "may hide a cost" in mitibench("run", "mine", "--vary", "side=a,b", "--fail-above", 5, status=4).stderr


def test_rounding_confirms_no_cost(mitibench):
    report = run(mitibench, f"echo main 5; {by_arm('$((10 + n % 2))', '$((11 + n % 2))')}", "--rounds", 10)
    assert report["results"][1]["comparisons"][0]["verdict"] == "inconclusive"
    assert "One step of the last digit" in json.dumps(report)
