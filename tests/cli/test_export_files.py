"""What `export -o` may replace."""

import os
import shutil
import stat
import subprocess

import pytest

from support import journals, paths
from support.users import USERS, mitibench_as

FORMATS = ("html", "markdown", "csv", "json", "pts-text", "pts-xml")


@pytest.fixture
def export(mitibench):
    journals.write_history(mitibench.history)
    return lambda *words, **options: mitibench("export", *words, **options)


def need_attributes(folder):
    try:
        os.setxattr(folder, "user.test", b"1")
    except OSError:
        pytest.skip("this file system has no extended attributes")


@pytest.mark.parametrize("spelling", ["mine.csv", "./sub/../mine.csv", "soft.csv", "hard.csv"])
def test_an_input_is_not_replaced_under_any_name(export, tmp_path, spelling):
    mine = tmp_path / "mine.csv"
    export(3, "-o", mine)
    (tmp_path / "sub").mkdir()
    (tmp_path / "soft.csv").symlink_to("mine.csv")
    os.link(mine, tmp_path / "hard.csv")
    before = mine.read_text()
    said = export("mine.csv", 1, "-o", spelling, status=2).stderr
    assert "is an input" in said and "--force" in said
    with open(mine) as redirected:
        assert "is an input" in export("-", "-o", spelling, stdin=redirected, status=2).stderr
    assert mine.read_text() == before
    export("mine.csv", 1, "-o", spelling, "--force")
    assert "no-pti" in (tmp_path / spelling).read_text()


@pytest.mark.parametrize("name, text", [
    ("README.md", "# Project\n\n## Results\n\n### One\n\n| a |\n\n"), ("data.csv", "session,time\n1,2\n"),
    ("plan.json", '{\n "format": 1,\n "workloads": ["alu"]\n}\n'), ("index.html", "<!DOCTYPE html>\n<p>mitibench</p>\n"),
    ("composite.xml", '<?xml version="1.0"?>\n<PhoronixTestSuite>\n</PhoronixTestSuite>\n'), ("notes.txt", "notes\n")])
def test_another_file_needs_force(export, tmp_path, name, text):
    path, link = tmp_path / name, tmp_path / f"link-{name}"
    path.write_text(text)
    link.symlink_to(name)
    for target in (path, link):
        assert "is not an earlier export" in export(3, "-o", target, status=2).stderr
    assert path.read_text() == text
    export(3, "-o", link, "--force")
    assert link.is_symlink() and "syscall" in path.read_text()


@pytest.mark.parametrize("form", FORMATS)
def test_an_earlier_export_is_replaced_and_so_is_a_copy_of_one(export, tmp_path, form):
    export(3, "--format", form, "-o", "first")
    shutil.copyfile(tmp_path / "first", tmp_path / "copy")
    for name in ("first", "copy"):
        export(1, "--format", form, "-o", name)
        assert "no-pti" in (tmp_path / name).read_text()


@pytest.mark.parametrize("form", ["markdown", "pts-text"])
def test_a_document_that_quotes_an_export_is_none(export, tmp_path, form):
    (tmp_path / "notes").write_text("# Notes\n\nOur findings.\n\n" + export(3, "--format", form).stdout)
    export(3, "--format", form, "-o", "notes", status=2)


def test_an_edited_export_is_kept(export, tmp_path):
    need_attributes(tmp_path)
    for name in ("a.csv", "a.txt"):
        export(1, "-o", name)
        export(2, "-o", name)
        with open(tmp_path / name, "a") as stream:
            stream.write("my remark\n")
        assert "was changed" in export(3, "-o", name, status=2).stderr


@pytest.mark.parametrize("user", USERS)
def test_a_read_only_export_needs_force_and_keeps_its_mode(user):
    with mitibench_as(user) as program:
        program("run", "--rounds", 1, "--", "true")
        program("export", 1, "-o", "a.csv")
        path = program.cwd / "a.csv"
        path.chmod(0o440)
        assert "is read-only" in program("export", 1, "-o", path, status=2).stderr
        program("export", 1, "--format", "json", "-o", path, "--force")
        assert path.read_text().startswith("{") and stat.S_IMODE(path.stat().st_mode) == 0o440


@pytest.mark.skipif(os.geteuid() != 0, reason="the tests do not run as root")
def test_a_replaced_export_keeps_its_owner(export, tmp_path):
    export(3, "-o", "a.csv")
    os.chown(tmp_path / "a.csv", 1234, 4321)
    export(1, "-o", "a.csv")
    status = (tmp_path / "a.csv").stat()
    assert (status.st_uid, status.st_gid) == (1234, 4321)


def test_streams_and_empty_files_are_written(export, tmp_path):
    expected = export(3, "--format", "csv").stdout
    assert export(3, "--format", "csv", "-o", "/dev/stdout").stdout == expected
    export(3, "--format", "csv", "-o", "/dev/null")
    (tmp_path / "log").write_text("earlier\n")
    with open(tmp_path / "log", "a") as log:
        export(3, "--format", "csv", "-o", "/dev/stdout", stdout=log)
    assert (tmp_path / "log").read_text() == "earlier\n" + expected
    (tmp_path / "empty.csv").touch()
    export(3, "-o", "empty.csv")
    assert (tmp_path / "empty.csv").read_text() == expected
    os.mkfifo(tmp_path / "pipe.csv")
    with subprocess.Popen(["timeout", "60", "cat", tmp_path / "pipe.csv"], stdout=subprocess.PIPE, text=True) as reader:
        export(3, "-o", "pipe.csv")
        assert reader.stdout.read() == expected


def test_the_console_says_what_it_would_replace(export, mitibench, tmp_path):
    def play(*steps):
        return subprocess.run([paths.BUILD / "screen-driver", "4", "e", "Enter", "Enter", *steps, "dump"], env=mitibench.env,
                              cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout

    page = tmp_path / "mitibench-4.html"
    page.write_text("mine")
    assert "mitibench-4.html is not an earlier export. Replace it? (y/n)" in play()
    play("n")
    assert page.read_text() == "mine"
    play("y")
    assert "syscall" in page.read_text()
