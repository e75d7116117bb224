"""What `compare` sets against what, and what it says of two sessions that were not run alike."""

import json
import os

import pytest

from support.journals import write_fleet, write_session
from support.workload_files import write_workload

ONE_ROUND = ("--rounds", 1)
PRINTS = ("--pattern", r"=(\d)", "--lower-is-better", "--", "./t.sh")


def edit_begin(path, change):
    first, rest = path.read_text().split("\n", 1)
    begin = json.loads(first)
    change(begin)
    path.write_text(f"{json.dumps(begin)}\n{rest}")


def script(folder, text="echo =12"):
    folder.mkdir(exist_ok=True)
    (folder / "t.sh").write_text(f"#!/bin/sh\n{text}\n")
    (folder / "t.sh").chmod(0o755)


def differences(report):
    return {one["what"]: (one["from"], one["to"]) for pair in report["overall"] for one in pair["differences"]}


def pairs(report):
    return [(pair["baseline"], pair["configuration"]) for pair in report["overall"]]


def rows(report):
    return [(row["title"], [entry["configuration"] for entry in row["entries"]]) for row in report["results"]]


def test_a_parameter_differs_from_its_default(mitibench):
    write_workload(mitibench, parameters={"clients": "50"})
    for options in ([], ["--set", "clients=10"], ["--set", "clients=50"]):
        mitibench("run", "mine", *ONE_ROUND, *options)
    assert differences(mitibench.json("compare", 1, 2)) == {"clients": ("50", "10")}
    assert differences(mitibench.json("compare", 1, 3)) == {}


def test_an_edited_workload_file_differs(mitibench):
    for trial in ("echo =7", "echo =9"):
        write_workload(mitibench, trial=trial)
        mitibench("run", "mine", *ONE_ROUND)
    assert differences(mitibench.json("compare", 1, 2)) == {"program or its files (mine)": ("session 1's", "session 2's")}


def test_each_condition_of_a_command_differs(mitibench, tmp_path):
    script(tmp_path)
    script(tmp_path / "other")
    (tmp_path / "data").write_text("x")
    cpu = min(os.sched_getaffinity(0))

    def after(*words, **options):
        mitibench("run", *ONE_ROUND, *words, **options)
        return differences(mitibench.json("compare", 1, "last"))

    mitibench("run", *ONE_ROUND, *PRINTS)
    assert after(*PRINTS) == {}
    assert after("--cpu", cpu, *PRINTS) == {"--cpu": ("none", str(cpu))}
    assert after("--pattern", r"(\d)$", *PRINTS[2:]) == {"--pattern": (r"=(\d)", r"(\d)$")}
    assert after("--input", "data", *PRINTS)["--input"] == ("none", str(tmp_path / "data"))
    assert after("--scratch", "other", *PRINTS) == {"--scratch": ("default", str(tmp_path / "other"))}
    assert after(*PRINTS, cwd=tmp_path / "other") == {"directory": (str(tmp_path), str(tmp_path / "other"))}
    assert list(after(*PRINTS, env={"LEVEL": "9"})) == ["environment (LEVEL)"]
    script(tmp_path, "echo =13")
    assert list(after(*PRINTS)) == ["program or its files (command)"]


def test_an_export_tells_that_conditions_differ_and_nothing_private(mitibench, tmp_path):
    for number in "12":
        folder = tmp_path / f"client{number}"
        script(folder)
        (folder / "data").write_text("x")
        write_workload(mitibench, parameters={"token": f"hunter2-{number}"})
        mitibench("run", "mine", *ONE_ROUND, "--name", "a", "--input", "data", *PRINTS, cwd=folder, env={"PROJECT_ORCA": number})
    assert "PROJECT_ORCA" in mitibench("compare", 1, 2).stdout
    for name in ("json", "html", "markdown", "csv", "pts-xml", "pts-text"):
        text = mitibench("export", 1, 2, "--format", name).stdout
        assert not [word for word in ("ORCA", "hunter2", "client1", "client2") if word in text]
    assert set(differences(mitibench.json("export", 1, 2))) == {
        "token", "--input", "directory", "environment (a variable)", "program or its files (mine)"}


@pytest.mark.parametrize("command", ["compare", "export"])
@pytest.mark.parametrize("change, named", [
    (lambda begin: begin["plan"].update(cpu=1), "--cpu"),
    (lambda begin: begin["workloads"][0].update(program="new"), "program or its files (alu)"),
])
def test_sessions_that_were_not_run_alike_are_not_pooled(mitibench, command, change, named):
    for number, pti in enumerate([False, True, True, True], 1):
        path = write_session(mitibench.history, number, f"s{number}", {"alu": (10,)}, machine={"pti": pti, "boot_id": str(number)})
        edit_begin(path, lambda begin: begin["workloads"][0].update(program="old"))
    edit_begin(path, change)
    report = mitibench.json(command, 1, 2, 3, 4)
    assert pairs(report) == [("s1", "s2"), ("s1", "s4")]
    assert f"Sessions 2 and 4 ran in the same state, but are not pooled: they differ in {named}." in report["warnings"]


