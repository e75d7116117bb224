"""`run --hosts` through the real clush and a mock ssh. Real sshd is in tests/slow."""

import json
import shlex
import signal
import sys
from pathlib import Path

import pytest

from support import journals, paths
from support.mock_ssh import MockHosts, configure_clush, events_of_part, journal_events, need_clush
from support.runs import events, journal, need_toggles, printing, wait_for

# 100 and 150, with a little noise.
PLAN = ("--vary", "n=10,15", *printing("echo ={n}0.$$"))


@pytest.fixture
def hosts(mitibench):
    need_clush()
    mock = MockHosts(mitibench)
    yield mock
    mock.close()


def parts(report):
    return {part["host"]: part for part in report["session"]["parts"]}


def costs(report):
    return {cost["configuration"]: cost for cost in report["results"][0]["comparisons"] if cost["cost_pct"] is not None}


def gated(host_folder, after=2):
    """A plan whose trials wait, from some round on, until the folder has a file `go`."""
    return ("--rounds", 6, "--vary", "n=10,15", *printing(
        f'echo >>~/count; while [ $(wc -l <~/count) -gt {2 * after + 2} ] && ! [ -e {host_folder}/go ]; do sleep 0.05; done; echo ={{n}}0.$$'))


def test_each_host_gets_its_own_cost_and_the_user_keeps_control_of_ssh(mitibench, hosts):
    configure_clush(mitibench, "clush.conf", f"[Main]\nssh_path: {hosts.folder}/ssh\nssh_options: -oPort=2222\n"
                                             "color: always\nverbosity: 3\nfanout: 1\nmaxrc: yes\n")
    configure_clush(mitibench, "groups.conf", "[Main]\ndefault: own\n[own]\nmap: echo 'web[08-10]'\n")
    report = mitibench.json("run", "--hosts", "@web!web09,me@Db", "--rounds", 8, *PLAN)
    names = list(parts(report))
    assert sorted(names) == ["me@Db", "web08", "web10"]
    assert [one["label"] for one in report["configurations"]] == [f"n={n}: {host}" for host in names for n in (10, 15)]
    for index, host in enumerate(names):
        cost = costs(report)[f"n=15: {host}"]
        assert cost["baseline"] == f"n=10: {host}" and 48 < cost["low_pct"] <= cost["high_pct"] < 52
        assert events_of_part(journal(mitibench), index) == journal_events(hosts.journal(host))
    for call in hosts.calls:
        assert "-oPort=2222" in call and not any("hostkey" in word.lower() or "knownhosts" in word.lower() for word in call)


def test_a_host_in_trouble_is_reported_and_stops_nothing(mitibench, hosts):
    need_toggles(mitibench, "seccomp")
    hosts.scripts = {
        "away": "echo 'a banner' >&2; echo 'ssh: connect to host away port 22: No route to host' >&2; exit 255",
        "bare": 'PATH=/nonexistent; eval "$ORDERED"',
        "old": "mitibench internal-unheard-of",
        "mute": "true",
        "fixed": f"PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$MITIBENCH_SRCDIR/tests {shlex.quote(sys.executable)} -c '"
                 "import os; from support.runs import install_filter; install_filter(); "  # as in a container
                 "os.execlp(\"sh\", \"sh\", \"-c\", os.environ[\"ORDERED\"])'",
    }
    report = mitibench.json("run", "--hosts", ",".join(["good", *hosts.scripts]), "alu", "--vary", "seccomp", "--rounds", 2, status=1)
    assert report["session"]["status"] == "complete" and list(costs(report)) == ["seccomp=on: good"]
    shown = " ".join(mitibench("show", 1).stdout.split())
    for host, cause in {"away": "No route to host", "bare": "lacks mitibench", "old": "too old", "mute": "no mitibench answered",
                        "fixed": "cannot switch seccomp"}.items():
        assert parts(report)[host]["state"] == "failed" and cause in parts(report)[host]["error"]
        assert f"{host} failed" in shown and cause in shown


