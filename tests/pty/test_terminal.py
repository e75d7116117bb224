"""The faults that recur in terminal programs, each tried on a real pseudo-terminal."""

import json
import re
import resource
import shutil
import signal
import sys
import unicodedata
from pathlib import Path

import pytest

from support import paths
from support import journals, runs
from support.terminal import Pty, Tmux
from support.workload_files import ABSENT, write_workload

COLOUR = re.compile(rb"\x1b\[(?:[0-9]*;)*(?:[349][0-7]|[34]8;5;[0-9]+)m")
MOUSE_ON = re.compile(rb"\x1b\[\?[0-9;]*1000h")


@pytest.fixture
def tmux(mitibench):
    if not shutil.which("tmux"):
        pytest.skip("tmux is not installed")
    started = []

    def start(*args):
        started.append(Tmux(mitibench, *args))
        started[0].expect("F10 Quit")
        return started[0]

    yield start
    for server in started:
        server.close()


def console(mitibench, *args, **options):
    pty = Pty(mitibench, *args, **options)
    pty.expect(b"Quit")
    return pty


def start_command(pty, mitibench, script):
    (mitibench.cwd / "job").write_text(script)
    pty.send(b"csh job\rr")
    pty.expect(b"Session 1")


def test_a_refusal_during_a_run_goes_when_the_run_ends(mitibench, tmux):
    (mitibench.cwd / "job").write_text("until [ -e go ]; do sleep 0.05; done\n")
    shell = tmux()
    shell.keys("+", "csh job", "Enter", "r")
    shell.expect("Session 1")
    shell.keys("m")
    shell.expect("has not ended yet")
    (mitibench.cwd / "go").touch()
    assert "has not ended yet" not in shell.expect("Export page")


def test_survives_every_size(mitibench):
    pty = console(mitibench)
    for width, height in [(1, 1), (2, 60), (200, 1), (59, 15), (200, 60), (3, 3)] * 2:
        pty.resize(width, height)
        pty.send(b"34?\x1b[B1")
        pty.read(0.05)
    pty.send(b"")
    pty.resize(40, 10)
    pty.expect(b"40x10")
    pty.send(b"q")
    assert pty.wait() == 0


@pytest.mark.parametrize("controlling", [True, False], ids=["with SIGHUP", "without SIGHUP"])
@pytest.mark.parametrize("front_end", ["console", "command line"])
def test_a_closed_terminal_ends_everything_and_keeps_the_trials(mitibench, controlling, front_end):
    script = "setsid sleep 500 & echo $! >> daemons; [ -e go ] || [ $(wc -l < daemons) -lt 14 ] || sleep 500\n"
    if front_end == "console":
        pty = console(mitibench, controlling=controlling)
        pty.send(b"++++")
        start_command(pty, mitibench, script)
    else:
        (mitibench.cwd / "job").write_text(script)
        pty = Pty(mitibench, "run", "--vary", "none", "--rounds", 25, "--", "sh", "job", controlling=controlling)
    daemons = mitibench.cwd / "daemons"
    runs.wait_for(lambda: pty.read(0.01) or (daemons.exists() and len(daemons.read_text().split()) == 14))
    pty.hang_up()
    pty.process.wait(30)
    assert not [pid for pid in daemons.read_text().split() if runs.is_alive(int(pid))]
    # With a toggle, the warm-up is repeated up to four times while a process, such as this test, keeps in step with it.
    assert len(runs.events(mitibench, "trial")) in (range(9, 14) if front_end == "console" else [13])
    (mitibench.cwd / "go").touch()
    report = mitibench.json("resume", "last")
    assert report["session"]["status"] == "complete"
    assert {len(entry["samples"]) for entry in report["results"][0]["entries"]} == {25}


def test_wide_characters_keep_the_columns(mitibench, tmux):
    for number, name in enumerate(["plain", "日本語の名前", "ne\u0301e", "とても長い名前がここに入ります"], 1):
        journals.write_session(mitibench.history, number, name, {"alu": (1,)})
    terminal = tmux()
    terminal.keys("3")
    rows = [row.split("6.12.9")[0] for row in terminal.expect("4 sessions").splitlines() if "1 of 1" in row]
    widths = {sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) == "W" else 1 for c in row) for row in rows}
    assert len(rows) == 4 and len(widths) == 1


@pytest.mark.parametrize("ending", [b"q", b"\x03", signal.SIGTERM, signal.SIGQUIT, signal.SIGABRT], ids=str)
def test_the_terminal_is_restored(mitibench, ending):
    pty = console(mitibench, env={"ASAN_OPTIONS": "handle_abort=0"})
    resource.prlimit(pty.process.pid, resource.RLIMIT_CORE, (0, 0))
    assert not pty.is_restored()
    pty.send(ending if isinstance(ending, bytes) else b"")
    if not isinstance(ending, bytes):
        pty.process.send_signal(ending)
    assert pty.wait() == (-ending if ending in (signal.SIGQUIT, signal.SIGABRT) else 0)
    assert pty.is_restored()
    assert b"\x1b[?1049l" in pty.output and b"1000l" in pty.output


