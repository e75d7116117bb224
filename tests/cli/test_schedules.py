"""Arms that take turns in slices: when they may, what they are charged, and that none is left stopped."""

import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

from support import runs
from support.mock_ssh import MockHosts, need_clush

SLICED = ("--schedule", "sliced")
TWO_ARMS = ("--vary", "n=1,2")
# Its CPU time is known, however busy the machine is.
PRELUDE = """
import os, sys, threading, time
def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        sum(range(2000))
n = int(sys.argv[1])
"""


def job(mitibench, code, *words):
    script = mitibench.cwd / "job.py"
    script.write_text(PRELUDE + code)
    return ("--", sys.executable, "-S", "-B", script, "{n}", *words)


def trials(report):
    return [trial for entry in report["results"][0]["entries"] for trial in entry["trials"]]


def schedules(report):
    return {trial["schedule"] for trial in trials(report)}


def states(mitibench):
    """Of the job's processes, by pid."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if (folder / "cmdline").read_text().split("\0")[3:4] == [str(mitibench.cwd / "job.py")]:
                found[int(folder.name)] = (folder / "stat").read_text().rpartition(")")[2].split()[0]
        except (OSError, UnicodeError):
            pass
    return found


def refusal(mitibench, *args):
    done = mitibench("run", *SLICED, *args, status=2)
    assert "interrupted" not in done.stdout
    return " ".join(done.stderr.split())


@pytest.fixture(autouse=True)
def can_watch_calls(mitibench):
    runs.need_toggles(mitibench, "seccomp")


def test_each_arm_is_charged_its_own_threads_and_children(mitibench):
    code = """
if os.fork() == 0:
    os.setsid()
    burn(0.05 * n)
    os._exit(0)
thread = threading.Thread(target=burn, args=(0.05 * n,))
thread.start()
thread.join()
os.wait()
"""
    report = mitibench.json("run", *SLICED, *TWO_ARMS, "--rounds", 2, "--figure", "memory", *job(mitibench, code))
    main, memory = report["results"]
    assert (main["clock"], main["description"], schedules(report)) == ("cpu", "CPU time", {"sliced"})
    first, second = (entry["value"] for entry in main["entries"])
    assert 0.1 < first < 0.2 and second - first == pytest.approx(0.1, abs=0.03)
    assert all(entry["value"] > 1 for entry in memory["entries"])


@pytest.mark.long
def test_auto_slices_work_that_computes_and_says_so(mitibench):
    report = mitibench.json("run", *TWO_ARMS, "--rounds", 6, *job(mitibench, "burn(0.25)"))
    assert (report["results"][0]["clock"], schedules(report)) == ("cpu", {"sliced"})
    assert "took turns in slices" in str(report)


@pytest.mark.parametrize(
    "options, code",
    [((), "burn(0.01)"), (("--budget", "1s"), "burn(0.25)"), (("--metric", "elapsed"), "burn(0.25)"), ((), "burn(0.25); time.sleep(0.03)"), ((), "os.fork(); burn(0.13); os.fork() and os.wait()\ntry: os.wait()\nexcept OSError: pass")],
    ids=["short", "few-rounds", "elapsed", "sleeps", "parallel"],
)
def test_auto_keeps_elapsed_time_for_other_work(mitibench, options, code):
    process = mitibench.start("run", *TWO_ARMS, *options, *job(mitibench, code))
    (start,) = runs.wait_for(lambda: runs.journal(mitibench).exists() and runs.events(mitibench, "start"))
    process.terminate()
    assert start["schedule"] == "serial" and "clock" not in start


@pytest.mark.long
def test_auto_discards_its_sliced_rounds_when_a_trial_stalls(mitibench):
    code = """
journal = open(sys.argv[2]).read()
if "reschedule" not in journal:
    burn(0.25)
    time.sleep(0.4 if '"event":"round"' in journal else 0)
"""
    report = mitibench.json("run", *TWO_ARMS, "--rounds", 6, *job(mitibench, code, runs.journal(mitibench)))
    assert len(runs.events(mitibench, "reschedule")) == 1
    assert (report["results"][0]["clock"], report["results"][0]["description"], schedules(report)) == ("elapsed", "Elapsed time", {"serial"})
    assert "slept or waited" in str(report)
    assert trials(mitibench.json("show", 1)) == trials(report)


@pytest.mark.parametrize(
    "options, reason",
    [
        (("--metric", "elapsed", "--", "true", "{n}"), "elapsed time is asked for"),
        (runs.printing("echo ={n}"), "figure of its own"),
        (("--server", "sleep 9", "--ready", "output:x", "--", "true", "{n}"), "waits for a server"),
        (("--", "sleep", "0.0{n}"), "sleeps or waits"),
        (("-c", "echo {n} >out"), "writes out,"),
        (("-c", "echo {n} >tmp; rm tmp"), "writes tmp,"),
        (("-c", "echo {n} >log-$$"), "writes log-"),
        (("--prepare", "touch made", "--", "true", "{n}"), "writes made,"),
        (("-c", "if [ {n} = 1 ]; then : >a; rm a; else cat a || :; fi"), "writes a,"),
    ],
)
def test_work_that_does_not_suit_is_refused_with_the_reason(mitibench, options, reason):
    assert reason in refusal(mitibench, *TWO_ARMS, *options)


def test_a_toggle_that_acts_on_switches_is_refused(mitibench):
    runs.need_toggles(mitibench, "indirect-branch")
    assert "what indirect-branch costs" in refusal(mitibench, "--vary", "indirect-branch", "--", "true")


@pytest.mark.long
def test_work_that_runs_by_the_clock_is_refused(mitibench):
    code = "end = time.monotonic() + 0.8\nwhile time.monotonic() < end: pass"
    assert "runs by the clock" in refusal(mitibench, "--vary", "n=1,2,3", "--rounds", 2, *job(mitibench, code))


@pytest.mark.long
def test_a_cost_that_depends_on_the_slices_is_withheld(mitibench):
    code = """