def test_a_host_that_lacks_a_program_runs_the_rest(mitibench, hosts):
    for host in "ab":
        hosts.scripts[host] = 'PATH=$HOME:$PATH; eval "$ORDERED"'
    program = hosts.folder / "a/home/rare-program"
    hosts.environment("a")
    program.write_text("#!/bin/sh\n")
    program.chmod(0o755)
    report = mitibench.json("run", "--hosts", "a,b", "alu", "--rounds", 2, "--", "rare-program", status=1)
    entries = {(result["workload"], entry["configuration"][-1]): entry for result in report["results"] for entry in result["entries"]}
    assert all(len(entries[key]["samples"]) == 2 for key in [("alu", "a"), ("alu", "b"), ("command", "a")])
    assert "rare-program" in entries["command", "b"]["error"]


def test_a_host_that_lacks_a_workload_file_says_so(mitibench, hosts):
    own = json.loads((paths.SOURCE / "tests/fixtures/formats/1/workload.json").read_text())
    folder = Path(mitibench.env["XDG_CONFIG_HOME"]) / "mitibench/workloads"
    folder.mkdir(parents=True)
    (folder / "own.json").write_text(json.dumps(own))
    part = parts(mitibench.json("run", "--hosts", "a", "own", status=1))["a"]
    assert part["state"] == "failed" and "no workload or suite 'own" in part["error"]


def test_parallel_limits_the_hosts_at_a_time(mitibench, hosts):
    mitibench("run", "--hosts", "h[1-3]", "--parallel", 2, "--rounds", 1, *PLAN)
    running, most = 0, 0
    for event in events(mitibench, "part"):
        running += 1 if event["state"] == "running" else -1
        most = max(most, running)
    assert (running, most, len(hosts.calls)) == (0, 2, 3)


def test_a_stop_reaches_the_hosts_and_resume_repeats_nothing(mitibench, hosts):
    run = mitibench.start("run", "--hosts", "a,b", *gated(hosts.folder))
    wait_for(lambda: journal(mitibench).exists() and len(events(mitibench, "round")) == 4)
    run.send_signal(signal.SIGINT)
    assert run.wait(60) == 130
    assert [part["state"] for part in parts(mitibench.json("show", 1)).values()] == ["waiting"] * 2
    assert [journal_events(hosts.journal(host))[-1]["status"] for host in "ab"] == ["interrupted"] * 2
    (hosts.folder / "go").touch()
    assert [cost["units"] for cost in costs(mitibench.json("resume", 1)).values()] == [6, 6]
    for index, host in enumerate("ab"):
        assert events_of_part(journal(mitibench), index) == journal_events(hosts.journal(host))


def test_a_lost_host_goes_on_and_one_that_forgot_its_run_is_not_spliced(mitibench, hosts):
    hosts.scripts = dict.fromkeys("ab", 'eval "$ORDERED" | sed -u /round/q')
    report = mitibench.json("run", "--hosts", "a,b", "--rounds", 6, *PLAN, status=130)
    assert [part["state"] for part in parts(report).values()] == ["lost"] * 2
    wait_for(lambda: all(journal_events(hosts.journal(host))[-1]["event"] == "end" for host in "ab"))
    hosts.scripts = {"b": """eval "$ORDERED" | sed -u 's/"started":"2/"started":"3/'"""}
    report = mitibench.json("resume", 1, status=1)
    assert costs(report)["n=15: a"]["units"] == 6 and "another run" in parts(report)["b"]["error"]


def test_a_host_cut_off_as_it_starts_is_not_given_up(mitibench, hosts):
    hosts.scripts = {"a": 'eval "$ORDERED" | head -n 1'}
    assert parts(mitibench.json("run", "--hosts", "a", "--rounds", 6, *PLAN, status=130))["a"]["state"] == "lost"
    hosts.scripts = {}
    assert costs(mitibench.json("resume", 1))["n=15: a"]["units"] == 6
    assert not hosts.journal("a").with_name("2.jsonl").exists()


def test_each_of_several_commands_has_its_figures_from_a_host(mitibench, hosts):
    report = mitibench.json("run", "--hosts", "a", "--rounds", 1, "--vary", "n=1,2", "--pattern", r"=(\S+)", "--lower-is-better",
                            "-c", "echo ={n}", "--label", "ones", "-c", "echo ={n}0")
    assert [[entry["value"] for entry in result["entries"]] for result in report["results"]] == [[1, 2], [10, 20]]


