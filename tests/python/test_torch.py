"""PyTorch on the CPU. The GPU's tests repeat these there."""

import sys
import unittest
from unittest import mock

import numpy as np
from contract import GPUMODE, ViewContract, noise, weighted_sum
from frameworks import optional

from lumascope import rgb_to_gray

torch = optional("torch")


class TorchCase:
    device = "cpu"

    def upload(self, pixels, dtype="float32"):
        return torch.tensor(pixels).to(getattr(torch, dtype)).to(self.device)

    def download(self, tensor):
        host = tensor.detach().cpu()
        return (host.float() if host.dtype == torch.bfloat16 else host).numpy()


@unittest.skipUnless(torch, "PyTorch is not installed")
class Eager(TorchCase, ViewContract, unittest.TestCase):
    def test_a_batch_that_repeats_one_image(self):
        pixels = noise((5, 40, 3))
        gray = rgb_to_gray(self.upload(pixels).expand(4, -1, -1, -1))
        self.assert_gray(gray, np.stack([weighted_sum(pixels)] * 4))

    def test_capsules_give_the_same_as_the_quicker_exchange(self):
        pixels = noise((5, 40, 3))
        rgb_to_gray(self.upload(pixels))
        module = sys.modules["lumascope._torch"]
        with mock.patch.object(module, "_convert_tensors", module._convert_capsules):
            self.assert_gray(rgb_to_gray(self.upload(pixels)), weighted_sum(pixels))

    def test_a_call_is_not_taken_for_an_earlier_one(self):
        pixels, weights = noise((5, 40, 3)), [1, 0, 0]
        for channel in (0, 1):
            self.assert_gray(
                rgb_to_gray(self.upload(pixels), weights=weights), pixels[..., channel]
            )
            weights.insert(0, weights.pop())
        out = self.upload(noise((5, 40)))
        rgb_to_gray(self.upload(pixels), out=out)
        with self.assertRaisesRegex(ValueError, "cannot carry a gradient"):
            rgb_to_gray(self.upload(pixels), out=out.requires_grad_())

    def test_a_sparse_tensor_is_an_error(self):
        image = self.upload(noise((5, 6, 3)))
        rgb_to_gray(image)
        with self.assertRaisesRegex(ValueError, "must be dense"):
            rgb_to_gray(image.to_sparse())

    def test_out_on_another_device_is_refused(self):
        with self.assertRaisesRegex(ValueError, "but out is on meta"):
            rgb_to_gray(self.upload(noise((5, 6, 3))), out=torch.empty(5, 6, device="meta"))

    def test_autograd_notices_that_out_was_overwritten(self):
        out = self.upload(noise((5, 6)))
        loss = (self.upload(noise((5, 6))).requires_grad_() * out).sum()
        rgb_to_gray(self.upload(noise((5, 6, 3))), out=out)
        self.assertRaisesRegex(RuntimeError, "modified by an inplace", loss.backward)

    def test_modes_without_gradients(self):
        pixels = noise((5, 6, 3))
        image = self.upload(pixels).requires_grad_()
        with self.assertRaisesRegex(ValueError, "cannot carry a gradient"):
            rgb_to_gray(image, out=self.upload(noise((5, 6))))
        for mode in (torch.no_grad, torch.inference_mode):
            with mode():
                gray = rgb_to_gray(image, out=self.upload(noise((5, 6))))
            self.assert_gray(gray, weighted_sum(pixels))


