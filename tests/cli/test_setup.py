"""`setup` and the cache. Package managers are mocks, so nothing is installed."""

import json
import os
import re
import shutil
import signal
import tarfile
from pathlib import Path

import pytest

from support.runs import wait_for
from support.terminal import Pty
from support.workload_files import ABSENT, CATALOG, first_figures, listed, own_folder, write_workload


def cached_folders(mitibench):
    return [path for path in Path(mitibench.env["XDG_CACHE_HOME"]).glob("mitibench/*/*") if path.is_dir()]


@pytest.fixture
def installer(mitibench):
    """The log of a mock package manager, which brings the file that the workload `mine` needs."""
    if not shutil.which("apt-get") and not shutil.which("dnf"):
        pytest.skip("this system has neither apt nor dnf")
    folder = mitibench.cwd / "mocks"
    folder.mkdir()
    manager = f'echo "$*" >>"{folder}/log"; case $1 in install) touch "${{INSTALLS-{folder}/brought}}" ;; esac'
    for name, script in {"apt-get": manager, "dnf": manager, "sudo": 'exec "$@"'}.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    mitibench.env["DPKG_ROOT"] = str(mitibench.cwd / "root")
    mitibench.env["PATH"] = f"{folder}{os.pathsep}{mitibench.env['PATH']}"
    write_workload(mitibench, needs=[{"file": str(folder / "brought"), "apt": "tool", "dnf": "tool"}])
    return folder / "log"


def test_list_names_what_is_missing_and_the_command(mitibench):
    write_workload(mitibench, needs=[ABSENT])
    text = " ".join(mitibench("list").stdout.split())
    assert "It needs mitibench-absent. Run: mitibench setup mine (installs absent-package)" in text
    assert not listed(mitibench)["mine"]["available"]


def test_without_a_terminal_it_needs_yes(mitibench, installer):
    assert "--yes" in mitibench("setup", "mine", status=2).stderr
    assert not installer.exists()
    assert mitibench.json("setup", "mine", "--yes") == [{"name": "mine", "available": True, "reason": None}]
    log = installer.read_text()
    assert log.split()[-1] == "tool"
    assert mitibench("setup", "mine").stdout == "mine is ready.\n"
    assert installer.read_text() == log


@pytest.mark.parametrize(("answer", "status"), [(b"y\n", 0), (b" Yes\n", 0), (b"n\n", 2), (b"\n", 2)])
def test_it_asks_first(mitibench, installer, answer, status):
    terminal = Pty(mitibench, "setup", "mine")
    assert b"tool" in terminal.expect(b"[y/N]") and not installer.exists()
    terminal.send(answer)
    assert terminal.wait() == status
    assert installer.exists() == (status == 0)


def test_a_failed_installation_names_the_command(mitibench, installer):
    message = " ".join(mitibench("setup", "mine", "--yes", env={"INSTALLS": ""}, status=1).stderr.split())
    assert re.search(r"`(sudo )?sh \S+/installer/install.sh (apt-get|dnf) tool` failed", message)


def test_prepare_runs_once_even_for_two_runs_at_once(mitibench):
    log = mitibench.cwd / "log"
    write_workload(mitibench, prepare=f'echo x >>"{log}"; sleep 0.3; echo =5 >made', trial='cat "$INPUTS/made"')
    other = mitibench.start("run", "mine", "--rounds", 1)
    assert first_figures(mitibench, "mine") == {"mine": [5]}
    assert other.wait(30) == 0
    mitibench("setup", "mine")
    assert log.read_text() == "x\n"


def test_inputs_follow_the_parameters_and_scripts_that_prepare_names(mitibench):
    script = own_folder(mitibench) / "make.sh"
    script.write_text('echo "=$1" >made')
    write_workload(mitibench, parameters={"n": 1}, prepare='sh "$FILES/make.sh" "$n"', trial='cat "$INPUTS/made"')
    assert "cannot vary" in mitibench("run", "mine", "--vary", "n=2,3", status=2).stderr
    for n in (2, 3):
        assert first_figures(mitibench, "mine", "--set", f"n={n}") == {"mine": [n]}
    script.write_text('echo "=${1}0" >made')
    assert first_figures(mitibench, "mine", "--set", "n=2") == {"mine": [20]}


@pytest.mark.parametrize("command", ["run", "setup"])
def test_an_interrupted_prepare_leaves_nothing(mitibench, command):
    write_workload(mitibench, prepare="touch half; sleep 60")
    process = mitibench.start(command, "mine")
    wait_for(lambda: any((folder / "half").exists() for folder in cached_folders(mitibench)))
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    assert cached_folders(mitibench) == []


