"""audit --plot: its columns against errors that are worked out here, and what its picture says."""

import bisect
import csv
import ctypes
import json
import math
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import INPUTS, cc, edited, keep_first_lines

ROOTS = ["sqrtf", "--symbol", "one_low", "--range", "2:2.5"]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("plot") / "plotted.so"
    cc("-O2", "-g", "-shared", "-fPIC", "-ffp-contract=off", INPUTS / "plotted.c", "-lm", "-o", path)
    return path


def columns_of(path="p.csv"):
    """With the numbers as floats."""
    numeric = {"from", "to", "y_from", "y_to", "min_ulp", "max_ulp", "inputs"}
    with open(path, newline="") as file:
        return [{k: float(v) if k in numeric else v for k, v in line.items()} for line in csv.DictReader(file)]


def words_of(path="p.svg"):
    return " ".join("".join(it.itertext()) for it in ElementTree.parse(path).iterfind(".//{*}text"))


@pytest.fixture
def plot(fpmath, library):
    """Gives the columns, and leaves p.svg."""

    def run(*arguments, lib=library, status=0):
        fpmath("audit", *arguments, "--lib", lib, "--plot", "p.csv", "--plot", "p.svg", status=status)
        return columns_of()

    return run


def assert_true_columns(columns, points):
    """`points` has each input's position and error. Every one lies in one column, which it may not exceed."""
    errors = [[] for _ in columns]
    starts = [column["from"] for column in columns]
    for position, error in points:
        index = bisect.bisect_right(starts, position) - 1
        assert starts[index] <= position <= columns[index]["to"]
        errors[index].append(error)
    for column, own in zip(columns, errors):
        assert column["inputs"] == len(own)
        assert (column["min_ulp"], column["max_ulp"]) == pytest.approx((min(own), max(own)), abs=1e-6, rel=1e-9)


def reciprocal_errors(library, symbol, start, count):
    """Of `count` inputs from ±1.5 outward, whose reciprocals share a binade."""
    kind, spacing = (ctypes.c_double, 2**-52) if symbol == "rough64" else (ctypes.c_float, 2**-23)
    subject = ctypes.CFUNCTYPE(kind, kind)((symbol, ctypes.CDLL(library)))
    inputs = [start + math.copysign(i * spacing, start) for i in range(count)]
    return [(x, float((Fraction(subject(x)) - 1 / Fraction(x)) / Fraction(spacing / 2))) for x in inputs]


def range_of(points):
    return f"--range={min(points)[0].hex()}:{max(points)[0].hex()}"


@pytest.mark.parametrize("start", [1.5, -1.5])
@pytest.mark.parametrize("options", [[], ["--oracle", "mpfr"], ["--max-ulp", "1e30"], ["--flags"]])
@pytest.mark.parametrize("function, symbol", [("reciprocalf", "rough"), ("reciprocal", "rough64")])
def test_each_column_has_its_least_and_greatest_error(plot, library, function, symbol, options, start):
    points = reciprocal_errors(library, symbol, start, 9000)
    columns = plot(function, "--symbol", symbol, range_of(points), *options)
    assert len(columns) > 300 and {column["coverage"] for column in columns} == {"all"}
    assert_true_columns(columns, points)


@pytest.mark.parametrize(
    "formula, position",
    [
        ("x - roundeven(4096*x)/4096", lambda x: x - round(4096 * x) / 4096),
        ("mod(floor(2^14*x), 7)", lambda x: math.floor(2**14 * x) % 7),
        ("fmod(x, 2^-12)", lambda x: math.fmod(x, 2**-12)),
        ("abs(x+1.5005)*x", lambda x: abs(x + 1.5005) * x),
        ("log(-x)", lambda x: math.log(-x)),
        ("sin(9000*x)", lambda x: math.sin(9000 * x)),
    ],
)
def test_another_axis(plot, library, formula, position):
    points = reciprocal_errors(library, "rough", -1.5, 9000)
    columns = plot("reciprocalf", "--symbol", "rough", range_of(points), "--plot-by", formula)
    assert_true_columns(columns, [(position(x), error) for x, error in points])


@pytest.mark.parametrize(
    "arguments",
    [
        ["expf", "--range=-103.3:-103.2", "--denormals", "ieee,ftz"],
        ["sinf", "--range=-3.15:-3.14"],
        ["expf", "--range", "88.7:88.8"],
        ["ilogbf", "--range", "1.999:2.001"],
        ["sqrtf16"],
    ],
)
def test_the_fast_path_draws_what_mpfr_does(fpmath, plot, arguments):
    cc("-shared", "-fPIC", "-fno-builtin", INPUTS / "halves.c", "-lm", "-o", "halves.so")
    lib = "./halves.so" if arguments == ["sqrtf16"] else "glibc"
    fast, plain = (plot(*arguments, "--rounding", "all", "--oracle", one, lib=lib) for one in ("certified", "mpfr"))
    assert len(fast) == len(plain) > 4
    for one, other in zip(fast, plain):
        assert one == pytest.approx(other, abs=1e-6, nan_ok=True)


def test_one_bad_input_shows(plot):
    columns = plot(*ROOTS, "--max-ulp", "1", status=1)
    (bad,) = (column for column in columns if column["min_ulp"] < -0.5)
    assert bad["from"] <= 2.25 <= bad["to"] and bad["min_ulp"] == -5
    assert sum(column["inputs"] for column in columns) == 2**21 + 1
    assert "worst 5 ULP at 2.25; all 2,097,153 inputs" in words_of()
    assert "The limit is 1 ULP" in words_of() and "Sampled" not in words_of()


