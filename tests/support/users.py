"""The program as root and as an ordinary user, whoever runs the tests."""

import contextlib
import os
import pwd
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Iterator

import pytest

from support import paths
from support.program import Mitibench

USERS = ("root", "ordinary")


class Nobody(Mitibench):
    """Runs a copy of the build, since the build folder may be closed to other users."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.account = pwd.getpwnam("nobody")
        copy = folder / ".build"
        shutil.copytree(paths.BUILD / "mitibench-data", copy / "mitibench-data")
        for program in paths.BUILD.glob("mitibench*"):
            if program.is_file() and os.access(program, os.X_OK):
                shutil.copy(program, copy)
        self.path = copy / "mitibench"
        for path in (folder, *folder.rglob("*")):
            os.chown(path, self.account.pw_uid, self.account.pw_gid)

    def start(self, *args: object, **options: Any) -> subprocess.Popen:
        return super().start(*args, user=self.account.pw_uid, group=self.account.pw_gid, extra_groups=[], **options)


@contextlib.contextmanager
def mitibench_as(user: str = "current") -> Iterator[Mitibench]:
    """`user` is one of USERS, or "current". Unlike in pytest's folders, nobody can reach the scratch folder, $TMPDIR."""
    is_root = os.geteuid() == 0
    if user == "root" and not is_root:
        pytest.skip("the tests do not run as root")
    with tempfile.TemporaryDirectory(prefix="mitibench-test-", dir="/var/tmp") as name:
        folder = Path(name)
        program = Nobody(folder) if user == "ordinary" and is_root else Mitibench(folder)
        scratch = Path(program.env["TMPDIR"])
        for path in (folder, scratch.parent, scratch):
            path.chmod(0o711)
        try:
            yield program
        finally:
            program.close()
