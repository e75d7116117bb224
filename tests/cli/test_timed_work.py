"""A trial gets a figure only when the timed, toggled processes did the work, on the input that the user gave."""

import os
import shutil
import subprocess
import sys

import pytest

from support.runs import events, journal, need_toggles, printing, wait_for
from support.workload_files import first_figures, write_workload

PYTHON = (sys.executable, "-IS", "-c")
SPIN = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass"
DAEMON = """
import time
while True:
    open("ask").read()
    end = time.process_time() + 0.05
    while time.process_time() < end: pass
    open("answer", "w").close()
"""
INSTALL_FILTER = "import time; from support.runs import install_filter; install_filter(); time.sleep(0.3)"


def spin(seconds):
    return f"{sys.executable} -IS -c '{SPIN.format(seconds)}'"


def failure(mitibench, *arguments, **options):
    result = mitibench.json("run", "--rounds", 2, *arguments, status=1, **options)["results"][0]
    assert result["comparisons"] == []
    return " ".join(entry["error"] or "" for entry in result["entries"])


def test_a_build_that_happens_only_once_gives_no_verdict(mitibench):
    if not shutil.which("make"):
        pytest.skip("make is not installed")
    (mitibench.cwd / "job.py").write_text(SPIN.format(0.5))
    (mitibench.cwd / "Makefile").write_text(f"built:\n\t{sys.executable} -IS job.py; touch built\n")
    assert "do not repeat its work" in failure(mitibench, "--vary", "none", "--", "make", "-s")
    assert "nothing to build" in failure(mitibench, "--vary", "none", "--", "make")
    mitibench("run", "--rounds", 1, "--", "make", "-B")


@pytest.mark.parametrize("cold, warm", [("sleep 0.5", "true"), (spin(0.2), spin(0.05)), (spin(0.1), "sleep 0.1")], ids=["disk", "cache", "waits"])
def test_a_cold_first_run_is_still_measured(mitibench, cold, warm):
    mitibench("run", "--rounds", 2, "--", "sh", "-c", f"[ -e warm ] || {cold}; touch warm; {warm}")


def test_a_slow_warm_up_does_not_fix_the_round_limit(mitibench):
    mitibench("run", "--vary", "n=1,9", *printing("[ -e warm ] || sleep 1; touch warm; echo ={n}00.$$"))
    assert events(mitibench, "start")[0]["round_limit"] == 100000


@pytest.fixture
def daemon(mitibench):
    for name in ("ask", "answer"):
        os.mkfifo(mitibench.cwd / name)
    with subprocess.Popen([*PYTHON, DAEMON], cwd=mitibench.cwd) as process:
        yield process
        process.kill()


def test_a_client_of_a_running_daemon_gives_no_verdict(mitibench, daemon):
    need_toggles(mitibench, "seccomp")
    client = ("--", "sh", "-c", ": >ask; cat answer")
    for options in (("--vary", "seccomp"), ("--vary", "none", "--metric", "cpu")):
        assert f"(process {daemon.pid}), which was already running" in failure(mitibench, *options, *client)
    mitibench("run", "--rounds", 2, "--vary", "none", *client)


def test_a_command_that_waits_beside_a_busy_program_is_measured(mitibench):
    need_toggles(mitibench, "seccomp")
    with subprocess.Popen([*PYTHON, SPIN.format(60)]) as busy:
        try:
            mitibench("run", "--rounds", 2, "--vary", "seccomp", "--", "sleep", 0.05)
        finally:
            busy.kill()


@pytest.mark.parametrize("script", ["sleep 1", "sleep 60 & sleep 0.01"], ids=["long", "with a helper"])
@pytest.mark.long
def test_a_parent_of_busy_children_is_not_taken_for_a_daemon(mitibench, script):
    """Its clock jumps each time that it reaps one, and stands still between."""
    need_toggles(mitibench, "seccomp")
    with subprocess.Popen(["sh", "-c", f"until [ -e over ]; do {spin(0.65 if script == 'sleep 1' else 0.1)}; done"], cwd=mitibench.cwd):
        try:
            mitibench("run", "--rounds", 1, "--vary", "seccomp", "--", "sh", "-c", script)
        finally:
            (mitibench.cwd / "over").touch()


