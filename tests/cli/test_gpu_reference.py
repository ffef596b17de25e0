"""--reference on a GPU: the examples, and bare kernels in the shapes that other operations have."""

import os
import unittest
from pathlib import Path

import numpy as np
from harness import EXAMPLES, QUICK, ProgramTest, has_gpu
from operations import INVERT, PLANAR, blur
from PIL import Image
from served import ServedTest

needs_gpu = unittest.skipUnless(has_gpu(), "no CUDA device")
SIZES = [word for size in ("1", "33x7", "256", "301x517") for word in ("--size", size)]


def example(name, kernel):
    return "--reference", EXAMPLES / name / "reference.cpp", EXAMPLES / name / kernel


@needs_gpu
class Examples(ProgramTest):
    def test_the_fast_blur_passes(self):
        self.run_program("--check", *SIZES, *example("blur", "fast.cu"))

    def test_the_fast_sobel_passes(self):
        self.run_program("--check", *example("sobel", "fast.cu"))

    def test_the_broken_ones_are_explained(self):
        for name, words in [
            ("blur", "tile seams, every 16 columns and every 16 rows."),
            ("sobel", "Only the border is wrong, 1 pixel wide on all four sides."),
        ]:
            result = self.run_program("--check", *SIZES, *example(name, "broken.cu"), code=1)
            self.assertIn(words, result.stdout)


@needs_gpu
class Shapes(ProgramTest):
    def test_a_tone_curve_in_place_on_planes_of_bytes(self):
        kernel = """__global__ void halve(unsigned char* image, int width, int height) {
          const int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < width * height) for (int c = 0; c < 3; ++c) image[c * width * height + i] /= 2;
        }"""
        reference = blur(radius=0, layout=PLANAR, type="unsigned char", factor=0.5)
        files = ("--reference", self.write("ref.cpp", reference), self.write("k.cu", kernel))
        self.run_program("--check", *SIZES, *files, "--pixels", "rgb8-planar:rgb8-planar")

    def test_a_flip_of_three_channels_takes_the_alpha_along(self):
        kernel = """__global__ void flip(const uchar3* in, uchar3* out, int width, int height) {
          int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
          if (x < width && y < height) out[y * width + x] = in[(height - 1 - y) * width + x];
        }"""
        source = np.random.default_rng(1).integers(0, 256, (70, 90, 4), np.uint8)
        Image.fromarray(source).save(self.folder / "a.png")
        self.run_program("a.png", self.write("k.cu", kernel), "-o", "b.png")
        np.testing.assert_array_equal(Image.open(self.folder / "b.png"), source[::-1])

    def test_a_bare_reference_judges_a_python_kernel_in_a_race(self):
        reference = """__global__ void invert(const float* in, float* out, int samples) {
          const int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < samples) out[i] = 1 - in[i];
        }"""
        files = ("--reference", self.write("ref.cu", reference), self.write("k.py", INVERT))
        race = ("--bench", *QUICK, "--size", "1024", "--pixels", "rgb32f:rgb32f")
        report = self.report(*race, *files)
        self.assertEqual([row["rank"] for row in report["results"]], [1, 1])
        self.assertEqual([ceiling["name"] for ceiling in report["ceilings"]], ["copy"] * 2)


@needs_gpu
class Live(ServedTest):
    backend = ("--transport", "zero-copy")

    def test_the_blur_is_edited_from_fail_to_pass(self):
        broken = (EXAMPLES / "blur/broken.cu").read_text()
        judge = ("--reference", EXAMPLES / "blur/reference.cpp")
        view = ("--size", "640x400", "--view", "error")
        self.serve(*view, *judge, self.write("blur.cu", broken), panels=True)
        page = self.watch((1440, 860), verdict="· FAIL")
        page.press("6")
        self.write("blur.cu", broken.replace("kHalo = 0", "kHalo = 1"))
        self.wait_for_title(page, "PASS")

        def has_colour(x):
            colours = page.snapshot().crop((x, 350, x + 400, 500)).getcolors(1 << 24)
            return any(max(colour) - min(colour) > 60 for _, colour in colours)

        self.wait_for(lambda: has_colour(80) and has_colour(640), "both pictures in colour")
        if folder := os.environ.get("LUMASCOPE_PICTURES"):
            page.snapshot().save(Path(folder) / "blur.png")
        self.quit(page)
