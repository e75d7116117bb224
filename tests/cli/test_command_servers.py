"""A server of the user's own: when it is ready, who is toggled, how it fails, and that nothing of it remains."""

import os
import signal
import socket
import sys
from pathlib import Path

import pytest

from support.runs import is_alive, need_toggles, wait_for
from support.workload_files import write_workload

# Listens late, on a port or a path, and answers each client with its process id.
SERVER = """
import os, socket, sys, time
where = sys.argv[1]
listener = socket.socket(socket.AF_INET if where.isdigit() else socket.AF_UNIX)
time.sleep(0.05)
if not where.isdigit() and os.path.exists(where):
    os.unlink(where)
listener.bind(("127.0.0.1", int(where)) if where.isdigit() else where)
listener.listen()
open("server.pid", "w").write(str(os.getpid()))
print("listening", flush=True)
while True:
    listener.accept()[0].close()
"""
CLIENT = """
import socket, sys
where = sys.argv[1]
socket.socket(socket.AF_INET if where.isdigit() else socket.AF_UNIX).connect(("127.0.0.1", int(where)) if where.isdigit() else where)
"""
PYTHON = f"'{sys.executable}' -IS"
UP = ("--ready", "output:up")


@pytest.fixture(autouse=True)
def programs(mitibench):
    (mitibench.cwd / "server.py").write_text(SERVER)
    (mitibench.cwd / "client.py").write_text(CLIENT)


@pytest.fixture
def taken():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def failure(mitibench, *args):
    """The cause, and the report that shows the last output."""
    error = mitibench.json("run", "--rounds", 1, *args, status=1, timeout=60)["results"][0]["entries"][0]["error"]
    return error, mitibench("show", "last").stdout


@pytest.mark.parametrize("where, ready", [
    ("{port}", ()), ("{port}", ("--ready", "output:^listening$")), ("s", ("--ready", "Socket:s"))])
def test_the_trial_waits_for_its_server(mitibench, where, ready):
    mitibench("run", "--rounds", 1, "--server", f"{PYTHON} server.py {where}", *ready, "-c", f"{PYTHON} client.py {where}")
    assert not is_alive(int((mitibench.cwd / "server.pid").read_text()))


def test_the_scratch_folder_holds_only_the_users_files(mitibench):
    mitibench("run", "--rounds", 1, "--prepare", "echo mine >{scratch}/server.log", "--server", "echo up; exec sleep 60", *UP, "-c", "grep mine {scratch}/server.log")


def test_a_port_that_the_setup_uses_stays(mitibench):
    mitibench("run", "--rounds", 1, "--setup", "echo {port} >{scratch}/port", "--server", "echo up; exec sleep 60", *UP, "-c", "grep -x {port} {scratch}/port")


@pytest.mark.parametrize("side, server, client", [(None, 2, 0), ("client", 0, 2), ("both", 2, 2)])
def test_the_toggle_is_on_only_where_it_is_said_to_be(mitibench, side, server, client):
    need_toggles(mitibench, "seccomp")
    mode = "$(sed -n 's/^Seccomp:.//p' /proc/{}/status)"
    report = mitibench.json(
        "run", "--rounds", 1, "--vary", "seccomp", *(("--toggle-on", side) if side else ()), "--server", "echo $$ >pid; echo up; exec sleep 60", *UP,
        "-c", f"echo =1{mode.format('$(cat pid)')}{mode.format('$$')}", "--pattern", r"=(\d+)", "--lower-is-better")
    [result] = report["results"]
    assert [entry["value"] for entry in result["entries"]] == [100, 100 + 10 * server + client]
    assert result["toggle_on"] == (side or "server")
    words = {None: "on the server", "client": "on the client", "both": "on server and client"}
    assert words[side] in " ".join(mitibench("show", "last").stdout.split())


def test_a_servers_figures_are_its_own(mitibench):
    (mitibench.cwd / "busy.py").write_text(
        "import os, time\nx = b'x' * (64 << 20)\nprint('up', flush=True)\nopen('ask').read()\n"
        "end = time.process_time() + 0.1\nwhile time.process_time() < end: pass\nopen('answer', 'w').close()\ntime.sleep(60)")
    for name in ("ask", "answer"):
        os.mkfifo(mitibench.cwd / name)
    report = mitibench.json("run", "--rounds", 1, "--server", f"{PYTHON} busy.py", *UP, "-c", ": >ask; cat answer",
                            "--figure", "cpu", "--figure", "server-cpu", "--figure", "memory")
    _, cpu, server, memory = (result["entries"][0]["value"] for result in report["results"])
    assert 0.1 <= server < 0.15 and server < cpu < 0.2 and 64 < memory < 256


