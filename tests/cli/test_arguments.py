"""Kernels that take more than one image and its size, called through a `solve` or from Python."""

import json
import shlex
import sys
import unittest

import host_kernels as k
import numpy as np
from clips import y4m
from harness import QUICK, SANITIZED, ProgramTest
from PIL import Image

SIZE = ("--size", "34x18")


class JobTest(ProgramTest):
    def flags(self, kernel, reference, name="k.cpp"):
        if "\n" in reference:
            is_python = "def " in reference
            if is_python and SANITIZED:
                self.skipTest("Python cannot load a sanitized library")
            reference = self.write("r.py" if is_python else "r.cpp", reference)
        chosen = ("--reference", reference) if reference else ()
        return ("--kernel", self.write(name, kernel), *chosen, "--python", sys.executable)

    def check(self, kernel, reference, *flags, code=0):
        return self.report("--check", *self.flags(kernel, reference), *flags, code=code)

    def fails(self, kernel, reference, *flags, saying=""):
        report = self.check(kernel, reference, *flags, code=1)
        self.assertIn(saying, " ".join(report["diagnosis"]))
        return report

    def refuses(self, kernel, reference, *flags, saying):
        self.refused("--check", *self.flags(kernel, reference), *flags, saying=saying)

    def converted(self, kernel, reference, *flags):
        self.run_program(*self.flags(kernel, reference), *flags, "-o", "out.npy", "--force")
        return np.load(self.folder / "out.npy")


class Scalars(JobTest):
    def test_a_value_reaches_the_kernel_and_its_reference(self):
        for reference in (k.SHIFT_IN_NUMPY, k.shift()):
            report = self.check(k.shift(), reference, "--arg", "radius=3", *SIZE)
            self.assertEqual((report["verdict"], report["args"]), ("pass", {"radius": 3}))
        self.fails(k.shift("2"), k.SHIFT_IN_NUMPY, "--arg", "radius=3", *SIZE)

    def test_the_ends_of_a_range_are_tried_and_the_printed_command_shows_the_failure(self):
        capped = k.shift("std::min(radius, 8)")
        self.check(capped, k.shift(), "--arg", "radius=3:0..8", *SIZE)
        flags = (*self.flags(capped, k.shift()), "--arg", "radius=3:1..15", *SIZE)
        text = self.run_program("--check", *flags, code=1).stdout
        self.assertIn("It fails only with radius=15", text)
        command = shlex.split(text.splitlines()[-1])[1:]
        self.assertIn("radius=15", command)
        self.run_program(*command, "--screenshot", "s.png", "--frames", "1", code=1)

    def test_an_argument_can_be_swept(self):
        capped = k.shift("std::min(radius, 2)")
        report = self.check(capped, k.shift(), "--sweep", "radius=1,2,3", *SIZE, code=1)
        self.assertEqual([one["verdict"] for one in report["kernels"]], ["pass", "pass", "fail"])
        flags = self.flags(k.shift(), k.shift())
        rows = self.report("--bench", *flags, "--sweep", "radius=1,2", *SIZE, *QUICK)["results"]
        self.assertEqual({row["args"]["radius"] for row in rows}, {1, 2})

    def test_more_parameters_than_registers_all_arrive(self):
        whole, real = "abcdefg", "ijklmnopqr"
        parameters = ", ".join(
            [f"{'short' if name < 'c' else 'int'} {name}_" for name in whole]
            + [f"{'double' if name < 'k' else 'float'} {name}_" for name in real]
        )
        stores = "".join(f"out[{i}] = {name}_;" for i, name in enumerate(whole + real))
        kernel = k.solve(f"const float* in, float* out, {parameters}", stores)
        values = [*range(-3, 4), *(i + 0.5 for i in range(len(real)))]
        flags = [f"--arg={n}_={v}" for n, v in zip(whole + real, values, strict=True)]
        got = self.converted(kernel, "none", *flags, "--size", "17x1")
        self.assertEqual(got.ravel().tolist(), values)

    def test_a_solves_sides_go_by_their_names(self):
        kernel = k.solve(
            "uint8_t* out, const uint8_t* in, int rows, int cols",
            """for (int y = 0; y < rows; ++y) for (int x = 0; x < cols; ++x)
                 out[y * cols + x] = in[y * cols + cols - 1 - x];""",
            "--pixels gray8:gray8",
        )
        report = self.check(kernel, "def reference(image):\n  return image[:, ::-1]", *SIZE)
        self.assertIn("rows=height, cols=width", report["kernels"][0]["assumed"])

    def test_bad_input_says_why(self):
        for flags, saying in [
            ((), "--arg radius=3"),
            (("--arg", "radius=1", "--arg", "raduis=2"), "no parameter raduis"),
            (("--arg", "radius=1.5"), "cannot hold 1.5"),
            (("--arg", "radius=[1,2]"), "takes 1 number, and not 2"),
            (("--arg", "radius=large"), "'large' is none"),
            (("--arg", "radius=20:1..15"), "not within"),
            (("--arg", "radius=1/0"), "finite"),
            (("--arg", "radius=2*wdth"), "wdth is not one of"),
            (("--arg", "radius=1", "--batch", "2"), "one image at a time"),
            (("--arg", "radius=1", "--reference", "blurr"), "gaussian"),
        ]:
            with self.subTest(flags):
                self.refuses(k.shift(), "", *flags, *SIZE, saying=saying)
        self.refused("--check", "--arg", "radius=1", saying="--arg needs a kernel file")