@pytest.mark.parametrize("delay, acts_at_once", [(None, True), ("60000", False)])
def test_escape_does_not_wait_unless_escdelay_says_so(mitibench, delay, acts_at_once):
    pty = console(mitibench, env={"ESCDELAY": delay})
    pty.send(b"?")
    pty.expect(b"Run the plan")
    pty.settle()
    pty.send(b"\x1b")
    pty.read(0.9)  # below the default of curses, one second
    assert bool(pty.output) == acts_at_once


def test_outside_text_never_reaches_the_terminal(mitibench):
    attack = "\x1b]0;owned\x07\x9b31m\u202e"
    journals.write_session(mitibench.history, 1, "a" + attack, {"alu": (1,)}, machine={"boot_line": attack})
    pty = console(mitibench)
    pty.send(b"3")
    shown = pty.expect(b"Boot line")
    listing = Pty(mitibench, "history")
    listing.wait()
    for output in (shown, listing.output):
        assert b"owned" in output and not re.search(b"\x1b]|\x07|\xc2\x9b|\xe2\x80\xae", output)


@pytest.mark.parametrize("theme", ["default", "light", "mono", "high-contrast"])
def test_themes_keep_the_background_and_avoid_bright_black(mitibench, theme):
    styles = json.loads((mitibench.path.parent / "mitibench-data" / "themes" / f"{theme}.json").read_text())
    assert " on " not in styles.get("text", "") and "bold black" not in str(styles) and "8" not in str(styles)
    output = console(mitibench, "--theme", theme, env={"TERM": "xterm-256color"}).output
    assert bool(COLOUR.search(output)) == (theme != "mono")


def test_a_theme_of_the_user_is_used_and_a_mistake_in_it_is_named(mitibench):
    folder = Path(mitibench.env["XDG_CONFIG_HOME"]) / "mitibench" / "themes"
    folder.mkdir(parents=True)
    (folder / "mine.json").write_text('{"Rule": "208"}')
    (folder / "typo.json").write_text('{"rule": "bleu"}')
    assert b"38;5;208m" in console(mitibench, "--theme", "mine", env={"TERM": "xterm-256color"}).output
    assert 'typo.json: key "rule": \'bleu\' is not a style' in mitibench("--theme", "typo", status=1).stderr


def test_padding_takes_no_background(mitibench):
    (mitibench.cwd / "mine.json").write_text('{"mark": "black on yellow"}')
    output = console(mitibench, "--theme", "./mine.json").output
    assert b"[43m[x]" in output and b"[43m " not in output


def test_no_color(mitibench):
    output = console(mitibench, env={"NO_COLOR": "1"}).output
    assert not COLOUR.search(output) and re.search(rb"\x1b\[(0;)?7m", output)


@pytest.mark.parametrize("env", [{"TERM": "vt100"}, {"LANG": "C", "LC_ALL": "C"}, {"TERM": "linux", "LC_ALL": "POSIX"}], ids=str)
def test_plain_terminals_get_ascii(mitibench, env):
    output = console(mitibench, env=env).output
    assert output.isascii() and re.search(rb"-(--|\x1b\[\d+b)", output) and b"|" in output


def test_unusable_terminals_are_refused_with_the_remedy(mitibench):
    assert "needs a terminal" in mitibench(status=2).stderr
    for name in ("dumb", "no-such-terminal"):
        pty = Pty(mitibench, env={"TERM": name, "LSAN_OPTIONS": f"print_suppressions=0:suppressions={paths.SOURCE}/tests/support/leaks.txt"})
        assert pty.wait() == 2 and b"set TERM" in pty.output and pty.is_restored()


def test_ctrl_z_restores_the_shell_and_repeats_the_trial(mitibench, tmux):
    (mitibench.cwd / "job").write_text("echo $$ >> trials; [ $(wc -l < trials) != 6 ] || exec sleep 500\n")
    trials = mitibench.cwd / "trials"
    terminal = tmux()
    terminal.keys("+", "Tab", "a", "c", "sh job", "Enter", "r")
    runs.wait_for(lambda: trials.exists() and len(trials.read_text().split()) == 6)
    terminal.keys("C-z")
    terminal.expect("Stopped")
    runs.wait_for(lambda: not runs.is_alive(int(trials.read_text().split()[5])))
    terminal.keys("echo $((6 * 7))", "Enter")
    terminal.expect("\n42")
    assert len(trials.read_text().split()) == 6
    terminal.keys("fg", "Enter")
    assert "10 trials" in terminal.expect("complete in")
    assert len(trials.read_text().split()) == 12  # a warm-up, ten rounds, and the disturbed one


