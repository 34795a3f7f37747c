"""A GPU judges exact operations, and functions with a fixed argument, as the host does."""

from pathlib import Path

import pytest

KERNELS = """
__device__ float floor_but_one(float x) { return x == 1234.5f ? 1235.0f : floorf(x); }
__device__ long round_to_even(float x) { return x == -2.5f ? -2 : lroundf(x); }
__device__ float pow_but_one(float x, float y) { return x == 3.25f ? 1.0f : powf(x, y); }
"""
FIGURES = ("inputs", "misrounded", "histogram", "fingerprint")


@pytest.fixture(autouse=True)
def gpu(fpmath):
    if fpmath("list", "--lib", "cuda", status=None).returncode != 0:
        pytest.skip("no CUDA device")


@pytest.mark.parametrize(
    "options, status",
    [
        ("floorf --lib k.cu --symbol floor_but_one --range 1:1e6", 1),
        ("lroundf --lib k.cu --symbol round_to_even --range=-1e6:-1", 1),
        ("powf --lib k.cu --symbol pow_but_one --range 1e-3:1e3 --range 2.4", 1),
        ("powf --lib cuda --range 1e-20:1e-13 --range 2.4 --denormals ieee,ftz-daz", 0),
        ("frexpf --lib cuda --range 0:1e-32", 0),
        ("fmaxf16 --lib cuda --range 1:8 --range all", 0),
    ],
)
def test_the_device_counts_as_the_host_does(fpmath, options, status):
    Path("k.cu").write_text(KERNELS)
    limit = "--max-ulp=4" if options.startswith("powf") else "--correctly-rounded"
    audit = ["audit", *options.split(), limit]
    on_device = fpmath.json(*audit, "--resume", "jobs", status=status)["results"]
    assert "large tile" in Path("jobs").read_text()
    on_host = fpmath.json(*audit, "--judge-on-host", status=status)["results"]
    for row, expected in zip(on_device, on_host, strict=True):
        assert [row.get(name) for name in FIGURES] == [expected.get(name) for name in FIGURES]
        assert row["max_ulp"] == pytest.approx(expected["max_ulp"], abs=1e-6)
