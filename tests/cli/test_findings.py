"""What a check says of a kernel that differs from its reference."""

import re
import shlex

import numpy as np
from harness import ProgramTest
from host_kernels import EACH, histogram, solve
from PIL import Image

SIZES = ("--size", "70x34", "--size", "2", "--size", "34x50")
HALVED = ("--out-size", "(width+1)/2,(height+1)/2")
BOXED = ("--out-size", "96x96")
MEAN = ("--arg", "mean=[0.485,0.456,0.406]", "--arg", "std=[0.229,0.224,0.225]")
PLAIN = "const uint8_t* in, uint8_t* out, int width, int height"
TWO_SIZES = "const uint8_t* in, int width, int height, uint8_t* out, int out_width, int out_height"
EACH_OUT = "for (int y = 0; y < out_height; ++y) for (int x = 0; x < out_width; ++x)"
HELPERS = """
  const auto at = [&](int x, int y) -> float {
    return in[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
  };
  const auto is_inside = [&](int x, int y) { return x >= 0 && y >= 0 && x < width && y < height; };
  const auto byte = [](float value) -> uint8_t { return std::clamp(value, 0.f, 255.f) + .5f; };
  const auto bilinear = [&](float x, float y) {
    const int left = __builtin_floorf(x), top = __builtin_floorf(y);
    const float a = x - left, b = y - top;
    return (1 - b) * ((1 - a) * at(left, top) + a * at(left + 1, top)) +
           b * ((1 - a) * at(left, top + 1) + a * at(left + 1, top + 1));
  };
"""


def window(term="at(x + dx, y + dy) / 9", result="byte(sum)", skips="false", more=""):
    body = f"""{EACH} {{
        if ({skips}) continue;
        float sum = 0;
        for (int dy = -1; dy <= 1; ++dy) for (int dx = -1; dx <= 1; ++dx) sum += {term};
        out[y * width + x] = {result};
    }}"""
    return solve(PLAIN + more, HELPERS + body, "--pixels gray8:gray8")


def resize(place="({x} + .5f) * {side} / out_{side} - .5f", read="bilinear", skips="false"):
    x, y = place.format(x="x", side="width"), place.format(x="y", side="height")
    body = f"{EACH_OUT} if (!({skips})) out[y * out_width + x] = byte({read}({x}, {y}));"
    return solve(TWO_SIZES, HELPERS + body, "--pixels gray8:gray8")


def letterbox(outside="out[y * out_width + x] = 114", share=2):
    body = f"""
      const float scale = std::min(1.f * out_width / width, 1.f * out_height / height);
      const int w = std::max(1.f, width * scale + .5f), h = std::max(1.f, height * scale + .5f);
      const int left = (out_width - w) / {share}, top = (out_height - h) / {share};
      {EACH_OUT} {{
        if (x < left || y < top || x >= left + w || y >= top + h) {{ {outside}; continue; }}
        out[y * out_width + x] =
            byte(bilinear((x - left + .5f) * width / w - .5f, (y - top + .5f) * height / h - .5f));
      }}"""
    return solve(TWO_SIZES, HELPERS + body, "--pixels gray8:gray8")


def normalise(value="(v - m[c]) / s[c]"):
    body = f"""const float m[] = {{0.485, 0.456, 0.406}}, s[] = {{0.229, 0.224, 0.225}};
      {EACH} for (int c = 0; c < 3; ++c) {{
        const float v = in[3 * (y * width + x) + c] / 255.f;
        out[(c * height + y) * width + x] = {value};
      }}"""
    return solve(PLAIN.replace("uint8_t* out", "float* out"), body, "--pixels rgb8:rgb32f-planar")


def from_nv12(rgb="l + 1.596f * v, l - .391f * u - .813f * v, l + 2.018f * u", **parts):
    parts = {"luma": "1.164f * (at(x, y) - 16)", "u": 0, "v": 1, "store": "byte", **parts}
    body = """{each} {{
        const uint8_t* uv = in + (height + y / 2) * width + x / 2 * 2;
        const float l = {luma}, u = uv[{u}] - 128, v = uv[{v}] - 128, rgb[] = {{{rgb}}};
        for (int c = 0; c < 3; ++c) out[3 * (y * width + x) + c] = {store}(rgb[c]);
    }}""".format(each=EACH, rgb=rgb, **parts)
    return solve(PLAIN, HELPERS + body, "--pixels nv12:rgb8")


