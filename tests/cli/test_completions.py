"""What the program offers, what real shells make of it, and the man page."""

import re
import shutil
import subprocess

import pytest

from support import paths
from support.journals import write_session
from support.program import Mitibench
from support.terminal import Tmux

ODD_NAME = "it's $(touch planted) `touch planted`; a:b=c \"*\" \\ !"
SHELLS = {
    "bash": ("bash --norc", "source <(mitibench completions bash)"),
    "zsh": ("zsh -f", "bindkey -e; autoload compinit; compinit -u -D; source <(mitibench completions zsh)"),
    "fish": ("fish --no-config", "mitibench completions fish | source"),
}
# What is typed before Tab, and the last argument that the shell then passes.
TYPED = {
    "expo": "export",
    "run --higher": "--higher-is-better",
    "run --size=f": "--size=full",
    "run --each ssbd,secc": "ssbd,seccomp",
    "run --set ssbd=of": "ssbd=off",
    "run store-l": "store-load",
    "show it": ODD_NAME,
    "show it\\'s\\ ": ODD_NAME,
    "show 'two w": "two words",
    "import my": "my results.csv",
    "run --plan=my": "--plan=my results.csv",
    "run -- print-la": "print-last",
}


def offered(mitibench: Mitibench, *words: str) -> list[str]:
    """What the shell is to add, then the words."""
    lines = mitibench("internal-complete", "--", "mitibench", *words).stdout.splitlines()
    return [line.split("\t")[0] for line in lines]


def add_sessions(mitibench: Mitibench, *names: str) -> None:
    for name in names:
        mitibench("run", "--rounds", 1, f"--name={name}", "--", "true")


@pytest.mark.parametrize("words, expected", [
    (["--theme", "mono", "stat"], ["nothing", "status"]),
    (["internal"], ["nothing"]),
    (["help", "ren"], ["nothing", "rename"]),
    (["completions", ""], ["nothing", "bash", "zsh", "fish"]),
    (["run", "--metric", ""], ["nothing", "elapsed", "cpu"]),
    (["run", "--rounds", ""], ["nothing"]),
    (["run", "--rounds", "3", "alu"], ["nothing", "alu"]),
    (["run", "--vary", "ssbd+kp"], ["nothing", "ssbd+kpti"]),
    (["run", "--vary=no"], ["nothing", "--vary=none"]),
    (["run", "--theme", "hi"], ["nothing", "high-contrast"]),
    (["run", "--", ""], ["programs"]),
    (["run", "--", "gzip", "--"], ["files"]),
    (["export", "-o", ""], ["files"]),
    (["status", "--vary"], ["nothing"]),
    (["status", ""], ["nothing"]),
    (["nonsense", ""], ["nothing"]),
])
def test_offers(mitibench: Mitibench, words: list[str], expected: list[str]) -> None:
    assert offered(mitibench, *words) == expected


def test_every_workload_suite_and_family_is_offered(mitibench: Mitibench) -> None:
    assert {"redis", *(item["name"] for item in mitibench.json("list"))} <= set(offered(mitibench, "run", ""))


def test_sessions_are_offered_only_by_words_that_select_them(mitibench: Mitibench) -> None:
    assert offered(mitibench, "delete", "") == ["nothing"]
    for number, name in enumerate(("plain", "plain", "--json", "77", "red\x1b[31m\nline"), 1):
        write_session(mitibench.history, number, name, {"alu": (1,)})
    assert offered(mitibench, "delete", "") == ["nothing", "last", "5", "4", "3", "2", "plain", "1"]
    assert "\x1b" not in mitibench("internal-complete", "--", "mitibench", "show", "").stdout
    assert offered(mitibench, "show", "p") == ["files", "plain"]
    assert offered(mitibench, "rename", "1", "") == ["nothing"]


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_in_a_real_shell(mitibench: Mitibench, shell: str) -> None:
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    add_sessions(mitibench, ODD_NAME, "two words")
    (mitibench.cwd / "my results.csv").touch()
    printer = mitibench.cwd / "bin" / "print-last"
    printer.parent.mkdir()
    printer.write_text('#!/bin/sh\nfor last; do :; done\nprintf "%s <%s>\\n" "$1" "$last"\n')
    printer.chmod(0o755)
    mitibench.env["PATH"] = f"{printer.parent}:{paths.BUILD}:{mitibench.env['PATH']}"
    start, load = SHELLS[shell]
    terminal = Tmux(mitibench, "--version")
    try:
        terminal.keys(f"exec {start}", "Enter", f"{load}; print-last loaded", "Enter")
        terminal.expect("<loaded>")
        for number, (typed, expected) in enumerate(TYPED.items()):
            terminal.keys(f"mitibench {typed}", "Tab", "C-a", f"print-last {number} ", "Enter")
            terminal.expect(f"{number} <{expected}>")
    finally:
        terminal("kill-server")
    assert not (mitibench.cwd / "planted").exists()


def test_an_unknown_shell_is_refused(mitibench: Mitibench) -> None:
    assert "bash, zsh, fish" in mitibench("completions", "../tcsh", status=2).stderr


def test_the_man_page_has_every_command_and_option(mitibench: Mitibench) -> None:
    page = (paths.BUILD / "mitibench.1").read_text().replace("\\-", "-")
    assert f'"{mitibench("--version").stdout.strip()}"' in page
    commands = offered(mitibench, "")[1:]
    assert "run" in commands and "internal-" not in page
    for command in commands:
        options = re.findall(r"^  (?:-\w, )?(--[\w-]+)", mitibench("help", command).stdout, re.MULTILINE)
        assert options == offered(mitibench, command, "-")[1:]
        assert [term for term in (command, *options) if f"{term}\\fR" not in page] == []


def test_the_man_page_is_well_formed() -> None:
    if not shutil.which("groff"):
        pytest.skip("groff is not installed")
    done = subprocess.run(["groff", "-man", "-ww", "-z", "-Tutf8", paths.BUILD / "mitibench.1"], capture_output=True, check=True)
    assert done.stderr == b""
