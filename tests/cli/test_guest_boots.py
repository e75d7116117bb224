"""A guest's hardware, its logs, and what its boots share, with a stand-in for QEMU. Real boots are in tests/slow."""

import json
import shutil
from pathlib import Path

import pytest

from support import journals
from support.runs import events, journal, wait_for
from support.stand_in_guest import StandInGuest

GUEST = ("--via", "guest", "--rounds", 1)
HARMLESS = """\
[    0.000000] Linux version 6.1.0 (builder@secret-host)
[    0.100000] RETBleed: WARNING: Spectre v2 mitigation leaves CPU vulnerable to RETBleed attacks, data leaks possible!
[    0.200000] Kernel command line: console=ttyS0 panic=-1 oops=panic
[    0.300000] printk: debug: ignoring loglevel setting. \x1b[2J
"""
WARNINGS = {
    "WARNING: CPU: 1 PID: 7 at /home/ada/linux/kernel/sched/core.c:31 pick+0x1c/0x40": "WARNING: sched/core.c:31 pick",
    "WARNING: mm/slub.c:12 at free+0x1/0x2, CPU#0: secret/12": "WARNING: mm/slub.c:12 at free",
    "watchdog: BUG: soft lockup - CPU#0 stuck for 26s! [secret:12]": "BUG: soft lockup",
    "BUG: scheduling while atomic: secret/12/0x00000002": "BUG: scheduling while atomic",
    "INFO: task secret:12 blocked for more than 120 seconds.": "task blocked",
    "rcu: INFO: rcu_preempt detected stalls on CPUs/tasks:": "rcu_preempt stall",
    "Out of memory: Killed process 12 (secret) total-vm:1kB": "Out of memory",
    "unchecked MSR access error: WRMSR to 0x48 (tried to write 0x4)": "unchecked MSR access error: WRMSR to 0x48",
    "Oops: general protection fault, probably for non-canonical address": "general protection fault",
}


@pytest.fixture
def guest(mitibench):
    """Each boot prints the file console-N to its console, and keeps QEMU's arguments."""
    stand_in = StandInGuest(mitibench)
    qemu = stand_in.folder / "qemu-system-x86_64"
    extra = 'echo "$*" >"$folder/arguments"; cat "$folder/console-$boot" >>console.log 2>/dev/null\n'
    qemu.write_text(qemu.read_text().replace("cp order.json", extra + "cp order.json"))
    (stand_in.kit / "has-disk-modules").touch()
    return stand_in


def test_logs_are_kept_and_warnings_become_notes(mitibench, guest):
    lines = list(WARNINGS)
    for boot in range(3):
        printed = "".join(f"[   1.5][  T12] {line}\r\n" for line in lines[3 * boot:3 * boot + 3])
        flood = "[   1.0] chatter\n" * 30000 if boot == 2 else ""
        (guest.folder / f"console-{boot + 1}").write_text(HARMLESS + flood + printed + flood + "last words\n")
    warnings = mitibench.json("run", "alu", *GUEST, "--boots", 3)["warnings"]
    assert [text.split('"')[1] for text in warnings if "kernel warned" in text] == list(WARNINGS.values())
    first = mitibench("log", 1, 1).stdout
    assert first.startswith("== boot 1 of 3") and lines[0] + "\n" in first and lines[3] not in first and "\x1b" not in first
    flooded = mitibench.json("log", "last")["logs"][2]["text"]
    assert flooded.startswith(HARMLESS) and flooded.endswith("last words\n") and "left out" in flooded and len(flooded) < 270000
    assert "secret" not in mitibench("export", 1, "--format", "json").stdout
    assert "boots 1 to 3" in mitibench("log", 1, 4, status=2).stderr


@pytest.mark.long
def test_every_boot_has_the_same_hardware_and_work(mitibench, guest):
    mitibench("run", "alu", *GUEST, "--boots", 3, "--guest-cpus", 4, "--guest-memory", "0.5 GiB")
    assert "-smp 4,threads=2 -m 512 " in (guest.folder / "arguments").read_text()
    first, *later = [event["iterations"] for event in events(mitibench, "start")]
    assert first >= 1 and later == [first, first]
    mitibench("run", "alu", *GUEST, "--boots", 1)
    assert "--guest-memory" in [difference["what"] for difference in mitibench.json("compare", 1, 2)["overall"][0]["differences"]]


