"""The share of kernel time that `explain` gives, against a program that times both of its halves."""

import subprocess

import pytest

from support.known_share import SHARES, TOLERANCE, build_known_share, explained_share
from support.users import USERS, mitibench_as

SECONDS = 0.15


def compare(record, mitibench, name, program, share, way):
    known = float(subprocess.check_output([program, str(share), str(SECONDS), way]))
    record(f"kernel share, {name}: known {100 * known:.1f}%, read", 100 * explained_share(mitibench, "--", program, share, SECONDS, way), "%",
           least=round(100 * (known - TOLERANCE), 1), most=round(100 * (known + TOLERANCE), 1))


@pytest.mark.parametrize("user", USERS)
def test_time_inside_system_calls(record, user):
    with mitibench_as(user) as mitibench:
        program = build_known_share(mitibench.history.parent)
        for share in SHARES:
            compare(record, mitibench, user, program, share, "calls")


def test_faults_threads_and_short_lived_processes(record, mitibench, tmp_path):
    program = build_known_share(tmp_path)
    for way in ("faults", "threads", "children"):
        compare(record, mitibench, way, program, 0.5, way)


def test_a_loop_in_user_mode(record, mitibench):
    record("kernel share of alu, the highest of 10", 100 * max(explained_share(mitibench, "alu") for _ in range(10)), "%", most=2)
