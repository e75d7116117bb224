"""The runner's wait for the output of a guest or of other hosts."""

from support.mock_ssh import need_clush
from support.runs import printing

# poll() refuses more descriptors than a process may have open. The parent is the runner, which gets its limit
# back when it dismisses this child, since it needs files to clean up.
CLUSH = """#!/bin/sh
trap 'prlimit --pid $PPID --nofile=$(ulimit -n):; exit' TERM
prlimit --pid $PPID --nofile=2:
echo awake
sleep 30 &
wait
"""


def test_a_lasting_poll_error_ends_the_run_with_its_cause(mitibench):
    need_clush()
    folder = mitibench.cwd / "bin"
    folder.mkdir()
    (folder / "clush").write_text(CLUSH)
    (folder / "clush").chmod(0o755)
    done = mitibench("run", "--hosts", "mock", "--vary", "n=1,2", *printing("echo ={n}"),
                     env={"PATH": f"{folder}:{mitibench.env['PATH']}"}, status=1, timeout=20)
    assert "cannot wait for the output of the boot or hosts: Invalid argument" in done.stderr
