"""The sentences with which a report ends."""

import json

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


def test_one_boot_a_side_only_seems_so_and_an_emulator_is_named_first(mitibench):
    journals.write_boots(mitibench.history, 1, (70,), (210,), "[emulated] ")
    text = conclusion(mitibench, "show", "1")
    assert text.startswith("- The figures marked [emulated] are an emulator's")
    assert "seems to take 200% more time with pti. That is unconfirmed" in text and " takes " not in text


def test_hosts_give_the_range_and_the_odd_one(mitibench):
    journals.write_fleet(mitibench.history, 1, {f"web{i}": ("X", {"syscall": (200, 300 if i == 3 else 220)}) for i in range(6)})
    text = conclusion(mitibench, "show", "1")
    assert "with ssbd on web3 (" in text and "It pays as little as 9." in text and "The costs on web3 stand out" in text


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
