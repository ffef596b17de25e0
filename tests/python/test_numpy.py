"""NumPy arrays, and the threads that convert on the CPU."""

import subprocess
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from contract import REVERSED_VIEWS, ViewContract, noise, weighted_sum

from lumascope import rgb_to_gray

FORKING = """
import os, sys, numpy, lumascope
image = numpy.ones((1024, 1024, 3), "uint8")
assert lumascope.rgb_to_gray(image).all()
child = os.fork()
for _ in range(20):
    assert lumascope.rgb_to_gray(image).all()
sys.exit(child and os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""


class NumPy(ViewContract, unittest.TestCase):
    dtypes = ("uint8", "uint16", "float16", "float32")

    def upload(self, pixels, dtype="float32"):
        return pixels.astype(dtype)

    def download(self, array):
        return array

    def test_reversed_and_repeated_views(self):
        self.check_views(
            (2, 5, 40, 3), [*REVERSED_VIEWS, lambda a: np.broadcast_to(a, (2, *a.shape))]
        )
        self.check_views((3, 5, 40), [lambda a: a[::-1]], layout="chw")
        self.assertRaisesRegex(ValueError, "strides", rgb_to_gray, noise((5, 6, 3))[::-1])

    def test_random_views_are_right_or_refused(self):
        random = np.random.default_rng(0)
        converted = 0
        for _ in range(3000):
            shape = [*random.integers(1, 6, random.integers(2, 5)), 3]
            stored = random.permutation(len(shape))
            base = noise(tuple(2 * shape[axis] for axis in stored)).transpose(np.argsort(stored))
            steps = random.choice([1, 1, 1, 1, 2, -1], len(shape))
            view = base[tuple(slice(None, None, step) for step in steps)]
            view = view[tuple(slice(size) for size in shape)]
            try:
                gray = rgb_to_gray(view, layout="hwc")
            except ValueError as error:
                self.assertIn("strides", str(error))
                continue
            converted += 1
            self.assert_gray(gray, weighted_sum(view))
        self.assertGreater(converted, 300)

    def test_bytes_follow_opencvs_fixed_point(self):
        pixels = noise((300, 400, 3), "uint8")
        expected = (pixels.astype(np.int64) @ [3735, 19235, 9798] + 2**14) >> 15
        np.testing.assert_array_equal(rgb_to_gray(pixels, weights="bt601", order="bgr"), expected)

    def test_memory_that_cannot_be_used_is_refused(self):
        image = noise((5, 6, 3))
        unaligned = np.zeros(361, np.uint8)[1:].view(np.float32).reshape(5, 6, 3)
        self.assertRaisesRegex(ValueError, "not aligned", rgb_to_gray, unaligned)
        self.assertRaisesRegex(TypeError, ">f4", rgb_to_gray, image.astype(">f4"))
        out = np.zeros((5, 6), np.float32)
        repeated = np.lib.stride_tricks.as_strided(out, strides=(4, 4))
        self.assertRaisesRegex(ValueError, "overlaps itself", rgb_to_gray, image, out=repeated)
        out.flags.writeable = False
        self.assertRaisesRegex(ValueError, "read-only", rgb_to_gray, image, out=out)

    def test_no_reference_is_kept(self):
        image, out = noise((5, 6, 3)), noise((5, 6))
        before = sys.getrefcount(image), sys.getrefcount(out)
        rgb_to_gray(image, out=out)
        self.assertEqual((sys.getrefcount(image), sys.getrefcount(out)), before)

    def test_many_threads_at_once(self):
        images = [noise((400 + i, 500, 3)) for i in range(8)]
        with ThreadPoolExecutor(4) as pool:
            for image, gray in zip(images * 5, pool.map(rgb_to_gray, images * 5), strict=True):
                self.assert_gray(gray, weighted_sum(image))

    def test_other_threads_run_during_a_conversion(self):
        # With no forced switches, this thread runs again only if the other lets go of the GIL.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        image, out = noise((1000, 1000, 3)), noise((1000, 1000))
        rgb_to_gray(image, out=out)
        seen = threading.Event()

        def convert_until_seen():
            for _ in range(2000):
                if not seen.is_set():
                    rgb_to_gray(image, out=out)

        thread = threading.Thread(target=convert_until_seen)
        thread.start()
        was_converting = thread.is_alive()
        seen.set()
        thread.join()
        self.assertTrue(was_converting)

    def test_a_forked_child_converts_and_exits(self):
        subprocess.run([sys.executable, "-c", FORKING], check=True, timeout=120)
