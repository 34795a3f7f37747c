"""large_report.py: writes large_*.json for use_page.py, with copies of the results in the present folder.

There are 260 functions in six libraries. Those in binary32 have two modes and fail only upward, the worst late in the
file. Those in binary64 have one mode and do not fail.
"""

import json
from pathlib import Path

NAMES = ["sin", "cexp", "expm1", "exp", *(f"g{i}" for i in range(126))]
LIBRARIES = ["glibc", "musl", "llvm-libc", "sleef:u35:avx512", "libmvec:avx2", "./kernels.so"]
LIMIT = 4
ERRORS = {("sinf", "up", "glibc"): 5, ("g100f", "up", "musl"): 900, ("g120", "nearest", "musl"): 3.5,
          ("g110", "nearest", "glibc"): 2.5, **{(f"g{i}f", "up", "glibc"): 6 + i for i in range(6)}}


def rewrite(name: str, key: str, rows_from) -> None:
    document = json.loads(Path(name).read_text())
    document[key] = list(rows_from(document[key][0]))
    Path(f"large_{name}").write_text(json.dumps(document))


def audits(model: dict):
    for suffix, form, modes in ("f", "binary32", ["nearest", "up"]), ("", "binary64", ["nearest"]):
        for name in NAMES:
            for mode in modes:
                for library in LIBRARIES if name in NAMES[:4] else LIBRARIES[:2]:
                    error = ERRORS.get((name + suffix, mode, library), 0.5)
                    yield dict(model, function=name + suffix, format=form, rounding=mode, library=library,
                               max_ulp=error, misrounded=int(error > 0.5), over_limit=int(error > LIMIT),
                               limit=dict(model["limit"], max_ulp=LIMIT), worst_correct="0x1p+0",
                               binades=model["binades"] if "exp" in name and library == "glibc" else [])


def checks(model: dict):
    """Five lines of three results, and no two lines share a library."""
    return (dict(model, function=f"c{i // 3}", library=f"lib{i}") for i in range(15))


def timings(model: dict):
    names = (f"function/throughput/{name}/core/ieee/sleef:u35:avx512/manual_time" for name in NAMES)
    return (dict(model, name=name, run_name=name, repetitions=1) for name in names)


rewrite("halves.json", "results", audits)
rewrite("conform.json", "results", checks)
rewrite("bench.json", "benchmarks", timings)
