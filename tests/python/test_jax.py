"""JAX on the CPU. The GPU's tests repeat these there."""

import unittest

import numpy as np
from contract import Contract, noise, weighted_sum
from frameworks import optional

from lumascope import rgb_to_gray

jax = optional("jax")


@unittest.skipUnless(jax, "JAX is not installed")
class Jax(Contract, unittest.TestCase):
    platform = "cpu"

    def upload(self, pixels, dtype="float32"):
        return jax.device_put(pixels.astype(dtype), jax.devices(self.platform)[0])

    def download(self, array):
        return np.asarray(array)

    def test_inside_jit_and_vmap(self):
        pixels = noise((2, 300, 400, 3))
        gray = jax.jit(jax.vmap(lambda x: rgb_to_gray(x * 2) * 4))(self.upload(pixels))
        self.assert_gray(gray, weighted_sum(pixels) * 8)

    def test_jaxs_scalar_types(self):
        gray = rgb_to_gray(self.upload(noise((5, 6, 3))), dtype=jax.numpy.bfloat16)
        self.assertEqual(gray.dtype, jax.numpy.bfloat16)

    def test_out_is_refused(self):
        with self.assertRaisesRegex(TypeError, "cannot be written"):
            rgb_to_gray(self.upload(noise((5, 6, 3))), out=self.upload(noise((5, 6))))