def test_work_left_in_the_background_gives_no_verdict(mitibench):
    assert "left work running" in failure(mitibench, "--vary", "none", "--", "sh", "-c", "while :; do :; done &")
    assert "left processes running" in mitibench("run", "--rounds", 1, "--", "sh", "-c", "sleep 60 &").stdout


def test_a_child_that_sets_the_control_itself_is_noticed(mitibench):
    need_toggles(mitibench, "seccomp")
    script = f"PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$MITIBENCH_SRCDIR/tests {sys.executable} -c '{INSTALL_FILTER}'; true"
    assert "changed seccomp itself" in failure(mitibench, "--vary", "seccomp", "--", "sh", "-c", script)


def test_the_cpu_clock_counts_an_orphan_that_the_command_waits_for(mitibench):
    script = f"rm -f done; ( ({spin(0.1)}; touch done) & ); until [ -e done ]; do sleep 0.05; done; sleep 0.2"
    assert first_figures(mitibench, "--metric", "cpu", "--", "sh", "-c", script)["command"][0] > 0.1


def test_the_cpu_clock_counts_the_server(mitibench):
    (mitibench.cwd / "daemon.py").write_text(DAEMON)
    write_workload(mitibench, setup="mkfifo ask answer", trial=": >ask; cat answer", figures=[{"clock": "cpu"}],
                   server={"start": f"exec {sys.executable} -IS {mitibench.cwd}/daemon.py", "ready": ": >ask; cat answer"})
    assert 0.05 <= first_figures(mitibench, "mine")["mine"][0] < 0.09


def test_each_trial_reads_a_redirected_file_from_its_start(mitibench):
    (mitibench.cwd / "lines").write_text("a\nb\nc\n")
    count = printing("echo =$(wc -l)")
    with open(mitibench.cwd / "lines") as lines:
        assert mitibench.json("run", "--rounds", 3, *count, stdin=lines)["results"][0]["entries"][0]["samples"] == [3] * 3
    assert first_figures(mitibench, "--input", "lines", *count) == {"command": [3]}
    assert "absent" in mitibench("run", "--input", "absent", *count, status=1).stderr


def test_a_pipe_with_data_is_refused_and_an_idle_one_is_ignored(mitibench):
    reader, writer = os.pipe()
    mitibench("run", "--rounds", 1, "--", "cat", stdin=reader, timeout=30)
    os.write(writer, b"data\n")
    assert "--input" in mitibench("run", "--", "sort", stdin=reader, status=2).stderr
    mitibench("run", "alu", "--rounds", 1, stdin=reader)
    assert os.read(reader, 99) == b"data\n"
    os.close(reader)
    os.close(writer)


def test_data_that_comes_down_the_pipe_late_fails_the_command(mitibench):
    run = mitibench.start("run", "--rounds", 100000, "--", "sleep", 0.01, stdin=subprocess.PIPE)
    wait_for(lambda: journal(mitibench).exists() and events(mitibench, "round"))
    assert "pipe with data" in run.communicate("late\n", 60)[1] and run.returncode == 1


def interrupted(mitibench, *options, **keywords):
    mitibench("run", "--rounds", 4, *options, *printing("echo =${SPEED:-1}"), **keywords)
    text = journal(mitibench).read_text()
    journal(mitibench).write_text(text[: text.index('"round":3')])


def test_resume_notices_another_environment_without_storing_it(mitibench):
    interrupted(mitibench, env={"SPEED": 987654, "TOKEN": "hunter2"})
    assert "hunter2" not in journal(mitibench).read_text()
    for changed in ({"SPEED": 2, "TOKEN": "hunter2"}, {"TOKEN": "hunter2"}):
        assert "environment of command has changed (SPEED)" in mitibench("resume", 1, env=changed, status=2).stderr
    mitibench("resume", 1, env={"SPEED": 987654, "TOKEN": "hunter2", "SSH_TTY": "/dev/pts/9", "TERM": "vt100", "SHLVL": 5})


def test_resume_notices_another_input(mitibench):
    (mitibench.cwd / "data").write_text("one")
    interrupted(mitibench, "--input", "data")
    (mitibench.cwd / "data").write_text("two")
    assert "/data, which" in mitibench("resume", 1, status=2).stderr
