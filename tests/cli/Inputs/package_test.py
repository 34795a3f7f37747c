"""Uses the Python package as a test of a kernel would."""

import base64
import math
import signal
import tempfile
import threading
import unittest
import xml.etree.ElementTree
from unittest import mock

import fpmath
import kernels
import numpy as np


class PackageTest(unittest.TestCase):
    def test_a_closure_runs_in_this_thread(self):
        threads, lock = set(), threading.Lock()

        def root(x):
            # A lock cannot be pickled.
            with lock:
                threads.add(threading.get_ident())
            return np.sqrt(x)

        report = fpmath.audit(root, "sqrt", range=(1, 2), correctly_rounded=True)
        self.assertTrue(report.passed, report)
        self.assertEqual(threads, {threading.get_ident()})
        self.assertEqual((report.worst.inputs, report.worst.misrounded), (2**23 + 1, 0))
        self.assertTrue(report.worst.exhaustive)

    def test_one_wrong_result_fails(self):
        report = fpmath.audit(lambda x: np.where(x == 2.25, x, np.sqrt(x)), "sqrt(x)", range=(2, 3), max_ulp=1)
        self.assertFalse(report)
        self.assertEqual((report.worst.over_limit, report.worst.worst_input), (1, (2.25,)))
        self.assertEqual((report.max_ulp, report.worst.max_abs), (0.75 * 2**23, 0.75))
        self.assertIn("The limit of 1 ULP is broken", repr(report))

    def test_a_notebook_shows_the_plot(self):
        report = fpmath.audit(lambda x: np.where(x == 2.25, x, np.sqrt(x)), "x<0 ? 0 : sqrt(x)", "binary16",
                              range=(2, 3), max_ulp=1, plot_by="4*x")
        self.assertIn("worst 768 ULP at 2.25 (9 on the axis)", report.svg)
        image, text = xml.etree.ElementTree.fromstring(f"<div>{report._repr_html_()}</div>")
        self.assertEqual(base64.b64decode(image.get("src").partition(",")[2]).decode(), report.svg)
        self.assertEqual(text.text, report.text)
        self.assertIsNone(fpmath.audit(np.sqrt, "sqrt", "binary16", range=(2, 3))._repr_html_())

    def test_two_arguments(self):
        ranges = [(1, 1.25), (2, 2.5)]
        self.assertTrue(fpmath.audit(np.subtract, "x-y", "binary16", range=ranges, correctly_rounded=True))
        self.assertFalse(fpmath.audit(np.subtract, "y-x", "binary16", range=ranges, correctly_rounded=True))

    def test_a_library_by_name(self):
        self.assertTrue(fpmath.audit("fpmath", "exp", range=(1, 1.01), correctly_rounded=True))
        self.assertTrue(fpmath.audit("python:numpy", "sqrt", "binary16", correctly_rounded=True))

    def test_no_limit_is_no_pass(self):
        report = fpmath.audit(np.negative, "sqrt", "binary16")
        self.assertEqual(report.max_ulp, math.inf)
        with self.assertRaisesRegex(fpmath.Error, "no limit"):
            bool(report)

    def test_an_exception_comes_with_its_input(self):
        def picky(x):
            if (x == 3).any():
                raise KeyError("three")
            return x

        with self.assertRaises(fpmath.SubjectFailure) as caught:
            fpmath.audit(picky, "x", "binary16")
        self.assertEqual(caught.exception.input, (3,))
        self.assertIsInstance(caught.exception.__cause__, KeyError)

    def test_bad_input(self):
        with self.assertRaisesRegex(fpmath.Error, "float64, not float32"):
            fpmath.audit(lambda x: x.astype(float), "x")
        with self.assertRaisesRegex(fpmath.Error, "column"):
            fpmath.audit(np.sqrt, "x+*2")
        with self.assertRaisesRegex(fpmath.Error, "a range is"):
            fpmath.audit(np.sqrt, "sqrt", range=[1, 2])
        with self.assertRaisesRegex(fpmath.Error, "sqrtf is binary32"):
            fpmath.audit(np.sqrt, "sqrtf", "binary64", range=(1, 1), max_ulp=1)

    def test_bounds_are_included(self):
        for low, high in [(np.float32(1.1), np.float32(1.1)), (2 - 2**-23, 2 - 2**-23)]:
            self.assertEqual(fpmath.audit(np.sqrt, "sqrt", range=(low, high)).worst.inputs, 1)
        report = fpmath.audit(np.sqrt, "sqrt", "binary16", range=(2**15, np.finfo("f2").max))
        self.assertEqual(report.worst.inputs, 1024)

    def test_the_callers_rounding_is_kept(self):
        with self.assertRaisesRegex(fpmath.Error, "sets rounding to up"):
            fpmath.audit(kernels.rounds_up, "sqrt")
        self.assertEqual(1 + math.ulp(1) / 4, 1)

    def test_a_callable_is_not_resumed(self):
        with self.assertRaisesRegex(fpmath.Error, "--resume needs a file"):
            fpmath.audit(np.sqrt, "sqrt", "binary16", options=["--resume", "absent/done"])

    def test_a_deep_temporary_folder(self):
        with tempfile.TemporaryDirectory("x" * 120) as deep, mock.patch("tempfile.tempdir", deep):
            self.assertTrue(fpmath.audit(np.sqrt, "sqrt", "binary16", correctly_rounded=True))

    def test_the_command_knows_the_c_names(self):
        # With the suffix of bfloat16, "log" would spell logb in binary16.
        with tempfile.NamedTemporaryFile("w", suffix=".c") as file:
            file.write("unsigned short same(unsigned short x) { return x; }")
            file.flush()
            report = fpmath.audit(file.name, "log", "bfloat16", range=(1, 1), options=["--symbol=same"])
        self.assertEqual((report.worst.function, report.worst.fields["format"]), ("log_bf16", "bfloat16"))
        report = fpmath.audit("glibc", "lgamma_r", range=(3, 3.001), max_ulp=8)
        self.assertEqual({row.function for row in report.rows}, {"lgammaf_r"})
        self.assertEqual(fpmath.audit("glibc", "erf", range=(1, 1)).worst.function, "erff")

    def test_a_lost_exit_status_is_no_pass(self):
        self.addCleanup(signal.signal, signal.SIGCHLD, signal.signal(signal.SIGCHLD, signal.SIG_IGN))
        self.assertFalse(fpmath.audit(lambda x: x, "sqrt", range=(1, 1.01), max_ulp=0.5).passed)
        self.assertTrue(fpmath.audit(np.sqrt, "sqrt", range=(1, 1.01), max_ulp=0.5).passed)
        with self.assertRaises(fpmath.SubjectFailure):
            fpmath.audit(lambda x: x + {}[0] if x[0] == 3 else x, "x", range=(3, 3), max_ulp=1)
        with self.assertRaisesRegex(fpmath.Error, "column"):
            fpmath.explain(np.sqrt, "x+*2", 1)

    def test_explain(self):
        self.assertRegex(fpmath.explain(np.sqrt, "sqrt", 2.25), r"result +0x1\.8p\+0")


unittest.main()
