"""The release archive, its package and a fresh clone, each used by an ordinary user after its sources are gone."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator, Optional

import pytest

from support import paths
from support.users import mitibench_as

pytestmark = pytest.mark.install
CONFIGURE = ("-q", "--disable-dependency-tracking", "CFLAGS=-O0")
MAKE = ("make", "-s", f"-j{os.cpu_count()}")


def run(folder: Path, *words: object) -> str:
    env = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS", "PYTEST", "DEB"))}
    done = subprocess.run(list(map(str, words)), cwd=folder, env=env, capture_output=True, text=True, umask=0o022, check=False)
    assert done.returncode == 0, f"{words}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def files(folder: Path) -> set[str]:
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


@contextlib.contextmanager
def open_folder() -> Iterator[Path]:
    """Unlike pytest's folders, other users can enter it."""
    with tempfile.TemporaryDirectory(prefix="mitibench-install-", dir="/var/tmp") as name:
        os.chmod(name, 0o755)
        yield Path(name)


@dataclass
class Release:
    prefix: Path
    package: Optional[Path] = None
    left_by_uninstall: list[str] = field(default_factory=list)
    left_by_distclean: set[str] = field(default_factory=set)
    sources_changed: set[str] = field(default_factory=set)


@pytest.fixture(scope="module")
def release() -> Iterator[Release]:
    """One build of the archive serves every test of it. The unit tests must pass there."""
    with open_folder() as folder:
        run(folder, "tar", "-xf", os.environ["MITIBENCH_ARCHIVE"])
        (sources,) = folder.iterdir()
        shipped = files(sources)
        build, stage, made = folder / "build", folder / "staged here", Release(folder / "prefix")
        build.mkdir()
        run(build, sources / "configure", *CONFIGURE, f"--prefix={made.prefix}")
        run(build, *MAKE, "check", "TEST_FOLDER=tests/unit", "PYTEST_FLAGS=-k 'not test_layouts and not test_hardening'")
        run(build, *MAKE, "install")
        run(build, *MAKE, "install", f"DESTDIR={stage}")
        assert len(files(stage)) == len(files(made.prefix))
        run(build, "make", "-s", "uninstall", f"DESTDIR={stage}")
        made.left_by_uninstall = [str(path) for path in stage.rglob("*") if path.is_file() or path.name == "mitibench"]
        if shutil.which("dpkg-shlibdeps"):
            run(build, *MAKE, "deb")
            made.package = Path(shutil.move(next(build.glob("*.deb")), folder))
        run(build, *MAKE, "distclean")
        made.left_by_distclean, made.sources_changed = files(build), files(sources) ^ shipped
        shutil.rmtree(sources)
        shutil.rmtree(build)
        yield made


@pytest.fixture
def package(release: Release) -> Path:
    if not release.package:
        pytest.skip("dpkg-dev is not installed")
    return release.package


def assert_works(prefix: Path) -> None:
    with mitibench_as("ordinary") as mitibench:
        expected = mitibench.json("list")
        mitibench.path = prefix / "bin" / "mitibench"
        assert [item["name"] for item in mitibench.json("list")] == [item["name"] for item in expected]

        # Built-in loops, a workload file that runs a helper program, and a command.
        for words in (["syscall", "alu"], ["ebizzy"], ["--", "true"]):
            report = mitibench.json("run", "--vary", "none", "--rounds", 1, *words)
            values = [entry["value"] for result in report["results"] for entry in result["entries"]]
            assert len(values) >= 2 and all(value > 0 for value in values)
        assert all(path.stat().st_uid != 0 for path in mitibench.history.rglob("*"))

        for theme in (paths.SOURCE / "themes").glob("*.json"):
            assert "alu" in mitibench("show", 1, "--categories", "--theme", theme.stem).stdout.lower()
        style = next((paths.SOURCE / "src").rglob("page.css")).read_text().strip()
        assert style in mitibench("export", 1, "--format", "html").stdout
        assert mitibench("completions", "bash").stdout == (prefix / "share/bash-completion/completions/mitibench").read_text()

    assert files(prefix / "share/mitibench") == files(paths.BUILD / "mitibench-data")
    programs = {path.name for path in paths.BUILD.glob("mitibench-*") if path.is_file() and os.access(path, os.X_OK)}
    assert files(prefix / "libexec/mitibench") == programs - {"mitibench-fuzz"}
    assert files(prefix / "share/doc/mitibench/docs") == files(paths.SOURCE / "docs") - {"mitibench.1"}
    for pattern in ("man/man1/mitibench.1*", "zsh/*/_mitibench", "fish/vendor_completions.d/mitibench.fish"):
        assert list((prefix / "share").glob(pattern)), pattern


def test_installed_from_the_archive(release: Release) -> None:
    assert_works(release.prefix)


def test_nothing_is_left_behind(release: Release) -> None:
    assert (release.left_by_uninstall, release.left_by_distclean, release.sources_changed) == ([], set(), set())


def test_installed_from_the_package(release: Release, package: Path) -> None:
    """With the build's own prefix out of the way, which the program would fall back on."""
    hidden = release.prefix.rename(release.prefix.with_name("hidden"))
    try:
        with open_folder() as folder:
            run(folder, "dpkg-deb", "-x", package, folder)
            assert_works(folder / "usr")
    finally:
        hidden.rename(release.prefix)


def test_the_package_depends_on_its_libraries(package: Path) -> None:
    depends = run(package.parent, "dpkg-deb", "--field", package, "Depends")
    assert [name for name in "c6 csv elf expat gsl jansson ncursesw pcre2".split() if f"lib{name}" not in depends] == []


def test_lintian_finds_no_error(package: Path) -> None:
    if not shutil.which("lintian"):
        pytest.skip("lintian is not installed")
    # The maintainer's address is a placeholder unless DEBEMAIL gives one.
    run(package.parent, "lintian", "--fail-on", "error", "--suppress-tags", "bogus-mail-host,bogus-mail-host-in-debian-changelog", package)


def test_installed_from_a_fresh_clone() -> None:
    """Of the last commit: it fails when a file was never added."""
    if not (paths.SOURCE / ".git").exists():
        pytest.skip("the sources are not a git checkout")
    with open_folder() as folder:
        clone = folder / "clone"
        run(folder, "git", "clone", "-q", paths.SOURCE, clone)
        run(clone, "env", f"CONFIGURE_FLAGS={' '.join(CONFIGURE)} --prefix={folder}/prefix", "./bootstrap", "build")
        run(clone, *MAKE, "-C", "build", "install")
        assert run(clone, "git", "status", "--porcelain") == ""
        shutil.rmtree(clone)
        assert_works(folder / "prefix")
