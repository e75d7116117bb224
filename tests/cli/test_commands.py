"""Commands of the user's own: several at once, with their environment, steps and figures, and saved as a workload."""

import json
import signal
import sys

import pytest

from support.runs import wait_for
from support.workload_files import listed, own_folder, write_workload

PRINTED = ("--pattern", r"=(\S+)", "--lower-is-better")


def run(mitibench, *args, rounds=1, **options):
    return mitibench.json("run", "--rounds", rounds, *args, **options)


def values(result):
    return [entry["value"] for entry in result["entries"]]


def labels(report):
    return [configuration["label"] for configuration in report["configurations"]]


def log(mitibench):
    return (mitibench.cwd / "log").read_text().split()


def test_with_nothing_varied_the_commands_are_the_configurations(mitibench):
    report = run(mitibench, "-c", "echo =2", "-c", "echo =3 | cat", "--label", "piped", "-c", "echo =2", *PRINTED)
    [result] = report["results"]
    assert labels(report) == ["echo =2", "piped", "echo =2 (2)"] and values(result) == [2, 3, 2]
    assert [round(item["cost_pct"]) for item in result["comparisons"]] == [50, 0]
    assert result["shell"] == "mixed" and "Only `piped` runs through sh -c" in " ".join(report["warnings"])


def test_with_something_varied_each_command_is_a_workload(mitibench):
    report = run(mitibench, "--vary", "n=1,2", "-c", "echo ={n}", "-c", "echo =$(({n} * 10))", "--label", "tens", *PRINTED)
    assert [(result["title"], result["shell"], values(result)) for result in report["results"]] == [
        ("echo ={n}", "none", [1, 2]), ("tens", "sh", [10, 20])]
    shown = " ".join(mitibench("show", "last", "--view", "bars").stdout.split())
    assert "Run without a shell: echo ={n}. Run through sh -c: tens." in shown


def test_each_of_several_commands_keeps_its_own_progress_and_counts(mitibench):
    report = mitibench.json("explain", "--rounds", 1, "-c", "true", "--label", "yes", "-c", "sleep 0")
    assert [(item["workload"], item["activity"]["page_faults"] > 0) for item in report["explanations"]] == [("yes", True), ("sleep 0", True)]


def test_a_plain_line_really_has_no_shell(mitibench):
    (mitibench.cwd / "parent").write_text('#!/bin/sh\ncat /proc/$PPID/comm >>log\n')
    (mitibench.cwd / "parent").chmod(0o755)
    run(mitibench, "-c", "./parent 'a | b'", "-c", "./parent; true")
    assert log(mitibench)[1] == "sh" != log(mitibench)[0]


def test_a_value_is_never_syntax(mitibench):
    value = "a b; touch planted $(touch planted) `touch planted`'\""
    run(mitibench, "--set", f"v={value}", "--prepare", "printf '%s|' {v} >prepared", "-c", "printf '%s|' {v} \"{v}\" '{v}' >out")
    assert (mitibench.cwd / "out").read_text() == f"{value}|" * 3 == (mitibench.cwd / "prepared").read_text() * 3
    assert not (mitibench.cwd / "planted").exists()


@pytest.mark.parametrize("command", [("--", "sh", "-c", "echo =$#", "sh", "a", "{flag}"), ("-c", "set -- a {flag}; echo =$#")])
def test_an_empty_value_leaves_its_word_out(mitibench, command):
    assert values(run(mitibench, "--vary", "flag=,-n", *PRINTED, *command)["results"][0]) == [1, 2]


def test_environment_and_input_take_parameters(mitibench):
    (mitibench.cwd / "in1").write_text("100\n")
    (mitibench.cwd / "in2").write_text("200\n")
    report = run(mitibench, "--vary", "n=1,2", "--env", "N={n}", "--input", "in{n}", *PRINTED,
                 "-c", "echo =$(($(cat) + N + OWN))", env={"OWN": "10"})
    assert values(report["results"][0]) == [111, 212]


