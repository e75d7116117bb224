"""Real kernels under QEMU. Whatever panics, hangs or switches SMT does so only inside a guest."""

import hashlib
import json
import os
import pwd
import re
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Iterator

import pytest

from cli.test_kernel_files import package
from support import paths
from support.program import Mitibench
from support.runs import is_alive, journal, printing

pytestmark = pytest.mark.boot

CACHE = paths.BUILD / "guest-cache"
KIT = CACHE / "mitibench" / "guest"
PATIENCE = 900
ONCE = ("--via", "guest", "--boots", 1, "--rounds", 2)
ONLY_IN_A_GUEST = "test -d /.guest || exit 9\n"
MARK = "[emulated]"


def set_up(folder: Path, *options: str) -> None:
    Mitibench(folder)("setup", "guest", "--yes", *options, env={"XDG_CACHE_HOME": str(CACHE), **proxies()}, timeout=3600)


def proxies() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.lower().endswith("_proxy")}


def lend_kit(cache: Path) -> None:
    """Without the probe's answer, so that the guests are emulated on every machine."""
    shutil.copytree(KIT, cache / "mitibench" / "guest", ignore=shutil.ignore_patterns("kvm", "*.part"), dirs_exist_ok=True)


@pytest.fixture(scope="session")
def kit(tmp_path_factory: pytest.TempPathFactory) -> None:
    if os.uname().machine != "x86_64":
        pytest.skip("guests need an x86-64 machine")
    set_up(tmp_path_factory.mktemp("setup"))


@pytest.fixture
def guest(kit: None, mitibench: Mitibench) -> Mitibench:
    lend_kit(Path(mitibench.env["XDG_CACHE_HOME"]))
    return mitibench


def run(guest: Mitibench, *args: object, **options: Any) -> dict[str, Any]:
    return guest.json("run", *args, timeout=PATIENCE, **options)


def read_back(report: dict[str, Any], toggle: str) -> list[str]:
    return [configuration["toggles"][toggle]["read_back"] for configuration in report["configurations"]]


def values(report: dict[str, Any]) -> list[float]:
    return [entry["value"] for entry in report["results"][0]["entries"]]


def cost(report: dict[str, Any]) -> float:
    return report["results"][0]["comparisons"][0]["cost_pct"]


def moved(report: dict[str, Any]) -> str:
    return " ".join(warning for warning in report["warnings"] if "reports these changes" in warning)


def eventually(condition: Callable[[], Any], seconds: float = PATIENCE) -> Any:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the awaited state never came"
        time.sleep(0.1)
    return value


def children(pid: int) -> list[int]:
    listed = subprocess.run(["ps", "-o", "pid=", "--ppid", str(pid)], capture_output=True, text=True, check=False)
    return [int(word) for word in listed.stdout.split()]


def test_pti_costs_system_calls_and_every_figure_is_marked(guest: Mitibench) -> None:
    report = run(guest, "syscall", "alu", "--vary", "pti", "--via", "guest")
    assert read_back(report, "pti") == ["off", "on"]
    assert cost(report) > 100
    assert len({part["boot_id"] for part in report["session"]["parts"]}) == 8
    assert all(result["title"].startswith(MARK) for result in report["results"])
    assert "emulated" in guest("history").stdout
    shown = guest("show", 1).stdout
    assert f"{MARK} syscall" in shown and f"{MARK} alu" in shown
    for name in ("html", "markdown", "csv", "json", "pts-text", "pts-xml"):
        text = guest("export", 1, "--format", name).stdout
        assert all(result["title"] in text for result in report["results"]), name
    assert report["session"]["seconds"] < 300


def test_one_boot_a_side(guest: Mitibench) -> None:
    report = run(guest, "syscall", "--vary", "pti", "--via", "guest", "--boots", 1)
    assert read_back(report, "pti") == ["off", "on"]
    assert cost(report) > 100
    assert report["results"][0]["title"].startswith(MARK)
    log = guest("log", 1, 1).stdout
    assert re.search(r"tsc: Detected \d+\.000 MHz", log), "the kernel measured its counter, which fails on a busy host"


