"""A small Debian machine with a disk, GRUB, systemd and sshd, and an emulated guest that runs it.

The guest has no network but one forwarded loopback port, for ssh.
"""

import os
import re
import shutil
import socket
import struct
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import Optional

from support import paths

FOLDER = paths.BUILD / "machine-image"
DISK, KEY = FOLDER / "disk.raw", FOLDER / "key"
USUAL_RELEASE = "bookworm"
RELEASE_WITH_SYSTEMD_257 = "trixie"
PACKAGES = (
    "systemd,systemd-sysv,udev,kmod,linux-image-cloud-amd64,tiny-initramfs-core,grub-pc-bin,grub2-common,"
    "kexec-tools,openssh-server,libncursesw6,dbus,klibc-utils"
)
TOOLS = ("debootstrap", "mke2fs", "qemu-system-x86_64", "qemu-img", "ssh", "ssh-keygen")
SECTOR, FIRST_SECTOR, SECTORS = 512, 2048, 3 * 1024 * 1024
BOOT_SECONDS = 900  # emulated, on a busy machine
FILES = {
    "etc/ssh/sshd_config.d/quick.conf": "UsePAM no\nHostKey /etc/ssh/ssh_host_ed25519_key\n",
    "etc/hostname": "guest\n",
    "etc/fstab": "/dev/vda1 / ext4 defaults 0 0\n",
    "etc/default/grub": (
        "GRUB_TIMEOUT=0\nGRUB_TERMINAL=console\nGRUB_DISABLE_LINUX_UUID=true\nGRUB_DISABLE_RECOVERY=true\n"
        'GRUB_CMDLINE_LINUX="console=ttyS0 quiet net.ifnames=0 cryptomgr.notests"\n'
    ),
    "etc/systemd/system/address.service": (
        "[Service]\nType=oneshot\nExecStart=/usr/lib/klibc/bin/ipconfig 10.0.2.15:::255.255.255.0::eth0:off\n"
    ),
    "install-grub": (
        "#!/bin/sh\nexport PATH=/usr/sbin:/usr/bin\nmount -t sysfs sys /sys\nmount -o remount,rw /\n"
        "grub-install /dev/vda && grub-mkconfig -o /boot/grub/grub.cfg && echo 'GRUB is installed'\n"
        "sync\necho u > /proc/sysrq-trigger\nsleep 2\necho b > /proc/sysrq-trigger\n"
    ),
}
# What would only slow an emulated boot down.
MASKED_SERVICES = """
    dbus e2scrub_reap getty-static getty@tty1 serial-getty@ttyS0 kexec kexec-load kmod-static-nodes modprobe@
    systemd-binfmt systemd-firstboot systemd-journal-flush systemd-logind systemd-modules-load
    systemd-network-generator systemd-networkd systemd-pstore systemd-random-seed systemd-sysctl systemd-sysusers
    systemd-tmpfiles-setup systemd-tmpfiles-setup-dev systemd-udev-trigger systemd-udevd systemd-update-utmp
    systemd-update-utmp-runlevel systemd-user-sessions
"""
MASKED_OTHERS = """
    timers.target dbus.socket systemd-networkd.socket systemd-udevd-control.socket systemd-udevd-kernel.socket
    dev-hugepages.mount dev-mqueue.mount sys-kernel-debug.mount sys-kernel-tracing.mount
    proc-sys-fs-binfmt_misc.automount
"""
MASKED_GENERATORS = "cryptsetup debug getty gpt-auto hibernate-resume integritysetup rc-local run system-update sysv veritysetup"
LINKS = {
    "etc/systemd/system/multi-user.target.wants/address.service": "../address.service",
    **{f"etc/systemd/system/{name}.service": "/dev/null" for name in MASKED_SERVICES.split()},
    **{f"etc/systemd/system/{name}": "/dev/null" for name in MASKED_OTHERS.split()},
    **{f"etc/systemd/system-generators/systemd-{name}-generator": "/dev/null" for name in MASKED_GENERATORS.split()},
}


