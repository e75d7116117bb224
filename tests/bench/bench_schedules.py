"""Slices find small costs in long jobs, agree with serial rounds, and raise no more false alarms.

The whole file takes about two hours. MITIBENCH_BENCH_SHARE=0.1 makes a tenth of the runs, and shortens the long ones."""

import math
import os
import random
import shutil
import subprocess
import time

import pytest

SHARE = float(os.environ.get("MITIBENCH_BENCH_SHARE", 1))


def comparison(mitibench, *args):
    result = mitibench.json("run", *args, timeout=600)["results"][0]
    return {**result["comparisons"][0], "schedule": result["entries"][0]["trials"][0]["schedule"]}


def steps_for(program, seconds):
    steps, before = 200_000_000, os.times().children_user
    subprocess.run([program, str(steps)], check=True)
    return round(steps * seconds / (os.times().children_user - before))


def test_two_percent_in_a_job_of_a_second(mitibench, record, planted, machine):
    program, count = planted[0], math.ceil(10 * SHARE)
    steps = steps_for(program, 1)
    found, longest = [], 0.0
    for _ in range(count):
        start = time.perf_counter()
        one = comparison(mitibench, "--budget", "30s", "--vary", f"steps={steps},{round(steps * 1.02)}", "--", program, "{steps}")
        longest = max(longest, time.perf_counter() - start)
        if one["verdict"] == "costs" and 1 <= one["cost_pct"] <= 3:
            found.append(one["cost_pct"])
    record(f"{machine}: a planted 2% in 1 s is confirmed as 1 to 3%, of {count} runs", len(found), "", least=0.9 * count)
    record(f"{machine}: the longest of those runs", longest, "s", most=30)


def xz_job(folder, percent):
    chance = random.Random(1)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(20_000)]
    (folder / f"in{percent}").write_text(" ".join(chance.choices(words, k=1500 * percent)))
    return ("xz", "-6", "-T1", "-c", "in{n}")


def sqlite_job(folder, percent):
    (folder / f"in{percent}").write_text(
        "create table t(a, b); create index i on t(b);"
        f"with recursive c(x) as (select 1 union all select x + 1 from c where x < {3000 * percent})"
        "insert into t select x, (x * 2654435761) % 1000003 from c; select count(distinct b) from t;"
    )
    return ("sqlite3", ":memory:", ".read in{n}")


def compile_job(folder, percent):
    function = "int f{0}(int *a, int n) {{ int s = {0}; for (int i = 0; i < n; i++) for (int j = i; j < n; j++) s += a[i] > a[j] ? a[j] * {0} : s / (i + 1); return s; }}\n"
    (folder / f"in{percent}.c").write_text("".join(function.format(number) for number in range(2 * percent // 5)))
    return ("gcc", "-O2", "-c", "-o", "{scratch}/out.o", "in{n}.c")


@pytest.mark.parametrize("job", [xz_job, sqlite_job, compile_job])
def test_slices_agree_with_serial_rounds(mitibench, record, machine, job):
    words = [job(mitibench.cwd, percent) for percent in (100, 105)][0]
    if not shutil.which(words[0]):
        pytest.skip(f"{words[0]} is not installed")

    def measure(schedule, rounds):
        one = comparison(mitibench, "--schedule", schedule, "--rounds", rounds, "--vary", "n=100,105", "--", *words)
        for key in ("cost_pct", "low_pct", "high_pct"):
            record(f"{machine}: {words[0]}, {rounds} {schedule} rounds, {key}", one[key], "%")
        return one

    rounds = max(round(40 * SHARE), 16)
    # The sliced run spends one round on its audit.
    sliced, serial = measure("sliced", rounds - 1), measure("serial", rounds)
    long = measure("serial", round(200 * SHARE)) if SHARE >= 1 else serial
    overlap = min(sliced["high_pct"], long["high_pct"]) - max(sliced["low_pct"], long["low_pct"])
    record(f"{machine}: {words[0]}, overlap of the intervals", overlap, "pts", least=0)
    widths = [one["high_pct"] - one["low_pct"] for one in (sliced, serial)]
    record(f"{machine}: {words[0]}, sliced width over serial width", widths[0] / widths[1], "", most=1 / 3)


def test_identical_arms_in_slices(mitibench, record, planted, machine):
    program, count = planted[0], math.ceil(200 * SHARE)
    steps = steps_for(program, 0.1)
    words = ("--schedule", "sliced", "--budget", "8s", "--vary", "n=1,2", "--", program, steps, "{n}")
    verdicts = [comparison(mitibench, *words)["verdict"] for _ in range(count)]
    alarms = sum(verdict in ("costs", "saves") for verdict in verdicts)
    record(f"{machine}: identical arms in slices are called different, of {count} runs", alarms, "", most=math.ceil(15 * SHARE))
