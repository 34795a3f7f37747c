"""Unedited checkpoints of 16c25fd and 579190f resume on the kind of machine that made them."""

import json
import os
from pathlib import Path

import pytest
from support import assert_holds, document, jobs_in, keep_first_lines, require_packages

AUDITS = [("16c25fd", run) for run in ("sweep", "search", "list", "pair")] + [
    ("579190f", run) for run in ("sweep", "grid", "flags", "search", "list", "musl", "llvm_libc")
]
# A checkpoint holds for one build of its subject, and these packages made the stored ones.
TOOLCHAIN = ["gcc-12:amd64 12.2.0-14+deb12u1", "binutils:amd64 2.40-2"]
PACKAGES = {
    "musl": ["musl-dev:amd64 1.2.3-1"],
    "llvm_libc": ["libllvmlibc-22-dev:amd64 1:22.1.8-1~deb12u1", "libc6:amd64 2.36-9+deb12u14"],
}


def require_stored_build(run):
    require_packages(*TOOLCHAIN, *PACKAGES.get(run, []))
    if "CC" in os.environ:
        pytest.skip("the checkpoints are of the default compiler")
    if not {"fma", "avx2", "avx512f"} <= set(Path("/proc/cpuinfo").read_text().split()):
        pytest.skip("the checkpoints are of a processor with AVX-512")


@pytest.mark.parametrize("release, run", AUDITS)
def test_a_whole_checkpoint_leaves_only_the_branches(fpmath, stored, run):
    require_stored_build(run)
    jobs = jobs_in(f"{run}.jsonl")
    stored(run, "--resume", f"{run}.jsonl", "--json", "new.json")
    # Those releases did not follow branches. That is done now, and changes no figure unless it finds a fault.
    assert [job for job in jobs_in(f"{run}.jsonl") if " path " not in job[0]] == jobs
    assert_holds(document(f"{run}.json")["results"], document("new.json")["results"])


@pytest.mark.parametrize(
    "release, run", [("16c25fd", "sweep"), ("16c25fd", "list"), ("579190f", "sweep"), ("579190f", "list")]
)
def test_the_start_of_a_checkpoint_leads_to_the_same_report(stored, run):
    require_stored_build(run)
    keep_first_lines(f"{run}.jsonl", 2)
    stored(run, "--resume", f"{run}.jsonl", "--json", "new.json")
    assert_holds(document(f"{run}.json")["results"], document("new.json")["results"], mean_within=1e-6)


@pytest.mark.parametrize("release", ["16c25fd"])
def test_an_unfinished_search_of_other_samples_counts_them_and_goes_on(stored):
    require_stored_build("search")
    keep_first_lines("search.jsonl", 101)
    stored("search", "--resume", "search.jsonl", "--json", "new.json")
    jobs = [json.loads(line) for line in Path("search.jsonl").read_text().splitlines()[1:]]
    assert sum(" cell " in key for key, _, _ in jobs) > 90 and any(" box " in key for key, _, _ in jobs)
    counted = sum(sum(tallies[0][:10]) for key, tallies, _ in jobs if " fixed " not in key)
    assert document("new.json")["results"][0]["inputs"] == counted