journal = open(sys.argv[2]).read()
is_short = bin(journal.count('"event":"round"')).count("1") % 2 == 0
burn((0.107 if n == 2 and is_short else 0.1) - time.thread_time())
"""
    text = refusal(mitibench, *TWO_ARMS, "--rounds", 60, *job(mitibench, code, runs.journal(mitibench)))
    assert "depends on their length" in text


def test_arms_may_write_files_of_their_own(mitibench):
    line = "test -e {scratch}/ready && t=$(mktemp) && echo {n} >$t && mv $t {scratch}/out"
    steps = ("--prepare", "touch {scratch}/ready", "--cleanup", "rm {scratch}/ready {scratch}/out")
    assert schedules(mitibench.json("run", *SLICED, *TWO_ARMS, "--rounds", 2, *steps, "-c", line)) == {"sliced"}


DAEMON = """
if os.fork() == 0:
    os.setsid()
    burn(0.15)
    os._exit(0)
os.wait()
"""


def stopped_run(mitibench):
    """A run in which an arm is stopped, with its child in another session."""
    process = mitibench.start("run", *SLICED, *TWO_ARMS, "--rounds", 1000, *job(mitibench, DAEMON))
    runs.wait_for(lambda: list(states(mitibench).values()).count("T") >= 2)
    return process


def children(pid):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            if int(stat.read_text().rpartition(")")[2].split()[1]) == pid:
                found.append(int(stat.parent.name))
        except OSError:
            pass
    return found


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_arm_outlives_a_signal(mitibench, number):
    stopped_run(mitibench).send_signal(number)
    runs.wait_for(lambda: not states(mitibench))


def test_no_arm_stays_stopped_when_every_process_of_ours_is_killed(mitibench):
    process = stopped_run(mitibench)
    (reaper,) = children(process.pid)
    (runner,) = children(reaper)
    while True:
        os.kill(runner, signal.SIGSTOP)
        runs.wait_for(lambda: Path(f"/proc/{runner}/stat").read_text().rpartition(")")[2].split()[0] == "T")
        if list(states(mitibench).values()).count("T") >= 2:
            break
        os.kill(runner, signal.SIGCONT)
        runs.wait_for(lambda: list(states(mitibench).values()).count("T") >= 2)
    ours = [process.pid, reaper, runner, *children(runner)]
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for pid in reversed(ours):
            os.kill(pid, number)
    runs.wait_for(lambda: not states(mitibench))


def test_a_session_resumes_in_its_schedule(mitibench):
    process = mitibench.start("run", *SLICED, *TWO_ARMS, "--rounds", 4, *job(mitibench, "burn(0.05)"))
    runs.wait_for(lambda: runs.journal(mitibench).exists() and runs.events(mitibench, "round"))
    process.send_signal(signal.SIGINT)
    process.communicate()
    report = mitibench.json("resume", 1) if len(runs.events(mitibench, "round")) < 4 else mitibench.json("show", 1)
    assert (len(trials(report)), schedules(report)) == (8, {"sliced"})


def test_the_two_schedules_stay_apart(mitibench):
    for schedule in ("serial", "sliced"):
        mitibench("run", "--schedule", schedule, "--metric", "cpu", *TWO_ARMS, "--rounds", 2, "--", "true", "{n}")
    assert "schedule" in mitibench("compare", 1, 2).stdout
    assert "sliced" in mitibench("trend", "command").stdout


def test_hosts_give_one_row_of_cpu_time(mitibench):
    need_clush()
    hosts = MockHosts(mitibench)
    try:
        report = mitibench.json("run", "--hosts", "a,b", *SLICED, *TWO_ARMS, "--rounds", 2, "--", "true", "{n}")
    finally:
        hosts.close()
    assert [result["clock"] for result in report["results"]] == ["cpu"]
    assert (len(trials(report)), schedules(report)) == (8, {"sliced"})


def test_arms_that_share_a_build_run_the_same_layout(mitibench):
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    source = mitibench.cwd / "source"
    source.mkdir()
    (source / "p.c").write_text("int f(void) { return 0; }\nint main(void) { return f(); }\n")
    build = ("--build", "$CC -o p p.c", "--layouts", 2)
    report = mitibench.json("run", *SLICED, *TWO_ARMS, *build, "--rounds", 2, "--", "./p", "{n}", cwd=source)
    first, second = ([trial["layout"] for trial in entry["trials"]] for entry in report["results"][0]["entries"])
    assert first == second and schedules(report) == {"sliced"}
    assert "writes out," in " ".join(mitibench("run", *SLICED, *TWO_ARMS, *build, "-c", "./p {n} >out", cwd=source, status=2).stderr.split())