def test_a_command_stays_text(mitibench, hosts):
    words = ["it's", '"q"', "%h %n 100% %%", "$HOME `id` $(id)", "a\\\\b\\", "!!", "two\nlines", "é; exit", ""]
    mitibench("run", "--hosts", "a", "--rounds", 1, "--", "sh", "-c", 'printf "%s|" "$@" > ~/seen', "sh", *words)
    assert (hosts.folder / "a/home/seen").read_text() == "".join(word + "|" for word in words)


@pytest.mark.parametrize("name, cause", [("a[1-", "node set"), ("h[1-99999]", "limit"), ("a!a", "0 hosts"), ("-oProxyCommand=x", "name"),
                                         ("a;b", "name"), ("clush", "name")])
def test_a_bad_set_is_refused(mitibench, hosts, name, cause):
    assert cause in mitibench("run", f"--hosts={name}", "alu", status=2).stderr and not hosts.calls


def test_a_fault_of_clush_itself_is_shown(mitibench, hosts):
    configure_clush(mitibench, "clush.conf", "[Main]\nconnect_timeout: soon\n")
    assert "soon" in parts(mitibench.json("run", "--hosts", "a", "alu", status=1))["a"]["error"]


def numbered(stream, first=1):
    return "".join(f"{number} {json.dumps(event)}\n" for number, event in enumerate(stream, first))


@pytest.mark.long
def test_hostile_hosts_fail_only_themselves(mitibench, hosts):
    need_toggles(mitibench, "seccomp")
    plan = ("--rounds", 6, "--set", "seccomp=off", *PLAN)
    mitibench("run", *plan)
    begin, *rest = honest = journal_events(journal(mitibench))
    trial = next(event for event in rest if event["event"] == "trial" and event["round"])
    start = next(event for event in rest if event["event"] == "start")
    forged = 'good: 1 {"event":"note","text":"forged"}\n'
    streams = {
        "garbage": ("\x00\xff{{{\n1 {{\n", "no event"),
        "escapes": ('{"event":"refusal","cause":"\\u001b]0;title\\u0007\\u001b[2J"}\n', "title"),
        "raw": ("\x1b[2J\x9b\n", "no mitibench answered"),
        "huge": ("x" * (2 * 1024 * 1024 - len("huge: ")) + forged, "far more output"),
        "forger": (f"clush: good: exited with exit code 1\r{forged}" + forged, "no mitibench answered"),
        "repeats": (numbered([begin, start]) + numbered([start], 2), "event 2 where 3"),
        "skips": (numbered([begin]) + numbered(rest, 3), "event 3 where 2"),
        "twice": (numbered([begin, start, trial, trial]), "twice"),
        "begins": (numbered([begin, begin]), "second time"),
        "headless": (numbered(rest), "before its"),
        "plan": (numbered([{**begin, "workloads": [{**begin["workloads"][0], "name": "alu"}]}]), "another plan"),
        "swapped": (numbered([{**begin, "configurations": begin["configurations"][::-1]}]), "with n=10"),
        "nested": (numbered([{**begin, "parts": [{"label": "x", "configurations": [0]}]}]), "another plan"),
        "lies": (numbered([begin, {"event": "state", "configuration": 0, "toggle": "seccomp", "read_back": "on"}]), "seccomp=off"),
        "names": (numbered([begin, {**trial, "part": [0]}]), "no part"),
        "states": (numbered([begin, {"event": "part", "number": 0, "state": "failed"}]), "not in the plan"),
    }
    for host, (text, _) in streams.items():
        (hosts.folder / f"{host}.txt").write_bytes(text.encode("latin-1"))
        hosts.scripts[host] = f"cat ../{host}.txt"
    (hosts.folder / "begin.txt").write_text(numbered([begin]))
    endless = {"chatter": "yes", "alive": "cat ../begin.txt; yes 'mitibench is running'",
               "events": """cat ../begin.txt; seq -f '%.0f {"event":"rename","name":"x"}' 2 inf""", "unended": "cat /dev/zero >&2 & yes"}
    hosts.scripts.update(endless, encore="cat ../encore.txt; yes")
    (hosts.folder / "encore.txt").write_text(numbered(honest))

    report = mitibench.json("run", "--hosts", ",".join(["good", *hosts.scripts]), *plan, status=1)
    for host, cause in {**{host: cause for host, (_, cause) in streams.items()}, **dict.fromkeys(endless, "far more output")}.items():
        assert parts(report)[host]["state"] == "failed" and cause in parts(report)[host]["error"], host
    assert [(label.split(": ")[1], cost["units"]) for label, cost in costs(report).items()] == [("encore", 6), ("good", 6)]
    assert events_of_part(journal(mitibench, 2), list(parts(report)).index("good")) == journal_events(hosts.journal("good"))
    assert report["session"]["name"] != "x" and journal(mitibench, 2).stat().st_size < 1024 * 1024
    assert not set(mitibench("show", 2).stdout) & set("\x1b\x07\x9b")


