"""A folder of Phoronix Test Suite's, with tests installed in it."""

import shutil
import subprocess
from pathlib import Path
from xml.sax.saxutils import escape

from support.program import Mitibench


def element(tag: str, *children: str, **texts: object) -> str:
    leaves = "".join(f"<{name}>{escape(str(text))}</{name}>" for name, text in texts.items())
    return f"<{tag}>{leaves}{''.join(children)}</{tag}>"


def parser(template: str = "Score: #_RESULT_#", **texts: object) -> str:
    return element("ResultsParser", OutputTemplate=template, **texts)


def option(title: str, entries: dict[str, str], **texts: object) -> str:
    menu = element("Menu", *(element("Entry", Name=name, Value=value) for name, value in entries.items()))
    return element("Option", menu, **{"DisplayName": title, "Identifier": title.lower(), **texts})


TIMER = element("SystemMonitor", Sensor="sys.time")


class PtsHome:
    def __init__(self, mitibench: Mitibench) -> None:
        self.folder = Path(mitibench.env["PTS_USER_PATH_OVERRIDE"])

    def profile(self, identifier: str) -> Path:
        return self.folder / "test-profiles" / identifier

    def installed(self, identifier: str) -> Path:
        return self.folder / "installed-tests" / identifier

    def write_executable(self, identifier: str, name: str, script: str) -> None:
        self.installed(identifier).mkdir(parents=True, exist_ok=True)
        path = self.installed(identifier) / name
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def add(
        self,
        name: str,
        script: str = "echo Score: 5 >$LOG_FILE",
        results: str = parser(),
        settings: str = "",
        information: dict[str, str] = {},
        needs: dict[str, str] = {},
        repository: str = "pts",
        version: str = "1.0.0",
        **scripts: str,
    ) -> Path:
        """Installs a test of our own, and returns its installed folder. `scripts` are pre, interim and post."""
        identifier = f"{repository}/{name}-{version}"
        profile = self.profile(identifier)
        profile.mkdir(parents=True)
        described = {"Title": name.title(), "ResultScale": "Points", "Proportion": "HIB", **information}
        sections = element("TestInformation", **described), element("TestProfile", **needs), element("TestSettings", settings)
        (profile / "test-definition.xml").write_text(element("PhoronixTestSuite", *sections))
        if results:
            (profile / "results-definition.xml").write_text(element("PhoronixTestSuite", results))
        for stage, text in scripts.items():
            (profile / f"{stage}.sh").write_text(text + "\n")
        self.write_executable(identifier, name, script)
        return self.installed(identifier)

    def copy(self, shared: Path, identifier: str) -> None:
        shutil.copytree(shared / "pts-profiles" / identifier, self.profile(identifier))
        self.installed(identifier).mkdir(parents=True)

    def install(self, shared: Path, identifier: str) -> Path:
        """By the profile's own script, as Phoronix Test Suite would."""
        self.copy(shared, identifier)
        folder = self.installed(identifier)
        environment = {"HOME": f"{folder}/", "PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}
        subprocess.run(["sh", self.profile(identifier) / "install.sh"], cwd=folder, env=environment, check=True)
        return folder
