"""close_rows.py A.json B.json: succeeds if two audits differ only by their oracles' tolerance."""

import json
import math
import sys

# Of two errors that nearly tie, either may be named.
NAMED_BY_RANK = {"worst_input", "worst_result", "worst_correct", "again"}


def close(a, b):
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(key in NAMED_BY_RANK or close(a[key], b[key]) for key in a)
    if isinstance(a, list):
        return len(a) == len(b) and all(map(close, a, b))
    return math.isclose(a, b, rel_tol=1e-6) if isinstance(a, float) else a == b


first, second = (json.load(open(path))["results"] for path in sys.argv[1:])
assert first and len(first) == len(second)
for one, other in zip(first, second):
    # The key stands for the options, and --oracle is one of them.
    for field in one.keys() - NAMED_BY_RANK - {"stages_key"}:
        assert close(one[field], other[field]), field
