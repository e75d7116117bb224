"""Hosts with a real sshd, each in network and process namespaces of its own, behind a hub that has its own too.

Nothing here is reachable from the machine's network.
"""

import getpass
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Optional

from support import paths, sandbox
from support.mock_ssh import configure_clush
from support.program import Mitibench
from support.runs import wait_for

SSHD = "/usr/sbin/sshd"
UNSHARE = ["unshare", "--net", "--mount", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]


def obstacle() -> Optional[str]:
    missing = [tool for tool in (SSHD, "ssh", "clush", "ip", "unshare", "nsenter") if not shutil.which(tool)]
    if missing:
        return f"not installed: {', '.join(missing)}"
    allowed = subprocess.run([*UNSHARE, "true"], capture_output=True, check=False).returncode == 0
    return None if allowed else "only root can make the namespaces"


def make_key(path: Path) -> str:
    """Returns its public half."""
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", path], check=True)
    return Path(f"{path}.pub").read_text()


def configure_ssh(mitibench: Mitibench, folder: Path, key: Path, hosts: str) -> None:
    """Has clush use an ssh_config that trusts only the folder's known_hosts."""
    (folder / "ssh_config").write_text(
        f"{hosts}\nHost *\nIdentityFile {key}\nIdentitiesOnly yes\nIdentityAgent none\nStrictHostKeyChecking yes\n"
        f"UserKnownHostsFile {folder}/known_hosts\nGlobalKnownHostsFile /dev/null\nKexAlgorithms curve25519-sha256\n")
    configure_clush(mitibench, "clush.conf", f"[Main]\nssh_options: -F {folder}/ssh_config\nconnect_timeout: 25\n")


class Box:
    """A set of namespaces, held by a process that reaps orphans as init does."""

    def __init__(self, name: str, ready: Path) -> None:
        ready.unlink(missing_ok=True)
        script = f"hostname {name} && mount -t tmpfs run /run && mkdir /run/sshd && touch {ready} && while :; do sleep 600; done"
        self._unshare = subprocess.Popen([*UNSHARE, "sh", "-c", script], stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        wait_for(ready.exists)
        self.pid = int(subprocess.check_output(["pgrep", "-P", str(self._unshare.pid)]))
        assert os.readlink(f"/proc/{self.pid}/ns/net") != os.readlink("/proc/self/ns/net")

    def __call__(self, script: str, spaces: str = "-n") -> None:
        subprocess.run(["nsenter", "-t", str(self.pid), *spaces.split(), "sh", "-ec", script], stdin=subprocess.DEVNULL, check=True)

    def kill(self) -> None:
        """The kernel then kills everything in it."""
        if self._unshare.poll() is None:
            os.kill(self.pid, signal.SIGKILL)
            self._unshare.wait()


class Fleet:
    """Hosts h1, h2 and so on. The fixture's mitibench is moved into the hub's network."""

    def __init__(self, mitibench: Mitibench) -> None:
        self.folder = mitibench.cwd / "fleet"
        self.folder.mkdir()
        self._hub = Box("hub", self.folder / "ready")
        self._boxes: dict[int, Box] = {}
        self._links: dict[int, str] = {}
        self._started = 0
        make_key(self.folder / "key")
        configure_ssh(mitibench, self.folder, self.folder / "key",
                      "".join(f"Host h{n}\nHostName 10.77.{n}.2\nHostKeyAlias h{n}\nUser {getpass.getuser()}\n" for n in range(1, 20)))
        program = self.folder / "mitibench-in-hub"
        program.write_text(f'#!/bin/sh\nexec nsenter -t {self._hub.pid} -n {shlex.quote(str(mitibench.path))} "$@"\n')
        program.chmod(0o755)
        mitibench.path = program

    def journal(self, number: int) -> Path:
        return self.folder / f"h{number}/history/sessions/1.jsonl"

    def add(self, number: int, known_by_another_key: bool = False) -> None:
        home = self.folder / f"h{number}"
        env = sandbox.environment(home)
        env["PATH"] = f"{paths.BUILD}:{env['PATH']}"
        key = make_key(home / "host-key")
        with (self.folder / "known_hosts").open("a") as known:
            known.write(f"h{number} {make_key(home / 'other-key') if known_by_another_key else key}")
        variables = " ".join(f'"{name}={value}"' for name, value in env.items() if '"' not in value)
        (home / "sshd_config").write_text(
            f"ListenAddress 10.77.{number}.2\nHostKey {home}/host-key\nAuthorizedKeysFile {self.folder}/key.pub\nStrictModes no\n"
            f"PasswordAuthentication no\nKbdInteractiveAuthentication no\nPermitUserRC no\nPidFile {home}/pid\nSetEnv {variables}\n")
        self.power_on(number)

    def power_on(self, number: int) -> None:
        home = self.folder / f"h{number}"
        box = self._boxes[number] = Box(f"h{number}", home / "ready")
        self._started += 1
        link = self._links[number] = f"link{self._started}"
        self._hub(f"ip link add {link} type veth peer name eth0 netns {box.pid}; ip address add 10.77.{number}.1/24 dev {link}; ip link set {link} up")
        (home / "pid").unlink(missing_ok=True)
        box(f"ip address add 10.77.{number}.2/24 dev eth0; ip link set eth0 up; ip link set lo up; {SSHD} -f {home}/sshd_config -E {home}/log", "-n -m -u -p")
        wait_for((home / "pid").exists)

    def kill(self, number: int) -> None:
        """As in a power cut, its peers are told nothing."""
        self._hub(f"ip link delete {self._links[number]}")
        self._boxes[number].kill()

    def set_link(self, number: int, state: str) -> None:
        self._hub(f"ip link set {self._links[number]} {state}")

    def close(self) -> None:
        for box in (*self._boxes.values(), self._hub):
            box.kill()
