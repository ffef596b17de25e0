import resource
import sys
import unittest

from harness import EXAMPLES, KERNELS, QUICK, SANITIZED, ProgramTest
from user_kernels import CompiledKernelTests

# As much of PyTorch as run_submission.py uses, over plain memory.
TINY_TORCH = """
import ctypes, math
float32 = None
class Size(tuple):
    def numel(self): return math.prod(self)
class Tensor:
    dtype = float32
    def __init__(self, floats, shape=(), step=1):
        self.floats, self.shape, self.step = floats, Size(shape), step
    def is_contiguous(self): return self.step == 1
    def clone(self): return Tensor(self.floats[:: self.step], self.shape)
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

    def test_no_page_fault_lands_in_a_kernel(self):
        kernel = ("--kernel", KERNELS / "minds_page_faults.cpp")
        rows = self.report("--bench", *QUICK, "--size", "512", *kernel)["results"]
        self.assertEqual([row["verdict"] for row in rows], ["pass", "pass"])

    def test_a_kernel_that_accumulates_is_not_said_to_drop_its_tail(self):
        source = (EXAMPLES / "starter.cpp").read_text().replace("gray[i] =", "gray[i] +=")
        report = self.report("--check", "--kernel", self.write("k.cpp", source), code=1)
        self.assertIn("adds to what its output held", report["diagnosis"][-1])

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

    def test_files_of_one_name_are_told_apart(self):
        names = ["a/k.cpp", "b/k.cpp"]
        for name in names:
            self.write(name, (EXAMPLES / "starter.cpp").read_text())
        rows = self.report("--bench", *QUICK, "--size", "8", "--timing", "cold", *names)["results"]
        self.assertEqual([row["kernel"] for row in rows], names)

    def test_the_timeout_is_for_one_launch_and_not_for_a_trial_of_many(self):
        slow = (
            (EXAMPLES / "starter.cpp")
            .read_text()
            .replace("const std::size_t pixels", "usleep(4000); const auto pixels")
        )
        self.write("k.cpp", "#include <unistd.h>\n" + slow)
        self.run_program(
            "--bench", *QUICK, "--size", "8", "--timing", "sustained", "k.cpp", "--timeout", "0.5"
        )

    @unittest.skipIf(SANITIZED, "the sanitizers need the address space")
    def test_a_size_that_does_not_fit_is_left_out_of_the_sweep(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (6 << 30, 6 << 30))

        check = ("--check", "--backend", "cpu", "--size", "30000")
        result = self.run_program(*check, "--size", "4", preexec_fn=limit)
        self.assertRegex(result.stdout, "(?s)PASS in all 4 cases.*Left out at 30000×30000")
        self.assertIn(
            "nothing could be checked", self.run_program(*check, preexec_fn=limit, code=3).stderr
        )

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

    def test_a_returned_view_of_out_is_read_in_its_own_order(self):
        cases = self.check("out = torch.Tensor(out.floats, out.shape, step=-1)", code=1)["cases"]
        self.assertEqual(cases[0]["wrong"], 14)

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
