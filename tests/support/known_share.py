"""Builds known_share.c, a program whose share of kernel time is known, and reads shares."""

import subprocess
from pathlib import Path

import pytest

from support import paths
from support.program import Mitibench
from support.runs import need_toggles

SHARES = (0, 0.05, 0.3, 0.65, 1)
TOLERANCE = 0.07
OUT_OF_REACH = ("refused", "unsupported", "coarse-timer", "needs-calls")


def build_known_share(folder: Path, *flags: str) -> Path:
    program = folder / "known_share"
    subprocess.run(["cc", "-O1", "-pthread", *flags, "-o", program, paths.SOURCE / "tests" / "support" / "known_share.c"], check=True)
    return program


def explained_share(mitibench: Mitibench, *arguments: object) -> float:
    """Skips the test where this user cannot sample on this machine."""
    need_toggles(mitibench, "seccomp")
    activity = mitibench.json("explain", "--each", "seccomp", "--rounds", 1, *arguments)["explanations"][0]["activity"]
    if activity["kernel_share_basis"] in OUT_OF_REACH:
        pytest.skip(activity["kernel_share_reason"])
    return activity["kernel_share"]
