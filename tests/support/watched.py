"""Programs for `top` to watch."""

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path
from typing import Any, Iterator

from support.program import Mitibench
from support.users import Nobody


@contextlib.contextmanager
def running(*words: object, beside: Any = None, **options: Any) -> Iterator[subprocess.Popen]:
    """Runs a command in a process group of its own, as the user of the Mitibench `beside`, and ends the group."""
    if isinstance(beside, Nobody):
        options.update(user=beside.account.pw_uid, group=beside.account.pw_gid, extra_groups=[])
    with subprocess.Popen([str(word) for word in words], **{"stdout": subprocess.DEVNULL, **options}, start_new_session=True) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def perf_events(pid: int) -> int:
    """How many it holds open."""
    count = 0
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            count += os.readlink(link) == "anon_inode:[perf_event]"
    return count


def cpu_seconds(pid: int) -> float:
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def wakeups(pid: int) -> int:
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[2])


def start_watching(mitibench: Mitibench, *args: object) -> subprocess.Popen:
    """Returns once `top --for` has its first readings behind it."""
    process = mitibench.start("top", *args)
    deadline = time.monotonic() + 30
    sleeps = 0
    while sleeps < 30:  # in poll(), for longer than it takes to find who is busy
        assert process.poll() is None and time.monotonic() < deadline
        sleeps += "poll" in Path(f"/proc/{process.pid}/wchan").read_text()
        time.sleep(0.01)
    return process
