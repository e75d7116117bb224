"""Reading and writing large result files, as a whole process."""

import json
import random
import statistics
import subprocess
import time

from support.pts import composite, element, result
from support.terminal import Pty


def write_composite(path, results):
    """Ten systems, and entries as PTS 10 writes them: three samples, run times and compiler options."""
    rng = random.Random(1)
    labels = [f"configuration {i}" for i in range(10)]

    def entry(label):
        samples = [round(rng.uniform(90, 110), 2) for _ in range(3)]
        raw = ":".join(map(str, samples))
        compiler = {"compiler-type": "CC", "compiler": "gcc", "compiler-options": "-O2"}
        return label, f"{sum(samples) / 3:.2f}", raw, json.dumps({"compiler-options": compiler, "test-run-times": raw})

    systems = [element("System", Identifier=label, Hardware="Processor: Acme Z3", Software="OS: Debian 12") for label in labels]
    path.write_text(composite(*systems, *(result(f"Test {i}", *map(entry, labels)) for i in range(results))))
    return path


def export_seconds(mitibench, path):
    start = time.perf_counter()
    mitibench("export", path, "--format", "pts-text", stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def test_xml_to_text(mitibench, record, tmp_path):
    small, large = (write_composite(tmp_path / f"{count}.xml", count) for count in (1000, 10000))
    assert mitibench("export", small, "--format", "pts-text").stdout.count("|=") == 10000
    pairs = [(export_seconds(mitibench, small), export_seconds(mitibench, large)) for _ in range(9)]
    seconds, tenfold = map(statistics.median, zip(*pairs))
    record("10 x 1,000 results from XML to text, median of 9", seconds * 1e3, "ms", most=40)
    record("ten times the results take", tenfold / seconds, "x", most=12)
    # A child of Python would report Python's own peak, so mitibench measures itself.
    report = mitibench.json("run", "--rounds", 6, "--", mitibench.path, "export", small, "--format", "pts-text")
    peak = max(trial["peak_memory_kib"] for trial in report["results"][0]["entries"][0]["trials"])
    record("peak memory for 10 x 1,000 results", peak / 1024, "MiB", most=20)


def test_scrolling(mitibench, record, repaint, tmp_path):
    mitibench("import", write_composite(tmp_path / "large.xml", 10000))
    pty = Pty(mitibench)
    pty.expect(b"Quit")
    pty.send(b"4")
    pty.expect(b"Test ")
    for view in ("table", "costs", "bars"):
        times = [repaint(pty, key) for key in "jj\x06\x06Gkk\x02g"]
        record(f"key to repaint in 10 x 10,000 results, {view}, 3rd quartile", statistics.quantiles(times, n=4)[2], "ms", most=16)
        repaint(pty, "v")
