"""Repeats calls without fpmath: through call.c, or in this process for a Python framework. It needs no MPFR."""

import contextlib
import functools
import importlib
import operator
import os
import select
import struct
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from claims import Claim
from formats import FORMATS, Format, Integer, parse, text
from operations import Operation, Parameter
from records import Json, operation_of, subject_of

MODES = ["nearest", "up", "down", "zero"]
FLAGS = ["invalid", "divbyzero", "overflow", "underflow", "inexact"]
SLOT = 64
RECORD = struct.Struct(f"{5 * SLOT}s6i40x")
VECTOR_BYTES = {"avx2": 32}
NEIGHBOURS = ["0x1.5af1d78b58c4p+66", "0x1.e848p+19", "0x1.9p+7", "-0x1.8p-1", "0x0p+0", "inf", "nan"]
CUDA_TYPES = {"binary16": "__half", "bfloat16": "__nv_bfloat16"}

Input = tuple[str, ...]
# From the inputs of one call's lanes, and a rounding mode, to what each lane shows.
Caller = Callable[[Sequence[Input], str], list[Json]]


def c_definitions(subject: Json, operation: Operation, lanes: int) -> list[str]:
    """DECLARATION and CALL. Slot 0 is for the returned value, and the next ones are for the parameters."""

    def c_type(one: Parameter) -> str:
        scalar = CUDA_TYPES.get(subject["format"]) if subject["library"] == "cuda" else None
        name = (scalar or one.type.c_type) + " _Complex" * (one.parts - 1)
        return f"typeof({name} __attribute__((vector_size({lanes * one.type.size}))))" if lanes > 1 else name

    symbol = subject["symbol"]
    returned = c_type(operation.returned) if operation.returned else "void"
    passed: list[tuple[str, str]] = []
    results = [f"*({returned}*)slot[0]"] if operation.returned else []
    for index, one in enumerate(operation.parameters, 1):
        if not one.passing:
            passed.append((c_type(one), f"*({c_type(one)}*)slot[{index}]"))
        elif lanes == 1:
            passed.append((c_type(one) + "*", f"({c_type(one)}*)slot[{index}]"))
        elif symbol.startswith("Sleef"):
            # It returns both results in a struct.
            results.append(f"*({c_type(one)}*)slot[{index}]")
            returned = f"struct Pair {{ {c_type(one)} x, y; }}"
        else:
            # The vector ABI passes a pointer for each lane, four to a register.
            pointers = "typeof(long __attribute__((vector_size(32))))"
            for first in range(0, lanes, 4):
                places = ", ".join(f"(long)&slot[{index}][{i * one.type.size}]" for i in range(first, first + 4))
                passed.append((pointers, f"({pointers}){{{places}}}"))
    call = f"{symbol}({', '.join(value for _, value in passed)})"
    if len(results) == 2:
        call = f"struct Pair pair = {call}; {results[0]} = pair.x; {results[1]} = pair.y"
    elif results:
        call = f"{results[0]} = {call}"
    return [f"DECLARATION {returned} {symbol}({', '.join(type for type, _ in passed)})", f"CALL {call}"]


def compile_caller(subject: Json, operation: Operation, lanes: int, folder: Path) -> Path:
    header, program, code = folder / "definitions.h", folder / subject["symbol"], subject["file"]
    header.write_text("".join(f"#define {line}\n" for line in c_definitions(subject, operation, lanes)))
    common: list[str | Path] = ["-include", header, Path(__file__).with_name("call.c"), "-o", program]
    if subject["library"] == "cuda":
        subprocess.run([os.environ.get("CUDACXX", "nvcc"), "-x", "cu", "-arch=native", *common], check=True)
        return program
    if code.endswith(".a"):
        # Another C library supplies this function and what that needs, and no more.
        subprocess.run(["cc", "-r", "-nostdlib", "-u", subject["symbol"], code, "-o", folder / "code.o"], check=True)
        code = folder / "code.o"
    # Another glibc's libm needs symbols that only its own libc has.
    linking = [code, "-lm", "-Wl,--allow-shlib-undefined"]
    subprocess.run(["cc", "-fno-builtin", *["-mavx"] * (lanes > 1), *common, *linking], check=True)
    return program


class Program(contextlib.AbstractContextManager["Program"]):
    """A compiled call.c. It stays for the next call, since a GPU's context is slow to start."""

    def __init__(self, command: list[str], subject: Json) -> None:
        self.command = command
        is_shared = subject["library"] != "cuda" and not subject["file"].endswith(".a")
        # The loader would otherwise take any file of the same soname, such as the system's.
        self.environment = os.environ | ({"LD_PRELOAD": subject["file"]} if is_shared else {})
        self.process: subprocess.Popen[bytes] | None = None

    def __exit__(self, *_: object) -> None:
        if self.process:
            with self.process:
                self.process.kill()
            self.process = None

    def ask(self, request: bytes) -> bytes | str:
        """The record that comes back, or else how the call crashed."""
        process = self.process = self.process or subprocess.Popen(
            self.command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=self.environment)
        assert process.stdin and process.stdout
        process.stdin.write(request)
        if not select.select([process.stdout], [], [], 60)[0]:
            self.__exit__()
            return "it hangs"
        if reply := process.stdout.read(len(request)):
            return reply
        status = process.wait()
        self.__exit__()
        if status >= 0:
            raise subprocess.CalledProcessError(status, self.command)
        return f"signal {-status}"


