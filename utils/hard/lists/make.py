#!/usr/bin/env python3
"""Remakes built-in lists of hard cases: `make.py NAME... [--device cuda]` writes each NAME.wc here.

Further options go to `fpmath hard`. built_in_lists.h describes the files.
"""

import argparse
import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

BITS = 52


class Domain(NamedTuple):
    bounds: str
    #: The function is odd or even, so -x is exactly as hard as x.
    mirrored: bool = False
    #: Every exact case outside the families, where there are more than `fpmath hard` names.
    exact: Sequence[float] = ()


ALL = "-inf:inf"
POSITIVE_HALF = Domain("0:inf", mirrored=True)
DOMAINS = {
    **dict.fromkeys(["exp", "expm1", "log", "log1p", "acos", "acospi", "acosh", "erfc"], Domain(ALL)),
    "exp2": Domain(ALL, exact=range(-1075, 1024)),
    "exp10": Domain(ALL, exact=range(24)),
    "exp2m1": Domain(ALL, exact=range(-54, 55)),
    "exp10m1": Domain(ALL, exact=range(17)),
    "log2": Domain(ALL, exact=[2.0**n for n in range(-1074, 1024)]),
    "log10": Domain(ALL, exact=[10**n for n in range(23)]),
    "log2p1": Domain(ALL, exact=[2.0**n - 1 for n in range(-53, 54)]),
    "log10p1": Domain(ALL, exact=[10**n - 1 for n in range(16)]),
    **dict.fromkeys(["sinh", "cosh", "asinh"], POSITIVE_HALF),
    **dict.fromkeys(["asin", "atan", "asinpi", "atanpi", "erf", "tanh", "atanh"], POSITIVE_HALF),
    **dict.fromkeys(["sin", "cos", "tan", "j0", "j1"], Domain("0:16", mirrored=True)),
    **dict.fromkeys(["sinpi", "cospi", "tanpi"], Domain("0:2", mirrored=True)),
    **dict.fromkeys(["y0", "y1", "tgamma", "lgamma"], Domain("0x1p-16:16")),
}


def exact_cases(domain: Domain, named: list[str]) -> list[str]:
    known = {float.fromhex(x).hex() for x in named}
    stated = [float(x).hex() for x in domain.exact]
    if 0 in domain.exact:
        stated.append((-0.0).hex())
    return named + [x for x in stated if x not in known]


def list_text(fpmath: str, name: str, options: list[str]) -> str:
    domain = DOMAINS[name]
    words = ["hard", name, f"--range={domain.bounds}", "--bits", str(BITS)]
    found = json.loads(subprocess.check_output([fpmath, *words, *options, "--json", "-"]))
    exact = exact_cases(domain, [x for (x,) in found["exact_examples"]])
    if not found["complete"] or found["exact"] != len(exact):
        raise SystemExit(f"{name}: the list would not have every case")
    cases = [case["input"][0] for case in found["cases"]] + exact
    ends = [family[end][0] for family in found["families"] for end in ("first", "last")]
    header = [
        f"# fpmath {' '.join(words)}",
        f"# range {domain.bounds} bits {BITS} mirrored {domain.mirrored:d} cases {len(cases)}",
    ]
    print(f"{name}: {len(cases)} cases in {found['seconds']:.0f} s on {found['machine']}", flush=True)
    return "\n".join([*header, *cases, *ends, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=DOMAINS, metavar="NAME")
    parser.add_argument("--fpmath", default="build/bin/fpmath", help="the command")
    arguments, options = parser.parse_known_args()
    for name in arguments.names:
        unfinished = Path(__file__).with_name(f"{name}.part")
        unfinished.write_text(list_text(arguments.fpmath, name, options))
        unfinished.replace(unfinished.with_suffix(".wc"))


if __name__ == "__main__":
    main()
