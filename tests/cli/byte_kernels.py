"""What holds for a user's 8-bit kernel on either back end."""

from harness import KERNELS


class ByteKernelTests:
    extension = ""

    def check(self, flags, *more, pixels="rgb8", code=1):
        kernel = ("--kernel", KERNELS / f"bytes.{self.extension}", f"--kernel-flags={flags}")
        report = self.report(
            "--check", *kernel, "--size", "40", "--pixels", pixels, *more, code=code
        )
        return " ".join(report["diagnosis"])

    def test_a_right_kernel_passes_even_with_no_tolerance(self):
        self.assertEqual(self.check("-DFLAW=none", "--atol", "0", code=0), "")

    def test_truncation_passes_and_is_named(self):
        self.assertIn("truncated, not rounded", self.check("-DFLAW=truncates", code=0))
        self.check("-DFLAW=truncates", "--atol", "0")

    def test_the_tolerance_is_in_levels(self):
        self.assertIn("constant 2", self.check("-DFLAW=two_too_high").replace("1.99", "2"))
        self.check("-DFLAW=two_too_high", "--atol", "2", code=0)

    def test_each_flaw_is_named(self):
        for flags, pixels, more, sentence in [
            ("-DFLAW=none", "bgr8", (), "red and blue channels are swapped"),
            ("-DFLAW=none", "rgba8", (), "the alpha is not stepped over"),
            ("-DFLAW=none", "rgb8-planar", (), "read as interleaved"),
            ("-DSTRIDE=4", "rgb8", (), "stride of 4 samples"),
            ("-DFLAW=planar", "rgb8", (), "read as three planes"),
            ("-DFLAW=truncates_terms", "rgb8", (), "three terms is truncated"),
            ("-DFLAW=narrow_sum", "rgb8", ("--weights", "average"), "sum wraps around"),
            ("-DINPUT=float", "rgb32f:gray8", (), "outside 0 to 255 wrap around"),
            ("-DINPUT=char", "rgb8", (), "read as signed"),
        ]:
            with self.subTest(sentence):
                self.assertIn(sentence, self.check(flags, *more, pixels=pixels))
