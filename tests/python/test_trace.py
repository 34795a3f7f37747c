"""The JSON of `fpmath trace`."""

import array
from pathlib import Path

from support import assert_in_order, cc, document


def test_every_run_gets_the_piped_input_and_only_the_traced_one_prints(fpmath):
    cc("-O1", "-g", "-pthread", fpmath.inputs / "trace" / "results.c", "-o", "results")
    options = "--denormals ieee,ftz-daz --repeat 5 --compare field.bin:f32 --json out.json -o report.txt"
    assert fpmath("trace", *options.split(), "--", "./results", stdin="3\n").stdout.count("\n") == 1
    assert_in_order(
        Path("report.txt").read_text(),
        "the median of 5 turns",
        # The number that varies is the clock's reading.
        r"ftz-daz, standard output: 1 of 2 numbers changed, by at most 2\.2e-42, .*; left out 1 that varies.*\n"
        r".*ftz-daz, field\.bin: 1 of 3 numbers changed",
    )
    ieee, flushed = document("out.json")["runs"]
    assert (ieee["denormals"], flushed["denormals"]) == ("ieee", "ftz-daz")
    assert len(ieee["times"]) == 5 and min(ieee["times"]) > 0.15 and "slowdown" in flushed
    assert flushed["outputs"][1]["max_absolute"] == 3 * 2.0**-140
    assert array.array("f", Path("field.bin").read_bytes())[1] > 0
