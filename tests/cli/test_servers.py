"""Servers give a figure, run under the toggle, and are gone however a run ends."""

import contextlib
import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from support import paths
from support.mock_ssh import MockHosts, need_clush
from support.runs import is_alive, journal, need_toggles, wait_for
from support.shipped import need_workload, read_family, run_once, write_copy
from support.users import USERS, mitibench_as
from support.workload_files import FIGURE, listed, write_workload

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
@pytest.mark.long
def test_a_server_gives_a_figure(name, user):
    with mitibench_as(user) as mitibench:
        need_workload(mitibench, name)
        main, *further = mitibench.json("run", name, *SMALL[name], "--rounds", 1)["results"]
        assert main["entries"][0]["value"] > 0 and not scratch_files(mitibench)
        figures = {result["title"].removeprefix("[stand-in] "): result["entries"][0]["value"] for result in further}
        assert list(figures) == (["Server CPU a transaction"] if "pgbench" in name else ["Server CPU a request", "p99 latency"])
        assert all(result["secondary"] for result in further) and all(value > 0 for value in figures.values())
        cpus_kept_busy = main["entries"][0]["value"] * further[0]["entries"][0]["value"] / 1e6
        assert cpus_kept_busy < 2 * os.cpu_count()


def hold_trial(mitibench, name, *options):
    """Starts a copy whose trial waits. Returns the front end, the trial's mark, the runner's id and the port."""
    need_workload(mitibench, name)
    family = name.partition("/")[0]
    content = read_family(family)
    held = {"trial": HELD_TRIAL, "figures": [], "require": []}
    if family == "netperf":  # as iperf3
        content["needs"] = [{"program": "not-installed"}]
        content["otherwise"]["variants"]["tcp-stream"].update(held)
    write_copy(mitibench, family, {**content, **held})
    front = mitibench.start("run", name.replace(family, "copy"), "--rounds", 1, *options)
    [mark] = wait_for(lambda: list(Path(mitibench.env["TMPDIR"]).glob("*/work/held")))
    runner, port = map(int, mark.read_text().split())
    return front, mark, runner, port


def started_by(runner):
    """A tree's reaper is mitibench's own, and runs no program."""
    children = Path(f"/proc/{runner}/task/{runner}/children").read_text().split()
    reapers = [pid for pid in children if Path(f"/proc/{pid}/comm").read_text() == "tree-reaper\n"]
    return [pid for pid in children if pid not in reapers] + [pid for reaper in reapers for pid in descendants(reaper)]


def listening_ports(pid):
    rows = [line.split() for line in Path(f"/proc/{pid}/net/tcp").read_text().splitlines()[1:]]
    return {int(row[1].partition(":")[2], 16) for row in rows if row[3] == "0A"}


@pytest.mark.parametrize("name", [*SMALL, "netperf/tcp-stream"])
@pytest.mark.long
def test_no_server_runs_as_root_or_in_an_open_folder(name):
    with mitibench_as("root") as mitibench:
        front, mark, runner, _ = hold_trial(mitibench, name)
        assert mark.parent.stat().st_mode & 0o077 == 0
        servers = started_by(runner)
        assert len(servers) >= 2 and not any("\nUid:\t0\t" in Path(f"/proc/{pid}/status").read_text() for pid in servers)
        front.terminate()
        front.wait(30)


@pytest.mark.parametrize("user", USERS)
def test_redis_listens_where_no_other_user_is(user):
    with mitibench_as(user) as mitibench:
        front, _, runner, port = hold_trial(mitibench, "redis/set")
        [server] = [pid for pid in started_by(runner) if Path(f"/proc/{pid}/comm").read_text() == "redis-server\n"]
        assert port not in listening_ports("self")
        is_on_a_socket = "stand-in" in listed(mitibench)["copy/set"]["summary"].lower()
        assert listening_ports(server) == (set() if is_on_a_socket else {port})
        front.terminate()
        front.wait(30)


