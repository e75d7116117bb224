"""Campaigns in an emulated guest with a disk, GRUB and systemd. Nothing here touches the machine itself."""

import json

import pytest

from support import machine_image

pytestmark = pytest.mark.boot

RUN = "mitibench run syscall --vary pti --via reboot --yes"
# The boot configuration, and wherever a campaign leaves things.
FOOTPRINT = (
    "find /boot /etc/systemd /etc/default -printf '%p %m %s %l\\n' | sort; ls /var/lib | grep mitibench;"
    "find /boot/grub -maxdepth 1 -type f | sort | xargs md5sum; cat /proc/cmdline /sys/kernel/kexec_loaded"
)
JOURNAL = "/root/.local/share/mitibench/sessions/1.jsonl"
IN_DEFAULT_BOOT = "! grep -q mitibench.boot /proc/cmdline && ! test -e /var/lib/mitibench-campaign"


@pytest.fixture
def guest(tmp_path):
    if machine_image.obstacle():
        pytest.skip(machine_image.obstacle())
    machine_image.build()
    machine = machine_image.Machine(tmp_path)
    machine.power_on()
    try:
        machine.wait_until("true")
        machine.install_mitibench()
        yield machine
    finally:
        machine.cut_power()


def status(guest):
    return json.loads(guest("mitibench history --json"))[0]["status"]


def samples(guest, workload):
    """The boot id of each sample, for each configuration."""
    events = [json.loads(line) for line in guest(f"cat {JOURNAL}").splitlines()]
    number = [job["name"] for job in events[0]["workloads"]].index(workload)
    found, boot = {}, None
    for event in events:
        if event["event"] == "begin":
            boot = event["machine"]["boot_id"]
        if event["event"] == "trial" and event["workload"] == number and event["round"]:
            assert boot != events[0]["machine"]["boot_id"]
            found.setdefault(events[0]["parts"][event["part"][0]]["label"], []).append(boot)
    return found


def await_end(guest):
    assert guest.wait_for_console(r"session 1 is (complete|failed|interrupted).*\n").strip() == "session 1 is complete"
    guest.wait_until(IN_DEFAULT_BOOT)


@pytest.mark.parametrize("options", ["", "--boot-method kexec --detach"], ids=["grub", "kexec"])
def test_a_campaign_runs_unattended_and_leaves_nothing(guest, options):
    before = guest(FOOTPRINT)
    told = guest(f"{RUN} --boots 2 --rounds 5 {options}")
    assert "This machine reboots in" in told and "mitibench stop 1" in told and "UNTESTED" not in told
    await_end(guest)
    assert guest(FOOTPRINT) == before
    for workload, count in ("syscall", 10), ("boot-time/total", 2):
        found = {label: (len(boots), len(set(boots))) for label, boots in samples(guest, workload).items()}
        assert found == {"pti=off": (count, 2), "pti=on": (count, 2)}
    shown = guest("mitibench show 1")
    print(shown)
    assert "[emulated] syscall" in shown and "[emulated] boot-time/total" in shown


def test_a_power_cut_keeps_the_trials_and_a_cancel_leaves_nothing(guest):
    before = guest(FOOTPRINT)
    guest(f"{RUN} --boots 1 --rounds 2000")
    guest.wait_for_console("measuring in boot 1 of 2")
    guest.wait_until(f"test $(grep -c '\"event\":\"round\"' {JOURNAL}) -ge 5")
    finished = guest(f"grep '\"event\":\"trial\"' {JOURNAL}; sleep 3").splitlines()
    guest.cut_power()
    guest.power_on()
    guest.wait_for_console("mitibench resume 1")
    assert guest(FOOTPRINT) == before
    assert set(finished) <= set(guest(f"cat {JOURNAL}").splitlines())
    assert status(guest) == "interrupted"

    # Between two boots.
    told = guest("mitibench resume 1 --yes && mitibench history && mitibench stop 1")
    assert "running, " in told and "unprotected" not in told
    assert guest(f"sleep 12; {FOOTPRINT}") == before

    # In one of the campaign's boots.
    guest("mitibench resume 1 --yes")
    guest.wait_for_console("measuring in boot 1 of 2")
    assert "`systemctl reboot` returns to the default entry" in guest("mitibench stop 1")
    assert status(guest) == "interrupted"
    guest.attempt("systemctl reboot")
    guest.wait_until(IN_DEFAULT_BOOT)
    assert guest(FOOTPRINT) == before