class FindingTest(ProgramTest):
    def flags(self, kernel, reference, *flags):
        if "\n" in reference:
            reference = self.write("reference.cpp", reference)
        return "--check", self.write("k.cpp", kernel), "--reference", reference, *flags, *SIZES

    def passes(self, *job):
        self.assertEqual(self.report(*self.flags(*job))["verdict"], "pass")

    def is_told(self, words, *job):
        """Flags that it is offered must work, and so are tried."""
        said = " ".join(self.report(*self.flags(*job), code=1)["diagnosis"])
        self.assertRegex(said, words)
        if offer := re.search(r"add (--arg .*)\.$", said):
            self.passes(*job, *shlex.split(offer[1]))
        return said


class OtherOptions(FindingTest):
    def test_a_border(self):
        self.passes(window(), "box", "--arg", "radius=1")
        zeros = window("is_inside(x + dx, y + dy) * at(x + dx, y + dy) / 9")
        words = "Only the border is wrong, 1 pixel wide .*--skip-border 1.* passes with border=zero"
        self.is_told(words, zeros, "box", "--arg", "radius=1")

    def test_two_at_once(self):
        nearest = resize("{x} * (1.f * {side} / out_{side})", "at")
        words = "It passes with alignment=origin and interpolation=nearest[.]"
        self.is_told(words, nearest, "resize", *BOXED)

    def test_none_is_offered_unless_the_whole_sweep_passes_with_it(self):
        zeros = "is_inside(x + dx, y + dy) * at(x + dx, y + dy) / 9"
        kernel = window(zeros, "byte(sum + 9 * (width == 70))")
        self.assertNotIn("passes", self.is_told("border", kernel, "box", "--arg", "radius=1"))

    def test_a_letterbox(self):
        self.passes(letterbox(), "letterbox", *BOXED)
        self.is_told(
            "passes with placement=top_left[.]", letterbox(share=9999), "letterbox", *BOXED
        )

    def test_a_matrix(self):
        self.passes(from_nv12(), "yuv")
        kernel = from_nv12("l + 1.793f * v, l - .213f * u - .533f * v, l + 2.112f * u")
        self.is_told("right on a gray picture.* passes with matrix=bt709[.]", kernel, "yuv")


class Places(FindingTest):
    def test_samples_half_a_pixel_off(self):
        origin = resize("1.f * {x} * {side} / out_{side}")
        words = "Its samples lie half a pixel off.* half a pixel to the left and half a pixel up"
        self.assertIn("alignment=origin", self.is_told(words, origin, "resize", *HALVED))
        self.is_told(words, origin, resize(), *BOXED)

    def test_any_other_part_of_a_pixel(self):
        kernel = resize("({x} + .5f) * {side} / out_{side} - .2f")
        self.is_told("0.30 pixels to the right and 0.30 pixels down", kernel, resize(), *HALVED)

    def test_aligned_corners(self):
        kernel = resize("{x} * ({side} - 1.f) / std::max(out_{side} - 1, 1)")
        self.is_told("drift.* passes with alignment=corners", kernel, "resize", *HALVED)

    def test_a_flipped_filter(self):
        def convolve(tap):
            return window(f"at(x + dx, y + dy) * filter[{tap}]", more=", const float* filter")

        table = ("--arg", "filter=[0.3,0.1,0.05,0.2,0.1,0,0.05,0.15,0.05]")
        flipped, right = convolve("4 - 3 * dy - dx"), convolve("4 + 3 * dy + dx")
        self.is_told("uses `filter` flipped:.* orientation=flipped", flipped, "convolve", *table)
        self.is_told("uses `filter` transposed", convolve("4 + 3 * dx + dy"), right, *table)

    def test_u_for_v(self):
        self.is_told("It takes U for V.* passes with chroma_order=vu", from_nv12(u=1, v=0), "yuv")

    def test_luma_that_is_left_at_limited_range(self):
        self.is_told("Its luma is wrong.* limited range", from_nv12(luma="at(x, y)"), "yuv")

    def test_the_chroma_of_an_encoded_output(self):
        body = """for (int i = 0; i < width * height * 3 / 2; ++i)
                    out[i] = in[i < width * height ? i : i ^ 1];"""
        self.is_told("Its luma is right", solve(PLAIN, body, "--pixels nv12:nv12"), "yuv")


