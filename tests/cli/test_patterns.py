"""A figure from a program's output is the whole of its last number, in a known direction, or a failure."""

import json

import pytest

from support.workload_files import first_figures, write_workload

OPS = r"([\d.]+) ops/s"


def entry(mitibench, pattern, output, *options, status=0):
    (mitibench.cwd / "output").write_text(output)
    report = mitibench.json("run", "--rounds", 1, "--pattern", pattern, *options, "--", "cat", "output", status=status)
    return report["results"][0]["entries"][0]


@pytest.mark.parametrize("pattern, output, value", [
    (OPS, "1.25e+06 ops/s", 1.25e6),
    (OPS, "rate 1.25E6 ops/s", 1.25e6),
    (OPS, "1,100,000 ops/s", 1.1e6),
    (OPS, "1,100.5 ops/s", 1100.5),
    (OPS, "12,5 ops/s", 12.5),
    (OPS, "1'100 ops/s", 1100),
    (r"(\d+) ops/s", "12.75 ops/s", 12.75),
    (r"rate: ([\d.]+)", "rate: 2.5e-3 ok", 0.0025),
    (r"rate: (\d+)", "rate: 25. Done", 25),
    (r"^GET,(\d+)", "GET,123,456", 123),
    (r"(\d+),\d+$", "123,456", 123),
    (r"run-(\d+)", "run-7", 7),
    (r"p99:(\d+)", "p99:17", 17),
])
def test_the_whole_number_is_taken(mitibench, pattern, output, value):
    assert entry(mitibench, pattern, output, "--higher-is-better")["value"] == value


@pytest.mark.parametrize("pattern, output", [
    (OPS, "did 1,100 ops/s today"),
    (OPS, "did 1.2.3 ops/s today"),
    (r"did .*(\d+) ops/s", "did 1234 ops/s today"),
    (r"([\d.]+)elapsed", "did 1:02.5elapsed today"),
])
def test_a_number_that_is_not_clear_fails_with_its_line(mitibench, pattern, output):
    assert f"'{output}'" in entry(mitibench, pattern, f"first\n{output}\nlast\n", "--higher-is-better", status=1)["error"]


def test_a_sign_belongs_to_the_number(mitibench):
    assert "was -5" in entry(mitibench, OPS, "gain: -5 ops/s", status=1)["error"]


def test_a_workload_file_takes_the_whole_number_too(mitibench):
    write_workload(mitibench, trial="echo 1.25e+06 ops/s", figures=[{"pattern": OPS, "unit": "ops/s", "direction": "higher"}])
    assert first_figures(mitibench, "mine") == {"mine": [1.25e6]}


@pytest.mark.parametrize("pattern, unit, options, cost", [
    (OPS, "ops/s", (), 25),
    (r"(\d+)\s*MB\/sec", "MB/sec", (), 25),
    (r"(\d+) requests per second", "requests per second", (), 25),
    (r"(?:[(]x[)] )?(\d+) IOPS", "IOPS", (), 25),
    (r"(\d+)", "x", ("--unit", "frames/s"), 25),
    (r"(\d+) (?<unit>\S+)", "ops/s", (), 25),
    (r"(\d+) ms", "ms", (), -20),
    (r"(\d+) ns/op", "ns/op", (), -20),
    (r"(\d+) (?<unit>\S+)", "ms", (), -20),
    (r"(\d+) ms", "ms", ("--higher-is-better",), 25),
    (r"(\d+) points", "points", ("--lower-is-better",), -20),
])
def test_the_unit_gives_the_direction(mitibench, pattern, unit, options, cost):
    report = mitibench.json("run", "--rounds", 1, "--vary", "n=1000,800", "--pattern", pattern, *options, "--", "echo", "{n}", unit)
    assert report["results"][0]["comparisons"][0]["cost_pct"] == pytest.approx(cost)


@pytest.mark.parametrize("options", [(r"score (\d+)",), (r"(\d+) points",), (r"(\d+)", "--unit", "MB")])
def test_an_unknown_direction_is_asked_for_before_the_run(mitibench, options):
    assert "--lower-is-better" in mitibench("run", "--pattern", *options, "--", "touch", "ran", status=2).stderr
    assert mitibench.json("history") == [] and not (mitibench.cwd / "ran").exists()


@pytest.mark.parametrize("values, cost", [("980 us,1.02 ms", 4.08), ("1.1 GB/s,880 MB/s", 25), ("2 ops/s,1 ms", None), ("3 points,4 points", None)])
def test_captured_units_are_one_scale_or_a_failure(mitibench, values, cost):
    report = mitibench.json("run", "--rounds", 1, "--vary", f"n={values}", "--pattern", r"([\d.]+) (?<unit>\S+)", "--", "echo", "{n}", status=0 if cost else 1)
    assert [found["cost_pct"] for found in report["results"][0]["comparisons"]] == pytest.approx([cost] if cost else [], abs=0.01)


@pytest.mark.parametrize("filler", ["yes filler | head -c {}", "head -c {} /dev/zero | tr '\\0' ' '"])
@pytest.mark.parametrize("before, after", [(700_000, 3_000_000), (3_000_000, 700_000), (1_572_850, 600_000)])
def test_the_last_match_is_found_in_long_output(mitibench, filler, before, after):
    script = f"echo 1 ms; {filler.format(before)}; echo; echo 123456789 ms; {filler.format(after)}"
    report = mitibench.json("run", "--rounds", 2, "--pattern", r"(\d+) ms", "--", "sh", "-c", script)
    assert report["results"][0]["entries"][0]["samples"] == [123456789] * 2


def test_a_rejected_line_is_found_in_long_output(mitibench):
    write_workload(mitibench, trial="yes | head -c 900000; echo broken; yes | head -c 3000000; echo =7",
                   reject=[{"pattern": "^broken", "cause": "it broke"}])
    assert "it broke" in json.dumps(mitibench.json("run", "mine", "--rounds", 1, status=1))


@pytest.mark.parametrize("writer", ["head -c 5000000 /dev/urandom", "seq 40000", "i=0; while [ $((i += 1)) -lt 9000 ]; do echo a line that is written alone; done"])
def test_output_that_nothing_searches_keeps_its_last_lines(mitibench, writer):
    script = f"{writer}; echo; seq 101 112; exit 3"
    output = mitibench.json("run", "--", "sh", "-c", script, status=1)["results"][0]["entries"][0]["output"]
    assert output.split() == [str(line) for line in range(101, 113)]


def test_a_check_of_the_start_is_not_tried_further_on(mitibench):
    write_workload(mitibench, trial="echo fine; yes | head -c 4000000; echo =7", reject=[{"pattern": r"\Ay", "cause": "it broke"}])
    assert first_figures(mitibench, "mine") == {"mine": [7]}
