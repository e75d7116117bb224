"""The output of perf stat, Go, benchstat, Google Benchmark, pyperf and redis-benchmark.

The real programs wrote the files in fixtures/tools, two of them from the sources in its `programs`.
"""

import json

import pytest
from pytest import approx

from support import paths
from support.imports import costs, samples

TOOLS = paths.SOURCE / "tests/fixtures/tools"
SEEDS = paths.SOURCE / "tests/fuzz/seeds/tools"


def shown(mitibench, text):
    return mitibench.json("show", "-", input=text)


def perf_run(seconds, command="make", counts=""):
    return f" Performance counter stats for '{command}':\n\n{counts}\n  {seconds} seconds time elapsed\n\n"


@pytest.mark.parametrize("name, expected", [
    ("perf.txt", {"Elapsed time": [0.005012036], "task-clock": [1.05], "page-faults": [49], "User time": [0.00162],
                  "System time": [0]}),
    ("perf-repeated.txt", {"Elapsed time": [0.000878], "task-clock": [0.93], "page-faults": [50]}),
    ("perf-table.txt", {"Elapsed time": [0.001598, 0.003736, 0.001066], "task-clock": [0.81], "page-faults": [48]}),
    ("perf.csv", {"Elapsed time": [0.005785282, 0.001703108], "task-clock": [1.04, 1.22], "page-faults": [50, 50]}),
    ("perf.jsonl", {"task-clock": [0.987743, 1.186161], "page-faults": [50, 51]}),
])
def test_perf_stat_with_either_decimal_mark(mitibench, name, expected):
    text = (TOOLS / name).read_text()
    for variant in (text, "\ufeff" + text.replace(".", ",").replace("\n", "\r\n")):
        report = shown(mitibench, variant)
        assert samples(report) == {title: approx(values) for title, values in expected.items()}
        assert list(samples(report)) == list(expected)
        assert "that perf did not count" in " ".join(report["warnings"])
        assert "scaled up" not in " ".join(report["warnings"])


def test_perfs_lines_as_a_spreadsheet_saves_them(mitibench):
    text = '1.5E+09, , "cycles", 1.04E+06, 1.0E+02, 0.18\r7,,software/config=2,period=1/,5,100,0.5,/sec\r'
    assert samples(shown(mitibench, text)) == {"cycles": [1.5e9], "software/config=2,period=1/": [7]}


def test_perfs_grouped_digits_in_any_locale(mitibench):
    spellings = ["130,500", "130.500", "130\u202f500", "130\u00a0500", "130\u2019500", "1,30,500", "130500"]
    text = "".join(perf_run("1,250", counts=f"  {count}  cycles:u  # 1.0 GHz  (50.01%)\n") for count in spellings)
    report = shown(mitibench, text)
    assert samples(report) == {"Elapsed time": [1.25] * 7, "cycles:u": [130500] * 7}
    assert "scaled up 7 counts" in " ".join(report["warnings"])


def test_perfs_task_clock_is_in_milliseconds_in_every_release(mitibench):
    lines = ["1.708,76 msec task-clock", "1708.760000 task-clock (msec)", "1708.760000 task-clock", "1,708,760,000 task-clock"]
    report = shown(mitibench, "".join(perf_run("2.0", counts=line + "\n") for line in lines))
    assert samples(report)["task-clock"] == approx([1708.76] * 4)


@pytest.mark.parametrize("first, second", [("pti=off", "pti=on"), ("# desk", "# laptop"), ("Linux 5.4", "Linux 6.1"),
                                           ("$ echo on > /sys/devices/system/cpu/smt/control", "$ echo 0 > /sys/x/smt")])
def test_runs_under_different_headings_stay_apart(mitibench, first, second):
    text = "".join(f"{heading}\n" + "".join(f"Run {i}:\nResults:\n" + perf_run(seconds) for i in (1, 2))
                   for heading, seconds in ((first, "1.0"), (second, "1.5")))
    (elapsed,) = shown(mitibench, text)["results"]
    assert [entry["samples"] for entry in elapsed["entries"]] == [[1, 1], [1.5, 1.5]]


