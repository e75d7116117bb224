"""A fleet's journal: 1,000 hosts x 20 workloads x 2 configurations x 12 rounds, with made-up figures."""

import json
import os
import random
import subprocess

import pytest

from support import paths
from support.mock_ssh import journal_events
from support.program import Mitibench
from support.runs import journal

HOSTS, WORKLOADS, ROUNDS = 1000, 20, 12


def line(event):
    return json.dumps(event, separators=(",", ":")) + "\n"


def host_stream(recorded, index, dice):
    """A recorded run's own lines, with other limits and figures of 17 digits, as jansson writes them."""
    begin = recorded[0]
    yield line({"part": [index], **begin, "machine": {**begin["machine"], "hostname": f"h{index}", "cpu": f"Model {index % 4}"}})
    for job in range(WORKLOADS):
        about = f'{{"part":[{index}],"event":"%s","workload":{job},%s}}\n'
        yield about % ("start", f'"round_limit":{dice.randrange(100, 300)},"iterations":100000,"version":null,"program":"0123456789abcdef"')
        for number in range(ROUNDS + 1):
            for side in 0, 1:
                noise = 1 + dice.random() / 100
                yield about % ("trial", f'"configuration":{side},"round":{number},"values":[{(100 + job * side) * noise:.17g}],'
                               f'"elapsed":{0.011 * noise:.17g},"user":{0.009 * noise:.17g},"system":{0.002 * noise:.17g},"minor_faults":70,'
                               '"major_faults":0,"voluntary_switches":1,"involuntary_switches":0,"peak_memory_kib":4096,"peak_memory_is_bound":true')
            if number:
                yield about % ("round", f'"round":{number},"seconds":{job + number / 41:.17g}')
        yield about % ("finish", f'"state":"done","seconds":{job + 1}')
    yield line({"part": [index], **recorded[-1]})
    yield line({"event": "part", "number": index, "state": "done"})


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    mitibench = Mitibench(tmp_path_factory.mktemp("fleet"))
    mitibench("run", "alu", "--vary", "none", "--rounds", 1)
    begin, *_, end = journal_events(journal(mitibench))
    loop, = begin["workloads"]
    begin["workloads"] = [{**loop, "name": f"loop-{job}", "results": [{**loop["results"][0], "workload": f"loop-{job}", "title": f"Loop {job}"}]}
                          for job in range(WORKLOADS)]
    begin["comparisons"] = WORKLOADS
    whole = {**begin, "kind": "hosts", "pairs": [{"baseline": 2 * index, "other": 2 * index + 1} for index in range(HOSTS)],
             "plan": {**begin["plan"], "hosts": f"h[0-{HOSTS - 1}]"},
             "configurations": [{**one, "label": f"{one['label']}: h{index}", "host": f"h{index}", "machine": {}} for index in range(HOSTS) for one in begin["configurations"]],
             "parts": [{"label": f"h{index}", "host": f"h{index}", "configurations": [2 * index, 2 * index + 1]} for index in range(HOSTS)]}
    dice = random.Random(1)
    with journal(mitibench).open("w") as stream:
        stream.write(line(whole))
        for first in range(0, HOSTS, 128):  # the hosts of a wave take turns
            for lines in zip(*(host_stream([begin, end], index, dice) for index in range(first, min(first + 128, HOSTS)))):
                stream.writelines(lines)
        stream.writelines(line({"event": "finish", "workload": job, "state": "done"}) for job in range(WORKLOADS))
        stream.write(line(end))
    yield mitibench
    journal(mitibench).unlink()


def cost_of(fleet, *words):
    """The least CPU seconds of three runs, the peak memory in MiB, and the output."""
    used, output = [], fleet.cwd / "output"
    for _ in range(3):
        with output.open("w") as stream:
            process = subprocess.Popen(words, env=fleet.env, cwd=fleet.cwd, stdout=stream)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        assert process.returncode == 0
        used.append(usage.ru_utime + usage.ru_stime)
    return min(used), usage.ru_maxrss / 1024, output.read_text()


def test_the_grid_opens(fleet, record):
    seconds, memory, shown = cost_of(fleet, fleet.path, "show", "1")
    assert " h999 " in shown and "loop-19" in shown
    record(f"show, {HOSTS} hosts x {WORKLOADS} workloads ({journal(fleet).stat().st_size / 1e6:.0f} MB): CPU time", seconds, "s", most=1)
    record("its peak memory", memory, "MiB")


def test_the_console(fleet, record):
    driver = paths.BUILD / "screen-driver"
    seconds, _, shown = cost_of(fleet, driver, "4", "dump")
    assert "Model 0" in shown
    record("the console's grid of the same: CPU time", seconds, "s", most=1)
    scrolled = cost_of(fleet, driver, "4", *["Down"] * 40)[0]
    record("a key in that grid", max(scrolled - seconds, 0) / 40 * 1e3, "ms", most=50)
    live, refreshed = (cost_of(fleet, driver, "live:1", *["refresh"] * count)[0] for count in (0, 20))
    record("a refresh of its Run screen, of which there are two a second", max(refreshed - live, 0) / 20 * 1e3, "ms", most=100)
