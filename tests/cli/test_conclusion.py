"""The sentences with which a report ends."""

import json

import pytest

from support import journals


def conclusion(mitibench, *words):
    return " ".join(mitibench(*words).stdout.split("\n Conclusion\n")[1].split())


def edit_begin(path, change):
    first, *rest = path.read_text().splitlines()
    begin = json.loads(first)
    change(begin)
    path.write_text("\n".join([json.dumps(begin), *rest]) + "\n")


def test_it_gives_the_largest_cost_first_then_the_same_and_the_unclear(mitibench):
    journals.write_session(mitibench.history, 1, "a", {"small": (100, 110), "large": (100, 200), "free": (100, 100)}, rounds=200)
    journals.write_session(mitibench.history, 3, "b", {"open": (100, 100)})
    text = conclusion(mitibench, "show", "1")
    assert text.startswith("- The largest cost: large takes 99.8% more time with ssbd (between ")
    assert "- small takes 9.9% more time" in text and "no difference beyond 1% for free with ssbd." in text
    assert "unclear" not in text and "built-in loops, not programs" in text and "does not pay for ssbd" in text
    assert "still unclear whether there is a cost for open with ssbd (at most " in conclusion(mitibench, "show", "3")


def test_a_program_comes_before_a_loop_and_a_rate_has_its_lost_throughput(mitibench):
    path = journals.write_session(mitibench.history, 1, "a", {"loop": (1, 5), "server": (1000, 800)}, rounds=200)
    edit_begin(path, lambda begin: begin["workloads"][1]["results"][0].update(unit="requests/s", direction="higher", size="quick", clock=None))
    text = conclusion(mitibench, "show", "1")
    assert text.startswith("- server takes 25.1% more time with ssbd") and "which is 20.1% less throughput." in text
    assert "largest" not in text and "loop is a built-in loop" in text


@pytest.mark.parametrize("main_wobble, said", [(0, "suffers more than its main one"), (0.5, "already shows a cost")])
def test_a_confirmed_further_figure_is_not_lost_behind_its_main_one(mitibench, main_wobble, said):
    path = journals.write_session(mitibench.history, 1, "a", {"server": (100, 100)}, rounds=40)
    events = [json.loads(line) for line in path.read_text().splitlines()]
    results = events[0]["workloads"][0]["results"]
    results.append({**results[0], "title": "p99", "secondary": True})
    for trial in (event for event in events if event["event"] == "trial"):
        value, is_on = trial["values"][0], trial["configuration"]
        trial["values"] = [value * (1 + is_on * main_wobble) ** (-1) ** trial["round"], value * (1 + is_on * 0.12)]
    path.write_text("".join(json.dumps(event) + "\n" for event in events))
    assert f"A further figure {said}: server (p99) is 11.9% worse with ssbd." in conclusion(mitibench, "show", "1")


def test_one_boot_a_side_only_seems_so_and_an_emulator_is_named_first(mitibench):
    journals.write_boots(mitibench.history, 1, (70,), (210,), "[emulated] ")
    text = conclusion(mitibench, "show", "1")
    assert text.startswith("- The figures marked [emulated] are an emulator's")
    assert "seems to take 200% more time with pti. That is unconfirmed" in text and " takes " not in text


def test_hosts_give_the_range_and_the_odd_one(mitibench):
    journals.write_fleet(mitibench.history, 1, {f"web{i}": ("X", {"syscall": (200, 300 if i == 3 else 220)}) for i in range(6)})
    text = conclusion(mitibench, "show", "1")
    assert "with ssbd on web3 (" in text and "confirmed in all 6 cases, and the least of those is 9." in text and "The costs on web3 stand out" in text


def test_it_says_what_is_unfinished_and_that_one_configuration_has_no_cost(mitibench):
    journals.write_history(mitibench.history)
    assert "store-load and alu are unfinished" in conclusion(mitibench, "show", "4")
    assert conclusion(mitibench, "show", "1") == "- There is only one configuration, so no cost was measured."


def test_a_toggle_without_effect_is_not_passed_off_as_free_and_information_is_no_warning(mitibench):
    path = journals.write_session(mitibench.history, 1, "a", {"alu": (100, 100)}, rounds=200)
    *events, end = path.read_text().splitlines()
    notes = ["ssbd was accepted by the kernel, with no effect observed; do not read this as free.",
             "alu only computes, so its configurations took turns in slices."]
    path.write_text("\n".join([*events, *(json.dumps({"event": "note", "text": note}) for note in notes), end]) + "\n")
    assert notes[0] in conclusion(mitibench, "show", "1")
    shown = mitibench("show", "1").stdout
    assert "\n ! ssbd was accepted" in shown and "\n Note: alu only computes" in shown


