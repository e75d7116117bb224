"""Writes sessions with made-up figures into a history, for tests of what is shown."""

import json
from pathlib import Path
from typing import Any, Optional

MACHINE = {"cpu": "Xeon E5-2650 v4", "cpus": 24, "kernel": "6.12.9", "microcode": "0xb000040", "file_system": "ext4",
           "boot_line": "root=/dev/sda2 ro quiet", "boot_id": "boot-1", "pti": True, "ssbd": False}
# Relative noise, repeated from round to round.
WOBBLE = (0.0, 0.004, -0.003, 0.002, -0.005, 0.001, 0.006, -0.002, 0.003, -0.001, -0.004)


def write_session(history: Path, number: int, name: str, figures: dict[str, tuple[float, ...]], *, rounds: int = 12,
                  machine: Optional[dict[str, Any]] = None, finished: Optional[int] = None) -> Path:
    """Two figures a workload are ssbd off and on; one is the machine as it is. `finished` cuts the session short."""
    sides = len(next(iter(figures.values())))
    configurations = [{"label": name}] if sides == 1 else [
        {"label": f"ssbd={side}", "toggles": {"ssbd": {"requested": side, "read_back": side, "mechanism": "SSBD"}}}
        for side in ("off", "on")]
    events: list[dict[str, Any]] = [{
        "event": "begin", "format": 1, "name": name, "started": f"2026-03-{min(number, 28):02}T14:20:00Z",
        "plan": {"format": 1, "workloads": list(figures), "vary": ["ssbd"] * (sides - 1)},
        "comparisons": len(figures), "margin_pct": 1, "machine": {**MACHINE, **(machine or {})}, "configurations": configurations,
        "workloads": [{"name": workload, "results": [{"workload": workload, "title": f"The {workload} loop", "unit": "ns",
                                                      "direction": "lower", "clock": "cpu"}]} for workload in figures]}]
    for job, values in enumerate(figures.values()):
        events.append({"event": "start", "workload": job, "round_limit": 300, "iterations": 1000})
        for number_of_round in range(1, (rounds if job != finished else 9) + 1):
            for side, value in enumerate(values):
                noisy = value * (1 + WOBBLE[number_of_round * (side + number) % len(WOBBLE)])
                events.append({"event": "trial", "workload": job, "configuration": side, "round": number_of_round, "values": [noisy],
                               "elapsed": 0.011, "user": 0.009, "system": 0.002, "minor_faults": 70, "major_faults": 0,
                               "voluntary_switches": 1, "involuntary_switches": 0, "peak_memory_kib": 4096, "peak_memory_is_bound": False})
            events.append({"event": "round", "workload": job, "round": number_of_round, "seconds": job + 1})
        if job == finished:
            break
        events.append({"event": "finish", "workload": job, "state": "done"})
    else:
        events.append({"event": "end", "status": "complete"})
    path = history / "sessions" / f"{number}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(event) + "\n" for event in events), encoding="utf-8")
    return path


def write_parts(history: Path, number: int, plan: dict[str, Any], configurations: list[dict[str, Any]],
                parts: list[tuple[dict[str, Any], dict[str, Any], dict[str, tuple[float, ...]]]], mark: str = "", rounds: int = 12) -> Path:
    """Each part is its description, its machine, and its figures as write_session() takes them."""
    path = history / "sessions" / f"{number}.jsonl"
    lines = []
    for index, (part, machine, figures) in enumerate(parts):
        events = list(map(json.loads, write_session(history, number, "part", figures, rounds=rounds, machine=machine).read_text().splitlines()))
        events[0]["configurations"] = [configurations[own] for own in part["configurations"]]
        for workload in events[0]["workloads"]:
            workload["results"][0]["title"] = mark + workload["results"][0]["title"]
        if not lines:
            lines.append({**events[0], "name": "parts", "plan": {**events[0]["plan"], **plan}, "parts": [one for one, _, _ in parts],
                          "configurations": [{**one, "machine": {}} for one in configurations]})
        lines += [{"part": [index], **event} for event in events] + [{"event": "part", "number": index, "state": "done"}]
    lines += [{"event": "finish", "workload": job, "state": "done"} for job in range(len(parts[0][2]))] + [{"event": "end", "status": "complete"}]
    path.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))
    return path


def configuration(toggle: str, side: str, suffix: str = "") -> dict[str, Any]:
    return {"label": f"{toggle}={side}{suffix}", "toggles": {toggle: {"requested": side, "read_back": side}}}


def write_boots(history: Path, number: int, off: tuple[float, ...], on: tuple[float, ...], mark: str = "", *,
                machine: Optional[dict[str, Any]] = None, image: Optional[str] = "a") -> Path:
    """A boot with pti off and one with it on for each pair of figures. The kernel's hash repeats the digit `image`."""
    parts = [({"label": f"pti={'on' if side else 'off'}", "configurations": [side]},
              {"pti": bool(side), "boot_id": f"boot-{number}-{turn}-{side}",
               "vulnerabilities": {"meltdown": "Mitigation: PTI" if side else "Vulnerable"}, **(machine or {})},
              {"syscall": (value,)})
             for turn, pair in enumerate(zip(off, on)) for side, value in enumerate(pair)]
    kernel = {"kernel": {"sha256": image * 64}} if image else {}
    configurations = [{**configuration("pti", side), **kernel} for side in ("off", "on")]
    return write_parts(history, number, {"vary": ["pti"], "via": "guest"}, configurations, parts, mark)


def write_fleet(history: Path, number: int, hosts: dict[str, tuple[str, dict[str, tuple[float, ...]]]], rounds: int = 12) -> Path:
    """For each host, its CPU and its figures with ssbd off and on."""
    parts = [({"label": host, "host": host, "configurations": [2 * index, 2 * index + 1]}, {"cpu": cpu, "hostname": host, "boot_id": host}, figures)
             for index, (host, (cpu, figures)) in enumerate(hosts.items())]
    configurations = [configuration("ssbd", side, f": {host}") for host in hosts for side in ("off", "on")]
    return write_parts(history, number, {"hosts": ",".join(hosts)}, configurations, parts, rounds=rounds)


def write_history(history: Path) -> None:
    """Two plain sessions from boots with and without PTI, one of ssbd, and an interrupted one."""
    write_session(history, 1, "no-pti", {"syscall": (72,), "ctx-switch": (2000,), "alu": (1.25,)}, machine={"pti": False, "boot_id": "boot-0"})
    write_session(history, 2, "stock", {"syscall": (212,), "ctx-switch": (2420,), "alu": (1.25,)})
    write_session(history, 3, "ssbd", {"syscall": (212, 231), "store-load": (0.66, 2.4), "alu": (1.25, 1.25)})
    write_session(history, 4, "cut short", {"syscall": (212, 231), "store-load": (0.66, 2.4), "alu": (1.25, 1.25)}, finished=1)
