"""Submissions on the real PyTorch, on the CPU."""

import sys
import unittest

from harness import EXAMPLES, SANITIZED, ProgramTest

SUBMISSION = """
import torch
from task import input_t, output_t
print("chatter")
def custom_kernel(data: input_t) -> output_t:
    rgb, out = data
    {first}
    out.copy_(0.2989 * rgb[..., 0] + 0.587 * rgb[..., 1] + 0.114 * rgb[..., 2])
    {last}
    return out
"""


@unittest.skipIf(SANITIZED, "Python cannot load a sanitized library")
class PythonKernels(ProgramTest):
    def check(self, first="pass", code=0, last="pass"):
        self.write("entry.py", SUBMISSION.format(first=first, last=last))
        arguments = ("--backend", "cpu", "--python", sys.executable, "--size", "5x3", "--size", "7")
        return self.report(
            "--check", "--kernel", "entry.py", *arguments, "--timeout", "1", code=code
        )

    def test_a_submission_runs_unchanged_and_leaves_nothing_behind(self):
        report = self.check()
        self.assertEqual((report["verdict"], report["notes"]), ("pass", []))
        self.assertEqual(list(self.folder.rglob("__pycache__")), [])

    def test_a_returned_tensor_is_honoured_with_a_caveat(self):
        report = self.check("out = torch.empty(out.shape)")
        self.assertIn("overruns", report["notes"][0])

    def test_a_returned_view_of_out_is_read_in_its_own_order(self):
        cases = self.check(last="if out.shape == (7, 7): return out.T", code=1)["cases"]
        # All but the diagonal.
        self.assertEqual([case["wrong"] for case in cases if case["pattern"] == "noise"], [0, 42])

    def test_a_returned_tensor_of_another_type_is_converted(self):
        self.check(last="return out.double()")
        report = self.check(last="return out.half()", code=1)
        self.assertIn("half precision", report["diagnosis"][0])

    def test_the_starter_passes(self):
        python = ("--backend", "cpu", "--python", sys.executable, "--size", "33x7")
        report = self.report("--check", "--kernel", EXAMPLES / "starter.py", *python)
        self.assertEqual((report["verdict"], report["diagnosis"]), ("pass", []))

    def test_an_exception_has_its_line_and_ends_only_its_case(self):
        cases = self.check("assert out.shape != (3, 5), 'odd'", code=1)["cases"]
        self.assertIn("line 7: AssertionError: odd", cases[0]["fault"])
        self.assertEqual(cases[-1]["verdict"], "pass")

    def test_a_hang_is_stopped(self):
        cases = self.check("out.shape == (3, 5) and __import__('time').sleep(4)", code=1)["cases"]
        self.assertIn("hung", cases[0]["fault"])

    def test_a_busy_compiler_is_no_hang_but_an_idle_child_is_no_excuse(self):
        for child, code in [("while time.process_time() < 2: pass", 0), ("time.sleep(4)", 1)]:
            command = [sys.executable, "-c", f"import time\n{child}"]
            once = "out.shape == (3, 5) and not globals().setdefault('ran', [])"
            self.check(f"{once} and ran.append(__import__('subprocess').run({command}))", code)

    def test_a_missing_pytorch_or_python_is_explained(self):
        self.write("site/torch.py", "raise ModuleNotFoundError('torch')")
        self.env["PYTHONPATH"] = str(self.folder / "site")
        for python in (sys.executable, "no-such-python"):
            result = self.run_program(
                "--check", "--kernel", EXAMPLES / "starter.py", "--python", python, code=1
            )
            self.assertRegex(result.stderr, "PyTorch.*--python")