def test_a_crashed_server_is_not_kept_alive_by_its_child(mitibench):
    write_workload(mitibench, server={"start": "echo last words; sleep 60 & sleep 0.2; exit 3", "ready": "true"}, trial="sleep 0.5; echo =1")
    error, shown = failure(mitibench, "mine")
    assert "its server ended" in error and "status 3" in error and "> last words" in shown


def test_a_servers_death_is_shown_beside_its_clients_error(mitibench):
    error, shown = failure(mitibench, "--server", "echo $$ >pid; echo up; exec sleep 60", *UP, "-c", "echo refused; kill -9 $(cat pid); exit 1")
    assert error.startswith("its server ended too early: it was killed by signal 9") and "> refused" in shown and "> up" in shown


def test_a_dead_server_is_not_waited_for_while_ready_blocks(mitibench):
    write_workload(mitibench, server={"start": "sleep 0.1; echo no config; exit 1", "ready": "sleep 600"})
    error, shown = failure(mitibench, "mine")
    assert "ended before it was ready" in error and "> no config" in shown


def test_a_daemon_is_told_to_stay_in_the_foreground(mitibench):
    error, _ = failure(mitibench, "--server", "sleep 60 & echo $! >pid", "--ready", "port:{port}", "-c", "true")
    assert "keep it in the foreground" in error and not is_alive(int((mitibench.cwd / "pid").read_text()))


def test_a_server_on_another_port_is_told_so(mitibench):
    error, _ = failure(mitibench, "--server", f"{PYTHON} server.py {{port}}", "--ready", "port:1", "--timeout", "1500ms", "-c", "true")
    assert "not ready within 1.5 s: it listens on port" in error


def test_a_port_that_is_taken_beforehand_starts_nothing(mitibench, taken):
    error, _ = failure(mitibench, "--server", "touch started", "--ready", f"port:{taken}", "-c", "true")
    assert f"another program listens on its server's port {taken}" in error and not (mitibench.cwd / "started").exists()


def test_a_socket_that_is_taken_is_not_measured(mitibench, monkeypatch):
    monkeypatch.chdir(mitibench.cwd)
    with socket.create_server("s", family=socket.AF_UNIX):
        assert "another program listens on its server's socket" in failure(mitibench, "--server", "sleep 60", "--ready", "socket:s", "-c", "true")[0]


def test_another_listener_cannot_answer_for_the_server(mitibench):
    """As nginx does, this server goes on trying while the port that it was given is taken."""
    write_workload(mitibench, server={"start": f"echo $PORT >new; mv new {mitibench.cwd}/port; sleep 60", "ready": f"test -e {mitibench.cwd}/go"})
    front = mitibench.start("run", "mine")
    wait_for((mitibench.cwd / "port").exists)
    with socket.create_server(("127.0.0.1", int((mitibench.cwd / "port").read_text()))):
        (mitibench.cwd / "go").touch()
        assert "another program listens" in front.communicate(timeout=60)[1] and front.returncode == 1


@pytest.mark.parametrize("victim", ["front end", "runner"])
@pytest.mark.parametrize("step", ["--setup", "--prepare", "--server", "-c", "--cleanup"])
@pytest.mark.long
def test_nothing_is_left_after_a_kill_at_any_step(mitibench, step, victim):
    if (step, victim) == ("--cleanup", "front end"):
        held = "echo $$ >>pids; touch held; sleep 0.3"  # a cleanup is left to finish
    else:
        held = "setsid sleep 60 & echo $! $$ >>pids; touch held; sleep 60"
    steps = {"--setup": "echo $PPID >runner", "--server": "setsid sleep 60 & echo $! $$ >>pids; echo up; exec sleep 60", "-c": "true"}
    steps[step] = f"echo $PPID >runner; {held}" if step == "--setup" else held
    front = mitibench.start("run", *UP, *(word for pair in steps.items() for word in pair))
    wait_for((mitibench.cwd / "held").exists)
    pids = [int(pid) for name in ("runner", "pids") for pid in (mitibench.cwd / name).read_text().split()]
    os.kill(front.pid if victim == "front end" else pids[0], signal.SIGKILL)
    wait_for(lambda: not any(map(is_alive, pids)) and not list(Path(mitibench.env["TMPDIR"]).iterdir()))
