"""The examples of docs/commands.md, as they stand there, with the real programs."""

import os
import re
import shutil
import subprocess

import pytest

from support import paths
from support.runs import need_toggles
from support.users import mitibench_as

PAGE = (paths.SOURCE / "docs" / "commands.md").read_text(encoding="utf-8")
FILES = {
    "Makefile": "all: a.o\nclean:\n\trm -f a.o\n",
    "a.c": "int a;\n",
    "load.sql": "create table t(n); insert into t values (1);\n",  # fails on a database that is not fresh
    "f": "".join(f"{n * n}\n" for n in range(40000)),
}


def run_example(mitibench, word, rounds, *programs):
    for program in programs:
        if not shutil.which(program, path=os.environ["PATH"] + ":/usr/sbin"):
            pytest.skip(f"{program} is not installed")
    [example] = [block for block in re.findall(r"```sh\n(.*?)```", PAGE, re.S) if word in block]
    if "seccomp" in example:
        need_toggles(mitibench, "seccomp")
    for name, text in FILES.items():
        (mitibench.cwd / name).write_text(text)
    printer = 'mitibench() { printf "%s\\0" "$@"; }\n'
    words = subprocess.run(["sh", "-c", printer + example], capture_output=True, text=True, check=True).stdout.split("\0")[:-1]
    results = mitibench.json(*words, "--rounds", rounds)["results"]
    assert all(entry["value"] > 0 for result in results for entry in result["entries"])
    assert all(result["comparisons"][0]["cost_pct"] is not None for result in results)
    return results


def test_make(mitibench):
    run_example(mitibench, "make", 1, "make", "cc")


def test_sqlite(mitibench):
    run_example(mitibench, "sqlite3", 2, "sqlite3")


@pytest.mark.parametrize("word, programs, unit", [("redis", ("redis-server", "redis-benchmark"), "ms"), ("nginx", ("nginx", "wrk"), "seconds")])
@pytest.mark.long
def test_a_server(word, programs, unit):
    with mitibench_as("ordinary") as mitibench:
        rate, p99 = run_example(mitibench, word, 1, *programs)
    assert (rate["unit"], rate["direction"], rate["toggle_on"]) == ("req/s", "higher", "server")
    assert (p99["title"], p99["unit"], p99["direction"], p99["secondary"]) == ("p99", unit, "lower", True)


def test_two_commands(mitibench):
    [result] = run_example(mitibench, "gzip", 8, "gzip")
    [comparison] = result["comparisons"]
    assert comparison["low_pct"] <= comparison["cost_pct"] <= comparison["high_pct"]


def test_the_table_has_every_option_of_hyperfine():
    if not shutil.which("hyperfine"):
        pytest.skip("hyperfine is not installed")
    usage = subprocess.run(["hyperfine", "--help"], capture_output=True, text=True, check=True).stdout
    options = set(re.findall(r"^ {2,8}(?:-\w, )?(--[\w-]+)", usage, re.M)) - {"--help", "--version"}
    theirs = " ".join(line.split("|")[1] for line in PAGE.partition("## Coming from hyperfine")[2].splitlines() if line.startswith("|"))
    assert len(options) > 15 and not {option for option in options if option not in theirs}
