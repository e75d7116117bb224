"""Exports of several commands, and of the options that go with them."""

import socket

import pytest

FORMATS = ("html", "markdown", "csv", "json", "pts-text", "pts-xml")
PRIVATE = ("hunter", "horse", "sesame", "alice", "payroll", "tiger")
OPTIONS = ("--env", "PASSWORD=correct horse", "--env", "DATABASE_URL=postgres://u:sesame@h",
           "--server", "sh -c 'echo up; exec sleep 60' --requirepass tiger", "--ready", "output:up",
           "--setup", "true /home/alice/x", "--cleanup", "true --token=hunter0")
FIGURES = ("--pattern", r"a=(\d+)", "--unit", "ms", "--figure", r"p99:ms=b=(\d+)")


def leaks(mitibench, *sessions, private=PRIVATE):
    texts = {form: mitibench("export", *sessions, "--format", form, cwd="/").stdout for form in FORMATS}
    return [(form, word) for form, text in texts.items() for word in private if word in text]


def test_no_option_label_or_error_leaks(mitibench):
    host = socket.gethostname()
    for secret in ("hunter1", "hunter2"):
        mitibench("run", "--rounds", 1, "--vary", "none", *OPTIONS, "--env", f"API_KEY={secret}",
                  "-c", "true", "--label", "/home/alice/run", "-c", f"true http://{host}/ --password={secret}",
                  "--prepare", "true", "--prepare", "false --password=hunter3", status=(0, 1))
    assert "hunter3" in mitibench("show", 1).stdout
    private = PRIVATE + ((f"//{host}/",) if host != "localhost" else ())
    assert leaks(mitibench, 1, 2, private=private) == []
    assert "--env API_KEY" in mitibench("export", 1, 2, "--format", "json").stdout


def test_what_a_failed_server_printed_stays_behind(mitibench, tmp_path):
    (tmp_path / "said").write_text("payroll\n")
    mitibench("run", "-c", "true", "--server", "sh -c 'cat said; exit 3' --requirepass tiger", "--ready", "output:up", status=1)
    assert "payroll" in mitibench("show", 1, status=(0, 1)).stdout
    assert leaks(mitibench, 1) == []


def test_the_folder_of_a_saved_command_stays_behind(mitibench, tmp_path):
    folder = tmp_path / "payroll"
    folder.mkdir()
    mitibench("run", "--rounds", 1, "-c", f"true {folder}/data --password=hunter1", "--save-as", "mine", cwd=folder)
    mitibench("run", "--rounds", 1, "mine")
    assert leaks(mitibench, 2) == []


def figures(report):
    return sorted((row["title"], row["description"], [entry["value"] for entry in row["entries"]],
                   [cost["verdict"] for cost in row["comparisons"]]) for row in report["results"])


@pytest.mark.parametrize("varied", [(), ("--vary", "n=1,2")])
def test_commands_that_differ_in_a_secret_read_back_apart(mitibench, varied):
    tail = "{n}" if varied else ""
    mitibench("run", "--rounds", 6, *varied, *FIGURES,
              "-c", f"echo a=1{tail} b=2{tail} --password=hunter1", "-c", f"echo a=3{tail} b=5{tail} --password=hunter2")
    expected = figures(mitibench.json("show", 1))
    for number, form in enumerate(("csv", "json", "pts-xml", "pts-text"), 2):
        (mitibench.cwd / form).write_text(mitibench("export", 1, "--format", form).stdout)
        mitibench("import", form)
        found = figures(mitibench.json("show", number))
        assert len({row[:2] for row in found}) == len(expected), form
        assert sorted(row[2] for row in found) == sorted(row[2] for row in expected), form
        if form != "pts-text":
            assert sorted(row[2:] for row in found) == sorted(row[2:] for row in expected), form
