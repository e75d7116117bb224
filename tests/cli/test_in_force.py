"""The mitigations in force, their ceiling and their estimates, on made-up sessions and on this machine."""

import json
import shlex

import pytest

from support import journals, paths
from support.program import Mitibench
from support.runs import need_toggles

PTI = {"pti": True, "vulnerabilities": {"meltdown": "Mitigation: PTI"}}
CLEARING = {"pti": False, "vulnerabilities": {"mds": "Mitigation: Clear CPU buffers; SMT vulnerable",
                                              "mmio_stale_data": "Mitigation: Clear CPU buffers; SMT vulnerable"}}
RETPOLINES = {"pti": False, "vulnerabilities": {
    "spectre_v1": "Mitigation: usercopy/swapgs barriers and __user pointer sanitization",
    "spectre_v2": "Mitigation: Retpolines; IBPB: conditional; STIBP: conditional; RSB filling",
    "spec_store_bypass": "Mitigation: Speculative Store Bypass disabled via prctl"}}
ALL_OFF = {"pti": False, "vulnerabilities": {
    "spectre_v1": "Vulnerable: __user pointer sanitization and usercopy barriers only; no swapgs barriers",
    "spectre_v2": "Vulnerable; IBPB: disabled; STIBP: disabled", "spec_store_bypass": "Vulnerable"}}
# 200,000 entries of 500 ns are 5% of its two seconds of CPU time.
ACTIVITY = {"system_calls": 180000, "page_faults": 10000, "interrupts": 10000, "context_switches": 2000, "process_switches": 1000,
            "elapsed": 1, "cpu_seconds": 2, "kernel_share": 0.4, "kernel_share_basis": "sampled", "call_ns": 500, "switch_ns": 2000}
CALLS = {"syscall": (100, 300), "syscall-heavy": (1000, 1400)}


def rewrite_begin(path, change, *added):
    begin, *events = map(json.loads, path.read_text().splitlines())
    change(begin)
    path.write_text("".join(json.dumps(event) + "\n" for event in [begin, *added, *events]))


def in_force(mitibench, machine, mark="", **activity):
    def explains(begin):
        begin["plan"]["explain"] = True
        begin["workloads"][0]["results"][0]["title"] = mark + "job"

    rewrite_begin(journals.write_session(mitibench.history, 9, "x", {"job": (100,)}, machine=machine), explains,
                  {"event": "activity", "workload": 0, "activity": {**ACTIVITY, **activity}})
    return mitibench.json("show", 9)["explanations"][0]["in_force"]


def calibrate(mitibench, toggles, off, on, figures, mark=""):
    """Four boots a side, which differ by a thousandth."""
    sides = [{"label": f"{toggles}={side}", "toggles": {name: {"requested": side, "read_back": side} for name in toggles.split("+")}}
             for side in ("off", "on")]
    parts = [({"label": sides[side]["label"], "configurations": [side]}, {**machine, "boot_id": f"boot-{turn}-{side}"},
              {loop: (values[side] * (1 + turn / 1000),) for loop, values in figures.items()})
             for turn in range(4) for side, machine in enumerate((off, on))]
    journals.write_parts(mitibench.history, 1, {"vary": [toggles], "via": "guest" if mark else "reboot"}, sides, parts, mark)


def calibrate_pti(mitibench, mark="", **machine):
    calibrate(mitibench, "pti", {"pti": False, "vulnerabilities": {"meltdown": "Vulnerable"}, **machine}, {**PTI, **machine}, CALLS, mark)


def paid(found):
    return {item["name"]: item["paid"] for item in found["items"]}


def ends(saving):
    return [saving["low_pct"], saving["high_pct"]]


def item(found, name):
    return next(one for one in found["items"] if one["name"] == name)


