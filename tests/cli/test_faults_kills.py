"""kill -9 at seeded random moments: no finished trial is lost, nothing is left, and resume finishes."""

import os
import random
import time

import pytest

from support.faults import assert_nothing_left, kill, processes
from support.runs import events, is_alive, journal, printing, wait_for
from support.workload_files import write_workload

KILLS_A_SESSION = 5
ROUNDS = 15
# Each trial's figure is its own process id. It leaves a child and a daemon, and takes one token to finish, so
# that the run cannot end before the test lets it.
TRIAL = "sleep 600 & setsid sleep 600 & read token <tokens; echo =$$; echo $$ >>finished"
VICTIMS = {
    "front end": (True, ()),
    "runner": (False, ("mitibench-run",)),
    "both": (True, ("mitibench-run",)),
    "reaper": (False, ("trial-reaper",)),
    "front end and reaper": (True, ("trial-reaper",)),
    "detached runner": (False, ("mitibench-run",)),
}


def pids_named(mitibench, *names):
    return [pid for pid, name in processes(mitibench).items() if name in names]


def finished(mitibench):
    path = mitibench.cwd / "finished"
    return [int(word) for word in path.read_text().split()] if path.exists() else []


@pytest.fixture
def tokens(tmp_path):
    os.mkfifo(tmp_path / "tokens")
    with open(tmp_path / "tokens", "r+b", buffering=0) as pipe:
        yield pipe


def start(mitibench, *options):
    if journal(mitibench).exists():
        return mitibench.start("resume", 1, *options)
    return mitibench.start("run", "--vary", "n=1,2", "--rounds", ROUNDS, *options, *printing(TRIAL + " # {n}"))


def kill_once(mitibench, tokens, chance):
    victim = chance.choice(list(VICTIMS))
    kills_front, names = VICTIMS[victim]
    earlier = len(finished(mitibench))
    front = start(mitibench, *["--detach"] * victim.startswith("detached"))
    if names or chance.random() < 0.5:  # otherwise the kill lands in the start-up
        wait_for(lambda: pids_named(mitibench, "mitibench-run") and pids_named(mitibench, "trial-reaper"))
    targets = [front.pid] * kills_front + pids_named(mitibench, *names)
    tokens.write(b"\n" * chance.randrange(7))
    time.sleep(chance.uniform(0, 0.06))
    for pid in targets:
        kill(pid)
    errors = front.communicate(timeout=60)[1]
    assert_nothing_left(mitibench)
    if victim in ("runner", "reaper"):
        assert front.returncode == 130 and "killed by signal 9" in errors
    if journal(mitibench).exists():
        assert mitibench.json("history")[0]["status"] == "interrupted"
        kept = {event["values"][0] for event in events(mitibench, "trial")}
        # The last may have written its id and not yet exited.
        assert set(finished(mitibench)[earlier:-1]) <= kept


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.faults) for seed in range(4, 44))])
def test_kills_at_random_moments(mitibench, tokens, seed):
    chance = random.Random(seed)
    for _ in range(KILLS_A_SESSION):
        kill_once(mitibench, tokens, chance)
    before = mitibench.json("show", 1)["results"][0]["entries"] if journal(mitibench).exists() else []
    tokens.write(b"\n" * 4 * ROUNDS)
    assert start(mitibench).wait(120) == 0
    after = mitibench.json("show", 1)["results"][0]["entries"]
    assert [len(set(entry["samples"])) for entry in after] == [ROUNDS, ROUNDS]
    assert all(new["samples"][: len(old["samples"])] == old["samples"] for old, new in zip(before, after))
    assert_nothing_left(mitibench)


def test_a_killed_detached_runner_leaves_no_daemon_or_scratch_folder(mitibench):
    note = mitibench.cwd / "daemon"
    write_workload(mitibench, trial=f'setsid sleep 600 & echo $! >"{note}"; wait')
    mitibench("run", "mine", "--detach")
    daemon = int(wait_for(lambda: note.exists() and note.read_text()))
    kill(*pids_named(mitibench, "mitibench-run"))
    assert_nothing_left(mitibench)
    assert not is_alive(daemon)
