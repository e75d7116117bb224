"""Real profiles of Phoronix Test Suite, installed by their own scripts, with the system's programs."""

import shutil

import pytest

from support.pts_home import PtsHome
from support.runs import need_toggles

pytestmark = pytest.mark.workloads

# dbench's own menu sets no time limit, and each of gmic's entries takes about a minute.
TESTS = [
    ("system/compress-7zip-1.0.0", "7z", "pts:compress-7zip", ["MIPS", "MIPS"]),
    ("system/fio-1.9.5", "fio", "pts:fio/random-read/sync/yes/no/4kb@mb-s", ["MB/s"]),
    ("system/gmic-1.0.0", "gmic", "pts:gmic repeat 20 256,256,1,3 plasma 10,3 blur 4 done", ["Seconds"]),
    ("system/dbench-1.0.0", "dbench", "pts:dbench -t 3 1", ["MB/s"]),
]


@pytest.mark.parametrize("identifier, program, name, units", TESTS, ids=[test[1] for test in TESTS])
def test_runs_under_seccomp(mitibench, shared, identifier, program, name, units):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    need_toggles(mitibench, "seccomp")
    folder = PtsHome(mitibench).install(shared, identifier)
    try:
        report = mitibench.json("run", name, "--vary", "seccomp", "--rounds", 1, timeout=1200)
    finally:
        shutil.rmtree(folder)  # fio leaves 1 GiB
    assert [row["unit"] for row in report["results"]] == units
    for row in report["results"]:
        assert [entry["value"] > 0 for entry in row["entries"]] == [True, True]
