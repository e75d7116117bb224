"""Compare's table of costs, its baseline, its filter, and running a study from it."""

import re

from support import journals, pts


def mark_newest(count):
    """Each of these sessions has three rows in History."""
    return ["3", *["Space", "Down", "Down", "Down"] * count, "c"]


def write_nights(history, count):
    for number in range(5, 5 + count):
        journals.write_session(history, number, f"night {number}", {"syscall": (100 * number, 110 * number + number ** 2), "alu": (1, 1)})


def test_the_table_scrolls_sideways(play, mitibench):
    write_nights(mitibench.history, 6)
    steps = ["size:60x20", *mark_newest(6)]
    first, last = play(*steps), play(*steps, *["Right"] * 9)
    assert re.search(r"columns 1-\d of 6 >", first) and "night 10" in first and "night 5" not in first
    assert re.search(r"< columns \d-6 of 6", last) and "night 5: ssbd=on against ssbd=off" in last
    assert re.search(r">\+1[45]\.\d%<", last)


def test_raw_differences_and_baselines_are_one_key_away(play, mitibench):
    write_nights(mitibench.history, 2)
    steps = mark_newest(2)
    assert "-16.7%" not in play(*steps) and "-16.7%" in play(*steps, "d")
    assert play(*steps, "d", "d") == play(*steps)
    assert "against ssbd=on of night 5" in play(*steps, "b", "End", "Enter")
    assert play(*steps, "b", "End", "Enter", "b", "Enter") == play(*steps)


def test_an_export_holds_what_the_filter_shows(play, mitibench):
    write_nights(mitibench.history, 2)
    play(*mark_newest(2), "/", "type:sysc", "Enter", "e", "to:csv", "Enter", "Ctrl-U", "type:out.csv", "Enter")
    written = (mitibench.cwd / "out.csv").read_text()
    assert "syscall" in written and "The alu loop" not in written
    assert "No result matches" in play(*mark_newest(2), "/", "type:nothing", "Enter", "Right", "v", "Tab")


def test_a_study_shows_its_plan(play, mitibench):
    sides = (("SSBD off", 10), ("SSBD on", 11))
    (mitibench.cwd / "study.xml").write_text(pts.composite(
        *(pts.element("System", Identifier=name) for name, _ in sides), pts.result("Quake", *sides),
        pts.result("ebizzy", *sides, Scale="Records/s", Proportion="HIB")))
    mitibench("import", "study.xml")
    page = play("4", "r")
    assert "$ mitibench run ebizzy --vary ssbd" in page and "No workload matches 1 of its tests: Quake." in page
    assert "Quake" not in play("4", "/", "type:ebizzy", "Enter", "r")
    assert "in guests" in play("3", "r", "w")
    assert "--each ssbd,indirect-branch" in play("3", "r", "w", "w")


def test_a_click_selects_the_cell(play, mitibench):
    write_nights(mitibench.history, 6)
    steps = ["size:60x20", *mark_newest(6), *["Right"] * 5]
    lines = play(*steps).splitlines()
    y = next(y for y, line in enumerate(lines) if line.startswith("  alu"))
    heading = next(line for line in lines if line.startswith("  workload"))
    screen = play(*steps, f"click:{heading.index('night 6')},{y}")
    assert "> alu" in screen and "night 6: ssbd=on against ssbd=off" in screen


def test_spare_room_shows_the_evidence(play, mitibench):
    write_nights(mitibench.history, 2)
    assert "Each round's cost" in play("size:200x60", *mark_newest(2))
    assert "(Enter: more)" not in play("size:60x20", *mark_newest(2))


def test_each_view_has_a_hint(play):
    steps = ["3", "Down", "Down", "Down", "c"]
    hints = [play(*steps, *["v"] * count).splitlines()[-2] for count in range(5)]
    assert all(hints) and " Enter shows the samples." in hints


def test_a_session_is_not_marked_beside_a_part_of_itself(play):
    parts = ["3", "Space", "Down", "Space", "Down", "Space"]
    assert "A is part of 4, B is part of 4. F5" in play(*parts)
    assert " A is 4. Mark another" in play(*parts, "Home", "Space")
