"""Which commands of two sessions are set against each other, and what is said of their options."""

import json

import pytest

from support.runs import journal

SERVER = ("--server", "sh -c 'echo up; exec sleep 60'", "--ready", "output:up")


def run(mitibench, *words):
    mitibench("run", "--rounds", 1, *words)


def across(report):
    """The pairs whose sides lie in two sessions."""
    sessions = {one["label"]: one["session"] for one in report["configurations"]}
    return [pair for pair in report["overall"] if sessions[pair["baseline"]] != sessions[pair["configuration"]]]


def differences(mitibench, *sessions):
    return {one["what"]: (one["from"], one["to"]) for pair in across(mitibench.json("compare", *sessions)) for one in pair["differences"]}


def costs_across(mitibench, *words):
    report = mitibench.json("compare", *words)
    pairs = {(pair["baseline"], pair["configuration"]) for pair in across(report)}
    return sorted((row["title"], cost["baseline"], cost["configuration"]) for row in report["results"] for cost in row["comparisons"]
                  if (cost["baseline"], cost["configuration"]) in pairs and cost["cost_pct"] is not None)


def import_hyperfine(mitibench, *lines):
    results = [{"command": line, "mean": 0.002, "median": 0.002, "times": [0.001, 0.002, 0.003]} for line in lines]
    (mitibench.cwd / "h.json").write_text(json.dumps({"results": results}))
    mitibench("import", "h.json")


@pytest.mark.parametrize("first, second, expected", [
    (("--env", "A=1", "--env", "B=2"), ("--env", "B=2", "--env", "A=1"), {}),
    (("--env", "A=1"), ("--env", "A=2", "--env", "B="), {"--env A": ("1", "2"), "--env B": ("not given", "")}),
    ((), ("--setup", "true 1", "--prepare", "true 2", "--cleanup", "true 3", "--ok-exit", "4"),
     {"--setup": ("none", "true 1"), "--prepare": ("none", "true 2"), "--cleanup": ("none", "true 3"), "--ok-exit": ("none", "4")}),
    ((), SERVER, {"--server": ("none", SERVER[1]), "--ready": ("none", "output:up")}),
    (("--figure", r"n:ms=a(\d)", "--figure", "cpu"), ("--figure", r"n:ms=b(\d)"), {"--figure n": (r"ms=a(\d)", r"ms=b(\d)")}),
])
def test_each_option_differs(mitibench, first, second, expected):
    for options in first, second:
        run(mitibench, "-c", "echo a1 b2", *options)
    assert differences(mitibench, 1, 2) == expected


def test_a_label_for_another_line_differs(mitibench):
    for line in ("true 1", "true 2"):
        run(mitibench, "-c", line, "--label", "mine")
    assert differences(mitibench, 1, 2) == {"command of mine": ("true 1", "true 2")}


def test_a_command_finds_its_own_step_among_several(mitibench):
    run(mitibench, "-c", "true a", "-c", "true b", "--prepare", "true 1", "--prepare", "true 2", "--vary", "none")
    for step in ("true 2", "true 1"):
        run(mitibench, "-c", "true b", "--prepare", step, "--vary", "none")
    assert {title for title, *_ in costs_across(mitibench, 1, 2)} == {"true b"}
    assert differences(mitibench, 1, 2) == {}
    assert differences(mitibench, 1, 3) == {"--prepare": ("true 2", "true 1")}


def test_other_options_are_never_pooled(mitibench):
    for line, step in (("true a", "true 1"), ("true b", "true 2"), ("true b", "true 3"), ("true b", "true 2")):
        run(mitibench, "-c", line, "--prepare", step)
    first, rest = journal(mitibench, 4).read_text().split("\n", 1)
    begin = json.loads(first)
    begin["machine"]["kernel"] = "another"
    journal(mitibench, 4).write_text(f"{json.dumps(begin)}\n{rest}")
    said = " ".join(mitibench.json("compare", 1, 2, 3, 4)["warnings"])
    assert "Sessions 1, 2 ran in the same state, and are pooled" in said and "not pooled: they differ in --prepare." in said
    assert list(differences(mitibench, 1, 2, 4)) == ["Kernel"]


def test_a_line_meets_its_words(mitibench):
    run(mitibench, "-c", 'true  "a b"')
    run(mitibench, "--", "true", "a b")
    run(mitibench, "--", "true", "a", "b")
    assert len(costs_across(mitibench, 1, 2)) == 1 and differences(mitibench, 1, 2) == {}
    assert costs_across(mitibench, 1, 3) == []


def test_a_configuration_meets_the_same_command_alone(mitibench):
    run(mitibench, "-c", "true a", "-c", "echo b")
    run(mitibench, "--", "echo", "b")
    assert costs_across(mitibench, 1, 2) == [("echo b", "echo b", "as-is")] and differences(mitibench, 1, 2) == {}


def test_configurations_meet_hyperfines_by_their_lines(mitibench):
    run(mitibench, "-c", "true a", "--label", "first", "-c", "true b | cat", "-c", "true c")
    import_hyperfine(mitibench, "true b | cat", "true a", "true d")
    assert costs_across(mitibench, 1, 2) == [("first", "first", "true a"), ("true b | cat", "true b | cat #1", "true b | cat #2")]
    assert costs_across(mitibench, 1, 2, "--baseline", "first") == [("first", "first", "true a")]


def test_a_label_does_not_pass_for_hyperfines_line(mitibench):
    run(mitibench, "-c", "true a", "--label", "true")
    import_hyperfine(mitibench, "true")
    import_hyperfine(mitibench, "true a")
    assert costs_across(mitibench, 1, 2) == [] and len(costs_across(mitibench, 1, 3)) == 1
