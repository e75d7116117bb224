"""The builder with real build systems: each case of build_systems.c."""

import subprocess

import pytest

from support import cmocka, paths, sandbox

pytestmark = pytest.mark.workloads


@pytest.mark.parametrize("case", cmocka.DECLARED.findall((paths.SOURCE / "tests/slow/build_systems.c").read_text()))
def test_flags_and_layouts_reach_the_program(case, tmp_path):
    done = subprocess.run([paths.BUILD / "tests/slow/build_systems", case], env=sandbox.environment(tmp_path), text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    assert done.returncode == 0, done.stdout
    if "SKIP: " in done.stdout:
        pytest.skip(done.stdout.partition("SKIP: ")[2].splitlines()[0])
    assert f"OK ] {case}" in done.stdout
