import sys
import unittest

from harness import EXAMPLES, SANITIZED, ProgramTest
from user_kernels import CompiledKernelTests

# As much of PyTorch as run_submission.py uses, over plain memory.
TINY_TORCH = """
import ctypes, math
float32 = None
class Size(tuple):
    def numel(self): return math.prod(self)
class Tensor:
    def __init__(self, floats, shape=()): self.floats, self.shape = floats, Size(shape)
    def view(self, shape): return Tensor(self.floats, shape)
    def data_ptr(self): return ctypes.addressof(self.floats)
    def copy_(self, other): self.floats[:] = other.floats[:]
def frombuffer(floats, dtype): return Tensor(floats)
def empty(shape, device=None): return Tensor((ctypes.c_float * math.prod(shape))(), shape)
rand = empty
"""
SUBMISSION = """
import torch
from task import input_t, output_t
print("chatter")
def custom_kernel(data: input_t) -> output_t:
    rgb, out = data
    {first}
    f = rgb.floats
    pixels = zip(f[::3], f[1::3], f[2::3])
    out.floats[:] = [0.2989 * r + 0.587 * g + 0.114 * b for r, g, b in pixels]
    return out
"""


class CppKernels(CompiledKernelTests, ProgramTest):
    extension = "cpp"

    def test_the_broken_examples_are_explained(self):
        for name, sentence in [
            ("dropped_tail", "The tail is dropped"),
            ("bgr", "swapped"),
            ("planar", "three planes"),
        ]:
            report = self.report(
                "--check", "--size", "5", "--kernel", EXAMPLES / f"broken/{name}.cpp", code=1
            )
            self.assertIn(sentence, report["diagnosis"][0])

    def test_a_missing_compiler_is_named(self):
        self.env["CXX"] = "no-such-compiler"
        result = self.run_program("--check", "--kernel", EXAMPLES / "starter.cpp", code=1)
        self.assertIn("set CXX", result.stderr)


@unittest.skipIf(SANITIZED, "Python cannot load a sanitized library")
class PythonKernels(ProgramTest):
    def check(self, first="pass", code=0):
        self.write("site/torch.py", TINY_TORCH)
        self.env["PYTHONPATH"] = str(self.folder / "site")
        self.write("entry.py", SUBMISSION.format(first=first))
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

    def test_an_exception_has_its_line_and_ends_only_its_case(self):
        cases = self.check("assert out.shape != (3, 5), 'odd'", code=1)["cases"]
        self.assertIn("line 7: AssertionError: odd", cases[0]["fault"])
        self.assertEqual(cases[-1]["verdict"], "pass")

    def test_a_hang_is_stopped(self):
        cases = self.check("out.shape == (3, 5) and __import__('time').sleep(4)", code=1)["cases"]
        self.assertIn("hung", cases[0]["fault"])

    def test_a_missing_pytorch_or_python_is_explained(self):
        self.write("site/torch.py", "raise ModuleNotFoundError('torch')")
        self.env["PYTHONPATH"] = str(self.folder / "site")
        for python in (sys.executable, "no-such-python"):
            result = self.run_program(
                "--check", "--kernel", EXAMPLES / "starter.py", "--python", python, code=1
            )
            self.assertRegex(result.stderr, "PyTorch.*--python")
