"""The reports and checkpoints that commits 16c25fd and 579190f stored open, compare and resume."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

FOLDERS = {"16c25fd": "released", "579190f": "released_579190f"}
AUDITS = [("16c25fd", run) for run in ("sweep", "search", "list", "pair")] + [
    ("579190f", run) for run in ("sweep", "grid", "flags", "search", "list", "musl", "llvm_libc")
]
ARCHIVES = {"musl": "/usr/lib/x86_64-linux-musl/libc.a", "llvm-libc": "/usr/lib/llvm-22/lib/libllvmlibc.a"}
# A checkpoint holds for one build of its subject, and these packages made the stored ones.
TOOLCHAIN = ["gcc-12:amd64 12.2.0-14+deb12u1", "binutils:amd64 2.40-2"]
PACKAGES = {
    "musl": ["musl-dev:amd64 1.2.3-1"],
    "llvm_libc": ["libllvmlibc-22-dev:amd64 1:22.1.8-1~deb12u1", "libc6:amd64 2.36-9+deb12u14"],
}
OF_THE_MACHINE = {"file", "build_id", "target", "entry_offset", "version"}


def require_stored_build(run):
    query = "dpkg-query --show --showformat '${Package}:${Architecture} ${Version}\\n'"
    installed = subprocess.getoutput(query).splitlines()
    if "CC" in os.environ or not set(TOOLCHAIN + PACKAGES.get(run, [])) <= set(installed):
        pytest.skip("other packages make other builds")
    if not {"fma", "avx2", "avx512f"} <= set(Path("/proc/cpuinfo").read_text().split()):
        pytest.skip("the checkpoints are of a processor with AVX-512")


@pytest.fixture
def stored(fpmath, release):
    """Copies the release's files, and gives a function that runs one of its commands."""
    shutil.copytree(fpmath.inputs / FOLDERS[release], ".", dirs_exist_ok=True)
    path = os.pathsep.join([os.path.dirname(os.environ["FPMATH_COMMAND"]), os.environ["PATH"]])

    def run(name, *options, statuses=(0, 1)):
        words = ["bash", "-c", 'source runs.sh && "$@"', "bash", name, *options]
        done = subprocess.run(words, env={**os.environ, "PATH": path}, text=True, capture_output=True)
        assert done.returncode in statuses, done.stdout + done.stderr
        return done

    if release == "579190f":
        run("make_archive", statuses=[0])
    return run


def document(path):
    return json.loads(Path(path).read_text())


def jobs_in(path):
    """Without those on fixed inputs, which 16c25fd lacked."""
    jobs = [json.loads(line) for line in Path(path).read_text().splitlines()[1:]]
    return [job for job in jobs if " fixed " not in job[0] and " traps " not in job[0]]


def keep_first_lines(path, count):
    Path(path).write_text("".join(Path(path).read_text().splitlines(keepends=True)[:count]))


def assert_holds(old, new, where="results"):
    """The new report has every stored figure."""
    if isinstance(old, dict):
        for key in old.keys() - OF_THE_MACHINE:
            assert_holds(old[key], new[key], f"{where}.{key}")
    elif isinstance(old, list):
        assert len(old) == len(new), where
        for one, other in zip(old, new):
            assert_holds(one, other, where)
    elif where.endswith((".mean_ulp", ".bias_ulp")):
        # Errors are summed in floating point, so the last digits depend on the order.
        assert new == pytest.approx(old, rel=1e-9), where
    else:
        assert old == new, where


@pytest.mark.parametrize("release, run", AUDITS)
def test_a_whole_checkpoint_leaves_no_work(fpmath, stored, run):
    require_stored_build(run)
    jobs = jobs_in(f"{run}.jsonl")
    stored(run, "--resume", f"{run}.jsonl", "--json", "new.json")
    assert jobs_in(f"{run}.jsonl") == jobs
    assert_holds(document(f"{run}.json")["results"], document("new.json")["results"])


@pytest.mark.parametrize(
    "release, run", [("16c25fd", "sweep"), ("16c25fd", "list"), ("579190f", "sweep"), ("579190f", "list")]
)
def test_the_start_of_a_checkpoint_leads_to_the_same_report(stored, run):
    require_stored_build(run)
    keep_first_lines(f"{run}.jsonl", 2)
    stored(run, "--resume", f"{run}.jsonl", "--json", "new.json")
    assert_holds(document(f"{run}.json")["results"], document("new.json")["results"])


@pytest.mark.parametrize("release", ["16c25fd"])
def test_an_unfinished_search_of_other_samples_counts_them_and_goes_on(stored):
    require_stored_build("search")
    keep_first_lines("search.jsonl", 101)
    stored("search", "--resume", "search.jsonl", "--json", "new.json")
    jobs = [json.loads(line) for line in Path("search.jsonl").read_text().splitlines()[1:]]
    assert sum(" cell " in key for key, _, _ in jobs) > 90 and any(" box " in key for key, _, _ in jobs)
    counted = sum(sum(tallies[0][:10]) for key, tallies, _ in jobs if " fixed " not in key)
    assert document("new.json")["results"][0]["inputs"] == counted


@pytest.mark.parametrize("release", ["579190f"])
@pytest.mark.parametrize("run", ["sweep", "grid", "flags", "search", "list", "conform"])
def test_a_report_opens_and_a_fresh_run_passes_beside_it(fpmath, stored, run):
    fpmath("report", f"{run}.json", "-o", "table.csv")
    assert document(f"{run}.json")["results"][0]["function"] in Path("table.csv").read_text()
    stored(run, "--json", "new.json")
    fpmath("compare", f"{run}.json", "new.json")


@pytest.mark.parametrize("release", ["579190f"])
@pytest.mark.parametrize("lines", [5, 999])
def test_hard_resumes(stored, lines):
    jobs = jobs_in("hard.jsonl")
    keep_first_lines("hard.jsonl", lines)
    stored("hard", "--resume", "hard.jsonl", "--json", "new.json", statuses=[0])
    assert sorted(job[0] for job in jobs_in("hard.jsonl")) == sorted(job[0] for job in jobs)
    assert document("new.json")["cases"] == document("hard.json")["cases"]


@pytest.mark.parametrize("release", ["579190f"])
@pytest.mark.parametrize("run", ["sweep", "search", "list"])
def test_another_build_is_refused(stored, run):
    # No sample of results meets this input.
    source = Path("subject.c")
    source.write_text(source.read_text().replace("double y = 1.5;", "double y = x == 0x1.23456789p0 ? 0 : 1.5;"))
    stored("make_archive", statuses=[0])
    before = Path(f"{run}.jsonl").read_bytes()
    assert "another library build" in stored(run, "--resume", f"{run}.jsonl", statuses=[2]).stderr
    assert Path(f"{run}.jsonl").read_bytes() == before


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

    shutil.copy(fpmath.inputs / FOLDERS["579190f"] / "subject.c", ".")
    subprocess.run("cc -O2 -fPIC -w -c subject.c && ar rcT lib.a subject.o", shell=True, check=True)
    first = build()
    assert build("--symbol", "sqrtf") == first
    subprocess.run("cc -O1 -fPIC -w -c subject.c && ar rcT lib.a subject.o", shell=True, check=True)
    assert build() != first
