"""Release 0.1.0 ran a server's client under the toggle too. Its sessions say so, and go on so."""

import json
import re
import struct

import pytest

from support import paths
from support.runs import events, journal, need_toggles
from support.shipped import CATALOG, need_workload, read_family
from support.users import mitibench_as
from support.workload_files import own_folder

STORED = (paths.FIXTURES / "formats" / "1" / "released" / "servers.jsonl").read_text()
NAMES = ["nginx", "redis/get", "apache"]


@pytest.fixture
def mitibench():
    with mitibench_as() as program:
        yield program


def store(mitibench, text):
    journal(mitibench).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    journal(mitibench).write_text(text)


@pytest.fixture
def moved(mitibench):
    """The stored journal, as if this machine with its own Redis had written it."""
    need_toggles(mitibench, "seccomp")
    for name in NAMES:
        need_workload(mitibench, name)
    if mitibench.json("run", "redis/get", "--set", "requests=2000", "--rounds", 1)["results"][0]["stand_in"]:
        pytest.skip("this system refuses a private network, so Redis is now a stand-in")
    [here] = events(mitibench, "begin")
    first, rest = STORED.split("\n", 1)
    begin = {**json.loads(first), "machine": here["machine"]}
    stored_programs = " ".join(begin["workloads"][1]["program"].split()[1:])
    own_programs = " ".join(here["workloads"][0]["program"].split()[1:4])
    return f"{json.dumps(begin)}\n{rest}".replace(stored_programs, own_programs)


def test_it_shows_as_both(mitibench):
    store(mitibench, STORED)
    assert [result["toggle_on"] for result in mitibench.json("show", 1)["results"]] == ["both"] * 3
    assert "server and client" in " ".join(mitibench("show", 1).stdout.split())


@pytest.mark.long
def test_it_resumes_as_both_with_the_figures_that_it_began_with(mitibench, moved):
    store(mitibench, moved)
    report = mitibench.json("resume", 1)
    assert report["session"]["status"] == "complete"
    assert [(result["workload"], result["toggle_on"]) for result in report["results"]] == [(name, "both") for name in NAMES]
    assert all(len(entry["samples"]) == 3 for result in report["results"] for entry in result["entries"])


def test_a_changed_program_or_file_is_still_refused(mitibench, moved):
    server = json.loads(moved.partition("\n")[0])["workloads"][1]["program"].split()[1]
    store(mitibench, moved.replace(server, "0" * 16))
    assert "the program of redis/get has changed" in " ".join(mitibench("resume", 1, status=2).stderr.split())
    store(mitibench, moved)
    (own_folder(mitibench) / "redis.json").write_text(json.dumps({**read_family("redis"), "parameters": {"clients": 1, "pipeline": 1}}))
    assert "the program of redis/get has changed" in " ".join(mitibench("resume", 1, status=2).stderr.split())


def fingerprint(data):
    value = 0xcbf29ce484222325
    for (word,) in struct.iter_unpack("<Q", data + bytes(-len(data) % 8)):
        value = (value ^ word) * 0x9E3779B97F4A7C15 % 2**64
        value ^= value >> 32
    return f"{(value + len(data)) % 2**64:016x}"


def test_the_table_of_revisions_is_of_the_files_that_ship():
    rows = re.findall(r'\{"(\w+)", "\w{16}", "(\w{16})"\}', (paths.SOURCE / "src" / "registry" / "revisions.c").read_text())
    shipped = {family: fingerprint((CATALOG / f"{family}.json").read_bytes()) for family, _ in rows}
    assert rows and dict(rows) == shipped, "update src/registry/revisions.c, as its comment says"