@pytest.mark.parametrize("file, text, expected", [
    ("spectre_v2", "Mitigation: Enhanced / Automatic IBRS; IBPB: conditional; PBRSB-eIBRS: SW sequence; BHI: SW loop, KVM: SW loop",
     {"enhanced-ibrs": "kernel-code", "bhi-clearing": "entry"}),
    ("spectre_v2", "Mitigation: IBRS; IBPB: always-on; STIBP: forced; PBRSB-eIBRS: Not affected; BHI: Vulnerable, KVM: SW loop",
     {"ibrs": "entry", "ibrs-in-kernel": "kernel-code", "ibpb": "switch", "predictor-refill": "user-code", "stibp": "user-code"}),
    ("spectre_v2", "Vulnerable; IBPB: disabled; STIBP: disabled; PBRSB-eIBRS: Vulnerable; BHI: Retpoline", {}),
    ("spectre_v2", "Mitigation: CSV2, BHB", {"bhb-clearing": "entry"}),
    ("spectre_v2", "Mitigation: Branch predictor hardening, but not BHB", {"predictor-flush": "switch", "predictor-refill": "user-code"}),
    ("spec_rstack_overflow", "Vulnerable: Safe RET, no microcode", {"safe-ret": "kernel-code"}),
    ("spec_rstack_overflow", "Vulnerable: Microcode, no safe RET", {}),
    ("spec_rstack_overflow", "Mitigation: IBPB on VMEXIT only", {}),
    ("retbleed", "Mitigation: IBPB; SMT disabled", {"ibpb-on-entry": "entry", "predictor-refill": "user-code"}),
    ("mds", "Vulnerable: Clear CPU buffers attempted, no microcode; SMT disabled", {"buffer-clearing": "entry"}),
    ("tsa", "Mitigation: Clear CPU buffers: VM", {}),
    ("spec_store_bypass", "Mitigation: Speculative Store Bypass disabled", {"ssbd": "user-code"}),
    ("gather_data_sampling", "Mitigation: Microcode (locked)", {"gather-microcode": "user-code"}),
])
def test_the_kernels_words_give_the_items(mitibench, file, text, expected):
    assert paid(in_force(mitibench, {"pti": False, "vulnerabilities": {file: text}})) == expected


def test_every_mitigation_of_the_corpus_is_known(mitibench):
    dumps = sorted((paths.SHARED / "corpus" / "machines").glob("*.txt"))
    if not dumps:
        pytest.skip("the corpus of machine dumps is absent")
    for dump in dumps:
        machine = mitibench.json("status", "--from", dump)["machine"]
        found = in_force(mitibench, {"pti": None, **machine})
        assert not set(paid(found)) & set(machine["vulnerabilities"]), dump.name
        if "PTI" in machine["vulnerabilities"].get("meltdown", ""):
            assert paid(found)["pti"] == "entry", dump.name


def test_the_ceiling_is_the_kernels_share_or_the_entries_time(mitibench):
    assert in_force(mitibench, RETPOLINES)["saving_at_most_pct"] == pytest.approx(40)
    assert in_force(mitibench, CLEARING)["saving_at_most_pct"] == pytest.approx(5)
    assert in_force(mitibench, CLEARING, kernel_share=0.03)["saving_at_most_pct"] == pytest.approx(3)
    assert in_force(mitibench, CLEARING, system_calls=None)["saving_at_most_pct"] == pytest.approx(40)
    assert in_force(mitibench, CLEARING, seccomp=True)["saving_at_most_pct"] == pytest.approx(40)


def test_without_a_share_only_counts_give_a_ceiling(mitibench):
    refused = {"kernel_share": None, "kernel_share_basis": "refused"}
    assert in_force(mitibench, CLEARING, **refused)["saving_at_most_pct"] == pytest.approx(5)
    found = in_force(mitibench, RETPOLINES, **refused)
    assert found["saving_at_most_pct"] is None and "perf_event" in found["ceiling_basis"] and found["command"]


@pytest.mark.parametrize("machine, activity, command", [
    (RETPOLINES, {"kernel_share": 0.01}, None),
    (ALL_OFF, {}, None),
    (RETPOLINES, {}, "sudo mitibench run job --vary mitigations --via reboot"),
    (PTI, {"kernel_share": 0.01}, "sudo mitibench run job --vary mitigations --via reboot"),
    (RETPOLINES, {"kernel_share": 0.01, "ssbd": True}, "mitibench run job --vary ssbd"),
    ({**RETPOLINES, "smt_control": "off"}, {"kernel_share": 0.01}, "sudo mitibench run job --vary smt"),
    ({"pti": False, "vulnerabilities": {"new": "Mitigation: Novel"}}, {"kernel_share": 0.01}, "sudo mitibench run job --vary mitigations --via reboot"),
    ({"pti": False}, {"kernel_share": 0.01}, "sudo mitibench run job --vary mitigations --via reboot"),
])
def test_a_reboot_is_ruled_out_only_with_nothing_outside_the_ceiling(mitibench, machine, activity, command):
    found = in_force(mitibench, machine, **activity)
    assert found["command"] == command
    assert ("not worth a reboot" in found["advice"]) == (command is None)
    assert found["advice"].endswith(command or ".")


def test_a_range_is_entries_times_the_calibrated_prices(mitibench):
    assert ends(item(in_force(mitibench, PTI), "pti")) == [None, None]
    calibrate_pti(mitibench)
    found = in_force(mitibench, PTI)
    assert ends(item(found, "pti")) == pytest.approx([1.9, 4], rel=0.03)
    assert item(found, "pti")["events_per_second"] == 200000 and found["outside_ceiling"] == ["tlb-refill"]
    assert ends(item(found, "tlb-refill")) == ends(found["mitigations"]) == [None, None]


def test_other_programs_interrupts_count_only_as_far_as_the_kernel_time_allows(mitibench):
    calibrate_pti(mitibench)
    assert item(in_force(mitibench, PTI, interrupts=10**7, kernel_share=0.06), "pti")["high_pct"] == pytest.approx(8, rel=0.03)


