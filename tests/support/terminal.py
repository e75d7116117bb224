"""The program on a real pseudo-terminal: bare, to see its bytes and modes, or in tmux, to see its screen."""

import fcntl
import os
import select
import shlex
import struct
import subprocess
import termios
import time
from typing import Optional

from support.program import Environment, Mitibench

PATIENCE_SECONDS = 30


class Pty:
    def __init__(self, mitibench: Mitibench, *args: object, env: Optional[Environment] = None, controlling: bool = True) -> None:
        self.master, self.slave = os.openpty()
        self.resize(80, 24)
        self.modes = termios.tcgetattr(self.slave)
        self.output = b""
        self.process = mitibench.start(
            *args, env={"TERM": "xterm", **(env or {})}, stdin=self.slave, stdout=self.slave, stderr=self.slave,
            preexec_fn=(lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)) if controlling else None)

    def resize(self, width: int, height: int) -> None:
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", height, width, 0, 0))

    def send(self, keys: bytes) -> None:
        self.output = b""
        os.write(self.master, keys)

    def read(self, seconds: float) -> None:
        if select.select([self.master], [], [], seconds)[0]:
            self.output += os.read(self.master, 65536)

    def expect(self, text: bytes) -> bytes:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in self.output:
            assert time.monotonic() < deadline, f"no {text!r} in {self.output!r}"
            self.read(0.05)
        return self.output

    def settle(self) -> None:
        """Reads until the program falls silent."""
        while select.select([self.master], [], [], 0.2)[0]:
            self.read(0)

    def wait(self) -> int:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None:
            assert time.monotonic() < deadline, self.output
            self.read(0.02)
        self.read(0)
        return self.process.returncode

    def is_restored(self) -> bool:
        return termios.tcgetattr(self.slave) == self.modes

    def hang_up(self) -> None:
        os.close(self.slave)
        os.close(self.master)


class Tmux:
    """An interactive shell at 80x24, in which mitibench has been started."""

    def __init__(self, mitibench: Mitibench, *args: str) -> None:
        self._command = ["tmux", "-u", "-f", "/dev/null", "-S", str(mitibench.cwd / "tmux")]
        self._env = mitibench.env
        self("new", "-d", "-x", "80", "-y", "24", "-c", str(mitibench.cwd), "bash --norc")
        self.keys(shlex.join([str(mitibench.path), *args]), "Enter")

    def __call__(self, *words: str) -> str:
        return subprocess.run([*self._command, *words], env=self._env, capture_output=True, encoding="utf-8", check=True).stdout

    def close(self) -> None:
        """Kills the console first: a hang-up during LeakSanitizer's check at exit leaves it spinning."""
        subprocess.run(["pkill", "-KILL", "-P", self("display", "-p", "#{pane_pid}").strip()], check=False)
        self("kill-server")

    def keys(self, *keys: str) -> None:
        self("send-keys", *keys)

    def expect(self, text: str) -> str:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text not in (screen := self("capture-pane", "-p")):
            assert time.monotonic() < deadline, f"no {text!r} on\n{screen}"
            time.sleep(0.03)
        return screen
