"""Runs the built mitibench as a user would."""

import json
import subprocess
from pathlib import Path
from typing import Any, Optional, Union

from support import paths, sandbox

Environment = dict[str, Optional[str]]


class Mitibench:
    """mitibench("run", "alu", status=0) returns the CompletedProcess, with its output as text."""

    def __init__(self, folder: Path) -> None:
        self.path = paths.BUILD / "mitibench"
        self.cwd = folder
        self._private = folder / ".private"
        self.env = sandbox.environment(self._private)
        self.history = Path(self.env["MITIBENCH_HOME"])
        self._started: list[subprocess.Popen] = []

    def start(self, *args: object, env: Optional[Environment] = None, **options: Any) -> subprocess.Popen:
        """Takes Popen's options. env adds variables, or removes those set to None."""
        variables = {name: str(value) for name, value in {**self.env, **(env or {})}.items() if value is not None}
        defaults = {
            "cwd": self.cwd,
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "encoding": "utf-8",
            "start_new_session": True,  # out of reach of the terminal that runs the tests
        }
        process = subprocess.Popen([self.path, *map(str, args)], env=variables, **{**defaults, **options})
        self._started.append(process)
        return process

    def __call__(
        self,
        *args: object,
        status: Union[int, tuple[int, ...]] = 0,
        input: Optional[str] = None,
        timeout: float = 120,
        **options: Any,
    ) -> subprocess.CompletedProcess:
        if input is not None:
            options["stdin"] = subprocess.PIPE
        process = self.start(*args, **options)
        stdout, stderr = process.communicate(input, timeout)
        self._assert_no_report(stderr or "")
        expected = status if isinstance(status, tuple) else (status,)
        assert process.returncode in expected, (
            f"{process.args} exited with {process.returncode}, not {status}\n{stdout}\n{stderr}"
        )
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def json(self, command: str, *args: object, **options: Any) -> Any:
        """Adds --json, ahead of any `-- COMMAND`, and parses all of standard output."""
        return json.loads(self(command, "--json", *args, **options).stdout)

    def close(self) -> None:
        """Ends whatever start() left running."""
        for process in self._started:
            with process:
                process.kill()
        self._assert_no_report()

    def _assert_no_report(self, output: str = "") -> None:
        reports = sandbox.sanitizer_reports(self._private, output)
        assert not reports, reports