def write_arms(mitibench, arms, figures, machine=None, **result):
    """Session 1, with a figure for each of these configurations. `result` describes the first workload."""
    def change(begin):
        begin["configurations"] = arms
        begin["workloads"][0]["results"][0].update(result)
    path = journals.write_session(mitibench.history, 1, "a", figures, rounds=40, machine=machine)
    edit_begin(path, change)
    return path


def sides(toggle, *values):
    return [journals.configuration(toggle, value) for value in values]


def test_a_curve_has_no_least_cost_where_some_points_have_none(mitibench):
    arms = [{**journals.configuration("ssbd", side, f",n={n}"), "parameters": {"n": n}} for n in "1234" for side in ("off", "on")]
    write_arms(mitibench, arms, {"job": (100, 130, 100, 115, 100, 105, 100, 90)})
    text = conclusion(mitibench, "show", "1")
    assert "with ssbd at n=1 (" in text and "confirmed in 3 of 4 cases, and the least of those is 5.1% at n=3." in text
    assert "job takes 9.9% less time with ssbd at n=4" in text


def test_equal_hosts_have_no_range_and_a_long_list_of_them_is_no_heading(mitibench):
    journals.write_fleet(mitibench.history, 1, {f"web{i}": (f"CPU {i % 2}", {"job": (200, 220 if i % 2 else 200)}) for i in range(8)})
    assert "It pays as much in 4 of 8 cases." in conclusion(mitibench, "show", "1")
    page = mitibench("export", 1, "--format", "markdown", "--identify").stdout
    assert "| Part | web0 and 3 more | web1 and 3 more |" in page and '"web1 and 3 more" stands for web1, web3, web5, web7.' in page


def test_a_change_between_kernels_gives_both_costs(mitibench):
    arms = [{**journals.configuration("pti", side, f",kernel={kernel}"), "parameters": {"kernel": kernel}, "kernel": {"sha256": kernel}}
            for kernel in ("old", "new") for side in ("off", "on")]
    parts = [({"label": arms[arm]["label"], "configurations": [arm]}, {"boot_id": f"{arm}-{turn}"}, {"job": (value * (1 + turn / 100),)})
             for turn in range(4) for arm, value in enumerate((100, 200, 100, 300))]
    journals.write_parts(mitibench.history, 1, {"vary": ["pti"], "via": "guest"}, arms, parts, rounds=3)
    assert "From old to new, the cost of pti=on rose for job (from +100.0% to +200.0%)." in conclusion(mitibench, "show", "1")


def test_modes_name_their_baseline_once(mitibench):
    write_arms(mitibench, sides("spectre_v2", "off", "retpoline", "ibrs"), {"job": (100, 120, 150)})
    text = conclusion(mitibench, "show", "1")
    assert "with spectre_v2=ibrs in place of spectre_v2=off (" in text and "% with spectre_v2=retpoline. " in text


def test_each_workload_that_stalls_is_named_and_a_smaller_cost_is_not_the_largest(mitibench):
    path = write_arms(mitibench, sides("ssbd", "off", "on"), {"a": (100, 100), "b": (100, 100), "c": (100, 100), "d": (100, 110), "e": (100, 105)})
    events = list(map(json.loads, path.read_text().splitlines()))
    for event in events:
        if event["event"] == "trial" and event["workload"] < 3 and event["configuration"] and event["round"] % 3 == 0:
            event["values"][0] *= 8
    path.write_text("".join(json.dumps(event) + "\n" for event in events))
    text = conclusion(mitibench, "show", "1")
    assert "a stalls now and then" in text and "b stalls now and then" in text and "stalls in 1 more case, for c." in text
    assert text.startswith("- d takes ")


def test_each_workload_with_a_saving_is_named(mitibench):
    write_arms(mitibench, sides("ssbd", "off", "on"), {"a": (100, 95), "b": (100, 80)})
    text = conclusion(mitibench, "show", "1")
    assert text.startswith("- b takes 20.1% less time with ssbd") and "a saving in 1 more case, for a." in text


@pytest.mark.parametrize("unit, direction, figures, words", [
    ("points", "higher", (100, 50), "%): its figure is 50.1% lower."), ("faults/s", "lower", (100, 200), "% worse with ssbd"),
    ("seconds", "higher", (100, 50), "% worse with ssbd")])
def test_what_is_no_time_for_the_same_work_is_not_called_so(mitibench, unit, direction, figures, words):
    write_arms(mitibench, sides("ssbd", "off", "on"), {"job": figures}, unit=unit, direction=direction, size="quick", clock=None)
    text = conclusion(mitibench, "show", "1")
    assert words in text and "time" not in text and "throughput" not in text


