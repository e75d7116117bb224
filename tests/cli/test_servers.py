"""Servers give a figure, run under the toggle, and are gone however a run ends."""

import os
import signal
import socket
import sys
from pathlib import Path

import pytest

from support import paths
from support.runs import is_alive, wait_for
from support.shipped import need_workload, read_family, run_once, write_copy
from support.users import USERS, mitibench_as

SMALL = {
    "redis/lpop": ("--set", "requests=20000"),
    "pgbench/read-only": ("--set", "scale=1"),
    "apache": ("--set", "requests=300"),
    "nginx": ("--set", "requests=600"),
}
PROTECTED = {"ssbd": "Speculation_Store_Bypass:.*mitigated", "seccomp": "Seccomp:.2"}
# Only its second thread leaves the configuration. A filter cannot be taken off, so there it adds one.
STRAYING_SERVER = """
import sys, threading, time
from support.runs import install_filter, prctl
def stray():
    prctl(53, 0, 2) if sys.argv[1] == "ssbd" else install_filter()
    print("strayed", flush=True)
    time.sleep(600)
threading.Thread(target=stray).start()
"""
# Waits for the test, which tells it how to end.
HELD_TRIAL = "echo $PPID $PORT > new; mv new held; until [ -e go ]; do sleep 0.01; done; . ./go"


@pytest.fixture
def mitibench():
    with mitibench_as() as program:
        yield program


@pytest.fixture
def toggle(mitibench):
    available = {item["name"] for item in mitibench.json("status")["toggles"] if item["available"]}
    return next((name for name in PROTECTED if name in available), None) or pytest.skip("neither ssbd nor seccomp can be switched")


def scratch_files(mitibench):
    return list(Path(mitibench.env["TMPDIR"]).iterdir())


def descendants(pid):
    children = [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    found = list(children)
    for child in children:
        try:
            found += descendants(child)
        except OSError:
            pass  # it has just ended
    return found


def segments_made_by(pids):
    return [line for line in Path("/proc/sysvipc/shm").read_text().splitlines()[1:] if int(line.split()[4]) in pids]


@pytest.mark.parametrize("user", USERS)
@pytest.mark.parametrize("name", SMALL)
def test_a_server_gives_a_figure(name, user):
    with mitibench_as(user) as mitibench:
        need_workload(mitibench, name)
        [entry] = run_once(mitibench, name, *SMALL[name])
        assert entry["value"] > 0 and not scratch_files(mitibench)


def test_the_server_runs_under_the_toggle(mitibench, toggle):
    need_workload(mitibench, "nginx")
    worker = "$(tr -d ' ' < /proc/$(cat nginx.pid)/task/$(cat nginx.pid)/children)"
    write_copy(mitibench, "nginx", {
        **read_family("nginx"), "require": [], "figures": {"pattern": r"=(\d)", "direction": "lower"},
        "trial": f"echo =$((1 + $(grep -c '{PROTECTED[toggle]}' /proc/{worker}/status)))"})
    assert [entry["samples"] for entry in run_once(mitibench, "copy", "--vary", toggle)] == [[1], [2]]


def test_one_server_thread_outside_the_configuration_fails_the_trial(mitibench, toggle):
    start = f"PYTHONPATH='{paths.SOURCE / 'tests'}' exec '{sys.executable}' -Bc '{STRAYING_SERVER}' {toggle}"
    write_copy(mitibench, "none", {"server": {"start": start, "ready": "grep -q strayed server.log"}, "trial": "true"})
    off, on = run_once(mitibench, "copy", "--vary", toggle, status=1)
    failed, other = (on, off) if toggle == "ssbd" else (off, on)
    assert "its server" in failed["error"] and toggle in failed["error"] and failed["value"] is None
    assert "its server" not in (other["error"] or "")


ENDINGS = {"success": 0, "failure": 1, "timeout": 1, "ctrl-c": 130, "front end killed": -9, "runner killed": 130}


@pytest.mark.parametrize(
    "name, ending",
    [*(("nginx", ending) for ending in ENDINGS), ("redis/set", "front end killed"), ("apache", "ctrl-c"),
     ("pgbench/read-only", "runner killed")],
)
def test_nothing_remains(mitibench, name, ending):
    need_workload(mitibench, name)
    family = name.partition("/")[0]
    write_copy(mitibench, family, {**read_family(family), "trial": HELD_TRIAL, "figures": [], "require": []})
    timeout = ("--timeout", "700ms") if ending == "timeout" else ()
    front = mitibench.start("run", name.replace(family, "copy"), "--rounds", 1, *timeout)
    [held] = wait_for(lambda: list(Path(mitibench.env["TMPDIR"]).glob("*/work/held")))
    runner, port = map(int, held.read_text().split())
    pids = descendants(runner)
    assert len(pids) >= 2
    if ending in ("success", "failure"):
        held.with_name("word").write_text(f"exit {ENDINGS[ending]}")
        held.with_name("word").rename(held.with_name("go"))
    elif ending == "ctrl-c":
        os.killpg(front.pid, signal.SIGINT)
    elif ending != "timeout":
        os.kill(runner if ending == "runner killed" else front.pid, signal.SIGKILL)
    assert front.wait(30) == ENDINGS[ending]
    if ending == "front end killed":
        wait_for(lambda: not is_alive(runner))
    assert not any(map(is_alive, pids)) and not scratch_files(mitibench) and not segments_made_by(pids)
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        probe.bind(("127.0.0.1", port))
        probe.listen()
