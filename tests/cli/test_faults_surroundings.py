"""Odd clocks, CPU sets, sandboxes, users, locales and terminals."""

import json
import os
import platform
import pwd
import re
import subprocess
import time
from pathlib import Path

import pytest

from support import journals, paths
from support.faults import assert_nothing_left
from support.runs import events, install_filter, printing
from support.terminal import Pty
from support.users import mitibench_as

CPUS = sorted(os.sched_getaffinity(0))
needs_two_cpus = pytest.mark.skipif(len(CPUS) < 2, reason="there is only one CPU")


def build(*command):
    try:
        subprocess.run(command, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError) as error:
        pytest.skip(f"{command[0]} cannot make this test's input: {error}")


def denying(call):
    numbers = {"x86_64": dict(prctl=157, seccomp=317, sched_setaffinity=203, perf_event_open=298, fdatasync=75),
               "aarch64": dict(prctl=167, seccomp=277, sched_setaffinity=122, perf_event_open=241, fdatasync=83)}
    if platform.machine() not in numbers:
        pytest.skip("the system call numbers of this architecture are not known")
    return {"preexec_fn": lambda: install_filter(numbers[platform.machine()][call])}


def test_a_clock_step_changes_no_figure_and_no_order(mitibench, tmp_path):
    build("cc", "-shared", "-fPIC", "-o", tmp_path / "step.so", paths.SOURCE / "tests" / "support" / "clock_step.c")
    env = {"LD_PRELOAD": tmp_path / "step.so", "ASAN_OPTIONS": mitibench.env["ASAN_OPTIONS"] + ":verify_asan_link_order=0"}
    mitibench("run", "--rounds", 1, "--", "true")
    start = time.monotonic()
    report = mitibench.json("run", "--rounds", 3, "--", "sleep", "0.01", env=env)
    samples = report["results"][0]["entries"][0]["samples"]
    assert len(samples) == 3 and min(samples) >= 0.01
    assert sum(samples) <= events(mitibench, "end", 2)[0]["seconds"] <= time.monotonic() - start
    assert mitibench.json("show", "last")["session"]["started"].startswith("2000-12")


@needs_two_cpus
def test_a_narrow_cpu_set_is_kept_to(mitibench):
    narrow = {"preexec_fn": lambda: os.sched_setaffinity(0, CPUS[:1])}
    report = mitibench.json("run", "--rounds", 1, *printing("echo =$(nproc)"), **narrow)
    assert report["results"][0]["entries"][0]["samples"] == [1]
    assert str(report["configurations"][0]["machine"]["cpus"]) == "1"
    mitibench("run", "ctx-switch", "--rounds", 1, **narrow)
    assert "outside this process's CPU set" in mitibench("run", "alu", "--cpu", CPUS[1], status=2, **narrow).stderr


@needs_two_cpus
def test_a_cpu_set_that_narrows_in_a_run_is_reported(mitibench):
    report = mitibench.json("run", "--rounds", 1, *printing(f"taskset -cp {CPUS[0]} $PPID; echo =1"))
    assert any(f"CPUs changed from {len(CPUS)} to 1" in warning for warning in report["warnings"])


@pytest.mark.parametrize("call", ["seccomp", "perf_event_open", "prctl"])
def test_a_containers_filter_is_named(mitibench, call):
    report = mitibench.json("run", "--vary", "none", "--rounds", 2, *printing("echo =4"), **denying(call))
    assert report["results"][0]["entries"][0]["samples"] == [4, 4]
    assert any("adopt orphans" in warning for warning in report["warnings"]) == (call == "prctl")
    assert "container or sandbox" in mitibench("run", "alu", "--vary", "seccomp", status=2, **denying(call)).stderr
    assert_nothing_left(mitibench)


