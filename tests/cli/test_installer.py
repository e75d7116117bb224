"""The script by which `setup` installs, under a made-up root. The package managers are mocks that call the system's
real helpers, as a server's package does. Real packages are in tests/slow/test_services.py."""

import os
import shutil
import signal
import subprocess

import pytest

from support import paths
from support.runs import wait_for

SCRIPT = paths.SOURCE / "src" / "workload" / "installer" / "install.sh"
SYSTEM_PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"
UNITS = {"web.service": "multi-user.target", "web.socket": "sockets.target", "web.timer": "timers.target"}
INIT_SCRIPT = "#!/bin/sh\n### BEGIN INIT INFO\n# Default-Start: 2 3 4 5\n# Default-Stop: 0 1 6\n### END INIT INFO\n"
UNPACK = 'cp -a web/lib web/etc "$DPKG_ROOT"; touch unpacked; while [ -e hold ]; do sleep 0.01; done'
MOCKS = {
    "apt-get": f"""
        [ "$1" = install ] || exit 0
        for word; do case $word in DPkg::Pre-Install-Pkgs::=*) echo "$PWD/web.deb" | sh -c "${{word#*=}}" ;; esac; done
        for word; do case $word in DPkg::Path=*) path=${{word#*=}}; PATH=${{path%%:*}}:$PATH ;; esac; done
        [ ! -e broken ] || exit 100
        {UNPACK}
        configure
        invoke-rc.d web start""",
    "invoke-rc.d": "touch started",
    "configure": f"""
        update-rc.d web defaults
        DPKG_MAINTSCRIPT_PACKAGE=web deb-systemd-helper enable {" ".join(UNITS)}
        echo "${{SYSTEMD_OFFLINE-}}" >offline; rm unpacked""",
    "dpkg": "[ ! -e unpacked ] || echo web is not configured",
    "dnf": f"""
        {UNPACK}
        systemctl --root="$DPKG_ROOT" preset {" ".join(UNITS)} old.service
        find "$DPKG_ROOT/etc/systemd" -type l -name 'web.*' >enabled-meanwhile
        echo "${{SYSTEMD_OFFLINE-}}" >offline""",
}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


class System:
    """Has one enabled service, `old`, and a policy-rc.d of its own."""

    def __init__(self, folder):
        self.folder, self.root = folder, folder / "root"
        self.env = {"PATH": f"{folder}/mocks:{SYSTEM_PATH}", "DPKG_ROOT": str(self.root)}
        for name, script in MOCKS.items():
            write(folder / "mocks" / name, f"#!/bin/sh -e\n{script}\n")
        for unit, target in UNITS.items():
            write(folder / "web/lib/systemd/system" / unit, f"[Install]\nWantedBy={target}\n")
        write(folder / "web/etc/init.d/web", INIT_SCRIPT)
        write(folder / "web/DEBIAN/control", "Package: web-for-tests\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: none\n")
        (folder / "web/DEBIAN").chmod(0o755)
        subprocess.run(["dpkg-deb", "--build", "web"], cwd=folder, check=True, capture_output=True)
        write(self.root / "lib/systemd/system/old.service", "[Install]\nWantedBy=multi-user.target\n")
        write(self.root / "usr/sbin/policy-rc.d", "exit 0\n")
        write(self.root / "usr/bin/systemctl", "")  # deb-systemd-helper only looks whether it is there
        self.enable("old.service")

    def enable(self, unit):
        link = self.root / "etc/systemd/system/multi-user.target.wants" / unit
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(f"/lib/systemd/system/{unit}")

    def start(self, *words):
        # A shell cannot catch a signal that it inherits as ignored, as from tests that run in the background.
        return subprocess.Popen(["env", "--default-signal", *words], cwd=self.folder, env=self.env, start_new_session=True)

    def install(self, manager):
        return self.start("sh", SCRIPT, manager, "web")

    def enabled(self):
        return sorted({path.name for path in (self.root / "etc").rglob("*") if path.is_symlink() and path.name[0] != "K"})

    def presets(self):
        return list(self.root.rglob("*.preset"))


@pytest.fixture
def system(tmp_path):
    tools = ("dpkg-deb", "deb-systemd-helper", "update-rc.d", "systemctl")
    if missing := [tool for tool in tools if not shutil.which(tool, path=SYSTEM_PATH)]:
        pytest.skip(f"not installed: {', '.join(missing)}")
    return System(tmp_path)


@pytest.mark.parametrize("manager", ["apt-get", "dnf"])
def test_the_package_manager_alone_enables_them(system, manager):
    assert system.start(f"{system.folder}/mocks/{manager}", "install").wait() == 0
    assert set(UNITS) < set(system.enabled())
    assert (system.folder / "started").exists() == (manager == "apt-get")


@pytest.mark.parametrize("manager", ["apt-get", "dnf"])
def test_nothing_new_is_enabled_and_the_rest_stays(system, manager):
    assert system.install(manager).wait() == 0
    assert system.enabled() == ["old.service"] and not system.presets()
    assert not (system.folder / "started").exists()
    assert (system.folder / "offline").read_text() == "1\n"
    assert (system.root / "usr/sbin/policy-rc.d").read_text() == "exit 0\n"
    if manager == "dnf":
        assert (system.folder / "enabled-meanwhile").read_text() == ""


def test_without_systemd(system):
    (system.root / "usr/bin/systemctl").unlink()
    assert system.install("apt-get").wait() == 0
    assert system.enabled() == ["old.service"]


def test_a_removed_package_does_not_come_back_enabled(system):
    system.enable("web.service")
    assert system.install("apt-get").wait() == 0
    assert system.enabled() == ["old.service"]


def test_an_administrators_unit_of_the_same_name_stays_enabled(system):
    write(system.root / "etc/systemd/system/web.service", "[Install]\nWantedBy=multi-user.target\n")
    system.enable("web.service")
    assert system.install("apt-get").wait() == 0
    assert system.enabled() == ["old.service", "web.service"]


def test_a_failure_before_unpacking_leaves_nothing(system):
    (system.folder / "broken").touch()
    assert system.install("apt-get").wait() == 100
    assert not system.presets() and not list(system.root.glob("etc/rc?.d/*"))


def cut_short(system, manager, ending):
    (system.folder / "hold").touch()
    process = system.install(manager)
    wait_for((system.folder / "unpacked").exists)
    os.killpg(process.pid, ending)
    assert process.wait(30) != 0
    (system.folder / "hold").unlink()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_completing_a_cut_installation_by_hand_enables_nothing(system, ending):
    cut_short(system, "apt-get", ending)
    assert system.start(f"{system.folder}/mocks/configure").wait() == 0
    assert system.enabled() == ["old.service"]
    assert system.install("apt-get").wait() == 0
    assert system.enabled() == ["old.service"] and not system.presets()


def test_an_interrupted_dnf_gives_the_presets_back(system):
    cut_short(system, "dnf", signal.SIGINT)
    assert system.enabled() == ["old.service"] and not system.presets()
