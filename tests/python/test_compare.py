"""`fpmath compare` names a single planted input in a sweep, and writes it into each of its reports."""

import csv
import re
import shutil
from xml.etree import ElementTree

import pytest
from conftest import Command
from support import INPUTS, assert_in_order, document, edited

# Each report's subject has one more error, of STEPS steps at the input AT.
PLANTED = {
    "old": None,
    "again": None,
    "five": "-DAT=0x1.fe1234p+0 -DSTEPS=5",
    "six": "-DAT=0x1.fe1234p+0 -DSTEPS=6",
    "moved": "-DAT=0x1.00abcep+1 -DSTEPS=5",
    "large": "-DAT=0x1.00abcep+1 -DSTEPS=-100",
}
IN_FIRST_BINADE = re.escape("sqrtf(0x1.fe1234p+0)")
IN_SECOND_BINADE = re.escape("sqrtf(0x1.00abcep+1)")


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    subject = ["--lib", INPUTS / "planted.c", "--symbol", "planted"]
    for name, flags in PLANTED.items():
        options = ["--range", "1.99:2.01", "--threads", 1, *([f"--cflags={flags}"] if flags else [])]
        Command()("audit", "sqrtf", *subject, *options, "--json", folder / f"{name}.json")
    return folder


@pytest.fixture
def compare(fpmath, reports):
    """Copies the reports, and gives a function that compares two and gives the text."""
    shutil.copytree(reports, ".", dirs_exist_ok=True)
    return lambda *arguments, status=0: fpmath("compare", *arguments, status=status).stdout


def with_row(source, target="x.json", **fields):
    """Writes the report with other fields in its first row, and gives the new file's name."""
    return edited(source, lambda _, rows: rows[0].update(fields), target)


def with_copies_of_row(source, changes, target="x.json"):
    """Writes the report with a copy of its first row for each change, and gives the new file's name."""
    return edited(source, lambda report, rows: report.update(results=[rows[0] | one for one in changes]), target)


def test_identical_runs_pass(compare):
    assert "pass: 1 same" in compare("old.json", "again.json")


def test_one_planted_input_is_named_though_it_moves_no_maximum(compare):
    text = compare("old.json", "five.json", "--junit", "out.xml", "--json", "out.json", status=1)
    assert_in_order(
        text,
        "worse: sqrtf",
        rf"misrounded 1 -> 2, traced to {IN_FIRST_BINADE}.*\n.*again: fpmath explain sqrtf .* -- 0x1\.fe1234p\+0",
        "FAIL: 1 worse",
    )
    assert "max error" not in text
    suite = ElementTree.parse("out.xml").find("testsuite")
    assert suite.get("failures") == "1" and "0x1.fe1234p+0" in suite.find("testcase/failure").get("message")
    report = document("out.json")
    assert not report["passed"] and report["results"][0]["differences"][-1]["input"] == ["0x1.fe1234p+0"]
    assert_in_order(compare("five.json", "old.json"), "better: sqrtf", f"traced to {IN_FIRST_BINADE}")


def test_an_input_that_was_wrong_already_is_named_though_it_moves_no_count(compare):
    text = compare("five.json", "six.json", status=1)
    assert_in_order(text, f"suspect: sqrtf.*\n.*results changed.* traced to {IN_FIRST_BINADE}")
    compare("five.json", "six.json", "--overall")


def test_a_gain_in_one_binade_does_not_excuse_a_loss_in_another(compare):
    text = compare("five.json", "moved.json", status=1)
    assert_in_order(text, f"worse: sqrtf.*\n.*traced to {IN_SECOND_BINADE}", f"better: .* traced to {IN_FIRST_BINADE}")
    compare("five.json", "moved.json", "--overall")


def test_a_new_maximum(compare):
    assert_in_order(compare("old.json", "large.json", status=1), f"max error .* ULP, at {IN_SECOND_BINADE}")


