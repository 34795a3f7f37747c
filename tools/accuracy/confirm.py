"""Decides a claim from the plain call and the exact result alone."""

import contextlib
import errno
import math
import re
from dataclasses import dataclass
from fractions import Fraction

from claims import Claim
from formats import INVALID, Format, Number, is_finite, is_infinite, is_nan, is_negative, magnitude, parse, signed, text
from libraries import CORRECT, LARGE_ERROR, library_named
from operations import Operation, Type
from records import Json, operation_of, subject_of
from reference import exact

STEPPING = ("nextafter", "nexttoward")
# These raise no flag, even for a signalling NaN.
QUIET = re.compile(r"fabs|copysign|is.*|finite|totalorder.*|[gs]etpayload.*|creal|cimag|conj|cproj")


class Refuted(Exception):
    pass


@dataclass(frozen=True)
class Defect:
    """With `documented`, the result is wrong but the library's documents allow it."""

    cause: str
    shown: str
    has_result: bool = False
    error: Number = 0.0
    documented: bool = False


def rounded(type: Type, x: Number, rounding: str) -> Number:
    if isinstance(type, Format):
        return type.round(x, rounding)
    low = 0 if "unsigned" in type.c_type else -(256**type.size // 2)
    return x or 0.0 if low <= x < low + 256**type.size else math.nan


def error_of(type: Type, result: Number, value: Number) -> Number:
    if is_nan(result) or not is_finite(value):
        return math.inf
    if not isinstance(type, Format):
        return abs(Fraction(result) - Fraction(value))
    finite = signed(type.beyond, result) if is_infinite(result) else result
    return abs(Fraction(finite) - Fraction(value)) / type.ulp(value)


def deserved_flags(operation: Operation, x: list[Number], values: list[Number], rounding: str) -> set[str]:
    flags = set()
    for type, value in zip(operation.results, values):
        correct = rounded(type, value, rounding)
        quiet = any(map(is_nan, x)) and isinstance(type, Format) and "fromfp" not in operation.base
        if is_nan(correct):
            flags |= set() if quiet else {"invalid"}
        elif not isinstance(type, Format):
            continue
        elif operation.base in STEPPING:
            if x[0] != x[1] and not type.least_normal <= magnitude(value) < math.inf:
                flags |= {"overflow" if is_infinite(value) else "underflow", "inexact"}
        elif is_infinite(value):
            flags |= {"divbyzero"} if all(map(is_finite, x)) and "next" not in operation.base else set()
        elif isinstance(value, Fraction) and correct != value:
            flags.add("inexact")
            if abs(type.unbounded(value, rounding)) >= type.beyond:
                flags.add("overflow")
            if abs(value) < type.least_normal:
                flags.add("underflow")
    if operation.base.endswith(("rint", "fpx")) and operation.base != "nearbyint" and "invalid" not in flags:
        flags |= {"inexact"} if isinstance(x[0], Fraction) and values[0] != x[0] else set()
    return flags


def signal_defect(rule: str, seen: Json, deserved: set[str]) -> Defect:
    verb, _, what = rule.partition("-")
    error = errno.errorcode.get(seen["errno"], "0")
    wanted = "EDOM" if "invalid" in deserved else "ERANGE" if deserved - {"inexact"} else "0"
    if rule in seen["effects"]:
        broken = True
    elif what == "errno":
        broken = error != wanted and verb == ("missing" if error == "0" else "spurious" if wanted == "0" else "wrong")
    else:
        broken = (what in deserved, what in seen["flags"]) == (verb == "missing", verb == "spurious")
        broken &= verb in ("missing", "spurious")
    shown = f"errno {error}; {' '.join(seen['flags']) or 'no flag'}"
    if not broken:
        raise Refuted(f"the call gives {shown}, and deserves errno {wanted}; {' '.join(sorted(deserved)) or 'no flag'}")
    return Defect(rule, shown)


def value_cause(result: Number, correct: Number, error: Number, bound: float, rule: str) -> str:
    if is_nan(result) or is_nan(correct):
        return "NaN for a number" if is_nan(result) else "a number for a NaN"
    if is_infinite(result) != is_infinite(correct):
        return "infinity for a finite value" if is_infinite(result) else "a finite value for infinity"
    if result == -correct:
        return "wrong sign" if result else "wrong sign of zero"
    if bound == CORRECT and error <= 1:
        return "misrounded"
    if error > min(bound, LARGE_ERROR):
        return "large error"
    return "small error" if rule == "error" else "wrong special value"


def value_defect(subject: Json, operation: Operation, claim: Claim, word: str, value: Number) -> Defect:
    type, x, result = operation.results[claim.output], list(map(parse, claim.input)), parse(word)
    if operation.base in ("fabs", "copysign") and is_nan(x[0]) and is_nan(result):
        # These may change the sign bit alone.
        kept = "-" * (operation.base == "copysign" and is_negative(x[1])) + claim.input[0].lstrip("-")
        if word != kept:
            return Defect("another NaN", f"`{word}` for `{kept}`", True)
    if operation.base == "remquo" and claim.output == 1:
        result = signed(magnitude(result) % 8, result)
    correct = rounded(type, value, claim.rounding)
    allowed = [correct]
    if not isinstance(type, Format) and is_nan(correct):
        # C leaves an integer open where none is right, but for the exponent of a zero, an infinity or a NaN.
        top = Fraction(256**type.size // 2)
        ends: list[Number] = [top - 1] if value > 0 else [-top, 1 - top if value < 0 else top - 1]
        allowed = ends if "logb" in operation.base else [result]
        correct = allowed[0]
    if text(result) in map(text, allowed):
        raise Refuted(f"{word} is the correct result")
    library = library_named(subject["library"], subject["version"])
    promise = next(one for one in library.promises_for(subject["function"], operation) if one.applies(x))
    error = error_of(type, result, value)
    if claim.rule == "error" and error <= library.least_bound(subject["function"], operation) != CORRECT:
        raise Refuted(f"{word} is only {float(error):.3g} ULP off")
    within = result != correct and promise.ulp != CORRECT and error <= promise.ulp
    documented = (
        promise.ulp == math.inf
        or (within and (claim.rule == "error" or (bool(promise.names) and is_infinite(result) != is_infinite(correct))))
        or (promise.may_overflow and result == signed(math.inf, value))
        or (is_finite(result) and is_finite(value) and abs(Fraction(result) - Fraction(value)) < promise.absolute)
        or (library.may_flush and any(0 < magnitude(one) < operation.format.least_normal for one in [*x, value]))
    )
    wanted = text(correct) if isinstance(type, Format) else str(int(correct))
    cause = INVALID if word == INVALID else value_cause(result, correct, error, promise.ulp, claim.rule)
    cause = cause if isinstance(type, Format) else "wrong integer"
    return Defect(cause, f"`{word}` for `{wanted}`", True, error, documented)


def mixes_lanes(type: Type, words: list[str]) -> bool:
    """Whether one input's results are far apart. Then fpmath's cannot be repeated without the inputs beside it."""
    numbers = [number for number in map(parse, words) if is_finite(number)]
    return any(error_of(type, number, numbers[0]) > LARGE_ERROR for number in numbers)


def lanes_defect(words: list[str]) -> Defect:
    distinct = list(dict.fromkeys("nan" if "nan" in one else one for one in words))
    if len(distinct) == 1:
        raise Refuted(f"the plain call gives {words[0]} in every lane")
    return Defect("depends on other lanes", f"`{distinct[0]}` or `{distinct[1]}`")


def confirm(record: Json, claim: Claim) -> Defect:
    subject, operation = subject_of(record), operation_of(record)
    outcomes = record["calls"].get(claim.call)
    if not outcomes:
        raise Refuted("no plain call was made")
    crash = next((outcome["crash"] for outcome in outcomes if "crash" in outcome), None)
    if (claim.rule == "crash") != bool(crash):
        raise Refuted(f"the plain call ends with {crash or 'a result'}")
    if crash:
        return Defect("crash", crash)

    words = list(dict.fromkeys(outcome["results"][claim.output] for outcome in outcomes))
    x = list(map(parse, claim.input))
    word = words[0]
    same: list[str] = []
    if claim.result is not None:
        # For some invalid encodings, fpmath gives the number that the processor reads.
        same = [one for one in words if one == INVALID or text(parse(one)) == text(parse(claim.result))]
        if not same and mixes_lanes(operation.results[claim.output], words):
            return lanes_defect(words)
        if not same:
            raise Refuted(f"the plain call gives {' or '.join(words)}, not {claim.result}")
        word = same[0]
    if claim.rule == "lanes":
        return lanes_defect(words)

    if claim.rule not in ("value", "error") and QUIET.fullmatch(operation.base):
        return signal_defect(claim.rule, outcomes[0], set())
    try:
        values = exact(operation, x, claim.rounding)
        value = values[claim.output]
    except (AttributeError, IndexError) as error:
        raise Refuted("reference.py lacks this function") from error
    if claim.rule in ("value", "error"):
        if claim.result is None:
            word = max(words, key=lambda one: error_of(operation.results[claim.output], parse(one), value))
        # Lanes may give different NaNs, of which only some are wrong.
        for other in same[1:]:
            with contextlib.suppress(Refuted):
                return value_defect(subject, operation, claim, other, value)
        return value_defect(subject, operation, claim, word, value)
    if operation.base in STEPPING:
        # C ties their flags to the value that they return.
        values = [parse(word)]
    deserved = deserved_flags(operation, x, values, claim.rounding)
    if any("snan" in one for one in claim.input):
        deserved.add("invalid")
    return signal_defect(claim.rule, outcomes[0], deserved)
