"""Read-back, figures, failures, rounds and the report. No test judges a timing."""

import sys

import pytest

from support.runs import events, is_alive, need_toggles, printing

# Counts its own runs, so that figures vary without a clock.
COUNTED = "echo >> count; i=$(wc -l < count); "


@pytest.mark.parametrize(
    "toggle, protected",
    [
        ("ssbd", "Speculation_Store_Bypass:.*mitigated"),
        ("indirect-branch", "SpeculationIndirectBranch:.*disabled"),
        ("seccomp", "Seccomp:.2"),
    ],
)
def test_the_workload_sees_each_arm(mitibench, toggle, protected):
    need_toggles(mitibench, toggle)
    script = f"grep -q '{protected}' /proc/self/status && echo =2 || echo =1"
    report = mitibench.json("run", "--vary", toggle, "--rounds", 3, *printing(script))
    assert [entry["samples"] for entry in report["results"][0]["entries"]] == [[1] * 3, [2] * 3]
    assert [item["toggles"][toggle]["read_back"] for item in report["configurations"]] == ["off", "on"]


def test_a_program_that_switches_its_own_control_fails(mitibench):
    need_toggles(mitibench, "ssbd")
    code = "import ctypes as c; c.CDLL(None).prctl(*map(c.c_ulong, (53, 0, 4, 0, 0)))"
    assert "changed ssbd itself" in mitibench("run", "--vary", "ssbd", "--", sys.executable, "-c", code, status=1).stdout


def test_a_rate_is_the_last_match_and_costs_extra_time(mitibench):
    options = ("--vary", "n=100,80", "--rounds", 1, "--unit", "ops/s", "--higher-is-better")
    [result] = mitibench.json("run", *options, "--pattern", r"=(\S+)", "--", "sh", "-c", "echo =1; echo ={n} >&2")["results"]
    assert (result["unit"], result["direction"]) == ("ops/s", "higher")
    assert result["comparisons"][0]["cost_pct"] == pytest.approx(25)
    assert result["comparisons"][0]["low_pct"] is None


@pytest.mark.parametrize(
    "script, cause, output",
    [
        ("echo oops; exit 7", "status 7", "oops"),
        ("true", "printed nothing", ""),
        ("echo =0", "above zero", "=0"),
        ("echo =fast", "not a finite number", "=fast"),
        ("kill -9 $$", "signal 9", ""),
        ("echo stuck; sleep 600", "timed out", "stuck"),
        ("yes", "timed out", "y"),
    ],
)
def test_a_failure_is_recorded_and_the_others_go_on(mitibench, script, cause, output):
    command = printing(f"if [ {{n}} = 2 ]; then {script}; else echo ={{n}}; fi")
    report = mitibench.json("run", "--vary", "n=1,2,3", "--rounds", 2, "--timeout", "1s", *command, status=1)
    first, failed, third = report["results"][0]["entries"]
    assert cause in failed["error"] and output in (failed["output"] or "") and failed["value"] is None
    assert (first["samples"], third["samples"]) == ([1, 1], [3, 3])
    mitibench("show", 1, "--fail-above", 1000, status=1)


def test_a_missing_program_spares_other_workloads(mitibench):
    loop, command = mitibench.json("run", "alu", "--rounds", 1, "--", "./absent", status=1)["results"]
    assert loop["entries"][0]["value"] > 0 and "absent" in command["entries"][0]["error"]


def test_a_missing_program_spares_other_configurations(mitibench):
    [result] = mitibench.json("run", "--vary", "p=true,absent,echo", "--rounds", 1, "--", "{p}", status=1)["results"]
    assert [len(entry["samples"]) for entry in result["entries"]] == [1, 0, 1]
    assert "'absent'" in result["entries"][1]["error"]


@pytest.mark.parametrize("script", ["echo =4; yes | head -c 20000000", "yes | head -c 20000000; echo =4"])
def test_a_figure_survives_a_flood(mitibench, script):
    assert mitibench.json("run", "--rounds", 2, *printing(script))["results"][0]["entries"][0]["samples"] == [4, 4]


def test_daemons_are_ended_and_reported(mitibench, tmp_path):
    report = mitibench.json("run", "--rounds", 2, "--", "sh", "-c", "setsid sleep 600 & echo $! >> pids")
    assert [is_alive(int(pid)) for pid in (tmp_path / "pids").read_text().split()] == [False] * 3
    assert any("left processes" in warning for warning in report["warnings"])


def test_the_seed_decides_the_order(mitibench):
    orders = []
    for session, seed in enumerate((5, 5, 6), 1):
        mitibench("run", "--vary", "none", "--rounds", 24, "--seed", seed, "--", "true")
        orders.append([trial["configuration"] for trial in events(mitibench, "trial", session)])
    assert orders[0] == orders[1] != orders[2] and len(orders[0]) == 50


@pytest.mark.parametrize("options, rounds", [((), 7), (("--rounds", 20), 20)])
def test_a_clear_cost_stops_early(mitibench, options, rounds):
    command = printing(COUNTED + "echo =$(({n} * 100000 + i))")
    [result] = mitibench.json("run", "--vary", "n=1,2", *options, *command)["results"]
    assert result["comparisons"][0]["verdict"] == "costs" and len(result["entries"][1]["samples"]) == rounds


def test_a_budget_limits_the_rounds(mitibench):
    report = mitibench.json("run", "--vary", "none", "--budget", "300ms", "--", "sleep", "0.05")
    assert 1 <= len(report["results"][0]["entries"][0]["samples"]) <= 2
    assert report["session"]["status"] == "complete"


def test_a_full_trial_does_more_work(mitibench):
    for size in ("quick", "full"):
        mitibench("run", "alu", "--rounds", 1, "--size", size)
    quick, full = (events(mitibench, "start", session)[0]["iterations"] for session in (1, 2))
    assert full > 2 * quick


def test_a_lone_configuration_runs_50_rounds(mitibench):
    report = mitibench.json("run", *printing(COUNTED + "echo =$((100 + i % 2))"))
    assert len(report["results"][0]["entries"][0]["samples"]) == 50


def test_the_report_has_its_public_keys(mitibench):
    report = mitibench.json("run", "--vary", "none", "--rounds", 8, "--", "true")
    [result] = report["results"]
    entry = result["entries"][0]
    for item, keys in [
        (report, "format session configurations results overall"),
        (report["session"], "id name status"),
        (report["configurations"][0], "label machine toggles"),
        (result, "workload title description unit direction entries comparisons"),
        (entry, "configuration value samples error"),
        (result["comparisons"][0], "baseline configuration cost_pct low_pct high_pct verdict"),
        (report["overall"][0], "baseline configuration results cost_pct low_pct high_pct"),
        (entry["trials"][0], "user system minor_faults major_faults voluntary_switches involuntary_switches"),
    ]:
        assert set(keys.split()) <= set(item)
    assert [trial["elapsed"] for trial in entry["trials"]] == entry["samples"]
    assert all(trial["peak_memory_kib"] > 0 for trial in entry["trials"])
    assert report["format"] == 1 and mitibench.json("show", "last") == report
