"""Modes and --boot-args, with a real kernel under QEMU."""

import pytest

from slow.test_guest import ONCE, PATIENCE, guest, kit, read_back, run  # noqa: F401 (the fixtures)

pytestmark = pytest.mark.boot


def test_modes_are_read_back_and_equal_ones_are_named(guest):
    report = run(guest, "alu", "--vary", "spectre_v2=retpoline,off,retpoline,lfence,auto", *ONCE)
    assert read_back(report, "spectre_v2") == ["off", "retpoline", "retpoline,lfence", "auto"]
    mechanisms = [one["toggles"]["spectre_v2"]["mechanism"] for one in report["configurations"]]
    assert "LFENCE" in mechanisms[2] and "chose 'Mitigation: Retpolines" in mechanisms[3]
    alike, = (warning for warning in report["warnings"] if "same state" in warning)
    assert "for spectre_v2=retpoline and spectre_v2=auto," in alike


def test_a_mode_that_the_cpu_lacks_is_refused_with_the_kernels_choice(guest):
    refusal = guest("run", "alu", "--set", "spectre_v2=eibrs", *ONCE, timeout=PATIENCE, status=2).stderr
    assert "booted for spectre_v2=eibrs, but reports 'Mitigation: Retpolines" in " ".join(refusal.split())


def test_boot_args_reach_the_kernel(guest):
    report = run(guest, "alu", "--boot-args", "maxcpus={n}", "--vary", "n=1,2", *ONCE)
    assert [one["machine"]["cpus"] for one in report["configurations"]] == [1, 2]
    assert any("boot line alone" in warning and "maxcpus=1 maxcpus=2" in warning for warning in report["warnings"])