def test_the_steps_run_in_their_order_and_each_configuration_has_a_folder(mitibench):
    report = run(mitibench, "--vary", "n=1,2", *PRINTED, "--setup", "echo setup{n} >>log; echo ={n} >{scratch}/n",
                 "--prepare", "echo prepare{n} >>log", "--cleanup", "echo cleanup{n} >>log", "-c", "echo trial{n} >>log; cat {scratch}/n")
    assert values(report["results"][0]) == [1, 2]
    assert log(mitibench)[:8] == "setup1 setup2 prepare1 trial1 cleanup1 prepare2 trial2 cleanup2".split()
    assert len(log(mitibench)) == 14


def test_steps_are_not_timed(mitibench):
    [result] = run(mitibench, "--prepare", "sleep 0.5", "-c", "true")["results"]
    assert result["entries"][0]["value"] < 0.5


def test_each_command_may_have_its_own_step(mitibench):
    report = run(mitibench, "-c", "cat f", "--prepare", "echo =1 >f", "-c", "cat f", "--prepare", "echo =4 >f", *PRINTED)
    assert values(report["results"][0]) == [1, 4]


def test_a_setup_may_build_the_program(mitibench):
    build = "printf '#!/bin/sh\\necho ={n}\\n' >{scratch}/p; chmod +x {scratch}/p"
    assert values(run(mitibench, "--vary", "n=1,2", "--setup", build, "-c", "{scratch}/p", *PRINTED)["results"][0]) == [1, 2]


def test_setups_that_overwrite_each_other_give_no_figure(mitibench):
    shared = ("run", "--vary", "n=1,2", "--setup", "echo ={n} >f", *PRINTED)
    assert "differ only in their --setup" in mitibench(*shared, "-c", "cat f", status=2).stderr
    assert "another configuration's setup changed" in mitibench(*shared, "-c", "head -n {n} f", status=1).stderr


@pytest.mark.parametrize("step", ["--setup", "--prepare", "-c"])
def test_a_failure_shows_its_own_output_and_is_cleaned_up(mitibench, step):
    steps = {"-c": "true", step: "echo the cause; exit 5"}
    report = run(mitibench, *(word for pair in steps.items() for word in pair), "--cleanup", "echo cleaned | tee log", status=1)
    assert "status 5" in report["results"][0]["entries"][0]["error"] and log(mitibench) == ["cleaned"]
    assert "> the cause" in mitibench("show", "last").stdout


def test_a_failing_cleanup_fails_the_trial(mitibench):
    assert "while cleaning up with `false`" in mitibench("run", "-c", "true", "--cleanup", "false", status=1).stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("step", ["--setup", "--prepare", "-c"])
def test_cleanup_runs_after_an_interrupt(mitibench, step, ending):
    steps = {"-c": "true", step: "touch held; sleep 60"}
    front = mitibench.start("run", *(word for pair in steps.items() for word in pair), "--cleanup", "sleep 0.05; touch cleaned")
    wait_for((mitibench.cwd / "held").exists)
    front.send_signal(ending)
    wait_for((mitibench.cwd / "cleaned").exists)
    assert front.wait(30) == (130 if ending == signal.SIGINT else -9)


def test_a_server_that_a_setup_starts_is_pointed_to_its_option(mitibench):
    assert "belongs in --server" in mitibench("run", "--setup", "sleep 60 &", "-c", "false", status=1).stderr


def test_only_the_listed_statuses_are_a_success(mitibench):
    report = run(mitibench, "--vary", "s=0,1,3,2", "--ok-exit", "1,3", "-c", "exit {s}", status=1)
    assert [entry["error"] for entry in report["results"][0]["entries"]] == [None, None, None, "exited with status 2"]


