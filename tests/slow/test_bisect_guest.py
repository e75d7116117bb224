"""Bisects real kernels under QEMU. The commits build their images by patching the distribution's."""

import lzma
import os
import shutil
from pathlib import Path

import pytest

from support import paths
from support.program import Mitibench
from support.repository import Repository, needs_git

pytestmark = [pytest.mark.boot, needs_git]

CACHE = paths.BUILD / "guest-cache"
# A kernel that takes the word `trial` for `nopti` boots without PTI, on the same boot line as one that does not.
BUILD = """
import sys
image, kind = open(sys.argv[1], "rb").read(), open("kind").read()
if kind == "without-pti":
    image = image.replace(b"nopti\\0", b"trial\\0")
if kind == "no-init":
    image = image.replace(b"rdinit=\\0", b"Rdinit=\\0").replace(b"/init\\0", b"/none\\0")
open("vmlinux", "wb").write(image)
"""


def unpack_kernel(vmlinuz: Path, vmlinux: Path) -> None:
    packed = vmlinuz.read_bytes()
    start = packed.find(b"\xfd7zXZ\0")
    if start < 0:
        pytest.skip("the distribution's kernel is not compressed with xz")
    vmlinux.write_bytes(lzma.LZMADecompressor().decompress(packed[start:]))


def kernel_repository(folder: Path, kit: Path) -> Repository:
    unpack_kernel(kit / "x86_64" / "vmlinuz", folder / "vmlinux")
    repository = Repository(folder / "linux")
    repository.commit({"build.py": BUILD, "kind": "without-pti"})
    repository.commit({"kind": "no-init"}, "Break booting")
    repository.commit({"kind": "without-pti"}, "Mend booting")
    repository.commit({"kind": "with-pti"}, "Turn PTI on")
    repository.commit({})
    return repository


def test_the_commit_that_turns_pti_on_is_found(mitibench: Mitibench, tmp_path: Path) -> None:
    if os.uname().machine != "x86_64":
        pytest.skip("guests need an x86-64 machine")
    proxies = {name: value for name, value in os.environ.items() if name.lower().endswith("_proxy")}
    mitibench("setup", "guest", "--yes", env={"XDG_CACHE_HOME": str(CACHE), **proxies}, timeout=3600)
    kit = Path(mitibench.env["XDG_CACHE_HOME"]) / "mitibench" / "guest"
    shutil.copytree(CACHE / "mitibench" / "guest", kit, ignore=shutil.ignore_patterns("kvm", "*.part"))
    repository = kernel_repository(tmp_path, kit)
    before = repository.snapshot()
    options = ("--build", f"python3 build.py {tmp_path}/vmlinux", "--kernel", "vmlinux", "--boot-args", "trial", "--rounds", 5, "syscall")
    report = mitibench.json("bisect", *repository.ends(), *options, cwd=repository.path, timeout=3600)
    assert (report["commit"], report["emulated"], report["unit"]) == (repository.commits[3], True, "boots")
    assert repository.snapshot() == before

    ends = ("--good", repository.commits[1], "--bad", repository.commits[3])
    assert "the good end" in mitibench("bisect", *ends, *options, "--boots", 2, cwd=repository.path, timeout=3600, status=1).stderr
