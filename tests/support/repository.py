"""Git repositories to bisect."""

import hashlib
import os
import shutil
import subprocess
from pathlib import Path
from typing import Optional

import pytest

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")

ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_GLOBAL": "/dev/null",
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{role}_{part}": text for role in ("AUTHOR", "COMMITTER") for part, text in (("NAME", "test"), ("EMAIL", "test@localhost"))},
}


class Repository:
    def __init__(self, path: Path, *init_options: str) -> None:
        self.path = path
        self.commits: list[str] = []
        if not path.exists():
            path.mkdir()
            self.git("init", "-q", "-b", "main", *init_options)

    def git(self, *args: object) -> str:
        words = ["git", "-c", "protocol.file.allow=always", *map(str, args)]
        return subprocess.run(words, cwd=self.path, env=ENVIRONMENT, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, files: dict[str, str], subject: Optional[str] = None) -> str:
        for name, text in files.items():
            (self.path / name).parent.mkdir(exist_ok=True)
            (self.path / name).write_text(text)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", subject or f"Change {len(self.commits)}")
        self.commits.append(self.git("rev-parse", "HEAD"))
        return self.commits[-1]

    def ends(self) -> tuple[str, ...]:
        return ("--good", self.commits[0], "--bad", self.commits[-1])

    def snapshot(self) -> dict[str, tuple[int, int, str]]:
        """The mode, time and contents of every file and folder, those of git included."""
        return {
            str(path): (path.lstat().st_mode, path.lstat().st_mtime_ns, hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "")
            for path in (self.path, *self.path.rglob("*"))
        }
