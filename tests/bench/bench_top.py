"""What `top` costs, and how near its figures come to known ones."""

import signal
import socket
import statistics
import subprocess
import time

import pytest

from support import paths
from support.known_share import SHARES, TOLERANCE, build_known_share
from support.terminal import Pty
from support.users import USERS, mitibench_as
from support.watched import cpu_seconds, running, start_watching


def build_null_calls(folder):
    program = folder / "null_calls"
    subprocess.run(["cc", "-O1", "-o", program, paths.SOURCE / "tests" / "bench" / "null_calls.c"], check=True)
    return program


def calls_a_cpu_second(watched, seconds):
    def reading():
        watched.send_signal(signal.SIGUSR1)
        return [float(word) for word in watched.stdout.readline().split()]

    calls, used = reading()
    time.sleep(seconds)
    later_calls, later_used = reading()
    return (later_calls - calls) / (later_used - used)


@pytest.mark.parametrize("user", USERS)
def test_kernel_share(user, record):
    with mitibench_as(user) as mitibench:
        program = build_known_share(mitibench.cwd)
        for share, way in [*((share, "calls") for share in SHARES), (0.3, "threads"), (0.3, "children")]:
            if (way, user) == ("children", "ordinary"):
                continue  # they are too short to sample by thread, so there is no share
            with running(program, share, 3, way, beside=mitibench, stdout=subprocess.PIPE) as watched:
                [subject] = mitibench.json("top", "--pid", watched.pid, "--for", "60s")["subjects"]
                true = float(watched.stdout.read())
            record(f"kernel share less the true {true:.2f}, {way}, {user}", 100 * (subject["in_force"]["kernel_share"] - true), "pt",
                   least=-100 * TOLERANCE, most=100 * TOLERANCE)


@pytest.mark.parametrize("user", USERS)
def test_slowdown(user, record):
    """By turns with and without, since a machine drifts by more than the target."""
    with mitibench_as(user) as mitibench:
        with running(build_null_calls(mitibench.cwd), beside=mitibench, stdout=subprocess.PIPE) as watched:
            watched.stdout.readline()
            slowdowns, errors = [], []
            for _ in range(7):
                alone = calls_a_cpu_second(watched, 1)
                top = start_watching(mitibench, "--pid", watched.pid, "--for", "100s")
                slowdowns.append(100 * (alone / calls_a_cpu_second(watched, 2) - 1))
                top.terminate()
                top.communicate()
                activity = mitibench.json("show", "last")["subjects"][0]["activity"]
                if activity["system_calls"]:
                    errors.append(100 * (activity["system_calls"] / activity["cpu_seconds"] / alone - 1))
    record(f"slowdown of null calls, {user} (from {min(slowdowns):.1f} to {max(slowdowns):.1f})", statistics.median(slowdowns), "%", most=2)
    if errors:
        record(f"error of their count, {user}", statistics.median(errors), "%", least=-15, most=15)


@pytest.mark.parametrize("user", USERS)
def test_own_cpu_time(user, record):
    crowd = "for i in $(seq 1000); do sleep 100 & done; echo; while :; do :; done"
    with mitibench_as(user) as mitibench, running("sh", "-c", crowd, beside=mitibench, stdout=subprocess.PIPE) as watched:
        watched.stdout.readline()
        pty = Pty(mitibench, "top")
        pty.expect(b"Ceiling")
        before, start = cpu_seconds(pty.process.pid), time.monotonic()
        while time.monotonic() < start + 8:
            pty.read(0.5)
        record(f"the Top screen's CPU time with 1,000 processes, {user}",
               100 * (cpu_seconds(pty.process.pid) - before) / (time.monotonic() - start), "%", most=2)


def test_a_loaded_server_shows_and_outlives_a_kill(mitibench, record):
    if not any(item["name"] == "redis/get" and item["available"] for item in mitibench.json("list")):
        pytest.skip("run `mitibench setup redis` first")
    path = mitibench.cwd / "socket"
    with running("redis-server", "--port", 0, "--unixsocket", path, "--save", "", cwd=mitibench.cwd) as server:
        while not path.exists():
            time.sleep(0.01)
        with running("redis-benchmark", "-s", path, "-t", "get", "-l", "-q"):
            start = time.monotonic()
            pty = Pty(mitibench, "top")
            pty.expect(b"redis-server")
            record("a loaded redis-server shows after", time.monotonic() - start, "s", most=2)
            pty.expect(b"%d" % server.pid)
            pty.process.kill()
            pty.process.wait()
            with socket.socket(socket.AF_UNIX) as client:
                client.connect(str(path))
                client.sendall(b"PING\r\n")
                assert client.recv(16) == b"+PONG\r\n"
