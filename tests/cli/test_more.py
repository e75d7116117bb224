"""An unsettled result says what to do next, `resume --more` does it, and rare stalls are not hidden."""

import json
import re

import pytest

from support.journals import write_boots, write_fleet, write_session
from support.runs import events, journal, wait_for

USAGE, ABOVE, CANNOT_TELL = 2, 3, 4
# Arm a prints 1000 and a little noise. Arm b prints what the expression makes of that (v) in its i-th trial.
SCRIPT = """n=$1; i=0; [ -f $n.count ] && read i <$n.count; i=$((i + 1)); echo $i >$n.count
[ $i = 8 ] && [ -f hold ] && rm hold && sleep 60
v=$((1000 + i * (0x$n - 8) % 7)); [ $n = b ] && v=$(({})); echo =$v
"""
STALLS = "i % 10 ? v : v * 3 / 2"
NOISY_AT_FIRST = "i < 14 ? v + i % 2 * 200 - 90 : v + 100"
NEVER_SETTLES = "v + i % 2 * 200 - 100"


def plan(mitibench, expression):
    (mitibench.cwd / "job.sh").write_text(SCRIPT.format(expression))
    return ("--vary", "n=a,b", "--pattern", r"=(\S+)", "--lower-is-better", "--", "sh", "job.sh", "{n}")


def cost(report, result=0):
    return report["results"][result]["comparisons"][0]


def samples(report, result=0):
    return report["results"][result]["entries"][1]["samples"]


def advised_command(text):
    return re.search(r"`mitibench (resume [^`]*)`", " ".join(text.split()))[1].split()


def test_a_stall_shows_in_every_view(mitibench):
    found = cost(mitibench.json("run", *plan(mitibench, STALLS)))
    assert found["verdict"] != "no_difference" and 4 < found["mean_cost_pct"] < 6
    mean = f"mean {found['mean_cost_pct']:+.1f}%"
    for command in (("show", 1), ("show", 1, "--view", "costs"), ("history",), ("export", 1, "--format", "markdown"), ("export", 1, "--format", "html")):
        assert mean in " ".join(mitibench(*command, "--width", 120).stdout.split()).replace("\\", ""), command


def test_equal_arms_have_no_mean_and_wait_for_stalls(mitibench):
    early = mitibench.json("run", "--rounds", 20, *plan(mitibench, "v"))
    assert cost(early)["verdict"] == "inconclusive" and "stalls not ruled out" in cost(early)["text"]
    late = mitibench.json("resume", 1, "--more", "1m")
    assert cost(late)["verdict"] == "no_difference" and "mean_cost_pct" not in cost(late) and len(samples(late)) == 38


def test_a_gate_does_not_pass_a_stall(mitibench):
    mitibench("run", "--fail-above", 1, "--budget", "1m", *plan(mitibench, "i % 10 ? v : v * 2"), status=ABOVE)


def test_too_few_rounds_to_meet_a_stall_pass_only_a_limit_with_room_for_one(mitibench):
    write_session(mitibench.history, 1, "same", {"alu": (100, 100)})
    assert "rare stalls" in mitibench("show", 1, "--fail-above", 3, status=CANNOT_TELL).stderr
    mitibench("show", 1, "--fail-above", 10)


def test_the_advised_command_settles_it_and_the_history_follows(mitibench):
    text = mitibench("run", "--rounds", 12, *plan(mitibench, NOISY_AT_FIRST)).stdout
    before = mitibench.json("show", 1)
    assert f"under {cost(before)['high_pct']:.1f}%" in " ".join(text.split())
    assert "unclear" in mitibench("history", "--width", 120).stdout
    after = mitibench.json(*advised_command(text))
    assert cost(after)["verdict"] == "costs" and after["session"]["status"] == "complete"
    assert samples(after)[:12] == samples(before)
    assert not any("--more" in warning for warning in after["warnings"])
    assert "costs 10" in mitibench("history", "--width", 120).stdout
    written = journal(mitibench).read_text()
    assert "nothing left" in mitibench("resume", 1, "--more", "1m").stderr
    assert journal(mitibench).read_text() == written