def test_further_figures_are_secondary_results(mitibench):
    hungry = f"'{sys.executable}' -c 'x = b\"x\" * (64 << 20); print(\"p99 2.5, 7 ops/s, 3 hits, 4kB\")'"
    report = run(mitibench, "-c", hungry, "--figure", "cpu", "--figure", "memory", "--figure", r"p99:ms=p99 ([\d.]+)",
                 "--figure", r"rate=(\d+) ops/s", "--figure", r"hits::higher=(\d+) hits", "--figure", r"size=(\d+)(?<unit>kB)")
    main, cpu, memory, *printed = report["results"]
    assert [result["secondary"] for result in report["results"]] == [False] + [True] * 6
    assert (cpu["title"], cpu["unit"]) == ("cpu", "seconds") and 0 < values(cpu)[0] < 2 * values(main)[0]
    assert (memory["title"], memory["unit"]) == ("memory", "MiB") and 64 < values(memory)[0] < 256
    assert [(result["title"], result["unit"], result["direction"], *values(result)) for result in printed] == [
        ("p99", "ms", "lower", 2.5), ("rate", "ops/s", "higher", 7), ("hits", "", "higher", 3), ("size", "B", "lower", 4000)]


def test_a_small_programs_memory_is_its_own(mitibench):
    report = run(mitibench, "-c", "cat /proc/self/status", "--figure", "memory", "--figure", r"own=VmHWM:\s+(\d+)")
    [memory_mib], [own_kib] = map(values, report["results"][1:])
    assert memory_mib == pytest.approx(own_kib / 1024, abs=0.75)
    (mitibench.cwd / "text").write_text("no program")
    (mitibench.cwd / "text").chmod(0o755)
    assert "it is no program" in mitibench("run", "-c", "./text", "--figure", "memory", status=1).stderr


@pytest.mark.parametrize("text, pattern", [("1m30s", r"took ([\d.]+)"), ("1m30.5s", r"([\d.]+)(?<unit>m?s)"), ("2h 5min", r"(\d+)min")])
def test_a_part_of_a_time_is_no_figure(mitibench, text, pattern):
    assert "not the whole time" in mitibench("run", "-c", f"echo took {text}", "--pattern", pattern, "--unit", "s", status=1).stderr
    assert values(run(mitibench, "-c", "echo real 0m1.5s", "--pattern", r"([\d.]+)s")["results"][0]) == [1.5]


def test_a_line_in_one_word_is_pointed_to_its_option(mitibench):
    assert "-c 'sleep 1'" in mitibench("run", "--", "sleep 1", status=1).stderr


@pytest.mark.parametrize("args, cause", [
    (("--label", "x", "-c", "true"), "must follow the -c"),
    (("-c", "true", "--label", "x", "--label", "y"), "each -c takes one"),
    (("-c", "true", "--label", "x", "-c", "false", "--label", "x"), "two commands are labelled 'x'"),
    (("alu", "-c", "true", "--label", "alu"), "both called alu"),
    (("-c", "sleep 1 &>/dev/null"), "write >FILE 2>&1"),
    (("-c", " "), "one is empty"),
    (("-c", "echo 'a"), "never closed"),
    (("alu", "--prepare", "true"), "--prepare goes with a command"),
    (("-c", "true", "--prepare", "a", "--prepare", "b"), "give it once, or once for each"),
    (("-c", "true", "--env", "NAME"), "NAME=VALUE"),
    (("-c", "true", "--ok-exit", "256"), "from 0 to 255"),
    (("-c", "true", "--figure", "p99"), "--figure takes"),
    (("-c", "true", "--figure", "rate:higher=(x)"), "--figure takes"),
    (("-c", "true", "--figure", "cpu", "--figure", "CPU"), "two figures are named cpu"),
    (("-c", "true", "--figure", "server-cpu"), "needs a --server"),
    (("-c", "true", "--server", "x"), "needs --ready"),
    (("-c", "true", "--server", "x", "--ready", "8080"), "expected port:N"),
    (("-c", "true", "--server", "x", "--ready", "port:http"), "from 1 to 65535"),
    (("-c", "true", "--ready", "port:1"), "give --server too"),
    (("-c", "true", "--toggle-on", "server"), "needs a server"),
    (("-c", "true", "--save-as", "../x"), "a name takes"),
    (("-c", "true", "--save-as", "redis"), "has that name"),
    (("-c", "true", "--save-as", "alu"), "is taken"),
    (("-c", "true", "--save-as", "quick"), "is taken"),
])
def test_mistakes_are_refused_before_anything_runs(mitibench, args, cause):
    assert cause in mitibench("run", *args, status=2).stderr
    assert not mitibench.json("history")