class Tables(JobTest):
    def test_a_table_is_a_list_or_an_array_however_that_was_saved(self):
        taps = np.array([[1, 2, 5]])
        flags = ("--generate", "noise", *SIZE)
        listed = self.converted(
            k.row_filter(), k.ROW_FILTER_IN_NUMPY, "--arg=filter=[1,2,5]", *flags
        )
        for array in (taps.astype(">f8"), np.asfortranarray(taps.T.astype("i2"))):
            np.save(self.folder / "taps.npy", array)
            saved = self.converted(k.row_filter(), "none", "--arg=filter=taps.npy", *flags)
            np.testing.assert_array_equal(saved, listed)

    def test_a_flipped_filter_fails(self):
        self.fails(k.row_filter("2 - k"), k.ROW_FILTER_IN_NUMPY, "--arg", "filter=[1,2,5]", *SIZE)

    def test_a_file_in_a_comment_lies_beside_its_kernel(self):
        self.write("in/k.cpp", "// lumascope: --arg filter=taps.npy\n" + k.row_filter())
        self.refused("--check", "in/k.cpp", *SIZE, saying="in/taps.npy")
        np.save(self.folder / "in/taps.npy", [1.0, 2, 3])
        self.run_program("--check", "in/k.cpp", *SIZE)


