"""Wrong kernels that only one part of the checks can catch."""

import signal

from gray_kernel import gray
from harness import SANITIZED, ProgramTest


class NearMisses(ProgramTest):
    def check(self, source, *more, code=1):
        kernel = self.write("k.cpp", source)
        return self.report("--check", "--kernel", kernel, "--size", "40", *more, code=code)

    def test_bytes_that_are_wrong_only_in_the_first_launch(self):
        self.check(gray(in_bytes=True), "--pixels", "rgb8", code=0)
        once = gray("static int calls; if (calls++ == 0) out[7] += 9;", in_bytes=True)
        self.assertEqual(self.check(once, "--pixels", "rgb8")["cases"][0]["wrong"], 1)

    def test_a_slip_in_any_one_launch(self):
        # The launches at a size: two plain, one over the old result, two fenced, and one moved.
        for slip, key in [("out[7] = 9", "wrong"), ("out[pixels] = 9", "overrun")]:
            source = gray(f'static int calls; if (++calls == atoi(getenv("SLIP_AT"))) {slip};')
            for call in range(3, 7):
                with self.subTest(slip, call=call):
                    self.env["SLIP_AT"] = str(call)
                    case = self.check("#include <cstdlib>\n" + source)["cases"][0]
                    self.assertEqual(case[key], 1)
                    self.assertFalse(case["keeps_old_result"] or case["keeps_addresses"])

    def test_keeping_the_first_addresses_of_each_size(self):
        for image in ("in", "out"):
            keeping = f"""static float* kept; static long size;
                if (size != pixels) kept = {image};
                size = pixels, {image} = kept;
                for (long i"""
            report = self.check(gray().replace("for (long i", keeping))
            self.assertTrue(report["cases"][0]["keeps_addresses"])
            self.assertIn("when its images move", report["diagnosis"][0])

    def test_wrong_only_on_black_or_white(self):
        reference = ("--reference", self.write("ref.cpp", gray()), "--pixels", "rgb32f:gray32f")
        for level, more in [(0, reference), (1, reference), (1, ())]:
            factor = f"(p[0] == {level} && p[1] == {level} && p[2] == {level} ? NAN : 1)"
            cases = self.check("#include <cmath>\n" + gray(factor=factor), *more)["cases"]
            self.assertEqual([c["pattern"] for c in cases if c["verdict"] == "fail"], ["bars"])

    def test_another_crash_beside_the_fence_is_no_overread(self):
        if SANITIZED:
            self.skipTest("the sanitizers take the signal")
        source = gray("static int calls; if (++calls == 4) *(volatile int*)8 = 1;")
        case = self.check(source)["cases"][0]
        self.assertFalse(case["overread"])
        self.assertIn("writing at 0x8", case["fault"])

    def test_adding_to_what_lies_beyond_the_output(self):
        report = self.check(gray("out[pixels] += in[0];"))
        self.assertEqual(report["cases"][0]["overrun"], 1)

    def test_letting_alpha_into_the_gray(self):
        self.check(gray(channels=4), "--pixels", "rgba32f", code=0)
        self.check(gray(channels=4, factor="p[3]"), "--pixels", "rgba32f")

    def test_a_parent_that_ignores_its_children_does_not_hide_a_crash(self):
        kernel = self.write("k.cpp", gray("__builtin_trap();"))
        result = self.run_program(
            *("--check", "--kernel", kernel, "--size", "4"),
            code=1,
            preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN),
        )
        self.assertIn("SIGILL", result.stdout)

    def test_a_reference_that_fails_at_other_sizes_gives_no_pass(self):
        reference = self.write("ref.cpp", gray("if (width == 1) __builtin_trap();"))
        result = self.run_program(
            *("--kernel", self.write("k.cpp", gray()), "--reference", reference),
            *(
                "--pixels",
                "rgb32f:gray32f",
                "--size",
                "64",
                "--screenshot",
                "s.png",
                "--window",
                "64",
            ),
            code=2,
        )
        self.assertNotIn("PASS", result.stdout)
