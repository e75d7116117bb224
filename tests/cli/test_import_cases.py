"""Inputs in the shapes that people post give their right reading or a refusal, however they were saved."""

import csv
import io
import re
from pathlib import Path

import pytest

CASES = Path(__file__).parent.parent / "fixtures" / "cases"


def windows(text):
    return "\ufeff" + text.replace("\n", "\r\n")


def spreadsheet(text):
    """With semicolons, decimal commas and rows of one width."""
    rows = list(csv.reader(io.StringIO(text)))
    width = max(map(len, rows))
    saved = io.StringIO()
    for row in rows:
        cells = [cell.replace(".", ",") if re.fullmatch(r"[-+]?\d+\.\d+(e-\d+|%)?", cell) else cell for cell in row]
        csv.writer(saved, delimiter=";").writerow(cells + [""] * (width - len(row)))
    return "\ufeff" + saved.getvalue()


def saved_copies(folder, names):
    """Yields the files' paths once for each way to save them."""
    ways = [str, windows] + ([spreadsheet] if names[0].endswith(".csv") else [])
    for way in ways:
        for name in names:
            (folder / name).write_bytes(way((CASES / name).read_text(encoding="utf-8")).encode())
        yield [f"./{name}" for name in names]


def first_results(report):
    """By title, and by description."""
    return {result[key]: result for result in reversed(report["results"]) for key in ("description", "title")}


# The files, a part of the baseline's label, and the cost in percent of each result's first figure.
COSTS = [
    ("aligned-benchstat.txt", "old", {"Pipe": 50, "Stat": 22.2}),
    ("benchstat.csv", "off.txt", {"Pipe": 50, "Stat": 10}),
    ("pyperf-table.txt", "off", {"spawn": 20, "pipes": 10}),
    ("hyperfine-same-name.md", "make", {"Elapsed time": 50}),
    ("rate-direction.md", "Mitigations OFF", {"Latency": 25, "Throughput": 25}),
    ("redis-on.csv redis-off.csv", "redis-off", {"Test: SET": 25, "Test: GET": 25}),
    ("scaled-units.md", "off", {"net": 15.8}),
    ("unit-case.csv", "mitigations=off", {"Build site": 11.2, "Pack logs": 4.9}),
    ("units-row.csv", "KPTI off", {"Elapsed time": 11.2}),
    ("baseline-after-first.csv", "before", {"build": 20}),
    ("baseline-no-mitigations.txt", "No Mitigations", {"Build Test 1.0": 20}),
    ("baseline-without.txt", "Without", {"Elapsed time": 25}),
    ("mitigations-on.txt mitigations-off.txt", "mitigations-off.txt", {"Elapsed time": 20}),
]


@pytest.mark.parametrize("names, baseline, costs", COSTS, ids=[case[0] for case in COSTS])
def test_costs(mitibench, tmp_path, names, baseline, costs):
    for paths in saved_copies(tmp_path, names.split()):
        results = first_results(mitibench.json("compare", *paths))
        for title, cost in costs.items():
            [comparison] = results[title]["comparisons"]
            assert baseline in comparison["baseline"] and comparison["cost_pct"] == pytest.approx(cost, abs=0.05)


# The file, and each result's title, unit, direction and values.
FIGURES = [
    ("aligned-plain.txt", [("syscall", "", None, [0.1, 0.4]), ("pipe", "", None, [2, 2.5])]),
    ("scaled-units.md", [("disk", "", None, [1.2e6, 9e5]), ("net", "GB/s", "higher", [1.1, 0.95])]),
    ("unit-case.csv", [("Build site", "ms", "lower", [1256.375, 1397.125]), ("Pack logs", "ms", "lower", [84.875, 89])]),
    ("jmh.csv --results Benchmark,Mode", [("a.B.read, thrpt", "ops/s", "higher", [1200.5]), ("a.B.write, avgt", "us/op", "lower", [3.5])]),
]


