"""`run --hosts` over real ssh. Only the emulated guest is ever rebooted: the other hosts share this kernel."""

import pytest

from support import ssh_fleet
from support.mock_ssh import events_of_part, journal_events, need_clush
from support.runs import journal, printing, wait_for

pytestmark = pytest.mark.hosts

HOSTS, ROUNDS, CUT, KILLED = range(1, 9), 12, 3, 6


@pytest.fixture
def fleet(mitibench):
    if ssh_fleet.obstacle():
        pytest.skip(ssh_fleet.obstacle())
    hosts = ssh_fleet.Fleet(mitibench)
    yield hosts
    hosts.close()


def rounds(stream):
    return [event["round"] for event in stream if event["event"] == "round"]


def test_every_trial_is_held_once_after_a_cut_link_and_a_killed_host(mitibench, fleet):
    for number in HOSTS:
        fleet.add(number)
    # Every host waits in its fifth round until the damage is done.
    script = f"echo >>~/count; while [ $(wc -l <~/count) -gt 11 ] && ! [ -e {fleet.folder}/go ]; do sleep 0.3; done; echo ={{n}}0.$$"
    run = mitibench.start("run", "--hosts", "h[1-8]", "--rounds", ROUNDS, "--timeout", "5m", "--vary", "n=10,15", *printing(script))
    for number in HOSTS:
        wait_for(lambda: len(rounds(events_of_part(journal(mitibench), number - 1))) >= 4)
    fleet.set_link(CUT, "down")
    fleet.kill(KILLED)
    (fleet.folder / "go").touch()
    output = run.communicate(timeout=180)
    assert run.returncode == 130, output
    states = [part["state"] for part in mitibench.json("show", 1)["session"]["parts"]]
    assert states == ["lost" if number in (CUT, KILLED) else "done" for number in HOSTS]
    assert len(rounds(journal_events(fleet.journal(CUT)))) == ROUNDS > len(rounds(events_of_part(journal(mitibench), CUT - 1)))
    assert len(rounds(journal_events(fleet.journal(KILLED)))) < ROUNDS

    fleet.set_link(CUT, "up")
    fleet.power_on(KILLED)
    report = mitibench.json("resume", 1)
    assert report["session"]["status"] == "complete"
    samples = {entry["configuration"]: entry["samples"] for entry in report["results"][0]["entries"]}
    for number in HOSTS:
        own = journal_events(fleet.journal(number))
        assert own[0]["machine"]["hostname"] == f"h{number}" and not fleet.journal(number).with_name("2.jsonl").exists()
        assert events_of_part(journal(mitibench), number - 1) == own and len(rounds(own)) == ROUNDS
        for side, n in enumerate((10, 15)):
            assert samples[f"n={n}: h{number}"] == [event["values"][0] for event in own if event["event"] == "trial"
                                                    and event["configuration"] == side and event["round"] in rounds(own)]


def test_a_host_with_the_wrong_key_is_refused(mitibench, fleet):
    fleet.add(1)
    fleet.add(2, known_by_another_key=True)
    good, bad = mitibench.json("run", "--hosts", "h[1-2]", "alu", "--rounds", 2, status=1)["session"]["parts"]
    assert (good["state"], bad["state"]) == ("done", "failed") and "Host key verification failed" in bad["error"]
    assert not fleet.journal(2).exists()


@pytest.fixture
def guest(mitibench):
    need_clush()
    machine_image = pytest.importorskip("support.machine_image")
    if machine_image.obstacle():
        pytest.skip(machine_image.obstacle())
    machine_image.build()
    machine = machine_image.Machine(mitibench.cwd)
    machine.power_on()
    try:
        machine.wait_until("true")
        machine.install_mitibench()
        (mitibench.cwd / "known_hosts").write_text("guest " + machine("cat /etc/ssh/ssh_host_ed25519_key.pub"))
        ssh_fleet.configure_ssh(mitibench, mitibench.cwd, machine_image.KEY,
                                f"Host guest\nHostName 127.0.0.1\nPort {machine.port}\nUser root\nHostKeyAlias guest")
        yield machine
    finally:
        machine.cut_power()


def test_a_guest_host_goes_through_a_reboot_campaign(mitibench, guest):
    report = mitibench.json("run", "--hosts", "guest", "syscall", "--vary", "pti", "--via", "reboot", "--boots", 1, "--rounds", 3,
                            "--boot-timeout", "15m", "--yes", timeout=2700)
    assert [part["state"] for part in report["session"]["parts"]] == ["done"]
    assert {one["label"]: one["machine"]["pti"] for one in report["configurations"]} == {"pti=off: guest": False, "pti=on: guest": True}
    result, = (result for result in report["results"] if result["workload"] == "syscall")
    off, on = ([trial["boot_id"] for trial in entry["trials"]] for entry in result["entries"])
    assert result["emulated"] and len(off) == len(on) == 3 and len({*off, *on}) == 2
    guest.wait_until("! grep -q mitibench.boot /proc/cmdline && ! test -e /var/lib/mitibench-campaign")
    collected = mitibench.cwd / "guest.jsonl"
    collected.write_text(guest("cat /root/.local/share/mitibench/sessions/1.jsonl"))
    assert events_of_part(journal(mitibench), 0) == journal_events(collected)
