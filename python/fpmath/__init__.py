"""How wrong is a function from arrays to arrays? docs/kernels.md shows the use.

    report = fpmath.audit(lambda x: 1 / (1 + numpy.exp(-x)), "sigmoid", range=(-10, 10), max_ulp=4)
    assert report.passed, report
"""

from ._audit import audit, explain
from ._check import Check, check
from ._diff import Diff, DiffRow, diff
from ._report import Error, Report, Row, SubjectFailure

__all__ = ["Check", "Diff", "DiffRow", "Error", "Report", "Row", "SubjectFailure", "audit", "check", "diff", "explain"]
