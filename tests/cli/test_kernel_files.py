"""What --kernel takes, and what is recorded of it. The images are made up, and a script stands in for QEMU."""

import gzip
import hashlib
import lzma
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import pytest

from support.program import Mitibench
from support.stand_in_guest import BUILD, StandInGuest, bzimage

RUN = ("alu", "--via", "guest", "--rounds", 2)
CONFIG = "CONFIG_X86=y\nCONFIG_RETPOLINE=y\n# CONFIG_SLS is not set\nCONFIG_RESET_ATTACK_MITIGATION=y\n"
OPTIONS = {"RETPOLINE": "y", "SLS": "n"}


@pytest.fixture
def guest(mitibench: Mitibench) -> StandInGuest:
    return StandInGuest(mitibench)


def write(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def vmlinux(release: str) -> bytes:
    header = b"\x7fELF\x02".ljust(18, b"\0") + b"\x3e\0".ljust(46, b"\0")
    return header + "".join(f"Linux version {release} (ada@forge) (gcc (GCC) 14) {build}\n\0" for build in ("# SMP", BUILD)).encode()


def package(path: Path, files: dict[str, bytes]) -> Path:
    if not shutil.which("dpkg-deb"):
        pytest.skip("dpkg-deb is not installed")
    root = path.parent / f"{path.name}.root"
    write(root / "DEBIAN" / "control", b"Package: linux\nVersion: 1\nArchitecture: amd64\nMaintainer: none\nDescription: none\n")
    (root / "DEBIAN").chmod(0o755)
    for name, content in files.items():
        write(root / name, content)
    subprocess.run(["dpkg-deb", "-Zgzip", "--build", root, path], check=True, capture_output=True)
    return path


def unbooted(mitibench: Mitibench, guest: StandInGuest, *kernels: object) -> dict[str, Any]:
    """The report of a session whose boots all fail at once, since kernels are identified before them."""
    guest.fail(*range(1, 99))
    return mitibench.json("run", *RUN, "--boots", 1, *(f"--kernel={kernel}" for kernel in kernels), status=1)


def before_each_boot(guest: StandInGuest, command: str) -> None:
    qemu = guest.folder / "qemu-system-x86_64"
    qemu.write_text(qemu.read_text().replace('echo >>"$folder/boots"', f'{command}\necho >>"$folder/boots"'))


def test_an_image_is_identified_and_its_builder_stays_private(mitibench, guest, tmp_path):
    embedded = b"code IKCFG_ST" + gzip.compress(CONFIG.encode()) + b"IKCFG_ED more code"
    image = write(tmp_path / "a", bzimage("6.9.0-00012-g1a2b3c4d5e6f-dirty", lzma.compress(embedded) + b"trailer"))
    write(tmp_path / "vmlinuz-b", vmlinux("6.12.0"))
    write(tmp_path / "config-b", b"CONFIG_MITIGATION_RETPOLINE=y\r\nCONFIG_MITIGATION_SLS=y\r\nCONFIG_MITIGATION_ITS=y\r\n")
    report = unbooted(mitibench, guest, "old=a", "vmlinuz-b")
    old, new = report["configurations"]
    assert (old["label"], new["label"], old["qemu"]) == ("kernel=old", "kernel=vmlinuz-b", "0.0.0")
    assert old["kernel"] == {
        "sha256": hashlib.sha256(image.read_bytes()).hexdigest(), "release": "6.9.0-00012-g1a2b3c4d5e6f-dirty", "build": BUILD,
        "builder": "ada@forge", "commit": "1a2b3c4d5e6f-dirty", "config_source": "image",
        "config_sha256": hashlib.sha256(CONFIG.encode()).hexdigest(), "options": OPTIONS}
    assert [new["kernel"][key] for key in ("build", "commit", "config_source")] == [BUILD, None, "beside the image"]
    assert report["kernels"][1]["differences"] == [
        {"what": "MITIGATION_SLS", "from": "n", "to": "y"}, {"what": "MITIGATION_ITS", "from": None, "to": "y"}]
    shown = " ".join(mitibench("show", 1).stdout.split())
    assert "options change: MITIGATION_SLS (n, then y)." in shown and "Only vmlinuz-b has the options: MITIGATION_ITS=y." in shown
    for name in ("json", "markdown", "html"):
        exported = mitibench("export", 1, "--format", name).stdout
        assert old["kernel"]["sha256"][:12] in exported and "forge" not in exported


@pytest.mark.long
def test_a_build_tree_speaks_only_for_an_image_that_is_newer(mitibench, guest, tmp_path):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    tree = tmp_path / "linux"
    write(tree / ".config", CONFIG.encode())
    write(tree / "Makefile", b"all:\n")
    script = "git init -q && git add Makefile && git -c user.name=a -c user.email=a@b commit -qm first && git rev-parse HEAD"
    commit = subprocess.run(["sh", "-c", script], cwd=tree, env=mitibench.env, check=True, capture_output=True, text=True).stdout.strip()
    write(tree / "Makefile", b"edited:\n")
    os.utime(write(tree / "vmlinux", vmlinux("6.1.0")), (1, 1))
    fresh = write(tree / "arch/x86/boot/bzImage", bzimage())
    os.utime(fresh, (fresh.stat().st_mtime + 2,) * 2)
    built, stale = (one["kernel"] for one in unbooted(mitibench, guest, fresh, tree / "vmlinux")["configurations"])
    assert (built["commit"], built["config_source"], built["options"]) == (f"{commit}-dirty", "build tree", OPTIONS)
    assert (stale["commit"], stale["config_source"]) == (None, None)


@pytest.mark.long
def test_a_package_boots_with_its_modules_from_the_cache(mitibench, guest, tmp_path):
    whole = package(tmp_path / "linux-image-6.1.0_1_amd64.deb", {
        "boot/vmlinuz-6.1.0": bzimage(), "boot/config-6.1.0": CONFIG.encode(), "lib/modules/6.1.0/9p.ko.xz": lzma.compress(b"first\n")})
    split = package(tmp_path / "linux-image-6.8.0_1_amd64.deb", {"boot/vmlinuz-6.8.0": bzimage("6.8.0")})
    package(tmp_path / "linux-modules-6.8.0_1_amd64.deb", {"boot/config-6.8.0": CONFIG.encode(), "usr/lib/modules/6.8.0/9p.ko": b"second\n"})
    before_each_boot(guest, 'cat initial/modules/9p.ko >>"$folder/modules"')
    configurations = unbooted(mitibench, guest, whole, split)["configurations"]
    assert [(one["label"], one["kernel"]["options"]) for one in configurations] == [("kernel=6.1.0", OPTIONS), ("kernel=6.8.0", OPTIONS)]
    assert configurations[0]["kernel"]["sha256"] == hashlib.sha256(bzimage()).hexdigest()
    assert sorted((guest.folder / "modules").read_text().split()) == ["first", "second"]
    write(guest.folder / "dpkg-deb", b"#!/bin/sh\nexit 1\n").chmod(0o755)
    mitibench("run", *RUN, "--kernel", whole, "--dry-run")


def test_refusals_and_names(mitibench, guest, tmp_path):
    write(tmp_path / "pti=on" / "bzImage", bzimage())
    write(Path(mitibench.env["HOME"]) / "image", bzimage())
    empty = package(tmp_path / "meta.deb", {"usr/share/doc/copyright": b""})
    write(tmp_path / "cut.deb", empty.read_bytes()[:100])
    for kernel, cause in {"a=": "LABEL=FILE", "a,b=meta.deb": "no comma", "a=absent": f"no kernel {tmp_path}/absent",
                          "meta.deb": "holds no kernel image", "cut.deb": "cannot unpack"}.items():
        assert cause in mitibench("run", *RUN, "--kernel", kernel, status=2).stderr
    planned = mitibench("run", *RUN, "--kernel", "pti=on/bzImage", "--kernel", "6.1=~/image", "--dry-run").stdout
    assert "kernel=bzImage (baseline)" in planned and "kernel=6.1\n" in planned
    absent = package(tmp_path / "absent.deb", {"boot/vmlinuz-0.1": bzimage("0.1")})
    assert "is not installed" in mitibench("run", "alu", "--via", "reboot", "--kernel", absent, "--dry-run", status=2).stderr


@pytest.mark.long
@pytest.mark.parametrize("is_given", [True, False])
def test_a_replaced_image_stops_the_session_until_it_is_back(mitibench, guest, tmp_path, is_given):
    image = write(tmp_path / "image" if is_given else guest.kit / "vmlinuz", bzimage())
    before_each_boot(guest, f'[ -e "$folder/boots" ] || echo rebuilt >>"{image}"')
    stopped = mitibench("run", *RUN, "--boots", 2, *(["--kernel", image] if is_given else []), status=1)
    assert "is another kernel than the session began with" in stopped.stderr
    assert "is another kernel" in mitibench("resume", 1, status=2).stderr
    assert [part["state"] for part in mitibench.json("show", 1)["session"]["parts"]] == ["done", "waiting"]
    image.write_bytes(bzimage())
    assert mitibench.json("resume", 1)["session"]["status"] == "complete"
    qemu = guest.folder / "qemu-system-x86_64"
    qemu.write_text(qemu.read_text().replace("version 0.0.0", "version 9.9"))
    assert "QEMU was 0.0.0 when the session began, and is now 9.9" in mitibench("resume", 1, "--more", 1, status=2).stderr


@pytest.mark.long
def test_a_session_with_a_failed_boot_is_incomplete(mitibench, guest):
    guest.fail(2)
    assert mitibench.json("run", *RUN, "--boots", 2, status=1)["session"]["status"] == "incomplete"
    assert "1 of 2 boots failed" in mitibench("history").stdout
    assert mitibench.json("history")[0]["status"] == "incomplete"
    assert "resume 1 --more 0" in mitibench("resume", 1, status=2).stderr
    for name in ("json", "csv"):
        mitibench("export", 1, "--format", name, "-o", name)
        assert mitibench.json("show", f"./{name}")["session"]["left_out"] == ["a failed boot or host"]
    assert mitibench.json("resume", 1, "--more", 0)["session"]["status"] == "complete"
