"""Input past a limit is refused, and input within them takes no quadratic time, under a cap on memory and CPU time."""

import json
import os
import resource

import pytest

from support import paths
from support.journals import write_session
from support.pts import composite, result

MIB = 1024 * 1024
# ASan reserves terabytes of address space, and is several times slower.
SANITIZED = b"__asan_init" in (paths.BUILD / "mitibench").read_bytes()


def cap():
    seconds = 60 if SANITIZED else 5
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (600 * MIB, 600 * MIB))


@pytest.fixture
def capped(mitibench):
    def run(text, command="show", *flags, **options):
        (mitibench.cwd / "input").write_text(text)
        return mitibench(command, "./input", *flags, preexec_fn=cap, **options)

    return run


def report(configurations, results, **session):
    return json.dumps({"format": 1, "session": session, "configurations": configurations, "results": results})


def labels(count, **more):
    return [{"label": f"c{index}", **more} for index in range(count)]


def row(*entries, **heading):
    return {"title": "t", "direction": "lower", **heading, "entries": list(entries)}


def entry(index, **more):
    return {"configuration": f"c{index}", "value": 1 + index, **more}


def numbered(form, count, separator=""):
    return separator.join(form.format(index) for index in range(count))


REFUSED = {
    "4096 configurations": lambda: "kernel,time\n" + numbered("k{},1s\n", 4097),
    "100000 results": lambda: composite("<Result/>" * 100_001),
    "times configurations exceed the limit of 4000000": lambda: report(labels(4000), [row()] * 1001),
    "two entries for configuration 1": lambda: report(labels(4096), [row(*[entry(0)] * 20_000)]),
    "4000000 samples": lambda: composite(result("t", ("a", "1," * 4_000_000 + "1"), DisplayFormat="LINE_GRAPH")),
    "100000 runs": lambda: "real 1\n" * 100_001,
    "2000000 lines": lambda: "kernel,time\n" + "k,1\n" * 5_000_000,
    "20000000 cells": lambda: "|" * 25_000_000,
    "10000 cells in a row": lambda: "kernel,time\na,1\nb" + ",1" * 10_000,
    "512 different parameters": lambda: report([{"label": f"c{i}", "parameters": {f"p{i}": "x"}} for i in range(4096)], [row(entry(0))]),
    "limit of 8192 bytes": lambda: report([{"label": "x" * MIB}, *labels(4000)], [row(*map(entry, range(4000)))]),
    "2000000 JSON objects and arrays": lambda: '{"results":[' + "{}," * 5_000_000 + "{}]}",
    "10000000 JSON values": lambda: '{"results":[' + "0," * 15_000_000 + "0]}",
    "maximum parsing depth": lambda: '{"results":' + "[" * 100_000,
    "deeper than the limit of 32": lambda: composite("<a>" * 100_000),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_past_a_limit(capped, mitibench, cause):
    assert cause in " ".join(capped(REFUSED[cause](), "import", status=1).stderr.split())
    assert mitibench.json("history") == []


@pytest.mark.parametrize("words, limit", [(["show"], 128), (["run", "--plan"], 1)])
def test_a_large_file_is_refused_unread(mitibench, words, limit):
    with open(mitibench.cwd / "large", "wb") as stream:
        stream.truncate(4096 * MIB)
    assert f"limit of {limit} MiB" in mitibench(*words, "./large", preexec_fn=cap, status=(1, 2)).stderr


@pytest.mark.parametrize("doctype", ['[<!ENTITY e SYSTEM "{}">]', '[<!ENTITY % p SYSTEM "{}">%p;]', 'SYSTEM "{}"', 'PUBLIC "x" "{}"'])
def test_xml_opens_no_external_entity(capped, tmp_path, doctype):
    os.mkfifo(tmp_path / "entity")  # whoever opens it waits for ever
    text = composite(result("TITLE", ("a", 1))).replace("TITLE", "&e;")
    text = text.replace("?>", f"?><!DOCTYPE PhoronixTestSuite {doctype.format(tmp_path / 'entity')}>")
    assert "DOCTYPE that can declare entities is refused" in capped(text, status=1, timeout=30).stderr


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("line", [1, 2])
def test_a_wide_row_at_the_top_names_the_limit(capped, separator, line):
    rows = [["benchmark", "off", "on"], ["x", "1", "2"]]
    rows[line - 1] += ["3"] * 9998
    said = capped("\n".join(map(separator.join, rows)), status=1).stderr
    assert f"line {line}: more than the limit of 10000 cells in a row" in said


def test_too_many_figures_are_refused_before_they_are_read(capped):
    text = "benchmark" + numbered(",c{}", 100) + "\nfirst,1,1,oops" + ",1" * 97 + "\n" + ("x" + ",1" * 100 + "\n") * 10_000
    assert "line 10002: more than the limit of 1000000 figures" in capped(text, status=1).stderr


@pytest.mark.skipif(SANITIZED, reason="ASan needs more memory than the cap")
@pytest.mark.parametrize("words", [["import"], ["export", "-o", "out.csv", "--normalize", "--order", "c7"]])
def test_memory_follows_the_values_present(mitibench, words):
    (mitibench.cwd / "sparse.csv").write_text("benchmark,configuration,seconds\n" + numbered("b{0},c{0},1\n", 1000))
    mitibench(words[0], "sparse.csv", *words[1:], preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (40 * MIB, 40 * MIB)))


