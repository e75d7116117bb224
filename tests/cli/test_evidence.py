"""The axis of the cost bars, the samples and rounds behind a cost, and intervals in words."""

import json
import re

from support import journals


def bars(text):
    """By workload: the column of zero, and the bar's length, which is negative for a saving."""
    found = [(line.split()[0], re.search(r"(=*)\|(=*)", line)) for line in text.splitlines() if re.match(r"  \w.*\|", line)]
    return [(name, bar.start(2), len(bar[2]) - len(bar[1])) for name, bar in found]


def test_no_cost_bar_is_clipped_or_flattened(mitibench):
    costs = {"a": 625, "b": 184, "c": 9, "d": -26, "e": -44}
    journals.write_session(mitibench.history, 1, "x", {name: (100, 100 + cost) for name, cost in costs.items()})
    text = mitibench("show", 1, "--view", "costs", "--width", 100).stdout
    a, b, c, d, e = (length for name, _, length in bars(text) if name in costs)
    assert a > b > c >= 3 and 0 > d > e
    assert "700% log" in text and "-50%" in text


def test_all_pairs_share_the_axis(mitibench):
    journals.write_fleet(mitibench.history, 1, {"one": ("Xeon", {"a": (100, 140), "b": (100, 110)}),
                                                "two": ("EPYC", {"a": (100, 110), "b": (100, 74)})})
    found = [bar for bar in bars(mitibench("show", 1, "--view", "costs", "--width", 100).stdout) if bar[0] in "ab"]
    assert len({zero for _, zero, _ in found}) == 1
    saving, small, as_small, large = sorted(length for _, _, length in found)
    assert saving < 0 < small == as_small and abs(large - 4 * small) <= 2


def write_rounds(mitibench, cost_of_round):
    path = journals.write_session(mitibench.history, 1, "x", {"syscall": (100, 100)}, rounds=20)
    events = [json.loads(line) for line in path.read_text().splitlines()]
    for event in events:
        if event["event"] == "trial" and event["configuration"] == 1:
            event["values"][0] *= 1 + cost_of_round(event["round"]) / 100
    path.write_text("".join(json.dumps(event) + "\n" for event in events))
    return mitibench("show", 1, "--view", "samples", "--width", 80).stdout


def test_rounds_are_drawn_in_time_order(mitibench):
    text = write_rounds(mitibench, lambda number: 10 if number <= 12 else 40)
    plot = [line[13:] for line in text.partition("in time order")[2].splitlines()[1:9]]
    heights = [height for _, height in sorted((x, 7 - y) for y, line in enumerate(plot) for x, mark in enumerate(line) if mark == "o")]
    assert heights == [2] * 12 + [7] * 8


def test_a_stall_is_named_and_does_not_flatten_the_rest(mitibench):
    text = write_rounds(mitibench, lambda number: 900 if number == 7 else 10)
    assert re.search(r"ssbd=on has 1 sample off the axis, at (99\d\.\d|100\d)\.", text)
    assert re.search(r"1 round is off the axis\. All range from \+9\.\d% to \+(89|90)\d%", text)


def test_boots_are_listed_in_time_order(mitibench):
    journals.write_boots(mitibench.history, 1, (70, 90, 80), (210, 205, 220))
    text = mitibench("show", 1, "--view", "samples").stdout
    medians = re.search(r"Each boot's median, in time order\n +pti=off +(.*)", text)[1]
    assert [round(float(median)) for median in medians.split()] == [70, 90, 80]
    assert "Each round's cost" not in text


def test_an_astronomical_interval_is_said_in_words(mitibench):
    journals.write_boots(mitibench.history, 1, (70, 900), (2100, 205))
    assert mitibench.json("show", 1)["results"][0]["comparisons"][0]["high_pct"] > 1e4
    text = mitibench("show", 1, "--view", "costs").stdout
    assert "(no useful bound)" in text and "e+" not in text
