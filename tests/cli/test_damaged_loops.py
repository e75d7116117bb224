"""A build of the loops whose code cannot be read is never taken for one without retpolines."""

import shutil

import pytest

from support import paths


@pytest.mark.parametrize("kept_bytes", [0, 100, 130, 5000])  # cut before, in and after the table of segments
def test_a_truncated_build_is_not_offered(mitibench, kept_bytes):
    mitibench.path = shutil.copy(paths.BUILD / "mitibench", mitibench.cwd)
    shutil.copytree(paths.BUILD / "mitibench-data", mitibench.cwd / "mitibench-data")
    plain = mitibench.cwd / "mitibench-micro"
    plain.write_bytes((paths.BUILD / plain.name).read_bytes()[:kept_bytes])
    plain.chmod(0o755)
    done = mitibench("run", "alu", "--vary", "user-retpoline", "--dry-run", status=2)
    assert "The program mitibench-micro is missing" in " ".join(done.stderr.split())