@pytest.mark.parametrize(
    "toggles, changed, unchanged",
    [
        ("retpoline", ["spectre_v2"], ["meltdown"]),
        ("pti+retpoline", ["meltdown", "spectre_v2"], ["mds"]),
        ("mitigations", ["meltdown", "spectre_v1", "spectre_v2", "mds"], []),
    ],
)
def test_boot_toggles_read_back(guest: Mitibench, toggles: str, changed: list[str], unchanged: list[str]) -> None:
    report = run(guest, "syscall", "--vary", toggles, *ONCE)
    for toggle in toggles.split("+"):
        assert read_back(report, toggle) == ["off", "on"]
    assert [name for name in changed + unchanged if name in moved(report)] == changed


def test_pti_in_the_32_bit_guest(guest: Mitibench, tmp_path_factory: pytest.TempPathFactory) -> None:
    if not Path("/etc/debian_version").is_file() or not Path("/etc/debian_version").read_text().startswith("12"):
        pytest.skip("only Debian 12 has the 32-bit kernel")
    set_up(tmp_path_factory.mktemp("setup"), "--arch", "i686")
    lend_kit(Path(guest.env["XDG_CACHE_HOME"]))
    report = run(guest, "syscall", "--vary", "pti", "--vary", "user-retpoline", "--arch", "i686", *ONCE)
    assert sorted(read_back(report, "pti")) == ["off", "off", "on", "on"]
    assert all("i686" in json.dumps(configuration["machine"]) for configuration in report["configurations"])
    by_pti = {state: value for state, value in zip(read_back(report, "pti"), values(report))}
    assert by_pti["on"] > 2 * by_pti["off"]


def test_a_server_workload(guest: Mitibench) -> None:
    if not (shutil.which("redis-server") and shutil.which("redis-benchmark")):
        pytest.skip("Redis is not installed")
    report = run(guest, "redis/get", "--set", "pti=on", "--set", "requests=20000", *ONCE)
    assert read_back(report, "pti") == ["on"]
    assert values(report)[0] > 100


def test_a_process_toggle_varies_inside_each_boot(guest: Mitibench) -> None:
    script = "grep -c 'Store_Bypass:.*mitigated' /proc/self/status | sed 's/^/=1/'"
    report = run(guest, "--vary", "pti", "--vary", "ssbd", *ONCE, *printing(script))
    assert len(report["session"]["parts"]) == 2
    assert sorted(zip(read_back(report, "pti"), read_back(report, "ssbd"), values(report))) == [
        ("off", "off", 10), ("off", "on", 11), ("on", "off", 10), ("on", "on", 11)
    ]


def test_two_kernels_with_awkward_paths(guest: Mitibench, tmp_path: Path) -> None:
    folder = tmp_path / "my kernels, 2"
    folder.mkdir()
    for name in ("old", "new"):
        shutil.copy(KIT / "x86_64" / "vmlinuz", folder / name)
    report = run(guest, "alu", "--kernel", folder / "old", "--kernel", folder / "new", *ONCE)
    assert [configuration["label"] for configuration in report["configurations"]] == ["kernel=old", "kernel=new"]
    assert all(value > 0 for value in values(report))


def test_a_package_boots_with_its_modules(guest: Mitibench, tmp_path: Path) -> None:
    image = (KIT / "x86_64" / "vmlinuz").read_bytes()
    files = {f"lib/modules/own/kernel/{module.name}": module.read_bytes() for module in (KIT / "x86_64" / "modules").glob("*.ko")}
    deb = package(tmp_path / "linux.deb", {"boot/vmlinuz-own": image, **files})
    report = run(guest, "alu", "--kernel", f"own={deb}", *ONCE)
    assert [(kernel["name"], kernel["sha256"]) for kernel in report["kernels"]] == [("own", hashlib.sha256(image).hexdigest())]
    assert values(report)[0] > 0


def test_a_kernel_without_its_modules_is_refused(guest: Mitibench, tmp_path: Path) -> None:
    image = bytearray((KIT / "x86_64" / "vmlinuz").read_bytes())
    image[0x200 + int.from_bytes(image[0x20E:0x210], "little")] = ord("0")  # a release that nobody has
    (tmp_path / "bare").write_bytes(image)
    assert "put its modules in" in guest("run", "alu", "--kernel", "bare", *ONCE, status=2, timeout=PATIENCE).stderr


