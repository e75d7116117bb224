"""The console's own cost."""

import json
import re
import statistics
import time
from pathlib import Path

from support.terminal import Pty


def switches(pid):
    return sum(map(int, re.findall(r"ctxt_switches:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())))


def test_first_frame(mitibench, record):
    times = []
    for _ in range(11):
        start = time.perf_counter()
        pty = Pty(mitibench)
        pty.expect(b"Quit")
        times.append(time.perf_counter() - start)
        pty.send(b"q")
        pty.wait()
    record("first frame, median of 11, with the launcher's fork", statistics.median(times) * 1e3, "ms", most=30)


def test_idle(mitibench, record):
    pty = Pty(mitibench)
    pty.expect(b"Quit")
    time.sleep(0.3)
    before = switches(pty.process.pid)
    time.sleep(5)
    record("wake-ups in 5 idle seconds", switches(pty.process.pid) - before, "", most=0)
    status = Path(f"/proc/{pty.process.pid}/status").read_text()
    record("peak memory of the idle console", int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1024, "MiB", most=8)


def test_the_console_leaves_the_figures_alone(mitibench, record):
    """Its default plan, with a fixed number of rounds, in turns with the same plan run without any terminal."""
    def figures():
        return [entry["value"] for result in mitibench.json("show", "last")["results"] for entry in result["entries"]]

    ratios = []
    for _ in range(15):
        pty = Pty(mitibench)
        pty.expect(b"Quit")
        pty.send(b"+r")
        pty.expect(b"complete in")
        pty.send(b"q")
        pty.wait()
        watched = figures()
        (mitibench.cwd / "plan.json").write_text(json.dumps(mitibench.json("show", "last")["session"]["plan"]))
        mitibench("run", "--plan", "plan.json")
        ratios.append(statistics.geometric_mean(a / b for a, b in zip(watched, figures())))
    record("an open console's effect on the figures, median of 15 pairs", 100 * (statistics.median(ratios) - 1), "%", least=-1, most=1)
