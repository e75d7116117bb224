"""The share of kernel time that `explain` gives, for programs whose share is known."""

import platform

import pytest

from support.known_share import SHARES, TOLERANCE, build_known_share
from support.runs import install_filter
from support.users import USERS, mitibench_as
from support.workload_files import write_workload

PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241}
OUT_OF_REACH = ("refused", "unsupported", "coarse-timer", "needs-calls")


@pytest.fixture(scope="module", params=USERS)
def user(request):
    with mitibench_as(request.param) as mitibench:
        yield mitibench


def explain(mitibench, *arguments, **options):
    return mitibench.json("explain", "--each", "seccomp", "--rounds", 1, *arguments, **options)["explanations"][0]["activity"]


def share(mitibench, *arguments):
    activity = explain(mitibench, *arguments)
    if activity["kernel_share_basis"] in OUT_OF_REACH:
        pytest.skip(activity["kernel_share_reason"])
    return activity["kernel_share"]


# A trial of 20 ms has too few samples by itself, so these also need the repeats.
@pytest.mark.parametrize("known", SHARES)
def test_the_time_inside_system_calls_is_the_kernels(user, known):
    program = user.history.parent / "known_share"
    if not program.exists():
        build_known_share(program.parent)
    assert share(user, "--", program, known, 0.02) == pytest.approx(known, abs=TOLERANCE)


@pytest.mark.parametrize("way", ["faults", "threads", "children"])
def test_faults_threads_and_children_count(mitibench, tmp_path, way):
    assert share(mitibench, "--", build_known_share(tmp_path), 0.65, 0.04, way) == pytest.approx(0.68, abs=0.1)


def test_a_server_counts_with_its_client(mitibench, tmp_path):
    program = build_known_share(tmp_path)
    write_workload(mitibench, before="rm -f ask done; mkfifo ask done", trial=f"echo >ask; read x <done; {program} 1 0.04; echo =7",
                   server={"start": f"read x <ask; {program} 0 0.04; echo >done; exec sleep 99", "ready": "true"})
    assert share(mitibench, "mine") == pytest.approx(0.5, abs=0.15)


def test_without_perf_events_there_is_a_remedy_and_no_share(mitibench):
    if platform.machine() not in PERF_EVENT_OPEN:
        pytest.skip("the number of perf_event_open on this architecture is not listed")
    activity = mitibench.json("explain", "syscall", "--rounds", 1,
                              preexec_fn=lambda: install_filter(PERF_EVENT_OPEN[platform.machine()]))["explanations"][0]["activity"]
    assert (activity["kernel_share"], activity["kernel_share_basis"]) == (None, "refused")
    assert activity["call_ns"] > 0 and activity["seccomp"]
    assert "kernel.perf_event_paranoid" in mitibench("show", 1).stdout
