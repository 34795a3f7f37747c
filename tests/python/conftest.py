"""What the tests of the command's JSON share. CTest runs each test_NAME.py as python/NAME."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")
from support import INPUTS, RELEASES  # noqa: E402

# CTest lists a test with this exit status as skipped.
SKIPPED = 77


class Command:
    """The built command, run in a test's own folder."""

    inputs = INPUTS

    def __call__(self, *arguments, status=0, stdin=None):
        """Requires the exit status, unless that is None, and gives the finished process."""
        words = [os.environ["FPMATH_COMMAND"], *map(str, arguments)]
        done = subprocess.run(words, input=stdin, text=True, capture_output=True)
        assert status in (None, done.returncode), done.stdout + done.stderr
        return done

    def json(self, *arguments, status=0, file="report.json"):
        """Adds `--json FILE`, and gives that document."""
        self(*arguments, "--json", file, status=status)
        return json.loads(Path(file).read_text())


@pytest.fixture
def fpmath(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Command()


@pytest.fixture
def stored(fpmath, release):
    """Copies the release's files, and gives a function that runs one of its commands."""
    shutil.copytree(fpmath.inputs / RELEASES[release], ".", dirs_exist_ok=True)
    path = os.pathsep.join([os.path.dirname(os.environ["FPMATH_COMMAND"]), os.environ["PATH"]])

    def run(name, *options, statuses=(0, 1)):
        words = ["bash", "-c", 'source runs.sh && "$@"', "bash", name, *options]
        done = subprocess.run(words, env={**os.environ, "PATH": path}, text=True, capture_output=True)
        assert done.returncode in statuses, done.stdout + done.stderr
        return done

    if release == "579190f":
        run("make_archive", statuses=[0])
    return run


def pytest_sessionfinish(session, exitstatus):
    """CTest hides the output of a pass, so a file that skipped any test does not count as one."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus == pytest.ExitCode.OK and reporter.stats.get("skipped"):
        session.exitstatus = SKIPPED
