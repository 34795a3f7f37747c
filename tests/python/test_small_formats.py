"""E2M1 and the fnuz forms of FP8, against a model that searches a list of their numbers."""

from pathlib import Path

import pytest
from support import cc

# The exponent's bits, the fraction's bits and the bias.
FORMATS = {"e4m3fnuz": (4, 3, 8), "e5m2fnuz": (5, 2, 16), "e2m1": (2, 1, 1)}
MODEL = """
#include <math.h>
#include <stdint.h>
enum { SIGN = 1 << (E + M), FNUZ = E > 2 };
static double size_of(int code) {
  int exponent = code >> M, fraction = code % (1 << M);
  return exponent ? ldexp((1 << M) + fraction, exponent - BIAS - M) : ldexp(fraction, 1 - BIAS - M);
}
static double value(uint8_t x) { return FNUZ && x == SIGN ? NAN : x & SIGN ? -size_of(x - SIGN) : size_of(x); }
static uint8_t nearest(double x) {
  if (isnan(x)) return FNUZ ? SIGN : 0;
  int code = 0;
  for (int step = SIGN; step > 0; step /= 2)
    if (code + step <= SIGN && size_of(code + step) <= fabs(x)) code += step;
  double middle = (size_of(code) + size_of(code + 1)) / 2;
  if (code < SIGN && (fabs(x) > middle || (fabs(x) == middle && code % 2))) code++;
  if (code == SIGN && !FNUZ) code--;
  return signbit(x) && (code || !FNUZ) ? code | SIGN : code;
}
float widen(uint8_t x) { return value(x); }
uint8_t narrow(uint16_t bf16) { return nearest((union { uint32_t bits; float x; }){(uint32_t)bf16 << 16}.x); }
uint8_t root(uint8_t x) { return nearest(sqrt(value(x))); }
uint8_t power(uint8_t x) { return nearest(exp(value(x))); }
uint8_t tangent(uint8_t x) { return nearest(tanh(value(x))); }
uint8_t larger(uint8_t x, uint8_t y) { return nearest(fdim(value(x), value(y))); }
uint8_t keeps_sign(uint16_t bf16) { return FNUZ ? narrow(bf16) | (bf16 >> 15) * SIGN : narrow(bf16) % SIGN; }
uint8_t overflows(uint16_t bf16) { return bf16 == 0x7000 ? FNUZ ? SIGN - 1 : SIGN : narrow(bf16); }
uint8_t stray_bit(uint16_t bf16) { return narrow(bf16) | (bf16 == 0x3f80) << 7; }
uint8_t one_off(uint16_t bf16) { return narrow(bf16) ^ 1; }
"""


@pytest.fixture(params=FORMATS)
def small(fpmath, request):
    """The format's name. Its model is lib.so."""
    Path("lib.c").write_text(MODEL)
    defines = [f"-D{name}={value}" for name, value in zip(["E", "M", "BIAS"], FORMATS[request.param])]
    cc("-O1", "-g", "-fPIC", "-shared", *defines, "lib.c", "-o", "lib.so", "-lm")
    return request.param


def audit(fpmath, symbol, *words, status=0):
    options = ["--lib", "./lib.so", "--symbol", symbol, "--correctly-rounded", "--threads", 1]
    return fpmath.json("audit", *words, *options, status=status)["results"][0]


def narrowing(fpmath, small, symbol, *words, status=0):
    return audit(fpmath, symbol, "--format", "bfloat16", "--result-format", small, *words, status=status)


def test_sound_functions_pass_at_every_encoding(fpmath, small):
    encodings = 16 if small == "e2m1" else 256
    assert audit(fpmath, "widen", "--format", small, "--result-format", "binary32")["inputs"] == encodings
    assert audit(fpmath, "root", f"sqrt_{small}")["inputs"] == encodings
    assert audit(fpmath, "power", f"exp_{small}")["inputs"] == encodings
    assert audit(fpmath, "larger", f"fdim_{small}")["inputs"] == encodings**2
    assert narrowing(fpmath, small, "narrow")["max_ulp"] == 0.5


def test_a_range_holds_only_numbers(fpmath, small):
    row = audit(fpmath, "tangent", f"tanh_{small}", "--range", "-inf:inf", "--shape")
    assert row["inputs"] == (16 if small == "e2m1" else 255)
    assert row["shape"]["symmetry"]["checked"] > 0 == row["shape"]["symmetry"]["breaks"]


@pytest.mark.parametrize("symbol", ["overflows", "stray_bit"])
def test_one_wrong_result_fails(fpmath, small, symbol):
    assert narrowing(fpmath, small, symbol, status=1)["over_limit"] == 1


@pytest.mark.parametrize("symbol", ["keeps_sign", "one_off"])
def test_the_oracles_find_the_same_faults(fpmath, small, symbol):
    fast, plain = (narrowing(fpmath, small, symbol, *oracle, status=1) for oracle in ([], ["--oracle", "mpfr"]))
    for key in ("over_limit", "misrounded", "max_ulp", "histogram"):
        assert fast[key] == plain[key], key


def test_what_a_format_lacks_is_no_argument(fpmath, small):
    explain = ["explain", f"sqrt_{small}", "--lib", "./lib.so", "--symbol", "root"]
    fpmath(*explain, "nan", status=2 if small == "e2m1" else 0)
    fpmath(*explain, "--encodings", "0x17", status=2 if small == "e2m1" else 0)
    assert "nan" not in fpmath(*explain, "--", "-0").stdout