def test_pause_skip_stop_resume_and_run_again_with_plain_keys(mitibench, tmux):
    terminal = tmux()
    terminal.keys(*["+"] * 40, "Tab", "a", "r")
    terminal.expect("round ")
    terminal.keys("p")
    terminal.expect("Paused between two trials")
    trials = len(runs.events(mitibench, "trial"))
    terminal.keys("3")
    terminal.expect("running, ")
    assert len(runs.events(mitibench, "trial")) == trials
    terminal.keys("2", "n")
    runs.wait_for(lambda: any(event["state"] == "skipped" for event in runs.events(mitibench, "finish")))
    terminal.keys("K")
    terminal.expect("Press u to resume")
    terminal.keys("u")
    terminal.expect(" elapsed")
    terminal.keys("C-c")
    terminal.expect("Press u to resume")
    terminal.keys("3", "r")
    terminal.expect("Session 2")
    terminal.keys("q", "y")
    terminal.expect(str(mitibench.path)[-12:])
    assert [session["status"] for session in mitibench.json("history")] == ["interrupted"] * 2


def test_function_keys_and_the_mouse_arrive(mitibench):
    pty = console(mitibench, env={"TERM": "xterm-256color"})
    assert MOUSE_ON.search(pty.output)
    pty.send(b"\x1b[<0;35;1M\x1b[<0;35;1m")
    pty.expect(b"newest first")
    pty.send(b"\x1b[21~")
    assert pty.wait() == 0


def test_no_mouse_leaves_selection_to_the_terminal(mitibench):
    assert not MOUSE_ON.search(console(mitibench, "--no-mouse").output)


def test_ctrl_l_repaints_everything(mitibench):
    pty = console(mitibench)
    pty.send(b"\x0c")
    assert b"Workloads" in pty.expect(b"Quit")


def test_another_programs_session_appears_by_itself(mitibench, tmux):
    mitibench("run", "--rounds", 1, "--name", "first", "--", "true")
    terminal = tmux()
    terminal.keys("3")
    terminal.expect("first")
    mitibench("run", "--rounds", 1, "--name", "second", "--", "true")
    terminal.expect("second")


def test_the_command_line_shows_progress_only_on_a_terminal(mitibench):
    arguments = ("run", "--vary", "none", "--rounds", 4, "--", "sleep", "0.05")
    pty = Pty(mitibench, *arguments)
    assert pty.wait() == 0 and re.search(rb"\r.*%.*round \d", pty.output)
    assert mitibench(*arguments).stderr == ""


def test_curses_is_linked_as_pkg_config_says(mitibench):
    maps = Path(f"/proc/{console(mitibench).process.pid}/maps").read_text()
    libraries = set(re.findall(r"lib(?:ncurses|tinfo)w?(?=\.so)", maps))
    assert "libncursesw" in libraries and "libncurses" not in libraries and len(libraries) <= 2


def run_and_return_to_setup(session):
    session.keys("r")
    session.expect("Session 1")
    session.keys("K")
    session.expect(" idle")
    session.keys("1")
    return session.expect("[1 Setup]")


def test_setup_takes_in_workload_files_that_are_added_meanwhile(tmux, mitibench):
    session = tmux()
    session.keys("c", "true", "Enter")
    session.expect("-c true")
    for number in range(40):
        write_workload(mitibench, f"added-{number:02}")
    screen = run_and_return_to_setup(session)
    assert " 1 ticked " in screen and "[x] command" in screen
    session.keys("/", "Enter", "End", "/", "^added-39", "Enter", "Space")
    session.expect("$ mitibench run added-39 ")


def test_ticks_and_the_cursor_stay_on_their_workloads_when_a_file_is_removed(tmux, mitibench):
    first, *_ = [write_workload(mitibench, f"own-{letter}") for letter in "abc"]
    session = tmux()
    session.keys("a", "/", "^own-", "Enter", "Home", "Down", "Space")
    session.expect("$ mitibench run own-b")
    first.unlink()
    write_workload(mitibench, "own-c", needs=[ABSENT])
    screen = run_and_return_to_setup(session)
    assert "> [x] own-b" in screen and "own-a" not in screen and re.search(r"\$ mitibench run own-b( --|\n)", screen)
    assert re.search(r"\[ \] own-c +not ready", screen)


def test_a_command_with_a_server_is_set_up_saved_and_run(tmux, mitibench):
    (mitibench.cwd / "server.py").write_text(
        "import socket, sys\n"
        "listener = socket.create_server(('127.0.0.1', int(sys.argv[1])))\n"
        "while True:\n"
        "    with listener.accept()[0] as client:\n"
        "        client.send(b'served 42 req/s\\n')\n")
    session = tmux()
    session.keys("Tab", "a", "+", "-", "e", "bash -c 'cat </dev/tcp/127.0.0.1/{port}'", "Enter")
    session.keys(*["Down"] * 3, "Enter", f"{sys.executable} -S server.py {{port}}", "Enter")
    session.keys("End", *["Up"] * 4, "Enter", r"served (\d+) req/s", "Enter", "s", "shop", "Enter")
    assert "> [x] shop" in session.expect("$ mitibench run shop --rounds 5")
    session.keys("r")
    session.expect("complete in")
    (result,) = mitibench.json("show", "last")["results"]
    assert [entry["samples"] for entry in result["entries"]] == [[42] * 5]
