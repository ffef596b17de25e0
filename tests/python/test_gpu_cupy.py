"""CuPy. Arrays are made and compared on the host, so that CuPy need compile no kernel."""

import unittest

from contract import REVERSED_VIEWS, ViewContract, noise, weighted_sum
from frameworks import has_gpu, optional

from lumascope import rgb_to_gray

cupy = optional("cupy") if has_gpu() else None


@unittest.skipUnless(cupy, "there is no CuPy with a GPU")
class CuPy(ViewContract, unittest.TestCase):
    dtypes = ("uint8", "uint16", "float16", "float32")

    def upload(self, pixels, dtype="float32"):
        return cupy.asarray(pixels.astype(dtype))

    def download(self, array):
        return array.get()

    def test_bfloat16(self):
        if not optional("ml_dtypes") or int(cupy.__version__.split(".")[0]) < 14:
            self.skipTest("this CuPy has no bfloat16")
        pixels = noise((7, 67, 3), "bfloat16")
        gray = rgb_to_gray(self.upload(pixels, "bfloat16"))
        self.assert_gray(gray, weighted_sum(pixels), "bfloat16")

    def test_reversed_views(self):
        self.check_views((2, 5, 40, 3), REVERSED_VIEWS)

    def test_a_graph_captures_it_from_the_current_stream(self):
        pixels = noise((64, 64, 3))
        image, out = self.upload(pixels), self.upload(pixels[..., 0] * 0)
        rgb_to_gray(image)
        cupy.cuda.Device().synchronize()
        with cupy.cuda.Stream(non_blocking=True) as stream:
            stream.begin_capture()
            rgb_to_gray(image, out=out)
            graph = stream.end_capture()
            cupy.cuda.Device().synchronize()
            self.assertFalse(out.get().any())
            graph.launch(stream)
            stream.synchronize()
        self.assert_gray(out, weighted_sum(pixels))
