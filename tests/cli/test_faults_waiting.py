"""A front end that cannot take signals or wait for its runner says so and ends. It is never deaf to Ctrl-C."""

import json
import subprocess

import pytest

from support import paths
from support.terminal import Pty

CAUSES = {"signalfd": "cannot watch for signals", "poll": "cannot wait for input"}
ENDLESS = ["sleep", "500"]
PATIENCE_SECONDS = 20


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("preload") / "failing_call.so"
    source = paths.SOURCE / "tests" / "support" / "failing_call.c"
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", path, source], check=True)
    return path


@pytest.fixture
def failing(mitibench, library):
    sanitizer = mitibench.env["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
    return lambda call: {"LD_PRELOAD": library, "FAILING_CALL": call, "ASAN_OPTIONS": sanitizer}


def statuses(mitibench):
    return [session["status"] for session in mitibench.json("history")]


@pytest.mark.parametrize("words", [["run", "--", *ENDLESS], ["setup", "alu"]], ids=["run", "setup"])
def test_nothing_starts_without_signals(mitibench, failing, words):
    done = mitibench(*words, env=failing("signalfd"), status=1, timeout=PATIENCE_SECONDS)
    assert CAUSES["signalfd"] in done.stderr
    assert statuses(mitibench) == []


def test_a_lasting_poll_error_stops_the_run(mitibench, failing):
    done = mitibench("run", "--", *ENDLESS, env=failing("poll"), status=1, timeout=PATIENCE_SECONDS)
    assert CAUSES["poll"] in done.stderr and "mitibench resume 1" in done.stderr
    assert statuses(mitibench) == ["interrupted"]
    for call, cause in CAUSES.items():
        assert cause in mitibench("resume", 1, env=failing(call), status=1, timeout=PATIENCE_SECONDS).stderr
        assert statuses(mitibench) == ["interrupted"]


@pytest.mark.parametrize("call, status", [("signalfd", 2), ("poll", 1)])
def test_a_subrun_tells_its_starter(mitibench, failing, call, status):
    request = mitibench.cwd / "request.json"
    request.write_text(json.dumps({"plan": mitibench.json("run", "--dry-run", "--", *ENDLESS)}))
    done = mitibench("internal-part", request, env=failing(call), status=status, timeout=PATIENCE_SECONDS)
    assert CAUSES[call] in done.stdout


@pytest.mark.parametrize("call", CAUSES)
def test_the_console_ends_with_the_terminal_restored(mitibench, failing, call):
    pty = Pty(mitibench, env=failing(call))
    pty.expect(CAUSES[call].encode())
    assert pty.wait() == 1 and pty.is_restored()
