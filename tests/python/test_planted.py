"""Libraries with one planted fault fail the gates, and their sound twins pass them all.

A seed chooses each library's functions, the range that is audited, and where the fault lies.
Set FPMATH_TEST_SEED to try another.
"""

import os
import platform
import random
import struct
import subprocess
from pathlib import Path

import pytest
from support import cc

SEED = os.environ.get("FPMATH_TEST_SEED", "1")
# The compiler has an instruction for each of these, so a library of them needs no libm.
EXACT = ["sqrtf", "fabsf", "floorf", "ceilf", "truncf", "rintf"]
# glibc has each of these within 1 ULP.
INEXACT = ["expf", "exp2f", "logf", "log2f", "sinf", "cosf", "atanf"]
INPUTS = 1 << 14

PRELUDE = """
#include <dlfcn.h>
#include <fenv.h>
#include <stddef.h>
static float stepped(float y, unsigned steps) {
  union { float value; unsigned bits; } number = {y};
  number.bits += steps;
  return number.value;
}
"""
# The forms of a function. glibc exports each under a second name too, such as expf32 for expf.
SCALAR = "float {name}32(float); float {name}(float x) {{ float y = {name}32(x); {fault} return y; }}"
ARRAY = """float {name}32(float);
void {name}(const float* xs, float* ys, size_t n) {{
  for (size_t i = 0; i < n; ++i) {{ float y = {name}32(xs[i]); {fault} ys[i] = y; }}
}}"""
INSTRUCTION = "float {name}32(float x) {{ float y = __builtin_{name}(x); {fault} return y; }}"
OPENING = """float {name}(float x) {{
  static float (*callee)(float);
  if (!callee) callee = (float (*)(float))dlsym(dlopen("libcore.so", RTLD_NOW), "{name}32");
  return callee(x);
}}"""


def c_float(encoding):
    return struct.unpack("f", struct.pack("I", encoding))[0].hex()


class Library:
    """Two seeded functions and a range of inputs. The first function is the one that can have a fault."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = self.random.sample(EXACT + INEXACT, 2)
        self.first_input = self.random.randrange(0x3F800000, 0x42000000)  # From 1 to 32.
        self.form = SCALAR
        self.dependency = None
        # Only the faulty build has these: a statement that may change the result y, another
        # definition of the first function, code beside the functions, and more files to link.
        self.fault = self.replacement = self.addition = ""
        self.objects = []

    def seeded_input(self):
        return c_float(self.first_input + self.random.randrange(INPUTS)) + "f"

    def wrong_value(self):
        return f"y = stepped(y, {self.random.randrange(2, 9)});"

    def stray_flag(self):
        return f"feraiseexcept(FE_{self.random.choice(['INVALID', 'DIVBYZERO', 'OVERFLOW'])});"

    def definitions(self, form, fault):
        return [form.format(name=name, fault=fault if name == self.names[0] else "") for name in self.names]

    def build(self, folder, faulty, optimisation):
        def compile_to(name, definitions, *options):
            source = Path(folder, f"{name}.c")
            source.write_text("\n".join([PRELUDE, *definitions]))
            flags = [optimisation, "-g", "-w", "-shared", "-fPIC", "-fno-builtin", "-Wl,-z,defs"]
            cc(*flags, source, "-o", Path(folder, name), *options)

        os.mkdir(folder)
        fault = self.fault if faulty else ""
        linked = ["-lm"]
        if self.dependency:
            options = ["-fno-math-errno", *(["-msse4.1"] if platform.machine() == "x86_64" else [])]
            options.append(f"-Wl,-soname,{self.dependency}")
            compile_to(self.dependency, self.definitions(INSTRUCTION, fault), *options)
            fault = ""
            linked = ["-Wl,-rpath,$ORIGIN", *([Path(folder, self.dependency)] if self.form == SCALAR else [])]
        definitions = self.definitions(self.form, fault)
        if faulty:
            definitions = [self.replacement or definitions[0], *definitions[1:], self.addition]
            linked += self.objects
        compile_to("libmine.so", definitions, *linked)

    def statuses(self, fpmath, folder, faulty=False, optimisation="-O2"):
        """Builds the library, and gives each gate's exit status. The baselines are those of the folder `sound`."""
        self.build(folder, faulty, optimisation)
        limit = ["--correctly-rounded"] if set(self.names) <= set(EXACT) else ["--max-ulp", 1]
        bounds = f"{c_float(self.first_input)}:{c_float(self.first_input + INPUTS - 1)}"
        commands = {"audit": ["all", "--range", bounds, "--flags", "--threads", 1, *limit], "conform": []}
        statuses = {}
        for command, options in commands.items():
            report = f"{folder}/{command}.json"
            done = fpmath(command, *options, "--lib", f"./{folder}/libmine.so", "--json", report, status=None)
            statuses[command] = done.returncode
            compared = fpmath("compare", f"sound/{command}.json", report, status=None)
            statuses[f"compare {command}"] = compared.returncode
            print(done.stdout, done.stderr, compared.stdout, compared.stderr)
        return statuses