def call_program(program: Program, operation: Operation, inputs: Sequence[Input], rounding: str) -> list[Json]:
    slots, columns = [b""], iter(zip(*inputs))
    for one in operation.parameters:
        words = [] if one.passing == "*" else [word for _ in range(one.parts) for word in next(columns)]
        slots.append(b"".join(map(one.type.encode, words)))
    request = RECORD.pack(b"".join(slot.ljust(SLOT, b"\0") for slot in slots), MODES.index(rounding), 0, 0, 0, 0, 0)
    if isinstance(reply := program.ask(request), str):
        return [{"crash": reply}] * len(inputs)
    data, _, flags, error_number, *effects = RECORD.unpack(reply)
    given = [(i, one) for i, one in enumerate([operation.returned, *operation.parameters])
             if one and (i == 0 or one.passing == "*")]
    signals = {
        "flags": [name for bit, name in enumerate(FLAGS) if flags >> bit & 1],
        "errno": error_number,
        "effects": [name for name, seen in zip(["cleared-flag", "errno-cleared", "environment"], effects) if seen],
    }
    return [
        {"results": [one.type.decode(data[i * SLOT + (lane + part) * one.type.size :])
                     for i, one in given for part in range(one.parts)], **signals}
        for lane in range(len(inputs))
    ]


def call_framework(subject: Json, operation: Operation, inputs: Sequence[Input], _: str) -> list[Json]:
    name, path = subject["symbol"].split(".", 1)
    module, numpy = importlib.import_module(name), importlib.import_module("numpy")
    if name == "jax":
        module.config.update("jax_enable_x64", True)

    def array(type: Format | Integer, words: Sequence[str]) -> Any:
        data = bytearray(b"".join(map(type.encode, words)))
        if name == "torch":
            device = "cuda" if subject["library"].endswith(":cuda") else "cpu"
            return module.frombuffer(data, dtype=getattr(module, type.dtype)).to(device)
        home = importlib.import_module("ml_dtypes") if type is FORMATS["bfloat16"] else numpy
        column = numpy.frombuffer(data, getattr(home, type.dtype))
        return module.numpy.asarray(column) if name == "jax" else column

    def decoded(type: Format | Integer, column: Any) -> list[str]:
        data = (column.cpu().view(module.uint8).numpy() if name == "torch" else numpy.asarray(column)).tobytes()
        return [type.decode(data[at : at + type.size]) for at in range(0, len(data), type.size)]

    with numpy.errstate(all="ignore"):
        results = operator.attrgetter(path)(module)(*map(array, operation.arguments, zip(*inputs)))
    columns = map(decoded, operation.results, results if isinstance(results, tuple) else [results])
    return [{"results": list(lane), "flags": [], "errno": 0, "effects": []} for lane in zip(*columns)]


def observe(call: Caller, operation: Operation, claim: Claim, lengths: list[int]) -> list[Json]:
    """Each distinct outcome of the input: among copies of itself, and then beside other inputs."""
    arrangements = [[claim.input] * length for length in lengths]
    for word in NEIGHBOURS if lengths[0] > 1 else []:
        other = tuple(text(type.round(parse(word), "zero")) if isinstance(type, Format) else "1"
                      for type in operation.arguments)
        # A period of two would hide a result that lands a register's width away.
        arrangements.append([other if lane % 3 else claim.input for lane in range(lengths[0])])
    seen: list[Json] = []
    for inputs in arrangements:
        for input, outcome in zip(inputs, call(inputs, claim.rounding)):
            if input == claim.input and outcome not in seen:
                seen.append(outcome)
    return seen


def call_each(callers: list[Caller], inputs: Sequence[Input], rounding: str) -> list[Json]:
    """The outcomes of the first caller, with the results of all."""
    lanes = zip(*(call(inputs, rounding) for call in callers))
    return [{**lane[0], "results": [word for one in lane for word in one.get("results", [])]} for lane in lanes]


def repeat(record: Json, claims: list[Claim], launcher: list[str]) -> dict[str, list[Json]]:
    """What each claim's call shows, by `Claim.call`. `launcher` is that of the library's `Source`."""
    subject, operation = subject_of(record), operation_of(record)
    distinct = {claim.call: claim for claim in sorted(claims, key=lambda claim: claim.result is not None)}
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as programs:
        if subject["library"].startswith("python:"):
            # An array's body, its tail and a lone number may each have their own code.
            call, lengths = functools.partial(call_framework, subject, operation), [127, 1]
        else:
            lanes = VECTOR_BYTES.get(subject["target"], 0) // operation.format.size or 1
            # SLEEF has a symbol for each result of frexp.
            by_symbol = {row["symbol"]: row for row in record["results"] or [subject]}
            parts = operation.each_result() if len(by_symbol) > 1 else [operation]
            callers: list[Caller] = []
            for row, part in zip(by_symbol.values(), parts):
                command = [*launcher, str(compile_caller(row, part, lanes, Path(folder)))]
                program = programs.enter_context(Program(command, row))
                callers.append(functools.partial(call_program, program, part))
            call, lengths = functools.partial(call_each, callers), [lanes]
        seen = {key: observe(call, operation, claim, lengths) for key, claim in distinct.items()}
    return seen