@pytest.mark.long
def test_a_skipped_workload_ends_at_once_and_stays_out_of_later_boots(mitibench, guest):
    front = mitibench.start("run", *GUEST, "--boots", 2, "-c", "echo >>began; sleep 100", "--label", "slow", "-c", "true", "--set", "seccomp=off", "alu")
    wait_for((mitibench.cwd / "began").exists)
    assert "no workload 'slw' left" in mitibench("skip", 1, "slw", status=2).stderr
    assert len(mitibench.json("skip", 1, "slow")["skipped"]) == 1
    front.communicate(timeout=60)
    session = mitibench.json("show", 1)["session"]
    assert session["status"] == "complete" and [part["state"] for part in session["parts"]] == ["done", "done"]
    assert len(session["left_out"]) == 1 and (mitibench.cwd / "began").read_text() == "\n"
    assert "nothing left to skip" in mitibench("skip", 1, "alu", status=2).stderr


@pytest.mark.long
def test_skipping_needs_no_runner(mitibench, guest):
    mitibench("run", "alu", "syscall", *GUEST, "--boots", 1)
    journal(mitibench).write_text(journal(mitibench).read_text().splitlines(keepends=True)[0])
    mitibench("skip", 1, "alu")
    assert mitibench.json("resume", 1, status=(0, 1))["session"]["left_out"] == ["alu"]
    assert {event["workload"] for event in events(mitibench, "trial")} == {1}


def test_skipping_in_a_run_on_this_machine(mitibench):
    mitibench("run", "--detach", "--rounds", 1, "alu", "-c", "echo >began; sleep 100", "--label", "slow")
    wait_for((mitibench.cwd / "began").exists)
    mitibench("skip", 1, "slow")
    assert [event["status"] for event in wait_for(lambda: events(mitibench, "end"))] == ["complete"]
    assert "booted no kernel" in mitibench("log", 1, status=2).stderr


@pytest.fixture
def disk_workload(mitibench):
    folder = Path(mitibench.env["XDG_CONFIG_HOME"]) / "mitibench" / "workloads"
    folder.mkdir(parents=True)
    (folder / "files.json").write_text(json.dumps(
        {"format": 1, "title": "Files", "summary": "Writes", "group": "Disk", "trial": "true", "seconds": 1, "space_mib": 90,
         "figures": [{"pattern": r"=(\d+)", "unit": "s", "direction": "lower"}]}))


@pytest.mark.parametrize("options, cause", [
    (("--guest-memory", "2"), "from 256M"),
    (("--guest-memory", "2 GB please"), "such as 512M"),
    (("--guest-memory", "4T"), "this machine has"),
    (("--guest-cpus", 1, "--cpu", 1), "no CPU 1"),
    (("--guest-cpu", "host -drive file=x"), "without spaces"),
    (("--guest-disk", 0), "measures a disk"),
    (("--guest-disk", 100), "a disk of 164 MiB"),
])
def test_the_dry_run_refuses_what_no_guest_could_run(mitibench, guest, disk_workload, options, cause):
    assert cause in mitibench("run", "files", "--via", "guest", "--dry-run", *options, status=2).stderr


def test_the_dry_run_allows_for_emulation(mitibench, guest, disk_workload):
    if not shutil.which("mke2fs", path="/usr/sbin:/sbin:/usr/bin"):
        pytest.skip("mke2fs is not installed")
    shown = mitibench("run", "files", "--via", "guest", "--dry-run", "--width", 200).stdout
    assert "between 3 min and 28 min" in shown and "virtual disk" in shown
    (guest.kit / "has-disk-modules").unlink()
    assert "setup guest" in mitibench("run", "files", "--via", "guest", "--dry-run", status=2).stderr
    assert "need --via guest" in mitibench("run", "alu", "--guest-cpus", 2, status=2).stderr


def test_a_guest_has_no_start_up_to_time(mitibench, guest):
    assert "use --via reboot" in mitibench("run", "boot-time/total", "--via", "guest", "--dry-run", status=1).stderr


def test_a_skipped_workload_gets_no_verdict_across_boots(mitibench):
    def verdict(source):
        return mitibench.json("show", source)["results"][0]["comparisons"][0]["verdict"]

    path = journals.write_boots(mitibench.history, 1, (70, 72, 75, 71), (210, 200, 220, 215))
    assert verdict(1) == "costs"
    with path.open("a") as file:
        file.write('{"event":"finish","workload":0,"state":"skipped"}\n')
    mitibench("export", 1, "-o", "out.json")
    assert [verdict(1), verdict("./out.json")] == ["no_interval", "no_interval"]