def test_perfs_commands_are_configurations_or_else_results(mitibench):
    both = perf_run("1.0", "a") + perf_run("2.0", "b")
    assert [item["label"] for item in shown(mitibench, both)["configurations"]] == ["a", "b"]
    report = shown(mitibench, f"pti=off\n{both}pti=on\n" + perf_run("1.5", "a") + perf_run("2.2", "b"))
    assert costs(report) == approx({"Elapsed time, a": 50, "Elapsed time, b": 10})


@pytest.mark.parametrize("text, cause", [
    (perf_run("1.0", counts="CPU0   602   cs\n"), "line 3: these counts are not totals"),
    ("     0.058608903,2,,cs,1385030,100.00,,\n", "line 1: these counts are not totals"),
    ("S0,2,602,,cs,1385030,100.00,,\n", "line 1: these counts are not totals"),
    ("#   time   counts unit events\n 1.000000001   2   cs\n", "line 1: these counts are not totals"),
    ('{"cpu" : "0", "counter-value" : "2.0", "event" : "cs"}\n', "line 1: these counts are not totals"),
    ("5,,cs,1,100.00,,\n5,,cycles,1,n/a,,\n", "line 2: this is not a count"),
    (",,,,\n,x,,x,\n,sec/op,CI,sec/op,CI\nA,1,1%,2,1%\n", "line 3: the row above does not give each column"),
    ("".join(f"k{key}: 1\nk{key}: 2\n" for key in range(17)) + "BenchmarkA 1 5 ns/op\n", "more than 16 kinds"),
    ("./a: Segmentation fault\n" + perf_run("1.0"), "line 1: the command failed"),
    ("BenchmarkA-2  10  5 ns/op  7\n", "line 1: '7' is not a figure with its unit"),
    ('{"version": "2.0", "benchmarks": [{"runs": []}]}', "version 1 of pyperf's JSON"),
    ('{"context": {}, "benchmarks": [{"name": "a", "real_time": "x"}]}', "the figure of a is not a number"),
])
def test_what_cannot_be_read_rightly_is_refused(mitibench, text, cause):
    assert cause in mitibench("import", "-", input=text, status=1).stderr


def test_go_gives_every_measure_and_keeps_a_failure(mitibench):
    report = mitibench.json("show", TOOLS / "go.txt")
    found = {(result["title"], result["unit"]): result["entries"][0] for result in report["results"]}
    assert found["Call", "ns/op"]["samples"] == [179.9, 179.0]
    assert found["Call", "MB/s"]["samples"] == [44.48, 44.7]
    assert found["Noisy/size=1", "ns/op"]["samples"] == [389.8, 471.9]  # its own output splits its lines
    assert "failed" in found["Broken", "ns/op"]["error"]
    assert mitibench.json("show", TOOLS / "go.jsonl")["results"][0]["entries"][0]["samples"] == [189.3, 178.5]


def test_go_compares_across_counts_of_processors_and_by_file_name(mitibench, tmp_path):
    (tmp_path / "on.txt").write_text("BenchmarkPipe-4  10  300 ns/op\n")
    (tmp_path / "off.txt").write_text("BenchmarkPipe-8  10  200 ns/op\n")
    report = mitibench.json("compare", "on.txt", "off.txt")
    assert costs(report) == approx({"Pipe": 50})
    assert "GOMAXPROCS" in " ".join(report["warnings"])


def test_go_averages_no_packages_processors_or_settings(mitibench):
    lines = "pkg: a\nBenchmarkX 1 {0} ns/op\nBenchmarkX-2 1 {0} ns/op\npkg: b\nBenchmarkX 1 {0} ns/op\n"
    report = shown(mitibench, "pti: off\n" + lines.format(2) + "pti: on\n" + lines.format(3))
    assert [item["label"] for item in report["configurations"]] == ["pti=off", "pti=on"]
    assert costs(report) == approx({"X, a": 50, "X-2, a": 50, "X, b": 50})


BENCHSTAT = """\
        │   off.txt   │              on.txt               │
        │   sec/op    │   sec/op     vs base              │
Pipe-8    2.000µ ± 1%   3.000µ ± 2%  +50.00% (p=0.000 n=10)
Stat-8    900.0n ± ∞ ¹  1.100µ ± 1%  +22.22% (p=0.000 n=10)
Only-8                  5.000m ± 1%
geomean   1.342µ        1.817µ       +35.40%
"""


