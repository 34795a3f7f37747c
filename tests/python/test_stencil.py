"""The JSON of `fpmath stencil`."""

import json
import platform
import re
from pathlib import Path

import pytest
from support import assert_in_order, document


def test_a_verified_run_in_two_modes(fpmath, monkeypatch):
    monkeypatch.setenv("OMP_WAIT_POLICY", "passive")
    problem = "--grid 48 --steps 20 --kernel Plain --denormals ieee,ftz-daz --verify --quiet --repeat 2"
    outputs = "--json out.json --picture wave.png --picture-at 5,0020"
    text = fpmath("stencil", *problem.split(), *outputs.split()).stdout
    assert "vzx" not in text
    assert_in_order(
        text, "plain kernel", "ieee same bits.*\n.*ftz-daz same bits", "ftz-daz unknown in fewer than 5 turns"
    )
    for picture in ("ieee-0005", "ieee-0020", "ftz-daz-0005", "ftz-daz-0020"):
        assert Path(f"wave-{picture}.png").exists()

    ieee, flushed = document("out.json")["results"]
    assert [sample["step"] for sample in ieee["samples"]] == [5, 16, 20]
    assert abs(sum(sample["seconds"] for sample in ieee["samples"]) - ieee["seconds"]) < 1e-12
    assert ieee["seconds"] == min(ieee["times"]) and len(ieee["times"]) == 2 and not flushed["beyond_noise"]
    assert ieee["subnormal_share"] > 0 == flushed["subnormal_share"]
    assert ieee["model_mismatches"] == 0 < flushed["difference"]["v"]["differing"]
    assert 0 < flushed["true_error"]["v"]["max_relative"] < 1e-5
    assert [len(trace) for trace in ieee["seismograms"]] == [20] * 7
    assert "ipc" in ieee["counters"] or ieee["counters"]["unavailable"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the events are those of x86")
@pytest.mark.parametrize(
    "processor, codes",
    [
        ("snb", "0x1..1eca"),
        ("skx", "0x1..1eca"),
        ("icx", "0x(..0)?2c1"),
        ("spr", "0x(..0)?2c1"),
        ("glm", "0x(..0)?4c3"),
        ("amd64_fam17h_zen2", ""),
    ],
)
def test_the_events_that_count_assists(fpmath, monkeypatch, processor, codes):
    """libpfm4 can pose as any processor that it knows. The codes are those of Intel's perfmon tables."""
    monkeypatch.setenv("LIBPFM_FORCE_PMU", processor)
    report = json.loads(fpmath("stencil", "--grid", 32, "--steps", 1, "--json", "-").stdout)
    assert re.fullmatch(codes, " ".join(event["config"] for event in report["assist_events"]))
