"""`top` once: what it counts, what it refuses, and the session that it keeps."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support.known_share import TOLERANCE, build_known_share
from support.users import USERS, mitibench_as
from support.watched import running, start_watching

SPIN = "while :; do :; done"
FORMATS = ("json", "csv", "markdown", "html", "pts-text", "pts-xml")


@pytest.mark.parametrize("user", USERS)
def test_the_kernel_share_is_the_true_one(user):
    with mitibench_as(user) as mitibench:
        program = build_known_share(mitibench.cwd)
        with running(program, 0.65, 100, beside=mitibench) as watched:
            for seconds in ("1.5s", "5s", "30s"):  # the later ones only where a busy machine gave it too little time
                [subject] = mitibench.json("top", "--pid", watched.pid, "--for", seconds)["subjects"]
                share = subject["in_force"]["kernel_share"]
                if share is not None and subject["activity"]["cpu_seconds"] > 0.4:
                    break
    if subject["activity"]["kernel_share_basis"] in ("refused", "unsupported", "coarse-timer", "needs-calls"):
        pytest.skip(subject["why_unknown"]["kernel_share"])
    assert share == pytest.approx(0.65, abs=3 * TOLERANCE)  # so few samples are rough; the bench holds the tolerance
    assert subject["in_force"]["saving_at_most_pct"] <= share * 100 + 1e-6
    assert (subject["pid"], subject["cgroup"]) == (watched.pid, None)
    assert (subject["activity"]["system_calls"] is None) == (subject["why_unknown"]["system_calls"] is not None)


def test_what_a_user_may_not_count_is_null_with_a_remedy():
    if os.geteuid() != 0:
        pytest.skip("it takes root to run programs as two users")
    with mitibench_as("ordinary") as mitibench, running("sh", "-c", SPIN) as watched:
        [subject] = mitibench.json("top", "--pid", watched.pid, "--for", "0.5s")["subjects"]
    if subject["activity"]["kernel_share_basis"] in ("sampled", "too-short"):
        pytest.skip("any user may sample by CPU here")
    assert subject["cpu_share"] > 0 and subject["activity"]["context_switches"] is not None
    assert subject["in_force"]["kernel_share"] is None and subject["why_unknown"]["kernel_share"]
    assert subject["activity"]["system_calls"] is None and "sudo" in subject["why_unknown"]["system_calls"]


def test_each_moment_of_children_counts_once_and_their_end_ends_the_watching(mitibench):
    """The first child is seen by a scan before it is reaped, and the others never are."""
    script = """if True:
        import os, sys, time
        sys.stdin.read()
        for seconds, rest in ((0.3, 1.1), *[(0.03, 0)] * 10):
            if not os.fork():
                while time.process_time() < seconds:
                    pass
                time.sleep(rest)
                os._exit(0)
            os.wait()
    """
    reader, writer = os.pipe()
    with running(sys.executable, "-S", "-c", script, stdin=reader) as watched:
        top = start_watching(mitibench, "--pid", watched.pid, "--for", "100s", "--json")
        os.close(writer)
        report = json.loads(top.communicate(timeout=60)[0])
    os.close(reader)
    [subject] = report["subjects"]
    assert 0.55 < subject["activity"]["cpu_seconds"] < 0.8
    assert subject["processes"] == 0
    assert "ended early" in report["warnings"][0]


def test_a_session_is_kept_and_exported_without_command_lines(mitibench):
    with running("sh", "-c", SPIN, "hunter2", "/srv/customer") as watched:
        printed = mitibench("top", "--pid", f" {watched.pid},{watched.pid}\n", "--for", "0.5s", "--name", "before").stdout
        top = start_watching(mitibench, "--for", "100s", "--by", "cgroup", "--cgroup", "/sys/fs/cgroup/")
        top.send_signal(signal.SIGINT)
        assert "interrupted" in top.communicate(timeout=30)[0] and top.returncode == 130
    assert "hunter2" in printed and "Ceiling" in printed
    assert mitibench("show", "before").stdout == printed
    assert "watched 1 for" in mitibench("history").stdout
    assert all(subject["pid"] is None and subject["cgroup"].startswith("/") for subject in mitibench.json("show", 2)["subjects"])

    assert "1 before" in mitibench("compare", 1, 2).stdout
    both = mitibench.json("compare", 1, 2)
    assert {subject["session"] for subject in both["subjects"]} == {1, 2}
    assert not any(result["comparisons"] for result in both["results"])
    for name in FORMATS:
        exported = mitibench("export", 1, 2, "--format", name).stdout
        assert "Page faults" in exported
        assert "hunter2" not in exported and "customer" not in exported
    assert json.loads(mitibench("export", 1, "--format", "json").stdout)["subjects"][0]["command"] == "sh"
    assert "hunter2" in mitibench("export", 1, "--format", "json", "--identify").stdout

    journal = next(Path(mitibench.history, "sessions").glob("*1.*"))
    events = [json.loads(line) for line in journal.read_text().splitlines()]
    name = "wg-quick@office.service"
    events[1]["subject"].update(pid=None, cgroup=f"/user.slice/user-1234.slice/{name}", name=name, unit=name)
    events[2]["heading"]["title"] = name
    journal.write_text("".join(json.dumps(event) + "\n" for event in events))
    exported = mitibench("export", 1, "--format", "json").stdout
    assert "wg-quick@*.service" in exported and "office" not in exported and "user-1234" not in exported


@pytest.mark.parametrize("args, words", [
    (["--pid", "redis"], "number of a process"),
    (["--pid", ""], "is empty"),
    (["--pid", "2147483647"], "no process 2147483647"),
    (["--service", "no-such-unit"], "no process runs in a unit"),
    (["--cgroup", "/no/such/group"], "no process runs in the cgroup /no/such/group"),
    (["--for", "10ms"], "at least 500ms"),
    (["--name", "before"], "add --for"),
])
def test_a_wrong_choice_is_refused(mitibench, args, words):
    assert words in mitibench("top", *args, status=2).stderr


def test_pids_are_completed(mitibench):
    assert f"\n{os.getpid()}\t" in mitibench("internal-complete", "--", "mitibench", "top", "--pid", "").stdout


def in_namespaces(mitibench, script):
    """Runs a script with pids and a /proc of its own; $0 is mitibench. All that it started ends with it."""
    unshare = ["unshare", "--pid", "--fork", "--mount-proc"]
    if subprocess.run([*unshare, "true"], capture_output=True, check=False).returncode:
        pytest.skip("this user may not make namespaces")
    done = subprocess.run([*unshare, "sh", "-ec", script, mitibench.path], env=mitibench.env, cwd=mitibench.cwd,
                          stdout=subprocess.PIPE, timeout=60, check=True)
    return json.loads(done.stdout)["subjects"]


def test_a_service_is_the_processes_of_its_cgroup(mitibench):
    [subject] = in_namespaces(mitibench, """
        for path in web.service web.service/workers web.service2; do
            sleep 100 >&- &
            echo "0::/system.slice/$path" > "cgroup$!"
            mount --bind "cgroup$!" "/proc/$!/cgroup"
        done
        "$0" top --service web --for 0.5s --json""")
    assert (subject["cgroup"], subject["unit"], subject["processes"]) == ("/system.slice/web.service", "web.service", 2)


def test_a_later_process_with_the_same_pid_is_not_the_chosen_one(mitibench):
    [subject] = in_namespaces(mitibench, f"""
        sleep 100 >&- & chosen=$!
        "$0" top --pid $chosen --for 100s --json & top=$!
        until grep -q poll /proc/$top/wchan && sleep 0.3 && grep -q poll /proc/$top/wchan; do sleep 0.01; done
        kill $chosen; wait $chosen || :
        echo $((chosen - 1)) > /proc/sys/kernel/ns_last_pid
        sh -c '{SPIN}' >&- &
        test $! = $chosen
        wait $top""")
    assert (subject["name"], subject["processes"]) == ("sleep", 0) and subject["cpu_share"] < 0.05
