"""What people read must answer the question asked: twins, values beside costs, means, and the machine today."""

import json
import math
import random
import re

import pytest

from support import journals
from support.mock_ssh import MockHosts, need_clush
from support.runs import printing

LOOP = {"unit": "ns", "direction": "lower", "clock": "cpu"}
RATE = {"unit": "ops/s", "direction": "higher", "size": "quick"}


def arm(label):
    """From a label such as `ssbd=on,jobs=2`."""
    named = dict(piece.split("=") for piece in label.split(","))
    toggles = {name: {"requested": side, "read_back": side} for name, side in named.items() if side in ("on", "off")}
    return {"label": label, "toggles": toggles, "parameters": {name: named[name] for name in named if name not in toggles}}


def write(mitibench, arms, workloads, number=1, machine=None, states=None):
    """A workload is its heading, and each arm's samples. An arm with fewer has stopped early."""
    events = [{"event": "begin", "format": 1, "name": f"made-{number}", "started": "2026-03-01T14:20:00Z",
               "plan": {"format": 1, "workloads": list(workloads)}, "comparisons": len(workloads) * (len(arms) - 1), "margin_pct": 1,
               "machine": {**journals.MACHINE, **(machine or {})}, "configurations": arms,
               "workloads": [{"name": name, "results": [{"workload": name, "title": name, **heading}]} for name, (heading, _) in workloads.items()]}]
    for job, (name, (_, samples)) in enumerate(workloads.items()):
        events.append({"event": "start", "workload": job, "round_limit": 300})
        for index in range(max(map(len, samples))):
            events += [{"event": "trial", "workload": job, "configuration": side, "round": index + 1, "values": [own[index]]}
                       for side, own in enumerate(samples) if index < len(own)]
            events.append({"event": "round", "workload": job, "round": index + 1})
        state = (states or {}).get(name, "done")
        if state:
            events.append({"event": "finish", "workload": job, "state": state})
    events.append({"event": "end", "status": "complete"})
    path = mitibench.history / "sessions" / f"{number}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(event) + "\n" for event in events))


def steady(*values, rounds=22):
    return [[value * (1 + journals.WOBBLE[index * (side + 1) % 11]) for index in range(rounds)] for side, value in enumerate(values)]


def text_of(mitibench, *args):
    return " ".join(mitibench(*args).stdout.split())


def export(mitibench, form, *args):
    return mitibench("export", *args, "--format", form).stdout


def rounding(number):
    """Half of its last digit."""
    return 0.5 * 10 ** -len(str(number).partition(".")[2])


