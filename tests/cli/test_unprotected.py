"""What is shown in a campaign's boot. The program sees another /proc/cmdline, in a mount namespace of its own."""

import shlex
import subprocess

import pytest

from support.terminal import Pty


def boot_with(mitibench, parameters):
    line, wrapper = mitibench.cwd / "cmdline", mitibench.cwd / "in-boot"
    line.write_text(parameters + "\n")
    words = ["unshare", "-rm", "sh", "-c", 'mount --bind "$0" /proc/cmdline && exec "$@"', str(line)]
    if subprocess.run(shlex.join([*words, "true"]), shell=True, capture_output=True, check=False).returncode:
        pytest.skip("no mount namespace can be made here")
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.join([*words, str(mitibench.path)])} "$@"\n')
    wrapper.chmod(0o755)
    mitibench.path = wrapper


@pytest.mark.parametrize("parameter, told", [
    ("mitigations=off", "UNPROTECTED: a campaign booted with mitigations=off"),
    ("pti=on", "MAY BE UNPROTECTED: a campaign made this boot"),
])
def test_status_begins_with_the_exposure(mitibench, parameter, told):
    boot_with(mitibench, f"ro nosmt {parameter} mitibench.boot=t")
    assert mitibench("status").stdout.startswith(f" ! {told}.")
    assert mitibench.json("status")["unprotected"].startswith(told)


def test_the_machines_own_boot_has_no_such_warning(mitibench):
    boot_with(mitibench, "ro pti=off")
    assert "UNPROTECTED" not in mitibench("status").stdout
    assert mitibench.json("status")["unprotected"] is None


def test_every_screen_of_the_console_says_so(mitibench):
    boot_with(mitibench, "ro pti=off mitibench.boot=t")
    console = Pty(mitibench)
    console.expect(b"Quit")
    for key in b"2", b"3", b"4", b"1", b"?":
        console.send(key)
        console.settle()
        console.send(b"\x0c")  # Ctrl-L paints the whole screen again
        console.expect(b"UNPROTECTED: a campaign booted with pti=off")
        console.settle()
