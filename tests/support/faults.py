"""A small disk of a test's own, and the processes of one history."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path
from typing import Iterator

import pytest

from support.program import Mitibench
from support.runs import wait_for


class Disk:
    """A tmpfs in a private mount namespace, which others reach through /proc."""

    def __init__(self, shell: subprocess.Popen, point: Path) -> None:
        self._shell = shell
        self._point = point
        self.path = Path(f"/proc/{shell.pid}/root{point}")

    def mount(self, options: str) -> bool:
        self._shell.stdin.write(f"mount -t tmpfs -o {options} none '{self._point}'; echo $?\n")
        return self._shell.stdout.readline() == "0\n"

    def fill(self, but_pages: int = 0) -> None:
        status = os.statvfs(self.path)
        (self.path / "filler").write_bytes(bytes((status.f_bavail - but_pages) * status.f_frsize))

    def free(self) -> None:
        (self.path / "filler").unlink()


@contextlib.contextmanager
def small_disk(point: Path) -> Iterator[Disk]:
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("a mount namespace cannot be made here")
    point.mkdir()
    with subprocess.Popen(["unshare", "-rm", "sh"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as shell:
        disk = Disk(shell, point)
        if not disk.mount("size=1m"):
            pytest.skip("a tmpfs cannot be mounted here")
        yield disk


def processes(mitibench: Mitibench) -> dict[int, str]:
    """The names, by id, of the living processes that inherited this test's environment."""
    mark = f"TMPDIR={mitibench.env['TMPDIR']}".encode()
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if mark in (folder / "environ").read_bytes().split(b"\0"):
                found[int(folder.name)] = (folder / "comm").read_text().strip()
    return found


def kill(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


def assert_nothing_left(mitibench: Mitibench) -> None:
    try:
        wait_for(lambda: not processes(mitibench) and not processes(mitibench))  # one listing can miss a fork
    finally:
        for pid in processes(mitibench):
            kill(pid)
    assert not list(Path(mitibench.env["TMPDIR"]).iterdir())
