"""The user's own command on Setup: its form, its command line, and saving it."""

import json
import re
import subprocess
from pathlib import Path

import pytest

NO_TOGGLES = ["Tab", "a", "Tab"]
PATTERN = r'^"GET","([\d.]+)"'
SERVER = "redis-server --bind 127.0.0.1 --port {port} --dir {scratch} --save '' --loglevel warning --appendonly no"


def command(line):
    return ["c", f"type:{line}", "Enter", "e"]


def fill(row, text):
    return [f"to:{row}", "Enter", "Ctrl-U", f"type:{text}", "Enter"]


REDIS = [*command("redis-benchmark -p {port} --csv"), *fill("server", SERVER), *fill("pattern", PATTERN), *fill("unit", "req/s"),
         *fill("figure", "server-cpu")]
THREE = [*command("echo a"), *fill("+ command", "echo b"), "to:command 2", "Down", "Enter", "type:second", "Enter", *fill("+ command", "echo c"),
         *fill("prepare", "touch a"), *fill("+ prepare", "touch b"), *fill("+ prepare", "touch c")]


@pytest.fixture
def words(play):
    """The arguments that a shell makes of the lines that Setup's details show."""

    def pasted(*steps):
        screen = play(*steps, "Esc", "size:60x100", "Enter")
        lines = re.search(r"^ \$ mitibench run((?:.*\\\n)*.*)", screen, re.M)[1]
        return subprocess.run(["sh", "-c", f"printf '%s\\n' {lines}"], capture_output=True, encoding="utf-8", check=True).stdout.splitlines()

    return pasted


def saved(mitibench, name):
    return json.loads((Path(mitibench.env["XDG_CONFIG_HOME"]) / "mitibench" / "workloads" / f"{name}.json").read_text())


def test_the_command_line_holds_every_value_as_typed(words):
    variable = "GREETING=it's  " + "日本 'a' \\ " * 12 + "end"
    assert words(*NO_TOGGLES, *REDIS, *fill("env", variable), *fill("+ env", "B=2")) == [
        "-c", "redis-benchmark -p {port} --csv", "--pattern", PATTERN, "--unit", "req/s", "--env", variable, "--env", "B=2",
        "--server", SERVER, "--figure", "server-cpu"]


def test_the_command_line_repeats_a_comparison_of_commands(words, play, mitibench):
    assert "the commands are compared with the first" in play(*NO_TOGGLES, *THREE)
    report = mitibench.json("run", *words(*NO_TOGGLES, *THREE), "--rounds", 1)
    assert [len(result["entries"]) for result in report["results"]] == [3]
    assert all((mitibench.cwd / name).exists() for name in "abc")


def test_a_removed_command_takes_its_label_and_its_step(words):
    assert words(*NO_TOGGLES, *THREE, "to:command 1", "d", "y") == [
        "-c", "echo b", "--label", "second", "-c", "echo c", "--prepare", "touch b", "--prepare", "touch c"]
    assert words(*NO_TOGGLES, *THREE, "to:command 2", "d", "y") == ["-c", "echo a", "-c", "echo c", "--prepare", "touch a", "--prepare", "touch c"]


def test_a_refusal_shows_while_typing_and_escape_keeps_the_old_value(play):
    typing = [*command("true"), "to:env", "Enter", "type:NAME"]
    assert "--env takes NAME=VALUE, not 'NAME'" in play(*typing)
    assert "1 workload x 4 configurations" in play(*typing, "type:=1")
    assert "(as inherited)" in play(*typing, "Esc")


def test_the_options_of_an_unticked_command_block_nothing(play):
    broken = [*command("true"), *fill("ready", "port:1"), "to:toggle-on", "Enter", "Esc"]
    assert "give --server too" in play(*broken)
    assert "$ mitibench run alu --each ssbd,indirect-branch,seccomp\n" in play(*broken, "to:[x] command", "Space", "to:[ ] alu", "Space")