def test_shown_values_give_the_shown_cost_in_200_seeded_runs(mitibench):
    """Each run is a workload of a session with 3 to 6 arms, on a machine that drifts."""
    checked = 0
    for count in (3, 4, 5, 6):
        workloads = {}
        for seed in range(50):
            draw = random.Random(100 * count + seed)
            lengths = [draw.randint(5, 20) for _ in range(count - 1)]
            drift = [draw.uniform(100, 400) for _ in range(max(lengths))]
            scales = [1] + [draw.uniform(0.8, 1.6) for _ in lengths]
            workloads[f"w{seed}"] = (RATE if seed % 2 else LOOP, [[level * scale * draw.uniform(0.9, 1.1) for level in drift[:length]]
                                                                   for scale, length in zip(scales, [max(lengths)] + lengths)])
        write(mitibench, [arm(f"jobs={index}") for index in range(count)], workloads, number=count)
        results = mitibench.json("show", count)["results"]
        views = {"bars": re.findall(r"jobs=\d \.+ +([\d.]+) \|", mitibench("show", count).stdout),
                 "upright": re.findall(r"[A-F] jobs=\d: ([\d.]+)", mitibench("show", count, "--graph", "vertical").stdout),
                 "markdown": re.findall(r"^\| jobs=\d \| ([\d.]+) \|", export(mitibench, "markdown", count), re.M),
                 "html": re.findall(r"class='value'>([\d.]+)<", export(mitibench, "html", count))}
        tables = re.findall(r"^  (w\d+) +\S+ +([\d.]+) +([\d.]+) +([-+][\d.]+)%", mitibench("show", count, "--view", "costs").stdout, re.M)
        assert len(tables) == 50 * (count - 1) and all(len(values) == 50 * count for values in views.values())

        def assert_gives(name, baseline, other, cost_pct):
            ratio = float(baseline) / float(other) if workloads[name][0] is RATE else float(other) / float(baseline)
            slack = rounding(cost_pct) + 101 * ratio * sum(rounding(value) / float(value) for value in (baseline, other))
            assert 100 * (ratio - 1) == pytest.approx(float(cost_pct), abs=slack)

        for line in tables:
            assert_gives(*line)
        for row, result in enumerate(results):
            for entry, samples in zip(result["entries"], workloads[result["workload"]][1]):
                ordered = sorted(samples)
                assert entry["value"] == pytest.approx((ordered[len(ordered) // 2] + ordered[~(len(ordered) // 2)]) / 2)
            for values in views.values():
                baseline, *others = values[row * count:(row + 1) * count]
                assert float(baseline) == pytest.approx(result["entries"][0]["value"], abs=1.01 * rounding(baseline))
                for other, cost in zip(others, result["comparisons"]):
                    assert_gives(result["workload"], baseline, other, cost["cost_pct"])
            checked += 1
    assert checked == 200


DRIFTING = [[100, 200, 300], [150, 220, 450]]  # the ratios' median is 1.5, and the medians' ratio 1.1


def test_normalised_values_and_means_follow_from_the_cost(mitibench):
    write(mitibench, [arm("ssbd=off"), arm("ssbd=on")], {"alu": (LOOP, DRIFTING)})
    assert re.search(r"ssbd=on \.+ 0\.6667 ", text_of(mitibench, "show", 1, "--normalize"))
    assert re.search(r"ssbd=off \.+ 0\.5000 .* ssbd=on \.+ 0\.3333 ", text_of(mitibench, "show", 1, "--geomean"))
    mitibench("export", 1, "-o", "ours.json")
    assert re.search(r"ssbd=on \.+ 300\.0 ", text_of(mitibench, "show", "./ours.json"))


def test_a_second_baseline_names_the_values_of_its_cost(mitibench):
    write(mitibench, [arm("ssbd=off"), arm("ssbd=on")], {"alu": (LOOP, DRIFTING)})
    write(mitibench, [arm("ssbd=off"), arm("ssbd=on")], {"alu": (LOOP, [[100, 200, 300], [110, 220, 330]])}, number=2)
    cost, low, high = re.search(r"([-+][\d.]+)% \[[^]]*\][^%]*?, as from ([\d.]+) to ([\d.]+), against ssbd=on #1",
                                text_of(mitibench, "compare", 1, 2, "--across")).groups()
    assert 100 * (float(high) / float(low) - 1) == pytest.approx(float(cost), abs=0.1)


@pytest.fixture
def twins(mitibench):
    labels = [f"ssbd={side},jobs={jobs}" for side in ("off", "on") for jobs in (32, 1, 8)]
    write(mitibench, list(map(arm, labels)), {"redis/get": (RATE, steady(9000, 1000, 5000, 9000 / 1.05, 1000 / 1.4, 5000 / 1.2))})


def test_twins_give_a_table_and_a_curve(mitibench, twins):
    title = "Cost of ssbd=on at each value of jobs"
    shown, markdown, page = mitibench("show", 1).stdout, export(mitibench, "markdown", 1), export(mitibench, "html", 1)
    expected = [("1", 40), ("8", 20), ("32", 5)]
    for text, pattern in [(shown, r"^ +(\d+) +[\d.]+ +[\d.]+ +costs ([\d.]+)%"), (markdown, r"^\| (\d+) \| [\d.]+ \| [\d.]+ \| costs ([\d.]+)%"),
                          (page, r"<tr><td>(\d+)</td><td>[\d.]+</td><td>[\d.]+</td><td>costs ([\d.]+)%")]:
        assert title in text and "saves" not in text.split("</style>")[-1]
        assert [(jobs, round(float(cost))) for jobs, cost in re.findall(pattern, text, re.M)] == expected
    for text in shown, markdown:
        places = [line.index("o") for line in text.splitlines() if re.fullmatch(r"[ \d.+%]+\|[ .]*o[ .]*", line)]
        assert len(places) == 3 and places == sorted(places)  # it falls from left to right
    heights = [float(y) for y in re.findall(r"class='point costs' cx='[\d.]+%' cy='([\d.]+)%'", page)]
    assert (100 - heights[0]) / (100 - heights[2]) == pytest.approx(8, rel=0.1)


def test_an_export_of_twins_keeps_them(mitibench, twins):
    mitibench("export", 1, "-o", "ours.json")
    mitibench("import", "ours.json")
    for operand in "./ours.json", 2:
        assert mitibench.json("show", operand)["results"][0]["comparisons"] == mitibench.json("show", 1)["results"][0]["comparisons"]


def test_bars_name_a_baseline_that_is_not_the_nearest(mitibench, twins):
    shown = text_of(mitibench, "show", 1, "--view", "bars")
    assert "against ssbd=off,jobs=32" in shown and "against ssbd=off,jobs=1" in shown


def test_a_chosen_baseline_has_no_curve(mitibench, twins):
    shown = text_of(mitibench, "show", 1, "--baseline", "ssbd=off,jobs=1")
    assert "at each value" not in shown and "saves 88.9%" in shown


def test_a_second_parameter_gets_a_curve_for_each_value(mitibench):
    labels = [f"ssbd={side},jobs={jobs},size={size}" for size in "ab" for jobs in (1, 2) for side in ("off", "on")]
    write(mitibench, list(map(arm, labels)), {"alu": (LOOP, steady(*[1, 2] * 4))})
    assert re.findall(r"Cost of (.*) at each value of jobs", mitibench("show", 1).stdout) == ["ssbd=on (size=a)", "ssbd=on (size=b)"]


@pytest.mark.parametrize("state", ["skipped", "failed", None])
def test_a_mean_leaves_out_what_was_cut_short(mitibench, state):
    noisy = [[100] * 22, [80, 125] * 11]
    write(mitibench, [arm("ssbd=off"), arm("ssbd=on")],
          {"alu": (LOOP, steady(1, 1.21)), "syscall": (LOOP, noisy), "store-load": (LOOP, steady(1, 5))}, states={"store-load": state})
    mitibench("export", 1, "-o", "ours.json")
    for operand in 1, "./ours.json":
        report = mitibench.json("show", operand, "--geomean")
        assert report["results"][1]["comparisons"][0]["verdict"] == "inconclusive"
        assert report["overall"][0]["cost_pct"] == pytest.approx(10, abs=0.3)
        assert (report["overall"][0]["results"], report["means"][0]["results"], report["overall"][0]["left_out"]) == (2, 2, ["store-load"])
    for text in text_of(mitibench, "show", 1), text_of(mitibench, "compare", 1), export(mitibench, "markdown", 1), export(mitibench, "html", 1):
        assert re.search("2 (built-in )?loops", text) and "not the machine" in text and "failed: store-load" in text


def test_a_pool_leaves_out_what_was_cut_short(mitibench):
    for number in 1, 2, 3:
        write(mitibench, [{"label": "as-is"}], {"alu": (LOOP, steady(number)), "syscall": (LOOP, steady(number))}, number=number,
              machine={"pti": number > 1, "boot_id": f"boot-{number}"}, states={"syscall": "skipped"} if number == 3 else {})
    assert [overall["left_out"] for overall in mitibench.json("compare", 1, 2, 3)["overall"]] == [["syscall"]]


def test_one_host_that_skips_changes_only_its_own_mean(mitibench):
    figures = {"alu": (1, 1.1), "store-load": (1, 5)}
    path = journals.write_fleet(mitibench.history, 1, {"web1": ("Xeon", figures), "web2": ("Xeon", figures)})
    done = '{"part":[1],"event":"finish","workload":1,"state":"done"}'
    path.write_text(path.read_text().replace(done, done.replace("done", "skipped")))
    for report in mitibench.json("show", 1), json.loads(export(mitibench, "json", 1)):
        assert [overall["results"] for overall in report["overall"]] == [2, 1]


@pytest.mark.parametrize("other, confirmed", [(steady(1, 1.3), True), ([[1] * 22, [0.5, 3] * 11], False), (steady(1, 1.3, rounds=2), False)])
def test_only_a_confirmed_mean_is_a_headline(mitibench, other, confirmed):
    write(mitibench, [arm("ssbd=off"), arm("ssbd=on")], {"alu": (LOOP, steady(1, 1.1)), "syscall": (LOOP, other)})
    page = export(mitibench, "html", 1)
    overall = page.split("<h2>Overall cost</h2>")[1].split("</table>")[0]
    assert ("<td>costs " in overall) == confirmed and page.count("class='figure costs'") == 1 + confirmed
    assert ("%" in mitibench("history").stdout) == confirmed


@pytest.mark.parametrize("ssbd, seccomp, sentence, today", [
    (False, False, "all-off. Not being paid: ssbd, seccomp.", [True, False, False]),
    (False, True, "seccomp=on. Being paid: seccomp. Not being paid: ssbd.", [False, False, True]),
    (True, True, "none of these configurations. Being paid: ssbd, seccomp.", [False, False, False]),
])
def test_the_report_says_which_arm_is_this_machine_today(mitibench, ssbd, seccomp, sentence, today):
    arms = [{**arm(settings), "label": label} for label, settings in
            [("all-off", "ssbd=off,seccomp=off"), ("ssbd=on", "ssbd=on,seccomp=off"), ("seccomp=on", "ssbd=off,seccomp=on")]]
    write(mitibench, arms, {"alu": (LOOP, steady(1, 1.1, 1.2))},
          machine={"ssbd": ssbd, "seccomp": seccomp, "vulnerabilities": {"meltdown": "Mitigation: PTI"}})
    for text in text_of(mitibench, "show", 1), export(mitibench, "markdown", 1), export(mitibench, "html", 1):
        assert f"This machine today, as the run found it: {sentence} The kernel" in text
    assert [one["today"] for one in mitibench.json("show", 1)["configurations"]] == today


def test_no_guest_is_this_machine_today(mitibench):
    journals.write_boots(mitibench.history, 1, (70, 71), (200, 202))
    assert "today" not in mitibench("show", 1).stdout
    assert [one["today"] for one in mitibench.json("show", 1)["configurations"]] == [None, None]


def test_twins_across_boots_share_the_five_percent(mitibench):
    """With two boots a side and equal variances, Welch has 2 degrees of freedom, whose quantile has a closed form."""
    arms = [arm(f"pti={side},jobs={jobs}") for jobs in (1, 2, 4) for side in ("off", "on")]
    parts = [({"label": one["label"], "configurations": [index]}, {"boot_id": f"boot-{turn}-{index}"}, {"syscall": (100 * (1 + index) * wobble,)})
             for turn, wobble in enumerate((1, 1.02)) for index, one in enumerate(arms)]
    journals.write_parts(mitibench.history, 1, {"via": "guest"}, arms, parts)
    inside = 1 - 0.04 / 3  # the planned boots have 4% of the 5%
    reach = inside * math.sqrt(2 / (1 - inside ** 2)) * math.log(1.02) / math.sqrt(2)
    costs = mitibench.json("show", 1)["results"][0]["comparisons"]
    assert [math.log((100 + cost["high_pct"]) / (100 + cost["cost_pct"])) for cost in costs] == pytest.approx([reach] * 3)


def test_rebooted_hosts_share_the_five_percent(mitibench):
    def width(hosts):
        arms = [{**journals.configuration("pti", side, f": web{host}"), "host": f"web{host}"} for host in range(hosts) for side in ("off", "on")]
        parts = [({"label": one["host"], "host": one["host"], "configurations": [index]}, {"boot_id": f"boot-{turn}-{index}"}, {"syscall": (100 * wobble,)})
                 for turn, wobble in enumerate((1, 1.02)) for index, one in enumerate(arms)]
        journals.write_parts(mitibench.history, hosts, {"hosts": "web", "via": "reboot"}, arms, parts)
        return math.log1p(mitibench.json("show", hosts)["results"][0]["comparisons"][0]["high_pct"] / 100)

    assert width(4) / width(1) == pytest.approx(9.925 / 4.849, rel=1e-3)  # Student's t with 2 degrees, at 4% / 4 and at 4%


def test_a_fleet_shares_the_five_percent_among_its_rounds(mitibench):
    """Seven rounds give one comparison the samples' range as its interval, and are too few for two. Those get Welch's."""
    need_clush()
    hosts = MockHosts(mitibench)
    try:
        plan = ("--rounds", 7, "--vary", "n=10,15", *printing("echo >>~/count; echo ={n}0.$(wc -l <~/count)"))
        reports = [mitibench.json("run", "--hosts", names, *plan) for names in ("a", "b,c")]
    finally:
        hosts.close()

    def is_the_range(report):
        result = report["results"][0]
        ratios = [other / baseline for baseline, other in zip(*(entry["samples"] for entry in result["entries"][:2]))]
        return result["comparisons"][0]["high_pct"] == pytest.approx(100 * (max(ratios) - 1), abs=1e-9)

    assert [(report["session"]["comparisons"], is_the_range(report)) for report in reports] == [(1, True), (2, False)]
