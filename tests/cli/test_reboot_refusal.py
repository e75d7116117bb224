"""Each reason to refuse a campaign, on a made-up machine that has only that fault.

Every run is a --dry-run. Those as root have namespaces of their own, where they can write only to the test's folder
and cannot reach systemd. Real campaigns are in tests/slow/test_reboot.py.
"""

import json
import shlex
import subprocess

import pytest

from support import paths
from support.users import mitibench_as

# enter ROOT BUILD COMMAND...: only the programs, the libraries and /proc come from this machine.
ENTER = """
set -e
root=$1 build=$2
shift 2
for folder in /usr /bin /lib /lib64 /etc/ld.so.cache "$build"; do
    if [ -d "$folder" ]; then
        mkdir -p "$root$folder"
    elif [ -e "$folder" ]; then
        touch "$root$folder"
    else
        continue
    fi
    mount --rbind "$folder" "$root$folder"
    mount -o remount,bind,ro "$root$folder"
done
mount --rbind /proc "$root/proc"
mount --bind "$root/cmdline" "$root/proc/cmdline"
exec unshare --root="$root" "$@"
"""
FOLDERS = "etc proc run/systemd/system var/lib history scratch home".split()


class Machine:
    def __init__(self, mitibench):
        self.mitibench = mitibench
        self.root = mitibench.cwd / "machine"
        for folder in FOLDERS:
            (self.root / folder).mkdir(parents=True)
        for folder in self.root, *self.root.rglob("*"):
            folder.chmod(0o755)
        (self.root / "cmdline").write_text("ro\n")
        self.enter = ["unshare", "-rmn", "sh", "-c", ENTER, "enter", str(self.root), str(paths.BUILD)]
        entered = subprocess.run([*self.enter, "true"], capture_output=True, text=True, check=False)
        if entered.returncode:
            pytest.skip(f"no made-up machine can be entered here: {entered.stderr.strip()}")

    def refusal(self, *words):
        wrapper = self.mitibench.cwd / "in-machine"
        wrapper.write_text(f'#!/bin/sh\nexec {shlex.join([*self.enter, str(paths.BUILD / "mitibench")])} "$@"\n')
        wrapper.chmod(0o755)
        self.mitibench.path = wrapper
        places = {"MITIBENCH_HOME": "/history", "TMPDIR": "/scratch", "HOME": "/home",
                  "XDG_CONFIG_HOME": None, "XDG_CACHE_HOME": None, "PATH": "/usr/bin:/usr/sbin"}
        said = refusal(self.mitibench, *words, env=places)
        assert not list((self.root / "history").iterdir())
        return said


def refusal(mitibench, *words, **options):
    done = mitibench("run", *(words or ["syscall"]), "--vary", "mitigations", "--via", "reboot", "--dry-run", status=2, **options)
    return " ".join(done.stderr.split())


@pytest.fixture
def machine(mitibench):
    return Machine(mitibench)


def test_an_ordinary_user_is_refused():
    with mitibench_as("ordinary") as mitibench:
        assert "only root can reboot this machine" in refusal(mitibench)


@pytest.mark.parametrize("mark", ["run/systemd/container", "run/.containerenv", ".dockerenv"])
def test_a_container_is_refused(machine, mark):
    (machine.root / mark).touch()
    assert "this is a container" in machine.refusal()


def test_a_machine_without_systemd_is_refused(machine):
    (machine.root / "run/systemd/system").rmdir()
    assert "systemd does not run this machine" in machine.refusal()


def test_a_boot_that_a_campaign_made_is_refused(machine):
    (machine.root / "cmdline").write_text("ro mitibench.boot=t\n")
    assert "this boot was made for a campaign" in machine.refusal()


def test_a_second_campaign_is_refused(machine):
    folder = machine.root / "var/lib/mitibench-campaign"
    folder.mkdir()
    (folder / "state.json").write_text(json.dumps({"history": "/other", "session": 7, "method": "grub"}))
    assert "cancel it with `MITIBENCH_HOME=/other mitibench stop 7`" in machine.refusal()


@pytest.mark.parametrize("folder", ["history", "var/lib", "scratch"])
def test_a_folder_that_others_can_change_is_refused(machine, folder):
    cause = f"another user can change /{folder},"
    assert cause not in machine.refusal()  # it has no boot loader, so it is refused later on
    (machine.root / folder).chmod(0o777)
    assert cause in machine.refusal()


@pytest.mark.parametrize("words", [
    ("-c", "true", "-c", "sh /open/job | cat"),
    ("-c", "true", "--prepare", "sh /open/job"),
    ("-c", "true", "--server", "true --config=/open/job", "--ready", "output:up"),
    ("-c", "true", "--env", "PYTHONPATH=/{folder}", "--set", "folder=open"),
    ("-c", "true", "--env", "PATH=/usr/bin:/open"),
    ("saved",),
])
def test_what_a_command_runs_must_be_roots_alone(machine, words):
    (machine.root / "open").mkdir(0o755)
    (machine.root / "open/job").touch(0o644)
    workloads = machine.root / "home/.config/mitibench/workloads"
    workloads.mkdir(parents=True)
    (workloads / "saved.json").write_text(json.dumps({
        "format": 1, "steps": "commands", "trial": "true", "env": {"PYTHONPATH": "/open"}, "figures": [{"clock": "elapsed", "unit": "seconds"}]}))
    assert "another user can change" not in machine.refusal(*words)
    (machine.root / "open").chmod(0o777)
    assert "another user can change /open," in machine.refusal(*words)