def test_a_plan_file_holds_commands(mitibench):
    plan = {"Commands": [{"Command": "echo =$N; exit 3", "label": "first"}, "echo =9"], "env": "N=3", "ok_exit": [2, 3],
            "pattern": r"=(\S+)", "lower-is-better": True}
    (mitibench.cwd / "plan.json").write_text(json.dumps(plan))
    (mitibench.cwd / "again.json").write_text(mitibench("run", "--plan", "plan.json", "--dry-run", "--json").stdout)
    report = run(mitibench, "--plan", "again.json")
    assert labels(report) == ["first", "echo =9"] and values(report["results"][0]) == [3, 9]
    assert values(run(mitibench, "--plan", "plan.json", "-c", "echo =5")["results"][0]) == [5]


def test_a_saved_command_measures_the_same_from_anywhere(mitibench):
    (mitibench.cwd / "in").write_text("1000\n")
    (mitibench.cwd / "here").write_text("100\n")
    args = ("--vary", "n=1,2", "--env", "N={n}", "--input", "in", "--setup", "echo 10 >{scratch}/s", "--ok-exit", "4", *PRINTED,
            "--figure", r"other:ms=other (\d+)", "-c", "echo other 5 =$(($(cat) + $(cat here) + $(cat {scratch}/s) + N + OWN)); exit 4")
    own = {"OWN": "10000"}
    assert not run(mitibench, *args, "--save-as", "Mine", "--dry-run").get("results") and not list(own_folder(mitibench).iterdir())
    first = run(mitibench, *args, "--save-as", "Mine", env=own)
    again = run(mitibench, "mine", "--vary", "n=1,2", env=own, cwd="/")
    assert list(map(values, first["results"])) == list(map(values, again["results"])) == [[11111, 11112], [5, 5]]
    assert "mine" in listed(mitibench) and (own_folder(mitibench) / "mine.json").stat().st_mode & 0o077 == 0
    run(mitibench, *args, "--save-as", "mine", env=own)


def test_saving_replaces_no_other_file(mitibench):
    path = write_workload(mitibench)
    before = path.read_text()
    assert "holds another workload" in mitibench("run", "-c", "true", "--save-as", "mine", status=2).stderr
    assert path.read_text() == before


def test_several_saved_commands_are_variants(mitibench):
    run(mitibench, "-c", "echo =1", "--label", "Old one", *PRINTED, "--save-as", "pair", "--", "sh", "-c", "echo =$#", "sh", "a b", "")
    assert {result["workload"]: values(result) for result in run(mitibench, "pair")["results"]} == {"pair/old-one": [1], "pair/2": [2]}


def test_scripts_of_a_workload_file_can_have_a_directory_and_the_users_environment(mitibench):
    (own_folder(mitibench) / "project").mkdir()
    (own_folder(mitibench) / "project" / "n").write_text("100")
    write_workload(mitibench, directory="project", inherit_env=True, env={"A": "{a}"}, parameters={"a": 1},
                   setup_each='echo "$a" >"$SCRATCH/a"', trial='echo =$(($(cat n) + OWN + A + $(cat "$SCRATCH/a")))')
    assert values(run(mitibench, "mine", "--vary", "a=1,2", env={"OWN": "10"})["results"][0]) == [112, 114]
