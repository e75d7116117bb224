"""Imports what the installed perf, Go, Google Benchmark and pyperf write."""

import json
import os
import re
import shutil
import subprocess

import pytest
from pytest import approx

from support import paths
from support.imports import samples

pytestmark = pytest.mark.workloads
PROGRAMS = paths.SOURCE / "tests/fixtures/tools/programs"


def run(folder, *words, **variables):
    if not shutil.which(words[0]):
        pytest.skip(f"{words[0]} is not installed")
    return subprocess.run(words, cwd=folder, env={**os.environ, **variables}, text=True, capture_output=True, check=False)


@pytest.mark.parametrize("locale", ["C", "de_DE", "fr_FR"])
def test_perf_stat(mitibench, tmp_path, locale):
    if run(tmp_path, "perf", "stat", "-e", "task-clock", "true").returncode:
        pytest.skip("perf may not count here")
    if locale != "C" and run(tmp_path, "localedef", "-i", locale, "-f", "UTF-8", f"./{locale}").returncode:
        pytest.skip(f"the source of the locale {locale} is not installed")
    for number, options in enumerate(([], ["-r", "2"], ["-r", "2", "--table"], ["-x,"], ["-x;", "-r", "2"], ["-j"])):
        for _ in range(2):
            run(tmp_path, "perf", "stat", "-e", "duration_time,page-faults", "--append", "-o", f"{number}.txt", *options,
                "sh", "-c", "dd if=/dev/zero of=/dev/null bs=1M count=1 2>&1; seq 50 | xargs -n1 true; sleep 0.1",
                LOCPATH=str(tmp_path), LC_ALL=locale)
        found = {title.partition(":")[0]: values for title, values in samples(mitibench.json("show", f"./{number}.txt")).items()}
        assert len(found["Elapsed time"]) == (4 if "--table" in options else 2)
        assert all(0.1 <= seconds < 90 for seconds in found["Elapsed time"])
        assert len(found["page-faults"]) == 2 and all(1000 < faults < 1e6 for faults in found["page-faults"])


def test_go(mitibench, tmp_path):
    shutil.copy(PROGRAMS / "calls_test.go", tmp_path)
    (tmp_path / "go.mod").write_text("module calls\ngo 1.16\n")
    text = run(tmp_path, "go", "test", "-vet=off", "-bench=.", "-benchtime=100x", "-count=3", GOPROXY="off",
               GOCACHE=str(tmp_path / "cache")).stdout
    read = [value for result in mitibench.json("show", "-", input=text)["results"] if result["unit"] == "ns/op"
            for value in result["entries"][0]["samples"]]
    assert len(read) == 6 and read == [float(number) for number in re.findall(r"(\S+) ns/op", text)]


def test_google_benchmark(mitibench, tmp_path):
    built = run(tmp_path, "c++", PROGRAMS / "calls.cc", "-o", "calls", "-lbenchmark", "-pthread")
    if "benchmark/benchmark.h: No such file" in built.stderr or "benchmark.h' file not found" in built.stderr:
        pytest.skip("Google Benchmark is not installed")
    assert built.returncode == 0, built.stderr
    for form in ("console", "csv"):
        text = run(tmp_path, str(tmp_path / "calls"), "--benchmark_min_time=0.005", "--benchmark_repetitions=3",
                   f"--benchmark_format={form}", "--benchmark_out=out.json").stdout
        rows = json.loads((tmp_path / "out.json").read_text())["benchmarks"]
        expected = [row["real_time"] for row in rows if row["name"] == "BM_sleep/real_time"]
        assert samples(mitibench.json("show", "./out.json"))["BM_sleep/real_time"] == expected
        assert samples(mitibench.json("show", "-", input=text))["BM_sleep/real_time"] == approx(expected, rel=0.01)


def test_pyperf(mitibench, tmp_path):
    text = run(tmp_path, "pyperf", "timeit", "-p2", "-n3", "-l100", "--name=sum", "-o", "out.json", "sum(range(99))").stdout
    (entry,) = mitibench.json("show", "./out.json")["results"][0]["entries"]
    assert len(entry["samples"]) == 6
    assert samples(mitibench.json("show", "-", input=text)) == {"sum": [approx(entry["value"], rel=0.01)]}
