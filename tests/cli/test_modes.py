"""Modes of boot toggles and --boot-args, without a boot. Real boots are in tests/slow."""

import os
from pathlib import Path

import pytest

from support import journals

RETPOLINES = "Mitigation: Retpolines"
GUEST = ("--via", "guest")
X86 = pytest.mark.skipif(os.uname().machine != "x86_64", reason="these modes are x86's")


def write_modes(mitibench, number, reports, toggle="spectre_v2", mechanism="the kernel reports '{}'", plan=None):
    """Two boots of each mode, for which the kernel reported that text."""
    configurations = [journals.configuration(toggle, mode) for mode in reports]
    for one, report in zip(configurations, reports.values()):
        one["toggles"][toggle]["mechanism"] = mechanism.format(report)
    parts = [({"label": f"{toggle}={mode}", "configurations": [side]},
              {"boot_id": f"boot-{number}-{turn}-{side}", "vulnerabilities": {"spectre_v2": report}}, {"syscall": (100 + 20 * side + turn,)})
             for turn in range(2) for side, (mode, report) in enumerate(reports.items())]
    journals.write_parts(mitibench.history, number, {"vary": [f"{toggle}={','.join(reports)}"], "via": "guest", **(plan or {})},
                         configurations, parts, rounds=3)


def test_each_mode_shows_what_the_kernel_reported_and_equal_ones_are_named(mitibench):
    write_modes(mitibench, 1, {"off": "Vulnerable", "retpoline": RETPOLINES, "ibrs": "Mitigation: IBRS", "auto": RETPOLINES})
    assert "spectre_v2=ibrs: the kernel reports 'Mitigation: IBRS'" in mitibench("show", 1).stdout
    mitibench("export", 1, "--format", "json", "-o", "out")
    for source in (1, "./out"):
        alike, = (warning for warning in mitibench.json("show", source)["warnings"] if "same state" in warning)
        assert "for spectre_v2=retpoline and spectre_v2=auto," in alike


def test_a_mode_that_no_file_shows_is_marked_in_every_export(mitibench):
    write_modes(mitibench, 1, {"off": "Vulnerable", "seccomp": RETPOLINES}, "spectre_v2_user", "checked on the boot line alone; {}")
    for format in ("json", "csv", "markdown", "html", "pts-xml", "pts-text"):
        assert "seccomp is checked on the boot line alone" in mitibench("export", 1, "--format", format).stdout, format
    assert "seccomp (checked on the boot line alone)" in " ".join(mitibench("trend", "syscall").stdout.split())


def test_the_history_shows_what_the_kernel_made_of_pti_auto(mitibench):
    write_modes(mitibench, 1, {"off": "Vulnerable", "auto": RETPOLINES}, "pti")
    row, = (line for line in mitibench("history").stdout.splitlines() if line.split()[0] == "pti=auto")
    assert row.split()[1:3] == ["on", "off"]


def test_a_trend_keeps_other_baselines_and_boot_args_apart(mitibench):
    against_off = {"off": "Vulnerable", "ibrs": "Mitigation: IBRS"}
    write_modes(mitibench, 1, against_off)
    write_modes(mitibench, 2, {"retpoline": RETPOLINES, "ibrs": "Mitigation: IBRS"})
    write_modes(mitibench, 3, against_off, plan={"boot-args": ["nopcid"]})
    write_modes(mitibench, 4, against_off)
    trend = mitibench.json("trend", "syscall")
    lines = [[point["session"] for point in trend["points"] if point["line"] == line] for line in range(len(trend["lines"]))]
    assert sorted(lines) == [[1, 4], [2], [3]]
    assert "--boot-args (none, then nopcid)" in " ".join(mitibench.json("compare", 1, 3)["warnings"])


def test_a_default_export_hides_what_is_private_in_boot_args(mitibench):
    write_modes(mitibench, 1, {"off": "Vulnerable", "auto": RETPOLINES}, plan={"boot-args": ["nopcid iscsi_password=hunter2xyz"]})
    exported = mitibench("export", 1, "--format", "json").stdout
    assert "nopcid" in exported and "hunter2xyz" not in exported


@pytest.mark.parametrize("options, cause", [
    (["--boot-args", "nopcid"], "needs --via"),
    ([*GUEST, "--boot-args", "preempt={p}"], "add --vary p=A,B"),
    ([*GUEST, "--boot-args", "x={pti}", "--vary", "pti"], "cannot take {pti}"),
    ([*GUEST, "--boot-args", "nopti", "--vary", "pti"], "the toggle pti set the same"),
    ([*GUEST, "--boot-args", "{p}", "--vary", "p=quiet,mitigations=off", "--set", "mds=on"], "the toggle mds set the same"),
    ([*GUEST, "--boot-args", "a={p}", "--vary", "p=1,$x"], "could misread 'a=$x'"),
    ([*GUEST, "--boot-args", "preempt=\u201cfull\u201d"], "could misread"),
    ([*GUEST, "--boot-args", "preempt = full"], "has no name"),
    ([*GUEST, "--boot-args", "a -- b"], "cannot have '--'"),
    ([*GUEST, "--boot-args", "init=/bin/sh"], "cannot have 'init=/bin/sh'"),
    ([*GUEST, "--boot-args", "a" * 1025], "limit of 1024"),
    ([*GUEST, "--vary", "mitigations=on,auto"], "both boot with mitigations=auto"),
    ([*GUEST, "--vary", "smt", "--set", "mitigations=auto,nosmt"], "both set SMT"),
    pytest.param([*GUEST, "--vary", "spec_store_bypass_disable=off,kernel"], "no mode kernel on x86_64", marks=X86),
], ids=lambda value: value if isinstance(value, str) else "")
def test_refusals(mitibench, options, cause):
    assert cause in mitibench("run", "alu", "--dry-run", *options, status=2).stderr


@X86
def test_without_a_boot_only_the_present_mode_can_be_set(mitibench):
    file = Path("/sys/devices/system/cpu/vulnerabilities/spectre_v2")
    if not file.exists():
        pytest.skip("this kernel does not report Spectre v2")
    report = file.read_text().strip()
    absent = "retpoline" if report.startswith("Mitigation: IBRS") else "ibrs"
    assert report in mitibench("run", "alu", "--set", f"spectre_v2={absent}", status=2).stderr
    values, = (toggle["values"] for toggle in mitibench.json("status")["toggles"] if toggle["name"] == "spectre_v2")
    assert absent in values


def test_completions_offer_modes(mitibench):
    def offered(*words):
        return [line.split("\t")[0] for line in mitibench("internal-complete", "--", "mitibench", "run", *words).stdout.splitlines()[1:]]
    assert offered("--set", "mds=f") == ["mds=full", "mds=full,nosmt"]
    assert offered("--vary", "mds=off,f") == ["mds=off,full", "mds=off,full+nosmt"]
