"""What commits 16c25fd, 579190f and 0d4b23e stored opens, compares and resumes.

The checkpoints that need one kind of processor are in test_released_avx512.py.
"""

import json
import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import RELEASES, assert_holds, assert_in_order, document, jobs_in, keep_first_lines, require_packages

ARCHIVES = {"musl": "/usr/lib/x86_64-linux-musl/libc.a", "llvm-libc": "/usr/lib/llvm-22/lib/libllvmlibc.a"}


@pytest.mark.parametrize("release", ["579190f"])
@pytest.mark.parametrize("run", ["sweep", "grid", "flags", "search", "list", "conform"])
def test_a_report_opens_and_a_fresh_run_passes_beside_it(fpmath, stored, run):
    fpmath("report", f"{run}.json", "-o", "table.csv")
    assert document(f"{run}.json")["results"][0]["function"] in Path("table.csv").read_text()
    stored(run, "--json", "new.json")
    # Where branches can be watched, `conform` also finds the fault that lies behind one.
    behind_a_branch = run == "conform" and "missing-inexact" in Path("new.json").read_text()
    text = fpmath("compare", f"{run}.json", "new.json", status=1 if behind_a_branch else 0).stdout
    if behind_a_branch:
        (change,) = re.findall(r"^  \S.*", text, re.MULTILINE)
        assert_in_order(change, "missing-inexact is now broken", re.escape("sqrtf(0x1.01p+0)"))


@pytest.mark.parametrize("release", ["579190f"])
@pytest.mark.parametrize("lines", [5, 999])
def test_hard_resumes(stored, lines):
    jobs = jobs_in("hard.jsonl")
    keep_first_lines("hard.jsonl", lines)
    stored("hard", "--resume", "hard.jsonl", "--json", "new.json", statuses=[0])
    assert sorted(job[0] for job in jobs_in("hard.jsonl")) == sorted(job[0] for job in jobs)
    assert document("new.json")["cases"] == document("hard.json")["cases"]


@pytest.mark.parametrize("release", ["579190f"])
@pytest.mark.parametrize("run", ["any_host_source", "any_host_archive"])
@pytest.mark.parametrize("lines, mean_within", [(2, 1e-6), (999, 0)])
def test_an_unedited_checkpoint_resumes_on_any_processor(stored, run, lines, mean_within):
    require_packages("gcc-12:amd64 12.2.0-", "binutils:amd64 2.40-")
    jobs = jobs_in(f"{run}.jsonl")
    assert len(jobs) > 1
    keep_first_lines(f"{run}.jsonl", lines)
    stored(run, "--resume", f"{run}.jsonl", "--json", "new.json")
    assert sorted(job[0] for job in jobs_in(f"{run}.jsonl")) == sorted(job[0] for job in jobs)
    assert_holds(document(f"{run}.json")["results"], document("new.json")["results"], mean_within=mean_within)


@pytest.mark.parametrize("release", ["579190f"])
@pytest.mark.parametrize("run", ["sweep", "search", "list", "any_host_source", "any_host_archive"])
def test_another_build_is_refused(stored, run):
    # No sample of results meets this input.
    source = Path("subject.c")
    source.write_text(source.read_text().replace("double y = 1.5;", "double y = x == 0x1.23456789p0 ? 0 : 1.5;"))
    stored("make_archive", statuses=[0])
    before = Path(f"{run}.jsonl").read_bytes()
    assert "another library build" in stored(run, "--resume", f"{run}.jsonl", statuses=[2]).stderr
    assert Path(f"{run}.jsonl").read_bytes() == before


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the digests are those of x86-64")
@pytest.mark.parametrize("how", [[], ["--quick"]])
def test_the_digests_of_a_check_file_still_hold(fpmath, how):
    """0d4b23e made the file, by the same command with --update."""
    shutil.copytree(fpmath.inputs / "released_0d4b23e", ".", dirs_exist_ok=True)
    text = fpmath("check", "limits.txt", "--lib", "subject.c", "--cflags=-fno-math-errno", *how).stdout
    assert "PASS: 3 functions" in text and "mended" not in text


def build_id_by_16c25fd(archive, symbol):
    """That of the shared object that its toolchain.cpp made of an archive."""
    functions = """exp exp2 exp10 expm1 exp2m1 exp10m1 log log2 log10 log1p log2p1 log10p1 sin cos tan sinpi cospi
        tanpi asin acos atan asinpi acospi atanpi sinh cosh tanh asinh acosh atanh erf erfc tgamma lgamma cbrt sqrt
        rsqrt j0 j1 y0 y1 pow atan2 hypot fmod remainder""".split()
    names = [function + suffix for suffix in ("f", "", "f16", "bf16") for function in functions]
    names[names.index("logbf16")] = "log_bf16"
    listing = subprocess.run(["nm", "-P", "--defined-only", "-g", archive], text=True, capture_output=True).stdout
    defined = {words[0] for words in map(str.split, listing.splitlines()) if words[1:2] in (["T"], ["W"], ["i"])}
    entry = '__attribute__((visibility("hidden"))) void {0}(void);\nvoid (*const fpmath_entry_{0})(void) = {0};\n'
    wanted = [symbol] if symbol else names
    Path("entries.c").write_text("".join(entry.format(name) for name in wanted if name in defined))
    link = "-Wl,--exclude-libs,ALL,--build-id,--gc-sections -lm -o archive.so".split()
    compiler = os.environ.get("CC", "cc")
    subprocess.run([compiler, "-shared", "-fPIC", "-fno-builtin", "-w", "entries.c", archive, *link], check=True)
    return subprocess.check_output(["readelf", "-n", "archive.so"], text=True).split("Build ID: ")[1].split()[0]


@pytest.mark.parametrize("library, symbol", [("musl", ""), ("musl", "expf"), ("llvm-libc", "")])
def test_a_checkpoint_in_the_form_of_16c25fd_resumes_for_an_archive(fpmath, library, symbol):
    if not Path(ARCHIVES[library]).exists():
        pytest.skip(f"{library} is not installed")
    audit = ["audit", "expf", "--lib", library, "--range", "1:1.01", *(["--symbol", symbol] if symbol else [])]
    fpmath(*audit, "--resume", "today")
    head, job = Path("today").read_text().splitlines()[:2]
    header = json.loads(head)
    fields = ("function", "library", "symbol", "library build", "modes", "limit", "range", "oracle", "seed")
    header["audits"] = [{key: header["audits"][0][key] for key in (*fields, "list of inputs")}]
    for archive, status in ((ARCHIVES[library], 0), (None, 2)):
        build = build_id_by_16c25fd(archive, symbol) if archive else "0" * 40
        header["audits"][0]["library build"][1::2] = build, 4096
        Path("old").write_text(f"{json.dumps(header)}\n{job}\n")
        fpmath(*audit, "--resume", "old", status=status)
        assert len(Path("old").read_text().splitlines()) == 2


def test_an_archive_is_known_by_its_members(fpmath):
    def build(*options):
        row = fpmath.json("audit", "sqrtf", "--lib", "./lib.a", "--range", "1:1", *options)["results"][0]
        return row["build_id"], row.get("entry_offset")

    shutil.copy(fpmath.inputs / RELEASES["579190f"] / "subject.c", ".")
    subprocess.run("cc -O2 -fPIC -w -c subject.c && ar rcT lib.a subject.o", shell=True, check=True)
    first = build()
    assert build("--symbol", "sqrtf") == first
    subprocess.run("cc -O1 -fPIC -w -c subject.c && ar rcT lib.a subject.o", shell=True, check=True)
    assert build() != first
