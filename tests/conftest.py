"""Collects the cmocka programs, offers the common fixtures, and ends the output with one total."""

import os
import signal
from pathlib import Path
from typing import Iterator, Optional

import pytest

from support import paths
from support.cmocka import CmockaFile
from support.program import Mitibench


def pytest_configure() -> None:
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)  # a shell's background job inherits it as ignored
    os.environ["MITIBENCH_SRCDIR"] = str(paths.SOURCE)
    os.environ["MITIBENCH_BUILD"] = str(paths.BUILD)
    if paths.SHARED.is_dir():
        os.environ["MITIBENCH_SHARED"] = str(paths.SHARED)
    else:
        os.environ.pop("MITIBENCH_SHARED", None)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Optional[CmockaFile]:
    if file_path.match("unit/test_*.c"):
        return CmockaFile.from_parent(parent, path=file_path)
    return None


def pytest_unconfigure(config: pytest.Config) -> None:
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or not reporter.stats or hasattr(config, "workerinput"):
        return

    def count(*outcomes: str) -> int:
        return sum(len(reporter.stats.get(outcome, ())) for outcome in outcomes)

    reporter.write_line(
        f"{count('passed', 'xpassed')} passed, {count('failed', 'error')} failed, "
        f"{count('skipped', 'xfailed')} skipped"
    )


@pytest.fixture
def mitibench(tmp_path: Path) -> Iterator[Mitibench]:
    """The built program, with an empty history and home of its own. It starts in tmp_path."""
    program = Mitibench(tmp_path)
    yield program
    program.close()


@pytest.fixture(scope="session")
def shared() -> Path:
    """Reference material that is not distributed with the sources."""
    if not paths.SHARED.is_dir():
        pytest.skip("the reference material is not in ../shared")
    return paths.SHARED