def test_a_wrong_entry_shows_by_its_index(plot):
    columns = plot("exp2f", "--symbol", "by_table", "--range", "8:9", "--plot-by", "mod(roundeven(32*x), 32)")
    assert [column["from"] for column in columns] == list(range(32))
    assert [column["from"] for column in columns if column["max_ulp"] > 1.5] == [19]


@pytest.mark.parametrize("around", ["-0.51:-0.49", "0.49:0.51", "1.49:1.51", "2.49:2.51"])
def test_roundeven_in_an_expression_is_that_of_c(fpmath, around):
    fpmath("audit", "binary32:roundeven(x)", "--lib", "glibc", "--symbol", "roundevenf", f"--range={around}",
           "--correctly-rounded")


def test_two_arguments_give_a_map(plot):
    arguments = ["binary32:x*y", "--symbol", "corner", "--range", "1:1.0001", "--range", "2:2.0001"]
    cells = plot(*arguments)
    assert sum(cell["inputs"] for cell in cells) == 839 * 420
    for cell in cells:
        assert (cell["max_ulp"] > 7) == (cell["to"] > 1.00005 and cell["y_from"] < 2.00004)
    assert "by the first two arguments" in words_of()
    assert "y_from" not in plot(*arguments, "--plot-by", "y-2*x")[0]


def test_a_search_says_that_it_is_sampled(plot):
    columns = plot("exp", "--range", "1:4", "--count", "1", "--json", "r.json", lib="glibc")
    assert {column["coverage"] for column in columns} == {"sampled"} and "Sampled:" in words_of()
    (row,) = json.loads(Path("r.json").read_text())["results"]
    assert max(max(-column["min_ulp"], column["max_ulp"]) for column in columns) >= row["max_ulp"] - 1e-6


def test_a_crash_says_that_inputs_are_missing(plot):
    Path("k.c").write_text("float sqrtf(float x) { if (x > 2.4f) __builtin_trap(); return x; }")
    columns = plot("sqrtf", "--range", "2:2.5", "--threads", "1", lib="k.c", status=3)
    assert {column["coverage"] for column in columns} == {"unfinished"} and "Unfinished:" in words_of()


def test_threads_and_checkpoints_change_nothing(fpmath, plot, library):
    whole = plot(*ROOTS, "--threads", "1")
    fpmath("audit", *ROOTS, "--lib", library, "--resume", "unplotted.jsonl")
    assert plot(*ROOTS, "--resume", "unplotted.jsonl") == whole
    assert plot(*ROOTS, "--threads", "3", "--resume", "c.jsonl") == whole
    keep_first_lines("c.jsonl", 2)
    assert plot(*ROOTS, "--resume", "c.jsonl") == whole
    assert plot(*ROOTS, "--resume", "c.jsonl", "--plot-by", "x<2.25")[1]["min_ulp"] >= -0.5


def test_a_plot_changes_no_figure(fpmath, library):
    audit = ["audit", *ROOTS, "--lib", library, "--rounding", "all"]
    plotted = fpmath.json(*audit, "--plot", "p.svg")["results"]
    assert all(row.pop("plot")["columns"] for row in plotted)
    assert plotted == fpmath.json(*audit)["results"]


def test_names_stay_text(plot, library):
    Path("<b>&,.so").write_bytes(library.read_bytes())
    columns = plot(*ROOTS, "--plot-by", "x<2.1 && x>2", lib="./<b>&,.so")
    assert columns[0]["library"] == "./<b>&,.so"
    assert "./<b>&,.so" in words_of() and "x<2.1 && x>2" in words_of()


@pytest.mark.parametrize(
    "options, message",
    [
        (["--plot", "p.png"], "does not end in .svg or .csv"),
        (["--plot", "absent/p.svg"], "absent/p.svg"),
        (["--plot-by", "x"], "requires --plot"),
        (["--plot", "p.svg", "--plot-by", "x+"], "column 3"),
        (["--plot", "p.svg", "--plot-by", "y"], "expf has no argument y"),
    ],
)
def test_mistakes_are_refused_before_the_work(fpmath, options, message):
    done = fpmath("audit", "expf", *options, status=2)
    assert message in done.stderr and not done.stdout and not list(Path().iterdir())


def test_a_stored_plot_is_checked(fpmath, plot):
    plot(*ROOTS, "--json", "r.json")
    short = edited("r.json", lambda _, rows: rows[0]["plot"]["columns"][0].update(to=[]))
    assert "a position for each axis" in fpmath("report", short, "-o", "r.md", status=2).stderr


@pytest.mark.parametrize("function, call", [("sqrtf", "sqrtf(x)"), ("hypotf", "(float)sqrt((double)x * x + 1)")])
def test_a_small_error_on_the_wrong_side_shows(plot, function, call):
    Path("up.c").write_text(
        f"#include <math.h>\nfloat f(float x{', float y' * (function == 'hypotf')}) "
        f"{{ return x == 0x1.000102p0f ? nextafterf({call}, 0) : {call}; }}"
    )
    ranges = ["--range", "1:1.0001", *["--range", "1"] * (function == "hypotf")]
    plot(function, "--symbol", "f", *ranges, "--rounding", "up", "--correctly-rounded", lib="up.c", status=1)
    assert "1 result over the limit" in words_of()
    assert 'class="area over"' in Path("p.svg").read_text() and "dasharray" not in Path("p.svg").read_text()
