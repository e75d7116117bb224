"""A private environment for a program under test, and the sanitizer reports left in it."""

import os
import re
from pathlib import Path

# A status that the program never uses, so that a report cannot pass for an expected failure.
SANITIZER_STATUS = 99
SANITIZER_REPORT = re.compile(r"ERROR: \w+Sanitizer|:\d+:\d+: runtime error: ")
FOLDERS = {
    "HOME": "home",
    "MITIBENCH_HOME": "history",
    "PTS_USER_PATH_OVERRIDE": "pts",
    "TMPDIR": "tmp",
    "XDG_CACHE_HOME": "cache",
    "XDG_CONFIG_HOME": "config",
    "XDG_DATA_HOME": "data",
    "XDG_RUNTIME_DIR": "runtime",
    "XDG_STATE_HOME": "state",
}
INHERITED = ("PATH", "LD_LIBRARY_PATH", "MITIBENCH_SRCDIR", "MITIBENCH_BUILD", "MITIBENCH_SHARED")


def environment(root: Path) -> dict[str, str]:
    """Makes the folders under root. The user's terminal, colour and locale settings stay out."""
    env = {name: os.environ[name] for name in INHERITED if name in os.environ}
    for name, folder in FOLDERS.items():
        (root / folder).mkdir(mode=0o700, parents=True, exist_ok=True)
        env[name] = str(root / folder)
    # Reports go to files, since a child's standard error may never reach the test.
    options = f'exitcode={SANITIZER_STATUS}:log_path="{root}/sanitizer"'
    env.update(LANG="C.UTF-8", TZ="UTC", ASAN_OPTIONS=options, UBSAN_OPTIONS=f"{options}:print_stacktrace=1")
    return env


def sanitizer_reports(root: Path, output: str = "") -> str:
    """The reports logged under root or printed in output; empty when there are none."""
    texts = [path.read_text(errors="replace") for path in sorted(root.glob("sanitizer.*"))] + [output]
    return "\n".join(text for text in texts if SANITIZER_REPORT.search(text))
