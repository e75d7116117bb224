"""However a run ends, its trials stay, its processes go, and resume finishes it."""

import os
import platform
import signal
from pathlib import Path

import pytest

from support.runs import events, install_filter, is_alive, journal, wait_for

# While the file `hold` exists, the eighth run starts a daemon and hangs: half-way through round 3.
SCRIPT = """#!/bin/sh
echo >> count
if [ -e hold ] && [ $(wc -l < count) = 8 ]; then
    setsid sh -c 'echo $0 $1 $$ > new; mv new pids; exec sleep 600' $PPID $$ &
    sleep 600
fi
"""


def start_held(mitibench, *options):
    """Returns the front end, and the ids of the runner, the trial and its daemon."""
    (mitibench.cwd / "work").write_text(SCRIPT)
    (mitibench.cwd / "work").chmod(0o755)
    (mitibench.cwd / "hold").touch()
    front = mitibench.start("run", "--vary", "none", "--rounds", 5, *options, "--", "./work")
    wait_for((mitibench.cwd / "pids").exists)
    return front, [int(pid) for pid in (mitibench.cwd / "pids").read_text().split()]


def samples(report):
    return [entry["samples"] for entry in report["results"][0]["entries"]]


def assert_resumes(mitibench, pids):
    wait_for(lambda: not any(map(is_alive, pids)))
    before = mitibench.json("show", 1)
    assert before["session"]["status"] == "interrupted" and len(events(mitibench, "trial")) == 7
    after = mitibench.json("resume", 1, cwd="/")
    assert after["session"]["status"] == "complete"
    assert [side[:2] for side in samples(after)] == samples(before)
    assert [len(side) for side in samples(after)] == [5, 5]


@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT", "SIGHUP", "SIGTERM"])
@pytest.mark.parametrize("victim", ["front end", "runner"])
def test_a_signal(mitibench, victim, name):
    front, pids = start_held(mitibench)
    os.kill(front.pid if victim == "front end" else pids[0], signal.Signals[name])
    assert front.wait(30) == (-9 if (victim, name) == ("front end", "SIGKILL") else 130)
    assert_resumes(mitibench, pids)


@pytest.mark.parametrize("command", ["resume", "delete", "show", "history"])
def test_a_killed_run_is_over_at_once(mitibench, command):
    front, pids = start_held(mitibench)
    os.kill(pids[0], signal.SIGSTOP)  # as on a busy machine, the runner learns of it late
    front.kill()
    following = mitibench.start(command, *{"history": ["--json"], "delete": [1]}.get(command, [1, "--json"]))
    wait_for(lambda: following.poll() is not None or "poll" in Path(f"/proc/{following.pid}/wchan").read_text())
    os.kill(pids[0], signal.SIGCONT)
    output, errors = following.communicate(timeout=30)
    assert following.returncode == 0 and '"running"' not in output, errors


def test_a_suspended_trial_is_run_again(mitibench):
    front, pids = start_held(mitibench)
    front.send_signal(signal.SIGTSTP)
    assert os.WIFSTOPPED(os.waitpid(front.pid, os.WUNTRACED)[1])
    wait_for(lambda: not any(map(is_alive, pids[1:])))
    assert len(events(mitibench, "trial")) == 7
    front.send_signal(signal.SIGCONT)
    assert front.wait(30) == 0
    assert [len(side) for side in samples(mitibench.json("show", 1))] == [5, 5]


def test_detach_and_stop(mitibench):
    front, pids = start_held(mitibench, "--detach")
    try:
        assert front.wait(30) == 0 and mitibench.json("history")[0]["status"] == "running"
        assert "running" in mitibench("delete", 1, status=2).stderr
        assert "running" in mitibench("resume", 1, status=2).stderr
        mitibench("rename", 1, "meanwhile")
    finally:
        mitibench("stop", 1)
    assert_resumes(mitibench, pids)
    assert mitibench.json("history")[0]["name"] == "meanwhile"


def test_resume_refuses_a_changed_program(mitibench, tmp_path):
    front, pids = start_held(mitibench)
    front.terminate()
    front.wait(30)
    (tmp_path / "work").write_text(SCRIPT + "true\n")
    assert "has changed" in mitibench("resume", 1, status=2).stderr
    (tmp_path / "work").write_text(SCRIPT)
    assert_resumes(mitibench, pids)


def test_the_program_that_counts_is_the_one_first_measured(mitibench, tmp_path):
    front, pids = start_held(mitibench)
    front.terminate()
    front.wait(30)
    journal(mitibench).write_text(journal(mitibench).read_text().split("\n")[0] + "\n")  # nothing measured yet
    for name in ("count", "pids"):
        (tmp_path / name).unlink()
    (tmp_path / "work").write_text(SCRIPT + "true\n")
    front = mitibench.start("resume", 1)
    wait_for((tmp_path / "pids").exists)
    front.terminate()
    front.wait(30)
    assert_resumes(mitibench, pids)


def test_a_killed_loop_leaves_no_queue(mitibench):
    unshare = {"x86_64": 272, "aarch64": 97}.get(platform.machine())
    if unshare is None:
        pytest.skip("the number of unshare() is not known for this architecture")

    def queues():
        return {line.split()[1] for line in Path("/proc/sysvipc/msg").read_text().splitlines()[1:]}

    before = queues()
    front = mitibench.start("run", "sysv-msg", "--size", "full", preexec_fn=lambda: install_filter(unshare))
    made = wait_for(lambda: queues() - before)
    front.terminate()
    assert front.wait(30) == 130
    wait_for(lambda: not made & queues())
