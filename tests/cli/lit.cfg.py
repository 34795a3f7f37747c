"""Configuration of the command-line tests.

In a RUN line, `fpmath` is the built command, `%cc` the C compiler, `%python` Python, and
`%exits N COMMAND...` succeeds only if the command exits with status N.
`%mpirun N COMMAND...` starts N ranks, in a test that requires `mpi`.
In one that requires `numpy`, `$FPMATH_PYTHON` is a Python that has it.
"""

import glob
import os
import platform
import shutil
import subprocess
import sys

import lit.formats

params = lit_config.params
config.name = "fpmath"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest(execute_external=True)
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = params["scratch"]
config.environment["PATH"] = os.pathsep.join(
    [os.path.dirname(params["fpmath"]), os.path.dirname(params["filecheck"]), os.environ["PATH"]]
)
config.environment["BASH_ENV"] = os.path.join(config.test_source_root, "trace_apart.sh")
config.substitutions += [
    ("%cc", params["cc"]),
    ("%python", sys.executable),
    ("%exits", "bash " + os.path.join(config.test_source_root, "exits.sh")),
]

config.available_features.add(platform.machine())
config.available_features.add("-".join(platform.libc_ver()))
if params["mpirun"]:
    config.available_features.add("mpi")
    # Open MPI 5 does not start without it.
    config.environment["HOME"] = params["scratch"]
    config.substitutions.append(("%mpirun", params["mpirun"]))
    if "(Open MPI) 4." in subprocess.getoutput("mpirun --version"):
        config.available_features.add("open-mpi-4")
if params["opencl"] == "ON" and glob.glob("/etc/OpenCL/vendors/*.icd"):
    config.available_features.add("opencl")
    config.environment["POCL_CACHE_DIR"] = os.path.join(params["scratch"], "pocl")

# Tests that pin a library's known results need that release.
config.excludes = ["Inputs"]
for feature, pattern in {
    "llvm-libc-22": "/usr/lib/llvm-22/lib/libllvmlibc.a",
    "sleef-3.5.1": "/usr/lib/*/libsleef.so.3.5.1",
}.items():
    if glob.glob(pattern):
        config.available_features.add(feature)
if os.path.realpath(shutil.which("cc") or "").endswith("gcc-12"):
    config.available_features.add("gcc-12")
with open("/proc/cpuinfo") as cpu:
    if "fma" in cpu.read().split():
        config.available_features.add("fma")

for python in (sys.executable, "/usr/bin/python3"):
    if shutil.which(python) and subprocess.run([python, "-c", "import numpy"], capture_output=True).returncode == 0:
        config.available_features.add("numpy")
        config.environment["FPMATH_PYTHON"] = python
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

triplets = ("aarch64-linux-gnu", "arm-linux-gnueabihf", "arm-linux-gnueabi", "riscv64-linux-gnu")
cross_tools = (*(f"{triplet}-gcc" for triplet in triplets), "qemu-aarch64", "qemu-arm", "qemu-riscv64")
for program in ("gfortran", "valgrind", "node", "javac", *cross_tools):
    if shutil.which(program):
        config.available_features.add(program)
if chromium := shutil.which("chromium"):
    config.available_features.add("chromium")
    config.substitutions.append(("%chromium", chromium))
if os.path.exists(params.get("chart_js", "")):
    config.available_features.add("chart.js")
