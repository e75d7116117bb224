"""`--as WORKLOAD`: a program's saved output, read with the workload's patterns."""

import json
import re

import pytest
from pytest import approx

from support import paths
from support.imports import costs, samples
from support.workload_files import own_folder

SEEDS = paths.SOURCE / "tests/fuzz/seeds/saved-output"
NETPERF = "MIGRATED TCP REQUEST/RESPONSE TEST from 0.0.0.0\n16384  131072 1        1       10.00    25000.50\n"


def read_as(mitibench, workload, text):
    return mitibench.json("show", "--as", workload, "-", input=text)


def pgbench(tps, clients=8):
    return (f"transaction type: <builtin: select only>\nscaling factor: 2\nnumber of clients: {clients}\n"
            f"tps = {tps} (without initial connection time)\n")


@pytest.mark.parametrize("name, file, workload, value", [
    ("apache", "apache-ab-root.stdout", "apache", 2226.8),
    ("cryptsetup", "cryptsetup-whirlpool.stdout", "cryptsetup/whirlpool", 521161),
    ("darktable/boat", "darktable-root.stdout", "darktable/boat", 0.745),
    ("ebizzy", "ebizzy-like-mmap.stdout", "ebizzy", 2488),
    ("fio", "fio-randread-root.stdout", "fio", 190652 / 1024),
    ("fs-mark", "fsmark-root.stdout", "fs-mark", 149.5),
    ("go", "go1-bench.stdout", "go", 64125),
    ("graphicsmagick", "gm-resize-root.stderr", "graphicsmagick/resize", 204.3),
    ("hackbench", "hackbench-thread.stdout", "hackbench/thread-2", 2.06),
    ("netperf/udp-stream", "iperf3-udp.stdout", "netperf/udp-stream", 4342),
    ("pgbench", "pgbench-rw.stdout", "pgbench/read-write", 830.912548),
    ("pgbench", "pgbench-single.stdout", "pgbench/single-read-write", 646.901664),
    ("redis/get", "redis-root.stdout", "redis/get", 210084.03),
    ("stress-ng", "stressng-msg.stderr", "stress-ng/msg", 393876.55),
])
def test_real_output(mitibench, shared, name, file, workload, value):
    result = mitibench.json("show", "--as", name, shared / "workloads/outputs" / file)["results"][0]
    assert (result["workload"], result["entries"][0]["samples"]) == (workload, [approx(value)])
    assert result["title"].startswith("[stand-in]") == file.startswith("iperf3")


def test_an_import_is_stored_once_for_each_reading(mitibench):
    ids = [mitibench.json("import", "--as", name, SEEDS / "pgbench-r.txt")[0]["id"]
           for name in ("pgbench/read-write", "pgbench/read-write", "pgbench")]
    assert ids == [1, 1, 2]
    report = mitibench.json("show", 2)
    assert list(samples(report).values()) == [[2000]]
    assert "does not say which variant" in " ".join(report["warnings"])


def test_runs_are_samples_and_headings_are_configurations(mitibench):
    report = read_as(mitibench, "pgbench", "pti=on\n" + pgbench(80) * 2 + "pti=off\n" + pgbench(100) * 2)
    assert [entry["samples"] for entry in report["results"][0]["entries"]] == [[80, 80], [100, 100]]
    assert list(costs(report).values()) == approx([25])


def test_each_test_keeps_its_own_further_figures(mitibench):
    text = (SEEDS / "redis-on.csv").read_text().replace('"0.480"', '"0.490"')
    assert samples(read_as(mitibench, "REDIS", text)) == {
        "Redis, Test: SET": [80000], "p99 latency, Redis - Test: SET": [0.5],
        "Redis, Test: GET": [88000], "p99 latency, Redis - Test: GET": [0.49]}


def test_the_program_is_read_whether_or_not_it_is_installed(mitibench):
    (result,) = read_as(mitibench, "netperf", NETPERF)["results"]
    assert (result["title"], result["workload"], result["entries"][0]["value"]) == ("Netperf", "netperf/tcp-rr", 25000.5)


def test_a_timed_workload_takes_its_figures_from_time(mitibench):
    report = read_as(mitibench, "build-linux", "  CC  mm/slub.o\nreal\t1m2.5s\nuser\t1m50.0s\nsys\t0m9.0s\n")
    assert list(samples(report).values()) == [[62.5], [110], [9]]
    assert {result["workload"] for result in report["results"]} == {"build-linux"}


def test_a_users_own_workload_takes_the_last_match_in_its_unit(mitibench):
    figure = {"pattern": r"took (\S+) (?<unit>\w+)"}
    (own_folder(mitibench) / "mine.json").write_text(json.dumps({"format": 1, "trial": "true", "figures": [figure]}))
    (result,) = read_as(mitibench, "mine", "took 9 s\ntook 250 ms\n")["results"]
    assert (result["entries"][0]["samples"], result["unit"], result["direction"]) == ([0.25], "seconds", "lower")


@pytest.mark.parametrize("workload, text, status, cause", [
    ("flac", "in.wav: wrote 10 bytes\n", 1, "the time that it takes, which this output does not hold"),
    ("pgbench", pgbench(5) + "number of failed transactions: 3\n", 1, "line 5: .*some of its transactions failed"),
    ("pgbench", pgbench(5) + pgbench(9, clients=64), 1, "line 8: this run .* is not like an earlier one"),
    ("pgbench/read-write", pgbench(5), 1, "another test than pgbench/read-write: select only"),
    ("netperf", NETPERF.partition("\n")[2], 1, "does not say whether it is from .*tcp-rr"),
    ("hackbench", "nothing\n", 1, "no match for the pattern"),
    ("hackbench", "Time: 1\nTime: soon\n", 1, "line 2: "),
    ("alu", "1\n", 2, "alu has none"),
    ("no-such", "1\n", 2, "there is no workload 'no-such'"),
])
def test_refusals_name_the_cause(mitibench, workload, text, status, cause):
    assert re.search(cause, mitibench("import", "--as", workload, "-", input=text, status=status).stderr)


def test_the_variants_that_output_can_name_are_in_the_catalog():
    source = (paths.SOURCE / "src/format/tools/saved_runs.c").read_text()
    listed = set(re.findall(r'\{"([\w-]+/[\w-]+)",', source))
    shipped = {f"{family}/{variant}" for family in {name.partition("/")[0] for name in listed}
               for variant in json.loads((paths.SOURCE / f"src/workload/catalog/{family}.json").read_text())["variants"]}
    assert listed == shipped - {"go/build"}  # which is timed