class Unwritten(FindingTest):
    def test_width_and_height_exchanged_in_a_guard(self):
        kernel = window(skips="x >= height || y >= width")
        for reference in (("box", "--arg", "radius=1"), ("none",)):
            self.is_told("width and the height are exchanged in a guard", kernel, *reference)

    def test_that_comes_before_the_races_that_it_causes(self):
        kernel = """__global__ void copy(const float* in, float* out, int width, int height) {
          int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
          if (x < height && y < width) out[y * width + x] = in[y * width + x] + x;
        }"""
        flags = ("--pixels", "gray32f", "--reference", "normalise", "--backend", "cpu", *SIZES)
        said = self.report("--check", self.write("k.cu", kernel), *flags, code=1)["diagnosis"]
        self.assertIn("exchanged in a guard", said[0])
        self.assertIn("A race", " ".join(said))

    def test_the_inputs_size_in_a_guard(self):
        kernel = resize(skips="x >= width || y >= height")
        self.is_told("input's size in place of", kernel, "resize", "--out-size", "2*width,2*height")

    def test_a_border_that_is_left_alone(self):
        job = window(skips="!is_inside(x - 1, y - 1) || !is_inside(x + 1, y + 1)"), window()
        self.is_told("Only the border is left unwritten.* --skip-border 1", *job)
        self.passes(*job, "--skip-border", "1")

    def test_padding(self):
        self.is_told("padding is left unwritten.* with 114", letterbox(""), "letterbox", *BOXED)

    def test_a_strip_of_a_smaller_output(self):
        kernel = resize(skips="y >= out_height / 8 * 8")
        self.is_told("A strip at the bottom is left unwritten", kernel, "resize", *HALVED)


class Levels(FindingTest):
    def test_exchanged_means(self):
        self.passes(normalise(), "normalise", *MEAN)
        words = "red is the reference's plus 0.345; blue is the reference's less 0.351.* exchanged"
        self.is_told(words, normalise("(v - m[2 - c]) / s[c]"), "normalise", *MEAN)

    def test_a_gain_and_an_offset(self):
        words = "The result is 0.5 times the reference's, plus 0.25[.]"
        self.is_told(words, normalise("v / 2 + .25f"), "normalise")

    def test_limited_range(self):
        jpeg = "l + 1.402f * v, l - .344f * u - .714f * v, l + 1.772f * u"
        kernel = from_nv12(jpeg, luma="at(x, y)")
        self.is_told("The result has limited range.* passes with range=full", kernel, "yuv")
        self.is_told("stretched as if from limited range", from_nv12(), kernel)

    def test_samples_beyond_their_range_may_be_clamped_but_must_not_wrap(self):
        frame = np.random.default_rng(1).integers(0, 256, (3, 34, 70), np.uint8)
        self.write("a.nv12", frame[:, :17].tobytes())
        clamps = from_nv12(luma="1.164f * std::max(at(x, y) - 16, 0.f)")
        self.passes(clamps, "yuv")
        self.run_program("--check", "k.cpp", "--reference", "yuv", "a.nv12", "--size", "70x34")
        for wrong in (
            from_nv12(luma="1.164f * uint8_t(in[y * width + x] - 16)"),
            from_nv12(luma="1.164f * __builtin_fabsf(at(x, y) - 16)"),
            from_nv12().replace("uv[0] - 128", "uint8_t(uv[0] - 16) - 112"),
        ):
            cases = self.report(*self.flags(wrong, "yuv"), code=1)["cases"]
            self.assertEqual({c["pattern"] for c in cases if c["verdict"] == "fail"}, {"bars"})

    def test_another_padding(self):
        kernel = letterbox("out[y * out_width + x] = 128")
        words = "Only the padding is wrong: it holds 128, where the reference has 114"
        self.assertIn("passes with pad=128", self.is_told(words, kernel, "letterbox", *BOXED))
        self.is_told(words, kernel, letterbox(), *BOXED)

    def test_no_clamp(self):
        self.is_told("wrap round for want of a clamp", from_nv12(store="(int)"), "yuv")
        sharpen = "at(x + dx, y + dy) * (dx == 0 && dy == 0 ? 9 : -1)"
        self.is_told("for want of a clamp", window(sharpen, "int(sum)"), window(sharpen))

    def test_counts(self):
        self.passes(histogram(), "histogram")
        short = histogram("width * height / 16 * 16")
        self.is_told("counts add up to .* pixels that are left out", short, "histogram")
        self.is_told("in other bins", histogram().replace("in[i]", "in[i] / 2"), "histogram")

    def test_against_a_golden_image(self):
        pixels = np.random.default_rng(0).integers(256, size=(80, 90), dtype=np.uint8)
        Image.fromarray(pixels).save(self.folder / "in.png")
        Image.fromarray(pixels).save(self.folder / "golden.png")
        kernel = self.write("k.cpp", window(result="at(x + 1, y)"))
        report = self.report("--check", kernel, "in.png", "--reference", "golden.png", code=1)
        self.assertIn("shifted 1 pixel left", " ".join(report["diagnosis"]))
