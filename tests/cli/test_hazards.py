"""What the emulator finds that pixels cannot show, and what it must not take for a mistake."""

import unittest
from functools import partialmethod

from harness import SAMPLES, ProgramTest
from hazard_kernels import MISTAKES, RIGHT, kernel

CHECK = ("--check", "--size", "1", "--size", "50x7")
FAULTS = SAMPLES / "faults/cuda"


class HazardTests:
    """The same holds on a GPU host, where the emulator looks first."""

    backend = ()

    def check(self, source, code=0):
        return self.report(*CHECK, *self.backend, self.write("k.cu", source), code=code)

    def is_one_finding_until_it_is_cured(self, mistake):
        (hazard,) = self.check(mistake.source(), code=1)["hazards"]
        here = mistake.line_of("// here")
        there = mistake.line_of("// there") or (here if mistake.kind == "race" else None)
        self.assertEqual(
            [hazard[key] for key in ("kind", "file", "line", "other_line")],
            [mistake.kind, str(self.folder / "k.cu"), here, there],
        )
        self.has_no_hazard(mistake.cured())

    def has_no_hazard(self, source):
        self.assertEqual(self.check(source)["hazards"], [])


for name, one in MISTAKES.items():
    setattr(
        HazardTests,
        f"test_{name}",
        partialmethod(HazardTests.is_one_finding_until_it_is_cured, one),
    )
for name, one in RIGHT.items():
    setattr(HazardTests, f"test_{name}", partialmethod(HazardTests.has_no_hazard, one))


class Emulated(HazardTests, ProgramTest):
    backend = ("--backend", "cpu")

    def test_a_race_fails_every_mode_though_each_pixel_is_right(self):
        mistake = MISTAKES["race_within_a_warp"]
        file = (self.write("k.cu", mistake.source()), *self.backend, "--size", "64")
        for mode in (("--check",), ("-o", "o.png"), ("--screenshot", "s.png", "--window", "64")):
            with self.subTest(mode[0]):
                result = self.run_program(*mode, *file, code=1)
                words = (result.stdout + result.stderr).replace("\n", " ")
                self.assertRegex(words, "thread . writes `swapped` on line 9, and thread . reads")
                self.assertRegex(words, r"k\.cu:9: swapped\[t \^ 1\] = y;.*k\.cu:10: .*__syncwarp")
        report = self.report("--screenshot", "s.png", "--window", "64", *file, code=1)
        self.assertEqual((report["wrong"], report["hazards"][0]["kind"]), (0, "race"))

    def test_a_blend_into_the_output_is_told_how_to_work_in_place(self):
        source = """__global__ void blend(const float* frame, float* mean, int n) {
          const int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < n) mean[i] = 0.9f * mean[i] + 0.1f * frame[i];
        }"""
        flags = ("--check", self.write("k.cu", source), *self.backend, "--size", "8")
        self.assertIn("--arg NAME=in_place", self.run_program(*flags, code=1).stdout)
        self.run_program(*flags, "--arg", "mean=in_place")

    def test_a_copy_does_not_hide_what_nobody_wrote(self):
        source = """// lumascope: --pixels gray32f:gray32f --reference none
        __global__ void mask(const float* in, float* out, int n) {
          const int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < n) out[i] = in[i] > 0.5f;
        }
        extern "C" void solve(const float* in, float* out, int width, int height) {
          const int n = width * height;
          float *first, *second;
          cudaMalloc(&first, 4 * n), cudaMalloc(&second, 4 * n);
          mask<<<n, 1>>>(in, first, n - 1);
          cudaMemcpy(second, first, 4 * n, cudaMemcpyDeviceToDevice);
          mask<<<n, 1>>>(second, out, n);
          cudaFree(first), cudaFree(second);
        }"""
        (hazard,) = self.check(source, code=1)["hazards"]
        self.assertEqual((hazard["kind"], hazard["line"]), ("uninitialised", 4))
        self.has_no_hazard(source.replace("n - 1", "n"))

    def test_an_index_that_only_some_values_give_is_caught(self):
        body = """__shared__ float table[256];
        table[t] = table[t + 128] = 0;
        __syncthreads();
        if (i < pixels) out[i] = y + table[int(rgb[3 * i] * 256)];"""
        report = self.check(kernel(body), code=1)
        self.assertEqual({hazard["kind"] for hazard in report["hazards"]}, {"out_of_bounds"})

    def test_a_race_in_the_last_block_of_a_large_image_is_caught(self):
        body = """__shared__ float last;
        if (blockIdx.x == gridDim.x - 1) last = t;
        if (i < pixels) out[i] = y;"""
        file = self.write("k.cu", kernel(body))
        report = self.report(
            "--check", *self.backend, file, "--size", "2000", "--generate", "noise", code=1
        )
        self.assertEqual(report["hazards"][0]["kind"], "race")
        self.assertIn("chosen blocks", report["notes"][0])


@unittest.skipUnless(FAULTS.is_dir(), "LUMASCOPE_SAMPLES has no faults/cuda")
class FromBugReports(ProgramTest):
    def test_each_gets_its_report_and_its_mended_twin_passes(self):
        for fault, size, found, words in [
            ("missing_barrier", "37x21", [("race", 4, 12)], "`weight` on lines 4 to 6"),
            ("early_return", "37x21", [("uninitialised", 15, 6)], "had left on line 6"),
            ("uninitialised_shared", "37x21", [("uninitialised", 8, None)], "adds to"),
            ("in_place_flip", "37x21", [("race", 6, 6)], "`image`"),
            ("misaligned_words", "37x21", [("misaligned", 13, None)], "4-byte load"),
            ("load_then_clamp", "37x21", [("out_of_bounds", n, None) for n in (10, 11)], "`in`"),
            ("grid_y_limit", "4097x4096", [], "gridDim.y"),
            ("no_dynamic_shared", "37x21", [("out_of_bounds", 5, None)], "that array 0 bytes"),
        ]:
            with self.subTest(fault):
                flags = ["--check", "--backend", "cpu", "--size", size, "--generate", "noise"]
                if (reference := FAULTS / f"{fault}_ref.cpp").exists():
                    flags += ["--reference", reference]
                report = self.report(*flags, FAULTS / f"{fault}.cu", code=1)
                hazards = report["hazards"] or []
                self.assertEqual([(h["kind"], h["line"], h["other_line"]) for h in hazards], found)
                self.assertIn(words, report["diagnosis"][0])
                self.assertNotIn("weight is", " ".join(report["diagnosis"]))
                self.assertEqual(self.report(*flags, FAULTS / f"{fault}_ok.cu")["hazards"], [])