def test_other_bounds(compare):
    text = compare("old.json", with_row("old.json", bounds="[1, 2]"), status=1)
    assert_in_order(text, "not alike", "FAIL: 1 missing, 1 added")


def test_a_partial_run(compare):
    partial = with_row("old.json", partial=True, inputs=9, misrounded=0, max_ulp=0.4)
    assert "FAIL: 1 missing" in compare("old.json", partial, status=1)
    assert "FAIL: 1 suspect" in compare(partial, "old.json", status=1)


def test_a_lost_result(compare):
    assert "FAIL: 1 missing" in compare("old.json", with_copies_of_row("old.json", []), status=1)


def test_a_crash(compare):
    def crash(report, rows):
        report["failures"] = [dict(rows[0], input=["0x1p+1"], cause="aborted")]

    assert "aborted, at sqrtf(0x1p+1)" in compare("old.json", edited("old.json", crash), status=1)


def test_a_library_that_has_begun_to_change_the_environment_is_not_the_same(compare):
    flushing = with_row("old.json", load_effect="sets denormals to ftz-daz")
    assert "loading the library now sets denormals to ftz-daz" in compare("old.json", flushing, status=1)

    def warn(report, _):
        report["environment"]["costs"][0]["warning"] = "sqrtf(0x1p+1) sets rounding to up"

    warned = edited("old.json", warn, "warned.json")
    assert "FAIL: 1 suspect" in compare("old.json", warned, status=1)
    for changed in (flushing, warned):
        compare(changed, changed, "--strict")
        compare(changed, "old.json", "--strict")


def test_an_old_warning_does_not_hide_one_of_another_kind(compare):
    def warned(name, *kinds):
        def warn(report, _):
            costs = report["environment"]["costs"]
            costs[:] = [dict(costs[0], warning=f"{kind} in {name}", warning_kinds=[kind]) for kind in kinds]

        return edited("old.json", warn, name)

    memory = warned("memory.json", "static_memory")
    compare(memory, warned("reworded.json", "static_memory"), "--strict")
    both = warned("both.json", "environment", "static_memory")
    assert "a new warning: environment" in compare(memory, both, status=1)


def test_searches_without_a_fixed_sample_compare_only_at_the_same_seed_and_count(compare):
    search = with_row("old.json", "search.json", method="search", seed=1, exhaustive=False)
    assert "FAIL: 1 missing" in compare("old.json", search, status=1)
    assert "FAIL: 1 worse" in compare(search, with_row(search, misrounded=7), status=1)
    luckier = with_row(search, misrounded=7, seed=2, max_ulp=45)
    assert "pass: 1 inconclusive" in compare(search, luckier)
    compare(search, luckier, "--strict", status=1)
    assert "FAIL: 1 suspect" in compare(search, with_row(search, seed=2, max_ulp="inf", build_id="other"), status=1)


def test_libraries_under_other_names(fpmath, compare):
    assert "FAIL: 1 worse" in compare("old.json", with_row("five.json", library="next"), status=1)
    two = with_copies_of_row("old.json", [{"library": "a"}, {"library": "b"}])
    assert "FAIL: 1 missing, 2 added" in compare("old.json", two, status=1)
    assert "pass: 1 same" in compare(two, two, "--pair", "a", "b")
    assert "unknown library 'c'" in fpmath("compare", two, two, "--pair", "a", "c", status=2).stderr


def test_each_output_is_paired_with_itself_and_has_its_own_line_in_a_report(fpmath, compare):
    two = with_copies_of_row("old.json", [{"output": "sin"}, {"output": "cos", "max_ulp": 50}], "two.json")
    assert "pass: 2 same" in compare(two, edited(two, lambda _, rows: rows.reverse()))
    assert "worse: sqrtf (sin)," in compare(two, with_row(two, max_ulp=45), status=1)
    assert "| sqrtf (cos) | 50.0 |" in fpmath("report", two, "-o", "x.csv", "-o", "-").stdout
    with open("x.csv") as table:
        assert [row["output"] for row in csv.DictReader(table)] == ["sin", "cos"]
