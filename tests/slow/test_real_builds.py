"""Compiler mitigations in programs that others wrote, from the distribution's source packages."""

import shutil
import subprocess

import pytest

from support.workload_files import CATALOG

pytestmark = pytest.mark.workloads

SCRIPT = """
local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end
local words = {}
for i = 1, 20000 do words[i] = tostring(i * 7919 % 10007) end
table.sort(words, function(a, b) return a < b end)
print(fib(25), #table.concat(words))
"""
PROGRAMS = {
    "lua": ("lua5[.]4", ("make",), "make -j2 posix", "src/lua input"),
    "lz4": ("lz4", ("cmake", "make"), "cmake -S build/cmake -B out -DCMAKE_BUILD_TYPE=Release -DLZ4_BUILD_LEGACY_LZ4C=OFF && cmake --build out -j2", "out/lz4 -9 -c input"),
}


@pytest.fixture(scope="module", params=PROGRAMS)
def program(request, tmp_path_factory):
    package, tools, build, command = PROGRAMS[request.param]
    if not all(map(shutil.which, (*tools, "apt-get"))):
        pytest.skip(f"it needs apt-get and {' and '.join(tools)}")
    folder = tmp_path_factory.mktemp(request.param)
    subprocess.run(["sh", CATALOG / "build-fetch.sh", package], cwd=folder, check=True, capture_output=True)
    [tarball] = folder.iterdir()
    (folder / "tree").mkdir()
    subprocess.run(["tar", "-xf", tarball, "--strip-components=1", "-C", folder / "tree"], check=True)
    (folder / "tree" / "input").write_text(SCRIPT if request.param == "lua" else "".join(f"{n * n}\n" for n in range(200000)))
    return "--source", folder / "tree", "--build", build, "-c", command


@pytest.mark.parametrize("compiler, toggles", [("gcc", "user-retpoline,return-thunks"), ("clang", "slh")])
def test_each_toggle_has_a_verified_cost(mitibench, program, compiler, toggles):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    report = mitibench.json("run", "--cc", compiler, "--each", toggles, "--budget", "8s", *program, timeout=900)
    for name, configuration, cost in zip(toggles.split(","), report["configurations"][1:], report["results"][0]["comparisons"], strict=True):
        assert configuration["toggles"][name]["read_back"] == "on" and compiler in configuration["toggles"][name]["mechanism"]
        assert cost["low_pct"] <= cost["cost_pct"] <= cost["high_pct"]