def test_saving_writes_the_file_and_ticks_it(play, mitibench):
    screen = play(*REDIS, "s", "type:Cache", "Enter")
    assert "> [x] cache" in screen and "$ mitibench run cache --each" in screen
    assert "Runs without a shell. A server starts for each trial, and it alone runs" in screen
    assert saved(mitibench, "cache")["server"]["start"] == SERVER


def test_a_saved_workload_is_replaced_only_on_yes(play, mitibench):
    play(*command("echo 1"), "s", "type:mine", "Enter")
    again = [*command("echo 2"), "s", "type:mine", "Enter"]
    assert "Replace your workload mine? (y/n)" in play(*again)
    play(*again, "n")
    assert saved(mitibench, "mine")["trial"] == "echo 1"
    assert "$ mitibench run -c 'echo 3' --each" in play(*again, "y", "c", "Backspace", "type:3", "Enter")
    assert saved(mitibench, "mine")["trial"] == "echo 2"


@pytest.mark.parametrize("steps, shown", [
    ([*command("true"), "s", "type:alu", "Enter"], "that name is taken"),
    ([*command("true"), "s", "type:redis", "Enter"], "has that name"),
    ([*command("true"), "s", "type:../x", "Enter"], "a name takes up to 64 letters"),
    ([*REDIS, "n", "y", "type:true", "Enter", "End"], "(none: the command is timed)"),
    ([*REDIS, "Esc", "c", "Ctrl-U", "type:make", "Enter"], "It keeps the rest of its form (e): server, pattern, unit, figure."),
    ([*REDIS, "to:toggle-on", "Enter", "Enter", "Esc", "Home"], "only the command"),
    (["c", "type:echo one two", "Ctrl-W", "type:three four", *["Left"] * 5, "Ctrl-K", "Enter"], "-c 'echo one three' "),
    (["3", "o", "to:command", "Enter"], "- Your command -"),
    ([*NO_TOGGLES, *command("ls {flags}"), "o", *fill("set", "'flags=-l -a'"), "Enter", "Enter", "Esc"], "--set 'flags=-l -a'\n"),
])
def test_keys(play, steps, shown):
    assert shown in play(*steps)


@pytest.mark.parametrize("size", ["80x24", "60x20", "60x16"])
def test_a_long_line_is_whole_while_it_is_edited(play, size):
    steps = [f"size:{size}", *command("true"), "to:server", "Enter", f"type:{SERVER} {SERVER}"]
    screen = play(*steps)
    assert "> server" in screen and f"server:{SERVER}{SERVER}".replace(" ", "") in re.sub(r"\s", "", screen)
    assert "> server" in play(*steps, "sweep")


def test_every_option_of_a_plan_is_in_the_options_or_the_form(play):
    source = (Path(__file__).parents[2] / "src" / "model" / "plan.c").read_text()
    names = set(re.findall(r'\{"([a-z-]+)", FIELD_', source))
    screens = play("size:80x100", "o") + play("size:80x100", *command("true"))
    assert names - set(re.findall(r"^[> ] ([a-z-]+) ", screens, re.M)) == {"save-as"}


def test_the_run_screen_shows_the_last_output_of_a_failed_server(play, mitibench):
    server = "seq 100 130; echo no such $((6 * 7)) >&2; exit 3"
    mitibench("run", "-c", "echo" + " word" * 20, "--server", server, "--ready", "output:up", status=1)
    for size in ("80x24", "60x20", "60x16"):
        screen = play(f"size:{size}", "live:5", "Home")
        assert ">echo word" in screen and "status 3" in screen and "> no such 42\n" in screen


def test_the_compilers_toggles_are_offered_beside_a_build(play, words):
    assert "return-thunks" not in play("size:80x50", *command("./prog"), "Esc")
    steps = [*NO_TOGGLES, *command("./prog"), *fill("build", "make"), "Esc", "Tab", "to:return-thunks", "Space", "Space", "Space"]
    assert {"--build", "make", "--vary", "return-thunks"} <= set(words(*steps))
