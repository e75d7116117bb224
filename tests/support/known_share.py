"""Builds known_share.c, a program whose share of kernel time is known."""

import subprocess
from pathlib import Path

from support import paths

SHARES = (0, 0.05, 0.3, 0.65, 1)
TOLERANCE = 0.07


def build_known_share(folder: Path, *flags: str) -> Path:
    program = folder / "known_share"
    subprocess.run(["cc", "-O1", "-pthread", *flags, "-o", program, paths.SOURCE / "tests" / "support" / "known_share.c"], check=True)
    return program
