"""Campaigns in an emulated guest with a disk, GRUB and systemd. Nothing here touches the machine itself."""

import json

import pytest

from support import machine_image, ssh_fleet
from support.mock_ssh import need_clush

pytestmark = pytest.mark.boot

RUN = "mitibench run syscall --vary pti --via reboot --yes"
# The boot configuration, and wherever a campaign leaves things.
FOOTPRINT = (
    "find /boot /etc/systemd /etc/default -printf '%p %m %s %l\\n' | sort; ls /var/lib | grep mitibench;"
    "find /boot/grub -maxdepth 1 -type f | sort | xargs md5sum; cat /proc/cmdline /sys/kernel/kexec_loaded"
)
JOURNAL = "/root/.local/share/mitibench/sessions/1.jsonl"
IN_DEFAULT_BOOT = "! grep -q mitibench.boot /proc/cmdline && ! test -e /var/lib/mitibench-campaign"

# Both sides switch something off, so that the order of the boots does not matter.
LONG_RUN = f"{RUN} --set spectre_v1=off --boots 1 --rounds 2000"
LOCK = "systemd-run --quiet --unit=backup systemd-inhibit --what=shutdown --who=backup --why=copying sleep infinity"
RETURNS = "reboots into the default entry within 60 seconds"
with_systemd_257 = pytest.mark.parametrize("guest", [machine_image.RELEASE_WITH_SYSTEMD_257], indirect=True)


@pytest.fixture
def guest(tmp_path, request):
    release = getattr(request, "param", machine_image.USUAL_RELEASE)
    if machine_image.obstacle(release):
        pytest.skip(machine_image.obstacle(release))
    machine_image.build(release)
    machine = machine_image.Machine(tmp_path, release)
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
    command = "--pattern '=(\\d+)' --lower-is-better -- sh -c 'echo \"=${#PHRASE}\"'"
    told = guest(f"PHRASE='open sesame' {RUN} --boots 2 --rounds 5 {options} {command}")
    assert "This machine reboots in" in told and "mitibench stop 1" in told and "UNTESTED" not in told
    await_end(guest)
    assert guest(FOOTPRINT) == before
    for workload, count in ("syscall", 10), ("command", 10), ("boot-time/total", 2):
        found = {label: (len(boots), len(set(boots))) for label, boots in samples(guest, workload).items()}
        assert found == {"pti=off": (count, 2), "pti=on": (count, 2)}
    (result,) = [one for one in json.loads(guest("mitibench show 1 --json"))["results"] if one["workload"] == "command"]
    assert [entry["value"] for entry in result["entries"]] == [len("open sesame")] * 2
    assert "sesame" not in guest(f"cat {JOURNAL}")
    shown = guest("mitibench show 1")
    print(shown)
    assert "[emulated] syscall" in shown and "[emulated] boot-time/total" in shown


def test_a_campaign_reads_modes_back_and_takes_more_boots(guest):
    before = guest(FOOTPRINT)
    guest("mitibench run alu --vary spectre_v2=off,retpoline --boot-args nopcid --via reboot --yes --boots 1 --rounds 2")
    await_end(guest)
    guest("mitibench resume 1 --more 1 --yes")
    await_end(guest)
    assert guest(FOOTPRINT) == before
    report = json.loads(guest("mitibench show 1 --json"))
    assert [one["toggles"]["spectre_v2"]["read_back"] for one in report["configurations"]] == ["off", "retpoline"]
    (cost,) = report["results"][0]["comparisons"]
    assert (cost["design"], cost["units"]) == ("boots", 2) and cost["high_pct"] is not None
    assert "nopcid" in guest("mitibench log 1 4")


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


def warning(guest):
    return json.loads(guest("mitibench status --json"))["unprotected"]


def test_a_stop_returns_to_the_protected_boot_unless_told_to_stay(guest):
    before = guest(FOOTPRINT)
    guest(LONG_RUN)
    guest.wait_for_console("measuring in boot 1 of 2")
    told = guest("mitibench stop 1")
    assert RETURNS in told and "UNPROTECTED" in told and "nospectre_v1" in told
    assert status(guest) == "interrupted"

    assert "No reboot is due" in guest("mitibench stop 1 --stay")
    guest("sleep 65; grep -q mitibench.boot /proc/cmdline")
    assert "UNPROTECTED" in guest("mitibench status") and "No reboot is due" in warning(guest)

    assert RETURNS in guest("mitibench stop 1")
    guest.wait_until(IN_DEFAULT_BOOT)
    assert guest(FOOTPRINT) == before and warning(guest) is None


@pytest.mark.parametrize("verb", ["stop", "kill --signal=KILL --kill-whom=main"], ids=["stopped", "killed"])
def test_the_end_of_the_unit_returns_to_the_protected_boot(guest, verb):
    before = guest(FOOTPRINT)
    guest(LONG_RUN)
    guest.wait_for_console("measuring in boot 1 of 2")
    guest(f"systemctl {verb} mitibench-campaign")
    guest.wait_for_console(RETURNS)
    guest.wait_until(IN_DEFAULT_BOOT)
    assert guest(FOOTPRINT) == before and status(guest) == "interrupted"


def test_a_fleets_stop_returns_its_host_to_the_protected_boot(mitibench, guest):
    need_clush()
    before = guest(FOOTPRINT)
    (mitibench.cwd / "known_hosts").write_text("guest " + guest("cat /etc/ssh/ssh_host_ed25519_key.pub"))
    ssh_fleet.configure_ssh(mitibench, mitibench.cwd, machine_image.KEY,
                            f"Host guest\nHostName 127.0.0.1\nPort {guest.port}\nUser root\nHostKeyAlias guest")
    mitibench.start(*LONG_RUN.split()[1:], "--hosts", "guest", "--boot-timeout", "15m")
    guest.wait_for_console("measuring in boot 1 of 2")
    assert "does not reach other hosts" in mitibench("stop", 1, "--stay", status=2).stderr
    assert "reboots into its default entry" in mitibench("stop", 1).stderr
    guest.wait_for_console(RETURNS)
    guest.wait_until(IN_DEFAULT_BOOT)
    assert guest(FOOTPRINT) == before


def start_logind(guest):
    guest("systemctl unmask dbus.service dbus.socket systemd-logind.service && systemctl start dbus systemd-logind")


def block_reboots(guest):
    guest(LOCK)
    guest.wait_until("systemd-inhibit --list | grep -q copying")


@with_systemd_257
def test_an_inhibitor_is_refused_at_the_start_and_outwaited_at_the_end(guest):
    start_logind(guest)
    before = guest(FOOTPRINT)
    block_reboots(guest)
    assert "'backup' (process " in guest(f"{RUN} --dry-run", status=2)
    guest("systemctl stop backup")

    # The lock is taken in a campaign's boot, so that neither the next boot nor the default one can follow.
    guest(f"{RUN} --set spectre_v1=off --boots 1 --rounds 5 --detach")
    guest.wait_until("grep -q mitibench.boot /proc/cmdline")
    block_reboots(guest)
    guest.wait_until("mitibench show 1 | grep -q 'did not happen'")
    guest.wait_until("test $(systemctl show --property=NRestarts --value mitibench-return) -gt 0")
    assert "UNPROTECTED" in warning(guest) and "'backup' (process " in warning(guest)
    guest("test -e /etc/systemd/system/mitibench-campaign.service")
    assert status(guest) == "interrupted"

    guest("systemctl stop backup")
    guest.wait_until(IN_DEFAULT_BOOT)
    assert guest(FOOTPRINT) == before
