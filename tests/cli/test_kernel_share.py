"""The share of kernel time that `explain` gives. The limits here allow for a busy machine; `make bench` has the tight ones."""

import platform

import pytest

from support.known_share import build_known_share, explained_share
from support.runs import install_filter
from support.users import mitibench_as
from support.workload_files import write_workload

PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241}


def test_an_ordinary_user_sees_null_calls_as_kernel_time():
    """One trial is too short to sample, so this also takes the repeats."""
    with mitibench_as("ordinary") as mitibench:
        assert explained_share(mitibench, "--", build_known_share(mitibench.history.parent), 1, 0.015) > 0.85


def test_a_server_counts_with_its_client(mitibench, tmp_path):
    program = build_known_share(tmp_path)
    write_workload(mitibench, before="rm -f ask done; mkfifo ask done", trial=f"echo >ask; read x <done; {program} 1 0.04; echo =7",
                   server={"start": f"read x <ask; {program} 0 0.04 threads; echo >done; exec sleep 99", "ready": "true"})
    assert explained_share(mitibench, "mine") == pytest.approx(0.55, abs=0.2)


def test_without_perf_events_there_is_a_remedy_and_no_share(mitibench):
    if platform.machine() not in PERF_EVENT_OPEN:
        pytest.skip("the number of perf_event_open on this architecture is not listed")
    activity = mitibench.json("explain", "syscall", "--rounds", 1,
                              preexec_fn=lambda: install_filter(PERF_EVENT_OPEN[platform.machine()]))["explanations"][0]["activity"]
    assert (activity["kernel_share"], activity["kernel_share_basis"]) == (None, "refused")
    assert activity["call_ns"] > 0 and activity["seccomp"]
    assert activity["kernel_share_reason"] in " ".join(mitibench("show", 1).stdout.split())
