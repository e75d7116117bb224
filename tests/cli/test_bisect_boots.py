"""bisect --kernel. A script stands in for QEMU, and each made-up image says what its boots take."""

import os
from typing import Any

import pytest

from support.program import Mitibench
from support.repository import Repository, needs_git
from support.stand_in_guest import StandInGuest, bzimage

pytestmark = [needs_git, pytest.mark.long]

# An image's last line has one level for each of its boots in turn, and the last level stands for all later ones.
QEMU = """#!/bin/sh
if [ "$1" != --version ]; then
  count="{folder}/$(cksum <kernel)"
  echo >>"$count"
  level=$(tail -n 1 kernel | awk -v boot="$(wc -l <"$count")" '{{ print boot < NF ? $boot : $NF }}')
  [ "$level" != panic ] || exit 1
  echo "$level.$(( $(cat "{folder}/boots" | wc -l) * 37 % 89 + 10 ))" >{folder}/figure
fi
exec {stand_in} "$@"
"""


class Kernels:
    def __init__(self, mitibench: Mitibench, *levels: str) -> None:
        self.mitibench, self.folder = mitibench, mitibench.cwd / "qemu"
        stand_in = StandInGuest(mitibench).folder
        self.folder.mkdir()
        (self.folder / "boots").symlink_to(stand_in / "boots")
        (self.folder / "image").write_bytes(bzimage(payload=b"\n"))
        qemu = self.folder / "qemu-system-x86_64"
        qemu.write_text(QEMU.format(folder=self.folder, stand_in=stand_in / qemu.name))
        qemu.chmod(0o755)
        mitibench.env["PATH"] = f"{self.folder}{os.pathsep}{mitibench.env['PATH']}"
        self.repository = Repository(mitibench.cwd / "linux")
        for number, level in enumerate(levels):
            self.repository.commit({"level": f"{number}\n{level}\n"})

    def words(self, *options: object) -> tuple[object, ...]:
        build = f"grep -q nothing level || cat {self.folder}/image level >bzImage"
        figure = ("--rounds", 2, "--pattern", r"took (\S+) ms", "-c", f'echo "took $(cat {self.folder}/fig*)$$ ms"')
        return (*self.repository.ends(), "--source", self.repository.path, "--build", build, "--kernel", "bzImage", *figure, *options)

    def bisect(self, *options: object, status: int = 0) -> Any:
        return self.mitibench.json("bisect", *self.words(*options), status=status)


def steps(report: Any) -> list[tuple[int, str, int]]:
    return [(step["position"], step["state"], step["units"]) for step in report["steps"]]


def test_a_step_takes_boots_until_it_is_clear(mitibench: Mitibench) -> None:
    kernels = Kernels(mitibench, "100", "700 1300 950 1000", "1000")
    report = kernels.bisect()
    assert (report["commit"], report["unit"], report["emulated"]) == (kernels.repository.commits[1], "boots", True)
    ((position, state, boots),) = steps(report)
    assert (position, state, report["bad"]["units"]) == (1, "bad", 3) and 3 < boots < 8
    assert "[emulated] +" in mitibench("bisect", *kernels.words()).stdout


def test_a_step_that_stays_unclear_is_skipped(mitibench: Mitibench) -> None:
    report = Kernels(mitibench, "100", "100 1000 " * 4, "1000").bisect("--boots", 4, status=4)
    assert (report["outcome"], steps(report)) == ("range", [(1, "unclear", 4)])


@pytest.mark.parametrize(("level", "state", "cause"), [("panic", "does_not_run", "ended before"), ("nothing", "does_not_build", "made no bzImage")])
def test_a_kernel_that_does_not_boot_is_never_bad(mitibench: Mitibench, level: str, state: str, cause: str) -> None:
    report = Kernels(mitibench, "100", level, "1000").bisect(status=4)
    assert (report["commit"], steps(report)) == (None, [(1, state, 0)]) and cause in report["steps"][0]["cause"]


def test_one_boot_decides_nothing_and_failed_ones_are_tried_again(mitibench: Mitibench) -> None:
    kernels = Kernels(mitibench, "100", "1000 panic panic 1000", "1000")
    assert steps(kernels.bisect()) == [(1, "bad", 4)]


def test_an_end_that_does_not_boot_is_named(mitibench: Mitibench) -> None:
    kernels = Kernels(mitibench, "100", "panic")
    assert f"the bad end, {kernels.repository.commits[1][:12]}, does not run" in mitibench("bisect", *kernels.words(), status=1).stderr
