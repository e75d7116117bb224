"""`setup` with Debian's own server packages, in an emulated guest with systemd. Nothing here touches the machine itself."""

import io
import subprocess
import tarfile
from pathlib import Path

import pytest

from support import machine_image, paths

pytestmark = pytest.mark.boot

ARCHIVE = paths.BUILD / "service-packages"
PACKAGES = "nginx-light apache2-utils apache2-bin redis-server redis-tools postgresql iperf3 sudo".split()
UNITS = "nginx redis-server postgresql iperf3"
# The sockets that listen, and the identity of the one service that was there before.
LISTENING = "cat /proc/net/tcp /proc/net/tcp6 | awk '$4 == \"0A\" {print $2}' | sort"
SSH = "systemctl show ssh -p MainPID -p UnitFileState"
ENABLED = "find /etc/systemd /etc/rc?.d -type l ! -name 'K*' | sort"
POLICY = "#!/bin/sh\nexit 0\n"


def download(guest):
    """What the guest lacks of PACKAGES, from this machine's apt sources, as a flat archive."""
    if (ARCHIVE / "Packages").exists():
        return
    (ARCHIVE / "partial").mkdir(parents=True, exist_ok=True)
    (ARCHIVE / "status").write_text(guest("cat /var/lib/dpkg/status"))
    options = [f"Dir::State::status={ARCHIVE}/status", f"Dir::Cache::archives={ARCHIVE}", "Dir::Cache::pkgcache="]
    subprocess.run(["apt-get", "-qqy", "--download-only", "--no-install-recommends", *(f"-o{option}" for option in options),
                    "install", *PACKAGES], check=True)
    for package in ARCHIVE.glob("*%*.deb"):
        package.rename(package.with_name(package.name.replace("%", "_")))
    (ARCHIVE / "Packages").write_bytes(subprocess.check_output(["dpkg-scanpackages", "."], cwd=ARCHIVE))


@pytest.fixture
def guest(tmp_path):
    if machine_image.obstacle():
        pytest.skip(machine_image.obstacle())
    if "bookworm" not in Path("/etc/os-release").read_text():
        pytest.skip("the guest's packages come from this machine's sources, which must be Debian 12's")
    machine_image.build()
    machine = machine_image.Machine(tmp_path)
    machine.power_on()
    try:
        machine.wait_until("true")
        machine.install_mitibench()
        download(machine)
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w") as archive:
            archive.add(ARCHIVE, "packages")
        machine("tar -C /srv -x && echo 'deb [trusted=yes] file:/srv/packages ./' >/etc/apt/sources.list", data=packed.getvalue())
        yield machine
    finally:
        machine.cut_power()


def reboot(guest):
    guest("sync")
    guest.cut_power()
    guest.power_on()
    guest.wait_until("systemctl is-system-running | grep -qE 'running|degraded'")


def test_servers_are_installed_but_never_run_and_can_still_be_enabled(guest):
    guest("apt-get -qq update && apt-get -qqy install sudo && useradd -m ann && echo 'ann ALL=NOPASSWD: ALL' >/etc/sudoers.d/ann")
    guest("cat >/usr/sbin/policy-rc.d && chmod +x /usr/sbin/policy-rc.d", data=POLICY.encode())
    before = [guest(script) for script in (LISTENING, ENABLED, SSH)]
    guest("mitibench setup nginx apache netperf/tcp-stream --yes")
    assert [guest(script) for script in (LISTENING, ENABLED, SSH)] == before
    guest("cd /home/ann && runuser -u ann -- /usr/local/bin/mitibench setup redis pgbench --yes")
    assert [guest(script) for script in (LISTENING, ENABLED, SSH)] == before
    started = guest(f"systemctl show -p InactiveExitTimestampMonotonic --value {UNITS}")
    assert started.split() == ["0"] * len(UNITS.split())
    assert guest("cat /usr/sbin/policy-rc.d") == POLICY
    assert guest("find /etc -name '*mitibench*'; ls /etc/postgresql") == ""

    # As an upgrade would, this runs the packages' scripts again. POLICY would start any disabled service then.
    guest("rm /usr/sbin/policy-rc.d; DEBIAN_FRONTEND=noninteractive dpkg-reconfigure nginx-common nginx redis-server")
    assert guest(LISTENING) == before[0]
    reboot(guest)
    assert [guest(script) for script in (LISTENING, ENABLED)] == before[:2]
    guest("systemctl enable --now nginx")
    assert "00000000:0050" in guest(LISTENING) and guest("systemctl is-enabled nginx") == "enabled\n"


def test_an_installation_that_is_killed_and_completed_by_hand_starts_nothing(guest):
    before = [guest(script) for script in (LISTENING, ENABLED)]
    # dpkg runs this once it has unpacked, and before it configures.
    guest("cat >/etc/dpkg/dpkg.cfg.d/hold", data=b'pre-invoke=test ! -e /usr/sbin/nginx || { touch /held; sleep 999; }\n')
    guest("systemd-run --unit=setup -E HOME=/root /usr/local/bin/mitibench setup nginx --yes")
    guest.wait_until("test -e /held")
    guest("systemctl kill --signal=KILL setup; rm /etc/dpkg/dpkg.cfg.d/hold")
    reboot(guest)
    assert "Setting up nginx-common" in guest("DEBIAN_FRONTEND=noninteractive dpkg --configure -a")
    assert [guest(script) for script in (LISTENING, ENABLED)] == before
