"""JAX on a GPU."""

import os
import unittest

import test_jax
from frameworks import has_gpu

# Otherwise JAX takes three quarters of the GPU's memory from the tests that run beside it.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

jax = test_jax.jax


@unittest.skipUnless(jax and has_gpu() and jax.default_backend() == "gpu", "JAX has no GPU")
class Jax(test_jax.Jax):
    platform = "gpu"