def without_namespaces(mitibench, *args):
    """Runs in a user namespace below which no network namespace may be made."""
    script = 'echo 0 >/proc/sys/user/max_net_namespaces && exec unshare --map-user=1 --map-group=1 "$@"'
    if subprocess.run(["unshare", "-r", "sh", "-c", script, "sh", "true"], capture_output=True, check=False).returncode:
        pytest.skip("there is no user namespace here in which to forbid private networks")
    return subprocess.run(
        ["unshare", "-r", "sh", "-c", script, "sh", mitibench.path, *args],
        env=mitibench.env, cwd=mitibench.cwd, capture_output=True, text=True, check=False)


def test_without_a_private_network_redis_is_a_stand_in_on_a_socket(mitibench):
    need_workload(mitibench, "redis/get")
    done = without_namespaces(mitibench, "run", "redis", "--rounds", "1", "--set", "requests=20000", "--json")
    results = [result for result in json.loads(done.stdout)["results"] if not result["secondary"]]
    assert len(results) == 5
    assert all("stand-in" in result["title"].lower() and result["entries"][0]["value"] > 0 for result in results)


@pytest.fixture
def hosts(mitibench):
    need_clush()
    with contextlib.closing(MockHosts(mitibench)) as mock:
        yield mock


def give_workload(hosts, host, text):
    folder = Path(hosts.environment(host)["XDG_CONFIG_HOME"]) / "mitibench" / "workloads"
    folder.mkdir(parents=True)
    (folder / "mine.json").write_text(text)


def test_a_host_has_its_private_network_though_this_machine_has_none(mitibench, hosts):
    own = write_workload(mitibench, private_network=True, otherwise={"private_network": False, "stand_in": "echo", "trial": "echo =1"})
    give_workload(hosts, "a", own.read_text())
    done = without_namespaces(mitibench, "run", "mine", "--hosts", "a", "--rounds", "1", "--json")
    [result] = json.loads(done.stdout)["results"]
    assert (result["title"], result["entries"][0]["value"]) == ("mine", 7)


def test_a_host_may_not_pass_a_stand_in_off_as_the_original(mitibench, hosts):
    (mitibench.cwd / "original").touch()
    own = write_workload(mitibench, needs=[{"file": str(mitibench.cwd / "original")}], otherwise={"needs": [], "stand_in": "echo"})
    give_workload(hosts, "alike", own.read_text())
    give_workload(hosts, "other", own.read_text().replace("original", "absent"))
    alike, other = mitibench.json("run", "mine", "--hosts", "alike,other", "--rounds", 1, status=1)["session"]["parts"]
    assert not alike["error"] and "mine is a stand-in here" in other["error"]


def test_without_a_private_network_or_a_stand_in_nothing_runs(mitibench):
    write_copy(mitibench, "none", {"private_network": True, "trial": f"touch {mitibench.cwd}/ran"})
    done = without_namespaces(mitibench, "run", "copy")
    assert done.returncode == 1 and "private network" in " ".join((done.stdout + done.stderr).split())
    assert not (mitibench.cwd / "ran").exists()


def test_the_server_runs_under_the_toggle(mitibench, toggle):
    need_workload(mitibench, "nginx")
    worker = "$(tr -d ' ' < /proc/$(cat nginx.pid)/task/$(cat nginx.pid)/children)"
    write_copy(mitibench, "nginx", {
        **read_family("nginx"), "require": [], "figures": {"pattern": r"=(\d)", "direction": "lower"},
        "trial": f"echo =$((1 + $(grep -c '{PROTECTED[toggle]}' /proc/{worker}/status)))"})
    assert [entry["samples"] for entry in run_once(mitibench, "copy", "--vary", toggle)] == [[1], [2]]