@unittest.skipUnless(torch, "PyTorch is not installed")
class Operator(TorchCase, unittest.TestCase):
    # This traces all that the default backend does. Generating C++ would add half a minute.
    backend = "aot_eager"

    def assert_close(self, tensor, expected):
        np.testing.assert_allclose(self.download(tensor), expected, rtol=2e-3, atol=1e-6)

    def test_a_first_call_inside_compile_with_its_gradient(self):
        # Its name makes it run first, when the operator has yet to be registered.
        pixels = noise((2, 3, 5, 40))
        image = self.upload(pixels).requires_grad_()
        compiled = torch.compile(
            lambda x: rgb_to_gray(x * 2) + 1, fullgraph=True, backend=self.backend
        )
        gray = compiled(image)
        self.assert_close(gray, weighted_sum(pixels, axis=1) * 2 + 1)
        gray.sum().backward()
        self.assert_close(image.grad[1, :, 2, 7], np.array(GPUMODE) * 2)

    def test_compile_with_changing_sizes_and_weights(self):
        compiled = torch.compile(rgb_to_gray, fullgraph=True, backend="aot_eager")
        for height, weights in ((5, (0.5, 0.25, 0.125)), (6, (0.1, 0.2, 0.3))):
            pixels = noise((height, 40, 3))
            gray = compiled(self.upload(pixels), weights=weights, dtype=torch.float16)
            self.assertEqual(gray.dtype, torch.float16)
            self.assert_close(gray, weighted_sum(pixels, weights))

    def test_compile_with_out(self):
        pixels, out = noise((5, 40, 3)), self.upload(noise((5, 40)))
        compiled = torch.compile(
            lambda x, y: rgb_to_gray(x, out=y), fullgraph=True, backend=self.backend
        )
        compiled(self.upload(pixels), out)
        self.assert_close(out, weighted_sum(pixels))

    def test_the_gradient_follows_order_layout_and_dtype(self):
        for order, weights, axis, dtype in (
            ("rgb", GPUMODE, -1, "float32"),
            ("bgra", (*GPUMODE[::-1], 0), -3, "float16"),
        ):
            with self.subTest(order):
                pixels = np.moveaxis(noise((2, 5, 6, len(order))), -1, axis).copy()
                image = self.upload(pixels, dtype).requires_grad_()
                upstream = noise((2, 5, 6))
                rgb_to_gray(image, order=order, dtype="float32").backward(self.upload(upstream))
                self.assert_close(image.grad, np.moveaxis(upstream[..., None] * weights, -1, axis))

    def test_an_integer_result_has_no_gradient(self):
        image = self.upload(noise((5, 6, 3))).requires_grad_()
        self.assertFalse(rgb_to_gray(image, dtype="uint8").requires_grad)

    def test_vmap_and_meta_tensors(self):
        pixels = noise((5, 2, 6, 3))
        gray = torch.vmap(rgb_to_gray, in_dims=1, out_dims=1)(self.upload(pixels))
        self.assert_close(gray, weighted_sum(pixels))
        self.assertEqual(rgb_to_gray(torch.empty(3, 5, 6, device="meta")).shape, (5, 6))

    def assert_like_plain_pytorch(self, transform):
        """`transform` takes a function and an image, and is tried on ours and on plain PyTorch."""
        weights = self.upload(np.array([*GPUMODE[::-1], 0]))[:, None, None]
        image = self.upload(noise((2, 4, 2, 5)))
        expected = transform(lambda x: (x * weights).sum(-3).sin(), image)
        found = transform(lambda x: rgb_to_gray(x, order="bgra").sin(), image)
        self.assertTrue(expected.any())
        self.assert_close(found, self.download(expected))

    def test_the_transforms_of_torch_func(self):
        func = torch.func
        for name, transform in {
            "grad": lambda f, x: func.grad(lambda y: f(y).sum())(x),
            "vmap of grad": lambda f, x: func.vmap(func.grad(lambda y: f(y).sum()))(x),
            "grad of vmap": lambda f, x: func.grad(lambda y: func.vmap(f)(y).sum())(x),
            "jacrev": lambda f, x: func.jacrev(f)(x),
            "jacfwd": lambda f, x: func.jacfwd(f)(x),
            "jvp": lambda f, x: func.jvp(f, (x,), (x[:, :, :1, :1].expand_as(x),))[1],
            "hessian": lambda f, x: func.hessian(lambda y: f(y).sum())(x),
            "jvp of jvp": lambda f, x: func.jvp(
                lambda y: func.jvp(lambda z: f(z * z), (y,), (x,))[1], (x,), (x,)
            )[1],
            "jvp of vmap": lambda f, x: func.jvp(func.vmap(f), (x,), (x,))[1],
            "jacfwd of jacfwd": lambda f, x: func.jacfwd(func.jacfwd(lambda y: f(y).sum()))(x),
            "functionalize": lambda f, x: func.functionalize(f)(x),
        }.items():
            with self.subTest(name):
                self.assert_like_plain_pytorch(transform)

    def test_the_transforms_inside_compile(self):
        for transform in (
            lambda f, x: torch.func.grad(lambda y: f(y).sum())(x),
            lambda f, x: torch.func.jvp(f, (x,), (x * x,))[1],
        ):
            compiled = torch.compile(transform, fullgraph=True, backend="aot_eager")
            self.assert_like_plain_pytorch(compiled)

    def test_forward_mode_keeps_the_tangent_or_refuses(self):
        forward = torch.autograd.forward_ad
        pixels, direction = noise((5, 6, 3)), noise((5, 6, 3))[::-1].copy()
        with forward.dual_level():
            dual = forward.make_dual(self.upload(pixels), self.upload(direction))
            for gray in (rgb_to_gray(dual, dtype="float16"), rgb_to_gray([dual, dual])[1]):
                value, tangent = forward.unpack_dual(gray)
                self.assert_close(value, weighted_sum(pixels))
                self.assert_close(tangent, weighted_sum(direction))
            self.assertIsNone(forward.unpack_dual(rgb_to_gray(dual, dtype="uint8")).tangent)
            with self.assertRaisesRegex(ValueError, "cannot carry a tangent"):
                rgb_to_gray(dual, out=self.upload(noise((5, 6))))