def test_benchstat_in_its_three_forms(mitibench):
    assert costs(mitibench.json("show", SEEDS / "aligned-benchstat.txt")) == approx({"Pipe": 50, "Stat": 200 / 9})
    text = (SEEDS / "benchstat.csv").read_text()
    for variant in (text, text.replace(",", ";")):
        assert costs(shown(mitibench, variant)) == approx({"Pipe": 50, "Stat": 10})
    report = shown(mitibench, BENCHSTAT)
    assert costs(report) == approx({"Pipe": 50, "Stat": 200 / 9})
    assert [entry["value"] for entry in report["results"][2]["entries"] if entry["configuration"] == "on.txt"] == [5e6]


@pytest.mark.parametrize("name, call, sleep", [("google.txt", [2599, 199], [425, 1348]),
                                               ("google.csv", [1296.68, 1697.41], [607.512, 572.848]),
                                               ("google.json", [1164.410226, 1430.292476], None)])
def test_google_benchmarks_repetitions_are_samples(mitibench, name, call, sleep):
    report = mitibench.json("show", TOOLS / name)
    times = {result["title"]: result for result in report["results"] if not result["description"]}
    assert {title: result["unit"] for title, result in times.items()} == {
        "BM_call/8": "ns", "BM_call/64": "ns", "BM_sleep/real_time": "us", "BM_broken": "ns"}
    assert samples(report)["BM_call/8"] == approx(call)
    assert not sleep or samples(report)["BM_sleep/real_time"] == sleep
    assert times["BM_broken"]["entries"][0]["error"] == "no device"


def test_google_benchmarks_mean_stands_in_for_repetitions_that_were_left_out(mitibench):
    rows = [("BM_a_mean", 5, 3), ("BM_a_median", 4, 3), ("BM_a_stddev", 1, 3), ("BM_running_mean", 7, 1000)]
    text = "Benchmark  Time  CPU  Iterations\n" + "".join(f"{name}  {ns} ns  1 ns  {n}\n" for name, ns, n in rows)
    found = samples(shown(mitibench, text))
    assert (found["BM_a"], found["BM_running_mean"], len(found)) == ([5], [7], 4)


def test_google_benchmarks_json_may_hold_nan(mitibench):
    text = json.dumps({"context": {}, "benchmarks": [{"name": "a", "real_time": 2, "time_unit": "ms", "x": float("nan")}]})
    assert samples(shown(mitibench, text)) == {"a": [2]}


def test_pyperf_gives_its_values_without_warm_ups(mitibench):
    report = mitibench.json("show", TOOLS / "pyperf.json")
    assert samples(report)["sort"] == approx([652.68e-9, 661.49e-9, 640.26e-9, 634.95e-9], rel=1e-6)
    printed = samples(mitibench.json("show", TOOLS / "pyperf.txt"))
    assert printed == {result["title"]: [approx(result["entries"][0]["value"], rel=1e-3)] for result in report["results"]}
    for name in ("pyperf-table.txt", "pyperf-compared.txt"):
        assert costs(mitibench.json("show", TOOLS / name)) == approx({"sort": 100 * (1290 / 647 - 1), "sum": 100})


@pytest.mark.parametrize("name", ["pyperf.json", "google.json"])
def test_an_export_leaves_out_the_host(mitibench, name):
    assert "test-host" in mitibench("export", TOOLS / name, "--format", "json", "--identify").stdout
    assert "test-host" not in mitibench("export", TOOLS / name, "--format", "json").stdout


def test_redis_benchmarks_tests_are_results(mitibench, tmp_path):
    text = (SEEDS / "redis-on.csv").read_text()
    (tmp_path / "off.csv").write_text(text.replace("80000.00", "100000.00").replace("88000.00", "110000.00"))
    found = costs(mitibench.json("compare", SEEDS / "redis-on.csv", "off.csv"))
    assert (found["Redis, Test: SET"], found["Redis, Test: GET"]) == approx((25, 25))
