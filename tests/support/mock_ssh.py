"""A stand-in for ssh under the real clush. Each "host" is this machine, with a home and history of its own.

As with sshd, a host's commands are not descendants of the client: it passes its output to a server in the test.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import pytest

from support import paths, sandbox
from support.program import Mitibench

CLIENT = """#!{python} -IS
import _socket, os, sys
link = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
os.chdir(os.path.dirname(sys.argv[0]))
link.connect("socket")
link.sendmsg([os.fsencode("\\0".join(sys.argv[1:]))],
             [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, b"".join(fd.to_bytes(4, sys.byteorder) for fd in (1, 2)))])
os._exit(int(link.recv(9)))
"""


def need_clush() -> None:
    if not shutil.which("clush"):
        pytest.skip("clustershell is not installed")


def configure_clush(mitibench: Mitibench, name: str, text: str) -> None:
    path = Path(mitibench.env["XDG_CONFIG_HOME"]) / "clustershell" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def journal_events(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_text().split("\n")[:-1])) if path.exists() else []


def events_of_part(path: Path, index: int) -> list[dict[str, Any]]:
    """As the host itself wrote them."""
    own = [event for event in journal_events(path) if event.get("part", [None])[0] == index]
    for event in own:
        del event["part"][0]
        if not event["part"]:
            del event["part"]
    return own


class MockHosts:
    """`scripts` replaces what a host does; in one, `eval "$ORDERED"` is what it was asked to do."""

    def __init__(self, mitibench: Mitibench) -> None:
        self.folder = mitibench.cwd / "hosts"
        self.scripts: dict[str, str] = {}
        self.calls: list[list[str]] = []
        self._mitibench = mitibench
        self._commands: list[subprocess.Popen] = []
        self.folder.mkdir()
        client = self.folder / "ssh"
        client.write_text(CLIENT.format(python=sys.executable))
        client.chmod(0o755)
        configure_clush(mitibench, "clush.conf", f"[Main]\nssh_path: {client}\n")
        self._listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        folder = os.open(self.folder, os.O_RDONLY)  # a socket's path has to be short
        self._listener.bind(f"/proc/self/fd/{folder}/socket")
        os.close(folder)
        self._listener.listen(64)
        threading.Thread(target=self._accept, daemon=True).start()

    def journal(self, host: str) -> Path:
        return self.folder / host / "history/sessions/1.jsonl"

    def environment(self, host: str) -> dict[str, str]:
        env = sandbox.environment(self.folder / host)
        return {**env, "PATH": f"{paths.BUILD}:{env['PATH']}"}

    def _accept(self) -> None:
        while True:
            try:
                link, _ = self._listener.accept()
            except OSError:
                return
            threading.Thread(target=self._serve, args=(link,), daemon=True).start()

    def _serve(self, link: socket.socket) -> None:
        message, fds, _, _ = socket.recv_fds(link, 1 << 17, 2)
        if not message:
            return
        self.calls.append(words := os.fsdecode(message).split("\0"))
        host, ordered = words[-2:]
        command = subprocess.Popen(
            ["sh", "-c", self.scripts.get(host, ordered)], env={**self.environment(host), "ORDERED": ordered},
            cwd=self.folder / host, stdin=subprocess.DEVNULL, stdout=fds[0], stderr=fds[1], start_new_session=True)
        self._commands.append(command)
        for fd in fds:
            os.close(fd)
        with link:
            try:
                link.send(b"%d" % (command.wait() % 256))
            except OSError:
                pass  # the client was ended first

    def close(self) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        for command in self._commands:
            if command.poll() is None:
                os.killpg(command.pid, signal.SIGKILL)
        for host in {call[-2] for call in self.calls}:
            if self.journal(host).exists():
                self._mitibench("stop", 1, env=self.environment(host), status=(0, 1, 2))
            assert not sandbox.sanitizer_reports(self.folder / host)
