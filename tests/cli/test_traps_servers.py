"""A program that fails with status 0, or prints a misleading number, gives its cause and no figure."""

import subprocess

import pytest

from support.shipped import failure_of, lines, need_workload, read_family, run_once, write_copy
from support.users import mitibench_as

# The layout of netperf's tables, with made-up numbers. For UDP the second row is the receiver's.
NETPERF = r"""
while [ "$1" != -t ]; do shift; done
grep -q ' lo:' /proc/net/dev && test "$(readlink /proc/self/ns/net)" = "$(cat namespace)" || exit 1
echo "MIGRATED TEST from 0.0.0.0 (0.0.0.0) port 0 AF_INET to 127.0.0.1 () port 0 AF_INET"
case $2 in
UDP_STREAM) printf '212992   65507   1.00       9000      0    4716.50\n212992           1.00       4000           2096.25\n\n' ;;
*_RR) printf '16384  131072 1        1       1.00     31000.50   \n16384  131072\n' ;;
*) printf '131072  16384  16384    1.00     9100.75   \n' ;;
esac
"""


@pytest.fixture
def mitibench():
    with mitibench_as() as program:
        yield program


def mock(mitibench, family, content, **programs):
    """A copy of the family whose steps find these scripts first."""
    folder = mitibench.cwd / "bin"
    folder.mkdir()
    for name, script in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    for steps, key in ((content, "trial"), (content.get("server"), "start")):
        if steps:
            steps[key] = [f"PATH='{folder}':$PATH", *lines(steps[key])]
    write_copy(mitibench, family, {**content, "needs": [], "version": None})


@pytest.mark.parametrize("family", ["apache", "nginx"])
@pytest.mark.parametrize("before, cause", [("chmod 0 www/test.html", "403"), ("echo > www/test.html", "whole page")])
def test_ab_without_the_page(mitibench, family, before, cause):
    need_workload(mitibench, family)
    write_copy(mitibench, family, {**read_family(family), "before": before})
    assert cause in failure_of(mitibench, "copy", "--set", "requests=500")


@pytest.mark.parametrize(
    "name, setting, cause",
    [
        ("nginx", "requests=10", "clients must not exceed requests"),
        ("redis/set", "test=nosuch", "ran no test"),
        ("redis/get", "test=nosuch", "ran no test"),
        ("cryptsetup/sha512", "hash=nosuch", "lacks that hash"),
        ("stress-ng/switch", "duration=0.5", "whole number of seconds"),
        ("netperf/tcp-stream", "duration=0.5", "whole number of seconds"),
    ],
)
def test_a_bad_parameter(mitibench, name, setting, cause):
    need_workload(mitibench, name)
    assert cause in failure_of(mitibench, name, "--set", setting)


def test_redis_benchmark_too_short_to_time(mitibench):
    need_workload(mitibench, "redis/get")
    content = read_family("redis")
    # Whether the clock ticks during one request is chance, so it repeats until it does not.
    once = content["trial"][0]
    write_copy(mitibench, "redis", {**content, "trial": f"until {once} | grep '\"inf\"'; do :; done"})
    assert "too soon" in failure_of(mitibench, "copy/get", "--set", "requests=1", "--set", "clients=1", "--set", "pipeline=1")


@pytest.mark.parametrize("variant", ["get", "lpop"])
def test_redis_without_data(mitibench, variant):
    need_workload(mitibench, "redis/get")
    content = read_family("redis")
    content["variants"][variant]["server"] = {"warm": None}
    write_copy(mitibench, "redis", content)
    assert "misses" in failure_of(mitibench, f"copy/{variant}", "--set", "requests=50000")


def test_an_error_that_redis_cli_only_prints(mitibench):
    need_workload(mitibench, "redis/get")
    content = read_family("redis")
    content["server"]["start"] += " --rename-command INFO ''"
    write_copy(mitibench, "redis", content)
    assert "answered with an error" in failure_of(mitibench, "copy/get", "--set", "requests=50000")


@pytest.mark.parametrize("option", ["", " -J"])
def test_iperf3_without_its_server(mitibench, option):
    content = read_family("netperf")
    content["needs"] = [{"program": "not-installed"}]
    content["otherwise"]["server"]["start"] = "echo listening; exec sleep 600"
    content["otherwise"]["variants"]["tcp-stream"]["trial"][-1] += option
    write_copy(mitibench, "netperf", content)
    need_workload(mitibench, "copy/tcp-stream")
    assert "could not reach its server" in failure_of(mitibench, "copy/tcp-stream")


def test_the_stand_ins_are_labelled(mitibench):
    for family, name in (("ebizzy", "copy"), ("netperf", "copy/tcp-rr"), ("netperf", "copy/udp-rr")):
        write_copy(mitibench, family, {**read_family(family), "needs": [{"program": "not-installed"}]})
        [result] = mitibench.json("run", name, "--rounds", 1, "--set", "duration=0.02")["results"]
        assert "stand-in" in result["title"].lower() and result["entries"][0]["value"] > 0


def test_an_installed_netperf_is_read_at_the_receiver(mitibench):
    if subprocess.run("PATH=$PATH:/usr/sbin unshare -rn ip link set lo up", shell=True, capture_output=True, check=False).returncode:
        pytest.skip("there is no private network namespace here")
    mock(mitibench, "netperf", read_family("netperf"), netperf=NETPERF,
         netserver="readlink /proc/self/ns/net > namespace; echo Starting netserver; exec sleep 600")
    entries = run_once(mitibench, "copy/tcp-stream", "copy/udp-stream", "copy/tcp-rr")
    assert [entry["value"] for entry in entries] == [9100.75, 2096.25, 31000.5]


def test_an_installed_ebizzy(mitibench):
    mock(mitibench, "ebizzy", read_family("ebizzy"), ebizzy='test "$*" = "-t 3 -S 1" && printf "4100 records/s\nreal  1.00 s\n"')
    assert run_once(mitibench, "copy", "--set", "threads=3")[0]["value"] == 4100


@pytest.mark.parametrize(
    "answer, expected",
    [
        ("Startup finished in 3s (firmware) + 950ms (kernel) + 1min 2.250s (userspace) = 1min 6.200s ", [66200, 950, 62250]),
        ("Startup finished in 310ms (userspace)", [None, None, 310]),
    ],
)
def test_boot_time_reads_each_part_or_says_that_it_is_missing(mitibench, answer, expected):
    mock(mitibench, "boot-time", read_family("boot-time"), **{"systemd-analyze": f"echo '{answer}'"})
    entries = run_once(mitibench, "copy/total", "copy/kernel", "copy/userspace", status=int(None in expected))
    assert [entry["value"] for entry in entries] == expected
    assert all("did not time" in entry["error"] for entry in entries if entry["value"] is None)
