"""hyperfine's exports."""

import csv
import json
import shutil
import subprocess

import pytest


def test_the_corpus_is_read_rightly(mitibench, shared):
    with open(shared / "corpus/expected.tsv", encoding="utf-8") as stream:
        rows = [row for row in csv.DictReader(stream, delimiter="\t") if row["file"].startswith("hyperfine/")]
    reports = {name: mitibench.json("show", shared / "corpus" / name) for name in {row["file"] for row in rows}}
    assert rows
    for row in rows:
        report = reports[row["file"]]
        elapsed = report["results"][0]
        (entry,) = [entry for entry in elapsed["entries"] if entry["configuration"] == row["title"]]
        (configuration,) = [item for item in report["configurations"] if item["label"] == row["title"]]
        assert (elapsed["unit"], elapsed["direction"]) == (row["unit"], row["direction"])
        assert (entry["value"], len(entry["samples"])) == (float(row["value"]), int(row["n_samples"]))
        assert "".join(f"{key}={value}" for key, value in configuration["parameters"].items()) == row["description"]


def test_the_failed_run_of_the_corpus_is_kept_and_not_compared(mitibench, shared):
    elapsed = mitibench.json("show", shared / "corpus/hyperfine/schema-2-failed-run.json")["results"][0]
    failed = elapsed["entries"][1]
    assert (failed["configuration"], failed["value"], failed["samples"]) == ("false", None, [0.0012])
    assert "exit status 1" in failed["error"] and elapsed["comparisons"] == []


def test_namesakes_stay_apart_and_a_signal_is_a_failure(mitibench):
    commands = [{"command": "a", "mean": 2, "user": 1, "times": [1, 1, 4], "exit_codes": [0, 0, code]} for code in (0, None)]
    elapsed, user = mitibench.json("show", "-", input=json.dumps({"results": commands}))["results"]
    assert [(entry["configuration"], entry["value"]) for entry in elapsed["entries"]] == [("a", 2), ("a (2)", None)]
    assert "1 of 3 runs failed: ended by a signal" in elapsed["entries"][1]["error"]
    assert (user["title"], user["entries"][0]["value"]) == ("User time", 1)


def test_a_broken_command_gets_its_line(mitibench):
    text = '{"results": [\n{"command": "a", "mean": 1},\n{"command": "b", "times": ["x"]}]}'
    assert "line 3: command 2: a run's time" in mitibench("import", "-", input=text, status=1).stderr
    assert mitibench.json("history") == []


@pytest.mark.skipif(not shutil.which("hyperfine"), reason="hyperfine is not installed")
def test_the_three_exports_of_one_run_agree(mitibench, tmp_path):
    exports = [f"--export-{kind}={tmp_path / kind}" for kind in ("json", "csv", "markdown")]
    subprocess.run(["hyperfine", "-r2", "-L", "n", "1,2", "sleep 0.01{n}", *exports], check=True, capture_output=True)
    means = [command["mean"] for command in json.loads((tmp_path / "json").read_text())["results"]]
    for kind in ("json", "csv", "markdown"):
        elapsed = mitibench.json("show", tmp_path / kind)["results"][0]
        assert (elapsed["title"], elapsed["unit"]) == ("Elapsed time", "seconds")
        assert [entry["configuration"] for entry in elapsed["entries"]] == ["sleep 0.011", "sleep 0.012"]
        assert [entry["value"] for entry in elapsed["entries"]] == pytest.approx(means, abs=1e-3)