def test_a_failed_prepare_shows_its_output_and_the_rest_go_on(mitibench):
    write_workload(mitibench, "bad", prepare="echo no luck; false")
    write_workload(mitibench)
    done = mitibench("setup", "bad", "mine", status=1)
    assert "no luck" in done.stderr and done.stdout == "mine is ready.\n"
    assert cached_folders(mitibench) == []


@pytest.mark.parametrize(("key", "remedy"), [("space_mib", "--scratch"), ("cache_mib", "XDG_CACHE_HOME")])
def test_too_little_space_is_refused_before_any_step(mitibench, key, remedy):
    write_workload(mitibench, prepare=f'touch "{mitibench.cwd}/ran"', **{key: 1e12})
    done = mitibench("run", "mine", status=1)
    words = " ".join((done.stdout + done.stderr).split())
    assert "MiB free" in words and remedy in words
    assert not (mitibench.cwd / "ran").exists()


def test_a_source_is_fetched_only_by_setup_or_named(mitibench):
    write_workload(mitibench, source={"fetch": "echo =3 >a.tar"}, prepare='cp "$SOURCE" x', trial='cat "$INPUTS/x"')
    assert "mitibench setup mine" in mitibench("run", "mine", status=1).stderr
    mitibench("setup", "mine")
    assert first_figures(mitibench, "mine") == {"mine": [3]}
    for figure in (4, 5):
        (mitibench.cwd / "a.tar").write_text(f"={figure}\n")
        os.utime(mitibench.cwd / "a.tar", (figure, figure))
        mitibench("setup", "mine", "--source", "a.tar")
        assert first_figures(mitibench, "mine") == {"mine": [figure]}
    assert "cannot read" in mitibench("setup", "mine", "--source", "absent", status=1).stderr
    assert "not a file" in mitibench("setup", "mine", "--source", ".", status=1).stderr
    assert "--source is for" in mitibench("setup", "alu", "--source", "a.tar", status=2).stderr
    assert first_figures(mitibench, "mine") == {"mine": [5]}


def test_a_fetch_must_leave_one_file(mitibench):
    write_workload(mitibench, source={"fetch": "touch a b"})
    assert "exactly one file" in mitibench("setup", "mine", status=1).stderr
    assert cached_folders(mitibench) == []


def name_tiny_php(mitibench, recipe):
    """The shipped build-php, without its needs, on a tree whose every target runs the recipe."""
    shutil.copy(CATALOG / "build-steps.sh", own_folder(mitibench))
    write_workload(mitibench, "build-php", **{**json.loads((CATALOG / "build-php.json").read_text()), "needs": []})
    tree = mitibench.cwd / "php"
    (tree / "main").mkdir(parents=True)
    (tree / "main" / "php_version.h").write_text('#define PHP_VERSION "0.1.2"\n')
    (tree / "rules").write_text(f"%.lo:\n\t@{recipe}\n")
    (tree / "configure").write_text('#!/bin/sh\nmkdir Zend; echo "top=$PWD" | cat - "${0%/*}/rules" >Makefile\n')
    (tree / "configure").chmod(0o755)
    with tarfile.open(mitibench.cwd / "php.tar", "w") as tarball:
        tarball.add(tree, "php")
    mitibench("setup", "build-php", "--source", "php.tar")


def test_a_build_gives_three_times_and_writes_only_in_scratch(mitibench):
    name_tiny_php(mitibench, "echo cc --mode=compile $@ | tee $(top)/$@")
    results = mitibench.json("run", "build-php", "--vary", "jobs=1,2", "--rounds", 1)["results"]
    assert [(result["clock"], result["version"]) for result in results] == [
        ("elapsed", "0.1.2"), ("user", "0.1.2"), ("system", "0.1.2")]
    assert all(entry["value"] > 0 for entry in results[0]["entries"])
    assert not list(Path(mitibench.env["XDG_CACHE_HOME"]).rglob("*.lo"))


@pytest.mark.parametrize(("recipe", "cause"), [
    ("true", "up to date"),
    ("echo cc --mode=compile $@", "did not build"),
    ("echo cc --mode=compile $@ | tee $@; false", "make failed")])
def test_a_build_that_did_not_happen_gives_no_figure(mitibench, recipe, cause):
    name_tiny_php(mitibench, recipe)
    [entry] = mitibench.json("run", "build-php", status=1)["results"][0]["entries"]
    assert entry["value"] is None and cause in entry["error"] + entry["output"]
