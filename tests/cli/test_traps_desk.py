"""The disk, desktop and Go workloads: a failure that seems a success ends with its cause and no figure."""

import json
import shutil
import subprocess
import wave
from pathlib import Path

import pytest

from support import paths

CATALOG = paths.SOURCE / "src/workload/catalog"
STEP_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
slow = pytest.mark.workloads


def need(program):
    if not shutil.which(program, path=STEP_PATH):
        pytest.skip(f"{program} is not installed")


def shipped(family):
    return json.loads((CATALOG / f"{family}.json").read_text())


def lines(step):
    return [step] if isinstance(step, str) else step


def keep_as_users(mitibench, family, recipe):
    folder = Path(mitibench.env["XDG_CONFIG_HOME"]) / "mitibench/workloads"
    folder.mkdir(parents=True)
    (folder / f"{family}.json").write_text(json.dumps(recipe))
    for beside in CATALOG.glob(f"{family}-*"):
        shutil.copy(beside, folder)


def extend(mitibench, family, step, command):
    """A user's copy of the shipped file, with one more line in one step."""
    recipe = shipped(family)
    recipe[step] = [*lines(recipe[step]), command]
    keep_as_users(mitibench, family, recipe)


def assert_fails(mitibench, name, cause, *options):
    report = mitibench.json("run", name, "--vary", "none", "--rounds", 1, *options, status=1)
    entries = [entry for result in report["results"] for entry in result["entries"]]
    assert entries and all(entry["samples"] == [] and entry["value"] is None for entry in entries)
    assert cause in f"{entries[0]['error']}\n{entries[0]['output']}"


def test_sqlite_with_rows_missing(mitibench):
    need("sqlite3")
    extend(mitibench, "sqlite", "before", "sed -i 1d inserts.sql")
    assert_fails(mitibench, "sqlite", "holds 4 rows after 1 x 5 insertions", "--set", "rows=5")


def test_sqlite_with_a_bad_statement(mitibench):
    need("sqlite3")
    extend(mitibench, "sqlite", "before", "sed -i '2s/INTO t/INTO absent/' inserts.sql")
    assert_fails(mitibench, "sqlite", "no such table: absent", "--set", "rows=5")


def test_fs_mark_without_a_folder_to_write_in(mitibench):
    need("fs_mark")
    extend(mitibench, "fs-mark", "before", "touch files")
    assert_fails(mitibench, "fs-mark/threads", "could not write all its files", "--set", "files=2")


def test_fio_with_an_error_beside_its_rate(mitibench):
    need("fio")
    recipe = shipped("fio")
    *start, end = recipe["trial"]
    recipe["trial"] = ["trap '' XFSZ; ulimit -f 1024", *start, f"{end} --direct=0 --continue_on_error=all"]
    keep_as_users(mitibench, "fio", recipe)
    assert_fails(mitibench, "fio/write", "input or output error", "--set", "mib=1", "--set", "runtime=50ms")


def test_gm_prints_a_result_for_a_missing_picture(mitibench):
    need("gm")
    extend(mitibench, "graphicsmagick", "prepare", "rm picture.png")
    assert_fails(mitibench, "graphicsmagick/resize", "could not convert the picture", "--set", "width=16")


def test_flac_with_half_a_recording(mitibench):
    need("flac")
    extend(mitibench, "flac", "prepare", "truncate -s 88244 recording.wav")
    assert_fails(mitibench, "flac", "cut short", "--set", "length=1")


def test_git_with_an_empty_history(mitibench):
    need("git")
    assert_fails(mitibench, "git", "history lacks", "--set", "commits=0")


def test_darktable_with_a_damaged_raw_file(mitibench):
    need("darktable-cli")
    extend(mitibench, "darktable", "prepare", "echo damaged >raw.dng")
    assert_fails(mitibench, "darktable/boat", "could not develop")


def test_darktable_without_its_output(mitibench):
    need("darktable-cli")
    extend(mitibench, "darktable", "before", "touch out.jpg")  # it then writes out_01.jpg, and exits with 0
    assert_fails(mitibench, "darktable/boat", "wrote no picture", "--set", "width=120", "--set", "height=80")


@slow
@pytest.mark.parametrize(
    "setting, cause",
    [("operation=(no-such-procedure)", "GIMP's script failed"), ("pictures=0", "did not save every picture")],
)
def test_gimp_with_a_script_that_does_not_work(mitibench, setting, cause):
    need("gimp-console")
    assert_fails(mitibench, "gimp/resize", cause, "--set", setting, "--set", "width=16")


GIMP_3 = """#!/bin/sh
[ "$1" != --version ] || exec echo 'GNU Image Manipulation Program version 3.0.4'
case $* in
*no-such-procedure* | *gimp-image-get-active-layer*) echo 'batch command experienced an execution error:' ;;
*) echo x | tee picture.jpg >out-1.jpg; mkdir -p "$GIMP3_DIRECTORY"; exec echo 'batch command executed successfully' ;;
esac
case $* in *--quit*) exit 70 ;; *) echo 'it would stay running'; exit 1 ;; esac
"""


