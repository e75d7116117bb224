"""A newcomer is led to an answer, also where nothing can be switched."""

import re
import shlex

import pytest

from support import paths
from support.runs import install_filter


def readme_commands():
    blocks = re.findall(r"```sh\n(.*?)```", (paths.SOURCE / "README.md").read_text(encoding="utf-8"), re.S)
    first = next(block for block in blocks if "build/mitibench" in block)
    return [shlex.split(line, comments=True)[1:] for line in first.splitlines()]


def test_status_begins_with_what_can_be_learnt(mitibench):
    first = mitibench("status").stdout.partition("This machine")[0]
    toggles = mitibench.json("status")["toggles"]
    names = [toggle["name"] for toggle in toggles if toggle["available"] and toggle["kind"] == "process" and toggle["name"] != "seccomp"]
    assert "mitibench top" in first and "mitibench explain" in first
    assert (f"--vary {names[0]} " if names else "No CPU mitigation can be switched") in first


def test_a_refused_toggle_points_to_what_needs_no_switching(mitibench):
    assert "`mitibench top`" in mitibench("run", "alu", "--vary", "pti", status=2).stderr
    assert "`mitibench top`" in mitibench("run", "alu", "--vary", "seccomp", status=2, preexec_fn=install_filter).stderr


@pytest.mark.long
def test_the_readmes_first_commands_work_where_not_even_seccomp_can_be_switched(mitibench):
    shorter = {"top": ["--for", "0.5s"], "explain": ["--rounds", "1"]}
    commands = readme_commands()
    assert [words[0] for words in commands] == ["status", "top", "explain"]
    for words in commands:
        assert mitibench(*words, *shorter.get(words[0], []), preexec_fn=install_filter).stdout
