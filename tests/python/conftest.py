"""What the tests of the command's JSON share. CTest runs each test_NAME.py as python/NAME."""

import json
import os
import subprocess
from pathlib import Path

import pytest

INPUTS = Path(__file__).resolve().parent.parent / "cli" / "Inputs"


class Command:
    """The built command, run in a test's own folder."""

    inputs = INPUTS

    def __call__(self, *arguments, status=0):
        """Requires the exit status, and gives the finished process."""
        words = [os.environ["FPMATH_COMMAND"], *map(str, arguments)]
        done = subprocess.run(words, text=True, capture_output=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments, status=0, file="report.json"):
        """Adds `--json FILE`, and gives that document."""
        self(*arguments, "--json", file, status=status)
        return json.loads(Path(file).read_text())


@pytest.fixture
def fpmath(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Command()