def test_a_gate_goes_on_to_its_answer(mitibench):
    message = mitibench("run", "--rounds", 12, "--fail-above", 5, *plan(mitibench, NOISY_AT_FIRST), status=CANNOT_TELL).stderr
    mitibench(*advised_command(message), status=ABOVE)


def test_the_time_is_kept_to(mitibench):
    before = mitibench.json("run", "--rounds", 3, *plan(mitibench, NEVER_SETTLES))
    after = mitibench.json("resume", 1, "--more", "300ms")
    assert len(samples(after)) > 3 and after["session"]["status"] == "complete"
    ends = [event["seconds"] for event in events(mitibench, "round")]
    assert all(end < before["session"]["seconds"] + 0.31 for end in ends[4:-1])


def test_a_skipped_workload_is_finished_and_the_trend_follows(mitibench):
    mitibench("run", "alu", "syscall", "--vary", "none", "--margin", 90, "--rounds", 1)
    stream = [json.loads(line) for line in journal(mitibench).read_text().splitlines()]
    kept = [event for event in stream if event.get("workload") != 1]
    kept[-1:-1] = [{"event": "finish", "workload": 1, "state": "skipped"}]
    journal(mitibench).write_text("".join(json.dumps(event) + "\n" for event in kept))
    assert "resume 1 --more" in " ".join(mitibench("show", 1).stdout.split())
    report = mitibench.json("resume", 1, "--more", "200ms")
    assert samples(report, 1) and events(mitibench, "finish")[-1]["state"] == "done"
    assert [point["cost_pct"] for point in mitibench.json("trend", "syscall")["points"]] == [cost(report, 1)["cost_pct"]]


@pytest.mark.parametrize("again", [(), ("--more", "100ms")])
def test_it_goes_on_after_a_kill(mitibench, again):
    mitibench("run", "--rounds", 3, *plan(mitibench, NOISY_AT_FIRST))
    hold = mitibench.cwd / "hold"
    hold.touch()
    process = mitibench.start("resume", 1, "--more", "1m")
    wait_for(lambda: not hold.exists())
    process.kill()
    wait_for(lambda: mitibench.json("show", 1)["session"]["status"] == "interrupted")
    before = samples(mitibench.json("show", 1))
    report = mitibench.json("resume", 1, *again)
    assert report["session"]["status"] == "complete" and len(samples(report)) > len(before) > 3


def test_it_can_be_detached(mitibench):
    mitibench("run", "--rounds", 3, *plan(mitibench, NOISY_AT_FIRST))
    assert "is running" in mitibench("resume", 1, "--more", "1m", "--detach").stdout
    wait_for(lambda: len(events(mitibench, "end")) == 2)
    assert cost(mitibench.json("show", 1))["verdict"] == "costs"


def test_a_changed_program_is_refused_and_the_session_stays_complete(mitibench):
    mitibench("run", "--rounds", 3, *plan(mitibench, NEVER_SETTLES))
    written = journal(mitibench).read_text()
    plan(mitibench, "v")
    assert "job.sh" in mitibench("resume", 1, "--more", "1s", status=USAGE).stderr
    assert journal(mitibench).read_text() == written


@pytest.mark.parametrize("time, cause", [("3", "bare number"), ("0s", "from 1ms"), ("soon", "such as 30s"), ("", "such as 30s"), ("9999h", "720h")])
def test_a_bad_time_is_refused(mitibench, time, cause):
    write_session(mitibench.history, 1, "same", {"alu": (100, 100)})
    assert cause in mitibench("resume", 1, "--more", time, status=USAGE).stderr


def test_boots_take_no_time_and_hosts_say_why_not(mitibench):
    write_boots(mitibench.history, 1, (100, 104), (101, 103))
    write_fleet(mitibench.history, 2, {"web1": ("EPYC 7302", {"alu": (100, 100)})})
    assert "boots to add to each side" in mitibench("resume", 1, "--more", "1m", status=USAGE).stderr
    assert "other hosts" in mitibench("resume", 2, "--more", "1m", status=USAGE).stderr
