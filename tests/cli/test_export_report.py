"""The HTML and Markdown reports: what they hold, and in which order."""

import html
import json
import re
import shlex

import pytest

from support import journals

PAGES = ("html", "markdown")


def report(mitibench, form, *arguments):
    return mitibench("export", *arguments, "--format", form).stdout


def plain(mitibench, form, *arguments):
    """As it reads, with a section's heading after "## "."""
    text = report(mitibench, form, *arguments)
    if form == "markdown":
        return re.sub(r"\\(.)", r"\1", text)
    return html.unescape(re.sub(r"<[^>]*>", "", text.split("</style>")[1].replace("<h2>", "## ").replace("</h2>", "\n")))


def sections(text):
    parts = re.split(r"^## (.*)\n", text, flags=re.M)
    return dict(zip(parts[1::2], parts[2::2]))


def repeat_line(mitibench, *arguments):
    return re.search(r"^mitibench run .*", report(mitibench, "markdown", *arguments), re.M)[0]


@pytest.mark.parametrize("form", PAGES)
def test_the_answer_comes_first_and_explains_its_words(mitibench, form):
    journals.write_session(mitibench.history, 1, "each toggle", {"syscall": (212, 231), "store-load": (0.66, 2.4), "alu": (1, 1)}, finished=1,
                           machine={"vulnerabilities": {"meltdown": "Mitigation: PTI", "mds": "Not affected"}})
    text = plain(mitibench, form, 1)
    found = sections(text)
    assert text.lstrip("#\n ").startswith("The cost of ssbd for ")
    order = [name for name in found if name != "Notes"]
    assert order[:6] == ["Conclusion", "Cost of ssbd=on against ssbd=off", "The machine", "The workloads", "Warnings", "How to repeat it"]
    costs = found[order[1]]
    assert re.search(r"costs [89]\.\d%", costs) and "95% confidence" in costs and "emulat" not in costs
    assert costs.count("Speculative Store Bypass Disable") == 1 and "off and on" in costs
    assert "Xeon E5-2650 v4" in found["The machine"] and "protected (Mitigation: PTI)" in found["The machine"]
    assert re.findall(r"Finished|Not finished|Not started", found["The workloads"]) == ["Finished", "Not finished", "Not started"]
    mitibench("rename", 1, "For the review")
    assert plain(mitibench, form, 1).lstrip("#\n ").startswith("For the review\n")


def test_a_workload_is_reported_as_it_ran_and_its_line_repeats_it(mitibench, tmp_path):
    folder = tmp_path / mitibench.env["XDG_CONFIG_HOME"] / "mitibench" / "workloads"
    folder.mkdir(parents=True)
    workload = {"format": 1, "title": "Echo", "parameters": {"n": 1, "m": 2}, "own_input": True, "stand_in": "echo, for want of a database",
                "trial": ["# a remark", "echo $n $m '```' '<b>' --password=hunter22"]}
    (folder / "mine.json").write_text(json.dumps(workload))
    mitibench("run", "mine", "--rounds", 1, "--vary", "n=3,4")
    mitibench(*shlex.split(repeat_line(mitibench, 1))[1:])
    first, second = ({**mitibench.json("show", number)["session"]["plan"], "seed": None} for number in (1, 2))
    assert first == second
    (folder / "mine.json").unlink()
    for form in PAGES:
        found = sections(plain(mitibench, form, 1))
        for fact in "echo $n $m '```' '<b>' --password=***", "n=3 and 4; m=2", "quick, own input", "for want of a database":
            assert fact in found["The workloads"]
        assert "a remark" not in found["The workloads"] and "taken out" not in found["How to repeat it"]
    assert "````\n# Measured\n" in report(mitibench, "markdown", 1) and "<b>" not in report(mitibench, "html", 1)


def test_the_repeat_line_says_what_it_lacks(mitibench, tmp_path):
    (tmp_path / "payroll").mkdir()
    (tmp_path / "work").mkdir()
    (tmp_path / "payroll" / "rows").write_text("1\n")
    mitibench("run", "--rounds", 1, "--vary", "none", "-c", "true --token=hunter22", "--input", tmp_path / "payroll" / "rows",
              cwd=tmp_path / "work")
    for form in PAGES:
        text = plain(mitibench, form, 1)
        assert "payroll" not in text and "hunter22" not in text
        assert "*** stands for a secret; /path/to/ stands for a folder" in text
        whole = plain(mitibench, form, 1, "--identify")
        assert f"--input {tmp_path}/payroll/rows" in whole and "taken out" not in whole


def test_our_commands_are_code(mitibench, tmp_path):
    results = [{"title": "T", "unit": "s", "direction": "lower", "entries": [{"configuration": "a", "value": 1}]}]
    (tmp_path / "a.json").write_text(json.dumps({"format": 1, "configurations": [{"label": "a"}], "results": results,
                                                 "session": {"notes": ["Try `mitibench run <a_b>`, not `this`."]}}))
    assert "Try `mitibench run <a_b>`, not \\`this\\`." in report(mitibench, "markdown", "a.json")
    assert "Try <code>mitibench run &#60;a_b&#62;</code>, not `this`." in report(mitibench, "html", "a.json")


def bars(page):
    """The left and right end of each, by its label."""
    found = re.findall(r"<div class='cost(?: total)?'><[^>]*>([^<]*)<.*?<rect x='([\d.]+)%' width='([\d.]+)%'", page)
    return [(label, float(left), float(left) + float(width)) for label, left, width in found]


def test_cost_bars_share_one_axis_on_which_a_small_cost_shows(mitibench):
    journals.write_fleet(mitibench.history, 1, {"web1": ("Xeon", {"syscall": (100, 109)}), "web2": ("EPYC", {"syscall": (100, 725)})})
    (_, zero, small), (_, same_zero, large) = bars(report(mitibench, "html", 1))
    assert zero == same_zero and zero + 10 < small < large < 100


def test_each_round_is_a_dot(mitibench):
    journals.write_session(mitibench.history, 1, "ssbd", {"syscall": (212, 231)}, rounds=14)
    strips = re.findall(r"<path class='dots [^']*' d='([^']*)'", report(mitibench, "html", 1))
    assert [strip.count("M") for strip in strips] == [14, 14, 14]  # each side's samples, and their ratios


def test_the_waterfall_adds_up(mitibench):
    path = journals.write_session(mitibench.history, 1, "explain", {"syscall": (100, 120, 110, 140)})
    begin, rest = path.read_text().split("\n", 1)
    arms = {"all-off": ("off", "off"), "ssbd=on": ("on", "off"), "seccomp=on": ("off", "on"), "all-on": ("on", "on")}
    configurations = [{"label": label, "toggles": {name: {"requested": state, "read_back": state} for name, state in zip(("ssbd", "seccomp"), states)}}
                      for label, states in arms.items()]
    plan = {"format": 1, "workloads": ["syscall"], "each": ["ssbd,seccomp"], "explain": True}
    path.write_text(json.dumps({**json.loads(begin), "plan": plan, "configurations": configurations}) + "\n" + rest)
    ssbd, seccomp, remainder, together = bars(report(mitibench, "html", 1))[:4]
    assert [bar[0] for bar in (ssbd, seccomp, remainder, together)] == ["ssbd", "seccomp", "remainder", "all together"]
    assert [ssbd[1], ssbd[2], seccomp[2], remainder[2]] == pytest.approx([together[1], seccomp[1], remainder[1], together[2]], abs=0.03)
    assert re.search(r"^\| remainder \| \+(9|10)\.\d% \[", report(mitibench, "markdown", 1), re.M)
