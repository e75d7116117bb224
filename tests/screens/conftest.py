"""The console without a terminal."""

import subprocess

import pytest

from support import journals, paths


@pytest.fixture
def play(mitibench):
    def screens(*steps, **env):
        done = subprocess.run([paths.BUILD / "screen-driver", *steps, "dump"], env={**mitibench.env, "TZ": "UTC", **env},
                              cwd=mitibench.cwd, capture_output=True, encoding="utf-8", timeout=120)
        assert done.returncode == 0, done.stderr
        return "".join(line.rstrip() + "\n" for line in done.stdout.split("\f\n")[-2].splitlines())

    journals.write_history(mitibench.history)
    return screens