def test_a_stand_in_is_named_in_the_figure_and_after_it(mitibench):
    write_arms(mitibench, sides("ssbd", "off", "on"), {"job": (100, 120)}, stand_in="another", size="quick", clock=None)
    text = conclusion(mitibench, "show", "1")
    assert text.startswith("- [stand-in] job takes") and "A stand-in ran for job" in text


def test_a_bound_holds_for_the_typical_trial_until_stalls_are_ruled_out(mitibench):
    journals.write_session(mitibench.history, 3, "a", {"job": (100, 100)})
    assert "% in a typical trial)." in conclusion(mitibench, "show", "3")


def test_a_filter_is_owned_up_to(mitibench):
    journals.write_history(mitibench.history)
    assert "only the results that a filter chose" in conclusion(mitibench, "show", "3", "--exclude", "store")
    assert "filter" not in conclusion(mitibench, "show", "3")


def test_top_names_a_busy_program_that_it_cannot_bound(mitibench):
    path = journals.write_session(mitibench.history, 1, "top", {"job": (1,)})
    begin = {"event": "begin", "format": 2, "kind": "top", "name": "top", "started": "2026-03-01T14:20:00Z", "margin_pct": 1,
             "plan": {"format": 1}, "configurations": [{"label": "top"}], "workloads": [],
             "machine": {**journals.MACHINE, "vulnerabilities": {"meltdown": "Mitigation: PTI"}}}
    subjects = [{"event": "subject", "subject": {"pid": 2, "name": name, "cpu_share": cpu, "activity": {
        "elapsed": 1, "cpu_seconds": cpu, "kernel_share": share, "kernel_share_basis": "sampled" if share else "too-short"}}}
        for name, cpu, share in (("busy", 0.9, None), ("calm", 0.5, 0.25))]
    path.write_text("".join(json.dumps(event) + "\n" for event in [begin, *subjects, {"event": "end", "status": "complete"}]))
    assert "at most 25.0% of the CPU time of calm. - For busy there is no bound" in conclusion(mitibench, "show", "1")


def test_information_is_no_warning_after_an_export_either(mitibench):
    journals.write_session(mitibench.history, 3, "a", {"job": (100, 100)})
    mitibench("export", 3, "-o", "a.json")
    shown = mitibench("show", "a.json").stdout
    assert "\n Note: Inconclusive, but" in shown and "\n ! Inconclusive" not in shown


def test_a_damaged_record_is_not_called_an_unfinished_run(mitibench):
    path = journals.write_session(mitibench.history, 1, "a", {"job": (100, 120)})
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join([*lines[:30], "nonsense\n", *lines[30:]]))
    assert "Conclusion\n - The run's record cannot be read whole" in mitibench("show", 1, status=1).stdout


def test_the_cost_is_that_of_smt_off(mitibench):
    write_arms(mitibench, sides("smt", "on", "off"), {"job": (100, 130)}, {"smt": "on"})
    text = conclusion(mitibench, "show", "1")
    assert "more time with SMT off (" in text and "does not pay for SMT off." in text


@pytest.mark.parametrize("toggle, is_known", [("user-retpoline", True), ("cf-protection", False)])
def test_what_a_distribution_may_build_in_is_not_said_to_be_unpaid(mitibench, toggle, is_known):
    write_arms(mitibench, sides(toggle, "off", "on"), {"job": (100, 130)})
    assert ("does not pay" in conclusion(mitibench, "show", "1")) == is_known


def test_sessions_of_one_name_are_told_apart_and_one_result_has_no_mean(mitibench):
    for number in (1, 2):
        journals.write_session(mitibench.history, number, "a", {"job": (100, 120)}, machine={"cpu": f"Xeon {number}"})
    page = mitibench("export", 1, 2, "--format", "markdown").stdout.replace("\\", "")
    assert "The machine of 'a #1' and the machine of 'a #2' today" in page
    costs = mitibench("compare", 1, "--view", "costs").stdout
    assert "\n  overall " in costs and "mean of 1" not in costs


@pytest.mark.parametrize("study, opening", [
    ("000", "At the extreme, Stress-NG: System V Message Passing seems to take 162% more time"),
    ("001", "At the extreme, Netperf: "), ("002", "At the extreme, Apache Benchmark: Static Web Page Serving seems to take 46.6% more time"),
    ("003", "The elapsed time seems 4.6% longer"), ("004", "At the extreme, the elapsed time seems 32.1% longer")])
def test_a_published_study_confirms_nothing(mitibench, shared, study, opening):
    text = conclusion(mitibench, "show", *(shared / "reports").glob(f"{study}_*"))
    assert text.startswith(f"- {opening}") and "That is unconfirmed" in text and " takes " not in text and "for Elapsed" not in text