class OtherSizes(JobTest):
    def test_a_formula_follows_the_input_through_the_sweep(self):
        flags = ("--out-size", "width/2,(height+1)/2", "--generate", "noise")
        report = self.check(k.nearest(), k.nearest(), *flags)
        for case in report["cases"]:
            expected = (case["width"] // 2, (case["height"] + 1) // 2)
            self.assertEqual((case["out_width"], case["out_height"]), expected)
        self.assertGreater(len(report["cases"]), 40)

    def test_a_fixed_size_is_varied_too(self):
        by_fours = k.nearest("out_width / 4 * 4")
        flags = ("--out-size", "16x12", "--generate", "noise")
        self.check(by_fours, k.NEAREST_IN_NUMPY, *flags, *SIZE)
        self.fails(by_fours, k.nearest(), *flags, saying="only with --out-size 37x53")

    def test_the_result_is_saved_and_timed_at_its_own_size(self):
        flags = (*SIZE, "--out-size", "height,3")
        self.assertEqual(self.converted(k.nearest(), k.NEAREST_IN_NUMPY, *flags).shape, (3, 18, 3))
        row = self.report("--bench", *self.flags(k.nearest(), k.nearest()), *flags, *QUICK)
        row = row["results"][0]
        self.assertAlmostEqual(row["gbps"] * row["median_us"] * 1e3, 3 * (34 * 18 + 18 * 3))

    def test_a_size_that_cannot_be_is_refused(self):
        for size, saying in [
            ("0x4", "no pixels"),
            ("width/40,height", "no pixels"),
            ("width", "not a size"),
            ("wide,height", "wide is not one of"),
            ("width*9999,height", "too large"),
        ]:
            with self.subTest(size):
                self.refuses(k.nearest(), "none", "--out-size", size, *SIZE, saying=saying)
        self.refuses(
            k.nearest(), k.INVERT_IN_NUMPY, "--out-size", "4x4", *SIZE, saying="--out-size"
        )

    def test_a_histogram_starts_at_zero_and_is_exact(self):
        counts = self.converted(k.histogram(), k.HISTOGRAM_IN_NUMPY, *SIZE)
        self.assertEqual((counts.sum(), counts.size, counts.dtype), (34 * 18, 256, np.int32))
        self.check(k.histogram(), "histogram", *SIZE)
        self.report("--bench", *self.flags(k.histogram(), "histogram"), *SIZE, *QUICK)
        self.fails(k.histogram("1L * width * height - 1"), k.HISTOGRAM_IN_NUMPY, *SIZE)

    def test_a_large_sum_is_not_rounded(self):
        def total(start):
            body = f"*sum += {start}; for (int i = 0; i < width * height; ++i) *sum += in[i];"
            return k.solve("const uint8_t* in, int* sum, int width, int height", body)

        flags = ("--pixels", "gray8:gray32", "--out-size", "1x1", *SIZE)
        self.check(total(2**30), total(2**30), *flags)
        self.fails(total(2**30 + 1), total(2**30), *flags)


class SeveralImages(JobTest):
    def test_a_further_input_is_noise_or_a_file_that_is_tiled(self):
        self.check(k.BLEND, k.BLEND_IN_NUMPY, *SIZE)
        self.fails(k.BLEND.replace("overlay[i]", "overlay[0]"), k.BLEND_IN_NUMPY, *SIZE)
        logo = np.random.default_rng(1).integers(0, 256, (5, 7, 3), dtype=np.uint8)
        Image.fromarray(logo).save(self.folder / "logo.png")
        flags = ("--arg", "overlay=logo.png", "--arg", "share=1", *SIZE)
        got = self.converted(k.BLEND, k.BLEND_IN_NUMPY, *flags)
        np.testing.assert_array_equal(got, np.tile(logo, (4, 5, 1))[:18, :34])

    def test_every_output_is_judged_in_every_mode(self):
        for mode in (("--check",), ("--bench", *QUICK), ("-o", "o.npy", "--force")):
            for factor, code in [("2.f", 0), ("2.5f", 1)]:
                flags = self.flags(k.two_outputs(factor), k.TWO_OUTPUTS_IN_NUMPY)
                result = self.run_program(*mode, *flags, *SIZE, code=code)
                self.assertEqual("the output `twice`" in result.stdout + result.stderr, code == 1)

    def test_every_image_of_a_batch_is_judged(self):
        self.check(k.invert_batch(), k.INVERT_IN_NUMPY, *SIZE)
        self.fails(k.invert_batch("0"), k.INVERT_IN_NUMPY, *SIZE, saying="with --batch 3")
        skips_one = k.invert_batch("(n == 5 ? 4 : n)")
        self.fails(
            skips_one, k.INVERT_IN_NUMPY, "--batch", "8", *SIZE, saying="image 5 of the batch"
        )

    def test_each_plane_gets_a_pitch_of_its_own(self):
        sizes = ("--size", "34x18", "--size", "2x2")
        report = self.check(k.planes_of_i420(), k.PLANES_OF_I420_IN_NUMPY, *sizes)
        self.assertTrue(any(case["pitched"] for case in report["cases"]))
        mixed_up = k.planes_of_i420("cb_pitch")
        self.fails(mixed_up, k.PLANES_OF_I420_IN_NUMPY, *sizes, saying="wrong on padded ones")
        self.refuses(k.planes_of_i420(), "none", "--size", "33x18", saying="needs even sides")


class References(JobTest):
    def test_with_none_nothing_vouches_for_the_values(self):
        flags = ("--arg", "radius=1", *SIZE)
        for reference in ("none", ""):
            report = self.check(k.shift(), reference, *flags)
            self.assertEqual((report["verdict"], report["reference"]), ("unjudged", "none"))
            self.assertIsNone(report["cases"][0]["wrong"])
        for mode in (("--check",), ("--bench", *QUICK), ("-o", "o.npy")):
            result = self.run_program(*mode, *self.flags(k.shift(), "none"), *flags)
            self.assertNotIn("PASS", result.stdout + result.stderr)
        self.fails(k.shift().replace("y < height", "y < height - 1"), "none", *flags, saying="row")

    def test_a_golden_image_judges_its_one_input(self):
        source = np.random.default_rng(2).integers(0, 256, (9, 12), dtype=np.uint8)
        Image.fromarray(source).save(self.folder / "in.png")
        Image.fromarray(255 - source).save(self.folder / "right.png")
        np.save(self.folder / "right.npy", 255 - source.astype(np.int64))
        np.save(self.folder / "wrong.npy", np.roll(255 - source, 1))
        np.save(self.folder / "small.npy", source[1:])
        for golden in ("right.png", "right.npy"):
            self.assertEqual(self.check(k.invert_batch(), golden, "in.png")["verdict"], "pass")
        self.report("--bench", *self.flags(k.invert_batch(), "right.png"), "in.png", *QUICK)
        self.fails(k.invert_batch(), "wrong.npy", "in.png", saying="wrong at 12×9")
        self.refuses(k.invert_batch(), "right.png", saying="for one input")
        self.refuses(k.invert_batch(), "small.npy", "in.png", saying="12×8")

    def test_a_border_may_be_left_alone_on_purpose(self):
        inner = "for (int y = 2; y < height - 2; ++y) for (int x = 2; x < width - 2; ++x)"
        kernel = k.shift().replace(k.EACH, inner)
        flags = ("--arg", "radius=2", *SIZE)
        self.fails(kernel, k.shift(), *flags)
        self.fails(kernel, k.shift(), *flags, "--skip-border", "1")
        report = self.check(kernel, k.shift(), *flags, "--skip-border", "radius")
        self.assertIn("but for a border of 2 pixels", report["kernels"][0]["summary"])
        saved = self.converted(kernel, k.shift(), *flags, "--skip-border", "2")
        self.assertFalse(saved[:2].any())

    def test_a_comment_can_state_the_whole_job(self):
        self.write("r.cpp", "// lumascope: --out-size width,2*height\n" + k.nearest())
        stated = self.check("// lumascope: --reference r.cpp\n" + k.nearest(), "", *SIZE)
        self.assertEqual((stated["verdict"], stated["cases"][0]["out_height"]), ("pass", 36))

    @unittest.skipIf(SANITIZED, "Python cannot load a sanitized library")
    def test_a_numpy_reference_needs_no_pytorch_and_gets_planes_first(self):
        reference = """import sys

def reference(image):
    assert "torch" not in sys.modules and image.shape[0] == 3
    return image[1]
"""
        body = "std::copy_n(in + width * height, width * height, out);"
        kernel = k.solve("const float* in, float* out, int width, int height", body)
        self.check(kernel, reference, "--pixels", "rgb32f-planar", *SIZE)
        raising = "def reference(image):\n    return image[999]\n"
        self.refuses(kernel, raising, *SIZE, saying="line 2: IndexError")

    @unittest.skipIf(SANITIZED, "Python cannot load a sanitized library")
    def test_a_pytorch_kernel_takes_arguments_by_name(self):
        kernel = """# lumascope: --pixels gray32f:gray32f --out-size height,width --arg gain=2.0
def custom_kernel(data, gain):
    return data[0].T * gain
"""
        reference = "def reference(image, gain):\n    return gain * image.T\n"
        self.report("--check", *self.flags(kernel, reference, "k.py"), *SIZE)


def solve(body, pixels="gray8:gray8", more=""):
    sample = "float" if "32f" in pixels else "unsigned char"
    return f"""// lumascope: --pixels {pixels}
    extern "C" void solve(const {sample}* in, {sample}* out, int width, int height{more}) {{
      const int n = width * height;
      {body}
    }}"""


class EmptyPasses(JobTest):
    def test_a_mask_is_not_taken_for_its_opposite(self):
        mask = "def reference(image):\n    return image > 128\n"
        right = solve("for (int i = 0; i < n; ++i) out[i] = in[i] > 128;")
        self.check(right, mask, *SIZE)
        flags = ("--check", *self.flags(right.replace("> 128", "<= 128"), mask), *SIZE)
        self.assertIn("--atol 0", self.run_program(*flags, code=3).stderr)
        self.run_program(*flags, "--atol", 0, code=1)

    def test_no_mode_passes_it_or_lets_it_replace_a_file(self):
        mask = "def reference(image):\n    return image > 128\n"
        right = solve("for (int i = 0; i < n; ++i) out[i] = in[i] > 128;")
        frame = np.random.default_rng(1).integers(0, 256, (3, 18, 34), np.uint8)
        self.write("a.y4m", y4m([frame] * 2))
        Image.fromarray(frame[0]).save(self.folder / "a.png")
        for mode in [
            ("--bench", *QUICK, *SIZE),
            ("--bench", "--pipeline", *QUICK, *SIZE, "--window", "64"),
            ("--check", "a.y4m"),
            ("a.y4m", "-o", "out.y4m"),
            ("a.png", "-o", "out.png"),
            (*SIZE, "-o", "out.npy"),
        ]:
            with self.subTest(mode):
                self.run_program(*mode, *self.flags(right, mask))
                saved = {path: path.read_bytes() for path in self.folder.glob("out.*")}
                flags = self.flags(right.replace("> 128", "<= 128"), mask)
                result = self.run_program(*mode, *flags, code=3)
                self.assertIn("--atol 0", result.stdout + result.stderr)
                self.assertNotIn("PASS", result.stdout + result.stderr)
                self.assertTrue(saved == {path: path.read_bytes() for path in saved})

    def test_labels_that_are_one_too_high_need_a_chosen_tolerance(self):
        kernel = solve("for (int i = 0; i < n; ++i) out[i] = in[i] / 64 + 1;")
        flags = ("--check", *self.flags(kernel, "def reference(image):\n    return image // 64\n"))
        self.run_program(*flags, *SIZE, code=3)
        self.run_program(*flags, *SIZE, "--atol", 1)

    def test_a_dark_picture_is_no_mask(self):
        halves = solve("for (int i = 0; i < n; ++i) out[i] = in[i] / 2;")
        flags = self.flags(halves, "def reference(image):\n    return (image + 1.0) // 2\n")
        Image.new("L", (34, 18), 3).save(self.folder / "dark.png")
        self.write("dark.y4m", y4m([np.full((3, 18, 34), [[[19]], [[128]], [[128]]], np.uint8)]))
        self.run_program(*flags, "dark.png", "-o", "out.png")
        self.run_program(*flags, "--check", "dark.y4m")
        self.run_program(*flags, "--bench", *QUICK, "dark.png")

    def test_a_mask_among_several_outputs_is_doubted_too(self):
        body = "for (int i = 0; i < n; ++i) out[i] = in[i], mask[i] = in[i] <= 128;"
        both = "def reference(image):\n    return image, image > 128\n"
        flags = self.flags(solve(body, more=", unsigned char* mask"), both)
        self.assertIn("--atol 0", self.run_program(*flags, *SIZE, "-o", "o.png", code=3).stderr)

    def test_a_doubtful_kernel_leaves_the_rest_of_a_race_as_it_is(self):
        mask = "def reference(image):\n    return image > 128\n"
        kernel = solve("for (int i = 0; i < n; ++i) out[i] = (in[i] > 128) ^ SLIP;")
        flags = ("--bench", *QUICK, *SIZE, "--timing", "cold", *self.flags(kernel, mask))
        report = self.report(*flags, "--sweep", "SLIP=0,1,9", code=1)
        self.assertEqual(
            [(row["verdict"], row["rank"]) for row in report["results"]],
            [("pass", 1), (None, None), ("fail", None)],
        )
        self.write("old.json", json.dumps(report))
        self.run_program(
            *flags, "--sweep", "SLIP=0,00", "--compare", "old.json", "--threshold", 1e6
        )

    def test_noise_has_pixels_that_are_wholly_transparent(self):
        body = "for (int i = 0; i < 4 * n; ++i) out[i] = in[i] / in[i | 3];"
        guarded = solve(body.replace("= in", "= in[i | 3] == 0 ? 0 : in"), "rgba32f:rgba32f")
        self.fails(solve(body, "rgba32f:rgba32f"), guarded, *SIZE)

    def test_a_border_must_leave_a_pixel(self):
        flags = ("--check", *self.flags(solve("(void)n;"), "median"), "--arg", "radius=1", *SIZE)
        self.assertIn("no pixel", self.run_program(*flags, "--skip-border", 9, code=3).stderr)
        self.run_program(*flags, "--skip-border", 8, code=1)
        self.run_program(*flags[1:], "--skip-border", 9, "-o", "out.png", code=3)

    def test_a_leak_between_the_images_of_a_batch_shows(self):
        below = "import numpy as np\ndef reference(image):\n"
        below += "    return np.pad(image[1:], ((0, 1), (0, 0)))\n"
        body = "for (int i = 0; i < n * batch; ++i) out[i] = {} ? in[i + width] : 0;"
        for pixels in ("gray8:gray8", "gray32f:gray32f"):
            for inside, code in [("i % n + width < n", 0), ("i + width < n * batch", 1)]:
                self.check(
                    solve(body.format(inside), pixels, ", int batch"), below, *SIZE, code=code
                )

    def test_a_comment_counts_however_it_is_spelled(self):
        wrong = solve("for (int i = 0; i < n; ++i) out[i] = in[i];")
        for mark in ("/// lumascope:", "//! Lumascope :", "// lumascope"):
            self.check(f"{mark} --reference box --arg radius=1\n{wrong}", "", *SIZE, code=1)
        usage = "// lumascope --check k.cpp --reference box\n// Lumascope: a test\n"
        self.assertEqual(self.check(usage + wrong, "none", *SIZE)["verdict"], "unjudged")


class TransparentSources(JobTest):
    def setUp(self):
        super().setUp()
        self.source = np.random.default_rng(1).integers(0, 256, (6, 8, 4), np.uint8)
        self.source[:3, :, 3], self.source[3:, :, 3] = 0, 255
        Image.fromarray(self.source).save(self.folder / "a.png")

    def test_a_larger_result_shows_nothing_hidden(self):
        body = """for (int i = 0; i < 3 * 4 * n; ++i)
          out[i] = in[3 * (i / 3 / (4 * width) * width + i / 3 % (2 * width) / 2) + i % 3];"""
        flags = (*self.flags(solve(body, "rgb8:rgb8"), "none"), "--out-size", "2*width,2*height")
        self.assertIn("onto white", self.run_program(*flags, "a.png", "-o", "b.png").stderr)
        expected = np.where(self.source[..., 3:] > 0, self.source[..., :3], 255)
        saved = np.asarray(Image.open(self.folder / "b.png"))
        np.testing.assert_array_equal(saved, expected.repeat(2, 0).repeat(2, 1))

    def saved_by(self, sample):
        """What -o makes of a.png, and says, with a kernel that takes no alpha."""
        body = f"""const auto at = [&](int x, int y, int c) {{
            return x < 0 || x >= width || y < 0 || y >= height ? 0 : in[3 * (y * width + x) + c];
          }};
          for (int y = 0; y < height; ++y) for (int x = 0; x < width; ++x)
            for (int c = 0; c < 3; ++c) out[3 * (y * width + x) + c] = {sample};"""
        flags = self.flags(solve(body, "rgb8:rgb8"), "none")
        said = self.run_program(*flags, "a.png", "-o", "b.png").stderr
        return np.asarray(Image.open(self.folder / "b.png")), said

    def test_alpha_follows_pixels_that_are_moved(self):
        self.source[..., 3] = np.arange(48).reshape(6, 8) * 5
        Image.fromarray(self.source).save(self.folder / "a.png")
        inverted = self.source ^ np.array([255, 255, 255, 0], np.uint8)
        thresholded = np.dstack([255 * (self.source[..., :3] > 99), self.source[..., 3]])
        shifted = np.hstack([self.source[:, 1:], np.zeros((6, 1, 4))])
        for sample, expected in [
            ("at(x, height - 1 - y, c)", self.source[::-1]),
            ("255 - at(width - 1 - x, y, c)", inverted[:, ::-1]),
            ("at(x + 1, y, c)", shifted),
            ("at(x, height - 1 - y, c) > 99 ? 255 : 0", thresholded[::-1]),
        ]:
            with self.subTest(sample):
                saved, said = self.saved_by(sample)
                np.testing.assert_array_equal(saved, expected)
                self.assertIn("moves pixels, so", said)

    def test_alpha_stays_under_a_filter_and_a_doubt_is_told(self):
        for sample, is_in_doubt in [
            ("at(x, y, c) * at(x, y, c) / 255", False),
            ("(at(x - 1, y, c) + at(x, y, c) + at(x + 1, y, c)) / 3", False),
            ("at(x, y, c) < at(x + 1, y, c) ? at(x, y, c) : at(x + 1, y, c)", False),
            ("at(x, y, 0) - at(x, y, 1) & 255", True),
        ]:
            with self.subTest(sample):
                saved, said = self.saved_by(sample)
                np.testing.assert_array_equal(saved[..., 3], self.source[..., 3])
                self.assertEqual("alpha" in said, is_in_doubt, said)

    def test_counts_are_not_blended(self):
        counts = solve("for (int i = 0; i < n; ++i) ++out[in[i]];", "gray8:gray32")
        counts = counts.replace("unsigned char* out", "int* out")
        self.assertEqual(self.converted(counts, "histogram", "a.png").sum(), 48)

    def test_a_blue_first_result_is_its_own_golden_array_and_so_are_its_stored_values(self):
        kernel = solve("for (int i = 0; i < 3 * n; ++i) out[i] = in[i];", "bgr8:bgr8")
        Image.fromarray(self.source[..., :3]).save(self.folder / "a.png")
        np.save(self.folder / "stored.npy", self.converted(kernel, "none", "a.png")[..., ::-1])
        for golden in ("out.npy", "stored.npy"):
            self.assertEqual(self.check(kernel, golden, "a.png")["verdict"], "pass")

    def test_a_kernel_that_reads_alpha_gets_it_and_its_result_is_a_golden_image(self):
        kernel = solve("for (int i = 0; i < 3 * n; ++i) out[i] = in[i / 3 * 4 + 3];", "rgba8:rgb8")
        saved = self.converted(kernel, "none", "a.png")
        np.testing.assert_array_equal(saved, self.source[..., 3:].repeat(3, 2))
        self.assertEqual(self.check(kernel, "out.npy", "a.png")["verdict"], "pass")
        flags = (*self.flags(kernel, "out.npy"), "a.png", "-o", "out.npy")
        self.refused(*flags, saying="input")
