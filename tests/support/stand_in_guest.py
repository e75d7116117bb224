"""A stand-in for QEMU, which runs each boot's share of a plan on this machine under a boot id of its own."""

import os
import shlex
from pathlib import Path

import pytest

from support.program import Mitibench

BUILD = "#7 SMP PREEMPT Mon Jan 5 10:00:00 UTC 2026"
QEMU = """#!/bin/sh
[ "$1" != --version ] || exec echo 'QEMU emulator version 0.0.0'
folder={folder}
echo >>"$folder/boots"
boot=$(wc -l <"$folder/boots")
cp order.json "$folder/order-$boot.json"
if grep -qsx "$boot" "$folder/failing"; then echo 'Kernel panic' >&2; exit 1; fi
sed 's|"scratch":"[^"]*"|"scratch":"'"$PWD"'"|' order.json >here.json
{mitibench} internal-part here.json | sed -u "s/$(cat /proc/sys/kernel/random/boot_id)/boot-$boot/g"
"""


def bzimage(release: str = "6.1.0", payload: bytes = b"") -> bytes:
    setup = bytearray(1024)
    setup[0x1F1] = 1  # sectors after the first
    setup[0x202:0x206] = b"HdrS"
    setup[0x20F] = 1  # the version is at 0x300
    setup[0x236] = 1  # 64 bits
    version = f"{release} (ada@forge) {BUILD}".encode()
    setup[0x300:0x300 + len(version)] = version
    return bytes(setup) + payload


class StandInGuest:
    """It switches nothing, so it suits plans without boot toggles."""

    def __init__(self, mitibench: Mitibench) -> None:
        if os.uname().machine != "x86_64":
            pytest.skip("guests need an x86-64 machine")
        self.folder = mitibench.cwd / ".stand-in"
        self.folder.mkdir()
        self._add_program("qemu-system-x86_64", QEMU.format(folder=shlex.quote(str(self.folder)), mitibench=shlex.quote(str(mitibench.path))))
        self._add_program("cpio", "#!/bin/sh\ncat >/dev/null\n")
        mitibench.env["PATH"] = f"{self.folder}:{mitibench.env['PATH']}"
        self.kit = Path(mitibench.env["XDG_CACHE_HOME"]) / "mitibench" / "guest" / "x86_64"
        (self.kit / "modules").mkdir(parents=True)
        (self.kit / "vmlinuz").write_text("a stand-in for a kernel\n")
        (self.kit / "busybox").write_text("#!/bin/sh\ncat >/dev/null\n")
        (self.kit / "busybox").chmod(0o755)

    def _add_program(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)
        (self.folder / name).chmod(0o755)

    def fail(self, *boots: int) -> None:
        """Counts from 1, over every boot that is tried."""
        (self.folder / "failing").write_text("".join(f"{boot}\n" for boot in boots))

    def request(self, boot: int) -> Path:
        return self.folder / f"order-{boot}.json"