# Each function below plants a fault, and gives the exit statuses of the gates that must see it.
BY_AUDIT = {"audit": 1, "compare audit": 1}
BY_CONFORM = {"conform": 1, "compare conform": 1}


def value_at_one_input(library):
    library.fault = f"if (x == {library.seeded_input()}) {library.wrong_value()}"
    return BY_AUDIT


def value_at_a_special_input(library):
    library.fault = f"if (x == {library.random.choice(['0', '__builtin_inff()', '-__builtin_inff()'])}) y = 42;"
    return BY_CONFORM


def flag_at_one_input(library):
    library.fault = f"if (x == {library.seeded_input()}) {library.stray_flag()}"
    return BY_AUDIT


def flag_at_a_special_input(library):
    library.fault = f"if (x != x) {library.stray_flag()}"
    return BY_CONFORM


def wrong_at_length(library, length):
    library.form = ARRAY
    library.fault = f"if (n == {length} && i == {library.random.randrange(length)}) {library.wrong_value()}"
    return BY_AUDIT


def length_of_a_short_array(library):
    return wrong_at_length(library, library.random.randrange(65, 364))


def length_of_a_long_array(library):
    return wrong_at_length(library, 2 ** library.random.randrange(11, 17) + library.random.choice([-1, 0, 1]))


def type_of_one_function(library):
    name = library.names[0]
    result, argument = library.random.choice([("double", "double"), ("double", "float"), ("float", "int")])
    library.replacement = f"float {name}32(float); {result} {name}({argument} x) {{ return {name}32(x); }}"
    return {"audit": 2, "compare audit": 1, "conform": 2, "compare conform": 1}


def mode_of_rounding_on_load(library):
    library.names = ["sqrtf", library.random.choice(EXACT[1:])]
    mode = library.random.choice(["UPWARD", "DOWNWARD", "TOWARDZERO"])
    library.addition = f"__attribute__((constructor)) static void start(void) {{ fesetround(FE_{mode}); }}"
    return BY_AUDIT | BY_CONFORM


def mode_of_flushing_on_load(library):
    library.names = [library.random.choice(["sqrtf", "ceilf"]), "fabsf"]
    library.first_input = library.random.randrange(1, 0x800000 - INPUTS)  # Subnormal.
    # The start-up code that -ffast-math links.
    library.objects = [subprocess.check_output(["cc", "-print-file-name=crtfastmath.o"], text=True).strip()]
    return BY_AUDIT | BY_CONFORM


def wrong_in_dependency(library, file, form):
    library.names = library.random.sample(EXACT, 2)
    library.dependency, library.form = file, form
    return value_at_one_input(library)


def dependency_named_like_the_system_libm(library):
    return wrong_in_dependency(library, "libm.so.6", SCALAR)


def dependency_that_a_call_opens(library):
    return wrong_in_dependency(library, "libcore.so", OPENING)


FAULTS = [
    value_at_one_input,
    value_at_a_special_input,
    flag_at_one_input,
    flag_at_a_special_input,
    length_of_a_short_array,
    length_of_a_long_array,
    type_of_one_function,
    mode_of_rounding_on_load,
    mode_of_flushing_on_load,
    dependency_named_like_the_system_libm,
    dependency_that_a_call_opens,
]
ALL_PASS = dict.fromkeys(BY_AUDIT | BY_CONFORM, 0)


@pytest.mark.parametrize("plant", FAULTS)
def test_a_planted_fault_fails(fpmath, plant):
    library = Library(f"{plant.__name__} {SEED}")
    failures = plant(library)
    assert library.statuses(fpmath, "sound") == ALL_PASS
    statuses = library.statuses(fpmath, "faulty", faulty=True)
    assert {gate: statuses[gate] for gate in failures} == failures, statuses


@pytest.mark.parametrize("plant", [value_at_one_input, length_of_a_short_array, dependency_that_a_call_opens])
def test_another_sound_build_passes_beside_the_first(fpmath, plant):
    library = Library(f"{plant.__name__} {SEED} again")
    plant(library)
    assert library.statuses(fpmath, "sound") == ALL_PASS
    assert library.statuses(fpmath, "rebuilt", optimisation="-O1") == ALL_PASS