def test_the_mean_of_a_pool_leaves_out_what_one_session_cut_short(mitibench):
    for number, pti in enumerate([False, True, True], 1):
        write_session(mitibench.history, number, f"s{number}", {"alu": (10,), "syscall": (20,)},
                      machine={"pti": pti, "boot_id": str(number)}, finished=1 if number == 3 else None)
    [overall] = mitibench.json("compare", 1, 2, 3)["overall"]
    assert (overall["results"], overall["left_out"]) == (1, ["syscall"])


def test_commands_that_differ_in_case_have_their_own_rows(mitibench, tmp_path):
    script(tmp_path)
    for word in ("r", "R", "r"):
        mitibench("run", *ONE_ROUND, "--", "./t.sh", word)
    assert [(title, len(entries)) for title, entries in rows(mitibench.json("compare", 1, 2, 3))] == [("./t.sh r", 2), ("./t.sh R", 1)]


def test_so_have_those_of_two_tables(mitibench, tmp_path):
    for name, titles in (("a", ("ls -l", "Build")), ("b", ("ls -L", "build"))):
        (tmp_path / name).write_text("benchmark,configuration,time\n" + "".join(f"{title},{name},2 s\n" for title in titles))
    assert rows(mitibench.json("compare", "./a", "./b")) == [("ls -l", ["a"]), ("Build", ["a", "b"]), ("ls -L", ["b"])]


def hyperfine(folder, *commands):
    results = [{"mean": 1, "times": [0.9, 1.1], **(one if isinstance(one, dict) else {"command": one})} for one in commands]
    (folder / "h.json").write_text(json.dumps({"results": results}))
    return "./h.json"


def test_a_command_stands_only_beside_the_same_one_of_hyperfine(mitibench, tmp_path):
    script(tmp_path)
    label = mitibench.json("run", *ONE_ROUND, "--", "./t.sh", "-r")["configurations"][0]["label"]
    assert rows(mitibench.json("compare", 1, hyperfine(tmp_path, "./t.sh -R"))) == [("./t.sh -r", [label]), ("Elapsed time", ["./t.sh -R"])]
    named = hyperfine(tmp_path, {"name": "mine", "command": "./t.sh -r"})
    assert rows(mitibench.json("compare", 1, named)) == [("./t.sh -r", [label, "mine"])]
    both = hyperfine(tmp_path, "sleep 1", "./t.sh -r")
    for operands in ((1, both), (both, 1)):
        report = mitibench.json("compare", *operands)
        costs = {(row["title"], frozenset((one["baseline"], one["configuration"]))) for row in report["results"] for one in row["comparisons"]}
        assert costs == {("./t.sh -r", frozenset((label, "./t.sh -r"))), ("Elapsed time", frozenset(("sleep 1", "./t.sh -r")))}


@pytest.mark.parametrize("prompt, row_count", [("", 1), ("$ time sleep 0 && true\n", 1), ("$ time make\n", 2)])
def test_a_time_log_stands_beside_a_command_unless_it_shows_another(mitibench, tmp_path, prompt, row_count):
    mitibench("run", *ONE_ROUND, "--", "sh", "-c", "sleep 0 && true")
    (tmp_path / "log").write_text(f"{prompt}real 0m1.000s\n")
    assert len(mitibench.json("compare", 1, "./log")["results"]) == row_count


@pytest.mark.parametrize("sides", [1, 2])
@pytest.mark.parametrize("exposed, protected", [
    ({"pti": False}, {"pti": True}),
    ({"smt": True}, {"smt": False}),
    ({"vulnerabilities": {"mds": "Vulnerable"}}, {"vulnerabilities": {"mds": "Mitigation: Clear CPU buffers"}}),
])
def test_the_unprotected_session_is_the_baseline_in_either_order(mitibench, exposed, protected, sides):
    write_session(mitibench.history, 1, "a", {"alu": (15,) * sides}, machine=protected)
    write_session(mitibench.history, 2, "b", {"alu": (10,) * sides}, machine=exposed)
    for operands in ((1, 2), (2, 1)):
        assert mitibench.json("compare", *operands)["overall"][0]["cost_pct"] == pytest.approx(50, abs=1)
    assert mitibench.json("compare", 2, 1, "--baseline", 1)["overall"][0]["cost_pct"] == pytest.approx(-33, abs=1)


def test_so_is_the_one_whose_toggle_was_set_off(mitibench):
    for number, side in enumerate(("on", "off"), 1):
        edit_begin(write_session(mitibench.history, number, side, {"alu": (10,)}),
                   lambda begin: begin["configurations"][0].update(toggles={"ssbd": {"requested": side, "read_back": side}}))
    assert pairs(mitibench.json("compare", "on", "off")) == [("off", "on")]


def test_without_a_difference_in_state_the_first_is_the_baseline(mitibench):
    for number, name in enumerate("ab", 1):
        write_session(mitibench.history, number, name, {"alu": (10,)})
    assert pairs(mitibench.json("compare", 2, 1)) == [("b", "a")]


@pytest.mark.parametrize("planned", [{"unit": ""}, {"direction": None}])
def test_a_planned_result_gives_way_to_the_one_with_the_unit_that_was_found(mitibench, planned):
    path = write_fleet(mitibench.history, 1, {"web1": ("Xeon", {"alu": (10, 12)})})
    edit_begin(path, lambda begin: begin["workloads"][0]["results"][0].update(planned))
    for command in ("show", "export"):
        assert [(row["unit"], row["direction"]) for row in mitibench.json(command, 1)["results"]] == [("ns", "lower")]
