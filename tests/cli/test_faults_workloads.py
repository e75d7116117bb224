"""Workloads and patterns that misbehave."""

import json
import resource
from pathlib import Path

import pytest

from support import journals
from support.faults import assert_nothing_left
from support.runs import printing
from support.terminal import Pty
from support.users import mitibench_as
from support.workload_files import FIGURE, write_workload

RUNAWAY = r"^(\w+)+$"
BAIT = "a" * 60 + "!"


def entry(mitibench, *args, **options):
    return mitibench.json("run", "--rounds", 2, *args, **options)["results"][0]["entries"][0]


@pytest.mark.parametrize(("script", "timeout", "cause"), [
    ("trap '' HUP INT QUIT TERM; setsid sleep 600 & sleep 600", "0.2s", "timed out"),
    ("exec >&- 2>&- <&-; sleep 600", "0.2s", "timed out"),
    ("exec >&- 2>&-", "60s", "printed nothing"),
    ("setsid cat /dev/zero & cat /dev/zero >&2", "0.2s", "timed out"),
    ("sleep 600 & kill -STOP $$", "60s", "stopped by signal"),
    ("sleep 600 & kill -TSTP 0; sleep 600", "60s", "stopped by signal"),
    ("sh -c 'kill -STOP $$'", "0.2s", "timed out"),
    ("setsid sleep 600 & kill -9 0", "60s", "killed by signal 9"),
])
def test_a_bad_workload_is_named_and_ended(mitibench, script, timeout, cause):
    assert cause in entry(mitibench, "--timeout", timeout, *printing(script), status=1)["error"]
    assert_nothing_left(mitibench)


@pytest.mark.parametrize("script", [
    "yes =3 | head -n 400000; echo =4",
    r"yes =é | head -n 400000; printf '\377=4\377'",
    "echo =4; exec >&- 2>&-; sleep 0.01",
])
def test_the_last_figure_is_found(mitibench, script):
    # A cap on CPU time: a search that started afresh for each line would take minutes.
    capped = lambda: resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    assert entry(mitibench, *printing(script), preexec_fn=capped)["samples"] == [4, 4]


@pytest.mark.parametrize("children", [
    'setsid ./forks $(($1 - 1)) & setsid ./forks $(($1 - 1)) & exec sleep 600',  # a tree of 63
    'setsid ./forks $(($1 - 1)) &',  # a chain, each link gone before a listing ends
])
def test_a_workload_that_keeps_forking_is_ended(children):
    """Bounded by its own count, and by the limit on its user's processes."""
    with mitibench_as("ordinary") as mitibench:
        script = mitibench.cwd / "forks"
        script.write_text(f'#!/bin/sh\n[ "$1" -gt 0 ] || exec sleep 600\n{children}\n')
        script.chmod(0o755)
        most = len(list(Path("/proc").glob("[0-9]*/task/*"))) + 200
        depth = 5 if "sleep" in children else 500
        found = entry(mitibench, *printing(f"./forks {depth} & sleep 0.05; echo =4"), status=1,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NPROC, (most, most)))
        assert "left work running" in found["error"]
        assert_nothing_left(mitibench)


def test_a_runaway_pattern_fails_its_trial(mitibench):
    assert "backtracks" in entry(mitibench, "--pattern", RUNAWAY, "--lower-is-better", "--", "echo", BAIT, status=1)["error"]
    for keys in ({"figures": [{**FIGURE, "pattern": RUNAWAY}]}, {"reject": [{"pattern": RUNAWAY, "cause": "wrong"}]}):
        write_workload(mitibench, trial=f"echo '{BAIT}'; echo =1", **keys)
        assert "backtracks" in entry(mitibench, "mine", status=1)["error"]


def test_a_runaway_filter_is_refused_not_taken_for_a_miss(mitibench):
    journals.write_session(mitibench.history, 1, BAIT, {BAIT: (1, 2)})
    config = Path(mitibench.env["XDG_CONFIG_HOME"]) / "mitibench"
    config.mkdir()
    (config / "categories.json").write_text(json.dumps({"mine": RUNAWAY}))
    for words in (("history", "--filter", RUNAWAY), ("show", 1, "--include", RUNAWAY),
                  ("show", 1, "--exclude", RUNAWAY), ("show", 1, "--categories")):
        assert f"'{RUNAWAY}' backtracks" in mitibench(*words, status=2).stderr
    console = Pty(mitibench)
    console.expect(b"Quit")
    console.send(b"3/" + RUNAWAY.encode() + b"\r")
    console.expect(b"backtracks")