@pytest.mark.parametrize(("call", "cause"), [("sched_setaffinity", "cannot pin it to CPU"), ("fdatasync", "to its disk")])
def test_a_refused_call_is_named(mitibench, call, cause):
    assert cause in mitibench("run", "alu", "--rounds", 1, status=1, **denying(call)).stderr


def test_a_user_without_a_home():
    if os.geteuid() != 0:
        pytest.skip("the tests do not run as root")
    with mitibench_as("ordinary") as mitibench:
        unknown = min(set(range(60000, 65000)) - {user.pw_uid for user in pwd.getpwall()})
        mitibench.account = pwd.struct_passwd(("", "", unknown, unknown, "", "", ""))
        for folder in (mitibench.history, mitibench.env["TMPDIR"]):
            os.chown(folder, unknown, unknown)
        env = {name: None for name in mitibench.env if name.endswith("HOME")}
        for command in ("status", "list", "help"):
            mitibench(command, env=env)
        assert "no home folder; set HOME" in mitibench("run", "alu", env=env, status=1).stderr
        del env["MITIBENCH_HOME"]
        mitibench("run", "alu", "--rounds", 1, env=env)


def test_closed_standard_streams_do_not_become_other_files(mitibench):
    mitibench("run", "--rounds", 2, *printing("cat && echo =4"), preexec_fn=lambda: os.closerange(0, 3), status=1)
    assert mitibench.json("show", 1)["results"][0]["entries"][0]["samples"] == [4, 4]


def test_a_locale_changes_no_number_and_no_word(mitibench, tmp_path):
    """Turkish has decimal commas, and its capital of i is not I."""
    others = "COLLATE TIME MONETARY MESSAGES PAPER NAME ADDRESS TELEPHONE MEASUREMENT IDENTIFICATION".split()
    sources = {"CTYPE": "tr_TR", "NUMERIC": "tr_TR", **dict.fromkeys(others, "C")}  # its collation is slow to compile
    (tmp_path / "source").write_text("".join(f'LC_{part}\ncopy "{name}"\nEND LC_{part}\n' for part, name in sources.items()))
    build("localedef", "-i", tmp_path / "source", "-f", "UTF-8", tmp_path / "tr_TR.UTF-8")
    env = {"LOCPATH": f"{tmp_path}:/usr/lib/locale", "LC_ALL": "tr_TR.UTF-8"}
    command = printing("env printf =%.1f 15e-1 | tee printed")
    report = mitibench.json("run", "--rounds", 2, "--timeout", "60.5s", "--size", "QUICK", *command, env=env)
    assert (tmp_path / "printed").read_text() == "=1,5" and report["results"][0]["entries"][0]["samples"] == [1.5, 1.5]
    journals.write_session(mitibench.history, 2, "two", {"alu": (1.5, 2.25)})
    for words in (("show", 2), ("history",), *(("export", 2, "--format", name) for name in ("csv", "json", "pts-xml", "html"))):
        turkish, plain = (re.sub(r"<LastModified>[\d :-]+", "", mitibench(*words, env=given).stdout) for given in (env, {}))  # the time of the export
        assert turkish == plain


def test_a_direct_colour_terminal_gets_no_palette_number(mitibench, tmp_path):
    (tmp_path / "direct").write_text(
        "direct|direct colour,\n RGB, colors#0x1000000, pairs#0x10000, setaf=\\E[38:%p1%dm, setab=\\E[48:%p1%dm, use=xterm,\n")
    build("tic", "-x", "-o", tmp_path / "terminfo", tmp_path / "direct")
    themes = Path(mitibench.env["XDG_CONFIG_HOME"]) / "mitibench" / "themes"
    themes.mkdir(parents=True)
    (themes / "mine.json").write_text(json.dumps({"rule": "208", "text": "green"}))
    output = Pty(mitibench, "--theme", "mine", env={"TERM": "direct", "TERMINFO": tmp_path / "terminfo"}).expect(b"Quit")
    assert b"38:2m" in output and b"38:208m" not in output