@pytest.mark.parametrize("words, expected", FIGURES, ids=[case[0] for case in FIGURES])
def test_figures(mitibench, tmp_path, words, expected):
    name, *options = words.split()
    for paths in saved_copies(tmp_path, [name]):
        results = mitibench.json("show", *paths, *options)["results"]
        assert [(one["title"], one["unit"], one["direction"], [entry["value"] for entry in one["entries"]]) for one in results] == expected


@pytest.mark.parametrize("words, expected", [
    ("google-benchmark.csv", [250.5e-9, 310.5e-6]),
    ("perf-stat-comma.txt", [1.25, 2500100]),
    ("pgbench-r.txt --as pgbench/read-only", [2000]),
])
def test_one_configuration(mitibench, tmp_path, words, expected):
    name, *options = words.split()
    for paths in saved_copies(tmp_path, [name]):
        report = mitibench.json("show", *paths, *options)
        values = [one["entries"][0]["value"] * {"ns": 1e-9, "us": 1e-6}.get(one["unit"], 1) for one in report["results"]]
        assert len(report["configurations"]) == 1
        assert [value for value in expected if pytest.approx(value) not in values] == []


@pytest.mark.parametrize("name, remedy", [
    ("jmh.csv", "--results Mode"),
    ("pgbench-r.txt", "--as WORKLOAD"),
    ("hyperfine-console.txt", "--export-json"),
    ("fish-time.txt", "/usr/bin/time"),
])
def test_refusals(mitibench, tmp_path, name, remedy):
    for paths in saved_copies(tmp_path, [name]):
        assert remedy in " ".join(mitibench("import", *paths, status=1).stderr.split())
    assert mitibench.json("history") == []


def test_a_parameter_that_names_a_mitigation_is_a_toggle(mitibench, tmp_path):
    for paths in saved_copies(tmp_path, ["hyperfine-mitigations-parameter.json"]):
        report = mitibench.json("show", *paths)
        assert [one["toggles"]["mitigations"]["requested"] for one in report["configurations"]] == ["off", "auto"]
        assert not [warning for warning in report["warnings"] if "differs" in warning]


def test_a_looped_test_counts_once(mitibench, tmp_path):
    for paths in saved_copies(tmp_path, ["pts-looped-runs.xml"]):
        [overall] = mitibench.json("show", *paths)["overall"]
        assert (overall["cost_pct"], overall["results"]) == (pytest.approx(4.9, abs=0.05), 2)


def test_a_short_row_could_be_either_systems(mitibench, tmp_path):
    for paths in saved_copies(tmp_path, ["pts-short-row.csv"]):
        [warning] = [text for text in mitibench.json("show", *paths)["warnings"] if "could be any system's" in text]
        assert "Gamma" in warning


@pytest.mark.parametrize("name, facts, vulnerabilities", [
    ("lscpu-offline.txt", {"cpus": "4"}, {"mds": "Mitigation; Clear CPU buffers; SMT disabled", "meltdown": "Mitigation; PTI"}),
    ("lscpu-two-models.txt", {"cpu": "Cortex-A55 + Cortex-A76"}, None),
    ("lscpu.json", {"cpu": "Test CPU"}, {"meltdown": "Mitigation; PTI"}),
    ("sysfs-with-spaces.txt", {}, {"l1tf": "Mitigation: PTE Inversion; VMX: vulnerable", "meltdown": "Vulnerable",
                                   "spectre_v2": "Vulnerable, IBPB: disabled, STIBP: disabled"}),
])
def test_dumps(mitibench, tmp_path, name, facts, vulnerabilities):
    for paths in saved_copies(tmp_path, [name]):
        machine = mitibench.json("status", "--from", *paths)["machine"]
        assert {key: str(machine[key]) for key in facts} == facts
        assert vulnerabilities in (None, {key: item["text"] for key, item in machine["vulnerabilities"].items()})
