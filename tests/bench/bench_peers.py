"""Side by side with hyperfine, and with the least that running a program can cost."""

import json
import math
import shutil
import statistics
import subprocess
import time

import pytest

from support import paths

pytestmark = pytest.mark.skipif(not shutil.which("hyperfine"), reason="hyperfine is not installed")


def seconds(mitibench, *words):
    start = time.perf_counter()
    subprocess.run(list(map(str, words)), env=mitibench.env, cwd=mitibench.cwd, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def test_overhead(mitibench, record, toggle):
    # Installing a seccomp filter takes longer than /bin/true, and is the toggle's cost, not the harness's.
    sides = ["--vary", "ssbd"] if toggle == "ssbd" else ["--vary", "none", "--set", "seccomp=off"]
    turns = [(seconds(mitibench, paths.BUILD / "tests" / "bench" / "floor", 2000, "/bin/true"),
              seconds(mitibench, mitibench.path, "run", *sides, "--rounds", 1000, "--", "/bin/true"),
              seconds(mitibench, "hyperfine", "-N", "--runs", 2000, "/bin/true")) for _ in range(11)]
    peer = statistics.median(theirs / floor for floor, _, theirs in turns)
    record("2,000 trials of /bin/true: the floor, median of 11", statistics.median(turn[0] for turn in turns), "s")
    record("hyperfine -N", peer, "x")
    record("mitibench", statistics.median(ours / floor for floor, ours, _ in turns), "x", most=min(1.10, peer))


@pytest.mark.parametrize("command", ["head -c 200000000 /dev/zero", "dd if=/dev/zero bs=128k count=1526 status=none", "seq 23456789"])
def test_unneeded_output(mitibench, record, command):
    def ours():
        return mitibench.json("run", "--rounds", 3, "--", *command.split())["results"][0]["entries"][0]["value"]

    def theirs():
        seconds(mitibench, "hyperfine", "-N", "--output=pipe", "--warmup", 1, "--runs", 3, "--export-json", "peer.json", command)
        return json.loads((mitibench.cwd / "peer.json").read_text())["results"][0]["median"]

    ratio = statistics.median(ours() / theirs() for _ in range(7))
    record(f"200 MB from {command.split()[0]}, against hyperfine --output=pipe, median of 7", ratio, "x", most=1.05)


def test_time_to_the_verdict(mitibench, record, planted, toggle, machine):
    program, steps = planted
    verdicts, ours, theirs = [], [], []
    for _ in range(9):
        ours.append(seconds(mitibench, mitibench.path, "run", "--vary", toggle, "--", program, steps, toggle))
        verdicts.append(mitibench.json("show", "last")["overall"][0])
        theirs.append(seconds(mitibench, "hyperfine", f"{program} {steps}", f"{program} {steps * 21 // 20}"))
    cost = statistics.median(verdict["cost_pct"] for verdict in verdicts)
    record(f"{machine}: 5% planted in 12 ms under {toggle}, median of 9", cost, "%", least=3.5, most=6.5)
    record("confirmed, of 9", sum(verdict["verdict"] == "costs" for verdict in verdicts), "", least=9)
    record("time to the verdict", statistics.median(ours), "s", most=3)
    record("hyperfine's defaults", statistics.median(theirs), "s")
    record("times sooner", statistics.median(theirs) / statistics.median(ours), "x", least=8 if machine == "idle" else 3)


def hyperfine_sees_a_difference(mitibench, command):
    """Welch at 95%; with this many runs, t is normal."""
    seconds(mitibench, "hyperfine", "-N", "--runs", 120, "--export-json", "peer.json", command, command)
    a, b = (result["times"] for result in json.loads((mitibench.cwd / "peer.json").read_text())["results"])
    return abs(statistics.mean(a) - statistics.mean(b)) > 1.96 * math.sqrt(statistics.variance(a) / len(a) + statistics.variance(b) / len(b))


def test_false_alarms(mitibench, record, planted, machine):
    program, steps = planted[0], planted[1] // 8
    reports = (mitibench.json("run", "--schedule", "serial", "--vary", "none", "--budget", "0.5s", "--", program, steps) for _ in range(200))
    ours = sum(report["overall"][0]["verdict"] in ("costs", "saves") for report in reports)
    theirs = sum(hyperfine_sees_a_difference(mitibench, f"{program} {steps}") for _ in range(20))
    record(f"{machine}: identical 2 ms commands called different, of 200", ours, "", most=15)
    record("hyperfine with Welch, of 20", theirs, "")
