"""Submissions on the real PyTorch, on the CPU."""

import sys
import unittest

from harness import EXAMPLES, QUICK, SANITIZED, ProgramTest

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
# Right only while it is compiled.
COMPILED = """
import torch
@torch.compile(dynamic=False, backend="eager")
def custom_kernel(data):
    rgb, out = data
    own = torch.empty_like(out)
    own.copy_(0.2989 * rgb[..., 0] + 0.587 * rgb[..., 1] + 0.114 * rgb[..., 2])
    return own if torch.compiler.is_compiling() else -own
"""


# Right only while torch.compile gives it static shapes.
STATIC_ONLY = """
import torch
def backend(graph, inputs):
    assert not any(isinstance(value, torch.SymInt) for value in inputs), "dynamic shapes"
    return graph.forward
@torch.compile(backend=backend)
def custom_kernel(data):
    rgb, out = data
    return out.copy_(0.2989 * rgb[..., 0] + 0.587 * rgb[..., 1] + 0.114 * rgb[..., 2])
"""

# Its result takes 5 ms to become the planes that it claims to be.
SLOW_TO_MOVE = """
import time, torch
class Slow(torch.Tensor):
    def contiguous(self):
        time.sleep(0.005)
        return super().contiguous()
def custom_kernel(data):
    return data[0].permute(2, 0, 1).as_subclass(Slow)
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

    def test_a_module_level_constant_is_swept_before_others_are_made_from_it(self):
        source = SUBMISSION.format(first="pass", last="pass").replace("0.2989", "RED")
        self.write("entry.py", "PARTS: int = 1\nRED = PARTS / 10000\n" + source)
        race = ("--bench", *QUICK, "--size", "8", "--timing", "cold", "--backend", "cpu")
        kernel = ("entry.py", "--python", sys.executable)
        rows = self.report(*race, *kernel, "--sweep", "PARTS=1000,2989", code=1)["results"]
        self.assertEqual([row["verdict"] for row in rows], ["fail", "pass"])
        rows = self.report(*race, *kernel, "--sweep", "ABSENT=1", code=1)["results"]
        self.assertIn("no module-level constant ABSENT", rows[0]["fault"])

    def test_a_tensor_of_its_own_has_guard_bands_and_poison(self):
        own = "out = torch.empty(out.shape)"
        self.assertEqual(self.check(own)["notes"], [])
        past = "ctypes.memset(out.data_ptr() + out.nbytes, 0, 12)"
        cases = self.check(own, code=1, last=f"import ctypes; {past}")["cases"]
        self.assertEqual({case["overrun"] for case in cases}, {3})
        short = "own = out.new_empty(out.shape); own[:-1] = out[:-1]; return own"
        self.assertEqual(self.check(last=short, code=1)["cases"][0]["unwritten"], 5)

    def test_a_tensor_that_cannot_be_guarded_is_honoured_with_a_caveat(self):
        self.assertIn("overruns", self.check(last="return out + 0")["notes"][0])

    def test_a_tensor_of_its_own_can_race(self):
        self.write("entry.py", SUBMISSION.format(first="out = torch.empty_like(out)", last=""))
        bench = ("--bench", *QUICK, "--size", "64", "--backend", "cpu", "--python", sys.executable)
        self.assertEqual(
            [row["rank"] for row in self.report(*bench, "entry.py")["results"]], [1, 1]
        )

    def test_returning_none_fails_as_it_does_in_the_contest(self):
        self.assertIn("returned None", self.check(last="return", code=1)["cases"][0]["fault"])

    def test_the_contests_modules_can_be_imported_but_hide_none_of_the_users(self):
        check = "assert check_implementation((rgb.nan_to_num() % 1, out), out)[0]"
        self.check(
            "from reference import check_implementation, generate_input, ref_kernel; "
            "from utils import DeterministicContext, verbose_allclose; "
            "assert not verbose_allclose(*[ref_kernel(generate_input(4, 1)) for _ in 'ab']); "
            f"assert verbose_allclose(torch.ones(2), torch.zeros(2)); {check}"
        )
        self.write("utils.py", "MINE = 1")
        self.check("from utils import MINE")

    def test_torch_compile_compiles_every_size(self):
        self.write("entry.py", COMPILED)
        sizes = [word for side in range(2, 14) for word in ("--size", side)]
        python = ("--backend", "cpu", "--python", sys.executable)
        self.run_program("--check", "entry.py", *python, *sizes, "--generate", "noise")

    def test_a_function_that_is_compiled_in_its_first_call_stays_compiled(self):
        late = COMPILED.replace("@torch.compile", "#").replace("def custom_kernel", "def plain")
        late += "def custom_kernel(data): return torch.compile(plain, backend='eager')(data)"
        self.write("entry.py", late)
        python = ("--backend", "cpu", "--python", sys.executable)
        self.run_program("--check", "entry.py", *python, "--size", "5", "--generate", "noise")

    def test_a_benchmark_compiles_for_each_size_as_if_it_were_the_first(self):
        self.write("entry.py", STATIC_ONLY)
        bench = ("--bench", *QUICK, "--size", "40", "--size", "56", "--timing", "gpumode")
        rows = self.report(*bench, "entry.py", "--backend", "cpu", "--python", sys.executable)
        self.assertEqual([row["verdict"] for row in rows["results"]], ["pass", "pass"])

    def test_a_missing_ninja_or_toolkit_is_named(self):
        self.env.pop("CUDA_HOME", None)
        for line, words in [
            ("extension.is_ninja_available = bool; extension.verify_ninja_availability()", "ninja"),
            ("extension.load_inline('k', '', cuda_sources='int x;')", "CUDA Toolkit"),
        ]:
            self.write("entry.py", f"import torch.utils.cpp_extension as extension\n{line}")
            python = ("--backend", "cpu", "--python", sys.executable)
            result = self.run_program("--check", "entry.py", *python, code=3)
            self.assertRegex(result.stderr, f"it needs (the )?{words}")

    def test_printing_outlives_a_closed_stderr(self):
        self.write("entry.py", SUBMISSION.format(first="print('more')", last=""))
        python = ("--backend", "cpu", "--python", sys.executable)
        process = self.start("--check", "entry.py", *python, "--size", "4")
        process.stderr.close()
        self.assertEqual(process.wait(timeout=200), 0)

    def test_a_returned_view_of_out_is_read_in_its_own_order(self):
        cases = self.check(last="if out.shape == (7, 7): return out.T", code=1)["cases"]
        # All but the diagonal.
        self.assertEqual([case["wrong"] for case in cases if case["pattern"] == "noise"], [0, 42])

    def test_a_returned_view_of_the_input_is_no_read_outside_it(self):
        self.write("same.py", "def custom_kernel(data):\n    return data[0]\n")
        job = ("--reference", "normalise", "--pixels", "rgb32f:rgb32f", "--size", "8")
        self.run_program("--check", "same.py", "--backend", "cpu", "--python", sys.executable, *job)

    def test_the_copy_that_a_permuted_view_leaves_undone_is_timed(self):
        self.write("view.py", SLOW_TO_MOVE)
        job = ("--reference", "normalise", "--pixels", "rgb32f:rgb32f-planar", "--size", "8")
        python = ("--backend", "cpu", "--python", sys.executable)
        (row,) = self.report("--bench", *QUICK, "--timing", "cold", "view.py", *python, *job)[
            "results"
        ]
        self.assertGreater(row["min_us"], 5000)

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
                "--check", "--kernel", EXAMPLES / "starter.py", "--python", python, code=3
            )
            self.assertRegex(result.stderr, "PyTorch.*--python")