@pytest.mark.parametrize("name", [*SMALL, "netperf/tcp-stream"])
@pytest.mark.long
def test_only_the_server_is_under_the_toggle_but_for_netperf(mitibench, name):
    def is_filtered(pid):
        return filters(pid) > filters("self")

    def filters(pid):
        return int(Path(f"/proc/{pid}/status").read_text().partition("Seccomp_filters:")[2].split()[0])

    need_toggles(mitibench, "seccomp")
    if "Seccomp_filters:" not in Path("/proc/self/status").read_text():
        pytest.skip("this kernel does not count a process's filters")
    front, _, runner, _ = hold_trial(mitibench, name, "--set", "seccomp=on")
    client, *servers = started_by(runner)
    assert servers and all(map(is_filtered, servers))
    assert is_filtered(client) == name.startswith("netperf")
    front.terminate()
    front.wait(30)


def test_a_figure_is_divided_by_the_count_that_the_trial_prints(mitibench):
    figures = [FIGURE, *({**FIGURE, "title": word, "per": rf"(\d+) {word}", "scale": 10} for word in ("done", "failed", "absent"))]
    write_workload(mitibench, trial="echo 1 done; echo 4 done; echo 0 failed; echo =6", figures=figures)
    results = mitibench.json("run", "mine", "--rounds", 1, status=(0, 1))["results"]
    assert [result["entries"][0]["value"] for result in results] == [6, 15, None, None]
    write_workload(mitibench, figures=[{**FIGURE, "per": "requests"}])
    assert "a group around the count" in " ".join(mitibench("run", "mine", status=(1, 2)).stderr.split())


@pytest.mark.parametrize("parent", ["os.wait()", "pass"], ids=["reaped", "zombie"])
def test_the_cpu_time_of_a_worker_that_has_ended_is_the_servers(mitibench, parent):
    server = f"""import os, time
print("up", flush=True)
open("ask").read()
done = open("done", "w")
if not os.fork():
    while time.process_time() < 0.2: pass
    os._exit(0)
done.close()
{parent}
time.sleep(99)"""
    write_workload(mitibench, before="rm -f ask done; mkfifo ask done", trial="echo >ask; cat done; sleep 0.02", figures=[{"clock": "server-cpu"}],
                   server={"start": f"exec '{sys.executable}' -ISc '{server}'", "ready_when": "output:up"})
    [entry] = run_once(mitibench, "mine")
    assert 0.17 < entry["value"] < 0.3


def test_each_variant_keeps_its_own_further_rows_in_a_comparison(mitibench):
    write_workload(mitibench, trial="echo =$n", figures=[FIGURE, {**FIGURE, "title": "further"}],
                   variants={"a": {"parameters": {"n": 1}}, "b": {"parameters": {"n": 2}}})
    mitibench("run", "mine/a", "mine/b", "--rounds", 1)
    mitibench("run", "mine/b", "mine/a", "--rounds", 1)
    rows = [[entry["value"] for entry in result["entries"]] for result in mitibench.json("compare", 1, 2)["results"]]
    assert rows == [[1, 1], [1, 1], [2, 2], [2, 2]]


def test_sessions_that_toggled_different_sides_differ_and_never_pool(mitibench):
    need_toggles(mitibench, "seccomp")
    write_workload(mitibench, server={"start": "exec sleep 99", "ready": "true"})
    for side in ("both", "server", "server", "server"):
        mitibench("run", "mine", "--set", "seccomp=on", "--toggle-on", side, "--rounds", 1)
    first, rest = journal(mitibench, 4).read_text().split("\n", 1)
    begin = json.loads(first)
    begin["machine"]["kernel"] = "another"
    journal(mitibench, 4).write_text(f"{json.dumps(begin)}\n{rest}")
    assert re.search(r"--toggle-on\W+both\W+(\w+\W+)?server", mitibench("compare", 1, 2).stdout)
    shown = " ".join(mitibench("compare", 1, 2, 3, 4).stdout.split())
    assert "Sessions 1 and 2 ran in the same state, but are not pooled: they differ in --toggle-on" in shown
    assert "Sessions 2, 3 ran in the same state, and are pooled" in shown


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
    timeout = ("--timeout", "700ms") if ending == "timeout" else ()
    front, held, runner, port = hold_trial(mitibench, name, *timeout)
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
