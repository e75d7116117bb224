"""A user's program, built for each side of a compiler mitigation."""

import shutil
import signal

import pytest

from support.runs import need_toggles, wait_for
from support.workload_files import own_folder, write_workload

PROGRAM = """
#include <stdio.h>
#ifndef FIGURE
#define FIGURE 1
#endif
static int one(void) { return FIGURE; }
int (*volatile chosen)(void) = one;
int main(void) { printf("=%d\\n", chosen() + chosen() - chosen()); return 0; }
"""
MAKEFILE = "CC = gcc\nCFLAGS = -O2\nprog: prog.c\n\techo built >>{log}\n\t$(CC) $(CFLAGS) -c prog.c\n\t$(CC) -o prog prog.o\n"
PRINTED = ("--pattern", r"=(\d+)", "--lower-is-better")
BUILD = ("--source", "tree", "--build", "make", "--layouts", 2, "--rounds", 2)


@pytest.fixture
def tree(mitibench):
    if not (shutil.which("gcc") and shutil.which("make")):
        pytest.skip("gcc or make is not installed")
    folder = mitibench.cwd / "tree"
    folder.mkdir()
    (folder / "prog.c").write_text(PROGRAM)
    (folder / "Makefile").write_text(MAKEFILE.format(log=mitibench.cwd / "builds"))
    return folder


def builds(mitibench):
    return len((mitibench.cwd / "builds").read_text().split())


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*")}


def errors(report):
    return [entry["error"] for entry in report["results"][0]["entries"]]


def test_a_toggle_is_built_verified_and_cached(mitibench, tree):
    need_toggles(mitibench, "user-retpoline", "seccomp")
    before = contents(tree)
    args = ("run", *BUILD, "--vary", "user-retpoline", "--vary", "seccomp", "--", tree / "prog")
    report = mitibench.json(*args)
    assert [item["toggles"]["user-retpoline"]["read_back"] for item in report["configurations"]] == ["off", "on", "off", "on"]
    shown = " ".join(mitibench("show", "last").stdout.split())
    assert "verified in the code as off and on: gcc" in shown and "go through a thunk" in shown and "code size +" in shown
    assert builds(mitibench) == 2 and contents(tree) == before
    mitibench(*args)
    assert builds(mitibench) == 2
    (tree / "prog.c").write_text(PROGRAM + "int more;\n")
    mitibench(*args)
    assert builds(mitibench) == 4


def test_other_flags_reach_the_compiler_and_must_change_the_code(mitibench, tree):
    report = mitibench.json("run", *BUILD, *PRINTED, "--cflags", "{f}", "--vary", "f=,-DFIGURE=2 -DOTHER,-DUNUSED,-DFIGURE=(", "-c", "./prog", status=1)
    assert [entry["value"] for entry in report["results"][0]["entries"]] == [1, 2, None, None]
    _, _, same, broken = errors(report)
    assert "is the same as in f=" in same and "error" in broken and "log" in broken


def test_a_command_that_runs_nothing_built_is_refused(mitibench, tree):
    assert "as in ./prog" in mitibench("run", *BUILD, "--cflags", "-O{n}", "--vary", "n=0,2", "-c", "true", status=2).stderr


def test_a_source_that_changes_between_two_builds_is_not_compared(mitibench, tree):
    (mitibench.cwd / "link").symlink_to(tree)
    edit = f"make && echo 'int more;' >>{mitibench.cwd}/link/prog.c"
    assert "changed between two builds" in mitibench("run", *BUILD, "--build", edit, "--cflags", "-O{n}", "--vary", "n=0,2", "-c", "./prog", status=1).stderr


def test_a_toggle_without_a_place_in_the_code_is_refused(mitibench, tree):
    need_toggles(mitibench, "user-retpoline")
    (tree / "prog.c").write_text("int main(void) { return 0; }\n")
    assert "does not show in the code" in mitibench("run", *BUILD, "--vary", "user-retpoline", "-c", "./prog", status=2).stderr


def test_conflicting_toggles_are_refused_together_and_explained_apart(mitibench, tree):
    need_toggles(mitibench, "user-retpoline", "cf-protection")
    assert "cannot be on together" in mitibench("run", *BUILD, "--vary", "user-retpoline+cf-protection", "-c", "./prog", status=2).stderr
    report = mitibench.json("explain", *BUILD, "--each", "user-retpoline,cf-protection", "-c", "./prog")
    assert {part["toggle"]: part["in_together"] for part in report["explanations"][0]["parts"]} == {"user-retpoline": True, "cf-protection": False}
    assert "cf-protection is left out of all-on" in " ".join(report["warnings"])
    assert "return-thunks" in mitibench("explain", *BUILD, "--dry-run", "-c", "./prog").stdout


def test_a_workload_file_has_a_build(mitibench, tree):
    tree.rename(own_folder(mitibench) / "tree")
    write_workload(mitibench, directory="tree", build="make", cflags="-DFIGURE={n}", parameters={"n": 1}, trial="./prog")
    report = mitibench.json("run", "mine", "--vary", "n=3,4", "--layouts", 1, "--rounds", 1)
    assert [entry["value"] for entry in report["results"][0]["entries"]] == [3, 4]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_source_is_unchanged_after_a_kill_and_a_changed_one_is_not_resumed(mitibench, tree, ending):
    before = contents(tree)
    front = mitibench.start("run", *BUILD, "--rounds", 10000, "-c", f"./prog >out; touch {mitibench.cwd}/ran")
    wait_for(lambda: (mitibench.cwd / "ran").exists() and mitibench.json("show", 1)["results"][0]["entries"][0]["samples"])
    front.send_signal(ending)
    front.wait(30)
    assert contents(tree) == before
    (tree / "prog.c").write_text(PROGRAM + "int more;\n")
    assert "has changed" in mitibench("resume", 1, status=2).stderr


@pytest.mark.parametrize("args, cause", [
    (("--vary", "sls", "-c", "true"), "Give its build with --build"),
    (("--vary", "sls", "alu"), "built-in loops are not built with it"),
    (("--cflags", "-O2", "-c", "true"), "go with a build"),
    (("--source", ".", "-c", "true"), "give that too"),
    (("--build", "make", "--cc", "no-such-compiler", "-c", "true"), "no-such-compiler"),
    (("--build", "make", "--cc", "gcc", "--vary", "slh", "-c", "true"), "clang"),
])
def test_mistakes_are_refused_before_anything_is_built(mitibench, tree, args, cause):
    assert cause in mitibench("run", *args, status=(1, 2)).stderr and not mitibench.json("history")