def test_a_long_result_is_stored_in_several_lines(mitibench):
    times = [1 + index % 9973 / 7919 for index in range(45_001)]
    (mitibench.cwd / "many.json").write_text(json.dumps({"results": [{"command": "a", "mean": 1.5, "times": times},
                                                                     {"command": "b", "mean": 2, "times": [2, 3]}]}))
    mitibench("import", "many.json")
    assert [entry["samples"] for entry in mitibench.json("show", 1)["results"][0]["entries"]] == [times, [2, 3]]
    assert max(map(len, (mitibench.history / "sessions/1.jsonl").read_text().splitlines())) < 250_000


@pytest.mark.long
def test_millions_of_times_are_imported(mitibench):
    times = "0.0012," * 3_500_000  # with 17 digits each, more than a line of a journal holds
    (mitibench.cwd / "many.json").write_text(f'{{"results":[{{"command":"a","mean":0.0012,"times":[{times}1]}}]}}')
    mitibench("import", "many.json")
    assert [session["status"] for session in mitibench.json("history")] == ["imported"]
    assert (mitibench.history / "sessions/1.jsonl").stat().st_size > 64 * MIB


@pytest.mark.long
def test_a_text_past_the_limit_of_a_line_does_not_blame_the_history(mitibench):
    (mitibench.cwd / "long.json").write_text(report(labels(1), [row(entry(0, output="x" * 65 * MIB))]))
    said = mitibench("import", "long.json", status=(1, 2)).stderr
    assert "limit of 64 MiB" in said and "MITIBENCH_HOME" not in said


def test_one_long_xml_token(capped):
    assert "Packer" in capped(composite(f"<!--{'x' * 24 * MIB}-->", result("Packer", ("a", 1)))).stdout


def test_many_boots(capped):
    def side(index):
        return entry(index, samples=[1 + index + boot % 7 / 100 for boot in range(30_000)],
                     trials=[{"boot_id": f"{index}-{boot}"} for boot in range(30_000)])

    assert "30000 boots" in capped(report(labels(2), [row(side(0), side(1))]), "compare").stdout


def test_many_notes(capped):
    notes = [f"note {index % 60_000}" for index in range(70_000)]
    assert capped(report(labels(1), [row(entry(0))], notes=notes)).stdout.count("! note") == 60_000


def test_many_notes_in_a_journal(mitibench):
    with open(write_session(mitibench.history, 1, "noted", {"alu": (1,)}), "a") as stream:
        stream.write(numbered('{{"event":"note","text":"note {}"}}\n', 60_000))
    shown = mitibench("show", 1, preexec_fn=cap).stdout
    assert shown.count("! note") == 1000 and "Further notes are left out" in shown


def test_a_journal_with_repeated_entries_is_damaged(capped, mitibench):
    capped(report(labels(4096), [row(entry(0))]), "import")
    with open(mitibench.history / "sessions/1.jsonl", "a") as stream:
        print(json.dumps({"event": "result", "entries": [{"configuration": 0, "value": 1}] * 20_000}), file=stream)
    assert "two entries" in mitibench("show", 1, preexec_fn=cap, status=1).stderr


def test_many_different_systems(capped):
    systems = [{"label": f"c{i}", "machine": {"components": {f"part {part}": f"model {i}" for part in range(12)}}} for i in range(4096)]
    assert "model 4095" in capped(report(systems, [row(entry(0), entry(1))]), "show", "--systems").stdout


def test_many_results_condensed(capped):
    rows = [row(entry(0), entry(1), description=f"Size: {index} - Mode: a") for index in range(20_000)]
    assert "Size: 19999" in capped(report(labels(2), rows), "show", "--condense-options").stdout


def test_long_labels_over_many_figures(capped):
    text = f"benchmark,{'a' * 4000},{'b' * 4000}\n" + "copy,1s,2s\n" * 25_000
    assert "25000 runs" in capped(text).stdout


@pytest.mark.parametrize("kind", ["html", "markdown", "pts-text"])
def test_the_most_configurations_are_exported(capped, kind):
    text = report(labels(4096), [row(*map(entry, range(4096)), title=f"t{index}") for index in range(3)])
    assert "c4095" in capped(text, "export", "--format", kind).stdout
