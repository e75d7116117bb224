"""What a default export leaves out, and that its verdicts stay the same."""

import json
import re
import shlex
import socket
import stat
import subprocess
from pathlib import Path

import pytest

from support import journals, paths
from support.program import Mitibench

FORMATS = ("html", "markdown", "csv", "json", "pts-text", "pts-xml")
BOOT = "5f0c2a9e-77b1-4c3d-9a52-0e6d41b8c7f3"
MACHINE = {"hostname": "vault7.corp.example", "boot_id": BOOT, "kernel": "6.12.9-vault7",
           "boot_line": "BOOT_IMAGE=/vmlinuz root=UUID=d15c0000-aaaa ip=192.0.2.7 mitigations=auto,nosmt nopti kvm-intel.vmentry_l1d_flush=always -- mds=init"}
PRIVATE = ("vault7", "corp.example", BOOT[:8], "d15c0000", "192.0.2.7", "alice", "hunter2", "printed-this", "payroll")
FIGURES = {"syscall": (212, 231)}


def exported(mitibench, *words):
    return json.loads(mitibench("export", *words, "--format", "json").stdout)


def leaks(text, private=PRIVATE):
    return [word for word in private if word in text]


def verdicts(report):
    return [[(cost["verdict"], cost["text"]) for cost in result["comparisons"]] for result in report["results"]]


def write_report(path, labels=("a", "b"), **more):
    entries = [{"configuration": label, "value": 10 + index} for index, label in enumerate(labels)]
    path.write_text(json.dumps({
        "format": 1, "session": more.get("session", {}), "configurations": [{"label": label, "machine": more.get("machine", {})} for label in labels],
        "results": [{"title": title, "unit": "s", "direction": "lower", "entries": entries} for title in more.get("titles", ["t"])]}))
    return path


@pytest.fixture
def private(mitibench):
    """Session 1 was made by another user on another machine."""
    path = journals.write_session(mitibench.history, 1, "alice@vault7 token=hunter2", {"command": (1, 2)}, machine=MACHINE)
    begin, *events = map(json.loads, path.read_text().splitlines())
    command = ["/srv/payroll/bench", "--password=hunter2", "/home/alice/in", "/scratch/alice/out", "/dev/disk/by-uuid/d15c0000"]
    begin["plan"].update(workloads=[], command=command, directory="/srv/payroll", scratch="/home/alice/tmp", set=["api_key=hunter2"])
    begin["workloads"][0]["results"][0]["title"] = shlex.join(command)
    for configuration in begin["configurations"]:
        configuration["parameters"] = {"api_key": "hunter2"}
    events.insert(0, {"event": "note", "text": "/home/alice/tmp on vault7 is slow for hunter2"})
    path.write_text("".join(json.dumps(event) + "\n" for event in (begin, *events)))


@pytest.mark.parametrize("form", FORMATS)
def test_no_format_holds_anything_private(mitibench, private, form):
    words = ("--format", form, "--systems", "--runs")
    assert not leaks(mitibench("export", 1, *words).stdout)
    assert "hunter2" in mitibench("export", 1, *words, "--identify").stdout
    mitibench("export", 1, "--identify", "-o", "theirs.json")
    assert leaks(mitibench("export", "theirs.json", *words).stdout) in ([], ["payroll"])  # a file has no working folder


def test_what_stays_and_what_identify_puts_back(mitibench, private):
    report = exported(mitibench, 1)
    assert report["configurations"][0]["machine"]["boot_line"] == "mitigations=auto,nosmt nopti kvm-intel.vmentry_l1d_flush=always"
    plan = report["session"]["plan"]
    assert plan["command"] == ["./bench", "--password=***", "~/in", "/scratch/USER/out", "/dev/disk/by-uuid/***"]
    assert (plan["directory"], plan["scratch"]) == (".", "~/tmp")
    shown = mitibench.json("show", 1)
    assert shown["configurations"][0]["machine"]["boot_line"] == MACHINE["boot_line"]
    assert exported(mitibench, 1, "--identify") == shown


