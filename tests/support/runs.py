"""Commands with known figures, and ways to watch a run from outside."""

import ctypes
import json
import struct
import time
from pathlib import Path
from typing import Any, Callable, Optional

import pytest

from support.program import Mitibench


def printing(script: str) -> tuple[str, ...]:
    """The arguments that measure a shell script by the number that it prints after `=`."""
    return ("--pattern", r"=(\S+)", "--lower-is-better", "--", "sh", "-c", script)


def wait_for(condition: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + 30
    while not (value := condition()):
        assert time.monotonic() < deadline, "the awaited state never came"
        time.sleep(0.005)
    return value


def journal(mitibench: Mitibench, session: int = 1) -> Path:
    return mitibench.history / "sessions" / f"{session}.jsonl"


def events(mitibench: Mitibench, kind: str, session: int = 1) -> list[dict[str, Any]]:
    lines = journal(mitibench, session).read_text().split("\n")[:-1]
    return [event for event in map(json.loads, lines) if event["event"] == kind]


def is_alive(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def need_toggles(mitibench: Mitibench, *names: str) -> None:
    for toggle in mitibench.json("status")["toggles"]:
        if toggle["name"] in names and not toggle["available"]:
            pytest.skip(f"{toggle['name']}: {toggle['reason']}")


def prctl(*arguments: int) -> None:
    assert ctypes.CDLL(None).prctl(*map(ctypes.c_ulong, (*arguments, 0, 0, 0, 0)[:5])) == 0


def install_filter(denied_call: Optional[int] = None) -> None:
    """Puts this process under a seccomp filter, as a container does."""
    steps = [] if denied_call is None else [(0x20, 0, 0, 0), (0x15, 0, 1, denied_call), (0x06, 0, 0, 0x50001)]
    steps.append((0x06, 0, 0, 0x7FFF0000))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(code)))
    prctl(38, 1)  # PR_SET_NO_NEW_PRIVS
    prctl(22, 2, ctypes.addressof(program))  # PR_SET_SECCOMP, filter mode