@pytest.mark.parametrize("fails", [False, True])
def test_gimp_3_gets_its_own_script_and_is_told_to_quit(mitibench, fails):
    mock = mitibench.cwd / "gimp-console"
    mock.write_text(GIMP_3)
    mock.chmod(0o755)
    recipe = json.loads(json.dumps(shipped("gimp")).replace("gimp-console", str(mock)))
    keep_as_users(mitibench, "gimp", {**recipe, "needs": []})
    operation = "operation=(no-such-procedure)" if fails else "operation=(gimp-image-scale image 6 4)"
    report = mitibench.json("run", "gimp/resize", "--vary", "none", "--rounds", 1, "--set", "width=16", "--set", operation,
                            status=1 if fails else 0)
    assert (report["results"][0]["entries"][0]["value"] is None) == fails
    assert "stay running" not in json.dumps(report)


@slow
def test_go_with_a_pattern_that_matches_nothing(mitibench):
    need("go")
    assert_fails(mitibench, "go/http", "no Go benchmark has that name", "--set", "benchmark=Absent")


def test_go_with_nothing_to_build(mitibench):
    need("go")
    assert_fails(mitibench, "go/build", "no Go package has that name", "--set", "packages=container/absent...")


COMPILEBENCH_SUMMARY = """intial create total runs 1 avg 11.50 MB/s (user 0.50s sys 0.85s)
no runs for create
compile total runs 1 avg 22.25 MB/s (user 0.12s sys 0.38s)
read compiled tree total runs 3 avg 33.75 MB/s (user 1.55s sys 3.07s)
delete compiled tree total runs 1 avg 4.15 seconds (user 0.66s sys 2.15s)"""
IOZONE_TABLE = """              kB  reclen    write  rewrite    read    reread
          131072       4 {:60}

iozone test complete."""


@pytest.mark.parametrize(
    "name, output, figure",
    [
        ("compilebench/create", COMPILEBENCH_SUMMARY, 11.5),
        ("compilebench/compile", COMPILEBENCH_SUMMARY, 22.25),
        ("compilebench/read", COMPILEBENCH_SUMMARY, 33.75),
        ("iozone/write", IOZONE_TABLE.format("   10240    20480"), 10),
        ("iozone/read", IOZONE_TABLE.format("   10240    20480    30720    40960"), 30),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_output_of_a_program_that_is_not_packaged_is_read(mitibench, name, output, figure):
    family, variant = name.split("/")
    recipe = {**shipped(family), "needs": [], "version": None, "before": None, "unprivileged": False, "sizes": {}}
    recipe["progress"] = None
    recipe["variants"] = {variant: {**recipe["variants"][variant], "trial": f"echo '{output}'"}}
    del recipe["otherwise"]
    keep_as_users(mitibench, family, recipe)
    [result] = mitibench.json("run", name, "--vary", "none", "--rounds", 1)["results"]
    assert (result["entries"][0]["samples"], result["stand_in"]) == ([figure], None)


def helper(name, *args, **options):
    return subprocess.run([paths.BUILD / f"mitibench-{name}", *map(str, args)], capture_output=True, **options)


@pytest.mark.parametrize("kind", ["ppm", "dng"])
def test_a_picture_depends_on_its_seed_alone(kind):
    first, again, other = (helper("inputs", kind, 40, 30, seed, check=True).stdout for seed in (1, 1, 2))
    assert first == again != other


def test_a_recording_has_the_length_asked_for(tmp_path):
    (tmp_path / "a.wav").write_bytes(helper("inputs", "wav", 2, check=True).stdout)
    with wave.open(str(tmp_path / "a.wav")) as recording:
        assert recording.getparams()[:4] == (2, 2, 44100, 88200)
        assert len(recording.readframes(10**6)) == 4 * 88200


def test_a_tree_has_its_share_of_files_and_bytes(tmp_path):
    assert b"\nread: " in helper("filetree", "read", tmp_path / "trees", 1, 1, check=True).stdout
    for suffix, count, mib in ("c", 212, 2.22), ("o", 32, 6.81):
        sizes = [path.stat().st_size for path in tmp_path.rglob(f"*.{suffix}")]
        assert (len(sizes), sum(sizes) / 2**20) == (count, pytest.approx(mib, abs=0.001))


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (("inputs", "ppm", 20001, 1, 1), b"from 1 to 20000"),
        (("inputs", "wav", "long"), b"whole number"),
        (("filetree", "create", "trees", 1, 101), b"from 1 to 100"),
        (("filetree", "delete", "trees", 1, 1), b"create, compile or read"),
    ],
)
def test_a_bad_argument_is_refused(tmp_path, arguments, cause):
    result = helper(*arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (2, b"", [])
    assert cause in result.stderr