@pytest.mark.parametrize("options", [(), ("--unit", "ms")], ids=["no direction", "no conversion"])
def test_an_error_does_not_quote_a_captured_unit(mitibench, options):
    (mitibench.cwd / "say").write_text("7 printed-this")
    mitibench("run", "--rounds", 2, "--pattern", r"(\d+) (?<unit>.+)", *options, "--", "cat", "say", status=1)
    assert "'printed-this'" in exported(mitibench, 1, "--identify")["results"][0]["entries"][0]["error"]
    for form in FORMATS:
        assert not leaks(mitibench("export", 1, "--format", form).stdout)


def test_a_real_run_that_fails(mitibench, tmp_path):
    mitibench("run", "--rounds", 2, "--vary", "p=hunter2,hunter2b", "--", "sh", "-c",
              f"PGPASSWORD={{p}} printf %s-%s printed this; ls {tmp_path}/absent", status=1)
    (tmp_path / "say").write_text("printed-this")
    mitibench("run", "--rounds", 2, "--pattern", "(.+)", "--unit", "s", "--", "cat", "say", status=1)
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    assert leaks(mitibench("export", 1, 2, "--format", "json", "--identify").stdout) == ["hunter2", "printed-this"]
    for form in FORMATS:
        assert not leaks(mitibench("export", 1, 2, "--format", form).stdout, (*PRIVATE, boot, str(tmp_path)))
    assert exported(mitibench, 1)["configurations"][0]["machine"]["hostname"] != socket.gethostname()


MASKED = {
    "db --password=x1 -v": "db --password=*** -v",
    "db --password=x1,y=2 -v": "db --password=*** -v",
    "db --api-key x1 -v": "db --api-key *** -v",
    "db --token 'x1 y2' -v": "db --token *** -v",
    "db '--password=x1 y2' -v": "db '--password=***' -v",
    "db '--password=x1'\\''s y2' -v": "db '--password=***' -v",
    "env AWS_SECRET_ACCESS_KEY=x1/y+2 MYSQL_PWD=x1 db": "env AWS_SECRET_ACCESS_KEY=*** MYSQL_PWD=*** db",
    "sh -c 'PGPASSWORD=x1 psql'": "sh -c 'PGPASSWORD=*** psql'",
    "sh -c 'db --pass=x1'": "sh -c 'db --pass=***'",
    "sh -c 'DB_PASS=\"x1 y2\" psql'": "sh -c 'DB_PASS=*** psql'",
    shlex.join(["sh", "-c", "TOKEN='x1 y2' psql"]): "sh -c 'TOKEN=*** psql'",
    "sh -c 'TOKEN='\\''x1 y2'\\'' db'": "sh -c 'TOKEN=*** db'",
    "java -DdbPassword=x1 -DapiKey=x1": "java -DdbPassword=*** -DapiKey=***",
    "psql postgres://joe:x1@y/2@db:5432/app": "psql postgres://***@db:5432/app",
    "git clone https://x1@example.org/a": "git clone https://***@example.org/a",
    "curl 'http://a/?access_token=x1&n=2'": "curl 'http://a/?access_token=***&n=2'",
    "curl -H 'Authorization: Basic x1' -u joe:x1 a": "curl -H 'Authorization: ***' -u joe:*** a",
    "curl -d '{\"password\": \"x1 y2\"}' a": "curl -d '{\"password\": ***' a",
    "mysql -u joe -px1 app": "mysql -u joe -p*** app",
    "redis-benchmark -n 9 -a x1 -q": "redis-benchmark -n 9 -a *** -q",
    "cc -I/home/bob/include /Users/eve/a.c ~ann/b.c /root/c.c": "cc -I~/include ~/a.c ~/b.c ~/c.c",
    "ls /mnt/home/bob/a /tmp/build-bob": "ls /mnt/home/USER/a /tmp/build-USER",
}
PLAIN = ["spec_store_bypass_disable=on", "x264 --passes=2 --keyint 25 --key-size=16", "Pass: 2 - Key Algorithm: RSA",
         "make -p /rootfs/a http://example.org:80/users/1", "db --no-password app"]


def test_secrets_are_masked_in_every_spelling_and_nothing_else_is(mitibench, tmp_path):
    report = exported(mitibench, write_report(tmp_path / "in.json", session={"notes": [*MASKED, *PLAIN]}))
    assert report["session"]["notes"] == [*MASKED.values(), *PLAIN]


