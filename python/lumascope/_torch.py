"""PyTorch tensors. A plain call goes straight to the kernel, and any other through an operator.

The operator is what autograd, torch.compile and vmap understand. The dispatcher takes several times
as long as the rest of a call, so it is used only when one of them is watching.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd.graph import increment_version
from torch.compiler import is_compiling
from torch.utils.dlpack import to_dlpack

from lumascope import _native
from lumascope._request import Request, choose_dtype

_NAMES = ("uint8", "uint16", "float16", "bfloat16", "float32")
_DTYPES = {key: getattr(torch, name) for name in _NAMES for key in (name, getattr(torch, name))}


def convert(image: Tensor, request: Request, dtype: Any, out: Any) -> Tensor:
    weights, is_blue_first, axis, shape = request
    if not (image.is_cuda or image.is_cpu or image.is_meta):
        raise ValueError(f"image must be on the CPU or a CUDA GPU, not on {image.device}")
    if out is not None:
        _check_out(image, out)
    dtype = choose_dtype(_DTYPES, image, shape, dtype, out)

    if _needs_operator(image, out):
        if out is None:
            return torch.ops.lumascope.rgb_to_gray(image, weights, is_blue_first, axis, dtype)
        torch.ops.lumascope.rgb_to_gray_out(image, out, weights, is_blue_first, axis)
    elif out is None:
        # This form takes less than half the time of new_empty(), or of a shape in one argument.
        out = torch.empty(*shape, dtype=dtype, device=image.device)
        _launch(image, out, weights, is_blue_first, axis)
    else:
        _launch(image, out, weights, is_blue_first, axis)
        # Autograd must notice if it had saved the old contents.
        increment_version(out)
    return out


def _check_out(image: Tensor, out: Any) -> None:
    if not isinstance(out, Tensor):
        raise TypeError(f"out must be a PyTorch tensor, as image is, not {type(out).__name__}")
    if out.device != image.device:
        raise ValueError(f"image is on {image.device}, but out is on {out.device}")
    if (image.requires_grad or out.requires_grad) and torch.is_grad_enabled():
        raise ValueError("out cannot carry a gradient: leave it out, or use torch.no_grad()")


def _needs_operator(image: Tensor, out: Any) -> bool:
    return bool(
        is_compiling()
        or type(image) is not Tensor
        or (out is not None and type(out) is not Tensor)
        or (image.requires_grad and torch.is_grad_enabled())
        or image.is_meta
        or torch._C._len_torch_dispatch_stack()
        or torch._C._are_functorch_transforms_active()
        or torch._C._is_tracing()
    )


def _launch(image: Tensor, out: Tensor, weights: Any, is_blue_first: bool, axis: int) -> None:
    # Inductor and Triton ask in this way too. torch.cuda.current_stream() takes microseconds.
    stream = torch._C._cuda_getCurrentRawStream(image.get_device()) if image.is_cuda else 0
    _native.convert(to_dlpack(image), to_dlpack(out), weights, is_blue_first, axis, stream)


def _allocate(
    image: Tensor, weights: Sequence[float], is_blue_first: bool, axis: int, dtype: torch.dtype
) -> Tensor:
    shape = list(image.shape)
    del shape[axis]
    return image.new_empty(shape, dtype=dtype)


def _to_new(
    image: Tensor, weights: Sequence[float], is_blue_first: bool, axis: int, dtype: torch.dtype
) -> Tensor:
    out = _allocate(image, weights, is_blue_first, axis, dtype)
    _launch(image, out, weights, is_blue_first, axis)
    return out


def _to_given(
    image: Tensor, out: Tensor, weights: Sequence[float], is_blue_first: bool, axis: int
) -> None:
    _launch(image, out, weights, is_blue_first, axis)


def _remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    """The conversion is linear, so its gradient needs none of the pixels."""
    image, weights, is_blue_first, ctx.axis, _ = inputs
    ctx.weights = weights[::-1] if is_blue_first else weights
    ctx.has_alpha = image.shape[ctx.axis] == 4
    ctx.dtype = image.dtype


def _backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None, None, None]:
    # A tensor of the weights would be copied from the host, which a CUDA graph cannot capture.
    channels = [(gradient.float() * weight).to(ctx.dtype) for weight in ctx.weights]
    if ctx.has_alpha:
        channels.append(torch.zeros_like(channels[0]))
    return torch.stack(channels, ctx.axis), None, None, None, None


def _vmap(info: Any, axes: tuple[Any, ...], image: Tensor, *options: Any) -> tuple[Tensor, int]:
    return torch.ops.lumascope.rgb_to_gray(image.movedim(axes[0], 0), *options), 0


_operator = torch.library.custom_op("lumascope::rgb_to_gray", _to_new, mutates_args=())
_operator.register_fake(_allocate)
_operator.register_autograd(_backward, setup_context=_remember)
_operator.register_vmap(_vmap)
_out_operator = torch.library.custom_op(
    "lumascope::rgb_to_gray_out", _to_given, mutates_args=["out"]
)