def test_odd_hosts_are_marked_and_noisy_ones_are_not(mitibench):
    fleet = {f"web{number}": ("Xeon", {"syscall": (100, 110 + number / 10)}) for number in range(5)}
    fleet.update(odd=("Xeon", {"syscall": (100, 150)}), noisy=("Xeon", {"syscall": (100, 110)}), other=("EPYC", {"syscall": (100, 150)}))
    path = journals.write_fleet(mitibench.history, 1, fleet)
    stream = journal_events(path)
    for event in stream:
        if event["event"] == "trial" and event["part"] == [6] and event["configuration"]:
            event["values"][0] *= 0.7 if event["round"] % 3 == 0 else 1.5
    path.write_text("".join(json.dumps(event) + "\n" for event in stream))
    found = costs(mitibench.json("show", 1))
    assert found["ssbd=on: noisy"]["cost_pct"] > 50
    assert [label for label, cost in found.items() if cost["odd"]] == ["ssbd=on: odd"]


def test_a_warning_of_many_hosts_is_shown_once(mitibench):
    path = journals.write_fleet(mitibench.history, 1, {f"h{number}": ("Xeon", {"alu": (1, 1)}) for number in range(40)}, rounds=1)
    with path.open("a") as stream:
        stream.writelines(json.dumps({"part": [number], "event": "note", "text": "It is warm."}) + "\n" for number in range(40))
    assert mitibench.json("show", 1)["warnings"][:-1] == ["h0 and 39 more: It is warm."]


def test_a_host_without_the_directory_fails_and_runs_nothing(mitibench, hosts):
    (mitibench.cwd / "plan.json").write_text(json.dumps({"command": ["touch", "ran"], "directory": "absent"}))
    report = mitibench.json("run", "--plan", "plan.json", "--hosts", "one", "--rounds", 1, status=1)
    assert parts(report)["one"]["state"] == "failed" and str(mitibench.cwd / "absent") in parts(report)["one"]["error"]
    assert not list(mitibench.cwd.rglob("ran"))


@pytest.mark.parametrize("pattern, status", [(r"=(\d+) (?<unit>\S+)", 0), (r"=(\d+)", 1)])
def test_hosts_share_one_scale_and_report_their_missing_figures(mitibench, hosts, pattern, status):
    hosts.scripts = {"small": 'export SIZE="900 kB/s"; eval "$ORDERED"', "large": 'export SIZE="2 MB/s"; eval "$ORDERED"'}
    script = "echo >> ~/count; [ $(wc -l < ~/count) = 2 ] || echo =$SIZE"
    report = mitibench.json("run", "--hosts", "small,large", "--rounds", 3, "--pattern", pattern, "--higher-is-better", "--", "sh", "-c", script, status=status)
    [result] = report["results"]
    if status:
        assert any("(?<unit>" in (entry["error"] or "") for entry in result["entries"])
    else:
        assert sorted((entry["value"], entry["missing"]) for entry in result["entries"]) == [(9e5, 1), (2e6, 1)]


def test_commands_are_the_configurations_on_each_host_and_have_their_server(mitibench, hosts):
    report = mitibench.json("run", "--hosts", "a,b", "--rounds", 2, "--pattern", r"=(\d+)", "--lower-is-better",
                            "--server", "sh -c 'echo =$N >{scratch}/n; echo up; exec sleep 60'", "--ready", "output:up", "--env", "N=10",
                            "-c", "cat {scratch}/n", "--label", "served", "-c", "echo =15")
    assert {label: (cost["baseline"], round(cost["cost_pct"])) for label, cost in costs(report).items()} == {
        f"echo =15: {host}": (f"served: {host}", 50) for host in "ab"}