def test_texts_that_differ_only_in_a_secret_stay_apart_and_options_still_name_them(mitibench, tmp_path):
    labels = [f"token={value}: {cpu}" for cpu in ("i9", "i7") for value in ("x1", "y2")]
    source = write_report(tmp_path / "in.json", labels, titles=["db --key=x1", "db --key=y2"])
    report = exported(mitibench, source)
    assert [one["label"] for one in report["configurations"]] == ["token=***: i9", "token=*** (2): i9", "token=***: i7", "token=*** (2): i7"]
    assert verdicts(report) == verdicts(mitibench.json("show", source))
    options = ("--baseline", "token=y2", "--hide", "I7", "--exclude", "key=x1", "--price", "token=y2: i9=5")
    chosen = exported(mitibench, source, *options)
    assert verdicts(chosen) == verdicts(mitibench.json("show", source, *options))
    assert [one["title"] for one in chosen["results"]] == ["db --key=*** (2)"]
    assert [one["price"] for one in chosen["configurations"]] == [None, 5]


@pytest.mark.parametrize("form", ["json", "csv", "pts-xml"])
@pytest.mark.parametrize("sessions", [(1,), (2,), (3, 4, 5, 6)], ids=["fleet", "boots", "pooled"])
def test_an_export_imports_with_the_same_verdicts(mitibench, form, sessions):
    journals.write_fleet(mitibench.history, 1, {f"alice@vault7{n}": ("Xeon", {"syscall": (212, 231 + 20 * n)}) for n in range(3)})
    journals.write_boots(mitibench.history, 2, (72, 73, 71, 72.5), (212, 214, 211, 213))
    for number, value in ((3, 72), (4, 73), (5, 212), (6, 214)):
        journals.write_session(mitibench.history, number, "plain", {"syscall": (value,)},
                               machine={**MACHINE, "pti": value > 100, "boot_id": f"{BOOT[:-1]}{number}"})
    mitibench("export", *sessions, "--format", form, "-o", "out")
    mitibench("export", *sessions, "--format", form, "-o", "whole", "--identify")
    assert not leaks((mitibench.cwd / "out").read_text(), (*PRIVATE, '"boot-0-', ",boot-0-"))
    assert not leaks(mitibench("export", "./whole", "--format", form).stdout)
    again = mitibench.json("show", "./out")
    assert verdicts(again) == verdicts(mitibench.json("compare", *sessions))
    assert {verdict for verdict, _ in verdicts(again)[0]} == {"costs"}


@pytest.mark.parametrize("form", ["csv", "pts-xml"])
def test_each_host_keeps_its_own_round_limit(mitibench, form):
    path = journals.write_fleet(mitibench.history, 1, {f"web{n}": ("Xeon", FIGURES) for n in range(3)})
    path.write_text(re.sub(r'(\[1\].*"round_limit":)300', r"\g<1>12", path.read_text()))
    mitibench("export", 1, "--format", form, "-o", "out")
    result = mitibench.json("show", "./out")["results"][0]
    assert [entry.get("round_limit", result["round_limit"]) for entry in result["entries"]] == [300, 300, 12, 12, 300, 300]


def test_neutral_names_last_differ_and_do_not_follow_from_the_host_name(mitibench, tmp_path):
    def names(program, *sources):
        machine = exported(program, *sources)["configurations"][0]["machine"]
        return machine["hostname"], machine["boot_id"]

    (tmp_path / "elsewhere").mkdir()
    other = Mitibench(tmp_path / "elsewhere")
    for program in (mitibench, other):
        journals.write_session(program.history, 1, "one", FIGURES, machine=MACHINE)
    journals.write_session(mitibench.history, 2, "two", FIGURES, machine={"hostname": "vault8", "boot_id": BOOT[::-1]})
    host, boot = names(mitibench, 1)
    assert not {host, boot} & set(names(mitibench, 2))
    assert names(other, 1)[0] != host
    mitibench("export", 1, "-o", "out.json")
    assert names(mitibench, "out.json") == (host, boot)
    table = mitibench.history / "host-names"
    assert f"{host} {MACHINE['hostname']}\n" in table.read_text() and stat.S_IMODE(table.stat().st_mode) == 0o600


def test_a_host_named_after_a_workload_leaves_its_title(mitibench):
    journals.write_fleet(mitibench.history, 1, {name: ("Xeon", FIGURES) for name in ("syscall", "other")})
    report = exported(mitibench, 1)
    assert report["results"][0]["title"] == "The syscall loop"
    assert all(re.fullmatch(r"ssbd=\w+: anon-\w+", one["label"]) for one in report["configurations"])