def test_refusals_before_any_boot(guest: Mitibench, tmp_path: Path) -> None:
    (tmp_path / "notes").write_text("no kernel")
    assert "no x86 Linux kernel" in guest("run", "alu", "--kernel", "notes", *ONCE, status=2).stderr
    assert "only --arch" in guest("setup", "guest", "redis", status=2).stderr
    empty = {"XDG_CACHE_HOME": str(tmp_path / "empty")}
    assert "mitibench setup guest" in guest("run", "alu", "--vary", "pti", *ONCE, env=empty, status=2).stderr


def test_arms_that_do_not_differ_are_refused(guest: Mitibench) -> None:
    done = guest("run", "alu", "--vary", "srbds", *ONCE, status=2, timeout=PATIENCE)
    assert "would not differ" in done.stderr


@pytest.mark.parametrize(
    "deed, cause, logged",
    [
        ("echo c >/proc/sysrq-trigger", "ended in the middle", "Kernel panic"),
        ("echo freezing >/dev/console; kill -STOP -1; sleep 999", "hung", "freezing"),
    ],
    ids=["panic", "hang"],
)
def test_a_broken_guest_is_a_failed_boot(guest: Mitibench, deed: str, cause: str, logged: str) -> None:
    report = run(guest, "--set", "pti=on", *ONCE, "--boot-timeout", "120s", *printing(ONLY_IN_A_GUEST + deed), status=1)
    (part,) = report["session"]["parts"]
    assert part["state"] == "failed" and cause in part["error"] and logged in part["output"]


def test_qemu_dies_with_the_runner_and_the_run_resumes(guest: Mitibench) -> None:
    def boots_begun() -> int:
        return journal(guest).read_text().count('"state":"running"') if journal(guest).exists() else 0

    front = guest.start("run", "alu", "--vary", "pti", *ONCE)
    eventually(lambda: boots_begun() == 2)
    (reaper,) = children(front.pid)
    (runner,) = children(reaper)
    (qemu,) = eventually(lambda: children(runner))
    eventually(lambda: Path(f"/proc/{qemu}/comm").read_text().startswith("qemu"))
    os.kill(runner, signal.SIGKILL)
    eventually(lambda: not is_alive(qemu), 10)
    front.communicate(timeout=60)
    first = guest.json("show", 1)["session"]["parts"][0]
    report = guest.json("resume", 1, timeout=PATIENCE)
    assert report["session"]["status"] == "complete" and report["session"]["parts"][0] == first
    assert [len(entry["samples"]) for entry in report["results"][0]["entries"]] == [2, 2]


@pytest.fixture
def ordinary(kit: None) -> Iterator[tuple[Mitibench, dict[str, Any]]]:
    """An installed mitibench in a home with an awkward name, and the options that start it without root."""
    with tempfile.TemporaryDirectory() as top:
        home = Path(top) / "a home, it's"
        program = Mitibench(home)
        subprocess.run(["make", "-s", "-C", paths.BUILD, "install", f"DESTDIR={top}/root"], check=True)
        (program.path,) = Path(top).glob("root/**/bin/mitibench")
        lend_kit(Path(program.env["XDG_CACHE_HOME"]))
        user = pwd.getpwnam("nobody")
        if os.geteuid() == 0:
            subprocess.run(["chown", "-R", f"{user.pw_uid}:{user.pw_gid}", top], check=True)
        yield program, {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []} if os.geteuid() == 0 else {}
        program.close()


def test_an_ordinary_users_command_cannot_touch_the_host(ordinary: tuple[Mitibench, dict[str, Any]]) -> None:
    program, as_user = ordinary
    work = program.cwd / "work, 1"
    work.mkdir()
    work.chmod(0o777)
    (work / "figure").write_text("=42\n")
    script = "set -e; echo more >>figure; touch new; test ! -w /usr; test $(ls /sys/class/net) = lo; head -n 1 figure"
    report = run(program, "--set", "pti=off", *ONCE, *printing(script), cwd=work, **as_user)
    assert values(report) == [42]
    assert [(path.name, path.read_text()) for path in work.iterdir()] == [("figure", "=42\n")]


