"""Setting a workload up from the console. The package manager and sudo are mocks, so nothing is installed."""

import os
import shutil

import pytest

from support.runs import wait_for
from support.terminal import Pty
from support.users import mitibench_as
from support.workload_files import write_workload

SUDO = """stty -echo; printf '[sudo] password for you: '; IFS= read -r typed; stty echo; echo
[ "$typed" = ' open sesame' ] && exec "$@"; echo 'Sorry, try again.'; exec "$0" "$@" """


@pytest.fixture
def user():
    if not shutil.which("apt-get") and not shutil.which("dnf"):
        pytest.skip("this system has neither apt nor dnf")
    with mitibench_as("ordinary") as program:
        yield program


def open_consent(user, install, sudo='exec "$@"'):
    """`install` is what the package manager does. The workload `mine` needs the file `brought`."""
    folder = user.cwd / "mocks"
    folder.mkdir()
    manager = f'cd "{user.cwd}"; touch called; case $1 in install) {install} ;; esac'
    for name, script in {"apt-get": manager, "dnf": manager, "sudo": sudo}.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    write_workload(user, needs=[{"file": str(user.cwd / "brought"), "apt": "tool", "dnf": "tool"}])
    pty = Pty(user, env={"DPKG_ROOT": str(user.cwd / "root"), "PATH": f"{folder}{os.pathsep}{user.env['PATH']}"})
    pty.expect(b"Quit")
    pty.send(b"/^mine\rS")
    pty.expect(b"Go ahead?")
    assert not (user.cwd / "called").exists()
    return pty


def test_a_password_is_typed_unseen_and_the_workload_ends_up_ticked(user):
    pty = open_consent(user, "touch brought", SUDO)
    pty.send(b"y")
    pty.expect(b"not shown")
    pty.send(b" open sesame\r")
    assert b"sesame" not in pty.expect(b"Ready and ticked")
    pty.send(b"\x0c")
    pty.expect(b"run mine")


def test_progress_shows_and_cancelling_waits_for_the_package_manager(user):
    pty = open_consent(user, "trap 'sleep 0.2; touch cleaned; exit 1' INT; echo Unpacking; while :; do sleep 0.1; done")
    pty.send(b"y")
    pty.expect(b"Unpacking")
    pty.send(b"\x03")
    pty.expect(b"cancelled")
    assert (user.cwd / "cleaned").exists() and pty.process.poll() is None


def test_a_failure_stays_on_the_screen_and_readiness_is_checked_again(user):
    pty = open_consent(user, "echo 'E: no such package'; exit 100")
    pty.send(b"y")
    assert b"no such package" in pty.expect(b"tries again")
    (user.cwd / "brought").touch()
    pty.send(b"\rS")
    pty.expect(b"meanwhile")


def test_a_console_that_is_ended_takes_its_set_up_along(user):
    pty = open_consent(user, "trap 'touch cleaned; exit 1' INT; echo Unpacking; while :; do sleep 0.1; done")
    pty.send(b"y")
    pty.expect(b"Unpacking")
    pty.process.terminate()
    pty.wait()
    wait_for((user.cwd / "cleaned").exists)