def _disk_of(release: str) -> Path:
    return DISK if release == USUAL_RELEASE else FOLDER / f"{release}.raw"


def obstacle(release: str = USUAL_RELEASE) -> Optional[str]:
    """Why the image cannot be built or run here."""
    missing = [tool for tool in TOOLS if not shutil.which(tool)]
    if missing:
        return f"not installed: {', '.join(missing)}"
    return None if _disk_of(release).exists() or os.geteuid() == 0 else "only root can build the machine image"


def _run(*words: object) -> str:
    done = subprocess.run(list(map(str, words)), stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{words}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
    return done.stdout


def _qemu(drive: str, console: Path) -> list[str]:
    return [
        *"qemu-system-x86_64 -accel tcg -cpu qemu64 -m 512 -nodefaults -display none".split(),
        *("-drive", f"{drive},if=virtio", "-chardev", f"file,id=log,path={console},append=on", "-serial", "chardev:log"),
    ]


def _furnish(root: Path) -> str:
    """Returns the kernel's version."""
    for name, text in FILES.items():
        (root / name).write_text(text)
    (root / "install-grub").chmod(0o755)
    (root / "etc/machine-id").write_text(os.urandom(16).hex() + "\n")
    (root / "root/.ssh").mkdir(exist_ok=True)
    if not KEY.exists():
        _run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", KEY)
    shutil.copy(f"{KEY}.pub", root / "root/.ssh/authorized_keys")
    for name, target in LINKS.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).symlink_to(target)
    version = next((root / "usr/lib/modules").iterdir()).name
    modules = "--include-modules=virtio_pci,virtio_blk,virtio_net"
    _run("chroot", root, "mktirfs", "-m", "no", "-M", "no", modules, "-o", f"/boot/initrd.img-{version}", version)
    shutil.rmtree(root / "var/cache/apt/archives", ignore_errors=True)
    return version


def make_disk(root: Path, release: str = USUAL_RELEASE) -> None:
    """Without loop devices: mke2fs fills the partition, and GRUB installs itself in a boot of the bare kernel."""
    version, draft, console = _furnish(root), FOLDER / "draft.raw", FOLDER / "install.log"
    with draft.open("wb") as disk:
        disk.truncate((FIRST_SECTOR + SECTORS) * SECTOR)
        disk.seek(446)
        disk.write(struct.pack("<B3xB3xII48xH", 0x80, 0x83, FIRST_SECTOR, SECTORS, 0xAA55))
    _run("mke2fs", "-qF", "-t", "ext4", "-d", root, "-E", f"offset={FIRST_SECTOR * SECTOR}", draft, f"{SECTORS // 2}k")
    console.unlink(missing_ok=True)
    _run(
        *("timeout", BOOT_SECONDS, *_qemu(f"file={draft},format=raw", console), "-no-reboot"),
        *("-kernel", root / f"boot/vmlinuz-{version}", "-initrd", root / f"boot/initrd.img-{version}"),
        *("-append", "console=ttyS0 quiet cryptomgr.notests root=/dev/vda1 panic=1 init=/install-grub"),
    )
    assert "GRUB is installed" in console.read_text(errors="replace"), console.read_text(errors="replace")
    draft.rename(_disk_of(release))


def build(release: str = USUAL_RELEASE) -> None:
    """Does nothing when the image is there; delete its folder to have it built again."""
    if _disk_of(release).exists():
        return
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
        root = Path(folder) / "root"
        _run("debootstrap", "--variant=minbase", f"--include={PACKAGES}", release, root)
        make_disk(root, release)


