"""Killed, interrupted and resumed runs give the results of an undisturbed one."""

import os
import random
import signal
import subprocess
import time
from pathlib import Path

from support import document

AUDIT = ["audit", "expf", "--range", "0x1p-12:64", "--rounding", "nearest,zero", "--max-ulp", "0.501"]
STATE = Path("state")


def lines():
    return STATE.read_text().count("\n") if STATE.exists() else 0


def stopped_by(number, *options):
    """Sends the signal twice, as `timeout` does, soon after the checkpoint has grown. Gives the exit status."""
    wanted = max(lines(), 1) + 1
    command = [os.environ["FPMATH_COMMAND"], *AUDIT, "--threads", "1", "--resume", STATE, *options]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while lines() < wanted and child.poll() is None:
        time.sleep(0.001)
    time.sleep(random.uniform(0, 0.01))
    child.send_signal(number)
    time.sleep(0.001)
    child.send_signal(number)
    return child.wait()


def test_a_checkpoint_survives_signals_and_refuses_changes(fpmath):
    whole = fpmath.json(*AUDIT, status=1)["results"]
    random.seed(1)
    assert [stopped_by(signal.SIGKILL) for _ in range(10)] == [-signal.SIGKILL] * 10
    assert stopped_by(signal.SIGINT, "--json", "partial.json") == 130
    report = document("partial.json")
    row = report["results"][0]
    assert report["partial"] and row["partial"] and not row["exhaustive"] and row["inputs"] > 0

    # A line that was cut short is dropped.
    os.truncate(STATE, STATE.stat().st_size - 20)
    assert whole and fpmath.json(*AUDIT, "--resume", STATE, status=1)["results"] == whole

    before = STATE.read_bytes()
    refusal = fpmath(*AUDIT, "--denormals", "ftz-daz", "--resume", STATE, status=2)
    assert "fpmath: 'state' was made with another modes" in refusal.stderr
    assert STATE.read_bytes() == before

    damaged = before.splitlines(keepends=True)
    damaged[2] = damaged[2].replace(b"1048576", b"1048575", 1).replace(b"[[", b"[[1", 1)
    STATE.write_bytes(b"".join(damaged))
    assert "fpmath: state:3: the checkpoint is damaged" in fpmath(*AUDIT, "--resume", STATE, status=2).stderr


def test_deep_nesting_is_no_checkpoint(fpmath):
    Path("deep").write_text('{"kind":' + "[" * 300000 + "]" * 300000 + "}\n")
    assert "fpmath: 'deep' is not a checkpoint" in fpmath(*AUDIT, "--resume", "deep", status=2).stderr
