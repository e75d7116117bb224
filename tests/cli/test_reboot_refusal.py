"""Only --dry-run is safe outside a guest: see tests/slow/test_reboot.py for the rest."""


def test_a_campaign_from_an_open_folder_is_refused(mitibench):
    mitibench.history.chmod(0o777)
    done = mitibench("run", "syscall", "--vary", "pti", "--via", "reboot", "--dry-run", status=2)
    causes = ("only root", "a container", "systemd does not run", "another user can change")
    assert any(cause in done.stderr for cause in causes), done.stderr
    assert not list(mitibench.history.iterdir())