class Machine:
    """A guest on its own copy of the image. Its console is kept across reboots and power cuts."""

    def __init__(self, folder: Path, release: str = USUAL_RELEASE) -> None:
        self.folder = folder
        self._disk, self._console = folder / "disk.qcow2", folder / "console.log"
        self._qemu: Optional[subprocess.Popen] = None
        self._power = threading.Lock()
        self._heard = 0
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._console.touch()
        _run("qemu-img", "create", "-q", "-f", "qcow2", "-F", "raw", "-b", _disk_of(release), self._disk)

    def _start(self) -> subprocess.Popen:
        network = f"user,model=virtio-net-pci,restrict=on,hostfwd=tcp:127.0.0.1:{self.port}-:22"
        words = [*_qemu(f"file={self._disk},format=qcow2", self._console), "-nic", network, "-no-reboot"]
        return subprocess.Popen(words, stdin=subprocess.DEVNULL)

    def _restart_at_each_reboot(self, qemu: subprocess.Popen) -> None:
        """After a reset within one QEMU, GRUB can take many minutes to move the kernel into place."""
        while qemu.wait() == 0:
            with self._power:
                if self._qemu is not qemu:
                    return
                qemu = self._qemu = self._start()

    def power_on(self) -> None:
        self._qemu = self._start()
        threading.Thread(target=self._restart_at_each_reboot, args=(self._qemu,), daemon=True).start()

    def cut_power(self) -> None:
        with self._power:
            qemu, self._qemu = self._qemu, None
        if qemu:
            qemu.kill()
            qemu.wait()

    def ssh_command(self) -> list[str]:
        options = "BatchMode=yes StrictHostKeyChecking=no UserKnownHostsFile=/dev/null LogLevel=ERROR ConnectTimeout=30"
        options += " ServerAliveInterval=20 KexAlgorithms=curve25519-sha256 IdentitiesOnly=yes IdentityAgent=none"
        words = ["ssh", "-F", "/dev/null", "-i", str(KEY), "-p", str(self.port)]
        return [*words, *(f"-o{option}" for option in options.split()), "root@127.0.0.1"]

    def attempt(self, script: str, data: bytes = b"") -> subprocess.CompletedProcess:
        return subprocess.run([*self.ssh_command(), script], input=data, capture_output=True, check=False)

    def __call__(self, script: str, status: int = 0, data: bytes = b"") -> str:
        """Runs shell commands as root, and returns their output and then their messages."""
        done = self.attempt(script, data)
        output = (done.stdout + done.stderr).decode(errors="replace")
        assert done.returncode == status, f"{script} exited with {done.returncode}\n{output}"
        return output

    def wait_until(self, script: str) -> None:
        """Until the guest is up and the commands succeed."""
        deadline = time.monotonic() + BOOT_SECONDS
        while self.attempt(script).returncode:
            assert time.monotonic() < deadline, f"{script} never succeeded\n{self.console()[-3000:]}"
            time.sleep(1)

    def console(self) -> str:
        return self._console.read_text(errors="replace")

    def wait_for_console(self, pattern: str) -> str:
        """Returns the first match after the previous one. Unlike ssh, it puts no load on the guest."""
        deadline = time.monotonic() + BOOT_SECONDS
        while not (match := re.compile(pattern).search(self.console(), self._heard)):
            assert time.monotonic() < deadline, f"the console never showed {pattern}\n{self.console()[-3000:]}"
            time.sleep(0.2)
        self._heard = match.end()
        return match[0]

    def install_mitibench(self) -> None:
        """Installs this build in /usr/local, with the libraries that the guest lacks."""
        stage = self.folder / "stage"
        programs = [path for path in paths.BUILD.glob("mitibench-*") if path.is_file() and os.access(path, os.X_OK)]
        libraries = re.findall(r"=> (/\S+)", _run("ldd", paths.BUILD / "mitibench"))
        lacking = self(f"for f in {' '.join(libraries)}; do test -e $f || echo $f; done").split()
        shutil.copytree(paths.BUILD / "mitibench-data", stage / "share/mitibench")
        for folder, files in {"bin": [paths.BUILD / "mitibench"], "libexec/mitibench": programs, "lib": lacking}.items():
            (stage / folder).mkdir(parents=True)
            for file in files:
                shutil.copy(file, stage / folder)
        archive = subprocess.check_output(["tar", "-C", stage, "--owner=0", "--group=0", "--mode=go-w", "-c", "."])
        self("tar -C /usr/local -x && ldconfig && sync", data=archive)
