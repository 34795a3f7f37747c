"""What is measured of each function, which is the same in every library."""

import functools
import re
from collections import defaultdict
from pathlib import Path

from libraries import EXACT, library_named
from operations import Operation
from records import Json, operation_of, subject_of

# A call of these, or MPFR's, takes several times as long as most.
SLOW = re.compile(r"[jy][01n]|[lt]?gamma(_r)?|cpow")


@functools.cache
def known_inputs() -> dict[str, list[str]]:
    inputs = defaultdict(list)
    for name, input in re.findall(r"^(\w+) (.*)", Path(__file__).with_name("known.txt").read_text(), re.MULTILINE):
        inputs[name].append(input)
    return dict(inputs)


def is_complex(operation: Operation) -> bool:
    return any(one.parts == 2 for one in operation.parameters)


def is_plain(operation: Operation) -> bool:
    """Whether it is exact and has no hard cases to find."""
    return bool(EXACT.fullmatch(operation.base)) and operation.base != "sqrt"


def is_swept(operation: Operation) -> bool:
    return operation.format.size <= 4 and len(operation.arguments) == 1


def is_long_sweep(step: str, record: Json) -> bool:
    """Whether it takes a CPU through 2³² inputs."""
    on_gpu = library_named(subject_of(record)["library"]).on_gpu
    return step == "sweep" and operation_of(record).format.size == 4 and not on_gpu


def search_options(operation: Operation, count: int) -> tuple[str, ...]:
    """The count is less where an input costs more, or tells less, than beside a proved polynomial."""
    is_wide = operation.format.size > 8
    if operation.base == "cpow":
        divisor = 1000
    elif is_complex(operation) or operation.base in ("jn", "yn") or (is_wide and not is_plain(operation)):
        divisor = 100
    else:
        divisor = 10 if EXACT.fullmatch(operation.base) or operation.format.size < 4 else 1
    return *["--search"] * is_swept(operation), "--count", str(max(1, count // divisor))


def order_of(step: str, record: Json) -> tuple[int, int]:
    """The least starts first: what is quick, then the searches, then the long sweeps.

    The longest searches go first, so that the cores end together. The sweeps may be cut off, so those that tell most
    for their time go first, and the exact operations, which are quick and seldom wrong, last.
    """
    operation = operation_of(record)
    is_slow = bool(SLOW.fullmatch(operation.base))
    if step == "search":
        return 2, -(is_slow + is_complex(operation) + (operation.format.size > 8))
    if not is_long_sweep(step, record):
        return 1, 0
    return 3, 2 if is_plain(operation) else int(is_slow or library_named(subject_of(record)["library"]).is_slow)


def steps_of(record: Json) -> list[str]:
    """A search comes before a long sweep, and stands in for it until it is done."""
    steps = ["conform", *["known"] * (subject_of(record)["function"] in known_inputs())]
    if not is_swept(operation_of(record)):
        return [*steps, "search"]
    return [*steps, *["search"] * is_long_sweep("sweep", record), "sweep"]
