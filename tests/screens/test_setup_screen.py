"""Setup starts from what is possible here. Installing is in tests/pty/test_set_up.py."""

import re

import pytest

from support.workload_files import ABSENT, write_workload

BOOT = ["Tab", "to:+", "Space"]


def toggle_rows(screen):
    return [line.split("|", 1)[1].strip(" >^v") for line in screen.splitlines() if "|" in line]


def key_bar(screen):
    return screen.splitlines()[-1]


def test_what_can_be_measured_comes_first_and_boot_toggles_unfold_in_two_steps(play):
    names = [row.split()[0] for row in toggle_rows(play()) if row]
    assert names == "Can ssbd indirect-branch seccomp user-retpoline + Cannot l1d-flush core-sched smt".split()
    unfolded = "\n".join(toggle_rows(play("size:80x60", *BOOT)))
    assert "pti " in unfolded and "+ Not affected (1)" in unfolded and "mds" not in unfolded
    assert re.search(r"mds +not affected", play("size:80x60", *BOOT, "to:+", "Space"))


def test_a_chosen_boot_toggle_is_not_folded_away(play):
    rows = "\n".join(toggle_rows(play(*BOOT, "to:pti", "Space", "to:-", "Space")))
    assert re.search(r"pti +on < both", rows) and "spectre_v2" not in rows


@pytest.mark.parametrize("steps, reason", [
    (["Tab", "to:core-sched"], "SMT is not active, so no tasks share a core. Turn SMT on"),
    (["c", "type:true", "Enter", "Tab", "to:user-retpoline"], "your command has no build. Press e"),
    (["to:[ ] redis/get", "Space", "Tab", "to:user-retpoline"], "comes ready-built"),
])
def test_a_locked_toggle_gives_its_own_reason_and_leaves_the_key_bar(play, steps, reason):
    screen = play("size:160x20", *steps, "Space")
    assert reason in screen and "Space" not in key_bar(screen)


def test_a_search_narrows_one_pane_only(play):
    whole = toggle_rows(play())
    assert toggle_rows(play("/", "type:store", "Enter")) == whole
    screen = play("/", "type:kpti", "Enter")
    assert "[x] syscall" in screen and "|> pti " in screen and "ssbd  " not in screen


@pytest.mark.parametrize("steps, shown", [
    (["to:[ ] redis/get", "Space", "to:[ ] nginx", "Space"], "2 ticked"),
    (["to:[ ] signal", "Space", "to:[ ] nginx", "Space"], "7 ticked"),
    (["/", "type:redis", "Enter", "a", "Esc"], "5 ticked"),
    (["to:[ ] signal", "O"], "run signal --each"),
    (["Tab", "to:seccomp", "O"], "run quick --vary seccomp\n"),
    (["c", "type:true", "Enter"], "> [x] command"),
    ([*BOOT, "to:spectre_v2", "m", "Space", "to:[ ] eibrs,retpoline", "Space"], "--vary spectre_v2=off,eibrs+retpoline"),
    ([*BOOT, "to:spectre_v2", "m", "to:[ ] ibrs", "Space"], "--set spectre_v2=ibrs"),
    (["m"], "Only a boot toggle has modes."),
    (["S"], "Nothing that is ticked or selected can be set up."),
])
def test_keys(play, steps, shown):
    assert shown in play("size:200x24", *steps)


@pytest.mark.parametrize("size", ["60x20", "80x24", "200x60"])
def test_long_names_keep_apart_and_inside_their_pane(play, mitibench, size):
    for end in ("enabled", "disabled"):
        write_workload(mitibench, f"zz-a-very-long-name-of-a-workload-of-ours-{end}", needs=[ABSENT])
    rows = [line.split("|")[0] for line in play(f"size:{size}", "/", "type:^zz", "Enter").splitlines() if "[ ]" in line]
    assert len({len(row) for row in rows}) == 1
    assert [re.search(r"(\w+abled) +(!|not ready) $", row)[1] for row in rows] == ["disabled", "enabled"]


@pytest.mark.parametrize("size", ["60x20", "80x24", "200x60"])
def test_a_machine_that_can_switch_nothing_says_so_in_one_line(play, size):
    screen = play(f"size:{size}", LOCKED_MACHINE="1")
    assert re.fullmatch(r" No CPU mitigation can be switched.* x .*\.", screen.splitlines()[2])
    assert "x Explain" in key_bar(screen)


def test_running_what_is_not_ready_offers_to_set_it_up(play, mitibench):
    write_workload(mitibench, needs=[ABSENT])
    steps = ["to:[ ] mine", "Space"]
    screen = play(*steps)
    assert "S Set up" in key_bar(screen) and "Run" not in key_bar(screen) and "Run: mitibench" not in screen
    assert "absent-package" in play(*steps, "r")


def test_tab_completes_paths(play, mitibench):
    (mitibench.cwd / "data").mkdir()
    for name in ("it's here.txt", "run-1.csv", "run-2.csv"):
        (mitibench.cwd / "data" / name).touch()
    screen = play("i", "Enter", "type:dat", "Tab", "type:r", "Tab")
    assert "2 match: run-1.csv run-2.csv" in " ".join(screen.split()) and "File or folder: data/run-\n" in screen
    assert "Command: wc data/i't'\\''s here.txt'\n" in play("c", "type:wc data/i", "Tab")
    assert "No file or folder starts like that." in play("o", "to:scratch", "Enter", "type:nothing", "Tab")


def test_an_unclear_table_is_opened_with_the_options_of_import(play, mitibench):
    (mitibench.cwd / "t.csv").write_text("kernel\tms\nold\t1,200\nnew\t1,500\n")
    steps = ["i", "Enter", "type:t.csv", "Enter"]
    assert "How to read t.csv" in play(*steps) and "--decimal" in play(*steps)
    assert "t.csv is now session 5" in play(*steps, "to:decimal", "Enter", "Enter", "Home", "Enter")
    assert [entry["value"] for entry in mitibench.json("show", "5")["results"][0]["entries"]] == [0.0012, 0.0015]  # seconds


@pytest.mark.parametrize("steps, reason", [
    ([*BOOT, "to:spectre_v2", "m", "Space", "to:[ ] ibrs", "Space", "Esc"], "cannot compare the modes"),
    (["o", "to:vary", "Enter", "type:ssbd", "Enter", "Esc"], "Clear vary in the options"),
])
def test_explaining_refuses_what_it_would_leave_out(play, steps, reason):
    screen = play("size:200x24", *steps, "x")
    assert reason in screen and "Explain" not in key_bar(screen)