def test_a_command_has_the_users_environment(guest: Mitibench, tmp_path_factory: pytest.TempPathFactory) -> None:
    modules = tmp_path_factory.mktemp("modules")
    (modules / "own.py").touch()
    variables = {"PHRASE": "open 'sesame'\n$x", "PYTHONPATH": str(modules), "HOME": "/home/user", "TMPDIR": str(tmp_path_factory.mktemp("own"))}
    script = 'set -e; test "$HOME" = /home/user; touch "$HOME/a" "$TMPDIR/b"; test -f "$PYTHONPATH/own.py"; echo "=${#PHRASE}"'
    report = run(guest, "--set", "pti=off", *ONCE, *printing(script), env=variables)
    assert values(report) == [len(variables["PHRASE"])]
    assert "sesame" not in (guest.history / "sessions" / "1.jsonl").read_text()


def test_a_users_workload_sees_its_inputs_and_the_cpus_that_smt_leaves(guest: Mitibench) -> None:
    folder = Path(guest.env["XDG_CONFIG_HOME"]) / "mitibench" / "workloads"
    folder.mkdir(parents=True)
    workload = {
        "title": "CPUs",
        "summary": "Counts CPUs",
        "prepare": "echo 10 >base",
        "trial": 'echo "=$(($(cat "$INPUTS/base") * CPUS + $(nproc)))"',
        "figures": [{"pattern": r"=(\d+)", "unit": "CPUs", "direction": "higher"}],
    }
    (folder / "cpus.json").write_text(json.dumps({"format": 1, **workload}))
    report = run(guest, "cpus", "--vary", "smt", *ONCE)
    assert dict(zip(read_back(report, "smt"), values(report))) == {"on": 22, "off": 11}


SMT_ENDINGS = """
active=/sys/devices/system/cpu/smt/active
await() {
    for _ in $(seq 600); do [ "$(cat $active)" != "$1" ] || return 0; sleep 0.1; done
    echo "SMT never became $1 around: $ending"; cat log; exit 1
}
count=0
for ending in 'INT $front' 'KILL $front' 'KILL $runner' 'KILL $front $runner'; do
    "$1" run --vary smt --yes -- sh -c "grep -q 1 $active || { echo \\$PPID >runner; exec sleep 999; }" >log 2>&1 &
    front=$!
    await 0
    until [ -s runner ]; do sleep 0.1; done
    runner=$(cat runner) && rm runner
    eval "kill -$ending"
    await 1
    wait $front
    flock /run/mitibench-smt true
    count=$((count + 1))
done
echo "=$count"
"""


def test_smt_comes_back_however_the_run_ends(guest: Mitibench) -> None:
    command = (*printing(ONLY_IN_A_GUEST + SMT_ENDINGS), "sh", guest.path)
    report = run(guest, "--set", "pti=off", "--via", "guest", "--boots", 1, "--rounds", 1, "--timeout", "10m", *command)
    assert values(report) == [4]


SMT_AND_CPUSETS = """
fail() { cat log; echo "$1"; exit 1; }
control=/sys/devices/system/cpu/smt/control
[ ! -e /run/passed ] || { echo =1; exit; }  # the warm-up has done it all
mkdir -p /run/sets && mount -t cgroup -o cpuset none /run/sets || exit

# A cpuset that appears once the run has begun.
"$1" run --vary smt --rounds 4 --yes -- sh -c '
    ! grep -q on $0 || [ -d /run/sets/other ] || { mkdir /run/sets/other; echo 0-1 >/run/sets/other/cpuset.cpus; }' $control >log 2>&1
[ "$(cat /run/sets/other/cpuset.cpus)" = 0-1 ] || fail "a new cpuset was narrowed"
grep -q 'cgroup v1' log || fail "the failed trial gives no cause"

"$1" run alu --vary smt --rounds 2 --yes >log 2>&1
[ $? = 2 ] && grep -q 'cgroup v1' log || fail "it was not refused"
[ "$(cat /run/sets/other/cpuset.cpus)" = 0-1 ] || fail "the cpuset was narrowed"

echo off >$control
"$1" run alu --vary smt >log 2>&1
[ $? = 2 ] && grep -q 'L1TF' log && grep -q off $control || fail "the question does not name the exposure"
"$1" run alu --vary smt --rounds 2 --yes >log 2>&1 || fail "it did not run from SMT off, which narrows nothing"
flock /run/mitibench-smt grep -q off $control || fail "SMT stayed on"
echo on >$control
touch /run/passed
echo =1
"""


def test_smt_spares_v1_cpusets_and_names_its_exposure(guest: Mitibench) -> None:
    command = (*printing(ONLY_IN_A_GUEST + SMT_AND_CPUSETS), "sh", guest.path)
    report = run(guest, "--set", "pti=off", "--via", "guest", "--boots", 1, "--rounds", 1, "--timeout", "10m", *command)
    assert values(report) == [1]


