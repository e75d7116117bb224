"""Logs of the various `time` programs."""

import csv
import json
import shutil
import subprocess

import pytest


def samples(report):
    """The elapsed times, by configuration and description."""
    return {
        (entry["configuration"], result["description"]): entry["samples"]
        for result in report["results"]
        if result["title"] == "Elapsed time"
        for entry in result["entries"]
    }


def test_the_corpus_is_read_rightly(mitibench, shared):
    with open(shared / "corpus/expected-time.tsv", encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    assert rows
    for name in {row["file"] for row in rows}:
        report = mitibench.json("show", shared / "corpus" / name)
        runs = [
            (trial["elapsed"], trial["user"], trial["system"], bool(entry.get("error")))
            for label in report["session"]["configurations"]
            for result in report["results"]
            for entry in result["entries"]
            if result["title"] == "Elapsed time" and entry["configuration"] == label
            for trial in entry["trials"]
        ]
        assert runs == [
            (*(pytest.approx(float(row[key])) for key in ("elapsed", "user", "sys")), "exit status" in row["note"])
            for row in rows
            if row["file"] == name
        ]


def test_the_kpti_study_pairs_by_machine(mitibench, shared):
    text = (shared / "statistics/vectors.json").read_text()
    vectors = {item["name"]: item for group in json.loads(text).values() if isinstance(group, list) for item in group if isinstance(item, dict) and "name" in item}
    report = mitibench.json("show", next(shared.glob("reports/003_*")))
    assert [item["toggles"]["pti"]["requested"] for item in report["configurations"]] == ["on", "off", "on", "off"]
    assert [len(result["comparisons"]) for result in report["results"]] == [2, 2, 2]
    for result, clock in zip(report["results"], ("real", "user", "sys")):
        for found, machine in zip(result["comparisons"], ("xeon_e5", "mac_pro")):
            expected = vectors[f"{machine}_{clock}"]["expected"]
            assert found["cost_pct"] == pytest.approx(expected["estimate_pct"])
            assert found["text"] == expected["text"]
    assert any("4 stated averages" in note for note in report["session"]["notes"])


@pytest.mark.parametrize(
    "run",
    [
        "real\t1m3.500s\nuser\t0m2.250s\nsys\t0m0.500s",
        "REAL 1M3,500S\r\nUSER 0M2,250S\r\n\r\nSYS 0M0,500S",
        "real\t1m 3.50s\ruser\t0m 2.25s\rsys\t0m 0.50s",
        "> real 63.50\n> user 2.25\n> sys 0.50",
        "\x1b[1mreal\x1b[0m 1m3.5s user 0m2.25s sys 0m0.5s",
        "2.25user 0.50system 1:03.50elapsed 4%CPU (0avgtext+0avgdata 900maxresident)k",
        "make  2,25s user 0,50s system 4% cpu 1:03,50 total",
        "       63.50 real         2.25 user         0.50 sys",
        "User time (seconds): 2.25\nSystem time (seconds): 0.50\nElapsed (wall clock) time (h:mm:ss or m:ss): 1:03.50",
    ],
)
def test_every_spelling_gives_the_same_times(mitibench, run):
    results = mitibench.json("show", "-", input=run)["results"]
    assert [result["entries"][0]["samples"] for result in results] == [[63.5], [2.25], [0.5]]


@pytest.mark.parametrize(
    "log, expected",
    [
        ("pti on\nCompiling\nreal 2\nCompiling\nreal 3\npti off\nCompiling\nreal 1", {("pti on", ""): [2, 3], ("pti off", ""): [1]}),
        ("old, run 1\nreal 1\nnew, run 1\nreal 2\nold, run 2\nreal 3", {("old", ""): [1, 3], ("new", ""): [2]}),
        (
            "desk\n\nSMT: on\nreal 1\nSMT: off\nreal 2\n\nrack\n\nSMT: on\nreal 3",
            {("SMT on: desk", ""): [1], ("SMT off: desk", ""): [2], ("SMT on: rack", ""): [3]},
        ),
        (
            "# A\n$ time make\nreal 1\n$ time tar\nreal 2\n# B\n$ time make\nreal 3",
            {("A", "make"): [1], ("A", "tar"): [2], ("B", "make"): [3]},
        ),
        ("$ time gzip x\nall done\nreal 1\n$ time xz x\nreal 2", {("gzip x", ""): [1], ("xz x", ""): [2]}),
        (
            "$ time make\nreal 1\n$ echo off > /sys/cpu/smt/control\n$ time make\nreal 2",
            {("make", ""): [1], ("echo off > /sys/cpu/smt/control", ""): [2]},
        ),
    ],
)
def test_runs_are_grouped_by_their_headings(mitibench, log, expected):
    assert samples(mitibench.json("show", "-", input=log)) == expected


@pytest.mark.parametrize(
    "command",
    ["bash -c", "zsh -c", "busybox time", "busybox time -v", "/usr/bin/time", "/usr/bin/time -p", "/usr/bin/time -v"],
)
def test_real_output(mitibench, command):
    words = command.split()
    if not shutil.which(words[0]):
        pytest.skip(f"{words[0]} is not installed")
    words += ["time (sleep 0.05)"] if "-c" in words else ["sleep", "0.05"]
    log = "".join(subprocess.run(words, check=True, capture_output=True, text=True).stderr for _ in range(2))
    report = mitibench.json("show", "-", input=log)
    (times,) = samples(report).values()
    assert len(times) == 2 and min(times) >= 0.04
    assert len(report["results"]) == 3 and report["session"]["notes"] == []


def test_a_failed_run_is_kept_in_the_history_and_never_compared(mitibench):
    mitibench("import", "-", input="before\nreal 1\nafter\nCommand exited with non-zero status 2\nreal 3")
    (result,) = mitibench.json("show", "last")["results"]
    assert result["entries"][1]["samples"] == [3] and "status 2" in result["entries"][1]["error"]
    assert result["comparisons"] == []


def test_a_broken_time_gets_its_line(mitibench):
    error = mitibench("import", "-", input="real 0m1.0s\nuser 0m1.x0s\n", status=1).stderr
    assert "line 2: '0m1.x0s' is not a time" in error
    assert mitibench.json("history") == []


def test_the_history_gives_a_lone_result_its_own_verdict(mitibench):
    (mitibench.cwd / "runs.csv").write_text("configuration,seconds\n" + "".join(f"{side},{value}\n" for side, values in (("off", (10, 11, 12)), ("on", (10, 12, 13))) for value in values))
    mitibench("import", "runs.csv")
    assert "%, unclear" in mitibench("history").stdout
