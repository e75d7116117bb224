"""Shows each case of a cmocka program as a test. The program runs once, when its first case is due."""

import functools
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

import pytest

from support import paths, sandbox

TIMEOUT_SECONDS = 300
EMULATOR = os.environ.get("MITIBENCH_EMULATOR", "").split()  # of a cross build
DECLARED = re.compile(r"\bcmocka_unit_test\w*\(\s*(\w+)")
FINISHED = re.compile(r"\[ RUN +\] ([^\n]+)\n(.*?)\[ +(OK|FAILED|SKIPPED) +\] \1\n", re.DOTALL)


@dataclass
class Run:
    cases: dict[str, tuple[str, str]]  # name: outcome, output
    status: int
    output: str
    reports: str


class CmockaFile(pytest.File):
    def collect(self) -> Iterator["CmockaCase"]:
        names = list(dict.fromkeys(DECLARED.findall(self.path.read_text(encoding="utf-8"))))
        if not names:
            raise self.CollectError(f"{self.path.name} lists no cmocka_unit_test()")
        for name in names:
            yield CmockaCase.from_parent(self, name=name, last=name == names[-1])

    @functools.cached_property
    def run(self) -> Run:
        program = paths.BUILD / self.path.resolve().relative_to(paths.SOURCE).with_suffix("")
        if not program.exists():
            pytest.fail(f"{program} is not built: list it in check_PROGRAMS, and run make check", pytrace=False)
        with tempfile.TemporaryDirectory(prefix="mitibench-") as folder:
            done = subprocess.run(
                [*EMULATOR, program],
                cwd=folder,
                env=sandbox.environment(Path(folder)),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                timeout=TIMEOUT_SECONDS,
                check=False,
            )
            reports = sandbox.sanitizer_reports(Path(folder), done.stdout)
        cases = {name: (outcome, output) for name, output, outcome in FINISHED.findall(done.stdout)}
        return Run(cases, done.returncode, done.stdout, reports)


class CmockaCase(pytest.Item):
    def __init__(self, *, last: bool, **options: Any) -> None:
        super().__init__(**options)
        self.last = last

    def runtest(self) -> None:
        run = self.parent.run
        outcome, output = run.cases.get(self.name, (None, ""))
        if outcome == "FAILED":
            pytest.fail(output, pytrace=False)
        # The last case also answers for what shows only at exit, such as a leak.
        unexplained = run.status and all(case[0] != "FAILED" for case in run.cases.values())
        if outcome is None or (self.last and (unexplained or run.reports)):
            pytest.fail(f"the program ended with status {run.status}\n{run.output}\n{run.reports}", pytrace=False)
        if outcome == "SKIPPED":
            reason = re.search(r"SKIP: (.+)", output)
            if not reason:
                pytest.fail('a skip needs its reason: print_message("SKIP: why\\n")', pytrace=False)
            pytest.skip(f"{self.path.name}, {self.name}: {reason[1]}")
        print(output, end="")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"