def test_a_call_after_a_switch_can_raise_the_upper_end(mitibench):
    calibrate(mitibench, "pti", {"pti": False, "vulnerabilities": {"meltdown": "Vulnerable"}}, PTI, {**CALLS, "ctx-switch": (2000, 3200)})
    assert ends(item(in_force(mitibench, PTI), "pti")) == pytest.approx([1.9, 6], rel=0.03)


def test_two_boots_of_each_kind_calibrate_by_hand(mitibench):
    for number in range(4):
        machine = PTI if number % 2 else {"pti": False, "vulnerabilities": {"meltdown": "Vulnerable"}}
        figures = {loop: (values[number % 2] * (1 + number / 5000),) for loop, values in CALLS.items()}
        journals.write_session(mitibench.history, number + 1, "as-is", figures, machine={**machine, "boot_id": f"boot-{number}"})
    low, high = ends(item(in_force(mitibench, PTI), "pti"))
    assert 1.7 < low <= 1.9 and 4 <= high < 4.8


def test_toggles_that_share_a_mitigation_are_calibrated_as_one(mitibench):
    calibrate(mitibench, "mmio_stale_data+mds", {"pti": False, "vulnerabilities": {"mds": "Vulnerable", "mmio_stale_data": "Vulnerable"}}, CLEARING, CALLS)
    assert ends(item(in_force(mitibench, CLEARING), "buffer-clearing")) == pytest.approx([1.9, 4], rel=0.03)
    assert ends(item(in_force(mitibench, CLEARING, kernel_share=0.03), "buffer-clearing")) == pytest.approx([1.9, 3], rel=0.03)


def test_all_mitigations_add_a_share_of_the_kernels_code(mitibench):
    calibrate(mitibench, "mitigations", ALL_OFF, RETPOLINES,
              {**CALLS, "ctx-switch": (1100, 1600), "ctx-switch-heavy": (3000, 3500), "epoll": (900, 1300)})
    # epoll saves 200 of its 1,000 ns beyond the call, and 0.743 s of the job's kernel time are beyond its entries.
    assert ends(in_force(mitibench, RETPOLINES)["mitigations"]) == pytest.approx([1.9, 4 + 100 * 0.2 * 0.743 / 2], rel=0.04)
    assert ends(in_force(mitibench, ALL_OFF)["mitigations"]) == [None, None]


@pytest.mark.parametrize("other", [{}, {"cpu": "Another"}, {"microcode": "0x1"}, {"kernel": "6.1.0"}, {"hypervisor": "KVM"},
                                   {"vulnerabilities": {**PTI["vulnerabilities"], **CLEARING["vulnerabilities"]}}])
def test_an_export_calibrates_like_hosts_only(mitibench, tmp_path, other):
    spare = Mitibench(tmp_path / "spare")
    calibrate_pti(spare, hostname="spare")
    spare("export", 1, "-o", tmp_path / "calibration.json")
    mitibench("import", tmp_path / "calibration.json")
    expected = [None, None] if other else pytest.approx([1.9, 4], rel=0.03)
    assert ends(item(in_force(mitibench, {**PTI, "hostname": "web1", **other}), "pti")) == expected


def test_an_emulated_calibration_serves_only_emulated_figures(mitibench):
    calibrate_pti(mitibench, "[emulated] ")
    assert ends(item(in_force(mitibench, PTI), "pti")) == [None, None]
    found = in_force(mitibench, PTI, "[emulated] ")
    assert found["emulated"] and item(found, "pti")["low_pct"] and item(found, "pti")["basis"].startswith("[emulated]")


def test_with_nothing_to_switch_it_runs_one_round_and_gives_a_command_that_works(mitibench):
    need_toggles(mitibench, "seccomp")
    fixed = [one["name"] for one in mitibench.json("status")["toggles"] if one["available"] and one["kind"] == "process"]
    words = ["sh", "-c", "exec dd if=/dev/zero of=/dev/null bs=1 count=20000", "it's"]
    report = mitibench.json("explain", "--set", "+".join(fixed) + "=on", "--env", "A=b c", "--", *words)
    assert len(report["results"][0]["entries"][0]["samples"]) == 1
    found = report["explanations"][0]["in_force"]
    assert item(found, "seccomp")["toggle"] == "seccomp"
    if not found["command"]:
        pytest.skip("this kernel has no mitigation to switch off")
    given = shlex.split(found["command"])
    assert given[-len(words):] == words and "A=b c" in given and "--rounds" not in given
    shown = mitibench("show", "last").stdout
    assert "extra time" not in shown and "No estimate" not in shown
    pasted = shown.partition("run:\n")[2].partition("\n\n")[0]
    assert shlex.split(pasted.replace("\\\n", "")) == given