def test_every_step_of_a_saved_command_and_of_a_line_finds_its_files(guest: Mitibench, tmp_path: Path) -> None:
    for name in ("saved", "here", "tools", "servers", "data"):
        (tmp_path / name).mkdir()
    (tmp_path / "data" / "input").write_text("=5\n")
    for name, text in (("tools/prepare", "echo =$INHERITED >made"), ("servers/serve", "echo up; exec sleep 600")):
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    figure = ("--pattern", r"=(\d+)", "--lower-is-better")
    inherited = {"INHERITED": "7"}
    guest("run", "--rounds", 1, "-c", "cat made", "--prepare", tmp_path / "tools/prepare", *figure, "--save-as", "mine",
          cwd=tmp_path / "saved", env=inherited)
    (tmp_path / "saved" / "made").unlink()
    report = run(guest, "mine", *ONCE, "-c", "cat | cat", "--input", tmp_path / "data/input", *figure,
                 "--server", tmp_path / "servers/serve", "--ready", "output:up", cwd=tmp_path / "here", env=inherited)
    assert [result["entries"][0]["value"] for result in report["results"]] == [7, 5]
    assert not (tmp_path / "saved" / "made").exists()


def test_a_disk_workload_runs_on_a_labelled_disk(guest: Mitibench) -> None:
    if not shutil.which("fio"):
        pytest.skip("fio is not installed")
    report = run(guest, "fio/randread", "--via", "guest", "--boots", 1, "--rounds", 1)
    assert values(report)[0] > 0 and all("virtual disk" in result["stand_in"] for result in report["results"])
    assert len(report["results"]) == 2


def test_chosen_hardware_a_warning_and_a_skip(guest: Mitibench) -> None:
    checks = (
        "set -e; grep -q Haswell /proc/cpuinfo; grep -q ' /.guest/scratch ext4' /proc/mounts; touch {scratch}/file; "
        "echo '<4>WARNING: CPU: 0 PID: 1 at mm/test.c:1 planted+0x1/0x2' >/dev/kmsg; "
        "echo =$(($(nproc) * 10000 + $(awk '/MemTotal/ {print $2}' /proc/meminfo) / 102400))"
    )
    front = guest.start("run", "--via", "guest", "--boots", 1, "--rounds", 1, "--timeout", "1h", "--guest-cpu", "Haswell", "--guest-cpus", 3,
                        "--guest-memory", "600M", "--set", "pti=on", "alu", "--pattern", r"=(\d+)", "--lower-is-better",
                        "-c", ONLY_IN_A_GUEST + checks, "-c", "sleep 3000", "--label", "slow")
    eventually(lambda: journal(guest).exists() and journal(guest).read_text().count('"event":"finish"') == 2)
    guest("skip", 1, "slow")
    front.communicate(timeout=PATIENCE)
    report = guest.json("show", 1)
    assert report["results"][1]["entries"][0]["value"] == 30005 and len(report["session"]["left_out"]) == 1
    warnings = " ".join(report["warnings"])
    assert warnings.count("kernel warned") == 1 and "mm/test.c:1 planted" in warnings and "pcid" in warnings
    assert "Linux version" in guest("log", 1).stdout


@pytest.mark.parametrize("model, cause", [("Pentium9", "lists the models"), ("Nehalem,+zork", "zork"), ("host", "KVM")])
def test_a_cpu_that_qemu_cannot_make_is_refused(guest: Mitibench, model: str, cause: str) -> None:
    assert cause in guest("run", "alu", "--via", "guest", "--guest-cpu", model, "--dry-run", status=2).stderr


def test_more_boots_join_a_session_and_a_second_session_pools_with_it(guest):
    plan = ("syscall", "--vary", "pti", *ONCE)
    assert "mitibench resume 1 --more 1" in " ".join(run(guest, *plan)["warnings"])
    continued = guest.json("resume", 1, "--more", 1, timeout=PATIENCE)
    assert read_back(continued, "pti") == ["off", "on"]
    run(guest, *plan)
    for report, boots in (continued, 2), (guest.json("compare", 1, 2), 3):
        found, = report["results"][0]["comparisons"]
        assert (found["design"], found["units"]) == ("boots", boots)