def test_what_ssh_printed_is_left_out(mitibench):
    path = journals.write_fleet(mitibench.history, 1, {name: ("Xeon", FIGURES) for name in ("vault7", "other")})
    said = "no mitibench answered (alice@192.0.2.7: Permission denied (publickey).); try `ssh vault7 mitibench --version`"
    path.write_text(path.read_text().replace('"number":0,"state":"done"', f'"number":0,"state":"failed","cause":"{said}"'))
    assert said in mitibench("export", 1, "--format", "json", "--identify").stdout
    text = mitibench("export", 1, "--format", "json").stdout
    assert "no mitibench answered; try `ssh anon-" in text and not leaks(text)


@pytest.mark.parametrize("text", ["host,config,seconds\nvault7,off,1\nvault7,on,2\n",
                                  "Host: vault7\n\npti=off:\nreal 0m1.0s\n\npti=on:\nreal 0m2.0s\n"])
def test_a_host_that_another_tools_file_names(mitibench, tmp_path, text):
    (tmp_path / "in").write_text(text)
    assert "vault7" in mitibench("export", "./in", "--format", "json", "--identify").stdout
    assert not leaks(mitibench("export", "./in", "--format", "json").stdout)


def test_the_console_identifies_only_when_asked(mitibench, private):
    def page(*steps):
        subprocess.run([paths.BUILD / "screen-driver", "4", "e", *steps, "Enter", "Enter"], env=mitibench.env,
                       cwd=mitibench.cwd, capture_output=True, timeout=120, check=True)
        return (mitibench.cwd / "mitibench-1.html").rename(mitibench.cwd / "page").read_text()

    assert not leaks(page())
    assert "vault7" in page("End", "Enter", "Home")


def edit_begin(path, change):
    begin, *events = map(json.loads, path.read_text().splitlines())
    change(begin)
    path.write_text("".join(json.dumps(event) + "\n" for event in [begin, *events]))


def test_the_folders_of_options_and_the_hosts_of_boot_args_are_in_no_format(mitibench):
    for number in (1, 2):
        plan = {"input": f"/srv/payroll{number}/{{n}}/rows", "source": "/payroll/tree", "scratch": f"/mnt/payroll/{number}/tmp",
                "cc": "/opt/payroll/bin/gcc", "kernel": ["new=/build/payroll/bzImage"],
                "boot-args": [f"nopti hostname=vault7 nfsroot=files.corp.example:/{number} netconsole=@/,@192.0.2.7/ ip=dhcp"]}
        edit_begin(journals.write_session(mitibench.history, number, "a", {"syscall": (200,)}), lambda begin: begin["plan"].update(plan))
    for form in FORMATS:
        assert not leaks(mitibench("export", 1, 2, "--format", form).stdout), form
    text = mitibench("export", 1, "--format", "json").stdout
    assert '"/path/to/gcc"' in text and "new=/path/to/bzImage" in text and re.search(r"nopti hostname=anon-\w+ nfsroot=.* ip=dhcp", text)


def test_no_script_that_ships_is_masked(mitibench):
    def lines(value):
        if isinstance(value, (dict, list)):
            return [line for item in (value.values() if isinstance(value, dict) else value) for line in lines(item)]
        return [value] if isinstance(value, str) else []

    scripts = [line for path in sorted((paths.SOURCE / "src/workload/catalog").glob("*.json")) for line in lines(json.loads(path.read_text()))]
    assert "pass=0" in scripts
    edit_begin(journals.write_session(mitibench.history, 1, "a", FIGURES), lambda begin: begin["plan"].update(setup=scripts))
    assert [line for line in exported(mitibench, 1)["session"]["plan"]["setup"] if "***" in line and line not in scripts] == []


def test_a_cache_outside_the_home_is_hidden(mitibench):
    journals.write_session(mitibench.history, 1, "see /srv/payroll/mitibench/builds/build.log", FIGURES)
    text = mitibench("export", 1, "--format", "json", env={"XDG_CACHE_HOME": "/srv/payroll"}).stdout
    assert "see /path/to/mitibench/builds/build.log" in text
